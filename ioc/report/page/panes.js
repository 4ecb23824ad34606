// The panes. Only the rows in view are in the document, so a listing's length does not matter.
// A pane tells main.js what the reader chose by calling choose().

const ROW_HEIGHT = 18, SPARE_ROWS = 10, WIDEST_LINE = 2000;
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

class Pane {
  constructor(title, kind) {
    this.root = $("#pane").content.firstElementChild.cloneNode(true);
    this.root.classList.add(kind);
    this.title = $("h2", this.root).textContent = title;
    this.status = $("output", this.root);
    this.sheet = $(".sheet", this.root);
    this.scroller = $(".scroller", this.root);
    this.scroller.ariaLabel = title;
    this.scroller.onkeydown = event => {
      if (event.ctrlKey || event.altKey || event.metaKey) return;
      if (event.key === "w") this.toggleWidth();
      else if (this.press(event.key)) event.preventDefault();
    };
    $("h2", this.root).ondblclick = () => this.toggleWidth();
    const grip = $(".grip", this.root);
    grip.onpointerdown = event => {
      event.preventDefault();
      grip.setPointerCapture(event.pointerId);
    };
    grip.onpointermove = ({ pointerId, clientX }) => {
      if (grip.hasPointerCapture(pointerId))
        this.root.style.flex = `0 0 ${Math.max(120, clientX - this.root.getBoundingClientRect().left)}px`;
    };
    $("main").append(this.root);
    this.id = this.root.id = `pane-${$("main").children.length}`;
  }

  toggleWidth() {
    this.root.classList.toggle("wide");
    this.root.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  addControl(control) {
    this.status.before(control);
    return control;
  }

  /** Where a key moves a cursor among `count` items, if it does. */
  static move(key, cursor, page, count) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count }[key];
    return step && count ? clamp(cursor + step, 0, count - 1) : undefined;
  }
}

class TextPane extends Pane {
  rows = [];
  lit = [];
  cursor = -1;

  constructor(title, kind, syntax) {
    super(title, kind);
    this.syntax = syntax;
    this.marks = element("canvas", { class: "marks", width: 1, "aria-hidden": true });
    this.scroller.after(this.marks);
    this.marks.onclick = event => this.reveal(Math.floor(event.offsetY / this.marks.clientHeight * this.rows.length));
    this.scroller.onscroll = () => this.draw();
    this.scroller.onclick = event => {
      const row = event.target.closest(".row");
      if (row) this.pick(Number(row.dataset.index));
    };
    this.scroller.ondblclick = () => this.press("Enter");
    new ResizeObserver(() => this.resized()).observe(this.scroller);
  }

  setRows(rows) {
    this.rows = rows;
    this.cursor = -1;
    this.sheet.replaceChildren();
    let columns = 0, line = 0;
    for (const row of rows) {
      columns = Math.max(columns, row.text.length);
      line = Math.max(line, row.place?.line ?? 0);
    }
    this.digits = String(line).length;
    this.sheet.style.cssText =
      `--digits: ${this.digits}; height: ${rows.length * ROW_HEIGHT}px; width: ${Math.min(columns, WIDEST_LINE) + 12}ch`;
  }

  get page() { return Math.max(1, Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - 1); }
  get top() { return Math.ceil(this.scroller.scrollTop / ROW_HEIGHT); }
  isInView(index) { return index >= this.top && index < this.top + this.page; }
  resized() { this.draw(); this.drawMarks(); }

  makeRow(index) {
    const row = this.rows[index];
    const text = row.text.length > WIDEST_LINE ? `${row.text.slice(0, WIDEST_LINE)}…` : row.text;
    const made = element("div", { id: `${this.id}-${index}`, role: "option", "data-index": index },
      element("span", { class: "gutter", title: row.place?.file ?? "" }, row.gutter ?? String(row.place?.line ?? "")),
      element("span", { class: "text" }, ...row.kind ? [text] : highlight(text, this.syntax, row.inComment)));
    made.style.cssText = `top: ${index * ROW_HEIGHT}px; --hue: ${row.place?.hue ?? 0}`;
    return made;
  }

  /** Rows that stay in view are kept, and with them any text that is selected. */
  draw() {
    const first = Math.max(0, this.top - SPARE_ROWS);
    const end = Math.min(this.rows.length, this.top + this.page + SPARE_ROWS);
    for (const made of [...this.sheet.children])
      if (made.dataset.index < first || made.dataset.index >= end) made.remove();
    let next = this.sheet.firstElementChild;
    for (let index = first; index < end; index++) {
      const made = next?.dataset.index === String(index) ? next : this.sheet.insertBefore(this.makeRow(index), next);
      const row = this.rows[index];
      made.className = `row ${row.kind ?? ""} ${this.classesOf(row, index)}`;
      made.classList.toggle("lit", Boolean(chosen.place) && row.place === chosen.place && !row.kind);
      made.ariaSelected = index === this.cursor;
      next = made.nextElementSibling;
    }
    this.scroller.setAttribute("aria-activedescendant", `${this.id}-${this.cursor}`);
  }

  drawMarks() {
    const height = this.marks.height = this.marks.clientHeight, context = this.marks.getContext("2d");
    const scale = Math.min(ROW_HEIGHT, height / this.rows.length);
    context.fillStyle = getComputedStyle(this.marks).color;
    for (const index of this.lit) context.fillRect(0, index * scale, 1, Math.max(2, scale));
  }

  reveal(index) {
    const near = index >= this.top - 1 && index <= this.top + this.page;
    const top = near ? clamp(this.top, index - this.page + 1, index) : index - Math.floor(this.page / 3);
    if (!this.isInView(index)) this.scroller.scrollTop = top * ROW_HEIGHT;
    this.draw();
  }

  pick(index) {
    this.cursor = index;
    this.reveal(index);
    choose(this.rows[index].place, this);
  }

  /** Lights the rows of the chosen place. */
  light(origin) {
    this.lit = [];
    this.rows.forEach((row, index) => {
      if (chosen.place && row.place === chosen.place && !row.kind) this.lit.push(index);
    });
    if (origin !== this && this.lit.length && !this.lit.includes(this.cursor)) {
      this.cursor = this.lit.find(index => this.isInView(index)) ?? this.lit[0];
      this.reveal(this.cursor);
    }
    this.draw();
    this.drawMarks();
  }

  nextRun(forwards) {
    const starts = this.lit.filter((index, i) => this.lit[i - 1] !== index - 1);
    return forwards ? starts.find(index => index > this.cursor) ?? starts[0]
                    : starts.findLast(index => index < this.cursor) ?? starts.at(-1);
  }

  press(key) {
    const index = key === "n" || key === "p" ? this.nextRun(key === "n")
      : key === "Enter" ? this.branchTarget?.()
      : Pane.move(key, this.cursor < 0 ? this.top - 1 : this.cursor, this.page, this.rows.length);
    if (index !== undefined) this.pick(index);
    return index !== undefined;
  }

  /** Picks the next row that holds `wanted`, and returns whether there is one. */
  find(wanted) {
    for (let step = 1; step <= this.rows.length; step++) {
      const index = (this.cursor + step) % this.rows.length;
      if (this.rows[index].text.toLowerCase().includes(wanted.toLowerCase())) {
        this.pick(index);
        return true;
      }
    }
    return false;
  }
}

class ListingPane extends TextPane {
  constructor(listing) {
    super(listing.title, listing.syntax === "llvm" ? "ir" : "machine", syntaxes[listing.syntax]);
    this.listing = listing;
    this.root.hidden = !listing.shown;
  }

  showKernel() {
    this.code = codeOf(this.listing, chosen.kernel);
    this.setRows(this.code.rows);
    this.scroller.scrollTo(0, 0);
    this.size = this.rows.filter(row => row.instruction).length;
  }

  classesOf(row, index) {
    const block = chosen.block?.pane === this && chosen.block;
    return `${row.place ? "banded" : ""} ${block && index >= block.first && index < block.end ? "in-block" : ""}`;
  }

  light(origin) {
    super.light(origin);
    this.status.value = chosen.place ? `${this.lit.length} of ${this.size}` : this.size;
    this.status.title = "Instructions from the chosen line, and in all";
  }

  functionAt(index) { return this.code.functions.find(({ first, end }) => index >= first && index < end); }

  branchTarget() {
    const owner = this.functionAt(this.cursor);
    const [label] = owner ? targetsOf(this.rows[this.cursor], this.syntax) : [];
    return label && blocksOf(this.code, owner).find(block => block.labels.includes(label))?.first;
  }
}

/** Advice goes on to say what to change, which is left to the list below the panes. */
const findingOf = ({ text, severity, finding }) => finding ?? `${severity}: ${text}`;

/** All of the files, one after another, with each remark under its line. */
class SourcePane extends TextPane {
  columns = 60;
  used = new Set();

  constructor() {
    super("Source", "source", syntaxes.opencl);
    this.picker = this.addControl(element("select", { "aria-label": "File" }));
    for (const file of files.keys()) this.picker.add(new Option(file, file));
    this.picker.hidden = files.size < 2;
    this.picker.onchange = () => this.pick(this.rows.findIndex(row => row.place?.file === this.picker.value));
    this.fill();
  }

  fill() {
    const rows = [], wrap = new RegExp(`\\S.{0,${this.columns}}(?=\\s|$)|\\S+`, "g");
    const remarksAt = Map.groupBy(remarks, remark => remark.place);
    for (const [file, lines] of files) {
      if (files.size > 1) rows.push({ text: file, kind: "heading" });
      let inComment = false;
      for (const place of [...lines.values()].sort((a, b) => a.line - b.line)) {
        rows.push({ text: place.text, place, inComment });
        inComment = place.text.includes("*") ? endsInComment(place.text, inComment) : inComment;
        for (const remark of remarksAt.get(place) ?? [])
          findingOf(remark).match(wrap)?.forEach((text, i) => rows.push({ text, place, kind: "remark", gutter: i ? "" : "▲" }));
      }
    }
    this.setRows(rows.length ? rows : [{ text: "The input has no source.", kind: "comment" }]);
  }

  /** Remarks are wrapped to the pane's width. */
  resized() {
    const ruler = element("canvas").getContext("2d");
    ruler.font = getComputedStyle(this.scroller).font;
    const columns = Math.max(20, Math.floor(this.scroller.clientWidth / ruler.measureText("0").width) - this.digits - 5);
    if (columns !== this.columns && remarks.length) {
      this.columns = columns;
      this.fill();
      this.light();
    }
    super.resized();
  }

  showKernel() {
    this.used = new Set(codeOf(listings[0], chosen.kernel).places).add(chosen.kernel?.place);
  }

  scrollToKernel() {
    const index = this.rows.findIndex(row => row.place && row.place === chosen.kernel?.place);
    if (index >= this.top + this.page / 3 || index < this.top) this.scroller.scrollTop = (index - 2) * ROW_HEIGHT;
  }

  classesOf(row) { return row.kind ? "" : this.used.has(row.place) ? "banded" : "idle"; }

  light(origin) {
    super.light(origin);
    if (chosen.place) this.picker.value = chosen.place.file;
    this.status.value = chosen.place ? `line ${chosen.place.line}` : "";
  }
}
