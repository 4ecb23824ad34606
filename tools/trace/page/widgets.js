// Small parts that every view uses. Text goes in as text nodes, never as markup.

const $ = selector => document.querySelector(selector);
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const grouped = number => number.toLocaleString("en");

// make("span.muted", ...children)
function make(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

function link(text, action) {
  const element = make("a", text);
  element.href = "#";
  element.onclick = event => {
    event.preventDefault();
    action();
  };
  return element;
}

function timeText(time) {
  if (time < 0) return "";
  const [unit, size] = [["s", 1e9], ["ms", 1e6], ["µs", 1e3]].find(([, size]) => time >= size) ?? [];
  return unit ? `${(time / size).toPrecision(4)} ${unit}` : `${Math.round(time)} ns`;
}

const momentText = time => `${(time / 1e6).toFixed(6)} ms`;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// Runs `actions[key]`, and keeps that key from the browser.
function onKeys(element, actions) {
  element.addEventListener("keydown", event => {
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input:not([type=checkbox]), select") && event.target !== element)
      return;
    event.preventDefault();
    actions[event.key](event);
  });
}

// A list that makes only the rows in view, so that its length does not matter.
class List {
  static ROW = 24;
  static TALLEST = 8e6; // browsers limit an element's height; past this, scrolling is scaled

  // `cells(index)` gives a row's children, and `onChoose(index)` hears of the selection.
  constructor(element, {cells, onChoose = () => {}, empty = ""}) {
    Object.assign(this, {element, cells, onChoose, empty, count: 0, top: 0, chosen: -1});
    this.view = make("div");
    element.append(make("div", this.view));
    element.classList.add("list");
    element.tabIndex = 0;
    element.setAttribute("role", "listbox");
    element.onscroll = () => this.followScroll();
    onKeys(element, {
      ArrowDown: () => this.choose(this.chosen + 1),
      ArrowUp: () => this.choose(this.chosen - 1),
      PageDown: () => this.choose(this.chosen + this.rowsInView),
      PageUp: () => this.choose(this.chosen - this.rowsInView),
      Home: () => this.choose(0),
      End: () => this.choose(this.count - 1),
    });
    new ResizeObserver(() => this.scrollTo(this.top)).observe(element);
  }

  get rowsInView() {
    return Math.max(1, Math.floor(this.element.clientHeight / List.ROW));
  }

  get lastTop() {
    return Math.max(0, this.count - this.rowsInView);
  }

  get scrollRange() {
    return Math.min(this.lastTop * List.ROW, List.TALLEST);
  }

  reset(count, top = 0) {
    Object.assign(this, {count, chosen: -1});
    this.scrollTo(top);
  }

  followScroll() {
    if (this.element.scrollTop === this.ownScroll || !this.element.clientHeight) return;
    this.ownScroll = undefined;
    this.top = Math.round(this.element.scrollTop / (this.scrollRange || 1) * this.lastTop);
    this.draw();
  }

  scrollTo(top) {
    const height = this.element.clientHeight;
    if (!height) return;
    this.top = clamp(top, 0, this.lastTop);
    this.view.style.height = `${height}px`;
    this.view.parentNode.style.height = `${height + this.scrollRange}px`;
    this.element.scrollTop = this.top / (this.lastTop || 1) * this.scrollRange;
    this.ownScroll = this.element.scrollTop;
    this.draw();
  }

  choose(index) {
    if (!this.count) return;
    this.chosen = clamp(index, 0, this.count - 1);
    this.scrollTo(clamp(this.top, this.chosen - this.rowsInView + 1, this.chosen));
    this.onChoose(this.chosen);
  }

  makeRow(index) {
    const row = make("div.row", ...this.cells(index));
    row.id = `${this.element.id}-${index}`;
    row.setAttribute("role", "option");
    row.setAttribute("aria-selected", index === this.chosen);
    row.onclick = () => this.choose(index);
    return row;
  }

  draw() {
    const length = Math.min(this.rowsInView + 1, this.count - this.top);
    const rows = Array.from({length}, (_, i) => this.makeRow(this.top + i));
    this.view.replaceChildren(...(this.count ? rows : [make("p.empty", this.empty)]));
    this.element.setAttribute("aria-activedescendant", `${this.element.id}-${this.chosen}`);
  }
}

