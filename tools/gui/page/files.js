// An open file: its text, and keeping that in step with the disk.

const ENDING_NAMES = { "\n": "LF", "\r\n": "CRLF", "\r": "CR", "\r\r\n": "CR CR LF" };
const MISSING = '"missing"'; // the version of a file that does not exist

class SourceFile {
  /** The disk has lost or replaced the text that this was read or saved as. */
  isOnlyCopy = false;
  /** What its last build included. */
  includes = [];
  queue = Promise.resolve();

  /** `about` is from the server, or is just a name for a file that was opened or made in the page. */
  constructor(about) {
    Object.assign(this, about, { about, doc: CodeMirror.Doc("", "text/x-opencl") });
    this.isOnDisk = this.number !== undefined;
    this.path = this.isOnDisk ? `${this.folder.replace(/\/$/, "")}/${this.name}` : this.name;
  }

  get isEdited() { return !this.doc.isClean(this.savedGeneration); }
  get isUnsaved() { return this.isEdited || this.isOnlyCopy; }

  markSaved(generation = this.doc.changeGeneration(true)) {
    Object.assign(this, { savedGeneration: generation, isOnlyCopy: false });
  }

  /** Each line keeps its own ending, and new lines get the commonest. */
  setText({ text, format }) {
    const { lines, endings } = splitLines(text);
    const [cursor, isFirst] = [this.doc.getCursor(), !this.format];
    const { scrollLeft, scrollTop } = this.doc;
    this.doc.setValue(lines.join("\n"));
    this.doc.setCursor(cursor, null, { scroll: false });
    this.doc.getEditor()?.scrollTo(scrollLeft, scrollTop);
    if (isFirst) this.doc.clearHistory();
    this.endings = new WeakMap(linesOf(this.doc).map((line, i) => [line, endings[i]]));
    const count = ending => endings.filter(each => each === ending).length;
    [this.usualEnding] = Object.keys(ENDING_NAMES).sort((a, b) => count(b) - count(a));
    this.format = format;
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

  /** Runs `action` after those before it, since each needs the version that they leave. */
  inTurn(action) {
    return (this.queue = this.queue.then(action, action).finally(showFileState));
  }

  async read() {
    const response = await call("GET", "file", { file: this.number });
    return { bytes: new Uint8Array(await response.arrayBuffer()), version: response.headers.get("ETag") };
  }

  /** Takes what read() gave, if `mayReplace` still says so. Resolves to whether it did. */
  async take({ bytes, version }, mayReplace = () => true) {
    const content = decode(bytes, await encodingOf(bytes, this.name));
    if (!mayReplace()) return false;
    this.setText(content);
    this.markSaved();
    this.version = version;
    return true;
  }

  /** Follows another program's change, where that loses nothing. */
  async follow() {
    const disk = await this.read().catch(error => {
      if (!error.response) throw error;
      return { version: MISSING };
    });
    this.isOnlyCopy = disk.version !== this.version;
    if (!this.isOnlyCopy) return;
    if (disk.version === MISSING) say(`${this.name} is gone from the disk. This is the only copy: Save writes it again.`, "warning");
    else if (await this.take(disk, () => !this.isEdited)) say(`Loaded ${this.name}, which changed on disk.`);
    else say(`${this.name} has changed on disk too. Save asks which to keep.`, "warning");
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
      const onDisk = error.response.headers.get("ETag");
      if (onDisk === MISSING) return this.write(body, MISSING); // which overwrites nothing
      say(`${this.name} was not saved.`, "warning");
      const answer = await ask(error.message, "Overwrite it", "Load it, and drop my changes");
      if (answer === "Overwrite it") return this.write(body, onDisk);
      const disk = answer && await this.read();
      if (disk && await this.take(disk, () => disk.version !== MISSING))
        say(`Loaded ${this.name}. Ctrl+Z brings your text back.`);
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

  save() {
    return this.inTurn(async () => {
      const generation = this.doc.changeGeneration(true), bytes = await this.bytes();
      if (bytes && await (this.isWritable ? this.write(bytes, this.version) : this.downloadCopy()))
        this.markSaved(generation);
      this.stamp = undefined; // The next could be the same as the last, if that was of a missing file.
    });
  }
}
