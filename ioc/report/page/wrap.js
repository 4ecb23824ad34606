// Fitting a row to its pane, in a font whose characters have one width.

const TAB = 4, HANG = 6; // page.css has both

const widthOf = character => character === "\t" ? TAB : character > "\u10ff" ? 2 : 1;

/** Where a line must break to fit `columns`: after a space if it can, so that an operand stays whole. */
function breaksOf(text, columns, hang = HANG) {
  const breaks = [];
  let start = text.search(/\S|$/), space = 0, used = 0;
  for (let at = 0; at < text.length; at++) {
    used += widthOf(text[at]);
    if (used > columns && at > start && text[at] !== " " && !/[\udc00-\udfff]/.test(text[at])) {
      breaks.push(start = space > start ? space : at);
      [at, used] = [start - 1, hang];
    } else if (text[at] === " ") {
      space = at + 1;
    }
  }
  return breaks;
}

/** Turns [class, text] pieces into nodes, with line breaks at the offsets `breaks`, and a mark on
 *  each [start, end] of `matches`. A break is no text, so a copy has the line whole. */
function render(pieces, breaks, matches) {
  const cuts = [...new Set([...breaks, ...matches.flat()])].sort((a, b) => a - b), nodes = [];
  let at = 0, next = 0;
  for (let [name, text] of pieces) {
    while (text) {
      if (cuts[next] === at && breaks.includes(cuts[next++])) nodes.push(element("span.break"));
      const part = text.slice(0, (cuts[next] ?? Infinity) - at);
      const classes = matches.some(([start, end]) => at >= start && at < end) ? `${name} match` : name;
      nodes.push(classes ? element("span", { class: classes }, part) : part);
      at += part.length;
      text = text.slice(part.length);
    }
  }
  return nodes;
}
