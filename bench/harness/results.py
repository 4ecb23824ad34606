"""The figures of a run: printed as they come, saved, and loaded again."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Callable, Iterable, Union

from harness.processes import Failure

Cells = dict[str, Union[float, str]]  # by column
MEAN = "geometric mean"
NARROW_COLUMNS = {"local": 8, "lanes": 7}


@dataclass
class Table:
    title: str
    subject: str = "kernel"  # the heading of the rows' names
    places: int = 2  # of a time in milliseconds
    rows: dict[str, Cells] = field(default_factory=dict)
    means: Cells = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def headings(self) -> list[str]:
        return list(next(iter(self.rows.values()), {}))

    def column(self, heading: str) -> dict[str, float]:
        cells = {name: row.get(heading) for name, row in self.rows.items()}
        return {name: cell for name, cell in cells.items() if isinstance(cell, (int, float))}

    def text(self, cells: Cells, heading: str) -> str:
        cell = cells.get(heading, "")
        if isinstance(cell, str):
            return cell
        if heading.endswith(("%", "MB", "/s")):
            return f"{cell:.0f}"
        return f"{cell:.{self.places if heading.endswith(' ms') else 2}f}"

    def print_row(self, name: str, cells: Cells) -> None:
        widths = {heading: NARROW_COLUMNS.get(heading, max(13, len(heading) + 2))
                  for heading in self.headings()}
        texts = (self.text(cells, heading).rjust(width) for heading, width in widths.items())
        print(f"{name:<17}{''.join(texts)}", flush=True)

    def add(self, name: str, cells: Cells) -> None:
        self.rows[name] = cells
        if len(self.rows) == 1:
            self.print_row(self.subject, {heading: heading for heading in cells})
        self.print_row(name, cells)

    def fill(self, names: Iterable[str], measure: Callable[[str], Cells]) -> "Table":
        print(f"\n{self.title}", flush=True)
        for name in names:
            try:
                self.add(name, measure(name))
            except Failure as failure:
                self.failures[name] = str(failure)
                print(f"{name:<17}FAILED: {failure}", flush=True)
        return self

    def add_means(self) -> "Table":
        self.means = {heading: statistics.geometric_mean(self.column(heading).values())
                      for heading in self.headings() if self.column(heading)}
        if self.means:
            self.print_row(MEAN, self.means)
        return self


@dataclass
class Run:
    command: str
    processor: str
    cores: int
    physical_cores: int
    simd: str
    platforms: dict[str, str]  # a description for each label; the first is what ratios are about
    ours: bool  # whether the first loads ioc's binaries
    tables: dict[str, Table] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        write_file(path, json.dumps(asdict(self), indent=1) + "\n")


def write_file(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from error


def load_run(path: Path) -> Run:
    try:
        saved = json.loads(path.read_text())
        tables = {name: Table(**table) for name, table in saved.pop("tables").items()}
        return Run(**saved, tables=tables)
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise Failure(f"{path} is not a run that --json saved") from error


def merge(runs: list[Run]) -> list[Run]:
    """Joins the runs of one machine and instruction set. A later table replaces an earlier."""
    merged: dict[tuple[str, int, str, bool], Run] = {}
    for run in runs:
        first = merged.setdefault((run.processor, run.cores, run.simd, run.ours), run)
        if first is not run:
            first.command += f"\n{run.command}"
            first.platforms.update(run.platforms)
            first.tables.update(run.tables)
    return list(merged.values())
