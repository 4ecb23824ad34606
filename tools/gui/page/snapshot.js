// What a build was made from.

/** Where ioc-gui started, which is the folder of a file that has none. */
let workingFolder;

/** Resolves `.` and `..`, without regard to links. */
const normalised = path => path.split("/").reduce((parts, part) =>
  part === ".." ? parts.slice(0, -1) : part && part !== "." ? [...parts, part] : parts, []).join("/");

const folderOf = file => file.folder ?? workingFolder;

/** The tab that holds one of the `includes` of `main`. A file from the browser's picker has only a
 *  name: it is the one of that name beside the source, or else the only one. */
function tabOf({ about }, includes, main) {
  const isMeant = about.folder === folderOf(main) ||
    includes.every(other => other.about.name !== about.name || other.about.number === about.number);
  return files.find(file => file.number === about.number) ??
    files.findLast(file => isMeant && !file.isOnDisk && file !== main && file.name === about.name);
}

/** The files as a build saw them. It leads from ioc's line numbers to the lines, however the text
 *  has been edited since, and back. */
class Snapshot {
  states = new Map();
  /** Each is { about, path, includer, line, stamp }, with the `tab` whose text was built, if any. */
  includes = [];

  constructor(main) {
    Object.assign(this, { main, settings: readSettings(), stamps });
    for (const file of files) this.note(file);
  }

  note(file) {
    this.states.set(file, { lines: linesOf(file.doc), generation: file.doc.changeGeneration(true),
                            isAsOnDisk: file.isOnDisk && !file.isUnsaved });
  }

  /** Each tab but the source's own, with the `file` or `name` that ioc is to read it as. */
  standIns() {
    const { main } = this, known = main.includes;
    const picked = files.filter(file => !file.isOnDisk && file !== main);
    return [
      ...picked.map(tab => ({ tab, name: tab.name })),
      ...known.map(include => ({ tab: tabOf(include, known, main), file: include.about.number }))
        .filter(({ tab }) => picked.includes(tab)),
      ...files.filter(file => file.isOnDisk && file !== main).map(tab => ({ tab, file: tab.number })),
    ];
  }

  /** Returns whether ioc read each included file from the tab that has it. */
  setIncludes({ includes, succeeded }, standIns) {
    const distinct = list => [...new Map(list.map(each => [each.path, each])).values()];
    this.includes = distinct(includes);
    // A failed build may have stopped before the rest.
    this.main.includes = succeeded ? this.includes : distinct([...this.main.includes, ...includes]);
    for (const include of this.includes) {
      const { number, name, folder } = include.about;
      include.stamp = this.stamps[number] ?? include.stamp;
      stamps[number] ??= include.stamp;
      include.tab = standIns.findLast(each => each.file === number || (each.name === name && folder === folderOf(this.main)))?.tab;
    }
    return this.includes.every(include => [include.tab, this.main].includes(this.tabOf(include)));
  }

  tabOf(include) { return tabOf(include, this.includes, this.main); }

  /** For a file that was opened after the build, and is still what that read. */
  adopt(file) {
    for (const include of this.includes) {
      if (include.about.number !== file.number || !this.isStillOnDisk(include)) continue;
      include.tab = file;
      this.note(file);
    }
  }

  isStillOnDisk({ about, stamp, tab }) {
    return stamps[about.number] === stamp && (!tab || this.states.get(tab).isAsOnDisk);
  }

  isCurrent() {
    const isSame = file => this.states.has(file) && file.doc.isClean(this.states.get(file).generation);
    return JSON.stringify(this.settings) === JSON.stringify(readSettings()) && isSame(this.main) &&
      this.includes.every(include => this.tabOf(include) ? isSame(this.tabOf(include)) : this.isStillOnDisk(include));
  }

  /** ioc's names are relative to the main file's folder, where it ran. */
  includeNamed(name) {
    const path = normalised(name.startsWith("/") ? name : `${folderOf(this.main)}/${name}`);
    return this.includes.find(include => normalised(include.path) === path);
  }

  fileNamed(name) { return name === this.main.name ? this.main : this.includeNamed(name)?.tab; }

  /** Returns { file, line } in the editor, or undefined. */
  find(name, number) {
    const file = name && this.fileNamed(name);
    const handle = files.includes(file) && this.states.get(file).lines[number - 1];
    const line = handle ? file.doc.getLineNumber(handle) : null;
    return line === null ? undefined : { file, line };
  }

  /** ioc's number for a line of the editor, or 0 if the line is newer. */
  numberOf(file, handle) {
    return this.states.get(file).lines.indexOf(handle) + 1;
  }
}
