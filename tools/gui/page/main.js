// Joins the controls to what they do.

const SHORTCUTS = {
  "Ctrl+Enter": () => buildListings(),
  "Ctrl+Shift+Enter": () => buildListings(current),
  "Ctrl+f": () => view === "listings" && listings ? findInListings() : openSearch(false),
  "Ctrl+h": () => openSearch(true),
  "Ctrl+g": () => findAgain(1),
  "Ctrl+Shift+g": () => findAgain(-1),
  "Ctrl+s": () => current.save(),
  "Ctrl+o": () => $("#picker").click(),
  "F8": () => stepProblem(1),
  "Shift+F8": () => stepProblem(-1),
  "Ctrl+e": () => {
    showEditor();
    editor.focus();
  },
};

const runShortcut = reporting(name => Object.hasOwn(SHORTCUTS, name) && SHORTCUTS[name]());

const switchTheme = themeSwitch(() => tellFrame({ appearance: appearance() }));

async function quit() {
  await followDisk();
  const unsaved = files.filter(file => file.isUnsaved).map(file => file.name);
  if (unsaved.length && !await ask(`There are unsaved changes in ${unsaved.join(", ")}.`, "Quit anyway")) return;
  const farewell = await (await call("POST", "quit")).text();
  files.length = 0;
  storage?.removeItem(STORAGE_KEY);
  removeEventListener("keydown", onKey, true);
  document.body.replaceChildren(element("p.placeholder", farewell));
}

const BUTTONS = {
  "new": newFile, "open": SHORTCUTS["Ctrl+o"], "save": SHORTCUTS["Ctrl+s"], "build": SHORTCUTS["Ctrl+Enter"],
  "replace-one": replaceAndStep, "replace-all": replaceAll, "close-search": closeSearch,
  "cancel": () => call("POST", "cancel"), "theme": switchTheme, "show-keys": () => $("#keys").showModal(), quit,
};

function onKey(event) {
  if (!Object.hasOwn(SHORTCUTS, keyName(event)) || $("dialog[open]")) return;
  event.preventDefault();
  event.stopPropagation();
  runShortcut(keyName(event));
}

/** Lets the mouse or the arrow keys move `grip`, which sizes the box before it. */
function makeResizer(grip, axis, extent) {
  const box = grip.previousElementSibling;
  const resize = pixels => {
    const share = Math.round(pixels / grip.parentNode.getBoundingClientRect()[extent] * 1000) / 10;
    grip.ariaValueNow = Math.min(Math.max(share, 10), 85);
    box.style.flexBasis = `${grip.ariaValueNow}%`;
  };
  grip.onpointerdown = event => {
    event.preventDefault();
    grip.setPointerCapture(event.pointerId);
  };
  grip.onpointermove = event => {
    if (grip.hasPointerCapture(event.pointerId)) resize(event[axis] - box.getBoundingClientRect()[axis]);
  };
  grip.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -30, ArrowUp: -30, ArrowRight: 30, ArrowDown: 30 }[key];
    if (step) resize(box.getBoundingClientRect()[extent] + step);
  };
}

/** Opens a menu under its button and within the window, or closes it. */
function toggleMenu(event) {
  const menu = event.target.popoverTargetElement, { left, bottom } = event.target.getBoundingClientRect();
  event.preventDefault();
  menu.togglePopover();
  menu.style.left = 0; // where it has its full width
  menu.style.left = `${Math.max(Math.min(left, innerWidth - menu.offsetWidth - 8), 8)}px`;
  menu.style.top = `${bottom + 4}px`;
}

function showCursor() {
  const { line, ch } = editor.getCursor();
  $("#position").textContent = `Line ${line + 1}, column ${ch + 1}`;
  lightCursorLine();
}

function connectControls() {
  for (const [id, action] of Object.entries(BUTTONS)) $(`#${id}`).onclick = reporting(action);
  for (const button of document.querySelectorAll("[popovertarget]")) button.onclick = toggleMenu;
  $("#includes").onbeforetoggle = offerIncludes;
  $("#picker").onchange = reporting(({ target }) => openPicked([...target.files]).finally(() => { target.value = ""; }));
  $("#targets").onchange = showChosenTargets;
  $("#options").oninput = showStaleness;
  $("#options").onkeydown = ({ key }) => { if (key === "Enter") runShortcut("Ctrl+Enter"); };
  $("#advice").onchange = showProblems;
  makeResizer($("#column-grip"), "x", "width");
  makeResizer($("#row-grip"), "y", "height");
  editor.on("changes", () => showFileState());
  editor.on("cursorActivity", showCursor);
  editor.on("swapDoc", showCursor);

  addEventListener("keydown", onKey, true);
  addEventListener("pagehide", keep);
  // A click in the listings' frame reaches this page only as a loss of focus.
  addEventListener("blur", () => $(":popover-open")?.hidePopover());
  addEventListener("beforeunload", event => { if (files.some(file => file.isUnsaved)) event.preventDefault(); });
  addEventListener("dragover", event => event.preventDefault());
  addEventListener("drop", reporting(event => {
    event.preventDefault();
    return openPicked([...event.dataTransfer.files]);
  }));
}

reporting(async () => {
  showView(innerWidth < 900 ? "editor" : "both");
  showResult("problems");
  const session = await (await call("GET", "session")).json();
  $("#options").value = session.options;
  offerTargets(session.targets);
  offerProducts(session.products);
  workingFolder = session.folder;
  await restore(session.files);
  connectControls();
  showCursor();
  editor.focus();
  watchDisk();
})();
