// From a listing's text to one kernel's code: { rows, functions, places }.
// A row is { text, place, instruction }, and a function is { name, first, end } in rows.

/** LLVM spells a name's unusual bytes as \XX. */
const plainName = name => name.replace(/(?:\\[\dA-F]{2})+/g, bytes =>
  new TextDecoder().decode(Uint8Array.from(bytes.slice(1).split("\\"), byte => parseInt(byte, 16))));

/** Returns a map from each function's name to its text. */
function splitFunctions(text, syntax) {
  const functions = new Map();
  const end = new RegExp(`${syntax.end.source}.*`, "gm");
  const start = new RegExp(syntax.start.source, "gm");
  for (let found; (found = start.exec(text));) {
    end.lastIndex = found.index;
    start.lastIndex = end.exec(text) ? end.lastIndex : text.length;
    functions.set(plainName(found[1]), text.slice(found.index, start.lastIndex));
  }
  return functions;
}

/** The kernel's own functions, with its usual form first, and then all that they call. */
function functionsOfKernel(functions, kernel) {
  const rank = name => name.startsWith(`${kernel}.one_lane`) ? 2 : name.startsWith(`${kernel}.columns`) ? 1 : 0;
  const own = [...functions.keys()].filter(name => name === kernel || name.startsWith(`${kernel}.`));
  // In portable IR, a kernel is a stub that calls its body.
  const names = new Set([`__clang_ocl_kern_imp_${kernel}`, ...own.sort((a, b) => rank(a) - rank(b))]
    .filter(name => functions.has(name)));
  for (const name of names)
    for (const [, callee] of functions.get(name).matchAll(/(?:\bcall [^@\n]*@|\t(?:callq|jmp|bl?)\t)"?([^"(\s]+)/g))
      if (functions.has(plainName(callee))) names.add(plainName(callee));
  return [...names].map(name => [name, functions.get(name)]);
}

/** Panes are narrow, so wide columns are closed up, and an address in front goes to the end. */
function compact(line) {
  const [, address, rest] = /^\s*(\/\*.*?\*\/)\s*(.*)/.exec(line) ?? [];
  if (address) return `  ${rest.replace(/\s+/g, " ")}  ${address}`;
  return line.replace(/^\t(\S+)\s+/, (_, name) => `  ${name.padEnd(7)} `).replace(/\t| {9,}/g, "  ");
}

function addFunction(code, name, text, syntax) {
  const first = code.rows.length;
  let place;
  for (const line of text.trimEnd().split("\n")) {
    const quoted = placesByQuote.get(/^(?:#|\/\/|;) (.*)/s.exec(line)?.[1]);
    if (quoted) {
      place = quoted;
      code.places.add(place);
    } else if (!/^\s+(?:\.p2align|(?:#|\/\/)\s)/.test(line)) {
      const text = compact(line);
      const instruction = /^ +((?:[{] )?[^ ./{}].*)/.exec(text)?.[1];
      code.rows.push({ text, instruction, place: instruction && !line.endsWith("(no line)") ? place : undefined });
    }
  }
  code.functions.push({ name, first, end: code.rows.length });
  code.rows.push({ text: "" });
}

function readCode(listing, kernel) {
  const syntax = syntaxes[listing.syntax];
  const code = { rows: [], functions: [], places: new Set(), syntax };
  if (listing.kernels) {
    const own = listing.kernels.find(({ name }) => name === kernel?.name);
    if (own) addFunction(code, own.name, stored(own.text), syntax);
    return code;
  }
  listing.functions ??= splitFunctions(stored(listing.text), syntax);
  for (const [name, text] of kernel ? functionsOfKernel(listing.functions, kernel.name) : listing.functions)
    addFunction(code, name, text, syntax);
  return code;
}

function codeOf(listing, kernel) {
  listing.codes ??= new Map();
  if (!listing.codes.has(kernel)) listing.codes.set(kernel, readCode(listing, kernel));
  return listing.codes.get(kernel);
}

const labelOf = (row, syntax) => syntax.label.exec(row.text)?.[1];
const targetsOf = (row, syntax) => syntax.branch.test(row.instruction ?? "")
  ? [...row.text.matchAll(syntax.target)].map(match => match[1]) : [];

function splitBlocks({ rows, syntax }, { first, end }) {
  const reached = new Set(rows.slice(first, end).flatMap(row => targetsOf(row, syntax)));
  const blocks = [];
  let block, closed = true;
  for (let index = first; index < end; index++) {
    const row = rows[index], label = labelOf(row, syntax);
    const opens = label && (reached.has(label) || (closed && !row.instruction));
    if (!block || (block.size && (opens || (closed && row.instruction))))
      blocks.push(block = { first: index, size: 0, labels: [], targets: [], places: new Set() });
    block.end = index + 1;
    if (label) block.labels.push(label);
    if (!row.instruction) continue;
    block.size++;
    if (row.place) block.places.add(row.place);
    block.targets.push(...targetsOf(row, syntax));
    block.stops = syntax.stop.test(row.instruction);
    block.branches = syntax.branch.test(row.instruction);
    closed = block.stops || (block.branches && !syntax.hasWholeBlocks);
  }
  const isPadding = ({ first, end, labels, targets }) => targets.every(label => labels.includes(label)) &&
    rows.slice(first, end).every(row => !row.instruction || syntax.padding?.test(row.instruction));
  while (blocks.length && isPadding(blocks.at(-1))) blocks.pop();
  return blocks;
}

/** A function's basic blocks, each with its rows from `first` to `end`, and the blocks `next`. */
function blocksOf(code, owner) {
  if (owner.blocks) return owner.blocks;
  const blocks = splitBlocks(code, owner);
  const byLabel = new Map(blocks.flatMap(block => block.labels.map(label => [label, block])));
  blocks.forEach((block, index) => {
    const next = [!block.stops && blocks[index + 1], ...block.targets.map(label => byLabel.get(label))];
    block.next = [...new Set(next.filter(Boolean))];
    block.name = index ? block.labels[0] ?? "(no label)" : "entry";
  });
  // A jump through a table does not name its targets: they are what nothing else reaches.
  const reached = new Set([blocks[0], ...blocks.flatMap(block => block.next)]);
  for (const block of blocks)
    if (block.branches && block.stops && !block.targets.length)
      block.next = blocks.filter(each => !reached.has(each));
  return (owner.blocks = blocks);
}
