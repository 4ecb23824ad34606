// Choosing targets, building, and downloading what a build makes.

/** Only the last build that was started may show its results. */
let lastBuild;

const chosenTargets = () => [...document.querySelectorAll("#targets :checked")];

function readSettings() {
  const listOf = option => chosenTargets().filter(box => box.name === option).map(box => box.value).join();
  return { simd: listOf("simd"), arch: listOf("arch"), options: $("#options").value };
}

function writeSettings(settings) {
  for (const box of document.querySelectorAll("#targets input")) box.checked = settings[box.name].split(",").includes(box.value);
  $("#options").value = settings.options;
  showChosenTargets();
}

const isHeader = file => /\.(h|hpp|clh|inc|inl)$/i.test(file.name);

/** With a header or any other included file in the editor, it is the kernel that includes it. */
function fileToBuild() {
  const kernels = [lastBuild?.main, ...files].filter(file => files.includes(file) && !isHeader(file));
  if (current === kernels[0]) return current;
  return kernels.find(main => main.includes.some(include => tabOf(include, main.includes, main) === current)) ??
    (isHeader(current) && kernels[0] || current);
}

function setBusy(isBusy) {
  $("#cancel").disabled = !isBusy;
  $("#results").ariaBusy = isBusy;
}

/** Runs ioc. Resolves to the parts of its answer (see run_ioc.h), or to undefined if it is too late. */
async function runCompiler(snapshot, product, others, body) {
  const { main, settings } = lastBuild = snapshot;
  const source = main.isOnDisk ? { file: main.number } : { name: main.name };
  say(`Building ${main.name}…`);
  setBusy(true);
  try {
    const form = await (await call("POST", "build", { ...source, ...settings, product, others }, { body })).formData();
    const [status, log, report, failure, complaint, includes] = await Promise.all(
      ["status", "log", "report", "failure", "complaint", "includes"].map(name => form.get(name)?.text()));
    if (snapshot !== lastBuild) return undefined;
    return { form, log, report, why: failure ?? complaint, succeeded: status === "0", includes: JSON.parse(includes) };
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
  const passedOver = files.filter(file => !file.isOnDisk && file !== snapshot.main &&
    snapshot.includes.some(({ about, tab }) => about.name === file.name && tab !== file));
  const caveat = passedOver.map(file => ` It includes another ${file.name} than the copy opened here.`).join("");
  if (succeeded) return say(`Built ${name}.${caveat}`, caveat ? "warning" : "good");
  showResult("problems");
  showEditor();
  say(`${name} did not build. F8 goes to the next problem.${caveat}`, "error");
}

/** Builds the text of every tab. Resolves to { form, snapshot } if that succeeds. */
async function build(product, main, isRetry = false) {
  if (!chosenTargets().length) throw new Error("Choose a device first.");
  await followDisk();
  for (const file of files) if (!await file.bytes()) return {};

  const snapshot = new Snapshot(main), standIns = snapshot.standIns();
  const texts = [...standIns.map(({ tab }) => tab), main].map(file => encode(file.text(), file.format));
  const others = JSON.stringify(standIns.map(({ file, name }, i) => ({ file, name, size: texts[i].size })));
  const outcome = await runCompiler(snapshot, product, others, new Blob(texts));
  if (!outcome) return {};
  // Only a build can tell where a file from the picker belongs.
  if (!snapshot.setIncludes(outcome, standIns) && !isRetry) return build(product, main, true);

  // Other products may come with less advice than the listings of the same text.
  const isKnown = outcome.succeeded && listings?.snapshot === problemsSnapshot && listings?.snapshot.main === main &&
    problemsSnapshot.isCurrent();
  if (product === "listings" || !isKnown) showOutcome(outcome, snapshot);
  showFileState();
  return outcome.succeeded ? { form: outcome.form, snapshot } : {};
}

async function buildListings(main = fileToBuild()) {
  const { form, snapshot } = await build("listings", main);
  if (form) showListings(form.get(".html"), snapshot);
}

/** Builds anew, so that a download is never older than the text. */
async function downloadProduct({ id, suffixes }) {
  const { form, snapshot } = await build(id, fileToBuild());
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
      element("label", element("input", { type: "checkbox", name: option, value: name, ...chosen && { checked: "" } }),
           element("code", name), element("small", about)));
    $("#targets").append(element("fieldset", element("legend", group), ...labels));
  }
  showChosenTargets();
}

function offerProducts(products) {
  const offer = (value, title, suffixes, action) => $("#products").append(element("button", {
    value, onclick: reporting(() => { $("#products").hidePopover(); return action(); }),
  }, title, element("code", suffixes.join(" "))));
  for (const product of products) offer(product.id, product.title, product.suffixes, () => downloadProduct(product));
  offer("source", "Source", [], () => current.downloadCopy());
}
