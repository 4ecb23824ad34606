// What the compiler stored in the page. Each text is JSON in a script element of its own, which is
// parsed on first use. A place is a source line: { file, line, text, hue }.

const stored = id => JSON.parse(document.getElementById(id).textContent);
const attributesOf = node =>
  Object.fromEntries([...node?.attributes ?? []].map(({ name, value }) => [name, value]));

/** File name to line number to place. */
const files = new Map();
/** A file's short name has as much of its folder as tells it from the others. */
const shortNames = new Map();
const shortNameOf = file => shortNames.get(file);
/** Listings quote their source as `SHORT-NAME:LINE: TEXT`. */
const placesByQuote = new Map();
for (const { file, name, first, lines } of stored("sources")) {
  if (!files.has(file)) files.set(file, new Map());
  shortNames.set(file, name);
  lines.forEach((text, index) => {
    const line = first + index;
    const place = files.get(file).get(line) ?? { file, line, hue: line * 67 % 360 };
    place.text = text;
    files.get(file).set(line, place);
    placesByQuote.set(`${name}:${line}: ${text.replace(/^[ \t]+/, "")}`, place);
  });
}
const placeOf = ({ file, line }) => files.get(file)?.get(Number(line));

/** What -report writes. */
const report = new DOMParser().parseFromString(stored("report"), "text/xml");

/** Name to { name, place, builds }, with a build for each target. */
const kernels = new Map();
for (const node of report.querySelectorAll("kernel")) {
  const about = attributesOf(node);
  if (!kernels.has(about.name))
    kernels.set(about.name, { name: about.name, place: placeOf(about), builds: [] });
  kernels.get(about.name).builds.push({
    target: node.parentNode.getAttribute("name"),
    resources: attributesOf($("resources", node)),
    loops: [...node.querySelectorAll("loop")].map(attributesOf),
  });
}

const remarks = [...report.querySelectorAll("diagnostic, advice")].map(node => {
  const about = attributesOf(node);
  return { ...about, kind: about.kind ?? about.severity, text: node.textContent, place: placeOf(about) };
});

/** Each is { title, syntax, shown }, with the id of its `text`, or of one for each of `kernels`. */
const listings = stored("listings");
