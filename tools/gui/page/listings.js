// The frame that holds the page of `ioc -html`. It has an origin of its own, so the two sides talk
// by messages: frame.js is the other.

let view;
/** { frame, snapshot, names } of the listings on show, and of those that are loading. `names` are
 *  those of their files. */
let listings, nextListings;
/** The kernel and panes that the user chose there, for the next build. */
let listingChoices = {};

const tellFrame = (message, to = listings) => to?.frame.contentWindow.postMessage(message, "*");
const appearance = () => ({ scheme: document.documentElement.style.colorScheme, isAlone: view === "listings" });

const showView = oneOf($("#views"), name => {
  view = $("main").dataset.view = name;
  tellFrame({ appearance: appearance() });
});

const showEditor = () => view === "listings" && showView("both");

function showStaleness() {
  const built = listings?.snapshot.main, wanted = current && fileToBuild();
  $("#stale").hidden = !listings || (built === wanted && listings.snapshot.isCurrent());
  $("#stale span").textContent = built === wanted ? "from before the last change" : `of ${built?.name}, not ${wanted?.name}`;
}

/** The old listings stay until the new ones are ready. */
function showListings(html, snapshot) {
  nextListings?.frame.remove();
  const frame = element("iframe", { title: "Listings", class: "loading", sandbox: "allow-scripts allow-forms",
                                 src: "frame.html" });
  nextListings = { frame, snapshot, html };
  $("#listings").append(frame);
}

/** A line of another kernel turns the listings to that one, unless `staysInKernel`. */
function lightCursorLine(staysInKernel = false) {
  const file = listings?.names.find(name => listings.snapshot.fileNamed(name) === current);
  const line = file && listings.snapshot.numberOf(current, editor.getLineHandle(editor.getCursor().line));
  if (line) tellFrame({ place: { file, line }, staysInKernel });
}

function findInListings() {
  listings.frame.focus();
  tellFrame({ finds: true });
}

function replaceListings(names) {
  listings?.frame.remove();
  [listings, nextListings] = [nextListings, undefined];
  listings.names = names;
  listings.frame.className = "";
  $("#no-listings").hidden = true;
  showStaleness();
  tellFrame({ appearance: appearance() });
  lightCursorLine(Boolean(listingChoices.kernel));
}

function followListings({ choices, place, key }) {
  if (key) runShortcut(key);
  if (choices) listingChoices = choices;
  const found = place && listings.snapshot.find(place.file, place.line);
  if (!found) return;
  show(found.file);
  moveCursor({ line: found.line, ch: Math.max(editor.getLine(found.line).search(/\S/), 0) });
}

addEventListener("message", ({ source, data }) => {
  if (source === listings?.frame.contentWindow) followListings(data);
  if (source !== nextListings?.frame.contentWindow) return;
  if (data.names) replaceListings(data.names);
  if (data.isEmpty)
    tellFrame({ html: nextListings.html, choices: listingChoices, appearance: appearance(),
                shortcuts: Object.keys(SHORTCUTS).filter(key => key !== "Ctrl+f") }, nextListings);
});
