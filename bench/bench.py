"""Time the benchmark kernels on ioc's runtime and on other OpenCL platforms, and check them."""

import argparse
import contextlib
import os
import re
import select
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
LAUNCHES_PER_TURN = 4
PAUSE_SECONDS = 0.005
PATIENCE_SECONDS = 120


class Failure(Exception):
    """A kernel did not build, did not run, or gave a wrong result."""


@dataclass
class Platform:
    vendors: Path  # an .icd file, or a folder of them
    name: str  # how the platform's name starts
    device: str
    ours: bool = False  # whether it loads ioc's binaries
    label: str = ""

    def environment(self) -> dict[str, str]:
        return {**os.environ, "OCL_ICD_VENDORS": str(self.vendors)}


@dataclass
class Row:
    kernel: str
    local_size: str
    lanes: str = "-"
    times: list[float] = field(default_factory=list)  # milliseconds, one for each platform


def capture(command: list[str | Path], environment: dict[str, str] | None = None) -> str:
    try:
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace",
                              timeout=PATIENCE_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if done.returncode != 0:
        raise Failure(done.stdout.strip() or f"{command[0]} ended with status {done.returncode}")
    return done.stdout


class Worker:
    """One kernel on one platform, in a process that is stopped except during its turn."""

    def __init__(self, platform: Platform, command: list[str | Path]) -> None:
        self.label = platform.label
        self.process = subprocess.Popen(command, env=platform.environment(), text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def reply(self) -> str:
        assert self.process.stdout
        if not select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]:
            raise Failure(f"{self.label} did not answer in {PATIENCE_SECONDS} s")
        line: str = self.process.stdout.readline()
        if not line:
            raise Failure(f"{self.label} ended with status {self.process.wait()}")
        return line

    def await_first_launch(self) -> None:
        self.reply()
        self.process.send_signal(signal.SIGSTOP)

    def take_turn(self) -> float:
        assert self.process.stdin
        time.sleep(PAUSE_SECONDS)
        self.process.send_signal(signal.SIGCONT)
        times = []
        for _ in range(LAUNCHES_PER_TURN):
            os.write(self.process.stdin.fileno(), b"\n")
            times.append(float(self.reply()))
        self.process.send_signal(signal.SIGSTOP)
        return min(times)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


@dataclass
class Bench:
    build: Path
    platforms: list[Platform]
    targets: list[str]  # options of ioc
    rounds: int
    scratch: Path

    def host(self, *operands: str | Path) -> list[str | Path]:
        return [self.build / "bench" / "bench-host", *operands]

    def introduce(self, platform: Platform) -> None:
        description = capture(self.host("describe", platform.name, platform.device),
                              platform.environment())
        name, device = description.splitlines()[-2:]
        word = "ioc" if platform.ours else re.sub(r"\W.*", "", name) or "peer"
        taken = any(other.label == word for other in self.platforms)
        platform.label = f"{word}{self.platforms.index(platform) + 1}" if taken else word
        print(f"{platform.label}: {name}, {device}")

    def compile(self, row: Row, source: Path, device: str) -> Path:
        binary = self.scratch / "kernel.ir"
        options = [f"-device={device}", f"-input={source}", f"-ir={binary}", *self.targets]
        log = capture([self.build / "bin" / "ioc", *options])
        if device == "cpu":
            widths = re.findall(r"was successfully vectorized \((\d+)\)", log)
            if not widths or "was not vectorized" in log:
                reason = re.search(r".*was not vectorized.*\n?.*", log)
                raise Failure(reason[0] if reason else f"not vectorised:\n{log.strip()}")
            row.lanes = widths[-1]
        return binary

    def results(self, platform: Platform) -> Path:
        return self.scratch / f"{platform.label}.results"

    def start(self, row: Row, platform: Platform) -> Worker:
        command, program = "run-source", HERE / "kernels" / f"{row.kernel}.cl"
        if platform.ours:
            command, program = "run-binary", self.compile(row, program, platform.device)
        return Worker(platform, self.host(command, row.kernel, platform.name, platform.device,
                                          program, self.results(platform)))

    def check(self, kernel: str) -> None:
        reference = self.scratch / "reference"
        capture(self.host("reference", kernel, reference))
        first = self.platforms[0]
        pairs = [(platform, "the C reference", reference) for platform in self.platforms]
        pairs += [(platform, first.label, self.results(first)) for platform in self.platforms[1:]]
        for platform, name, expected in pairs:
            try:
                capture(self.host("compare", kernel, self.results(platform), expected))
            except Failure as difference:
                raise Failure(f"{platform.label} differs from {name}: {difference}") from None

    def measure(self, row: Row) -> None:
        with contextlib.ExitStack() as cleanup:
            workers = []
            for platform in self.platforms:
                workers.append(self.start(row, platform))
                cleanup.callback(workers[-1].close)
                workers[-1].await_first_launch()
            self.check(row.kernel)
            rounds = [[worker.take_turn() for worker in workers] for _ in range(self.rounds)]
            row.times = [min(times) for times in zip(*rounds)]


def print_line(kernel: str, local_size: str, lanes: str, cells: list[str]) -> None:
    columns = "".join(f"{cell:>13}" for cell in cells)
    print(f"{kernel:<17}{local_size:>8}{lanes:>7}{columns}", flush=True)


def speedups(row: Row) -> list[float]:
    return [peer / row.times[0] for peer in row.times[1:]]


def figures(numbers: list[float], platforms: list[Platform]) -> list[str]:
    """Formats each platform's time, and the ratios that follow them."""
    places = [4 if platform.device == "gpu" else 2 for platform in platforms]
    return [f"{number:.{digits}f}" for number, digits in zip(numbers, places + [2] * len(places))]


def report(bench: Bench, rows: list[Row]) -> int:
    """Measures and prints each row. Returns the number that failed."""
    labels = [platform.label for platform in bench.platforms]
    headings = [f"{label} ms" for label in labels] + [f"vs {label}" for label in labels[1:]]
    print()
    print_line("kernel", "local", "lanes", headings if bench.rounds else ["result"])
    passed = []
    for row in rows:
        try:
            bench.measure(row)
        except Failure as failure:
            print(f"{row.kernel:<17}FAILED: {failure}", flush=True)
            continue
        passed.append(row)
        cells = figures(row.times + speedups(row), bench.platforms)
        print_line(row.kernel, row.local_size, row.lanes, cells or ["right"])
    if passed and bench.rounds:
        columns = zip(*(row.times + speedups(row) for row in passed))
        means = [statistics.geometric_mean(column) for column in columns]
        print_line("geometric mean", "", "", figures(means, bench.platforms))
    print(f"\n{len(passed)} of {len(rows)} kernels passed")
    return len(rows) - len(passed)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("kernels", nargs="*", metavar="KERNEL", help="the default is all")
    parser.add_argument("--peer", action="append", default=[], metavar="PATH[,NAME]",
                        help="an .icd file or a vendors folder, and how the platform's name starts")
    parser.add_argument("--peers-only", action="store_true", help="leave out ioc's runtime")
    parser.add_argument("--simd", help="the instruction sets that ioc builds for")
    parser.add_argument("--arch", help="the GPU architecture that ioc builds for")
    parser.add_argument("--driver", metavar="PATH[,NAME]",
                        help="load ioc's binaries in this vendor's platform, not in ioc's runtime")
    parser.add_argument("--rounds", type=int, default=5,
                        help="turns for each platform (5); 0 only checks results")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--peer-device", choices=["cpu", "gpu"], help="the default is --device")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="the build tree")
    parser.add_argument("--list", action="store_true", help="name the kernels")
    options = parser.parse_args()
    if options.rounds < 0:
        parser.error("--rounds cannot be negative")
    if options.peers_only and not options.peer:
        parser.error("--peers-only needs a --peer")
    if options.peers_only and options.driver:
        parser.error("--peers-only leaves nothing for --driver to load")
    return options


def named_platform(option: str, device: str, ours: bool) -> Platform:
    path, _, name = option.partition(",")
    return Platform(Path(path).resolve(), name, device, ours)


def choose_platforms(options: argparse.Namespace) -> list[Platform]:
    platforms = []
    if options.driver:
        platforms.append(named_platform(options.driver, options.device, ours=True))
    elif not options.peers_only:
        icd = options.build.resolve() / "etc/OpenCL/vendors/ioc.icd"
        platforms.append(Platform(icd, "ioc", options.device, ours=True))
    for peer in options.peer:
        platforms.append(named_platform(peer, options.peer_device or options.device, ours=False))
    for platform in platforms:
        if not platform.vendors.exists():
            raise Failure(f"{platform.vendors} does not exist")
    return platforms


def choose_rows(bench: Bench, names: list[str]) -> list[Row]:
    local_sizes = dict(line.split() for line in capture(bench.host("list")).splitlines())
    for name in names:
        if name not in local_sizes:
            raise Failure(f"there is no kernel named {name}; --list names them")
    return [Row(name, local_sizes[name]) for name in names or local_sizes]


def run(options: argparse.Namespace, scratch: Path) -> int:
    targets = [f"-{name}={value}" for name, value in (("simd", options.simd), ("arch", options.arch))
               if value]
    bench = Bench(options.build.resolve(), [], targets, options.rounds, scratch)
    rows = choose_rows(bench, options.kernels)
    if options.list:
        print("\n".join(row.kernel for row in rows))
        return 0
    bench.platforms = choose_platforms(options)
    for platform in bench.platforms:
        bench.introduce(platform)
    return 1 if report(bench, rows) else 0


def main() -> int:
    options = parse_options()
    # Unwind on a request to end, so that no worker is left stopped for ever.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(prefix="ioc-bench-") as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        try:
            return run(options, Path(scratch))
        except Failure as failure:
            print(f"bench: {failure}", file=sys.stderr)
            return 2


if __name__ == "__main__":
    sys.exit(main())
