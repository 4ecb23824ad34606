// Errors, warnings and advice: their list, and their marks in the editor.

const RANKS = ["error", "warning", "advice", "note"];
const MOST_SHOWN = 1000;

/** Each is { tone, label, text, name, line, column, targets }. If its file is open it also has
 *  `file` and `range`, a mark that follows the text through edits. */
let problems = [];
let chosenProblem;
/** The files as they were when the build that found them began. */
let problemsSnapshot;

const showResult = oneOf($("#result-tabs"), name => {
  for (const id of ["problems", "log"]) $(`#${id}`).hidden = id !== name;
});

/** Advice that holds for several targets becomes one problem. */
function readReport(xml) {
  const found = new Map();
  for (const node of new DOMParser().parseFromString(xml, "text/xml").querySelectorAll("diagnostic, advice")) {
    const [severity, kind, name, line, column, target] =
      ["severity", "kind", "file", "line", "column", "target"].map(each => node.getAttribute(each));
    const problem = { tone: severity ?? "advice", label: severity ?? kind, text: node.textContent,
                      name, line: Number(line), column: Number(column) };
    const key = severity ? found.size : JSON.stringify(problem);
    if (!found.has(key)) found.set(key, { ...problem, targets: new Set() });
    if (target) found.get(key).targets.add(target);
  }
  return [...found.values()];
}

/** The word or sign at the problem's column, or else its whole line. Something that is missing at the
 *  end of a line has no text, so the last character stands for it. */
function markRange(problem, line) {
  const { file, column } = problem, text = file.doc.getLine(line);
  const index = column ? columnToIndex(text, column, file.format) : Math.max(text.search(/\S/), 0);
  problem.isAtEnd = index >= text.length;
  const start = Math.min(index, Math.max(text.length - 1, 0));
  const end = column ? start + text.slice(start).match(/^(\w+|.?)/u)[0].length : text.length;
  return [{ line, ch: start }, { line, ch: end }];
}

function placeProblems() {
  for (const problem of problems.slice(0, MOST_SHOWN)) {
    const { file, line } = !files.includes(problem.file) && problemsSnapshot.find(problem.name, problem.line) || {};
    if (!file) continue;
    problem.file = file;
    problem.range = file.doc.markText(...markRange(problem, line), { clearWhenEmpty: false });
    problem.handle = file.doc.getLineHandle(line);
  }
  showProblems();
}

function setProblems(found, snapshot) {
  for (const { range } of problems) range?.clear();
  [problems, problemsSnapshot, chosenProblem] = [found, snapshot, undefined];
  placeProblems();
}

const shownProblems = () =>
  problems.slice(0, MOST_SHOWN).filter(({ tone }) => tone !== "advice" || $("#advice").checked);

function listItem(problem) {
  const { tone, label, text, name, line, column, targets } = problem;
  const where = name && [name, line, column].filter(Boolean).join(":");
  const item = messageItem({ tone, label, where, text, aside: [...targets ?? []].join(", ") }, () => goToProblem(problem));
  problem.button = item.firstChild;
  return item;
}

let underlines = [];

function markProblems() {
  for (const underline of underlines) underline.clear();
  for (const { doc } of files) doc.clearGutter("marks");
  const placed = shownProblems().filter(({ range }) => range?.find());
  underlines = placed.map(({ file, range, tone, text }) =>
    file.doc.markText(range.find().from, range.find().to, { className: `flagged ${tone}`, title: text }));
  // The gravest on a line comes last, and so is the one seen.
  for (const problem of placed.sort((a, b) => RANKS.indexOf(b.tone) - RANKS.indexOf(a.tone))) {
    const { file, handle, tone, text } = problem, onclick = () => goToProblem(problem);
    file.doc.setGutterMarker(handle, "marks", element("div", { class: `mark ${tone}`, title: text, onclick },
                                                   tone === "advice" ? "◆" : "●"));
  }
}

function showProblems() {
  $("#problems").replaceChildren(...shownProblems().map(listItem));
  if (problems.length > MOST_SHOWN) $("#problems").append(element("li", "The rest are in the log."));
  $("#counts").replaceChildren(...["error", "warning", "advice"].flatMap(tone => {
    const count = problems.filter(problem => problem.tone === tone).length;
    return count ? element("b", { class: tone }, `${count} ${tone}${count > 1 && tone !== "advice" ? "s" : ""}`) : [];
  }));
  editor.operation(markProblems);
}

const goToProblem = reporting(async problem => {
  chosenProblem = problem;
  showResult("problems");
  showEditor();
  const include = problem.name && !files.includes(problem.file) && problemsSnapshot.includeNamed(problem.name);
  if (include) await openInclude(include, problemsSnapshot.main);
  for (const { button } of shownProblems()) button.ariaCurrent = button === problem.button;
  problem.button.scrollIntoView({ block: "nearest" });

  if (!files.includes(problem.file)) {
    if (problem.name) say(`The editor has not got that line of ${problem.name}. The log quotes it.`);
    return;
  }
  say(`Problem ${shownProblems().indexOf(problem) + 1} of ${shownProblems().length}.`);
  show(problem.file);
  const line = problem.file.doc.getLineNumber(problem.handle) ?? problem.line - 1;
  moveCursor(problem.range.find()?.[problem.isAtEnd ? "to" : "from"] ?? { line, ch: 0 });
  editor.focus();
});

function stepProblem(step) {
  const all = shownProblems(), index = all.indexOf(chosenProblem);
  if (all.length) goToProblem(all.at((index < 0 ? Math.min(step, 0) : index + step) % all.length));
}
