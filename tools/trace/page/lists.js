// The summary, the calls and the problems.

function totalsTable(heading, totals) {
  const all = totals.reduce((sum, each) => sum + each.total, 0) || 1;
  const rowOf = ({name, runs, total, least, most}) => [
    link(name, () => goToMatches(name)), grouped(runs),
    ...[total, total / runs, least, most].map(timeText),
    make("span", `${(100 * total / all).toFixed(1)}%`,
         Object.assign(make("meter"), {value: total / all})),
  ];
  const headings = [heading, "Count", "Total", "Mean", "Least", "Most", "Share"];
  return make("table", make("tr", ...headings.map(text => make("th", text))),
              ...totals.map(each => make("tr", ...rowOf(each).map(cell => make("td", cell)))));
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
  const card = (name, value, bad) => make(bad ? "div.bad" : "div", name, make("b", value));
  $("#summary").replaceChildren(
    make("div.cards",
         card("Calls", grouped(calls.length)),
         card("Commands", grouped(commands.filter(each => each.lane >= 0).length)),
         card("Time in kernels", timeText(kernels.reduce((sum, each) => sum + each.total, 0))),
         card("Problems", grouped(problems.length), problems.length),
         card("Program", ending, /signal|status [^0]/.test(ending))),
    ...warnings.map(text => make("p.bad", `Warning: ${text}`)),
    make("h2", "Kernels"),
    kernels.length ? totalsTable("Kernel", kernels) : make("p.muted", "No kernel was timed."),
    make("h2", "Calls"), totalsTable("Function", functionTotals()),
    make("h2", "Keys"),
    facts("dl.brief", [
      ["Anywhere", "1 to 6 choose a view, / filters the calls, t switches light and dark"],
      ["Lists", "arrows, Page Up, Page Down, Home, End; left and right fold the tree"],
      ["Timeline", "arrows select, Shift with them pans, + and - zoom, 0 fits all, f the selection"],
    ]));
}

let matches = []; // the calls that pass the filter

function callCells(index) {
  const call = calls[index], bad = call[FAILED] || call[DURATION] < 0 ? ".bad" : "";
  const values = call.slice(VALUES).map(value => strings[value].slice(0, 120)).join(", ");
  const kernel = commandOf(index)?.given === undefined ? "" : ` ${commandOf(index).name}`;
  return [
    make("span.index", index), make("span.time", (call[START] / 1e6).toFixed(3)),
    make("span.time", timeText(call[DURATION])),
    make("span.wide", make(`b${bad}`, functionOf(index).name), kernel,
         make("span.muted", ` (${values})`)),
    make(`span.result${bad}`, strings[call[RESULT]]),
  ];
}

const callList = new List($("#call-list"), {
  cells: row => callCells(matches[row]),
  onChoose: row => showCall(matches[row]),
  empty: "No call matches.",
});

// Each distinct text is searched once, and then a call needs only look-ups.
function testFor(word) {
  const escaped = word.replace(/[^\w\s]/g, "\\$&");
  const pattern = new RegExp(/#\d+$/.test(word) ? `${escaped}(?!\\d)` : escaped, "i");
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
  const tests = $("#filter").value.split(/\s+/).filter(Boolean).map(testFor);
  const thread = Number($("#thread").value);
  if (thread >= 0) tests.push(call => call[THREAD] === thread);
  if ($("#failed-only").checked) tests.push(call => call[FAILED]);
  matches = [];
  calls.forEach((call, index) => tests.every(test => test(call)) && matches.push(index));
  $("#match-count").value = `${grouped(matches.length)} of ${grouped(calls.length)}`;
  callList.reset(matches.length);
}

function goToMatches(text) {
  showView("calls");
  $("#filter").value = text;
  $("#thread").value = -1;
  $("#failed-only").checked = false;
  filterCalls();
}

function goToCall(index) {
  goToMatches("");
  callList.scrollTo(index - (callList.rowsInView >> 1));
  callList.choose(index);
}

let shownProblems = [];

const problemList = new List($("#problem-list"), {
  cells: row => [make("span.index", shownProblems[row].call),
                 make("span.kind.bad", shownProblems[row].kind),
                 make("span.wide", shownProblems[row].message)],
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
  $("#filter").oninput = $("#thread").onchange = $("#failed-only").onchange = filterCalls;
  const enterList = () => {
    callList.element.focus();
    callList.choose(0);
  };
  onKeys($("#filter"), {Enter: enterList, ArrowDown: enterList});
  filterCalls();
}

function startProblems() {
  for (const [kind, members] of groupBy(problems, each => each.kind))
    $("#problem-kind").add(new Option(`${kind} (${grouped(members.length)})`, kind));
  $("#problem-kind").onchange = filterProblems;
  onKeys(problemList.element, {Enter: () => goToCall(shownProblems[problemList.chosen]?.call ?? 0)});
  filterProblems();
}

