"""The platforms and the build under test, and the steps that every measurement shares."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Sequence, Union

from harness.processes import Command, Failure, best_times, ready_workers, run
from harness.results import Cells

BENCH = Path(__file__).resolve().parent.parent


@dataclass
class Platform:
    vendors: Path  # an .icd file, or a folder of them
    name: str  # how the platform's name starts
    device: str
    ours: bool = False  # whether it loads ioc's binaries
    label: str = ""


@dataclass
class Kernel:
    """A row of tables/, as benchmark.h describes it."""
    local_size: str
    flops: int
    bytes: int
    footprint: int
    scales: int


def source_of(kernel: str) -> Path:
    return BENCH / "kernels" / f"{kernel}.cl"


@dataclass
class Bench:
    build: Path
    platforms: list[Platform]
    names: list[str]  # of the kernels asked for; empty for all
    simd: str
    arch: str
    rounds: int
    large: bool
    awkward: bool
    scratch: Path
    lanes: str = "-"  # of the kernel compiled last

    def at_large_sizes(self) -> "Bench":
        return replace(self, large=True)

    def is_on_gpu(self) -> bool:
        return bool(self.platforms) and self.platforms[0].device == "gpu"

    def few_rounds(self) -> int:
        """For what takes a fresh process or half a second each time."""
        return min(self.rounds, 3)

    def host(self, *operands: Union[str, Path]) -> Command:
        name = f"bench-host-{'gpu' if self.is_on_gpu() else 'large'}" if self.large else "bench-host"
        return Command(name, [self.build / "bench" / name, *operands])

    def host_on(self, platform: Platform, before: list[str], *after: Union[str, Path]) -> Command:
        command = self.host(*before, platform.name, platform.device, *after)
        return Command(platform.label or command.label, command.words,
                       {"OCL_ICD_VENDORS": str(platform.vendors)})

    def introduce(self, platform: Platform) -> str:
        """Gives a platform its label, and returns its description."""
        name, device = run(self.host_on(platform, ["describe"])).output.splitlines()[-2:]
        word = "ioc" if platform.ours else re.sub(r"\W.*", "", name) or "peer"
        if name.startswith("Portable Computing Language") and not platform.ours:
            word = "PoCL"
        taken = any(other.label == word for other in self.platforms)
        platform.label = f"{word}{self.platforms.index(platform) + 1}" if taken else word
        return f"{name}, {device}"

    def listed(self, verb: str) -> dict[str, Kernel]:
        rows = map(str.split, run(self.host(verb)).output.splitlines())
        return {name: Kernel(local, *map(int, facts)) for name, local, *facts in rows}

    def kernels(self) -> dict[str, Kernel]:
        known = self.listed("list-awkward" if self.awkward else "list")
        for name in self.names:
            if name not in known:
                raise Failure(f"there is no kernel named {name}; --list names them")
        return {name: known[name] for name in self.names or known}

    def probes(self) -> tuple[str, list[str]]:
        """The best of the chosen instruction sets that this machine runs, and its probes."""
        sets = [line.split() for line in run(self.host("probes")).output.splitlines()]
        chosen = [words for words in sets if words[0] in self.simd.split(",")]
        name, *probes = (chosen or sets)[-1]
        return name, probes

    def probe(self, name: str, footprint: int = 0) -> Command:
        command = self.host("probe", self.probes()[0], name, str(footprint))
        return replace(command, label=f"the probe {name}")

    def binary(self) -> Path:
        return self.scratch / "kernel.ir"

    def ioc(self, source: Path) -> Command:
        options = {"device": self.platforms[0].device, "input": source, "ir": self.binary(),
                   "simd": self.simd, "arch": self.arch}
        # Our runtime needs the container, which has a GPU kernel's other forms.
        form = ["-container"] if self.is_on_gpu() and self.platforms[0].name == "ioc" else []
        return Command("ioc", [self.build / "bin" / "ioc", *form,
                               *(f"-{name}={value}" for name, value in options.items() if value)])

    def program(self, platform: Platform, source: Path) -> Path:
        """What a platform is given to run: ioc's binary, or else the source."""
        if not platform.ours:
            return source
        outcome = run(self.ioc(source))
        if platform.device == "cpu" and source.parent.name == "kernels":
            self.lanes = lanes_in(outcome.output + outcome.errors)
        return self.binary()

    def results(self, label: str) -> Path:
        return self.scratch / f"{label}.results"

    def launcher(self, platform: Platform, kernel: str, program: Path) -> Command:
        verb = "run-binary" if platform.ours else "run-source"
        return self.host_on(platform, [verb, kernel], program, self.results(platform.label))

    def launchers(self, kernel: str, source: Path) -> list[Command]:
        return [self.launcher(platform, kernel, self.program(platform, source))
                for platform in self.platforms]

    def check(self, kernel: str, labels: list[str]) -> None:
        run(self.host("reference", kernel, self.results("the C reference")))
        pairs = [(label, "the C reference") for label in labels]
        pairs += [(label, labels[0]) for label in labels[1:]]
        for label, other in pairs:
            try:
                run(self.host("compare", kernel, self.results(label), self.results(other)))
            except Failure as difference:
                raise Failure(f"{label} differs from {other}: {difference}") from None

    def race(self, kernel: str, launchers: list[Command],
             probes: Sequence[Command] = ()) -> list[float]:
        """Checks what each launcher computes. Returns the best time of each, then of each probe."""
        with ready_workers([*launchers, *probes]) as workers:
            self.check(kernel, [launcher.label for launcher in launchers])
            return best_times(workers, self.rounds)

    def each(self, unit: str, figures: Sequence[float]) -> Cells:
        return {f"{platform.label} {unit}": figure
                for platform, figure in zip(self.platforms, figures)}

    def compared(self, unit: str, times: Sequence[float]) -> Cells:
        """Each platform's time, and then each peer's divided by the first's."""
        ratios = {f"vs {peer.label}": time / times[0]
                  for peer, time in zip(self.platforms[1:], times[1:])}
        return {**self.each(unit, times), **ratios}


def lanes_in(log: str) -> str:
    widths: list[str] = re.findall(r"was successfully vectorized \((\d+)\)", log)
    if "so it is faster as it is" in log:  # the cost model's choice
        return "1"
    if not widths or "was not vectorized" in log:
        reason = re.search(r".*was not vectorized.*\n?.*", log)
        raise Failure(reason[0] if reason else f"not vectorised:\n{log.strip()}")
    return widths[-1]
