// The tree of objects. A node is an object, or a folder for many of one kind.

const MOST_UNFOLDED = 12;
const treeRoot = {children: []};
let treeRows = [];

function adopt(holder, nodes) {
  for (const node of nodes) {
    node.holder = holder;
    (holder.children ??= []).push(node);
  }
}

function buildTree() {
  for (const [parent = treeRoot, children] of Map.groupBy(objects, each => each.parent)) {
    parent.open = parent.kind !== "queue";
    for (const [kind, members] of Map.groupBy(children, each => each.kind)) {
      const folder = {label: `${grouped(members.length)} ${kind} objects`, isFolder: true};
      if (members.length > MOST_UNFOLDED) adopt(folder, members);
      adopt(parent, folder.children ? [folder] : members);
    }
  }
}

function listNodes(holder, depth) {
  for (const node of holder.children) {
    node.depth = depth;
    treeRows.push(node);
    if (node.open && node.children) listNodes(node, depth + 1);
  }
}

function drawTree(chosen) {
  treeRows = [];
  listNodes(treeRoot, 0);
  tree.reset(treeRows.length, tree.top);
  if (chosen) tree.choose(treeRows.indexOf(chosen));
}

function fold(node, open) {
  node.open = open;
  drawTree(node);
}

// A few of the arguments that it was made with, to tell it from its siblings.
function gist(object) {
  if (object.name || !(object.created >= 0)) return object.name ?? "";
  if (object.kind === "event")
    return commandOf(object.created)?.name ?? functionOf(object.created).name;
  return argumentsOf(object.created)
    .filter(([name]) => /^(size|flags|devices?|properties|image_\w+|\w+_mode)$/.test(name))
    .filter(([, value]) => value !== "0" && value !== "NULL")
    .map(([name, value]) => name === "size" ? `${grouped(Number(value))} bytes` : value).join(", ");
}

function nodeCells(node) {
  const twist = element("span.twist", node.children ? (node.open ? "▾" : "▸") : "");
  twist.style.marginLeft = `${node.depth * 18}px`;
  twist.onclick = event => {
    event.stopPropagation();
    fold(node, !node.open);
  };
  return [twist, element(node.isFolder ? "i" : "b", node.label), element("span.wide.muted", gist(node)),
          element("span.bad", node.references ? "not released" : "")];
}

const tree = new List($("#tree"), {
  cells: row => nodeCells(treeRows[row]),
  onChoose: row => treeRows[row].isFolder || showObject(treeRows[row]),
  empty: "The program made no object.",
});

function goToObject(object) {
  showView("objects");
  for (let node = object.holder; node; node = node.holder) node.open = true;
  drawTree(object);
}

function startObjects() {
  const onChosen = action => () => tree.chosen >= 0 && action(treeRows[tree.chosen]);
  onKeys(tree.root, {
    ArrowRight: onChosen(node => fold(node, true)),
    ArrowLeft: onChosen(node => fold(
      (node.open && node.children) || node.holder === treeRoot ? node : node.holder, false)),
    Enter: onChosen(node => fold(node, !node.open)),
  });
  buildTree();
  drawTree();
}

