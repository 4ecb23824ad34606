// The pane that describes the selected call, command or object.

const callLink = index => link(`call ${index}, ${functionOf(index).name}`, () => goToCall(index));

// The text, with a link for each object that it names.
function linked(text) {
  return make("span", ...text.split(/(\b[a-z]+#\d+)/).map(part =>
    objectsByLabel.has(part) ? link(part, () => goToObject(objectsByLabel.get(part))) : part));
}

// Leaves out pairs that have no value.
function facts(style, pairs) {
  return make(style, ...pairs.filter(([, value]) => value).flatMap(
    ([name, value]) => [make("dt", name), make("dd", value.nodeType ? value : linked(value))]));
}

function argumentsOf(index) {
  return functionOf(index).parameters.map((name, i) => [name, strings[calls[index][VALUES + i]] || '""']);
}

function describeCommand(command) {
  const moment = time => command.timed && momentText(time);
  return [
    make("h2", `Command: ${command.name}`),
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
    make("h2", functionOf(index).name),
    ...problems.filter(each => each.call === index).map(each => make("p.bad", linked(each.message))),
    facts("dl.brief", [
      ["result", strings[call[RESULT]]], ["start", momentText(call[START])],
      ["took", timeText(call[DURATION])], ["process", threads[call[THREAD]].name],
      ["show", make("span", link(`call ${index}`, () => goToCall(index)), ", ",
                    link("on the timeline", () => goToTime(index)))],
    ]),
    ...(command?.lane >= 0 ? describeCommand(command) : []),
    make("h2", "Arguments"), facts("dl", argumentsOf(index)));
}

function showObject(object) {
  const made = object.created >= 0;
  $("#details").replaceChildren(
    make("h2", `${object.label} ${object.name ?? ""}`),
    facts("dl.brief", [
      ["handle", object.address], ["parent", object.parent?.label],
      ["created", made && callLink(object.created)],
      ["released", object.released >= 0 && callLink(object.released)],
      ["still held", object.references && `${object.references} references`],
      ["show", link("its calls", () => goToMatches(object.label))],
      ["contents", object.lastSnapshot && link("latest", () => goToSnapshot(object.lastSnapshot))],
    ]),
    facts("dl", object.properties.map(pair => pair.map(index => strings[index]))),
    ...(made ? [make("h2", "Created with"), facts("dl", argumentsOf(object.created))] : []));
}

