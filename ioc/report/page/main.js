// Joins the panes, the tables and the controls. ioc-gui drives the page through this file's names.

/** `block` is the rows of a pane that were chosen in the graph. */
const chosen = { kernel: undefined, place: undefined, block: undefined };

const sourcePane = new SourcePane();
const listingPanes = listings.map(listing => new ListingPane(listing));
const graphPane = new GraphPane(listingPanes);
const panes = [sourcePane, ...listingPanes, graphPane];
const shownPanes = () => panes.filter(pane => !pane.root.hidden);
let lastUsed = sourcePane;

const RESOURCES = {
  "simd-width": "SIMD width", "work-items-per-pass": "Items a pass", "registers": "Registers",
  "registers-allotted": "Registers allotted", "occupancy": "Occupancy %", "occupancy-limit": "Limited by",
  "scalar-registers": "Scalar registers", "spill-size": "Spilled bytes", "private-size": "Private bytes",
  "local-size": "Local bytes", "max-group-size": "Largest group",
};

function showResources() {
  const builds = chosen.kernel?.builds ?? [];
  const columns = Object.keys(RESOURCES).filter(name => builds.some(build => name in build.resources));
  const cell = (name, value = "–") => element("td", name === "spill-size" && value > 0 ? { class: "spilled" } : {}, value);
  $("#resources table").replaceChildren(
    element("thead", {}, element("tr", {}, ...["Target", ...columns.map(name => RESOURCES[name])]
      .map(text => element("th", { scope: "col" }, text)))),
    element("tbody", {}, ...builds.map(({ target, resources }) => element("tr", {},
      element("th", { scope: "row" }, target), ...columns.map(name => cell(name, resources[name]))))));
}

/** The estimates that are not advice already: of the loop over work-items, and for other targets. */
function estimatesOf(kernel) {
  return kernel.builds.flatMap(({ target, loops }) => loops.map(loop => ({
    kind: "cycles", target, place: placeOf(loop),
    text: `${target}: about ${loop.cycles} cycles for each iteration of the loop over ` +
          `${loop.over === "work-items" ? "work-items" : "this line"}, which is ` +
          `${plural(Number(loop.instructions), "instruction")} for ${plural(Number(loop["work-items"]), "work-item")}`,
  }))).filter(({ kind, place, target }) =>
    !remarks.some(other => other.kind === kind && other.place === place && other.target === target));
}

let remarkButtons = [];

function showRemarks() {
  const own = remarks.filter(({ kernel, place }) => !chosen.kernel || kernel === chosen.kernel.name ||
    (place ? sourcePane.used.has(place) || !kernelWith(place) : !kernel));
  remarkButtons = [...own, ...chosen.kernel ? estimatesOf(chosen.kernel) : []].map(({ kind, place, text }) => {
    const button = element("button", {}, element("code", {}, place ? `${baseName(place.file)}:${place.line}` : ""),
      element("b", {}, kind), text);
    button.onclick = () => choose(place);
    return { button, place };
  });
  $("#remarks ul").replaceChildren(...remarkButtons.map(({ button }) => element("li", {}, button)));
  if (!remarkButtons.length) $("#remarks ul").append(element("li", {}, "No advice for this kernel."));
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
  for (const pane of shownPanes()) pane.light(origin ?? (pane === graphPane && sourcePane));
  for (const each of remarkButtons) each.button.classList.toggle("lit", Boolean(place) && each.place === place);
  const remark = $("#remarks .lit");
  if (remark) $("#remarks").scrollTop = remark.offsetTop - 6;
}

function goToKernel(kernel) {
  showKernel(kernel);
  sourcePane.scrollToKernel();
  choose(undefined);
}

function stepKernel(step) {
  const all = [...kernels.values()];
  if (all.length) goToKernel(all.at((all.indexOf(chosen.kernel) + step) % all.length));
}

function nextRemark() {
  const places = [...new Set(remarks.map(remark => remark.place).filter(Boolean))];
  if (places.length) choose(places[(places.indexOf(chosen.place) + 1) % places.length]);
}

/** A link may end in #kernel=NAME or #line=N, and the latter may add &file=NAME. */
function followLink() {
  const asked = new URLSearchParams(location.hash.slice(1));
  goToKernel(kernels.get(asked.get("kernel")) ?? kernels.values().next().value);
  choose(placeOf({ file: asked.get("file") ?? files.keys().next().value, line: asked.get("line") }));
}

function addToggle(pane) {
  const toggle = element("button", { "aria-pressed": !pane.root.hidden }, pane.title);
  toggle.onclick = () => {
    pane.root.hidden = !pane.root.hidden;
    toggle.ariaPressed = !pane.root.hidden;
    if (!pane.root.hidden) pane.showKernel();
    graphPane.showKernel();
    choose(chosen.place);
    pane.root.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  $("#toggles").append(toggle);
}

const SHORTCUTS = {
  "]": () => stepKernel(1), "[": () => stepKernel(-1), "a": nextRemark,
  "/": () => $("#find").select(), "?": () => $("#keys").showModal(),
};

document.title = $("h1").textContent =
  [...report.querySelectorAll("input")].map(input => baseName(input.getAttribute("file"))).join(", ");
for (const name of kernels.keys()) $("#kernel").add(new Option(name, name));
panes.forEach(addToggle);
for (const pane of [sourcePane, ...listingPanes]) pane.scroller.onfocus = () => { lastUsed = pane; };

$("#kernel").onchange = event => goToKernel(kernels.get(event.target.value));
$("#show-keys").onclick = SHORTCUTS["?"];
$("#theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  choose(chosen.place);
};
$("#find").onkeydown = ({ key, target }) => {
  if (key === "Escape") lastUsed.scroller.focus();
  if (key !== "Enter") return target.setCustomValidity("");
  target.setCustomValidity(lastUsed.find(target.value) ? "" : `Not in ${lastUsed.title}`);
  target.reportValidity();
};
addEventListener("keydown", event => {
  if (event.ctrlKey || event.altKey || event.metaKey || event.target.matches("input, select")) return;
  if (!Object.hasOwn(SHORTCUTS, event.key)) return;
  event.preventDefault();
  SHORTCUTS[event.key]();
});
addEventListener("hashchange", followLink);
sourcePane.resized();
followLink();
