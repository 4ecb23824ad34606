"""Run the kernels in this folder under piglit's cl-program-tester. A skipped one is a failure."""

import argparse
import sys
import tempfile
from pathlib import Path

from .. import buildtree
from ..piglit.tester import PIGLIT, PROGRAM_TESTER, program_test, run_all


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m tests.cases", description=__doc__)
    parser.add_argument("setting", choices=[*buildtree.INSTRUCTION_SETS, "one-lane"])
    parser.add_argument("--build", type=Path, default=buildtree.ROOT / "build")
    options = parser.parse_args()
    simd, lanes = (None, 1) if options.setting == "one-lane" else (options.setting, None)

    if not PROGRAM_TESTER.exists():
        print(f"skipped: piglit is not in {PIGLIT}; install it or set PIGLIT_DIR")
        return buildtree.SKIP
    if simd and simd not in buildtree.runnable_sets():
        print(f"skipped: this processor cannot run {simd}")
        return buildtree.SKIP
    tests = [program_test(path.name, path)
             for path in sorted(Path(__file__).resolve().parent.glob("*.cl"))]
    with tempfile.TemporaryDirectory(prefix="ioc-cases-") as folder:
        icd = buildtree.write_icd(options.build, Path(folder))
        environment = buildtree.environment(icd, Path(folder), simd, lanes)
        return 0 if run_all(tests, environment, strict=True) else 1


if __name__ == "__main__":
    sys.exit(main())
