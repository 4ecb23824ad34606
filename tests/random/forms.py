"""Random kernels on a GPU, coarsened and plain, against ioc's CPU device.

usage: python3 -m tests.random.forms --driver ICD --arch ARCH [OPTION...]
"""

import argparse
import json
import math
import os
import pickle
import random
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from .. import buildtree
from . import grids
from .compare import AS_AUTHOR_MEANT, HERE, Failure, RawOutputs, execute, first_raw_difference
from .kernel import Kernel, generate, source

BATCH = 5
FACTORS = ["1x1", "2x1", "3x1", "4x1", "8x1", "1x2", "1x4", "2x2", "3x2", "2x4", "4x4"]
LARGEST_GROUP, DEEPEST_GROUP = 256, 64
# A GPU's native functions and fused operations round otherwise than the CPU's.
INEXACT = re.compile(r"\b(native|half)_|\b(mad|rsqrt)\(")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--driver", type=Path, required=True, help="the GPU's library or .icd file")
    parser.add_argument("--arch", required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--most-items", type=int, default=sys.maxsize, metavar="N")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--build", type=Path, default=buildtree.ROOT / "build")
    return parser.parse_args()


def choose_kernels(options: argparse.Namespace) -> list[Kernel]:
    kernels: list[Kernel] = []
    seed = options.seed
    while len(kernels) < options.count:
        kernel = grids.generate(seed, offsets=False) if seed % 3 else generate(seed, offsets=False)
        body = kernel.tree.render()
        if (math.prod(kernel.launch["global"]) <= options.most_items
                and math.prod(kernel.launch["local"] or [1]) <= LARGEST_GROUP
                and math.prod((kernel.launch["local"] or [])[2:]) <= DEEPEST_GROUP
                and not INEXACT.search(body) and "while (atom" not in body and "cmpxchg" not in body):
            kernels.append(kernel)
        seed += 1
    return kernels


def run(options: argparse.Namespace, kernels: list[Kernel], folder: Path,
        forms: str | None) -> tuple[list[RawOutputs], set[str]]:
    """No `forms` means the CPU. Also returns the kernels that ran in a form."""
    environment = buildtree.environment(buildtree.write_icd(options.build, folder), folder)
    target = []
    if forms:
        driver = options.driver
        if driver.suffix != ".icd":
            (driver := folder / "gpu.icd").write_text(f"{options.driver}\n")
        environment.update(IOC_GPU_FORMS=forms, IOC_GPU_VENDORS=str(driver), IOC_GPU_LOG="1",
                           IOC_TEST_ON_GPU="1")
        target = [f"-arch={options.arch}", "-container"]
    (folder / "k.cl").write_text(source(kernels))
    (folder / "launches.json").write_text(json.dumps([kernel.launch for kernel in kernels]))
    execute("the build", [options.build / "bin/ioc", "-q", folder / "k.cl", *target, f"-ir={folder}/k.ir",
                          f"-bo=-w -cl-fp32-correctly-rounded-divide-sqrt {AS_AUTHOR_MEANT}"], environment)
    log = execute("the run", [sys.executable, "-I", "-S", HERE / "device.py", folder / "k.ir",
                              folder / "launches.json", folder / "out.pickle"], environment)
    return pickle.loads((folder / "out.pickle").read_bytes()), set(re.findall(r"kernel (\w+) runs as", log))


def test(options: argparse.Namespace, kernels: list[Kernel]) -> Counter[str]:
    dice = random.Random(kernels[0].seed)
    # A launch of one row cannot take a form that has several.
    forms = f"{dice.choice(FACTORS)},{dice.choice(FACTORS[1:4])},1x1"
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="ioc-forms-") as scratch:
        way, wrong = None, set()
        try:
            expected, _ = run(options, kernels, Path(scratch), way)
            for way in "none", forms, f"{dice.choice(FACTORS[1:])},bare":
                outputs, coarsened = run(options, kernels, Path(scratch), way)
                tally["in a form"] += len(coarsened)
                for kernel, actual, wanted in zip(kernels, outputs, expected):
                    if difference := first_raw_difference(actual, wanted):
                        print(f"FAILED {kernel.name} with {way}: {difference}", flush=True)
                        wrong.add(kernel.name)
        except Failure as failure:
            print(f"FAILED {' '.join(each.name for each in kernels)} with {way}: {failure}", flush=True)
            wrong = {kernel.name for kernel in kernels}
    return tally + Counter(agreed=len(kernels) - len(wrong), failed=len(wrong))


def main() -> int:
    options = parse_options()
    if not options.driver.exists():
        print(f"skipped: there is no {options.driver}")
        return buildtree.SKIP
    options.build = options.build.resolve()
    kernels = choose_kernels(options)
    families = [[each for each in kernels if each.name.startswith(start)] for start in ("grid", "seed")]
    batches = [family[i:i + BATCH] for family in families for i in range(0, len(family), BATCH)]
    with ProcessPoolExecutor(options.jobs) as pool:
        tally = sum(pool.map(partial(test, options), batches), Counter())
    print(f"{len(kernels)} kernels: {tally['agreed']} agreed, {tally['failed']} failed; "
          f"{tally['in a form']} ran in a form")
    return 1 if tally["failed"] or 2 * tally["in a form"] < len(kernels) else 0


if __name__ == "__main__":
    sys.exit(main())
