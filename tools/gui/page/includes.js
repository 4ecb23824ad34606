// Opening the files that a build included.

async function openInclude(include, main) {
  await followDisk();
  const file = tabOf(include, main.includes, main) ?? await openFromDisk(include.about);
  for (const snapshot of new Set([listings?.snapshot, problemsSnapshot])) snapshot?.adopt(file);
  placeProblems();
  showEditor();
  show(file);
  editor.focus();
}

function offerIncludes() {
  const main = fileToBuild(), includes = new Map(main.includes.map(each => [each.about.number, each]));
  const item = include => element("button", {
    onclick: reporting(() => { $("#includes").hidePopover(); return openInclude(include, main); }),
  }, include.about.name, element("code", include.about.folder));
  $("#includes").replaceChildren(...[...includes.values()].map(item));
  if (!includes.size) $("#includes").append(element("p.muted", `No build of ${main.name} has included a file.`));
}

/** The file that an #include line names. Only the first line to include a file is known by its place. */
function includeAt(line) {
  const [, spelt] = /^\s*#\s*include\s*["<]?([^">]+)/.exec(editor.getLine(line)) ?? [];
  if (!spelt || !lastBuild) return undefined;
  return lastBuild.includes.find(({ includer, line: number }) => {
    const place = lastBuild.find(includer, Number(number));
    return place?.file === current && place.line === line;
  }) ?? lastBuild.includes.find(({ path }) => path.endsWith(`/${spelt}`));
}

async function openIncludeAt(line) {
  if (!includeAt(line)) await buildListings();
  const include = includeAt(line);
  if (include) await openInclude(include, lastBuild.main);
  else say("The build includes no file there.", "warning");
}

editor.on("mousedown", (_, event) => {
  const { line } = editor.coordsChar({ left: event.clientX, top: event.clientY }, "window");
  if (!(event.ctrlKey || event.metaKey) || !/^\s*#\s*include\b/.test(editor.getLine(line))) return;
  event.preventDefault();
  reporting(openIncludeAt)(line);
});
