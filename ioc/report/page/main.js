// Joins the panes, the tables and the controls. ioc-gui drives the page through this file's names.

const ROOMY_PANE = 420; // pixels, for some 55 characters

/** `block` is the rows of a pane that were chosen in the graph. */
const chosen = { kernel: undefined, place: undefined, block: undefined };

const sourcePane = new SourcePane();
const listingPanes = listings.map(listing => new ListingPane(listing));
const graphPane = new GraphPane(listingPanes);
const panes = [sourcePane, ...listingPanes, graphPane];
const shownPanes = () => panes.filter(pane => !pane.root.hidden);

/** Keys go to the pane last used, and searches to the last that has text. */
let lastUsed = sourcePane, searched = sourcePane;

const finder = new Finder($("#find"), {
  label: "Find in the pane  /",
  onChange: () => find(0),
  onStep: find,
  onLeave: () => searched.scroller.focus(),
});

function showMatchCount() {
  for (const pane of [sourcePane, ...listingPanes]) pane.setPattern(pane === searched ? finder.pattern : undefined);
  finder.show(searched.matches.indexOf(searched.cursor), searched.matches.length, `Not in ${searched.title}`);
}

/** Typing only marks and counts, since a step to each partial match would leave the kernel. */
function find(direction) {
  showMatchCount();
  if (direction) searched.step(searched.matches, direction);
}

function use(pane) {
  lastUsed = pane;
  if (pane !== graphPane) searched = pane;
  showMatchCount();
}

function showKernel(kernel) {
  chosen.kernel = kernel;
  $("#kernel").value = kernel?.name ?? "";
  for (const pane of new Set([sourcePane, ...shownPanes()])) pane.showKernel();
  showResources();
  showRemarks();
}

function kernelWith(place) {
  return [chosen.kernel, ...kernels.values()].find(kernel =>
    kernel && (kernel.place === place || codeOf(listings[0], kernel).places.has(place)));
}

/** Lights a source line everywhere. `origin` is the pane that it was chosen in, which stays put. */
function choose(place, origin, block) {
  Object.assign(chosen, { place, block });
  const owner = place && (!origin || origin === sourcePane) && kernelWith(place);
  if (owner && owner !== chosen.kernel) showKernel(owner);
  for (const pane of new Set([sourcePane, ...shownPanes()])) pane.light(origin ?? (pane === graphPane && sourcePane));
  lightRemarks();
  showMatchCount();
  keepInAddress();
}

function goToKernel(kernel) {
  showKernel(kernel);
  sourcePane.goToKernel();
  choose(undefined);
}

function stepKernel(step) {
  const all = [...kernels.values()];
  if (all.length) goToKernel(all.at((all.indexOf(chosen.kernel) + step) % all.length));
}

/** As many as have room, machine code first. Each is wanted more than those after it. */
function usualPanes(width, withSource = true) {
  const offered = listingPanes.filter(pane => pane.listing.shown);
  const [code, ir] = [".machine", ".ir"].map(kind => offered.filter(pane => pane.root.matches(kind)));
  const wanted = withSource ? [sourcePane, ...code, ...ir.slice(-1), graphPane, ...ir.slice(0, -1)]
                            : code.length ? code : ir.slice(-1);
  return wanted.slice(0, Math.max(Math.floor(width / ROOMY_PANE), withSource ? 2 : 1));
}

function showPanes(wanted) {
  const added = wanted.filter(pane => pane.root.hidden);
  for (const pane of panes) {
    pane.root.hidden = !wanted.includes(pane);
    pane.toggle.ariaPressed = !pane.root.hidden;
  }
  for (const pane of new Set([...added.filter(each => each !== graphPane), graphPane])) pane.showKernel();
  if (added.includes(sourcePane) && !chosen.place) sourcePane.goToKernel();
  if (searched.root.hidden || lastUsed.root.hidden) use(shownPanes()[0] ?? sourcePane);
  choose(chosen.place);
}

let arePanesChosen = false;

function addToggle(pane) {
  pane.root.hidden = true;
  pane.toggle = $("#toggles").appendChild(element("button", pane.title));
  pane.toggle.onclick = () => {
    arePanesChosen = true;
    showPanes(panes.filter(each => each.root.hidden === (each === pane)));
    pane.root.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
}

let addressTimer;

/** For a reload or a bookmark. Browsers refuse a flood of changes, and ioc-gui's frame has no address. */
function keepInAddress() {
  if (addressTimer || parent !== window) return;
  const { kernel, place } = chosen;
  const link = new URLSearchParams({ ...kernel && { kernel: kernel.name }, ...place && { file: place.file, line: place.line },
                                     ...arePanesChosen && { panes: shownPanes().map(pane => pane.title) } });
  if (location.hash.slice(1) === String(link)) return;
  history.replaceState(null, "", `#${link}`);
  addressTimer = setTimeout(() => {
    addressTimer = undefined;
    keepInAddress();
  }, 100);
}

/** A link may end in #kernel=NAME or #line=N. It may add &file=NAME and &panes=TITLE,TITLE. */
function followLink() {
  const asked = new URLSearchParams(location.hash.slice(1)), titles = asked.get("panes")?.split(",");
  const named = panes.filter(pane => titles?.includes(pane.title));
  arePanesChosen ||= named.length > 0;
  if (named.length || !shownPanes().length) {
    chosen.kernel = kernels.get(asked.get("kernel")) ?? kernels.values().next().value;
    showPanes(named.length ? named : usualPanes(innerWidth));
  }
  goToKernel(kernels.get(asked.get("kernel")) ?? kernels.values().next().value);
  choose(placeOf({ file: asked.get("file") ?? files.keys().next().value, line: asked.get("line") }));
}

const SHORTCUTS = {
  "]": () => stepKernel(1), "[": () => stepKernel(-1),
  "a": () => sourcePane.stepRemark(1), "A": () => sourcePane.stepRemark(-1),
  "w": () => lastUsed.toggleWidth(), "/": () => finder.focus(), "?": () => $("#keys").showModal(),
};

/** Keys work wherever the focus is, but for the arrows where they scroll the footer. */
function onKey(event) {
  if ((event.ctrlKey || event.metaKey) && event.key === "f") finder.focus();
  else if (event.defaultPrevented || !isCommandKey(event)) return;
  else if (Object.hasOwn(SHORTCUTS, event.key)) SHORTCUTS[event.key]();
  else if (!event.target.closest("#resources") && lastUsed.press(event.key)) lastUsed.scroller.focus();
  else return;
  event.preventDefault();
}

document.title = $("h1").textContent =
  [...report.querySelectorAll("input")].map(input => baseName(input.getAttribute("file"))).join(", ");
for (const name of kernels.keys()) $("#kernel").add(new Option(name, name));
for (const pane of panes) {
  addToggle(pane);
  pane.scroller.addEventListener("focus", () => use(pane));
}
$("#kernel").onchange = ({ target }) => {
  goToKernel(kernels.get(target.value));
  lastUsed.scroller.focus();
};
$("#show-keys").onclick = SHORTCUTS["?"];
$("#theme").onclick = themeSwitch(() => choose(chosen.place));
addEventListener("keydown", onKey);
addEventListener("hashchange", followLink);
followLink();
