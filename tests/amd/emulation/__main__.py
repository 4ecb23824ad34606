"""Record the project's kernels on the CPU device, and run them again from AMD code in an emulator."""

import argparse
import fnmatch
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ... import buildtree
from ...language.programs import FOLDER, PORTABLE, LANGUAGES, launches_of
from ...piglit.tester import PROGRAM_TESTER
from .machine import FAMILIES


LEFT_OUT = {
    "cases/barrier-left-out-after-clearing": "races, which only the CPU's back end mends",
    "cases/spin-locks": "a work-item waits for another of its wavefront",
    "bench/sum_into_record": "its floats are in a struct, and so are compared as bytes",
    "bench/sobel": "the emulator ignores bit 0 of a 16-bit load's address",
}


def programs(options, icd, scratch):
    """Each program's name, the command that launches its kernels, and how many launches count."""
    for path in sorted(buildtree.ROOT.glob("tests/cases/*.cl")):
        yield f"cases/{path.stem}", [PROGRAM_TESTER, path], None
    for name in PORTABLE:
        launches = scratch / f"{name}.json"
        launches.write_text(json.dumps(launches_of(FOLDER / name)))
        yield f"language/{Path(name).stem}", [
            sys.executable, "-I", "tests/random/device.py", FOLDER / name, launches, os.devnull,
            f"-I {FOLDER} -cl-std={LANGUAGES[name]}"], None
    for kind in [], ["--awkward"]:
        bench = [sys.executable, "bench/bench.py", "--build", options.build, *kind]
        for name in subprocess.check_output([*bench, "--list"], cwd=buildtree.ROOT, text=True).split():
            yield f"bench/{name}", [*bench, "--rounds=0", "--peers-only", "--peer", icd, name], 1


def replay(options, folders):
    """Yields a verdict for each. The emulator may crash, and then starts again."""
    while folders:
        run = subprocess.run(
            [sys.executable, "-B", "-m", "tests.amd.emulation.replay", options.build / "bin/ioc",
             options.emulator, options.arch, *folders], cwd=buildtree.ROOT, text=True,
            capture_output=True, env={**os.environ, "DEV": "CPU", "CC": "clang-22"})
        verdicts = run.stdout.splitlines()
        if run.returncode:
            verdicts.append(f"crashed with status {run.returncode} {run.stderr.strip()[-200:]}")
        yield from zip(folders, verdicts)
        folders = folders[len(verdicts):]


def check(options, environment, name, command, count):
    if name in LEFT_OUT:
        return [(name, f"not-run {LEFT_OUT[name]}")]
    with tempfile.TemporaryDirectory(prefix="ioc-amd-") as folder:
        subprocess.run(command, env={**environment, "IOC_TEST_RECORD": folder}, cwd=buildtree.ROOT,
                       capture_output=True)
        recorded = sorted(path.parent for path in Path(folder).glob("*/range"))[:count]
        return [(f"{name}/{(path / 'kernel').read_text()}", verdict)
                for path, verdict in replay(options, recorded)] or [(name, "not-run no launch")]


def main():
    parser = argparse.ArgumentParser(prog="scripts/amd-emulate", description=__doc__)
    parser.add_argument("emulator", type=Path, help="a checkout of tinygrad")
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as 'language/*'")
    parser.add_argument("--arch", choices=list(FAMILIES), default="gfx1100")
    parser.add_argument("--build", type=Path, default=buildtree.ROOT / "build")
    options = parser.parse_intermixed_args()
    options.emulator, options.build = options.emulator.resolve(), options.build.resolve()
    if not (options.emulator / "test/mockgpu/amd/emu.py").exists():
        parser.error(f"{options.emulator} has no test/mockgpu/amd/emu.py")

    counts = Counter()
    with tempfile.TemporaryDirectory(prefix="ioc-amd-") as folder, ThreadPoolExecutor(
            len(os.sched_getaffinity(0))) as pool:
        icd = buildtree.write_icd(options.build, Path(folder))
        environment = {**buildtree.environment(icd, Path(folder)),
                       "OPENCL_LAYERS": str(options.build / "lib/libamd-record.so")}
        chosen = [each for each in programs(options, icd, Path(folder))
                  if any(fnmatch.fnmatch(each[0], pattern) for pattern in options.patterns)]
        for results in pool.map(lambda each: check(options, environment, *each), chosen):
            for name, verdict in results:
                counts[verdict.split()[0]] += 1
                if verdict != "same":
                    print(f"{name}: {verdict}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    return 0 if counts["same"] and not counts["different"] + counts["crashed"] else 1


sys.exit(main())
