"""The project's targets for speed, and whether a run meets them."""

import statistics
from dataclasses import dataclass
from typing import Callable, Optional

from harness.results import Run

Column = dict[str, float]
Figure = tuple[float, str]  # and the row that it is from


def mean(column: Column) -> Figure:
    return statistics.geometric_mean(column.values()), ""


def least(column: Column) -> Figure:
    return min((figure, name) for name, figure in column.items())


def most(column: Column) -> Figure:
    return max((figure, name) for name, figure in column.items())


@dataclass
class Target:
    text: str
    table: str
    heading: str
    pick: Callable[[Column], Figure]
    bound: float  # a ceiling for the most, and otherwise a floor
    row: Optional[str] = None  # the only one that counts


def targets(cores: int) -> list[Target]:
    return [
        Target("Kernels against Intel, mean", "kernels", "vs Intel", mean, 1.5),
        Target("Kernels against PoCL, mean", "kernels", "vs PoCL", mean, 3),
        Target("Kernels against Intel, worst", "kernels", "vs Intel", least, 0.9),
        *(Target(f"{name}, % of the FMA peak", "peak", "ioc %", least, 50, name)
          for name in ("nbody", "nbody_tiled", "matmul_tiled")),
        *(Target(f"{name}, % of the bandwidth", "bandwidth", "ioc %", least, 90, name)
          for name in ("saxpy", "triad4")),
        Target(f"Speed-up on {cores} cores, worst", "threads", "ioc gain", least, 13 / 16 * cores),
        Target("Empty launch against Intel, worst", "launch", "vs Intel", least, 1),
        # Threads may spin for a moment before they sleep.
        Target("Idle processor time, ms in 500", "idle", "ioc ms", most, cores),
        Target("Start-up against Intel, mean", "startup", "vs Intel", mean, 50),
        Target("Start-up against Intel, worst", "startup", "vs Intel", least, 50),
        Target("Compile time against Intel, worst", "compile", "vs Intel", least, 1),
        Target("Compiler's memory, MB", "compile", "ioc MB", most, 200),
        Target("Ten times the kernel: time", "growth", "time ratio", most, 15),
        Target("Ten times the kernel: memory", "growth", "memory ratio", most, 15),
    ]


def judge(target: Target, run: Run) -> tuple[str, str]:
    """Returns the figure and the verdict. A row that failed misses its targets."""
    table = run.tables.get(target.table)
    if not table or not run.ours:
        return "", "not measured"
    failed = [name for name in table.failures if target.row in (None, name)]
    if failed:
        return f"{failed[0]} failed", "missed"
    column = {name: figure for name, figure in table.column(target.heading).items()
              if target.row in (None, name)}
    if not column:
        return "", "not measured"
    figure, row = target.pick(column)
    met = figure <= target.bound if target.pick is most else figure >= target.bound
    where = f" ({row})" if row and len(column) > 1 else ""
    return f"{figure:.2f}{where}", "met" if met else "missed"


def summary(run: Run) -> list[list[str]]:
    """Headings, and then a row for each target."""
    rows = [[target.text, f"at {'most' if target.pick is most else 'least'} {target.bound:.3g}",
             *judge(target, run)] for target in targets(run.cores)]
    return [["target", "bound", "measured", "verdict"], *rows]


def print_summary(run: Run) -> None:
    print()
    for text, bound, figure, verdict in summary(run):
        print(f"{text:<37}{bound:<15}{figure:<27}{verdict}")
    print("\nscripts/real-programs --benchmark measures other people's programs.")
