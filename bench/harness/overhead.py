"""What a runtime costs around its kernels: for each launch, in other calls, when idle, and at start-up."""

from pathlib import Path
from typing import Union

from harness.processes import Command, best_times, ready_workers, run, run_uncached
from harness.results import Cells, Table
from harness.setting import BENCH, Bench, source_of

# A runtime may run an empty kernel without waking its threads, but not this one.
BEFORE_IDLING = "mandelbrot"


def launch(bench: Bench) -> Table:
    def measure(name: str) -> Cells:
        with ready_workers(bench.launchers(name, BENCH / "empty.cl")) as workers:
            return bench.compared("us", [1e3 * time for time in best_times(workers, bench.rounds)])

    return Table("Enqueue and finish of an empty kernel", "launch").fill(
        ["one_item", "many_groups"], measure)


def calls(bench: Bench) -> Table:
    spirv = bench.scratch / "number.spv"
    run(Command("ioc", [bench.build / "bin" / "ioc", BENCH / "calls" / "number.cl",
                        f"-spirv64={spirv}"]))
    rows = {}
    for name, *sizes in map(str.split, run(bench.host("list-calls")).output.splitlines()):
        for size in sizes:
            amount = f"{int(size) >> 20}M" if int(size) >> 20 else f"{int(size) >> 10}K"
            rows[f"{name} {amount}" if len(sizes) > 1 else name] = [name, size]

    def measure(row: str) -> Cells:
        commands = [bench.host_on(platform, ["call", *rows[row]], spirv)
                    for platform in bench.platforms]
        with ready_workers(commands) as workers:
            return bench.compared("us", [1e3 * time for time in best_times(workers, bench.rounds)])

    return Table("Other calls, with a wait for each to finish", "call").fill(
        rows, measure).add_means()


def idle(bench: Bench) -> Table:
    def measure(name: str) -> Cells:
        commands = [bench.host_on(platform, ["idle", name],
                                  bench.program(platform, source_of(name)),
                                  bench.results(platform.label)) for platform in bench.platforms]
        with ready_workers(commands) as workers:
            return bench.each("ms", best_times(workers, bench.few_rounds()))

    return Table("Processor time in the half second after a launch").fill([BEFORE_IDLING], measure)


def startup(bench: Bench) -> Table:
    def measure(name: str) -> Cells:
        programs = [bench.program(platform, source_of(name)) for platform in bench.platforms]

        def command(index: int, checked: bool) -> Command:
            platform = bench.platforms[index]
            results: Union[str, Path] = bench.results(platform.label) if checked else ""
            return bench.host_on(platform, ["start-up", name], programs[index], results)

        rounds = [[run_uncached(command(index, turn == 0)).figures()
                   for index in range(len(programs))] for turn in range(bench.few_rounds())]
        bench.check(name, [platform.label for platform in bench.platforms])
        opening, first = zip(*(map(min, zip(*turns)) for turns in zip(*rounds)))
        return {**bench.compared("ms", first), **bench.each("open ms", opening)}

    return Table("From creating the program to the first result").fill(
        bench.kernels(), measure).add_means()
