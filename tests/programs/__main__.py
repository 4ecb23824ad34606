"""Run real OpenCL programs on the runtime in the build tree, and check or time them."""

import argparse
import sys
import tempfile
from pathlib import Path

from .. import buildtree
from .platform import Failure, Missing, Platform
from .programs import BENCHMARKS, CHECKS


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/real-programs", description=__doc__,
                                     epilog=f"checks: {' '.join(CHECKS)}; "
                                            f"benchmarks: {' '.join(BENCHMARKS)}")
    parser.add_argument("words", nargs="*", metavar="WORD",
                        help="run only those whose names hold one of these")
    parser.add_argument("--peer", type=Path, metavar="PATH",
                        help="check the platform of this .icd file or vendors folder instead")
    parser.add_argument("--benchmark", action="store_true",
                        help="print our speeds, with the peer's and the ratios if there is one")
    parser.add_argument("--simd", choices=buildtree.runnable_sets(),
                        help="hold ioc, but not the peer, to this instruction set")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="keep logs and built kernels here; empty it when ioc or --simd changes")
    parser.add_argument("--build", type=Path, default=buildtree.ROOT / "build")
    options = parser.parse_args()
    options.names = [name for name in (BENCHMARKS if options.benchmark else CHECKS)
                     if any(word in name for word in options.words or [""])]
    if not options.names:
        parser.error("no name holds any of those words")
    if options.peer and not options.peer.exists():
        parser.error(f"there is no {options.peer}")
    return options


def platforms_for(options: argparse.Namespace, folder: Path) -> list[Platform]:
    platforms = []
    folder.mkdir(parents=True, exist_ok=True)
    if options.benchmark or not options.peer:
        icd = buildtree.write_icd(options.build, folder)
        platforms.append(Platform(icd, folder / "ioc", options.simd))
    if options.peer:
        platforms.append(Platform(options.peer.resolve(), folder / "peer"))
    for platform in platforms:
        platform.home.mkdir(exist_ok=True)
    return platforms


def check(name: str, platforms: list[Platform]) -> None:
    print(f"passed: {name}: {CHECKS[name](*platforms)}")


def benchmark(name: str, platforms: list[Platform]) -> None:
    ours, *peers = (BENCHMARKS[name](platform) for platform in platforms)
    for label, speed in ours.items():
        others = (f"  peer {peer[label]:<10.4g}  ratio {speed / peer[label]:.2f}" for peer in peers)
        print(f"{label:40}  ioc {speed:<10.4g}{''.join(others)}")


def main() -> int:
    options = parse_options()
    sys.stdout.reconfigure(line_buffering=True)
    failed = skipped = 0
    with tempfile.TemporaryDirectory() as scratch:
        platforms = platforms_for(options, (options.keep or Path(scratch)).resolve())
        for name in options.names:
            try:
                (benchmark if options.benchmark else check)(name, platforms)
            except Missing as missing:
                skipped += 1
                print(f"skipped: {name}: {missing} is not installed")
            except Failure as failure:
                failed += 1
                print(f"FAILED: {name}: {failure}")
    passed = len(options.names) - failed - skipped
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed else 0 if passed else buildtree.SKIP


if __name__ == "__main__":
    sys.exit(main())
