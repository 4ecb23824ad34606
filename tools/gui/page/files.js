// The open files, their tabs, and saving.

const MOST_BYTES = 64 << 20;
const ENDING_NAMES = { "\n": "LF", "\r\n": "CRLF", "\r": "CR", "\r\r\n": "CR CR LF" };
const STARTER = `kernel void saxpy(float a, global const float *x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
`;

const files = [];
let current;

class SourceFile {
  /** Only a file from the command line has a number and a folder, and can be saved in place. */
  constructor({ name, folder, number }) {
    Object.assign(this, { name, folder, number, doc: CodeMirror.Doc("", "text/x-opencl") });
    this.isOnDisk = number !== undefined;
    this.path = this.isOnDisk ? `${folder.replace(/\/$/, "")}/${name}` : name;
    this.button = make("button", { title: this.path, onclick: () => { show(this); editor.focus(); } }, name);
    this.tab = make("span", {}, this.button);
    if (!this.isOnDisk) {
      const onclick = reporting(() => this.close());
      this.tab.append(make("button", { className: "close", ariaLabel: `Close ${name}`, onclick }, "×"));
    }
  }

  get isUnsaved() { return !this.doc.isClean(this.savedGeneration); }

  /** Each line keeps its own ending, and new lines get the commonest. */
  setBytes(bytes, encoding) {
    const { format, lines, endings } = decode(bytes, encoding);
    const [cursor, isFirst] = [this.doc.getCursor(), !this.format];
    this.doc.setValue(lines.join("\n"));
    this.doc.setCursor(cursor);
    if (isFirst) this.doc.clearHistory();
    this.endings = new WeakMap(linesOf(this.doc).map((line, i) => [line, endings[i]]));
    const count = ending => endings.filter(each => each === ending).length;
    [this.usualEnding] = Object.keys(ENDING_NAMES).sort((a, b) => count(b) - count(a));
    this.format = format;
    this.savedGeneration = this.doc.changeGeneration(true);
  }

  text() {
    const lines = linesOf(this.doc), last = lines.pop();
    return lines.map(line => line.text + (this.endings.get(line) ?? this.usualEnding)).join("") + last.text;
  }

  /** Resolves to undefined if the text does not fit its encoding, and the user keeps that. */
  async bytes() {
    try {
      return encode(this.text(), this.format);
    } catch (error) {
      if (!await ask(`${this.name}: ${error.message}`, "Change the file to UTF-8")) return undefined;
      this.format = PLAIN_FORMAT;
      return this.bytes();
    }
  }

  /** Takes what is on disk, if that is new and `mayReplace` still says so. Resolves to whether it did. */
  async load(mayReplace = () => true) {
    const known = this.version, response = await call("GET", "file", { file: this.number });
    const bytes = new Uint8Array(await response.arrayBuffer()), version = response.headers.get("ETag");
    if (version === known) return false;
    const encoding = await encodingOf(bytes, this.name);
    if (this.version !== known || !mayReplace(response.status === 204)) return false;
    this.setBytes(bytes, encoding);
    this.version = version;
    showFileState();
    return true;
  }

  /** Resolves to whether it saved. */
  async write(body, version) {
    try {
      const response = await call("PUT", "file", { file: this.number }, { body, headers: { "If-Match": version } });
      this.version = response.headers.get("ETag");
      say(await response.text(), "good");
      return true;
    } catch (error) {
      if (error.response?.status !== 412) throw error;
      say(`${this.name} was not saved.`, "warning");
      const answer = await ask(error.message, "Overwrite it", "Load it, and drop my changes");
      if (answer === "Overwrite it") return this.write(body, error.response.headers.get("ETag"));
      if (answer && await this.load()) say(`Loaded ${this.name}. Ctrl+Z brings your text back.`);
      return false;
    }
  }

  async downloadCopy() {
    const bytes = await this.bytes();
    if (!bytes) return false;
    download(this.name, bytes);
    say(`Gave ${this.name} to the browser's downloads.`, "good");
    return true;
  }

  /** A save waits for the one before it, whose version it needs. */
  save() {
    const run = async () => {
      const generation = this.doc.changeGeneration(true), bytes = await this.bytes();
      if (bytes && await (this.isOnDisk ? this.write(bytes, this.version) : this.downloadCopy()))
        this.savedGeneration = generation;
      showFileState();
    };
    this.saving = (this.saving ?? Promise.resolve()).then(run, run);
    return this.saving;
  }

  async close() {
    if (this.isUnsaved && !await ask(`${this.name} has unsaved changes.`, "Close it anyway")) return;
    files.splice(files.indexOf(this), 1);
    this.tab.remove();
    if (!files.length) newFile();
    else if (this === current) show(files.at(-1));
    showFileState();
  }
}

function showFileState() {
  if (!current) return;
  for (const file of files) {
    file.button.ariaPressed = file === current;
    file.button.classList.toggle("unsaved", file.isUnsaved);
  }
  document.title = `${current.isUnsaved ? "● " : ""}${current.name} – ioc-gui`;
  const { encoding, mark } = current.format;
  $("#format").textContent = `${encoding.name}${mark && " with BOM"}, ${ENDING_NAMES[current.usualEnding]}`;
  showStaleness();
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
  files.push(file);
  $("#tabs").append(file.tab);
  return file;
}

function openBytes(name, bytes, encoding) {
  const file = new SourceFile({ name });
  file.setBytes(bytes, encoding);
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

/** Shows the first file. One that cannot be opened does not stop the others. */
async function openGiven(given) {
  for (const [number, about] of given.entries()) {
    const file = new SourceFile({ ...about, number });
    await reporting(async () => await file.load() && addFile(file))();
  }
  if (files.length) show(files[0]);
  else newFile();
}

/** Follows another program's changes, where that loses nothing. */
async function followDisk() {
  for (const file of files.filter(each => each.isOnDisk))
    if (await file.load(isMissing => !isMissing && !file.isUnsaved)) say(`Loaded ${file.name}, which changed on disk.`);
}
