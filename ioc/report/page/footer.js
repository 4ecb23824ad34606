// Below the panes: the kernel's resources, and its advice.

const RESOURCES = {
  "simd-width": "SIMD width", "work-items-per-pass": "Items a pass", "registers": "Registers",
  "registers-allotted": "Registers allotted", "occupancy": "Occupancy %", "occupancy-limit": "Limited by",
  "scalar-registers": "Scalar registers", "spill-size": "Spilled bytes", "private-size": "Private bytes",
  "local-size": "Local bytes", "max-group-size": "Largest group",
};

/** The loops that run may do several passes, or rows, at once. Their figures are those of the advice. */
function figuresOf({ resources, loops }) {
  const counts = [...new Set(loops.map(loop => Number(loop["work-items"])))].sort((a, b) => b - a);
  return counts.length ? { ...resources, "work-items-per-pass": counts.join(", ") } : resources;
}

function showResources() {
  const builds = chosen.kernel?.builds ?? [];
  const columns = Object.keys(RESOURCES).filter(name => builds.some(build => name in build.resources));
  const cell = (name, value = "–") => element(name === "spill-size" && value > 0 ? "td.spilled" : "td", value);
  $("#resources table").replaceChildren(
    element("thead", element("tr", ...["Target", ...columns.map(name => RESOURCES[name])]
      .map(text => element("th", { scope: "col" }, text)))),
    element("tbody", ...builds.map(build => element("tr",
      element("th", { scope: "row" }, build.target), ...columns.map(name => cell(name, figuresOf(build)[name]))))));
}

/** The estimates that are not advice already: of the loop over work-items, and for other targets. */
function estimatesOf(kernel) {
  return kernel.builds.flatMap(({ target, loops }) => loops.map(loop => ({
    kind: "cycles", target, place: placeOf(loop),
    text: `about ${loop.cycles} cycles for each iteration of the loop over ` +
          `${loop.over === "work-items" ? "work-items" : "this line"}, which is ` +
          `${plural(Number(loop.instructions), "instruction")} for ${plural(Number(loop["work-items"]), "work-item")}`,
  }))).filter(({ kind, place, target }) =>
    !remarks.some(other => other.kind === kind && other.place === place && other.target === target));
}

let remarkButtons = [];

function showRemarks() {
  const own = remarks.filter(({ kernel, place }) => !chosen.kernel || kernel === chosen.kernel.name ||
    (place ? sourcePane.used.has(place) || !kernelWith(place) : !kernel));
  const shown = [...own, ...chosen.kernel ? estimatesOf(chosen.kernel) : []];
  const items = shown.map(({ severity = "advice", kind, place, text, target }) => messageItem(
    { tone: severity, label: kind, where: place && `${shortNameOf(place.file)}:${place.line}`, text, aside: target },
    () => choose(place)));
  remarkButtons = items.map((item, i) => ({ button: item.firstChild, place: shown[i].place }));
  $("#remarks ul").replaceChildren(...items);
}

function lightRemarks() {
  for (const { button, place } of remarkButtons) button.ariaCurrent = Boolean(place) && place === chosen.place;
  const remark = $("#remarks [aria-current=true]");
  if (remark) $("#remarks").scrollTop = remark.offsetTop;
}
