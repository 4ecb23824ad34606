"""The time and memory that a build takes, and how they grow with the kernel."""

from pathlib import Path
from typing import Callable

from harness import generated
from harness.processes import Outcome, run_uncached
from harness.results import Cells, Table
from harness.setting import Bench, Platform, source_of


def build(bench: Bench, platform: Platform, source: Path) -> Outcome:
    """For ioc the time is of its whole process; for a peer, of the calls that build."""
    if platform.ours:
        return run_uncached(bench.ioc(source))
    outcome = run_uncached(bench.host_on(platform, ["build"], source))
    outcome.milliseconds = outcome.figures()[0]
    return outcome


def costs(bench: Bench, builds: list[tuple[Platform, Path]]) -> tuple[list[float], list[float]]:
    """The least time and the most memory of each build, with the builds taking turns."""
    rounds = [[build(bench, *pair) for pair in builds] for _ in range(bench.few_rounds())]
    return ([min(outcome.milliseconds for outcome in turns) for turns in zip(*rounds)],
            [max(outcome.megabytes for outcome in turns) for turns in zip(*rounds)])


def compile_time(bench: Bench) -> Table:
    def measure(name: str) -> Cells:
        times, memory = costs(bench, [(platform, source_of(name)) for platform in bench.platforms])
        return {**bench.compared("ms", times), **bench.each("MB", memory)}

    return Table("Time and peak memory of a build", places=0).fill(
        bench.kernels(), measure).add_means()


def growth(bench: Bench) -> Table:
    def write(shape: Callable[[int], str], size: int) -> Path:
        path = bench.scratch / f"{shape.__name__}{size}.cl"
        path.write_text(shape(size))
        return path

    def measure(name: str) -> Cells:
        shape, size = generated.SHAPES[name]
        times, memory = costs(bench, [(bench.platforms[0], write(shape, count))
                                      for count in (size, 10 * size)])
        return {"count": f"{size}, {10 * size}", "short ms": times[0], "long ms": times[1],
                "time ratio": times[1] / times[0], "short MB": memory[0], "long MB": memory[1],
                "memory ratio": memory[1] / memory[0]}

    return Table("Growth of a build, for a kernel with ten times as many", "of", places=0).fill(
        generated.SHAPES, measure)
