// The tabs. A view does its work when it is first shown.

const views = {
  summary: {start: drawSummary},
  calls: {start: startCalls, count: calls.length, hasDetails: true},
  timeline: {start: startTimeline, hasDetails: true},
  objects: {start: startObjects, count: objects.length, hasDetails: true},
  problems: {start: startProblems, count: problems.length, hasDetails: true},
  contents: {start: startContents, count: snapshots.length},
};
const viewNames = Object.keys(views);
let currentView;

function showView(name) {
  currentView = name;
  for (const each of viewNames) {
    $(`#${each}`).hidden = each !== name;
    $(`#tab-${each}`).setAttribute("aria-selected", each === name);
    $(`#tab-${each}`).tabIndex = each === name ? 0 : -1;
  }
  $("#details").hidden = !views[name].hasDetails;
  views[name].start?.();
  delete views[name].start;
  $(`#${name} [tabindex="0"]`)?.focus({focusVisible: false});
}

function changeTab(direction) {
  showView(viewNames.at((viewNames.indexOf(currentView) + direction) % viewNames.length));
  $(`#tab-${currentView}`).focus();
}

const switchTheme = themeSwitch(drawTimeline);

document.title = `${title} – ioc-trace`;
$("#title").textContent = $("#title").title = title;
$("#details").append(element("p.muted", "Select something to see its details."));
$("#theme").onclick = switchTheme;
for (const [name, {count}] of Object.entries(views)) {
  $(`#tab-${name}`).onclick = () => showView(name);
  if (count) $(`#tab-${name}`).append(element("small", grouped(count)));
}
onKeys($("nav"), {ArrowLeft: () => changeTab(-1), ArrowRight: () => changeTab(1)});
onKeys(document, {
  ...Object.fromEntries(viewNames.map((name, i) => [i + 1, () => showView(name)])),
  t: switchTheme,
  "/": () => {
    showView("calls");
    callFinder.focus();
  },
});
showView("summary");
