"""Compare the vector and one-lane results of random kernels, bit for bit."""

import argparse
import itertools
import json
import os
import random
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import buildtree
from . import grids
from .compare import Failure, Outcome, Way, compare, reduce
from .kernel import Kernel, generate, source

BATCH = 5  # this many seeds in a row share an instruction set, a lane count and a call of ioc
LANE_COUNTS = [4, 8, 16, 32, 64]
LEAST_VECTORISED = 0.8


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/random-kernels", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed (0)")
    parser.add_argument("--count", type=int, default=100, help="the number of kernels (100)")
    parser.add_argument("--grids", dest="generate", action="store_const", const=grids.generate,
                        default=generate, help="make tiled kernels, stencils and products")
    parser.add_argument("--simd", choices=list(buildtree.INSTRUCTION_SETS),
                        help="the default depends on the seed")
    parser.add_argument("--lanes", type=int, choices=[0, *LANE_COUNTS],
                        help="0 leaves it to ioc; the default depends on the seed")
    parser.add_argument("--peer", type=Path, action="append", default=[], metavar="PATH",
                        help="also compare with the platform of this .icd file or vendors folder")
    parser.add_argument("--peers-only", action="store_true",
                        help="compare peers with one another, to test the generator")
    parser.add_argument("--reduce", action="store_true", help="shrink each failing kernel")
    parser.add_argument("--print", action="store_true", help="print the kernels and run nothing")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--build", type=Path, default=buildtree.ROOT / "build",
                        help="the build tree, which may be a copy from another machine")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="where failing kernels go (BUILD/random-failures)")
    options = parser.parse_args()
    if options.seed < 0 or options.count < 1 or options.jobs < 1:
        parser.error("--seed cannot be negative, and --count and --jobs must be positive")
    if options.peers_only and len(options.peer) < 2:
        parser.error("--peers-only needs two peers")
    return options


class Tester:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.sets = buildtree.runnable_sets()
        self.icd = None if options.peers_only else buildtree.write_icd(options.build, scratch)
        self.peers = [Way(f"peer {number}", path.resolve(strict=True))
                      for number, path in enumerate(options.peer, 1)]

    def settings(self, seed: int) -> tuple[str, int]:
        dice = random.Random(seed // BATCH)
        lanes, simd = dice.choice([0, 0, 0, *LANE_COUNTS]), dice.choice(self.sets)
        return self.options.simd or simd, lanes if self.options.lanes is None else self.options.lanes

    def ways(self, seed: int) -> list[Way]:
        if not self.icd:
            return self.peers
        ioc, (simd, lanes) = self.options.build.resolve() / "bin" / "ioc", self.settings(seed)
        return [Way("one-lane", self.icd, ioc, simd, 1), Way("vector", self.icd, ioc, simd, lanes),
                *self.peers]

    def test(self, seeds: list[int]) -> Outcome:
        ways = self.ways(seeds[0])
        outcome = compare([self.options.generate(seed) for seed in seeds], ways)
        if self.options.reduce:
            for kernel, failure in outcome.failures:
                reduce(kernel, ways, failure.kind, kernel.tree)
        return outcome

    def report(self, kernel: Kernel, failure: Failure) -> None:
        folder = self.options.keep or self.options.build / "random-failures"
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{kernel.name}.cl"
        path.write_text(source([kernel]))
        path.with_suffix(".json").write_text(json.dumps([kernel.launch]))
        simd, lanes = self.settings(kernel.seed)
        kind = "" if self.options.generate is generate else "--grids "
        print(f"FAILED {kind}--seed {kernel.seed} --count 1 --simd {simd} --lanes {lanes}: "
              f"{failure}\n  kept as {path}", flush=True)

    def run(self, seeds: range) -> int:
        batches = [list(batch) for _, batch in itertools.groupby(seeds, lambda s: s // BATCH)]
        failed = vectorised = 0
        with ThreadPoolExecutor(self.options.jobs) as pool:
            for number, outcome in enumerate(pool.map(self.test, batches), 1):
                for kernel, failure in outcome.failures:
                    self.report(kernel, failure)
                failed += len(outcome.failures)
                vectorised += outcome.vectorised
                if number % 50 == 0:
                    print(f"up to seed {batches[number - 1][-1]}: {failed} failed", flush=True)
        print(f"{len(seeds)} kernels from seed {seeds[0]}: {failed} failed, {vectorised} vectorised")
        # A single seed may rightly stay at one lane.
        if self.icd and len(seeds) >= 20 and vectorised < LEAST_VECTORISED * len(seeds):
            print(f"FAILED: fewer than {LEAST_VECTORISED:.0%} were vectorised")
            return 1
        return 1 if failed else 0


def main() -> int:
    options = parse_options()
    seeds = range(options.seed, options.seed + options.count)
    if options.print:
        print(source([options.generate(seed) for seed in seeds]), end="")
        return 0
    if (options.simd or "sse42") not in buildtree.runnable_sets():
        print(f"skipped: this processor cannot run {options.simd or 'sse42'}")
        return buildtree.SKIP
    with tempfile.TemporaryDirectory(prefix="ioc-random-") as scratch:
        try:
            return Tester(options, Path(scratch)).run(seeds)
        except OSError as error:
            print(f"random-kernels: {error}", file=sys.stderr)
            return 2


if __name__ == "__main__":
    sys.exit(main())
