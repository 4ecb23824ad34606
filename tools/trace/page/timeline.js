// The timeline: a track for each lane of each queue, and one for each thread's calls.

const TRACK = 54, AXIS = 24, LABEL = 21, BAR = 22;
const tracksElement = $("#tracks"), timelineCanvas = $("#tracks canvas");
let tracks = [];
let shown = {start: 0, length: 1}, lastMoment = 1;
let picked = null; // a track, and a position among its items

// `reach[i]` is the latest end of any item up to i, since calls from callbacks nest.
function makeTrack(name, items, {start, end, ...rest}) {
  const starts = Float64Array.from(items, start), ends = Float64Array.from(items, end);
  let latest = -Infinity;
  return {name, items, starts, ends, reach: ends.map(time => latest = Math.max(latest, time)), ...rest};
}

function buildTracks() {
  for (const call of calls)
    lastMoment = Math.max(lastMoment, call[START] + Math.max(call[DURATION], 0));
  for (const command of commands)
    if (command.timed) lastMoment = Math.max(lastMoment, command.end);

  const byLane = Map.groupBy(commands, each => each.lane);
  const byThread = Map.groupBy(calls.keys(), index => calls[index][THREAD]);
  const queues = [...lanes.entries()].sort(([, a], [, b]) => a.queue.created - b.queue.created);
  tracks = [
    ...queues.map(([index, {name}]) =>
      makeTrack(name, byLane.get(index).sort((a, b) => a.start - b.start), {
        start: each => each.start, end: each => each.end, callOf: each => each.call,
        nameOf: each => each.name, isBad: each => !each.timed,
      })),
    ...threads.map(({name}, index) => makeTrack(`Calls in ${name}`, byThread.get(index), {
      start: i => calls[i][START],
      end: i => calls[i][DURATION] < 0 ? lastMoment : calls[i][START] + calls[i][DURATION],
      callOf: i => i, nameOf: i => functionOf(i).name,
      isBad: i => calls[i][FAILED] || calls[i][DURATION] < 0,
    })),
  ];
}

const timeAt = x => shown.start + x / tracksElement.clientWidth * shown.length;
const xOf = time =>
  clamp((time - shown.start) / shown.length * tracksElement.clientWidth, -10, 1e5);
const topOf = index => AXIS + index * TRACK - tracksElement.scrollTop;

// Reds are kept for what went wrong.
function colourOf(name) {
  let hash = 0;
  for (const character of name) hash = (hash * 31 + character.codePointAt(0)) % 9973;
  return `hsl(${40 + hash * 47 % 270} 58% 68%)`;
}

// A canvas cannot use the style sheet's variables, so an element works them out.
function themeColours() {
  return Object.fromEntries(["paper", "line", "ink", "muted", "bad"].map(name => {
    timelineCanvas.style.color = `var(--${name})`;
    return [name, getComputedStyle(timelineCanvas).color];
  }));
}

function barOf(track, position) {
  const left = xOf(track.starts[position]);
  return {left, width: Math.max(xOf(track.ends[position]) - left, 1.5)};
}

function drawItem(pen, colours, track, position, y) {
  const item = track.items[position], name = track.nameOf(item);
  const {left, width} = barOf(track, position);
  pen.fillStyle = track.isBad(item) ? colours.bad : colourOf(name);
  pen.fillRect(left, y, width > 4 ? width - 1 : width, BAR);
  if (item.timed) pen.fillRect(xOf(item.queued), y + BAR + 2, left - xOf(item.queued), 2);

  const x = Math.max(left, 0) + 4, fits = Math.floor((left + width - x) / 7.3);
  if (fits < 3) return;
  pen.fillStyle = "#10141a";
  pen.fillText(name.length > fits ? `${name.slice(0, fits - 1)}…` : name, x, y + 15);
}

// Draws at most two items for each pixel, however many there are.
function drawTrack(pen, colours, track, y) {
  pen.fillStyle = colours.muted;
  pen.fillText(track.name, 8, y + 14);
  pen.fillStyle = colours.line;
  pen.fillRect(0, y + TRACK - 2, tracksElement.clientWidth, 1);
  for (let i = search(track.reach, shown.start); track.starts[i] <= shown.start + shown.length;) {
    drawItem(pen, colours, track, i, y + LABEL);
    const nextPixel = timeAt(Math.floor(xOf(track.starts[i])) + 1);
    i = Math.max(i + 1, search(track.reach, Math.max(nextPixel, shown.start)));
  }
  if (picked?.track === track) {
    const {left, width} = barOf(track, picked.position);
    pen.strokeStyle = colours.ink;
    pen.lineWidth = 2;
    pen.strokeRect(left - 1, y + LABEL - 1, width + 1, BAR + 2);
  }
}

function drawAxis(pen, colours) {
  const least = shown.length / tracksElement.clientWidth * 120;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = Math.max(1, [1, 2, 5, 10].find(factor => factor * power >= least) * power);
  const digits = clamp(6 - Math.floor(Math.log10(step)), 0, 6);
  pen.fillStyle = colours.paper;
  pen.fillRect(0, 0, tracksElement.clientWidth, AXIS - 2);
  for (let n = Math.ceil(shown.start / step); n * step < shown.start + shown.length; n++) {
    pen.fillStyle = colours.line;
    pen.fillRect(Math.round(xOf(n * step)), 4, 1, AXIS - 8);
    pen.fillStyle = colours.muted;
    pen.fillText(`${(n * step / 1e6).toFixed(digits)} ms`, xOf(n * step) + 4, 16);
  }
}

function drawTimeline() {
  const {clientWidth: width, clientHeight: height} = tracksElement;
  if (!width) return;
  timelineCanvas.parentNode.style.height = `${Math.max(AXIS + tracks.length * TRACK, height)}px`;
  Object.assign(timelineCanvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
  Object.assign(timelineCanvas.style, {width: `${width}px`, height: `${height}px`});
  const pen = timelineCanvas.getContext("2d"), colours = themeColours();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '12px ui-monospace, "DejaVu Sans Mono", monospace';
  tracks.forEach((track, index) => {
    if (topOf(index) > -TRACK && topOf(index) < height) drawTrack(pen, colours, track, topOf(index));
  });
  drawAxis(pen, colours);
}

function showTimes(start, length) {
  length = clamp(length, 100, lastMoment * 1.02);
  shown = {start: clamp(start, -length / 100, lastMoment - length / 2), length};
  drawTimeline();
}

function zoom(factor, around) {
  const time = picked && picked.track.starts[picked.position];
  const inView = picked && time >= shown.start && time <= shown.start + shown.length;
  around ??= inView ? time : shown.start + shown.length / 2;
  const length = clamp(shown.length * factor, 100, lastMoment * 1.02);
  showTimes(around - (around - shown.start) * length / shown.length, length);
}

const fitAll = () => showTimes(-Infinity, Infinity);

function fitPicked() {
  if (!picked) return;
  const start = picked.track.starts[picked.position];
  const length = Math.max(picked.track.ends[picked.position] - start, 1000);
  showTimes(start - length, 3 * length);
}

function pick(track, position) {
  if (!track) return;
  picked = {track, position: clamp(position, 0, track.items.length - 1)};
  const start = track.starts[picked.position], top = tracks.indexOf(track) * TRACK;
  const inView = start <= shown.start + shown.length && track.ends[picked.position] >= shown.start;
  tracksElement.scrollTop =
    clamp(tracksElement.scrollTop, top + AXIS + TRACK - tracksElement.clientHeight, top);
  showCall(track.callOf(track.items[picked.position]));
  showTimes(inView ? shown.start : start - shown.length / 2, shown.length);
}

function pickNear(track, time) {
  if (!track) return;
  const after = search(track.reach, time);
  const isEarlierNearer = time - track.ends[after - 1] < track.starts[after] - time;
  pick(track, isEarlierNearer ? after - 1 : after);
}

function step(direction, pans) {
  if (pans) showTimes(shown.start + direction * shown.length / 5, shown.length);
  else if (picked) pick(picked.track, picked.position + direction);
  else pickNear(tracks[0], shown.start);
}

function changeTrack(direction) {
  if (!picked) step(0);
  else pickNear(tracks[tracks.indexOf(picked.track) + direction], picked.track.starts[picked.position]);
}

function goToTime(index) {
  showView("timeline");
  const item = commandOf(index)?.lane >= 0 ? commandOf(index) : index;
  const track = tracks.find(each => each.items.includes(item));
  pick(track, track.items.indexOf(item));
  fitPicked();
}

function followPointer() {
  let drag = null;
  timelineCanvas.onpointerdown = event => {
    drag = {x: event.offsetX, time: timeAt(event.offsetX)};
    timelineCanvas.setPointerCapture(event.pointerId);
  };
  timelineCanvas.onpointermove = event => {
    if (drag && (drag.moved ||= Math.abs(event.offsetX - drag.x) > 3))
      showTimes(shown.start + drag.time - timeAt(event.offsetX), shown.length);
  };
  timelineCanvas.onpointerup = event => {
    if (drag && !drag.moved)
      pickNear(tracks[Math.floor((event.offsetY - topOf(0)) / TRACK)], drag.time);
    drag = null;
  };
  timelineCanvas.onwheel = event => {
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) showTimes(timeAt(event.deltaX), shown.length);
    else zoom(1.003 ** event.deltaY, timeAt(event.offsetX));
  };
}

function startTimeline() {
  const zoomIn = () => zoom(0.5), zoomOut = () => zoom(2);
  buildTracks();
  followPointer();
  $("#zoom-in").onclick = zoomIn;
  $("#zoom-out").onclick = zoomOut;
  $("#zoom-all").onclick = fitAll;
  $("#zoom-chosen").onclick = fitPicked;
  onKeys(tracksElement, {
    "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fitAll, f: fitPicked,
    ArrowLeft: event => step(-1, event.shiftKey), ArrowRight: event => step(1, event.shiftKey),
    ArrowUp: () => changeTrack(-1), ArrowDown: () => changeTrack(1),
  });
  tracksElement.onscroll = drawTimeline;
  new ResizeObserver(drawTimeline).observe(tracksElement);
  fitAll();
}

