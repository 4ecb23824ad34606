"""python3 -m tests.windows BUILD MODULE[.CLASS[.TEST]]"""

import sys
import unittest
from pathlib import Path

from .. import buildtree
from ..aarch64.common import Case

Case.build = Path(sys.argv[1]).resolve()
result = unittest.main(None, argv=["tests.windows", f"tests.windows.{sys.argv[2]}"], exit=False).result
for _, reason in result.skipped:
    print("skipped:", reason)
sys.exit(1 if not result.wasSuccessful() else buildtree.SKIP if result.skipped else 0)
