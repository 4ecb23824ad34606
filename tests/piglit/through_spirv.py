"""Piglit's program tests, with their source compiled to SPIR-V by another compiler."""

import re
import shlex
import tempfile
from pathlib import Path

from ..spirv.producers import produce
from .tester import PROGRAM_TESTER, Test, Verdict, run_one


def setting(test: Path, name: str) -> str:
    found = re.search(rf"^\s*{name}\s*:([^#\n]*)", test.read_text(errors="replace"), re.M)
    return found[1].strip() if found else ""


def runs_kernels(test: Test) -> bool:
    return test.command[0] == PROGRAM_TESTER and "program/build/" not in test.name


def miscompiled(producer: str, level: str) -> dict[str, str]:
    """The tests whose module does not say what their source does."""
    lines = Path(__file__).with_name("miscompiled.txt").read_text().splitlines()
    entries = [line.split(maxsplit=2) for line in lines if line[:1].isalpha()]
    return {name: "fail" for by, levels, name in entries if by == producer and level in levels}


def compile_test(producer: str, options: list[str], test: Path, module: Path) -> str | None:
    """Writes `module`, or returns why the producer could not."""
    source = test if test.suffix == ".cl" else test.parent / setting(test, "program_source_file")
    own = shlex.split(setting(test, "build_options"))
    # Some tests point to a vector with a pointer to its element, as Clang once allowed.
    fixed = ["-cl-std=CL1.2", "-Wno-incompatible-pointer-types"]
    return produce(producer, source, [*fixed, *own, *options], module)


def run_through(producer: str, options: list[str], preload: Path, test: Test,
                environment: dict[str, str], strict: bool) -> Verdict:
    with tempfile.TemporaryDirectory(prefix="ioc-piglit-") as folder:
        module = Path(folder) / "module.spv"
        if why := compile_test(producer, options, Path(test.command[1]), module):
            return Verdict("uncompiled", why)
        libraries = f"{environment.get('LD_PRELOAD', '')} {preload}"
        return run_one(test, {**environment, "LD_PRELOAD": libraries, "PIGLIT_IL": str(module)},
                       strict)
