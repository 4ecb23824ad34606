"""The kernels in tests/cases give the same results when debuggable, and when bounds are checked."""

import re
import sys

from tests import buildtree
from tests.debug import harness
from tests.piglit.tester import PIGLIT, PROGRAM_TESTER, program_test, run_all


def with_options(text, options):
    text, count = re.subn(r"(?m)^build_options:", rf"\g<0> {options}", text)
    return text if count else text.replace("[config]\n", f"[config]\nbuild_options: {options}\n")


class Cases(harness.Case):
    def check(self, options):
        tests = []
        for path in sorted((buildtree.ROOT / "tests/cases").glob("*.cl")):
            if path.name == "barrier-left-out-after-clearing.cl":
                continue  # It has races, which are left for the debugger to show.
            text = with_options(path.read_text(), options)
            self.assertIn(options, text)
            (self.folder / path.name).write_text(text)
            tests.append(program_test(path.name, self.folder / path.name))
        self.assertTrue(tests and run_all(tests, self.environment, strict=True))

    def test_debuggable(self):
        self.check("-g -cl-opt-disable")

    def test_checked(self):
        self.check("-check-bounds")


if __name__ == "__main__":
    if not PROGRAM_TESTER.exists():
        print(f"skipped: piglit is not in {PIGLIT}")
        sys.exit(buildtree.SKIP)
    harness.main()
