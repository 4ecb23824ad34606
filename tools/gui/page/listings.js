// The frame that holds the page of `ioc -html`. It has an origin of its own, so the two sides talk
// by messages: frame.js is the other.

let view;
/** { frame, snapshot, names } of the listings on show, and of those that are loading. `names` maps
 *  each open file to what the listings call it. */
let listings, nextListings;
/** The kernel and panes that the user chose there, for the next build. */
let listingChoices = {};

const tellFrame = (message, to = listings) => to?.frame.contentWindow.postMessage(message, "*");
const appearance = () => ({ scheme: document.documentElement.style.colorScheme, isAlone: view === "listings" });

const showView = oneOf($("#views"), name => {
  view = $("main").dataset.view = name;
  tellFrame({ appearance: appearance() });
});

function showStaleness() {
  $("#stale").hidden = !listings || listings.snapshot.isCurrent();
}

/** The old listings stay until the new ones are ready. */
function showListings(html, snapshot) {
  nextListings?.frame.remove();
  const frame = make("iframe", { title: "Listings", className: "loading", sandbox: "allow-scripts allow-forms",
                                 src: "frame.html" });
  nextListings = { frame, snapshot, html };
  $("#listings").append(frame);
}

function lightCursorLine() {
  const file = listings?.names.get(current);
  const line = file && listings.snapshot.numberOf(current, editor.getLineHandle(editor.getCursor().line));
  if (line) tellFrame({ place: { file, line } });
}

function replaceListings(names) {
  listings?.frame.remove();
  [listings, nextListings] = [nextListings, undefined];
  listings.names = new Map(names.map(name => [listings.snapshot.fileNamed(name), name]));
  listings.frame.className = "";
  $("#no-listings").hidden = true;
  showStaleness();
  tellFrame({ appearance: appearance() });
  lightCursorLine();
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
                shortcuts: Object.keys(SHORTCUTS) }, nextListings);
});
