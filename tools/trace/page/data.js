// The tables that page.c writes. Times are in nanoseconds.

function table(name) {
  let rows = [];
  for (const block of document.querySelectorAll(`script[data-table=${name}]`)) {
    rows = rows.concat(JSON.parse(block.textContent));
    block.remove();
  }
  return rows;
}

const [[title, ending, ...warnings]] = table("about");
const strings = table("strings").map(([text]) => text);
const functions = table("functions").map(([name, ...parameters]) => ({name, parameters}));
const threads = table("threads").map(([name, pid, id]) => ({
  name: `${name} ${pid}` + (id === pid ? "" : `, thread ${id}`),
}));

// There may be millions of calls, so they stay as rows. The arguments start at VALUES.
const calls = table("calls");
const [FUNCTION, THREAD, START, DURATION, RESULT, FAILED, COMMAND, VALUES] = Array(8).keys();

const objects = table("objects").map(
  ([label, name, parent, created, released, references, address, ...properties]) => ({
    label: strings[label], kind: strings[label].split("#")[0], name: strings[name],
    parent, created, released, references, address, properties,
  }));
for (const object of objects) object.parent = objects[object.parent];
const objectsByLabel = new Map(objects.map(object => [object.label, object]));

const lanes = table("lanes").map(([queue, name]) => ({queue: objects[queue], name}));
const commands = table("commands").map(
  ([call, queue, lane, name, given, timed, status, queued, submitted, start, end]) => ({
    call, queue: objects[queue], lane, name: strings[name], given: strings[given], timed, status,
    queued, submitted, start, end,
  }));
const problems = table("problems")
  .map(([kind, call, message]) => ({kind, call, message: strings[message]}))
  .sort((a, b) => a.call - b.call);
const kernels = table("kernels").map(
  ([name, runs, total, least, most]) => ({name: strings[name], runs, total, least, most}));
const snapshots = table("snapshots")
  .map(([call, object, blob, wholeSize, kernel, argument, format, ...region]) => ({
    call, object: objects[object], blob, wholeSize, kernel: objects[kernel], argument,
    format: strings[format], region,
  }))
  .sort((a, b) => a.call - b.call);
for (const snapshot of snapshots) {
  snapshot.before = snapshot.object.snapshots?.at(-1);
  (snapshot.object.snapshots ??= []).push(snapshot);
}

const functionOf = index => functions[calls[index][FUNCTION]];
const commandOf = index => commands[calls[index][COMMAND]];

function blobOf(snapshot) {
  const text = atob(document.getElementById(`blob-${snapshot.blob}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new DataView(bytes.buffer);
}

