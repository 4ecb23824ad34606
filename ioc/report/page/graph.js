// The control-flow graph of one function of a listing. It follows the pane that was last used.

const NAME_COLUMNS = 14;

class GraphPane extends Pane {
  zoom = 1;
  blocks = [];
  cursor = -1;

  constructor(sources) {
    super("Graph", "graph");
    this.sources = sources;
    this.source = sources.find(pane => pane.listing.syntax !== "llvm") ?? sources[0];
    this.picker = this.addControl(element("select", { "aria-label": "Function to draw" }));
    this.picker.onchange = () => {
      this.show(...this.choices[this.picker.selectedIndex]);
      this.light();
      this.scroller.focus();
    };
    for (const [sign, key, label] of [["−", "-", "Zoom out"], ["+", "+", "Zoom in"]])
      this.addControl(element("button", { "aria-label": label, tabindex: -1 }, sign)).onclick = () => this.press(key);
    this.scroller.onclick = event => {
      const block = event.target.closest(".block");
      if (block) this.pick(Number(block.dataset.index));
    };
  }

  showKernel() {
    if (this.root.hidden) return;
    this.shown = undefined;
    this.listChoices();
    this.show(...this.choices.find(([pane]) => pane === this.source) ?? this.choices[0] ?? [this.source]);
  }

  listChoices() {
    this.choices = this.sources.filter(pane => !pane.root.hidden)
      .flatMap(pane => pane.code.functions.map(owner => [pane, owner]));
    this.picker.replaceChildren(...this.choices.map(([pane, { name }]) => new Option(`${pane.title}: ${name}`)));
  }

  makeBlock({ block, x, y }, index) {
    const lines = [...block.places].map(place => place.line).sort((a, b) => a - b);
    const range = lines.length > 1 ? `lines ${lines[0]}–${lines.at(-1)}` : lines.length ? `line ${lines[0]}` : "";
    const room = NAME_COLUMNS - String(block.size).length;
    const telling = block.name.replace(/^\.L[\d_]*BB\d+_/, ""); // All of a function's labels start alike.
    const name = telling.length > room ? `${telling.slice(0, room - 1)}…` : telling;
    const about = `${block.name}: ${plural(block.size, "instruction")}${range && `, lines ${lines.join(", ")}`}`;
    return element("svg:g",
      { id: `${this.id}-${index}`, class: "block", role: "option", "data-index": index, transform: `translate(${x} ${y})` },
      element("svg:title", about),
      element("svg:rect", { x: -BLOCK.width / 2, ...BLOCK }),
      element("svg:text", { y: 14 }, element("svg:tspan", { class: "name" }, name), ` ${block.size}`),
      element("svg:text", { y: 27 }, range));
  }

  show(pane, owner) {
    if (this.shown && this.shown === owner) return;
    [this.source, this.shown, this.cursor] = [pane, owner, -1];
    this.picker.selectedIndex = this.choices.findIndex(choice => choice[1] === owner);
    this.blocks = owner ? blocksOf(pane.code, owner) : [];
    this.graph = layOut(this.blocks);
    const { nodes, edges, left, width, height } = this.graph;
    this.svg = element("svg:svg", { viewBox: `${left} 0 ${width} ${height}` },
      element("svg:marker", { id: "arrow", orient: "auto", markerUnits: "userSpaceOnUse", overflow: "visible" },
        element("svg:path", { d: "M0 0l-7 -3.5v7z", fill: "context-stroke" })));
    for (const edge of edges)
      edge.made = this.svg.appendChild(element("svg:path", { class: edge.back ? "edge back" : "edge", d: pathOf(edge) }));
    nodes.forEach((node, index) => { node.made = this.svg.appendChild(this.makeBlock(node, index)); });
    for (const edge of edges) if (edge.back) edge.to.made.classList.add("header");
    this.scroller.replaceChildren(this.svg);
    this.setZoom(clamp(this.scroller.clientWidth / width, 0.8, 1));
    this.scroller.scrollTo(0, 0);
    if (nodes.length) this.reveal(nodes[0]);
  }

  setZoom(zoom) {
    const { scroller } = this, change = zoom / this.zoom;
    const [x, y] = [scroller.clientWidth / 2, scroller.clientHeight / 2];
    const middle = [(scroller.scrollLeft + x) * change - x, (scroller.scrollTop + y) * change - y];
    this.zoom = zoom;
    this.svg.style.cssText = `width: ${this.graph.width * zoom}px; height: ${this.graph.height * zoom}px`;
    scroller.scrollTo(...middle);
  }

  reveal({ made }) {
    const box = made.getBoundingClientRect(), view = this.scroller.getBoundingClientRect();
    const shift = (low, high) => box[low] < view[low] || box[high] > view[high] - 12
      ? (box[low] + box[high] - view[low] - view[high]) / 2 : 0;
    this.scroller.scrollBy(shift("left", "right"), shift("top", "bottom"));
  }

  pick(index) {
    const block = this.blocks[index], pane = this.source;
    this.cursor = index;
    pane.cursor = pane.rows.findIndex((row, i) => i >= block.first && i < block.end && row.place);
    choose(pane.rows[pane.cursor]?.place, this, { pane, first: block.first, end: block.end });
    pane.list.reveal(block.first);
  }

  light(origin) {
    const pane = origin instanceof ListingPane ? origin : this.source;
    const owner = origin && origin !== this && pane.functionAt(pane.cursor);
    if (owner) this.show(pane, owner);
    if (origin !== this)
      this.cursor = this.blocks.findIndex(({ first, end }) => pane.cursor >= first && pane.cursor < end);
    const current = this.graph.nodes[this.cursor];
    for (const node of this.graph.nodes) {
      node.made.classList.toggle("lit", node.block.places.has(chosen.place));
      node.made.ariaSelected = node === current;
    }
    for (const { made, from, to } of this.graph.edges) made.classList.toggle("chosen", from === current || to === current);
    this.scroller.setAttribute("aria-activedescendant", `${this.id}-${this.cursor}`);
    if (current) this.reveal(current);
  }

  press(key) {
    const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[key];
    if (factor) this.setZoom(clamp(this.zoom * factor, 0.1, 2));
    const taken = key === "Enter" && this.blocks[this.cursor]?.next.at(-1);
    const index = taken ? this.blocks.indexOf(taken) : cursorAfter(key, this.cursor, 10, this.blocks.length);
    if (index !== undefined) this.pick(index);
    return factor || index !== undefined;
  }
}
