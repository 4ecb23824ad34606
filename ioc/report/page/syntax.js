// What the page knows of each language.
//
//   tokens   [class, pattern] for highlighting; the first that matches wins
//   start    opens a function and captures its name, in listings that hold many; `end` closes it
//   label    captures the name by which a branch can reach its line
//   branch   an instruction that can go to the labels that `target` captures
//   stop     an instruction that never goes on to the next
//   padding  what may fill a function out after its end

const NUMBER = ["number", /(?<![\w.])[$#]?-?(?:0[xXfd][\da-fA-F]+|\d+\.?\d*(?:[eE][-+]?\d+)?)\w*/];
const STRING = ["string", /"(?:\\.|[^"\\])*"/];
const COMMENT = ["comment", /\/\/.*|\/\*.*?(?:\*\/|$)/];
const OPERATION = ["operation", /(?<=^ +(?:@\S+ +)?)[a-z][\w.]*/];
const words = list => new RegExp(`\\b(?:${list.trim().split(/\s+/).join("|")})\\b`);

const ASSEMBLER = {
  start: /^"?(.+?)"?:\s+(?:#|\/\/) @/,
  end: /^\.L[\d_]*func_end/,
  label: /^(\.L\w+):/,
  target: /(\.L\w+)/g,
};

const syntaxes = {
  opencl: {
    tokens: [COMMENT, STRING, ["string", /'(?:\\.|[^'\\])+'/], ["label", /^\s*#\s*\w+/],
      ["keyword", words(`(?:__)?(?:kernel|global|local|constant|private|generic|read_only|write_only|read_write)
        __attribute__ break case const continue default do else enum extern for goto if inline
        restrict return sizeof static struct switch typedef union volatile while`)],
      ["type", words(`(?:u?(?:char|short|int|long)|half|float|double)(?:2|3|4|8|16)? bool void
        signed unsigned \\w+_t`)],
      ["operation", /\b[A-Za-z_]\w*(?=\s*\()/], NUMBER],
  },
  llvm: {
    tokens: [STRING, ["comment", /;.*|, ![\w.]+ !\d+/], ["label", /^[\w.$-]+:|@[\w.$-]+/],
      ["", /%[\w.$-]+/], ["keyword", /^define\b/],
      ["operation", /(?<=^ {2}(?:%\S+ = )?)(?:tail )?[a-z]+/],
      ["type", words("i\\d+ half float double ptr void label")], NUMBER],
    start: /^define [^@]*@"?([^"(]+)/,
    end: /^}/,
    label: /^("[^"]*"|[\w.$-]+):/,
    branch: /^(?:br|switch|\]|i\d+ -?\d+, label)(?!\w)/,
    target: /label %("[^"]*"|[\w.$-]+)/g,
    stop: /^(?:br|ret|unreachable|\])(?!\w)/,
    hasWholeBlocks: true,
  },
  x86: {
    ...ASSEMBLER,
    tokens: [["comment", /#.*/], ["label", /\.L\w+|^\S+:/], OPERATION, ["register", /%\w+/], NUMBER],
    branch: /^j/,
    stop: /^(?:jmp|ret|ud2)/,
  },
  aarch64: {
    ...ASSEMBLER,
    tokens: [COMMENT, ["label", /\.L\w+|^\S+:/], OPERATION,
      ["register", /\b(?:[xwvqdshb]\d+(?:\.\w+)?|[xw]zr|sp)\b/], NUMBER],
    branch: /^(?:br?|b\.\w+|[ct]bn?z) /,
    stop: /^(?:br?|ret|brk)(?: |$)/,
  },
  intel: {
    tokens: [COMMENT, ["label", /\bL\d+\b/], ["operation", /(?<=^ +(?:\(\S*\) )?)[a-z][\w.]*/],
      ["register", /\b(?:r|a|f|acc|cr|sr)\d+(?:\.\d+)?|\bnull\b/], ["comment", /<[\d;,]+>|\{.*\}/],
      ["type", /:\w+/], NUMBER],
    label: /^(L\d+):/,
    branch: /\b(?:if|else|while|goto|jmpi|break|cont|br[cd])\b/,
    // Of two labels, the second is where the lanes are bound for, except in `if`.
    target: /((?<=\bif\b[^L]*)L\d+|(?<!\bif\b.*)L\d+\b(?! +L\d))/g,
    stop: /^(?:\(W\) )?(?:else|goto|jmpi|ret)\b|\bEOT\b/,
  },
  ptx: {
    tokens: [COMMENT, ["label", /\$L\w+/], OPERATION, ["keyword", /(?<!\w)\.[a-z]\w*/],
      ["register", /%[\w.]+/], NUMBER],
    label: /^(\$L\w+):/,
    branch: /\bbrx?\b|\bbra\b/,
    target: /(\$L\w+)/g,
    stop: /^(?:bra|brx|ret|exit|trap)\b/,
  },
  sass: {
    tokens: [COMMENT, ["label", /\.L_\w+/], ["register", /\b(?:U?[RP](?:\d+|Z|T)|SR_[\w.]+)\b/],
      ["operation", /\b[A-Z][\w.]+/], NUMBER],
    label: /^(\S+):$/,
    branch: /\b(?:BRA|BRX|JMP|SYNC|BRK|CONT)\b(?<!\.SYNC)/,
    target: /(\.L_\w+)/g,
    stop: /^(?:EXIT|RET|BRX|SYNC|BRK|CONT|BRA +`)/,
    padding: /^(?:NOP|BRA)\b/,
  },
  amd: {
    tokens: [COMMENT, ["label", /^\S+:/], OPERATION,
      ["register", /\b(?:[vsa]\d+\b|[vsa]\[[\d:]+\]|(?:vcc|exec)(?:_lo|_hi)?\b|m0\b)/], NUMBER],
    label: /^ .*\/\/ ([\da-f]+)/,
    branch: /^s_c?branch/,
    target: /-> ([\da-f]+)/g,
    stop: /^s_(?:branch|endpgm|setpc)/,
  },
};
for (const syntax of Object.values(syntaxes))
  syntax.pattern = new RegExp(syntax.tokens.map(([, each]) => `(${each.source})`).join("|"), "g");

const LONGEST_HIGHLIGHTED = 1000;

/** Returns [class, text] pieces. `inComment` is whether the line starts inside a block comment. */
function highlight(text, syntax, inComment) {
  if (text.length > LONGEST_HIGHLIGHTED) return [["", text]];
  if (inComment) {
    const end = text.includes("*/") ? text.indexOf("*/") + 2 : text.length;
    return [["comment", text.slice(0, end)], ...highlight(text.slice(end), syntax)];
  }
  const pieces = [];
  let done = 0;
  for (const match of text.matchAll(syntax.pattern)) {
    const [name] = syntax.tokens[match.findIndex((group, index) => index && group !== undefined) - 1];
    pieces.push(["", text.slice(done, match.index)], [name, match[0]]);
    done = match.index + match[0].length;
  }
  return [...pieces, ["", text.slice(done)]];
}

function endsInComment(text, startsInComment) {
  const last = [...(startsInComment ? `/*${text}` : text)
    .matchAll(/"(?:\\.|[^"\\])*"|\/\/.*|\/\*.*?(?:\*\/|($))/g)].at(-1);
  return last?.[1] !== undefined;
}
