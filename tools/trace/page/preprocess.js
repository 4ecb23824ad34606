// As much of C's preprocessor as it takes to find the types of a kernel's arguments.
//
// A trace has the source and the options, but neither the included files nor the device's macros. So
// a condition may be true, false or undefined, and a name may have several possible meanings.

const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|##|&&|\|\||[=!<>]=|\S/g;
const tokensOf = text => text.match(TOKEN) ?? [];
const MOST_EXPANDED = 1e6, DEEPEST = 50;

/** Stands in the code for a macro with more than one possible body. */
const doubtful = bodies => ({bodies});

/** Splits tokens at the commas that are in no brackets, up to the `)` that closes the list. */
function argumentsFrom(tokens, start) {
  const list = [[]];
  let depth = 0, end = start;
  for (; end < tokens.length && (depth || tokens[end] !== ")"); end++) {
    depth += (tokens[end] === "(") - (tokens[end] === ")");
    if (!depth && tokens[end] === ",") list.push([]);
    else list.at(-1).push(tokens[end]);
  }
  return {list, end};
}

class Preprocessor {
  /** A name to its possible definitions: each is {parameters, body}, or null for none. */
  macros = new Map();
  /** The tokens of each run of code that may be compiled. */
  runs = [];
  hasUnseenFile = false;
  work = 0;

  /** `headers` maps the names that #include can find to their text. */
  constructor(options, headers) {
    this.headers = new Map(headers);
    for (const [, letter, name, value] of options.matchAll(/(?:^|\s)-([DU])\s*(\w+(?:\(.*?\))?)(?:=("[^"]*"|'[^']*'|\S*))?/g))
      this.define(letter === "D", `${name} ${value?.replace(/^(["'])(.*)\1$/, "$2") ?? 1}`, true);
  }

  definitionsOf(name) {
    const mayBeSet = this.hasUnseenFile || /^(?:__|cl_|CL_|FP_FAST)/.test(name);
    return this.macros.get(name) ?? (mayBeSet ? [null, {body: [name]}] : [null]);
  }

  define(isSet, text, isCertain) {
    const [, name, parameters, body] = /^(\w*)(?:\((.*?)\))?(.*)/s.exec(text);
    const definition = isSet ? {parameters: parameters?.split(",").map(each => each.trim()), body: tokensOf(body)} : null;
    this.macros.set(name, isCertain ? [definition] : [...this.definitionsOf(name), definition]);
  }

  isDefined(name) {
    const all = this.definitionsOf(name);
    return all.every(Boolean) || (all.some(Boolean) ? undefined : false);
  }

  substitute({parameters, body}, list, hidden) {
    const result = [];
    body.forEach((token, i) => {
      const given = list[parameters?.indexOf(token)], isPasted = body[i - 1] === "##" || body[i + 1] === "##";
      const tokens = !given ? [token] : isPasted ? [...given] : this.expand(given, hidden);
      if (body[i - 1] === "##") result.push(`${result.pop() ?? ""}${tokens.shift() ?? ""}`);
      if (token !== "##") for (const each of tokens) result.push(each);
    });
    return result;
  }

  expand(tokens, hidden = []) {
    const result = [];
    for (let i = 0; i < tokens.length; i++) {
      const name = tokens[i], all = hidden.includes(name) ? [] : this.macros.get(name)?.filter(Boolean) ?? [];
      const takesList = all.some(each => each.parameters);
      if (!all.length || (takesList && tokens[i + 1] !== "(")) {
        result.push(name);
        continue;
      }
      const {list, end} = takesList ? argumentsFrom(tokens, i + 2) : {list: [], end: i};
      this.work += all.reduce((sum, {body}) => sum + body.length + 1, end - i);
      if (this.work > MOST_EXPANDED || hidden.length > DEEPEST) return [...result, doubtful([])].concat(tokens.slice(end + 1));
      const bodies = all.map(each => this.expand(this.substitute(each, list, hidden), [...hidden, name]));
      for (const each of bodies.length > 1 ? [doubtful(bodies)] : bodies[0]) result.push(each);
      i = end;
    }
    return result;
  }

  /** The value of a condition of numbers, names, comparisons and logic. */
  evaluate(text) {
    const tokens = this.expand(tokensOf(text.replace(/\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))/g,
      (_, a, b) => ` ${{true: 1, false: 0}[this.isDefined(a ?? b)] ?? "__unknown"} `))).reverse();
    const known = operation => (a, b) => a === undefined || b === undefined ? undefined : Number(operation(a, b));
    const levels = [
      {"||": (a, b) => a || b ? 1 : known(() => 0)(a, b)}, {"&&": (a, b) => a === 0 || b === 0 ? 0 : known(() => 1)(a, b)},
      {"==": known((a, b) => a === b), "!=": known((a, b) => a !== b)},
      {"<": known((a, b) => a < b), ">": known((a, b) => a > b), "<=": known((a, b) => a <= b), ">=": known((a, b) => a >= b)},
    ];
    const operand = () => {
      const token = tokens.pop();
      if (token === "!") return known(a => !a)(operand(), 0);
      if (token === "(") return [binary(0), tokens.pop()].reduce((value, closer) => closer === ")" ? value : undefined);
      if (/^(?:0|[1-9]\d*|0x[\da-f]+)[ul]*$/i.test(token)) return parseInt(token);
      return /^[a-z_]\w*$/i.test(token) && this.isDefined(token) === false ? 0 : undefined;
    };
    const binary = level => {
      if (!levels[level]) return operand();
      let value = binary(level + 1);
      while (Object.hasOwn(levels[level], tokens.at(-1))) value = levels[level][tokens.pop()](value, binary(level + 1));
      return value;
    };
    const value = tokens.length < 500 ? binary(0) : undefined;
    return tokens.length || value === undefined ? undefined : value !== 0;
  }

  /** Each of `branches` is {holds, wasTaken} for an #if that is open. */
  followCondition(branches, word, rest) {
    if (word === "endif") return branches.pop();
    if (word.startsWith("if")) branches.push({wasTaken: false});
    const branch = branches.at(-1) ?? {}, {wasTaken} = branch;
    const test = word === "else" || (word.endsWith("def") ? this.isDefined(rest) : this.evaluate(rest));
    const isTrue = word === "ifndef" && test !== undefined ? !test : test;
    branch.holds = wasTaken || isTrue === false ? false : wasTaken === false ? isTrue : undefined;
    branch.wasTaken = wasTaken || isTrue || (wasTaken === false ? isTrue : undefined);
  }

  read(source, isFileCertain = true) {
    const plain = source.replace(/\\\r?\n/g, "")
      .replace(/"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(\/\/.*|\/\*[^]*?(?:\*\/|$))/g, (text, comment) => comment ? " " : text);
    const branches = [];
    for (const piece of plain.split(/^([ \t]*#.*)/m)) {
      const [, word, rest] = /^[ \t]*#\s*(\w*)\s*(.*?)\s*$/s.exec(piece) ?? [];
      const isCertain = isFileCertain && branches.every(({holds}) => holds);
      if (/^(?:if|ifn?def|elif|else|endif)$/.test(word)) this.followCondition(branches, word, rest);
      else if (branches.some(({holds}) => holds === false)) continue;
      else if (word === undefined) this.runs.push(this.expand(tokensOf(piece)));
      else if (word === "define" || word === "undef") this.define(word === "define", rest, isCertain);
      else if (word === "include") this.include(rest.slice(1, -1), isCertain);
    }
    return this;
  }

  include(name, isCertain) {
    const text = this.headers.get(name);
    this.hasUnseenFile ||= text === undefined;
    if (text === undefined) return;
    this.headers.set(name, ""); // once is enough
    this.read(text, isCertain);
  }
}
