"""Run the cases and the benchmark kernels after they have passed through SPIR 1.2 or SPIR-V.

  oclgrind  our SPIR 1.2 on Oclgrind
  driver    our SPIR 1.2 on the CPU driver that --vendors names
  spir      our SPIR 1.2 read back into ioc, which must vectorise what it does from source
  spirv     the same through our SPIR-V
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import buildtree
from ..cli.sources import BENCHMARKS, CASES
from ..piglit.tester import PROGRAM_TESTER, excerpt, program_test, run_one

OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")


class Failure(Exception):
    pass


class Route:
    def __init__(self, name: str, build: Path, vendors: Path, scratch: Path) -> None:
        self.name, self.scratch = name, scratch
        self.ioc, self.host = build / "bin/ioc", build / "bench/bench-host"
        self.excused: list[Path] = []
        self.environment = buildtree.environment(vendors, scratch)

    def run(self, *command: str | Path, **variables: str) -> str:
        done = subprocess.run(command, env={**self.environment, **variables}, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, errors="replace", timeout=300)
        if done.returncode:
            raise Failure(f"{Path(command[0]).name} {command[1]} failed:\n{done.stdout[-1500:]}")
        return done.stdout

    def binary(self, source: Path) -> Path:
        """Returns what the route's driver is to load."""
        module = self.scratch / f"{source.stem}.module"
        form = "-spirv64" if self.name == "spirv" else "-spir64"
        if self.name not in ("spir", "spirv"):
            self.run(self.ioc, "-cmd=compile", source, f"{form}={module}")
            return module
        binary = module.with_suffix(".ir")
        logs = [self.run(self.ioc, source, f"{form}={module}", f"-ir={binary}"),
                self.run(self.ioc, module, f"-ir={binary}")]
        before, after = (set(re.findall(r'"(\w+)" was successfully vectorized', log))
                         for log in logs)
        if before - after or not re.search(r'Kernel "\w+" was', logs[1]):
            raise Failure(f"no longer vectorised: {before - after}\n{logs[1]}")
        return binary

    def check_case(self, source: Path) -> None:
        settings = source.read_text().split("/*!")[1].split("!*/")[0]
        test = self.scratch / f"{source.stem}.program_test"
        test.write_text(settings.replace(
            "[config]", f"[config]\nprogram_binary_file: {self.binary(source).name}"))
        verdict = run_one(program_test(source.name, test), self.environment, strict=True)
        if verdict.result == "pass":
            return
        if self.name in ("oclgrind", "driver") and run_one(
                program_test(source.name, source), self.environment, strict=True).result != "pass":
            self.excused.append(source)
            print(f"excused: {source.name} fails on this driver from source as well", flush=True)
            return
        raise Failure("\n".join([verdict.result, *excerpt(verdict.output)]))

    def check_benchmark(self, source: Path) -> None:
        name = source.stem
        results, expected = self.scratch / f"{name}.results", self.scratch / f"{name}.expected"
        if self.name == "oclgrind":
            # A simulator would take hours, so it runs the first and the last work-group alone.
            device = [name, "Oclgrind", "gpu"]
            self.run(self.host, "run-source", *device, source, expected, OCLGRIND_QUICK="1")
            self.run(self.host, "run-binary", *device, self.binary(source), results,
                     OCLGRIND_QUICK="1")
        else:
            self.run(self.host, "reference", name, expected)
            self.run(self.host, "run-binary", name, "", "cpu", self.binary(source), results)
        self.run(self.host, "compare", name, results, expected)
        results.unlink()
        expected.unlink()

    def check(self, source: Path) -> bool:
        try:
            (self.check_case if source in CASES else self.check_benchmark)(source)
        except Failure as failure:
            print(f"failed: {source.name}: {failure}", flush=True)
            return False
        return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m tests.spir", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("route", choices=["oclgrind", "driver", "spir", "spirv"])
    parser.add_argument("--build", type=Path, default=buildtree.ROOT / "build")
    parser.add_argument("--vendors", type=Path, help="an .icd file, or a folder of them")
    parser.add_argument("--only", default="", metavar="REGEX", help="which kernels' paths")
    options = parser.parse_args()
    if (options.route == "driver") != bool(options.vendors):
        parser.error("--vendors goes with the route `driver`")
    for needed in [PROGRAM_TESTER] + [OCLGRIND] * (options.route == "oclgrind"):
        if not needed.exists():
            print(f"skipped: {needed} is not installed")
            return buildtree.SKIP

    sources = [path for path in CASES + BENCHMARKS if re.search(options.only, str(path))]
    with tempfile.TemporaryDirectory(prefix="ioc-spir-") as folder:
        scratch = Path(folder)
        vendors = options.vendors or buildtree.write_icd(options.build, scratch)
        if options.route == "oclgrind":
            vendors.write_text(f"{OCLGRIND}\n")
        route = Route(options.route, options.build.resolve(), vendors, scratch)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            passed = sum(pool.map(route.check, sources))
    excused = len(route.excused)
    print(f"{len(sources)} kernels: {passed - excused} passed, {excused} excused")
    # A driver that fails on everything proves nothing.
    return 0 if passed == len(sources) and 4 * excused < len(sources) else 1


if __name__ == "__main__":
    sys.exit(main())
