// A list that makes only the rows in view, so that its length does not matter.

/** Where a key moves a cursor among `count` items, if it does. */
function cursorAfter(key, cursor, page, count) {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count }[key];
  return step && count ? clamp(cursor + step, 0, count - 1) : undefined;
}

class List {
  static TALLEST = 8e6; // browsers limit an element's height; past this, scrolling is scaled
  static SPARE_ROWS = 10;

  count = 0;
  chosen = -1;
  offset = 0; // how far it has scrolled, in pixels of the rows

  /** `cells(index)` gives a row's children, `dress(row, index)` what may change while it is in view,
   *  and `linesOf(index)` its height in lines. `onChoose(index)` hears of the reader's choice. */
  constructor(root, { cells, dress, linesOf, lineHeight = 24, onChoose, onDraw, empty = "" }) {
    Object.assign(this, { root, cells, dress, linesOf, lineHeight, onChoose, onDraw });
    this.sheet = root.appendChild(element("div"));
    Object.assign(root, { tabIndex: 0, role: "listbox", onscroll: () => this.draw() });
    root.classList.add("list");
    root.dataset.empty = empty;
    root.addEventListener("keydown", event => isCommandKey(event) && this.press(event.key) && event.preventDefault());
    root.onclick = ({ target }) => target.closest(".row") && this.choose(Number(target.closest(".row").dataset.index));
    new ResizeObserver(() => this.scrollTo(this.offset)).observe(root);
  }

  startOf(index) { return (this.starts?.[index] ?? index) * this.lineHeight; }

  indexAt(offset) {
    const line = Math.floor(offset / this.lineHeight);
    return clamp(this.starts ? search(this.starts, line + 1) - 1 : line, 0, this.count - 1);
  }

  get top() { return this.indexAt(this.offset + this.lineHeight / 2); }
  get bottom() { return this.indexAt(this.offset + this.root.clientHeight - this.lineHeight / 2); }
  isInView(index) { return index >= this.top && index <= this.bottom; }

  /** The rows' pixels in one of the scroll bar's. */
  get scale() {
    const height = this.startOf(this.count), view = this.root.clientHeight;
    return height > List.TALLEST ? (height - view) / (List.TALLEST - view) : 1;
  }

  reset(count, top = 0) {
    Object.assign(this, { count, chosen: -1 });
    this.layOut(top);
  }

  /** Makes the rows anew, with `top` as the first in view. */
  layOut(top) {
    if (this.linesOf) {
      this.starts = new Uint32Array(this.count + 1);
      for (let i = 0; i < this.count; i++) this.starts[i + 1] = this.starts[i] + this.linesOf(i);
    }
    this.sheet.replaceChildren();
    this.sheet.style.height = `${Math.min(this.startOf(this.count), List.TALLEST)}px`;
    this.scrollTo(this.startOf(clamp(top, 0, this.count)));
  }

  /** The same rows, at what may be other heights. The reader's place stays where it is in the view. */
  refresh() {
    const anchor = this.isInView(this.chosen) ? this.chosen : this.top, drop = this.startOf(anchor) - this.offset;
    this.layOut(anchor);
    this.scrollTo(this.startOf(anchor) - drop);
  }

  scrollTo(offset) {
    this.offset = clamp(offset, 0, this.startOf(this.count) - this.root.clientHeight);
    this.root.scrollTop = this.offset / this.scale;
    this.knownScroll = this.root.scrollTop;
    this.draw();
  }

  /** Scrolls little for a row that is near, and otherwise so as to show what is round it. */
  reveal(index) {
    const start = this.startOf(index), view = this.root.clientHeight;
    const isNear = index >= this.top - 1 && index <= this.bottom + 1;
    this.scrollTo(isNear ? Math.min(Math.max(this.offset, this.startOf(index + 1) - view), start)
                         : this.startOf(this.indexAt(start - view / 3 + this.lineHeight)));
  }

  choose(index) {
    if (!this.count) return;
    this.chosen = clamp(index, 0, this.count - 1);
    this.reveal(this.chosen);
    this.onChoose?.(this.chosen);
  }

  /** Returns whether the key is one of the list's. */
  press(key) {
    const from = this.chosen < 0 ? this.top - 1 : this.chosen;
    const index = cursorAfter(key, from, Math.max(this.bottom - this.top, 1), this.count);
    if (index !== undefined) this.choose(index);
    return index !== undefined;
  }

  makeRow(index) {
    const row = element("div.row", { id: `${this.root.id}-${index}`, role: "option", "data-index": index },
                        ...this.cells(index));
    row.style.height = `${this.startOf(index + 1) - this.startOf(index)}px`;
    return row;
  }

  /** Rows that stay in view are kept, and with them any text that is selected. */
  draw() {
    const { root, sheet } = this;
    if (!root.clientHeight) return;
    if (root.scrollTop !== this.knownScroll) this.offset = (this.knownScroll = root.scrollTop) * this.scale;
    const shift = this.scale === 1 ? 0 : root.scrollTop - this.offset;
    const first = Math.max(this.top - List.SPARE_ROWS, 0), end = Math.min(this.bottom + List.SPARE_ROWS, this.count);
    for (const row of [...sheet.children]) if (row.dataset.index < first || row.dataset.index >= end) row.remove();
    for (let index = first, next = sheet.firstElementChild; index < end; index++) {
      const row = next?.dataset.index === String(index) ? next : sheet.insertBefore(this.makeRow(index), next);
      row.style.top = `${this.startOf(index) + shift}px`;
      row.ariaSelected = index === this.chosen;
      this.dress?.(row, index);
      next = row.nextElementSibling;
    }
    root.setAttribute("aria-activedescendant", `${root.id}-${this.chosen}`);
    this.onDraw?.();
  }
}
