// Lays a control-flow graph out in layers, after Sugiyama, Tagawa and Toda: edges that close a
// loop are turned round, each block gets a layer below its predecessors, an edge gets a point in
// each layer that it crosses, and sweeps up and down then shorten and untangle the edges.

const BLOCK = { width: 104, height: 34 }, GAP = { x: 14, y: 26 }, SWEEPS = 6;

/** Returns the nodes in reverse postorder, and marks the edges that lead back. */
function sortNodes(nodes) {
  const order = [];
  for (const root of nodes) {
    const path = root.seen ? [] : [root];
    while (path.length) {
      const node = path.at(-1);
      node.seen ??= 0;
      const edge = node.out[node.seen++];
      if (!edge) {
        node.done = true;
        order.push(path.pop());
      } else if (edge.to.seen === undefined) {
        path.push(edge.to);
      } else {
        edge.back = !edge.to.done;
      }
    }
  }
  return order.reverse();
}

function assignLayers(nodes) {
  const layers = [];
  for (const node of sortNodes(nodes)) {
    (layers[node.layer] ??= []).push(node);
    for (const { to, back } of node.out)
      if (!back) to.layer = Math.max(to.layer, node.layer + 1);
  }
  return layers;
}

const newPoint = (layer, width) => ({ layer, width, x: 0, above: [], below: [] });

/** Gives an edge its points, from top to bottom. Edges to one block share theirs, which keeps a
 * function with many early exits narrow. */
function thread(edge, layers) {
  const [top, bottom] = edge.back ? [edge.to, edge.from] : [edge.from, edge.to];
  const shared = edge.back ? (top.returns ??= []) : (bottom.arrivals ??= []);
  edge.points = [top];
  for (let layer = top.layer + 1; layer <= bottom.layer; layer++) {
    if (layer < bottom.layer && !shared[layer]) layers[layer].push(shared[layer] = newPoint(layer, 0));
    const last = edge.points.at(-1), point = layer < bottom.layer ? shared[layer] : bottom;
    if (!last.below.includes(point)) {
      last.below.push(point);
      point.above.push(last);
    }
    edge.points.push(point);
  }
}

/** Sorts a layer by where its points want to be, and puts each as near there as the others allow:
 * points that would overlap move as one run. */
function placeLayer(layer, side) {
  for (const point of layer) {
    const pulls = point[side];
    point.wish = pulls.length ? pulls.reduce((sum, other) => sum + other.x, 0) / pulls.length : point.x;
  }
  layer.sort((a, b) => a.wish - b.wish);
  const runs = [];
  let edge = 0;
  for (const point of layer) {
    point.x = edge + point.width / 2;
    edge += point.width + GAP.x;
    const run = { points: [point], shift: point.wish - point.x };
    while (runs.length && runs.at(-1).shift > run.shift) {
      const left = runs.pop(), count = left.points.length + run.points.length;
      run.shift = (left.shift * left.points.length + run.shift * run.points.length) / count;
      run.points = left.points.concat(run.points);
    }
    runs.push(run);
  }
  for (const { points, shift } of runs)
    for (const point of points) point.x += shift;
}

/** Returns { nodes, edges, left, width, height }. A node has its middle at `x` and its top at `y`. */
function layOut(blocks) {
  const nodeOf = new Map(blocks.map(block => [block, { ...newPoint(0, BLOCK.width), block }]));
  const nodes = [...nodeOf.values()];
  for (const from of nodes) from.out = from.block.next.map(block => ({ from, to: nodeOf.get(block) }));
  const edges = nodes.flatMap(node => node.out), layers = assignLayers(nodes);
  for (const edge of edges) thread(edge, layers);
  for (let sweep = 0; sweep <= SWEEPS; sweep++)
    for (const layer of sweep % 2 ? layers.toReversed() : layers) placeLayer(layer, sweep % 2 ? "below" : "above");

  let left = 0, right = 0;
  for (const point of layers.flat()) {
    point.y = GAP.y / 2 + point.layer * (BLOCK.height + GAP.y);
    left = Math.min(left, point.x - point.width / 2 - GAP.x);
    right = Math.max(right, point.x + point.width / 2 + 2 * GAP.x);
  }
  return { nodes, edges, left, width: right - left, height: layers.length * (BLOCK.height + GAP.y) };
}

/** An edge as SVG path data. One that leads back runs upwards, beside those that lead down. */
function pathOf({ from, points, back }) {
  if (points.length === 1)
    return `M${from.x + from.width / 2} ${from.y + BLOCK.height - 8}c24 6 24 -24 0 -18`;
  const route = back ? points.toReversed() : points;
  const [enter, leave] = back ? [BLOCK.height, 0] : [0, BLOCK.height];
  const port = (point, other) =>
    point.x + point.width * (back ? 0.38 : Math.max(-0.25, Math.min(0.25, (other.x - point.x) / 400)));
  let path = `M${port(route[0], route[1])} ${route[0].y + leave}`;
  for (let i = 1; i < route.length; i++) {
    const [last, point] = [route[i - 1], route[i]], middle = (last.y + leave + point.y + enter) / 2;
    const [x0, x1] = [port(last, point), port(point, last)];
    path += `C${x0} ${middle} ${x1} ${middle} ${x1} ${point.y + enter}`;
    if (i + 1 < route.length) path += `V${point.y + leave}`;
  }
  return path;
}
