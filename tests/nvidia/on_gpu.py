"""Run a suite from ioc's binaries in NVIDIA's own driver. Without such a GPU, it is skipped."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .. import buildtree
from ..cli.sources import CASES
from ..piglit.__main__ import execute_tests
from ..piglit.tester import PROGRAM_TESTER, program_test, run_all
from .driver import Driver

HERE = Path(__file__).resolve().parent


@dataclass
class Setting:
    build: Path
    arch: str
    icd: Path
    environment: dict

    def preloading(self):
        return {**self.environment, "IOC_TEST_ARCH": self.arch,
                "IOC_UNDER_TEST": str(self.build / "bin/ioc"),
                "LD_PRELOAD": str(self.build / "lib/libnvidia-precompile.so")}

    def passes(self, *command, environment=None, **options):
        return subprocess.run(command, env=environment or self.environment, cwd=buildtree.ROOT,
                              **options).returncode == 0


def conventions(setting):
    def passes_with(options):
        binary = subprocess.run([setting.build / "bin/ioc", "-q", "-device=gpu", f"-bo={options}",
                                 f"-arch={setting.arch}", HERE / "conventions.cl", "-ir=-"],
                                env=setting.environment, stdout=subprocess.PIPE, check=True).stdout
        return setting.passes(sys.executable, "-m", "tests.nvidia.conventions", input=binary)
    return all([passes_with(options) for options in ("-w", "-cl-opt-disable -g")])


def bench(setting):
    return setting.passes(sys.executable, "bench/bench.py", "--build", setting.build, "--rounds=0",
                          "--device=gpu", "--arch", setting.arch, "--driver", setting.icd)


def is_accurate(line):
    """The maths test holds some functions to the CPU's bounds, which are tighter than OpenCL's."""
    verdict, kind, name, error = line.split()[:4]
    return (verdict == "ok" or name.startswith("native_")
            or (kind, name) == ("float", "sqrt") and float(error) <= 3)


def builtins(setting):
    folder, environment = setting.build / "tests/builtins", setting.preloading()
    lines = subprocess.run([folder / "builtins-maths", "sample", "20000"], env=environment,
                           stdout=subprocess.PIPE, text=True).stdout.splitlines()
    print(*lines, sep="\n", flush=True)
    finished = any(line.split()[1] == "double" for line in lines)
    programs = [["conversions"], ["integers"], ["vectors", "tests/builtins/vectors.cl"]]
    return all([finished, *map(is_accurate, lines),
                *(setting.passes(folder / f"builtins-{name}", *args, environment=environment)
                  for name, *args in programs)])


def cases(setting):
    return run_all([program_test(path.name, path) for path in CASES], setting.preloading(), True)


def piglit(setting):
    return run_all(execute_tests(), setting.preloading(), False)


SUITES = {suite.__name__: suite for suite in (conventions, bench, builtins, cases, piglit)}


def skip(reason):
    print(f"skipped: {reason}")
    return buildtree.SKIP


def run(options, scratch):
    icd = scratch / "nvidia.icd"
    icd.write_text("libnvidia-opencl.so.1\n")
    os.environ.update(OCL_ICD_VENDORS=str(scratch), CUDA_CACHE_DISABLE="1")
    try:
        arch = Driver().arch()
    except OSError as error:
        return skip(f"NVIDIA's OpenCL driver shows no GPU: {error}")
    if options.format == "cubin" and not shutil.which("ptxas"):
        return skip("ptxas is not on PATH")
    if options.suite in ("cases", "piglit") and not PROGRAM_TESTER.exists():
        return skip("piglit is not installed")
    # ioc writes PTX when it finds no ptxas.
    environment = {**os.environ, **({"PATH": str(scratch)} if options.format == "ptx" else {})}
    setting = Setting(options.build.resolve(), options.arch or arch, icd, environment)
    return 0 if SUITES[options.suite](setting) else 1


def main():
    parser = argparse.ArgumentParser(prog="python3 -m tests.nvidia.on_gpu", description=__doc__)
    parser.add_argument("suite", choices=list(SUITES))
    parser.add_argument("format", choices=["ptx", "cubin"])
    parser.add_argument("--arch", help="by default the GPU's; PTX may be for an older one")
    parser.add_argument("--build", type=Path, default=buildtree.ROOT / "build")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="ioc-nvidia-") as folder:
        return run(options, Path(folder))


if __name__ == "__main__":
    sys.exit(main())
