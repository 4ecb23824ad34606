"""Run piglit's OpenCL tests, count the results, and check them against exceptions.txt."""

import argparse
import ast
import gzip
import sys
import tempfile
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from .. import buildtree
from ..spirv.producers import PRODUCERS, is_installed
from .tester import PIGLIT, PROGRAM_TESTER, Test, program_test, run_all, run_one
from .through_spirv import miscompiled, run_through, runs_kernels


def all_tests() -> list[Test]:
    """The tests of piglit's `cl` profile, and the test programs that it leaves out."""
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
    known = {PROGRAM_TESTER, *(test.command[0] for test in tests)}
    return tests + [Test(path.name.removeprefix("cl-").replace("-", "/", 1), [path])
                    for path in sorted(PIGLIT.glob("bin/cl-*")) if path not in known]


def exceptions() -> dict[str, str]:
    """The result of each test that does not pass."""
    lines = Path(__file__).with_name("exceptions.txt").read_text().splitlines()
    entries = [line.split(maxsplit=1) for line in lines if line[:1].isalpha()]
    return {name: result for result, name in entries}


def execute_tests() -> list[Test]:
    folder = PIGLIT / "tests/cl"
    paths = sorted(path for path in (folder / "program/execute").rglob("*")
                   if path.suffix in (".cl", ".program_test"))
    tests = [program_test(str(path.relative_to(folder).with_suffix("")), path) for path in paths]
    return [test for test in tests if test.name not in exceptions()]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/piglit", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD",
                        help="run only the tests whose names hold one of these")
    parser.add_argument("--execute", action="store_true",
                        help="only the files in program/execute; a skip inside one is a failure")
    parser.add_argument("--simd", choices=list(buildtree.INSTRUCTION_SETS))
    parser.add_argument("--lanes", type=int, choices=[1, 4, 8, 16, 32, 64])
    parser.add_argument("--peer", type=Path, metavar="PATH",
                        help="test the platform of this .icd file or vendors folder instead")
    parser.add_argument("--spirv", choices=list(PRODUCERS),
                        help="run the tests that have kernels, from this compiler's SPIR-V")
    parser.add_argument("-O", dest="level", choices=list("0123s"), default="2",
                        help="that compiler's level of optimisation (default: 2)")
    parser.add_argument("-g", action="store_true", help="have it write debug information")
    parser.add_argument("--build", type=Path, default=buildtree.ROOT / "build")
    options = parser.parse_args()

    if not PROGRAM_TESTER.exists():
        print(f"skipped: piglit is not in {PIGLIT}; install it or set PIGLIT_DIR")
        return buildtree.SKIP
    if options.simd and options.simd not in buildtree.runnable_sets():
        print(f"skipped: this processor cannot run {options.simd}")
        return buildtree.SKIP
    if options.spirv and not is_installed(options.spirv):
        print(f"skipped: this needs {' and '.join(PRODUCERS[options.spirv])}")
        return buildtree.SKIP
    tests = [test for test in (execute_tests() if options.execute else all_tests())
             if any(word in test.name for word in options.words or [""])]
    expected, run = exceptions(), run_one
    if options.spirv:
        tests = [test for test in tests if runs_kernels(test) and test.name not in expected]
        expected = miscompiled(options.spirv, options.level)
        run = partial(run_through, options.spirv, [f"-O{options.level}", *["-g"] * options.g],
                      options.build.resolve() / "tests/piglit/libuse-il.so")
    with tempfile.TemporaryDirectory(prefix="ioc-piglit-") as folder:
        scratch = Path(folder)
        try:
            vendors = (options.peer or buildtree.write_icd(options.build, scratch)).resolve(True)
        except OSError as error:
            parser.error(str(error))
        environment = buildtree.environment(vendors, scratch, options.simd, options.lanes)
        return 0 if run_all(tests, environment, options.execute,
                            None if options.peer else expected, run) else 1


if __name__ == "__main__":
    sys.exit(main())
