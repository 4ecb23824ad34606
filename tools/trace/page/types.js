// The type of a buffer's elements: what the driver or the source says of a kernel's argument.

const NO_PART_OF_TYPE = /^(?:(?:__)?(?:global|constant|local|private|generic|const|restrict|volatile)(?:__)?|signed)$/;
const TYPE_ALIASES = {u: "uint", "": "int", bool: "uchar", shortint: "short", ushortint: "ushort",
                      longint: "long", ulongint: "ulong"};

const valueOf = (object, parameter) => object?.created >= 0 && new Map(argumentsOf(object.created)).get(parameter) || "";
const objectsIn = text => (text.match(/[a-z]+#\d+/g) ?? []).map(label => objectsByLabel.get(label));

let buildCalls;

/** The arguments of the last build or compilation of a program before call `before`. */
function buildOf(program, before) {
  buildCalls ??= Map.groupBy([...calls.keys()].filter(i => /^cl(?:Build|Compile)Program$/.test(functionOf(i).name)),
                             i => strings[calls[i][VALUES]]);
  const call = buildCalls.get(program.label)?.findLast(i => i < before);
  return new Map(call === undefined ? [] : argumentsOf(call));
}

function withoutAttributes(tokens) {
  const kept = [];
  for (let i = 0; i < tokens.length; i++) {
    if (tokens[i] === "__attribute__") i = argumentsFrom(tokens, i + 2).end;
    else kept.push(tokens[i]);
  }
  return kept;
}

/** A translation unit: its tokens, and the possible meanings of each typedef's name. */
function readUnit(source, options, headers) {
  const tokens = withoutAttributes(new Preprocessor(options, headers).read(source).runs.flat()), typedefs = new Map();
  for (let start = 0; (start = tokens.indexOf("typedef", start) + 1);) {
    const words = tokens.slice(start, Math.max(tokens.indexOf(";", start), start)), name = words.pop();
    if (!words.includes("{")) typedefs.set(name, [...typedefs.get(name) ?? [], words]);
  }
  return {tokens, typedefs};
}

/** The units of a program as it was at call `before`: its own source, or those that were linked. */
function unitsOf(program, before) {
  if (!program) return [];
  if (!valueOf(program, "strings"))
    return objectsIn(valueOf(program, "input_programs")).flatMap(each => unitsOf(each, program.created));
  const build = buildOf(program, before), names = build.get("header_include_names")?.split("\n") ?? [];
  const headers = objectsIn(build.get("input_headers") ?? "").map((each, i) => [names[i], valueOf(each, "strings")]);
  const options = build.get("options") ?? "";
  if (program.unit?.options !== options) program.unit = {options, ...readUnit(valueOf(program, "strings"), options, headers)};
  return [program.unit];
}

/** The one value that all of `values` are, if there is one. */
const agreed = values => new Set(values).size === 1 ? values[0] : undefined;

/** Such as "float4", or undefined if the words may mean another type, or one that is not a number. */
function resolveType(words, typedefs, budget = {steps: 200}) {
  const at = words.findIndex(word => word.bodies || typedefs.has(word));
  if (--budget.steps < 0) return undefined;
  if (at >= 0)
    return agreed((words[at].bodies ?? typedefs.get(words[at]))
      .map(meaning => resolveType([words.slice(0, at), meaning, words.slice(at + 1)].flat(), typedefs, budget)));
  if (words.filter(word => word === "*").length !== 1) return undefined;
  const parts = words.filter(word => word !== "*" && !NO_PART_OF_TYPE.test(word));
  const name = parts.join("").replace("unsigned", "u").replace(/^atomic_/, "");
  if (!parts.length && !words.includes("signed")) return undefined;
  const type = Object.hasOwn(TYPE_ALIASES, name) ? TYPE_ALIASES[name] : name;
  return Object.hasOwn(SCALARS, type.replace(/(?:2|3|4|8|16)$/, "")) ? type : undefined;
}

/** The type of argument `index`, as a pointer, in each definition of the kernel that may be compiled. */
function declarationsIn({tokens}, name, index) {
  const found = [];
  for (let at = 0; (at = tokens.indexOf(name, at) + 1);) {
    if (tokens[at - 2] !== "void" || tokens[at] !== "(") continue;
    const {list, end} = argumentsFrom(tokens, at + 1), words = list[index] ?? [];
    const bracket = words.indexOf("[");
    if (tokens[end + 1] === "{") found.push(bracket < 0 ? words.slice(0, -1) : [...words.slice(0, bracket - 1), "*"]);
  }
  return found;
}

/** Returns {type, declared}. The type is undefined if it is unknown, and `declared` if that is too. */
function typeOfArgument(kernel, index) {
  const [, told] = kernel.properties.map(([name]) => /^argument (\d+): (.*) \w+$/.exec(strings[name])?.slice(1))
    .find(each => each?.[0] === String(index)) ?? [];
  const plain = told && resolveType(tokensOf(told), new Map());
  if (plain) return {type: plain, declared: told};
  const found = unitsOf(kernel.parent, kernel.created).flatMap(unit =>
    declarationsIn(unit, kernel.name, index).map(words => ({words, type: resolveType(words, unit.typedefs)})));
  const spelt = found[0]?.words.filter(word => !NO_PART_OF_TYPE.test(word)).map(word => word.bodies ? "…" : word).join(" ");
  return {type: agreed(found.map(each => each.type)), declared: told ?? spelt};
}

/** By the kernel that took the buffer last, or else that will take it first. */
function typeOf(snapshot) {
  const {kernel, argument} = snapshot.kernel ? snapshot : snapshot.object.snapshots.find(each => each.kernel) ?? {};
  if (!kernel) return {};
  return (kernel.types ??= [])[argument] ??= {kernel, argument, ...typeOfArgument(kernel, argument)};
}
