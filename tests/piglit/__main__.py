"""Run piglit's OpenCL tests, and count the results."""

import argparse
import ast
import fnmatch
import gzip
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from .. import buildtree
from .tester import PIGLIT, PROGRAM_TESTER, Test, program_test, run_all


def all_tests() -> list[Test]:
    """The tests of piglit's `cl` profile."""
    with gzip.open(PIGLIT / "tests" / "cl.xml.gz") as profile:
        entries = ElementTree.parse(profile).getroot()
    tests = []
    for entry in entries:
        options = {each.attrib["name"]: ast.literal_eval(each.attrib["value"]) for each in entry}
        name = entry.attrib["name"].replace("@", "/")
        if "filename" in options:
            tests.append(program_test(name, PIGLIT / options["filename"]))
        else:
            program, *arguments = options["command"]
            tests.append(Test(name, [PIGLIT / "bin" / program, *arguments]))
    return tests


def execute_tests() -> list[Test]:
    lines = Path(__file__).with_name("excluded.txt").read_text().splitlines()
    excluded = [line.split()[0] for line in lines if line and not line.startswith("#")]
    folder = PIGLIT / "tests/cl/program/execute"
    names = sorted(str(path.relative_to(folder)) for path in folder.rglob("*")
                   if path.suffix in (".cl", ".program_test"))
    return [program_test(name, folder / name) for name in names
            if not any(fnmatch.fnmatch(name, pattern) for pattern in excluded)]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/piglit", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD",
                        help="run only the tests whose names hold one of these")
    parser.add_argument("--execute", action="store_true",
                        help="only the supported part of program/execute; a skip is a failure")
    parser.add_argument("--simd", choices=list(buildtree.INSTRUCTION_SETS))
    parser.add_argument("--lanes", type=int, choices=[1, 4, 8, 16, 32, 64])
    parser.add_argument("--peer", type=Path, metavar="PATH",
                        help="test the platform of this .icd file or vendors folder instead")
    parser.add_argument("--build", type=Path, default=buildtree.ROOT / "build")
    options = parser.parse_args()

    if not PROGRAM_TESTER.exists():
        print(f"skipped: piglit is not in {PIGLIT}; install it or set PIGLIT_DIR")
        return buildtree.SKIP
    if options.simd and options.simd not in buildtree.runnable_sets():
        print(f"skipped: this processor cannot run {options.simd}")
        return buildtree.SKIP
    tests = [test for test in (execute_tests() if options.execute else all_tests())
             if any(word in test.name for word in options.words or [""])]
    with tempfile.TemporaryDirectory(prefix="ioc-piglit-") as folder:
        scratch = Path(folder)
        try:
            vendors = (options.peer or buildtree.write_icd(options.build, scratch)).resolve(True)
        except OSError as error:
            parser.error(str(error))
        environment = buildtree.environment(vendors, scratch, options.simd, options.lanes)
        return 0 if run_all(tests, environment, strict=options.execute) else 1


if __name__ == "__main__":
    sys.exit(main())
