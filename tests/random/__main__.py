"""Compare ioc's results for random kernels with an independent oracle's, bit for bit."""

import argparse
import itertools
import json
import math
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from .. import buildtree
from . import clsmith, grids, plain
from .compare import CLANG, FORMS, Failure, Ioc, Oracle, Outcome, Peer, compare, reduce
from .kernel import Kernel, generate, source

BATCH = 5  # this many seeds in a row share their settings and a call of ioc
LANE_COUNTS = [1, 4, 8, 16, 32, 64]
BUILD_PATIENCE = 12  # times that for a launch
LEAST_VECTORISED = 0.7
TOO_SLOW, INVALID = "too slow for the oracle", "refused by the oracle"


@dataclass(frozen=True)
class Settings:
    """What a seed chooses beside its kernel. The option of the same name overrides each."""

    family: str
    std: str
    form: str
    simd: str
    lanes: int


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/random-kernels", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed (0)")
    parser.add_argument("--count", type=int, default=100, help="the number of kernels (100)")
    parser.add_argument("--clsmith", type=Path, metavar="DIR",
                        help="take each kernel from DIR/SEED.cl, which CLSmith wrote")
    chosen = parser.add_argument_group("settings, which otherwise depend on the seed")
    chosen.add_argument("--family", choices=["general", "grids", "plain"])
    chosen.add_argument("--std", choices=["CL1.2", "CL3.0"])
    chosen.add_argument("--form", choices=list(FORMS), help="what ioc builds from")
    chosen.add_argument("--simd", choices=list(buildtree.INSTRUCTION_SETS))
    chosen.add_argument("--lanes", type=int, choices=[0, *LANE_COUNTS], help="0 leaves it to ioc")
    parser.add_argument("--peer", type=Path, action="append", default=[], metavar="PATH",
                        help="also test the platform of this .icd file or vendors folder")
    parser.add_argument("--peers-only", action="store_true",
                        help="leave ioc out, to test the generator and the oracle")
    parser.add_argument("--most-items", type=int, default=sys.maxsize, metavar="N",
                        help="skip launches of more work-items, as a slow peer needs")
    parser.add_argument("--reduce", action="store_true", help="shrink each failing kernel")
    parser.add_argument("--print", action="store_true", help="print the kernels and run nothing")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--patience", type=int, default=20, metavar="SECONDS",
                        help=f"for a launch (20); a build has {BUILD_PATIENCE} times as long")
    parser.add_argument("--stop-after", type=float, default=float("inf"), metavar="SECONDS",
                        help="start no kernel after this long")
    parser.add_argument("--build", type=Path, default=buildtree.ROOT / "build",
                        help="the build tree, which may be a copy from another machine")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="where failing kernels go (BUILD/random-failures)")
    options = parser.parse_args()
    if options.seed < 0 or min(options.count, options.jobs, options.patience) < 1:
        parser.error("--seed cannot be negative; --count, --jobs and --patience must be positive")
    if options.peers_only and not options.peer:
        parser.error("--peers-only needs a peer")
    if (options.form, options.std) == ("spir", "CL3.0"):
        parser.error("SPIR cannot hold OpenCL C 3.0")
    return options


def batch_of(options: argparse.Namespace, seed: int) -> int:
    return seed if options.clsmith else seed // BATCH


def settings(options: argparse.Namespace, seed: int) -> Settings:
    dice = random.Random(batch_of(options, seed))
    # Mostly ioc chooses the width, since its other plans follow from that choice.
    drawn = Settings(family=dice.choice(["general"] * 5 + ["grids", "plain"] * 2),
                     std=dice.choice(["CL1.2", "CL3.0"]),
                     form=dice.choice(["source", "source", "spirv", "spir"]),
                     lanes=dice.choice([0] * 12 + [1, *LANE_COUNTS]),
                     simd=dice.choice(buildtree.runnable_sets() or ["sse42"]))
    if options.clsmith or (options.form or drawn.form) == "spir":
        drawn = replace(drawn, std="CL1.2")
    if (options.std, drawn.form) == ("CL3.0", "spir"):
        drawn = replace(drawn, form="spirv")
    given = {name: getattr(options, name) for name in asdict(drawn)}
    return replace(drawn, **{name: value for name, value in given.items() if value is not None})


def make_kernel(options: argparse.Namespace, seed: int) -> Kernel:
    chosen = settings(options, seed)
    if options.clsmith:
        kernel = clsmith.read(options.clsmith, seed)
    elif chosen.family == "grids":
        kernel = grids.generate(seed)
    elif chosen.family == "plain":
        kernel = plain.generate(seed)
    else:
        kernel = generate(seed, modern=chosen.std == "CL3.0")
    kernel.launch["seconds"] = options.patience
    return kernel


class Tester:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.deadline = options, time.monotonic() + options.stop_after
        self.icd = None if options.peers_only else buildtree.write_icd(options.build, scratch)
        self.peers = [path.resolve(strict=True) for path in options.peer]
        self.oracle = Oracle(scratch)

    def ways(self, chosen: Settings) -> list[Ioc | Peer]:
        peers = [Peer(f"peer {number}", path, chosen.std)
                 for number, path in enumerate(self.peers, 1)]
        if not self.icd:
            return [*peers]
        ioc = self.options.build.resolve() / "bin" / "ioc"
        return [Ioc(ioc, self.icd, chosen.std, chosen.form, chosen.simd, chosen.lanes,
                    BUILD_PATIENCE * self.options.patience), *peers]

    def test(self, seeds: list[int]) -> Counter[str]:
        if time.monotonic() > self.deadline:
            return Counter({"not started": len(seeds)})
        chosen = settings(self.options, seeds[0])
        ways = self.ways(chosen)
        kernels = [kernel for kernel in (make_kernel(self.options, seed) for seed in seeds)
                   if math.prod(kernel.launch["global"]) <= self.options.most_items]
        outcome = compare(kernels, self.oracle, ways) if kernels else Outcome()
        for kernel, failure in outcome.failures:
            # Some of CLSmith's kernels never end, and some are not valid.
            if self.options.clsmith and failure.kind.startswith("the oracle"):
                if failure.kind.endswith("hung"):
                    return Counter({TOO_SLOW: 1})
                print(f"skipped {kernel.seed}: {str(failure).splitlines()[0]}", flush=True)
                return Counter({INVALID: 1})
            if self.options.reduce:
                reduce(kernel, self.oracle, ways, failure.kind, kernel.tree)
            self.report(kernel, chosen, failure)
        agreed = len(kernels) - len(outcome.failures)
        return Counter({"agreed": agreed, "failed": len(outcome.failures), chosen.form: agreed,
                        chosen.simd: agreed, "vectorised": outcome.vectorised,
                        "at one lane": len(kernels) * (chosen.lanes == 1),
                        "too large": len(seeds) - len(kernels)})

    def report(self, kernel: Kernel, chosen: Settings, failure: Failure) -> None:
        folder = self.options.keep or self.options.build / "random-failures"
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{kernel.name}.cl"
        path.write_text(source([kernel]))
        path.with_suffix(".json").write_text(json.dumps([kernel.launch]))
        repeat = {"seed": kernel.seed, "count": 1, **asdict(chosen)}
        if self.options.clsmith:
            repeat["clsmith"] = self.options.clsmith
            del repeat["family"]
        print(f"FAILED {' '.join(f'--{name} {value}' for name, value in repeat.items())}: "
              f"{failure}\n  kept as {path}", flush=True)

    def run(self, seeds: range) -> int:
        batches = [list(batch) for _, batch in
                   itertools.groupby(seeds, lambda seed: batch_of(self.options, seed))]
        tally: Counter[str] = Counter()
        with ProcessPoolExecutor(self.options.jobs) as pool:
            for number, counts in enumerate(pool.map(self.test, batches), 1):
                tally.update(counts)
                if number % 200 == 0 and not tally["not started"]:
                    print(f"up to seed {batches[number - 1][-1]}: {tally['failed']} failed",
                          flush=True)
        return self.conclude(seeds, tally)

    def conclude(self, seeds: range, tally: Counter[str]) -> int:
        def listed(*names: str) -> str:
            return "".join(f", {tally[name]} {name}" for name in names if tally[name])

        print(f"{len(seeds)} kernels from seed {seeds[0]}: {tally['agreed']} agreed, "
              f"{tally['failed']} failed{listed(TOO_SLOW, INVALID, 'too large', 'not started')}")
        if self.icd:
            print(f"{tally['vectorised']} vectorised{listed('at one lane')}; "
                  f"of those that agreed{listed(*FORMS, *buildtree.INSTRUCTION_SETS)}")
        # A single seed may rightly stay at one lane, and so may any number of CLSmith's.
        tried = tally["agreed"] + tally["failed"] - tally["at one lane"]
        if (self.icd and not self.options.clsmith and tried >= 20
                and tally["vectorised"] < LEAST_VECTORISED * tried):
            print(f"FAILED: fewer than {LEAST_VECTORISED:.0%} were vectorised")
            return 1
        return 1 if tally["failed"] or not tally["agreed"] else 0


def run(options: argparse.Namespace) -> int:
    seeds = range(options.seed, options.seed + options.count)
    if options.print:
        print(source([make_kernel(options, seed) for seed in seeds]), end="")
        return 0
    if (options.simd or "sse42") not in buildtree.runnable_sets():
        print(f"skipped: this processor cannot run {options.simd or 'sse42'}")
        return buildtree.SKIP
    if not shutil.which(CLANG[0]):
        print(f"skipped: the oracle needs {CLANG[0]}")
        return buildtree.SKIP
    with tempfile.TemporaryDirectory(prefix="ioc-random-") as scratch:
        return Tester(options, Path(scratch)).run(seeds)


def main() -> int:
    try:
        return run(parse_options())
    except (OSError, Failure) as error:
        print(f"random-kernels: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
