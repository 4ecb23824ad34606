// What a reload keeps. It is in the browser tab's own storage, under this run's token.

const STORAGE_KEY = location.pathname;
let storage, keepTimer, isRestored = false;
try {
  storage = sessionStorage;
} catch {
  // The user has forbidden sites to store anything. Leaving with unsaved text still warns.
}

/** Text that the disk has is not kept. */
function describeTab(file, withText) {
  const { about, version, isEdited, isOnlyCopy, format } = file;
  const content = withText && (!file.isOnDisk || file.isUnsaved) &&
    { text: file.text(), format: { ...format, encoding: format.encoding.name } };
  return { about, version, isEdited, isOnlyCopy, content, cursor: file.doc.getCursor() };
}

function keep() {
  if (!isRestored || !files.length) return;
  const store = withText => storage?.setItem(STORAGE_KEY, JSON.stringify({
    tabs: files.map(file => describeTab(file, withText)), current: files.indexOf(current),
    built: files.indexOf(listings?.snapshot.main), settings: readSettings(), view, listingChoices,
    showsAdvice: $("#advice").checked, scheme: document.documentElement.style.colorScheme,
  }));
  try {
    store(true);
  } catch {
    say("There is more unsaved text than the browser can keep over a reload.", "warning");
    store(false);
  }
}

/** Also as the user types, in case the browser crashes. */
function keepSoon() {
  clearTimeout(keepTimer);
  keepTimer = setTimeout(keep, 500);
}

async function restoreTab({ about, version, isEdited, isOnlyCopy, content, cursor = 0 }) {
  if (!content && about.number === undefined) return undefined;
  const file = content ? addFile(new SourceFile(about)) : await openFromDisk(about);
  if (content) {
    const encoding = ENCODINGS.find(each => each.name === content.format.encoding);
    file.setText({ text: content.text, format: { ...content.format, encoding } });
    file.markSaved(isEdited ? -1 : undefined); // no text has generation -1
    Object.assign(file, { version, isOnlyCopy });
  }
  file.doc.setCursor(cursor);
  return file;
}

/** Opens what the page had, or at first what the command line gave. One file that cannot be opened
 *  does not stop the others. */
async function restore(given) {
  const kept = JSON.parse(storage?.getItem(STORAGE_KEY) ?? null) ?? { tabs: [] };
  if (kept.settings) {
    writeSettings(kept.settings);
    showView(kept.view);
    ({ listingChoices, showsAdvice: $("#advice").checked, scheme: document.documentElement.style.colorScheme } = kept);
  }
  const others = given.filter(({ number }) => !kept.tabs.some(tab => tab.about.number === number));
  const opened = [];
  for (const tab of [...kept.tabs, ...others.map(about => ({ about: { ...about, isGiven: true } }))])
    opened.push(await restoreTab(tab).catch(error => say(error.message, "error")));
  if (files.length) show(opened[kept.current] ?? files[0]);
  else newFile();
  revealCursor();
  isRestored = true;
  if (opened[kept.built]) reporting(buildListings)(opened[kept.built]);
}
