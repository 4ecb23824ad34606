"""Turns saved runs into Markdown."""

from harness.results import MEAN, Run, Table
from harness.targets import summary

SET_NAMES = {"sse42": "SSE4.2", "avx": "AVX", "avx2": "AVX2", "avx512": "AVX-512"}
# Their rows differ little, so the page has only the quickest, the slowest and the mean.
ABRIDGED = {"startup", "compile"}


def name_of(run: Run) -> str:
    return f"{SET_NAMES.get(run.simd, run.simd)}, {run.cores} core{'s' * (run.cores > 1)}"


def markdown(rows: list[list[str]], alignment: str) -> str:
    """The first row is the headings. `alignment` is of every column but the first."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    lines.insert(1, "|---" + f"|{alignment}" * (len(rows[0]) - 1) + "|")
    return "\n".join(lines)


def figures(name: str, table: Table, first_label: str) -> str:
    names = list(table.rows)
    if name in ABRIDGED and len(names) > 2:
        column = table.column(f"{first_label} ms")
        ordered = sorted(column, key=column.__getitem__)
        names = [ordered[0], ordered[-1]]
    rows = [(f"`{row}`", table.rows[row]) for row in names]
    if table.means:
        rows.append((f"{MEAN} of {len(table.rows)}", table.means))
    headings = table.headings()
    return markdown([[table.subject, *headings],
                     *([label, *(table.text(cells, heading) for heading in headings)]
                       for label, cells in rows)], "--:")


def section(run: Run) -> list[str]:
    peers = [f"- {label}: {text}" for label, text in list(run.platforms.items())[run.ours:]]
    parts = [f"## {name_of(run)}", f"{run.processor}; physical cores: {run.physical_cores}.",
             "\n".join(peers), f"```sh\n{run.command}\n```"]
    measured = [row for row in summary(run) if row[-1] != "not measured"]
    if len(measured) > 1:
        parts.append(markdown(measured, "---"))
    for name, table in run.tables.items():
        if table.rows:
            parts += [f"### {table.title}", figures(name, table, next(iter(run.platforms)))]
        if table.failures:
            parts.append(f"Failed: {', '.join(f'`{row}`' for row in table.failures)}.")
    return [part for part in parts if part]


def report(runs: list[Run]) -> str:
    return "\n\n".join(part for run in runs for part in section(run))
