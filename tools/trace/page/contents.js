// Buffers and images after each command.

let viewed = null; // a snapshot, its bytes, those of the one before, and its layout

const isChanged = snapshot => snapshot.before && snapshot.before.blob !== snapshot.blob;
const valueText = value =>
  String(typeof value === "bigint" || (Number.isInteger(value) && Math.abs(value) < 2 ** 32)
    ? value : Number(value.toPrecision(7)));

const snapshotList = new List($("#snapshot-list"), {
  cells: row => [
    element("span.index", snapshots[row].call), element("span.wide", commandOf(snapshots[row].call)?.name),
    element(isChanged(snapshots[row]) ? "span.changed" : "span", snapshots[row].object.label),
  ],
  onChoose: row => showSnapshot(snapshots[row]),
  empty: "No contents were recorded. Run ioc-trace with -contents to see buffers and images here.",
});

function numberCells(row) {
  const {bytes, earlier, perRow, layout: {read, count, channels, width, height}} = viewed;
  const first = row * perRow, pixel = first / channels;
  const place = viewed.snapshot.format
    ? `x ${pixel % width}, y ${Math.floor(pixel / width) % height}` : `[${first}]`;
  const cells = Array.from({length: perRow}, (_, i) => {
    if (first + i >= count) return element("span.cell");
    const value = read(bytes, first + i);
    const changed = earlier && !Object.is(value, read(earlier, first + i));
    return Object.assign(element(changed ? "span.cell.changed" : "span.cell", valueText(value)),
                         {title: value});
  });
  return [element("span.kind.muted", place), ...cells];
}

const numberList = new List($("#numbers"), {cells: numberCells});

// A first guess at a buffer's type, from the kernel argument that it is or will be passed as.
function guessSettings({object, element}, size) {
  const declared = (element || object.lastSnapshot.element).replace("unsigned ", "u");
  const [, name, lanes] = /^([a-z]+)(\d*)\s*\*/.exec(declared) ?? [];
  const type = SCALARS[name] ? name : size % 4 ? "uchar" : "float";
  const channels = {2: 2, 3: 4, 4: 4}[lanes] ?? 1;
  const pixels = Math.max(size / SCALARS[type].size / channels, 1), side = Math.sqrt(pixels);
  return {element: type, channels, slice: 0,
          width: Number.isInteger(side) ? side : 2 ** Math.ceil(Math.log2(side))};
}

function drawSnapshot(top) {
  const {snapshot, bytes} = viewed, {element: type, channels, width, slice} = snapshot.object.settings;
  const layout = snapshot.format
    ? imageLayout(bytes.byteLength, snapshot)
    : bufferLayout(bytes.byteLength, type, Number(channels), clamp(Math.floor(width), 1, 16384));
  const range = rangeOf(bytes, layout);
  Object.assign(viewed, {layout, perRow: layout.channels === 3 ? 6 : 8});
  paint($("#picture canvas"), bytes, layout, range,
        clamp(Math.floor(slice), 0, snapshot.region[2] - 1));
  $("#range").value = [
    range.least <= range.most && `from ${valueText(range.least)} to ${valueText(range.most)}`,
    range.notFinite && `${grouped(range.notFinite)} not finite`,
  ].filter(Boolean).join(", ");
  numberList.reset(Math.ceil(layout.count / viewed.perRow), top);
}

function showSnapshot(snapshot) {
  const {object, format, region, wholeSize} = snapshot, bytes = blobOf(snapshot);
  const top = viewed?.snapshot.object === object ? numberList.top : 0;
  viewed = {snapshot, bytes, earlier: isChanged(snapshot) && blobOf(snapshot.before)};
  object.settings ??= guessSettings(snapshot, bytes.byteLength);
  for (const [id, value] of Object.entries(object.settings)) $(`#${id}`).value = value;
  $("#slice").max = region[2] - 1;
  $("#snapshot").hidden = false;
  for (const label of document.querySelectorAll(".for-buffer")) label.hidden = Boolean(format);
  $(".for-image").hidden = region[2] < 2;

  const part = bytes.byteLength < wholeSize ? `the first ${grouped(bytes.byteLength)} of ` : "";
  $("#snapshot-about").replaceChildren(
    linked(object.label), " after ", callLink(snapshot.call), `: ${part}${grouped(wholeSize)} bytes`,
    format && `, ${region.join(" × ")} ${format}`,
    ...(viewed.earlier ? [". Marked values changed since ", callLink(snapshot.before.call)] : []));
  drawSnapshot(top);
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
  const pixel = (snapshot.object.settings.slice * height + y) * width + x;
  goToElement(snapshot.format ? pixel : pixel * layout.channels);
}

function goToSnapshot(snapshot) {
  showView("contents");
  snapshotList.choose(snapshots.indexOf(snapshot));
}

function startContents() {
  $("#element").append(...Object.keys(SCALARS).map(name => new Option(name)));
  for (const id of ["element", "channels", "width", "slice"]) {
    $(`#${id}`).onchange = ({target}) => {
      viewed.snapshot.object.settings[id] = target.value;
      drawSnapshot(0);
    };
  }
  $("#go-to").onchange = ({target}) => goToElement(Math.floor(target.value));
  $("#picture canvas").onclick = goToClickedPixel;
  snapshotList.reset(snapshots.length);
  snapshotList.choose(0);
}

