// The source pane: all of the files, one after another, with each remark under its line.

/** Advice goes on to say what to change, which is left to the list below the panes. */
const findingOf = ({ text, severity, finding }) => finding ?? `${severity}: ${text}`;

function sourceRows() {
  const rows = [], remarksAt = Map.groupBy(remarks, remark => remark.place);
  for (const [file, lines] of files) {
    if (files.size > 1) rows.push({ text: file, file, kind: "heading" });
    let inComment = false;
    for (const place of [...lines.values()].sort((a, b) => a.line - b.line)) {
      rows.push({ text: place.text, file, place, inComment });
      inComment = place.text.includes("*") ? endsInComment(place.text, inComment) : inComment;
      for (const remark of remarksAt.get(place) ?? [])
        rows.push({ text: findingOf(remark).replace(/\s+/g, " "), file, place, kind: "remark", gutter: "▲" });
    }
  }
  return rows.length ? rows : [{ text: "The input has no source.", kind: "comment" }];
}

class SourcePane extends TextPane {
  used = new Set();

  constructor() {
    super("Source", "source", syntaxes.opencl);
    this.picker = this.addControl(element("select", { "aria-label": "File" }));
    for (const file of files.keys()) this.picker.add(new Option(shortNameOf(file), file));
    this.picker.hidden = files.size < 2;
    this.picker.onchange = () => {
      const index = this.rows.findIndex(row => row.place?.file === this.picker.value);
      this.list.scrollTo(this.list.startOf(index - 1));
      this.list.choose(index);
      this.scroller.focus();
    };
    this.list.onDraw = () => this.nameFileInView();
    this.setRows(sourceRows());
  }

  nameFileInView() {
    const { file } = this.rows[this.list.isInView(this.cursor) ? this.cursor : this.list.top] ?? {};
    if (file && file !== this.picker.title) this.picker.value = this.picker.title = file;
  }

  showKernel() {
    this.used = new Set(codeOf(listings[0], chosen.kernel).places).add(chosen.kernel?.place);
  }

  /** Keys and searches go on from there. */
  goToKernel() {
    const { list } = this;
    this.cursor = this.rows.findIndex(row => row.place && row.place === chosen.kernel?.place);
    if (this.cursor < list.top || this.cursor > list.top + (list.bottom - list.top) / 3)
      list.scrollTo(list.startOf(Math.max(this.cursor - 2, 0)));
  }

  /** Goes to the next line after the cursor that has a remark. */
  stepRemark(direction) {
    const places = new Set(remarks.map(remark => remark.place));
    const indexes = this.indexesOf(row => !row.kind && row.place && places.has(row.place));
    if (!indexes.length) return;
    // A kernel that was just picked has the cursor on its first line, which is not yet chosen.
    const step = this.rows[this.cursor]?.place === chosen.place ? direction : Math.min(direction, 0);
    choose(this.rows[indexes[stepAmong(indexes, this.cursor, step)]].place);
  }

  classesOf(row) { return row.kind ? "" : this.used.has(row.place) ? "banded" : "idle"; }

  light(origin) {
    super.light(origin);
    this.status.value = chosen.place ? `line ${chosen.place.line}` : "";
  }
}
