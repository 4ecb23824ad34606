// The pane that describes the selected call, command or object.

const momentText = time => `${(time / 1e6).toFixed(6)} ms`;

function timeText(time) {
  if (time < 0) return "";
  const [unit, size] = [["s", 1e9], ["ms", 1e6], ["µs", 1e3]].find(([, size]) => time >= size) ?? [];
  return unit ? `${(time / size).toPrecision(4)} ${unit}` : `${Math.round(time)} ns`;
}

function link(text, action) {
  const onclick = event => {
    event.preventDefault();
    action();
  };
  return element("a", {href: "#", onclick}, text);
}

const callLink = index => link(`call ${index}, ${functionOf(index).name}`, () => goToCall(index));

// The text, with a link for each object that it names.
function linked(text) {
  return element("span", ...text.split(/(\b[a-z]+#\d+)/).map(part =>
    objectsByLabel.has(part) ? link(part, () => goToObject(objectsByLabel.get(part))) : part));
}

// Leaves out pairs that have no value.
function facts(style, pairs) {
  return element(style, ...pairs.filter(([, value]) => value).flatMap(
    ([name, value]) => [element("dt", name), element("dd", value.nodeType ? value : linked(value))]));
}

function argumentsOf(index) {
  return functionOf(index).parameters.map((name, i) => [name, strings[calls[index][VALUES + i]] || '""']);
}

function describeCommand(command) {
  const moment = time => command.timed && momentText(time);
  return [
    element("h2", `Command: ${command.name}`),
    facts("dl.brief", [
      ["queue", command.queue.label], ["status", command.status],
      ["queued", moment(command.queued)], ["submitted", moment(command.submitted)],
      ["start", moment(command.start)], ["end", moment(command.end)],
      ["ran for", command.timed && timeText(command.end - command.start)],
      ["arguments", command.given],
      ...snapshots.filter(each => each.call === command.call).map(
        each => ["contents", link(each.object.label, () => goToSnapshot(each))]),
    ]),
  ];
}

function showCall(index) {
  const call = calls[index], command = commandOf(index);
  $("#details").replaceChildren(
    element("h2", functionOf(index).name),
    ...problems.filter(each => each.call === index).map(each => element("p.bad", linked(each.message))),
    facts("dl.brief", [
      ["result", strings[call[RESULT]]], ["start", momentText(call[START])],
      ["took", timeText(call[DURATION])], ["process", threads[call[THREAD]].name],
      ["show", element("span", link(`call ${index}`, () => goToCall(index)), ", ",
                    link("on the timeline", () => goToTime(index)))],
    ]),
    ...(command?.lane >= 0 ? describeCommand(command) : []),
    element("h2", "Arguments"), facts("dl", argumentsOf(index)));
}

function showObject(object) {
  const made = object.created >= 0;
  $("#details").replaceChildren(
    element("h2", `${object.label} ${object.name ?? ""}`),
    facts("dl.brief", [
      ["handle", object.address], ["parent", object.parent?.label],
      ["created", made && callLink(object.created)],
      ["released", object.released >= 0 && callLink(object.released)],
      ["still held", object.references && `${object.references} references`],
      ["show", link("its calls", () => goToMatches(object.label))],
      ["contents", object.snapshots && link("latest", () => goToSnapshot(object.snapshots.at(-1)))],
    ]),
    facts("dl", object.properties.map(pair => pair.map(index => strings[index]))),
    ...(made ? [element("h2", "Created with"), facts("dl", argumentsOf(object.created))] : []));
}

