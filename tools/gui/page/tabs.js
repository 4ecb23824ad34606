// The open files and their tabs.

const MOST_BYTES = 64 << 20;
const STARTER = `kernel void saxpy(float a, global const float *x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
`;

const files = [];
let current;
/** By each file's number, a text that changes when the file does. */
let stamps = [];

function showFileState() {
  if (!files.includes(current)) return;
  for (const file of files) {
    const isTwin = files.some(other => other !== file && other.name === file.name);
    file.button.firstChild.data = isTwin && file.isOnDisk ? `${baseName(file.folder)}/${file.name}` : file.name;
    file.button.ariaPressed = file === current;
    file.button.classList.toggle("unsaved", file.isUnsaved);
  }
  document.title = `${current.isUnsaved ? "● " : ""}${current.name} – ioc-gui`;
  const { encoding, mark } = current.format;
  $("#format").textContent = `${encoding.name}${mark && " with BOM"}, ${ENDING_NAMES[current.usualEnding]}`;
  $("#build").title = `Build ${fileToBuild().name} (Ctrl+Enter)`;
  showStaleness();
  keepSoon();
}

function show(file) {
  if (file === current) return;
  current = file;
  editor.swapDoc(file.doc);
  followIndentation();
  file.tab.scrollIntoView({ block: "nearest" });
  showFileState();
}

function addFile(file) {
  const onclick = () => {
    show(file);
    editor.focus();
  };
  file.button = element("button", { title: file.path, onclick }, file.name);
  file.tab = $("#tabs").appendChild(element("span", file.button));
  if (!file.isGiven)
    file.tab.append(element("button.close", { "aria-label": `Close ${file.name}`, onclick: reporting(() => closeFile(file)) }, "×"));
  files.push(file);
  return file;
}

async function closeFile(file) {
  if (file.isUnsaved && !await ask(`${file.name} has unsaved changes.`, "Close it anyway")) return;
  files.splice(files.indexOf(file), 1);
  file.tab.remove();
  if (!files.length) newFile();
  else if (file === current) show(files.at(-1));
  showFileState();
}

function openBytes(name, bytes, encoding) {
  const file = new SourceFile({ name });
  file.setText(decode(bytes, encoding));
  file.markSaved();
  show(addFile(file));
  editor.focus();
}

function newFile() {
  let name = "untitled.cl";
  for (let n = 2; files.some(file => file.name === name); n++) name = `untitled-${n}.cl`;
  openBytes(name, utf8.encode(STARTER), UTF8);
}

async function openPicked(picked) {
  for (const file of picked) {
    if (file.size > MOST_BYTES) throw new Error(`${file.name} is over the limit of ${MOST_BYTES >> 20} MiB.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    openBytes(file.name, bytes, await encodingOf(bytes, file.name));
    say(`Opened a copy of ${file.name}: Save downloads it.`);
  }
}

async function openFromDisk(about) {
  const file = new SourceFile(about);
  await file.take(await file.read());
  return files.find(each => each.number === about.number) ?? addFile(file);
}

/** Resolves once every tab has seen what is on disk. */
async function followDisk() {
  stamps = await (await call("GET", "stamps")).json();
  if (files.length) showStaleness();
  const changed = files.filter(file => file.isOnDisk && file.stamp !== stamps[file.number]);
  for (const file of changed) {
    file.stamp = stamps[file.number];
    file.following = file.inTurn(reporting(() => file.follow()));
  }
  await Promise.all(files.map(file => file.following));
}

/** No event tells of a change, and the focus may never leave the page. */
async function watchDisk(didAnswer = true) {
  if (!files.length) return;
  const answers = await followDisk().then(() => true, error => { if (didAnswer) say(error.message, "error"); });
  setTimeout(watchDisk, answers ? 1000 : 5000, Boolean(answers));
}
