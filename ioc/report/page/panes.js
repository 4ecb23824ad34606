// The panes of text. A pane tells main.js what the reader chose by calling choose().

const LINE_HEIGHT = 18, LONGEST_LINE = 10000;
const GUTTER_PADDING = 20; // pixels round the line number, as in page.css
const SPARE_COLUMNS = 2; // for the space at a break, and an ellipsis

class Pane {
  constructor(title, kind) {
    this.root = $("#pane").content.firstElementChild.cloneNode(true);
    this.root.classList.add(kind);
    this.title = $("h2", this.root).textContent = title;
    this.status = $("output", this.root);
    this.scroller = $(".scroller", this.root);
    this.scroller.ariaLabel = title;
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
    this.scroller.id = `${this.id}-rows`;
  }

  toggleWidth() {
    this.root.classList.toggle("wide");
    this.root.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  addControl(control) {
    this.status.before(control);
    return control;
  }
}

/** A row is { text, place }. One with a `kind` is prose, and no code. */
class TextPane extends Pane {
  rows = [];
  lit = [];
  /** The rows that `pattern` matches. */
  matches = [];
  columns = 80;
  digits = 1;

  constructor(title, kind, syntax) {
    super(title, kind);
    this.syntax = syntax;
    this.marks = element("canvas.marks", { width: 2, "aria-hidden": true });
    this.scroller.after(this.marks);
    this.list = new List(this.scroller, {
      lineHeight: LINE_HEIGHT,
      cells: index => this.cellsOf(this.rows[index]),
      dress: (made, index) => this.dress(made, index),
      linesOf: index => this.breaksIn(this.rows[index]).length + 1,
      onChoose: index => choose(this.rows[index].place, this),
    });
    this.marks.onclick = ({ offsetY }) =>
      this.list.reveal(this.list.indexAt(offsetY / this.marks.clientHeight * this.list.startOf(this.rows.length)));
    this.scroller.ondblclick = () => this.press("Enter");
    new ResizeObserver(() => this.resized()).observe(this.scroller);
  }

  get cursor() { return this.list.chosen; }
  set cursor(index) { this.list.chosen = index; }

  setRows(rows) {
    this.rows = rows;
    this.digits = String(rows.reduce((most, row) => Math.max(most, row.place?.line ?? 0), 0)).length;
    this.scroller.style.setProperty("--digits", this.digits);
    this.measure();
    this.findMatches();
    this.list.reset(rows.length);
  }

  measure() {
    const ruler = element("canvas").getContext("2d"), { fontSize, fontFamily } = getComputedStyle(this.scroller);
    ruler.font = `${fontSize} ${fontFamily}`;
    const room = (this.scroller.clientWidth - GUTTER_PADDING) / ruler.measureText("0").width;
    if (room > 0) this.columns = Math.max(2 * HANG, Math.floor(room) - this.digits - SPARE_COLUMNS);
  }

  resized() {
    const before = this.columns;
    this.measure();
    if (this.columns !== before) this.list.refresh();
    this.drawMarks();
  }

  piecesOf({ text, kind, inComment }) {
    if (text.length > LONGEST_LINE) return [["", text.slice(0, LONGEST_LINE)], ["", "…"]];
    return kind ? [["", text]] : highlight(text, this.syntax, inComment);
  }

  /** The part of a row that must be seen. */
  essenceOf(row) { return row.text.slice(0, LONGEST_LINE); }

  breaksIn(row) {
    const fits = row.text.length <= this.columns && !/[^ -~]/.test(row.text);
    return fits ? [] : breaksOf(this.essenceOf(row), this.columns, row.kind ? 0 : HANG);
  }

  cellsOf(row) {
    const matches = this.pattern ? matchesIn(row.text.slice(0, LONGEST_LINE), this.pattern) : [];
    return [element("span.gutter", { title: row.place?.file ?? "" }, row.gutter ?? String(row.place?.line ?? "")),
            element("span.text", row.text.length > this.columns ? { title: row.text.slice(0, 500) } : {},
                    ...render(this.piecesOf(row), this.breaksIn(row), matches))];
  }

  isLit(row) { return Boolean(chosen.place) && row.place === chosen.place && !row.kind; }

  dress(made, index) {
    const row = this.rows[index];
    made.className = `row ${row.kind ?? ""} ${this.classesOf(row, index)} ${this.isLit(row) ? "lit" : ""}`;
    made.style.setProperty("--hue", row.place?.hue ?? 0);
  }

  indexesOf(test) {
    const indexes = [];
    this.rows.forEach((row, index) => test(row) && indexes.push(index));
    return indexes;
  }

  /** One column of the strip is for lit rows, and the other for matches. */
  drawMarks() {
    const height = this.marks.height = this.marks.clientHeight, context = this.marks.getContext("2d");
    const { color, borderColor } = getComputedStyle(this.marks);
    const scale = Math.min(1, height / this.list.startOf(this.rows.length));
    for (const [x, style, indexes] of [[0, color, this.lit], [1, borderColor, this.matches]]) {
      context.fillStyle = style;
      for (const index of indexes) context.fillRect(x, this.list.startOf(index) * scale, 2, Math.max(2, LINE_HEIGHT * scale));
    }
  }

  /** Where most of the lit rows are close together, which is seldom a loop's tail or its set-up. */
  densestLit() {
    const crowd = i => search(this.lit, this.lit[i] + 24) - i;
    return this.lit[this.lit.reduce((best, _, i) => crowd(i) > crowd(best) ? i : best, 0)];
  }

  /** Lights the rows of the chosen place. */
  light(origin) {
    this.lit = this.indexesOf(row => this.isLit(row));
    if (origin !== this && this.lit.length && this.rows[this.cursor]?.place !== chosen.place) {
      this.cursor = this.lit.find(index => this.list.isInView(index)) ?? this.densestLit();
      this.list.reveal(this.cursor);
    }
    this.list.draw();
    this.drawMarks();
  }

  findMatches() {
    this.matches = this.pattern ? this.indexesOf(row => row.text.search(this.pattern) >= 0) : [];
  }

  setPattern(pattern) {
    if (pattern === this.pattern) return;
    this.pattern = pattern;
    this.findMatches();
    this.list.refresh();
    this.drawMarks();
  }

  /** Chooses the next of the rising `indexes`, as stepAmong() does. */
  step(indexes, direction) {
    if (!indexes.length) return;
    const index = this.cursor < 0 ? stepAmong(indexes, this.list.top, Math.min(direction, 0))
                                  : stepAmong(indexes, this.cursor, direction);
    this.list.choose(indexes[index]);
  }

  /** Returns whether the key is one of the pane's. */
  press(key) {
    if (key !== "n" && key !== "p") return this.list.press(key);
    this.step(this.lit.filter((index, i) => this.lit[i - 1] !== index - 1), key === "n" ? 1 : -1);
    return true;
  }
}

class ListingPane extends TextPane {
  constructor(listing) {
    super(listing.title, listing.syntax === "llvm" ? "ir" : "machine", syntaxes[listing.syntax]);
    this.listing = listing;
  }

  showKernel() {
    this.code = codeOf(this.listing, chosen.kernel);
    this.setRows(this.code.rows);
    this.size = this.rows.filter(row => row.instruction).length;
  }

  /** A comment after code may run out of the pane: lines for those would halve the view. */
  essenceOf(row) {
    if (row.essence === undefined) {
      const pieces = this.piecesOf(row).filter(([, text]) => text);
      while (pieces.length > 1 && pieces[0][1].trim() + pieces[1][0] !== "comment" && pieces.at(-1)[0] === "comment") pieces.pop();
      row.essence = pieces.map(([, text]) => text).join("").trimEnd();
    }
    return this.pattern && row.text.search(this.pattern) >= 0 ? super.essenceOf(row) : row.essence;
  }

  classesOf(row, index) {
    const block = chosen.block?.pane === this && chosen.block;
    return `${row.place ? "banded" : ""} ${block && index >= block.first && index < block.end ? "in-block" : ""}`;
  }

  light(origin) {
    super.light(origin);
    this.status.value = `${chosen.place ? `${grouped(this.lit.length)} of ` : ""}${plural(this.size, "instruction")}`;
    this.status.title = "Instructions from the chosen line, and in all";
  }

  functionAt(index) { return this.code.functions.find(({ first, end }) => index >= first && index < end); }

  press(key) {
    if (key !== "Enter") return super.press(key);
    const owner = this.functionAt(this.cursor);
    const [label] = owner ? targetsOf(this.rows[this.cursor], this.syntax) : [];
    const block = label && blocksOf(this.code, owner).find(each => each.labels.includes(label));
    if (block) this.list.choose(block.first);
    return true;
  }
}
