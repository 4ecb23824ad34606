// Find and replace in the editor. The bar is above the text, and covers none of it.

/** The matches in the editor's text, where each starts, and the marks on them. */
let found = [], foundStarts = [], overlay, currentMark;

const finder = new Finder($("#find"), {
  label: "Find: text or /expression/",
  onChange: () => {
    findMatches();
    stepMatch(0);
  },
  onStep: stepMatch,
  onLeave: closeSearch,
});

const offsetOf = end => editor.indexFromPos(editor.getCursor(end));
const rangeOf = match => [match.index, match.index + match[0].length].map(offset => editor.posFromIndex(offset));

/** Which match is selected, or -1. */
function selectedMatch() {
  const start = offsetOf("from"), index = search(foundStarts, start);
  return foundStarts[index] === start && start + found[index][0].length === offsetOf("to") ? index : -1;
}

function showMatchCount() {
  currentMark?.clear();
  if ($("#search").hidden) return;
  const index = selectedMatch();
  finder.show(index, found.length);
  if (index >= 0) currentMark = editor.markText(...rangeOf(found[index]), { className: "match current" });
}

/** A mode for CodeMirror, which marks the matches of the lines that it draws. */
const markingMode = pattern => ({
  token(stream) {
    pattern.lastIndex = stream.pos;
    const match = pattern.exec(stream.string), isHere = match?.index === stream.pos && match[0];
    stream.pos = isHere ? pattern.lastIndex : Math.max(match?.index ?? stream.string.length, stream.pos + 1);
    return isHere ? "match" : null;
  },
});

function findMatches() {
  const pattern = $("#search").hidden ? undefined : finder.pattern;
  found = pattern ? [...editor.getValue().matchAll(pattern)].filter(([text]) => text) : [];
  foundStarts = found.map(match => match.index);
  if (overlay) editor.removeOverlay(overlay);
  overlay = pattern && markingMode(new RegExp(pattern));
  if (overlay) editor.addOverlay(overlay);
  showMatchCount();
}

function stepMatch(direction) {
  if (!found.length) return;
  const step = selectedMatch() < 0 ? Math.min(direction, 0) : direction;
  editor.setSelection(...rangeOf(found[stepAmong(foundStarts, offsetOf("from"), step)]), { scroll: false });
  revealCursor();
}

/** `$1` and so on stand for the groups of an expression. */
function replaceMatches(matches) {
  const replacementOf = match =>
    $("#replacement").value.replace(/\$([1-9])/g, (whole, n) => n < match.length ? match[n] ?? "" : whole);
  editor.operation(() => {
    for (const match of matches.toReversed()) editor.replaceRange(replacementOf(match), ...rangeOf(match));
  });
}

function replaceAndStep() {
  if (selectedMatch() >= 0) {
    replaceMatches([found[selectedMatch()]]);
    editor.setCursor(editor.getCursor("to"));
  }
  stepMatch(0);
}

function replaceAll() {
  const count = found.length;
  replaceMatches(found);
  say(`Made ${plural(count, "replacement")}.`);
}

function openSearch(replaces) {
  showEditor();
  $("#search").hidden = false;
  $("#replace").hidden = !replaces;
  const selection = editor.getSelection();
  if (selection && !selection.includes("\n") && selectedMatch() < 0) finder.text = selection;
  else findMatches();
  finder.focus();
}

function closeSearch() {
  $("#search").hidden = true;
  findMatches();
  editor.focus();
}

function findAgain(direction) {
  if ($("#search").hidden) openSearch(false);
  stepMatch(direction);
}

for (const event of ["changes", "swapDoc"]) editor.on(event, () => $("#search").hidden || findMatches());
editor.on("cursorActivity", showMatchCount);
$("#replacement").onkeydown = event => {
  const action = { Enter: replaceAndStep, Escape: closeSearch }[event.key];
  if (action) event.preventDefault();
  action?.();
};
