// The summary, the calls and the problems.

function totalsTable(heading, totals) {
  const all = totals.reduce((sum, each) => sum + each.total, 0) || 1;
  const rowOf = ({name, runs, total, least, most}) => [
    link(name, () => goToMatches(`=${name}`)), grouped(runs),
    ...[total, total / runs, least, most].map(timeText),
    element("span", `${(100 * total / all).toFixed(1)}%`,
         Object.assign(element("meter"), {value: total / all})),
  ];
  const headings = [heading, "Count", "Total", "Mean", "Least", "Most", "Share"];
  return element("table", element("tr", ...headings.map(text => element("th", text))),
              ...totals.map(each => element("tr", ...rowOf(each).map(cell => element("td", cell)))));
}

function functionTotals() {
  const totals = functions.map(({name}) => ({name, runs: 0, total: 0, least: Infinity, most: 0}));
  for (const call of calls) {
    const each = totals[call[FUNCTION]], time = Math.max(call[DURATION], 0);
    each.runs++;
    each.total += time;
    each.least = Math.min(each.least, time);
    each.most = Math.max(each.most, time);
  }
  return totals.filter(each => each.runs).sort((a, b) => b.total - a.total);
}

function drawSummary() {
  const card = (name, value, bad) => element(bad ? "div.bad" : "div", name, element("b", value));
  $("#summary").replaceChildren(
    element("div.cards",
         card("Calls", grouped(calls.length)),
         card("Commands", grouped(commands.filter(each => each.lane >= 0).length)),
         card("Time in kernels", timeText(kernels.reduce((sum, each) => sum + each.total, 0))),
         card("Problems", grouped(problems.length), problems.length),
         card("Program", ending, /signal|status [^0]/.test(ending))),
    ...warnings.map(text => element("p.bad", `Warning: ${text}`)),
    element("h2", "Kernels"),
    kernels.length ? totalsTable("Kernel", kernels) : element("p.muted", "No kernel was timed."),
    element("h2", "Calls"), totalsTable("Function", functionTotals()),
    element("h2", "Keys"),
    facts("dl.brief", [
      ["Anywhere", "1 to 6 choose a view, / filters the calls, t switches light and dark"],
      ["Lists", "arrows, Page Up, Page Down, Home, End; left and right fold the tree"],
      ["Contents", "n and p go to the next and previous change"],
      ["Timeline", "arrows select, Shift with them pans, + and - zoom, 0 fits all, f the selection"],
    ]));
}

let matches = []; // the calls that pass the filter

function callCells(index) {
  const call = calls[index], bad = call[FAILED] || call[DURATION] < 0 ? ".bad" : "";
  const values = call.slice(VALUES).map(value => strings[value].slice(0, 120)).join(", ");
  const kernel = commandOf(index)?.given === undefined ? "" : ` ${commandOf(index).name}`;
  return [
    element("span.index", index), element("span.time", (call[START] / 1e6).toFixed(3)),
    element("span.time", timeText(call[DURATION])),
    element("span.wide", element(`b${bad}`, functionOf(index).name), kernel,
         element("span.muted", ` (${values})`)),
    element(`span.result${bad}`, strings[call[RESULT]]),
  ];
}

const callList = new List($("#call-list"), {
  cells: row => callCells(matches[row]),
  onChoose: row => {
    showCall(matches[row]);
    showMatchCount();
  },
  empty: "No call matches.",
});

const callFinder = new Finder($("#filter"), {
  label: "Filter by function, object or value; =name for one kernel or function  ( / )",
  onChange: filterCalls,
  onStep: direction => {
    callList.choose(callList.chosen + direction);
    callList.root.focus();
  },
  onLeave: () => callList.root.focus(),
});

const showMatchCount = () => callFinder.show(callList.chosen, matches.length);

// Each distinct text is searched once, and then a call needs only look-ups.
function testFor(word) {
  if (/^=./.test(word))
    return call => [functions[call[FUNCTION]].name, commands[call[COMMAND]]?.name].includes(word.slice(1));
  const pattern = new RegExp(escapedForPattern(word) + (/#\d+$/.test(word) ? "(?!\\d)" : ""), "i");
  const inString = strings.map(text => pattern.test(text));
  const inFunction = functions.map(({name}) => pattern.test(name));
  const inCommand = commands.map(({name, given}) => pattern.test(name) || pattern.test(given ?? ""));
  return call => {
    for (let i = VALUES; i < call.length; i++) if (inString[call[i]]) return true;
    return inFunction[call[FUNCTION]] || inString[call[RESULT]] ||
           (call[COMMAND] >= 0 && inCommand[call[COMMAND]]);
  };
}

function filterCalls() {
  const tests = callFinder.input.value.split(/\s+/).filter(Boolean).map(testFor);
  const thread = Number($("#thread").value);
  if (thread >= 0) tests.push(call => call[THREAD] === thread);
  if ($("#failed-only").checked) tests.push(call => call[FAILED]);
  matches = [];
  calls.forEach((call, index) => tests.every(test => test(call)) && matches.push(index));
  callList.reset(matches.length);
  showMatchCount();
}

function goToMatches(text) {
  showView("calls");
  $("#thread").value = -1;
  $("#failed-only").checked = false;
  callFinder.text = text;
}

function goToCall(index) {
  goToMatches("");
  callList.choose(index);
}

let shownProblems = [];

const problemList = new List($("#problem-list"), {
  cells: row => [element("span.index", shownProblems[row].call),
                 element("span.kind.bad", shownProblems[row].kind),
                 element("span.wide", shownProblems[row].message)],
  onChoose: row => showCall(shownProblems[row].call),
  empty: "No failed call, leak or use after release was found.",
});

function filterProblems() {
  const kind = $("#problem-kind").value;
  shownProblems = problems.filter(each => !kind || each.kind === kind);
  problemList.reset(shownProblems.length);
}

function startCalls() {
  threads.forEach(({name}, index) => $("#thread").add(new Option(name, index)));
  $("#thread").onchange = $("#failed-only").onchange = filterCalls;
  callFinder.input.addEventListener("keydown", ({key}) => key === "ArrowDown" && callFinder.stepper.buttons[1].click());
  filterCalls();
}

function startProblems() {
  for (const [kind, members] of Map.groupBy(problems, each => each.kind))
    $("#problem-kind").add(new Option(`${kind} (${grouped(members.length)})`, kind));
  $("#problem-kind").onchange = filterProblems;
  onKeys(problemList.root, {Enter: () => goToCall(shownProblems[problemList.chosen]?.call ?? 0)});
  filterProblems();
}

