// Buffers and images after each command.

// A snapshot, its bytes and layout, the indexes of the values that changed, and which of those is chosen.
let viewed = null;

const isChanged = snapshot => snapshot.before && snapshot.before.blob !== snapshot.blob;
const UNKNOWN = "unknown";

const snapshotList = new List($("#snapshot-list"), {
  cells: row => [
    element("span.index", snapshots[row].call), element("span.wide", commandOf(snapshots[row].call)?.name ?? "host data"),
    element(isChanged(snapshots[row]) ? "span.changed" : "span", snapshots[row].object.label),
  ],
  onChoose: row => showSnapshot(snapshots[row]),
  empty: "No contents were recorded. Run ioc-trace with -contents to see buffers and images here.",
});

function numberCells(row) {
  const {bytes, earlier, perRow, changes, change, layout: {type, read, count, channels, width, height}} = viewed;
  const first = row * perRow, pixel = first / channels;
  const place = viewed.snapshot.format
    ? `x ${pixel % width}, y ${Math.floor(pixel / width) % height}` : `[${first}]`;
  const cells = Array.from({length: perRow}, (_, i) => {
    if (first + i >= count) return element("span.cell");
    const text = valueText(read(bytes, first + i), type);
    if (changes[search(changes, first + i)] !== first + i) return element("span.cell", {title: text}, text);
    return element(`span.cell.changed${changes[change] === first + i ? ".match.current" : ""}`,
                   {title: `${text}, was ${valueText(read(earlier, first + i), type)}`}, text);
  });
  return [element("span.place.muted", place), ...cells];
}

const numberList = new List($("#numbers"), {cells: numberCells});
const changeStepper = new Stepper("change", stepChange);

function showChangeCount() {
  const {changes, change, snapshot} = viewed;
  changeStepper.show(change, changes.length, snapshot.before ? `${grouped(changes.length)} changed` : "Nothing earlier");
}

function stepChange(direction) {
  const {changes, change, perRow} = viewed ?? {};
  if (!changes?.length) return;
  const isAtOne = Math.floor(changes[change] / perRow) === numberList.chosen;
  const from = isAtOne ? changes[change] : (numberList.chosen < 0 ? numberList.top : numberList.chosen) * perRow;
  viewed.change = stepAmong(changes, from, isAtOne ? direction : Math.min(direction, 0));
  numberList.refresh();
  numberList.choose(Math.floor(changes[viewed.change] / perRow));
  showChangeCount();
}

// How to read a snapshot: as its kernel does, but for what the reader chose for the object.
function settingsOf(snapshot) {
  const [, declared = UNKNOWN, lanes] = /^([a-z]+)(\d*)/.exec(!snapshot.format && typeOf(snapshot).type || "") ?? [];
  const {type = declared, channels = {2: 2, 3: 4, 4: 4}[lanes] ?? 1, ...rest} = snapshot.object.settings ?? {};
  const pixels = Math.max(snapshot.wholeSize / (SCALARS[type]?.size ?? 1) / channels, 1), side = Math.sqrt(pixels);
  return {type, channels, slice: 0, width: Number.isInteger(side) ? side : 2 ** Math.ceil(Math.log2(side)), ...rest};
}

function layoutOf(snapshot, size) {
  const {type, channels, width} = settingsOf(snapshot);
  return snapshot.format ? imageLayout(size, snapshot)
                         : bufferLayout(size, type, Number(channels), clamp(Math.floor(width) || 1, 1, 16384));
}

const kindOf = snapshot => snapshot.format || settingsOf(snapshot).type;
const ranges = new Map();

function rangeIn(snapshot) {
  const key = `${snapshot.blob} ${kindOf(snapshot)}`;
  if (!ranges.has(key)) {
    const bytes = blobOf(snapshot);
    ranges.set(key, rangeOf(bytes, layoutOf(snapshot, bytes.byteLength)));
  }
  return ranges.get(key);
}

// The values that are black and white. Pictures that may be compared share them, so that a brighter
// one looks it. They are the type's own range if it has one and the values keep to it.
function scaleOf(snapshot, {full}) {
  const scope = $("#scale").value, kind = kindOf(snapshot);
  const others = {picture: [snapshot], object: snapshot.object.snapshots}[scope] ?? snapshots;
  const all = others.filter(each => each.wholeSize === snapshot.wholeSize && kindOf(each) === kind).map(rangeIn);
  const least = all.reduce((a, b) => Math.min(a, b.least), Infinity), most = all.reduce((a, b) => Math.max(a, b.most), -Infinity);
  if (least > most) return [0, 0];
  return scope !== "picture" && least >= 0 && most <= full ? [0, full] : [least, most];
}

function changesIn({bytes, earlier, layout: {read, count}}) {
  const changes = [];
  for (let i = 0; earlier && i < count; i++) if (!Object.is(read(bytes, i), read(earlier, i))) changes.push(i);
  return changes;
}

// As many whole pixels as have room for every digit.
function valuesInRow({type, channels}) {
  const digits = {double: 24, long: 20, ulong: 20, float: 15, half: 11, int: 11, uint: 10}[type] ?? 6;
  const room = ($("#numbers").clientWidth - 150) / (7.3 * digits + 12);
  return channels * 2 ** clamp(Math.floor(Math.log2(Math.max(room / channels, 1))), 0, 4);
}

function drawNumbers(first) {
  viewed.perRow = valuesInRow(viewed.layout);
  numberList.reset(Math.ceil(viewed.layout.count / viewed.perRow), Math.floor(first / viewed.perRow));
}

function drawSnapshot(first) {
  const {snapshot, bytes} = viewed, settings = settingsOf(snapshot);
  for (const [id, value] of Object.entries(settings)) $(`#${id}`).value = value;
  const layout = viewed.layout = layoutOf(snapshot, bytes.byteLength);
  const range = rangeIn(snapshot), scale = scaleOf(snapshot, layout), text = value => valueText(value, layout.type);
  Object.assign(viewed, {changes: changesIn(viewed), change: -1});
  paint($("#picture canvas"), bytes, layout, scale, clamp(Math.floor(settings.slice), 0, snapshot.region[2] - 1));
  [$("#black").value, $("#white").value] = scale.map(text);
  $("#range").value = [
    range.least <= range.most && `Values from ${text(range.least)} to ${text(range.most)}`,
    range.notFinite && `${grouped(range.notFinite)} not finite`,
  ].filter(Boolean).join(", ");
  showChangeCount();
  drawNumbers(first);
}

function describeType(snapshot) {
  const {kernel, argument, type, declared} = typeOf(snapshot);
  const use = kernel && `Argument ${argument} of ${kernel.name ?? kernel.label}`;
  if (type) return `${use} is ${declared}${declared.startsWith(type) ? "" : `, which is ${type} *`}.`;
  const why = !kernel ? "No kernel takes it" : declared ? `${use} is ${declared}` : `${use} is not declared in the trace`;
  return element("span.changed", `${why}. The type of its numbers is unknown, so it shows as bytes until you choose one.`);
}

function showSnapshot(snapshot) {
  const {object, format, region, wholeSize} = snapshot, bytes = blobOf(snapshot);
  const first = viewed?.snapshot.object === object ? numberList.top * viewed.perRow : 0;
  viewed = {snapshot, bytes, earlier: isChanged(snapshot) && blobOf(snapshot.before)};
  $("#slice").max = region[2] - 1;
  $("#snapshot").hidden = false;
  for (const label of document.querySelectorAll(".for-buffer")) label.hidden = Boolean(format);
  $(".for-image").hidden = region[2] < 2;

  const part = bytes.byteLength < wholeSize ? `the first ${grouped(bytes.byteLength)} of ` : "";
  $("#snapshot-about").replaceChildren(
    linked(object.label), " after ", callLink(snapshot.call), `: ${part}${grouped(wholeSize)} bytes`,
    format && `, ${region.join(" × ")} ${format}`, ".",
    ...(viewed.earlier ? [" Marked values changed since ", callLink(snapshot.before.call), "."] : []),
    element("br"), format ? "" : describeType(snapshot));
  drawSnapshot(first);
}

function goToElement(index) {
  $("#go-to").value = index;
  const first = index * (viewed.snapshot.format ? viewed.layout.channels : 1);
  numberList.choose(Math.floor(first / viewed.perRow));
}

function goToClickedPixel({target: canvas, offsetX, offsetY}) {
  const {width, height, clientWidth, clientHeight} = canvas, {snapshot, layout} = viewed;
  const scale = Math.min(clientWidth / width, clientHeight / height);
  const x = clamp(Math.floor((offsetX - clientWidth / 2) / scale + width / 2), 0, width - 1);
  const y = clamp(Math.floor((offsetY - clientHeight / 2) / scale + height / 2), 0, height - 1);
  const pixel = (settingsOf(snapshot).slice * height + y) * width + x;
  goToElement(snapshot.format ? pixel : pixel * layout.channels);
}

function goToSnapshot(snapshot) {
  showView("contents");
  snapshotList.choose(snapshots.indexOf(snapshot));
}

function startContents() {
  $("#type").append(...[UNKNOWN, ...Object.keys(SCALARS)].map(name => new Option(name)));
  for (const id of ["type", "channels", "width", "slice"]) {
    $(`#${id}`).onchange = ({target}) => {
      (viewed.snapshot.object.settings ??= {})[id] = target.value;
      drawSnapshot(0);
    };
  }
  $("#scale").onchange = () => drawSnapshot(numberList.top * viewed.perRow);
  $("#changes").append(changeStepper.root);
  onKeys($("#contents"), {n: () => stepChange(1), p: () => stepChange(-1)});
  new ResizeObserver(() => {
    if (viewed && $("#numbers").clientWidth && valuesInRow(viewed.layout) !== viewed.perRow)
      drawNumbers(numberList.top * viewed.perRow);
  }).observe($("#numbers"));
  $("#go-to").onchange = ({target}) => goToElement(Math.floor(target.value));
  $("#picture canvas").onclick = goToClickedPixel;
  snapshotList.reset(snapshots.length);
  snapshotList.choose(0);
}

