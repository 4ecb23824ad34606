"""python3 -m tests.aarch64 BUILD MODULE[.CLASS[.TEST]]"""

import sys
import unittest
from pathlib import Path

from .. import buildtree
from .common import Case

Case.build = Path(sys.argv[1]).resolve()
result = unittest.main(None, argv=["tests.aarch64", f"tests.aarch64.{sys.argv[2]}"], exit=False).result
for _, reason in result.skipped:
    print("skipped:", reason)
sys.exit(1 if not result.wasSuccessful() else buildtree.SKIP if result.skipped else 0)
