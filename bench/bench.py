"""Measure ioc against other OpenCL platforms and the machine's limits, and check the results."""

import argparse
import os
import shlex
import signal
import sys
import tempfile
from pathlib import Path

from harness import compiling, machine, overhead, speed
from harness.chart import chart
from harness.processes import Failure
from harness.report import report
from harness.results import Run, load_run, merge, write_file
from harness.setting import BENCH, Bench, Platform
from harness.targets import print_summary

MEASUREMENTS = {
    "kernels": speed.kernels,
    "peak": speed.peak,
    "bandwidth": speed.bandwidth,
    "threads": speed.threads,
    "launch": overhead.launch,
    "calls": overhead.calls,
    "idle": overhead.idle,
    "startup": overhead.startup,
    "compile": compiling.compile_time,
    "growth": compiling.growth,
}
CPU_ONLY = {"peak", "bandwidth", "threads"}
# How the names of the variables that change a platform's code or threads start.
SETTINGS = ("CL_CONFIG_", "POCL_", "IOC_CPU_")


def measurements(text: str) -> list[str]:
    names = list(MEASUREMENTS) if text == "all" else text.split(",")
    for name in names:
        if name not in MEASUREMENTS:
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(MEASUREMENTS)}")
    return names


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("kernels", nargs="*", metavar="KERNEL", help="the default is all")
    parser.add_argument("--measure", type=measurements, default=["kernels"], metavar="LIST",
                        help=f"all, or some of {','.join(MEASUREMENTS)}; the default is kernels")
    parser.add_argument("--large", action="store_true",
                        help="use the sizes meant for many cores or, with --device gpu, for a GPU")
    parser.add_argument("--peer", action="append", default=[], metavar="PATH[,NAME]",
                        help="an .icd file or a vendors folder, and how the platform's name starts")
    parser.add_argument("--peers-only", action="store_true", help="leave out ioc's runtime")
    parser.add_argument("--simd", default="", help="the instruction sets that ioc builds for")
    parser.add_argument("--arch", default="",
                        help="the GPU architecture that ioc builds for")
    parser.add_argument("--driver", metavar="PATH[,NAME]",
                        help="load ioc's binaries in this vendor's platform, not in ioc's runtime")
    parser.add_argument("--rounds", type=int, default=5,
                        help="turns for each platform (5); 0 only checks results")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--peer-device", choices=["cpu", "gpu"], help="the default is --device")
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build", help="the build tree")
    parser.add_argument("--awkward", action="store_true",
                        help="use the kernels that suit vectors badly")
    parser.add_argument("--list", action="store_true", help="name the kernels")
    parser.add_argument("--json", type=Path, metavar="FILE", help="save the run")
    parser.add_argument("--report", type=Path, nargs="+", metavar="FILE",
                        help="measure nothing, and print these saved runs as Markdown")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="with --report, draw an SVG")
    options = parser.parse_args()
    if options.rounds < 0:
        parser.error("--rounds cannot be negative")
    if options.peers_only and not options.peer:
        parser.error("--peers-only needs a --peer")
    if options.peers_only and options.driver:
        parser.error("--peers-only leaves nothing for --driver to load")
    if options.rounds == 0 and options.measure != ["kernels"]:
        parser.error("--rounds 0 times nothing, so it goes only with --measure kernels")
    if options.chart and not options.report:
        parser.error("--chart needs --report")
    if "gpu" in (options.device, options.peer_device) and CPU_ONLY & set(options.measure):
        parser.error(f"these are measured only on a CPU: {', '.join(sorted(CPU_ONLY))}")
    return options


def named_platform(option: str, device: str, ours: bool) -> Platform:
    path, _, name = option.partition(",")
    return Platform(Path(path).resolve(), name, device, ours)


def own_icd(build: Path, scratch: Path) -> Path:
    """The build's .icd file has the path that the library had before any copy or move."""
    try:
        library = Path((build / "etc/OpenCL/vendors/ioc.icd").read_text().strip()).name
    except OSError as error:
        raise Failure(f"cannot read {error.filename}: {error.strerror}") from error
    icd = scratch / "ioc.icd"
    icd.write_text(f"{build / 'lib' / library}\n")
    return icd


def choose_platforms(options: argparse.Namespace, scratch: Path) -> list[Platform]:
    platforms = []
    if options.driver:
        platforms.append(named_platform(options.driver, options.device, ours=True))
    elif not options.peers_only:
        icd = own_icd(options.build.resolve(), scratch)
        platforms.append(Platform(icd, "ioc", options.device, ours=True))
    for peer in options.peer:
        platforms.append(named_platform(peer, options.peer_device or options.device, ours=False))
    for platform in platforms:
        if not platform.vendors.exists():
            raise Failure(f"{platform.vendors} does not exist")
    return platforms


def command_line(options: argparse.Namespace, peers: list[str]) -> str:
    """How to repeat a run, without this machine's paths."""
    words = [f"{name}={shlex.quote(value)}" for name, value in sorted(os.environ.items())
             if name.startswith(SETTINGS) and "/" not in value]
    measured = "all" if options.measure == list(MEASUREMENTS) else ",".join(options.measure)
    words += ["scripts/bench", f"--measure {measured}", f"--rounds {options.rounds}"]
    words += [f"--{name} {value}" for name in ("simd", "arch", "device", "peer-device")
              if (value := getattr(options, name.replace("-", "_"))) not in ("", "cpu", None)]
    switches = {"--large": options.large, "--awkward": options.awkward,
                "--peers-only": options.peers_only, "--driver DRIVER.icd": options.driver}
    words += [switch for switch, given in switches.items() if given]
    return " ".join([*words, *(f"--peer {peer.upper()}.icd" for peer in peers), *options.kernels])


def describe_run(options: argparse.Namespace, bench: Bench) -> Run:
    platforms = {}
    for platform in bench.platforms:
        description = bench.introduce(platform)
        platforms[platform.label] = description
        print(f"{platform.label}: {description}")
    peers = [platform.label for platform in bench.platforms if not platform.ours]
    run = Run(command_line(options, peers), machine.processor(), machine.cores(),
              machine.physical_cores(), bench.probes()[0], platforms, bench.platforms[0].ours)
    print(f"machine: {run.simd}, cores: {run.cores} ({run.physical_cores} physical)")
    return run


def measure(options: argparse.Namespace, scratch: Path) -> int:
    bench = Bench(options.build.resolve(), [], options.kernels, options.simd, options.arch,
                  options.rounds, options.large, options.awkward, scratch)
    kernels = bench.kernels()
    if options.list:
        print("\n".join(kernels))
        return 0
    bench.platforms = choose_platforms(options, scratch)
    if options.json and not os.access(options.json.parent, os.W_OK):
        raise Failure(f"cannot write in {options.json.parent}")
    run = describe_run(options, bench)
    for name in options.measure:
        run.tables[name] = MEASUREMENTS[name](bench)
        if options.json:  # each time, so that a run that is cut short leaves something
            run.save(options.json)
    if options.measure != ["kernels"]:
        print_summary(run)
    return 1 if any(table.failures for table in run.tables.values()) else 0


def write_report(options: argparse.Namespace) -> int:
    runs = merge([load_run(path) for path in options.report])
    if options.chart:
        write_file(options.chart, chart(runs))
        print(f"![Each kernel's speed as a multiple of each peer's]({options.chart.name})\n")
    print(report(runs))
    return 0


def main() -> int:
    options = parse_options()
    # Unwind on a request to end, so that no worker is left stopped for ever.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(prefix="ioc-bench-") as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        try:
            return write_report(options) if options.report else measure(options, Path(scratch))
        except Failure as failure:
            print(f"bench: {failure}", file=sys.stderr)
            return 2
        except BrokenPipeError:  # the reader has seen enough; keep the last flush quiet too
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 128 + signal.SIGPIPE


if __name__ == "__main__":
    sys.exit(main())
