"""Draws each kernel's speed against the peers as SVG: a panel for each run, a dot for each peer."""

import math
from dataclasses import dataclass
from html import escape

from harness.processes import Failure
from harness.report import name_of
from harness.results import MEAN, Run
from harness.targets import mean

NAMES_WIDTH, PANEL_WIDTH, GAP, TOP, ROW, BOTTOM = 130, 330, 50, 92, 16, 40

# The chart has its own background, since a page's theme may differ from the system's.
STYLE = """
svg { color: #1f2328; font: 12px sans-serif }
text { fill: currentColor }
line { stroke: currentColor }
.paper { fill: #fff } .stripe { fill: currentColor; opacity: .05 } .grid { opacity: .15 }
.strong { font-weight: bold }
.peer0 { fill: #0969da } .peer1 { fill: #bc4c00 } .peer2 { fill: #1a7f37 }
@media (prefers-color-scheme: dark) {
  svg { color: #e6edf3 } .paper { fill: #0d1117 }
  .peer0 { fill: #58a6ff } .peer1 { fill: #f0883e } .peer2 { fill: #3fb950 }
}
"""

Ratios = dict[str, dict[str, float]]  # by peer, then by kernel


@dataclass
class Axis:
    """Logarithmic, from one power of two to another."""
    left: float
    low: int
    high: int

    def x(self, ratio: float) -> float:
        return self.left + PANEL_WIDTH * (math.log2(ratio) - self.low) / (self.high - self.low)


def ratios_of(run: Run) -> Ratios:
    table = run.tables.get("kernels")
    columns = {peer: table.column(f"vs {peer}") for peer in run.platforms} if table else {}
    return {peer: {**column, MEAN: mean(column)[0]} for peer, column in columns.items() if column}


def row_y(index: int) -> float:
    return TOP + ROW * (index + 0.5)


def text(x: float, y: float, words: str, anchor: str = "start", strong: bool = False) -> str:
    style = ' class="strong"' if strong else ""
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def marker(x: float, y: float, peer: int) -> str:
    """Peers differ in shape too, for those who cannot tell the colours apart."""
    outlines = ["m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-5 0l5-5l5 5l-5 5z", "m-4-4h8v8h-8z"]
    return f'<path class="peer{peer % 3}" d="M{x:.1f} {y:.0f}{outlines[peer % 3]}"/>'


def grid(axis: Axis, bottom: float) -> list[str]:
    parts = []
    for power in range(axis.low, axis.high + 1):
        x, style = axis.x(2 ** power), ' class="grid"' if power else ""
        parts.append(f'<line x1="{x:.0f}" x2="{x:.0f}" y1="{TOP}" y2="{bottom}"{style}/>')
        parts += [text(x, y, f"{2 ** power:g}×", "middle") for y in (TOP - 10, bottom + 12)]
    return parts


def panel(title: str, ratios: Ratios, axis: Axis, names: list[str], peers: list[str]) -> list[str]:
    parts = [text(axis.left, 42, title, strong=True), *grid(axis, TOP + ROW * len(names))]
    for place, (peer, column) in enumerate(ratios.items()):
        x, shape = axis.left + place * PANEL_WIDTH / max(len(ratios), 2), peers.index(peer)
        parts += [marker(x + 4, 60, shape), text(x + 14, 60, f"{peer}: {column[MEAN]:.2f}×")]
        parts += [marker(axis.x(ratio), row_y(names.index(name)), shape)
                  for name, ratio in column.items()]
    return parts


def chart(runs: list[Run]) -> str:
    panels = [(name_of(run), ratios_of(run)) for run in runs if ratios_of(run)]
    if not panels:
        raise Failure("a chart needs a run that timed kernels against a peer")
    columns = [column for _, ratios in panels for column in ratios.values()]
    peers = list(dict.fromkeys(peer for _, ratios in panels for peer in ratios))
    names = sorted({name for column in columns for name in column} - {MEAN},
                   key=lambda name: (-columns[0].get(name, 0), name)) + [MEAN]
    powers = [math.log2(ratio) for column in columns for ratio in column.values()]
    low, high = math.floor(min(-1, *powers)), math.ceil(max(1, *powers))
    width = NAMES_WIDTH + len(panels) * (PANEL_WIDTH + GAP)
    height = TOP + ROW * len(names) + BOTTOM

    title = "Speed as a multiple of each peer's; right of 1× is faster"
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
             f'viewBox="0 0 {width} {height}" role="img">',
             f"<title>{title}</title>", f"<style>{STYLE}</style>",
             f'<rect class="paper" width="{width}" height="{height}"/>',
             text(12, 16, title, strong=True)]
    for index, name in enumerate(names):
        if index % 2 == 0:
            parts.append(f'<rect class="stripe" y="{TOP + ROW * index}" width="{width}" '
                         f'height="{ROW}"/>')
        parts.append(text(NAMES_WIDTH - 12, row_y(index), name, "end", strong=name == MEAN))
    for index, (heading, ratios) in enumerate(panels):
        axis = Axis(NAMES_WIDTH + index * (PANEL_WIDTH + GAP), low, high)
        parts += panel(heading, ratios, axis, names, peers)
    return "\n".join([*parts, "</svg>\n"])
