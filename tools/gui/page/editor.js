// CodeMirror, and what it needs to know about OpenCL C.

const wordsOf = text => text.trim().split(/\s+/);
/** The words may be regular expressions. */
function anyOf(text) {
  const pattern = new RegExp(`^(${wordsOf(text).join("|")})$`);
  return word => pattern.test(word);
}

const WIDTH = "(2|3|4|8|16)?";
const cpp = CodeMirror.resolveMode("text/x-c++src");
const isQualifier = anyOf(`(__)?(kernel|global|local|constant|private|generic|read_only|write_only|read_write)
  restrict pipe __attribute__ vec_step`);

CodeMirror.defineMIME("text/x-opencl", {
  ...cpp,
  keywords: word => isQualifier(word) || Object.hasOwn(cpp.keywords, word),
  types: anyOf(`(u?(char|short|int|long)|half|float|double)${WIDTH} void bool signed unsigned \\w+_t
    atomic_(u?int|u?long|float|double|flag) memory_(order|scope) cl_mem_fence_flags`),
  atoms: anyOf(`true false NULL nullptr MAXFLOAT HUGE_VALF? INFINITY NAN (CLK|CL_VERSION|M|FLT|DBL|HALF)_[A-Z0-9_]+
    (U?(CHAR|SHRT|INT|LONG)|SCHAR)_(MIN|MAX) memory_(order|scope)_\\w+`),
  builtin: anyOf(`get_(global|local|group|num|work|enqueued|image|sub_group|max_sub_group)_\\w+
    (native|half|fast|atomic|atom|async_work_group|work_group|sub_group|convert)_\\w+
    as_(u?(char|short|int|long)|half|float|double)${WIDTH} v(load|store)a?(_half)?${WIDTH}(_rt[enpz])?
    (read|write)_image(f|i|ui|h) barrier (read_|write_)?mem_fence wait_group_events prefetch printf
    a?(sin|cos|tan)(h|pi)? atan2(pi)? sincos r?sqrt cbrt ceil floor trunc round rint copysign erfc?
    exp(2|10|m1)? log(2|10|1p|b)? ilogb fabs fdim fma f?(min|max) (min|max)mag fmod fract frexp hypot ldexp
    [lt]gamma(_r)? mad modf nan nextafter pow[nr]? remainder remquo rootn abs(_diff)? (add|sub|mad)_sat
    r?hadd clamp c[lt]z (mad|mul)(24|_hi) rotate upsample popcount degrees radians mix (smooth)?step sign
    cross dot distance length normalize is(not)?equal is(greater|less)(equal)? islessgreater
    is(finite|inf|nan|normal|(un)?ordered) signbit any all (bit)?select shuffle2? to_(global|local|private)`),
  isReservedIdentifier: undefined,
});

const editor = CodeMirror($("#editor"), {
  lineNumbers: true, gutters: ["marks", "CodeMirror-linenumbers"], indentUnit: 4, matchBrackets: true,
  styleActiveLine: true, screenReaderLabel: "Source. Escape leaves the editor.", dragDrop: false,
  search: { bottom: true }, // where Alt+G asks for a line
  extraKeys: {
    "Tab": () => editor.execCommand(editor.somethingSelected() ? "indentMore"
                                    : editor.getOption("indentWithTabs") ? "insertTab" : "insertSoftTab"),
    "Shift-Tab": "indentLess", "Ctrl-/": "toggleComment", "Cmd-/": "toggleComment",
    "Esc": () => $("#search").hidden ? $("#result-tabs button").focus() : closeSearch(),
  },
});

/** Indents as the file does: with tabs, or by its first indentation. */
function followIndentation() {
  const [, indent = "    "] = editor.getValue().match(/\{\n(\t| {2,8})(?=\w)/) ?? [];
  editor.setOption("indentWithTabs", indent === "\t");
  editor.setOption("indentUnit", indent === "\t" ? editor.getOption("tabSize") : indent.length);
}

/** The handles of a document's lines, which follow them through later edits. */
function linesOf(doc) {
  const lines = [];
  doc.eachLine(line => { lines.push(line); });
  return lines;
}

const revealCursor = () => editor.scrollIntoView(null, editor.getWrapperElement().clientHeight / 4);

function moveCursor(position) {
  editor.setCursor(position, null, { scroll: false });
  revealCursor();
}

// CodeMirror draws only what is in view, and does not notice when its box changes.
new ResizeObserver(() => editor.refresh()).observe($("#editor"));
