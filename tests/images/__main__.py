"""Runs test_images.py on a build tree: python3 -m tests.images BUILD SETTING [CLASS...].

SETTING is `best`, `one-lane` or an instruction set.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests import buildtree, pyopencl_host

build, setting, *classes = sys.argv[1:]
simd = setting if setting in buildtree.INSTRUCTION_SETS else None
python = pyopencl_host.find()
if not python or simd not in (None, *buildtree.runnable_sets()):
    print(f"this needs PyOpenCL, and a processor that can run: {setting}")
    sys.exit(buildtree.SKIP)

with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    variables = buildtree.environment(buildtree.write_icd(Path(build), scratch), scratch, simd,
                                      lanes=1 if setting == "one-lane" else None)
    variables.update(IOC=str(Path(build, "bin/ioc").resolve()), PYOPENCL_NO_CACHE="1")
    names = [f"tests.images.test_images.{name}" for name in classes or ["Source"]]
    sys.exit(subprocess.run([python, "-B", "-W", "ignore", "-m", "unittest", *names],
                            env=variables, cwd=buildtree.ROOT).returncode)
