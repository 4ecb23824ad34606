// Choosing targets, building, and downloading what a build makes.

/** Only the last build that was started may show its results. */
let lastBuild;

const chosenTargets = () => [...document.querySelectorAll("#targets :checked")];

function readSettings() {
  const listOf = option => chosenTargets().filter(box => box.name === option).map(box => box.value).join();
  return { simd: listOf("simd"), arch: listOf("arch"), options: $("#options").value };
}

/** Resolves `.` and `..`, without regard to links. */
const normalised = path => path.split("/").reduce((parts, part) =>
  part === ".." ? parts.slice(0, -1) : part && part !== "." ? [...parts, part] : parts, []).join("/");

/** The files as a build saw them. It leads from ioc's line numbers to the lines, however the text
 *  has been edited since, and back. */
class Snapshot {
  constructor(main) {
    this.main = main;
    this.settings = readSettings();
    this.states = new Map(files.map(file =>
      [file, { lines: linesOf(file.doc), generation: file.doc.changeGeneration(true) }]));
  }

  isCurrent() {
    return JSON.stringify(this.settings) === JSON.stringify(readSettings()) &&
      [...this.states].every(([file, { generation }]) =>
        (file !== this.main && !isHeader(file)) || file.doc.isClean(generation));
  }

  /** ioc's names are relative to the main file's folder, where it ran. */
  fileNamed(name) {
    if (name === this.main.name) return this.main;
    const path = normalised(name.startsWith("/") ? name : `${this.main.folder}/${name}`);
    return [...this.states.keys()].find(file => file.isOnDisk && normalised(file.path) === path);
  }

  /** Returns { file, line } in the editor, or undefined. */
  find(name, number) {
    const file = name && this.fileNamed(name);
    const handle = files.includes(file) && this.states.get(file).lines[number - 1];
    const line = handle ? file.doc.getLineNumber(handle) : null;
    return line === null ? undefined : { file, line };
  }

  /** ioc's number for a line of the editor, or 0 if the line is newer. */
  numberOf(file, handle) {
    return this.states.get(file).lines.indexOf(handle) + 1;
  }
}

const isHeader = file => /\.(h|hpp|clh|inc)$/i.test(file.name);

/** With a header in the editor, the kernel that was built last is built again. */
function fileToBuild() {
  if (!isHeader(current)) return current;
  return [lastBuild?.main, ...files].find(file => files.includes(file) && !isHeader(file)) ?? current;
}

function setBusy(isBusy) {
  $("#cancel").disabled = !isBusy;
  $("#results").ariaBusy = isBusy;
}

/** Runs ioc. Resolves to the parts of its answer (see run_ioc.h), or to undefined if it is too late. */
async function runCompiler(snapshot, product, body) {
  const { main, settings } = lastBuild = snapshot;
  const source = main.isOnDisk ? { file: main.number } : { name: main.name };
  say(`Building ${main.name}…`);
  setBusy(true);
  try {
    const form = await (await call("POST", "build", { ...source, ...settings, product }, { body })).formData();
    const [status, log, report, failure, complaint] = await Promise.all(
      ["status", "log", "report", "failure", "complaint"].map(name => form.get(name)?.text()));
    return snapshot === lastBuild ? { form, log, report, why: failure ?? complaint, succeeded: status === "0" } : undefined;
  } catch (error) {
    if (snapshot === lastBuild) throw error;
    return undefined;
  } finally {
    if (snapshot === lastBuild) setBusy(false);
  }
}

function showOutcome({ log, report, why, succeeded }, snapshot) {
  const found = report ? readReport(report) : [];
  // A wrong option or a crash leaves no report.
  if (!succeeded && !found.some(({ tone }) => tone === "error"))
    found.unshift({ tone: "error", label: "error", text: why?.trim() || "ioc failed: see the log." });
  $("#log").textContent = log;
  setProblems(found, snapshot);

  const { name } = snapshot.main;
  const unsaved = files.filter(file => file !== snapshot.main && isHeader(file) && file.isUnsaved);
  const caveat = unsaved.map(file => ` ${file.name} is unsaved, and included files are read from disk.`).join("");
  if (succeeded) return say(`Built ${name}.${caveat}`, caveat ? "warning" : "good");
  showResult("problems");
  if (view === "listings") showView("both");
  say(`${name} did not build. F8 goes to the next problem.${caveat}`, "error");
}

/** Resolves to { form, snapshot } if the build succeeds. Only failures and listings replace the
 *  problems on show: other products may come with less advice. */
async function build(product) {
  if (!chosenTargets().length) throw new Error("Choose a device first.");
  const file = fileToBuild(), bytes = await file.bytes(), snapshot = new Snapshot(file);
  const outcome = bytes && await runCompiler(snapshot, product, bytes);
  if (outcome && (!outcome.succeeded || product === "listings")) showOutcome(outcome, snapshot);
  return outcome?.succeeded ? { form: outcome.form, snapshot } : {};
}

async function buildListings() {
  const { form, snapshot } = await build("listings");
  if (form) showListings(form.get(".html"), snapshot);
}

/** Builds anew, so that a download is never older than the text. */
async function downloadProduct({ id, suffixes }) {
  const { form, snapshot } = await build(id);
  if (!form) return;
  const names = suffixes.map(suffix => snapshot.main.name.replace(/(?<=.)\.[^.]*$/, "") + suffix);
  suffixes.forEach((suffix, i) => download(names[i], form.get(suffix)));
  say(`Gave ${names.join(" and ")} to the browser's downloads.`, "good");
}

function showChosenTargets() {
  $("#show-targets").textContent = chosenTargets().map(box => box.value).join(", ") || "No device";
  showStaleness();
}

function offerTargets(targets) {
  for (const group of new Set(targets.map(target => target.group))) {
    const labels = targets.filter(target => target.group === group).map(({ option, name, about, chosen }) =>
      make("label", {}, make("input", { type: "checkbox", name: option, value: name, checked: chosen }),
           make("code", {}, name), make("small", {}, about)));
    $("#targets").append(make("fieldset", {}, make("legend", {}, group), ...labels));
  }
  showChosenTargets();
}

function offerProducts(products) {
  const offer = (value, title, suffixes, action) => $("#products").append(make("button", {
    value, onclick: reporting(() => { $("#products").hidePopover(); return action(); }),
  }, title, make("code", {}, suffixes.join(" "))));
  for (const product of products) offer(product.id, product.title, product.suffixes, () => downloadProduct(product));
  offer("source", "Source", [], () => current.downloadCopy());
}
