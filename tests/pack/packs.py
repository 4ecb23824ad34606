"""What the tests of packs share."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ENVIRONMENT, IOC, ROOT, IocTest

sys.path.insert(0, str(ROOT))
from tests import pyopencl_host

BUILD = Path(IOC).parents[1]
LAYER = BUILD / "lib/libioc-pack-layer.so"
PYTHON = pyopencl_host.find()


def kernel(value, start=""):
    return f"{start}\nkernel void k(global int *out, int n) {{ out[get_global_id(0)] = n * ({value}); }}\n"


PLAIN = {"source": kernel("N"), "options": "-DN=7 -cl-kernel-arg-info"}
INCLUDING = {"source": kernel("NEAR + FAR", '#include "near.h"'), "options": "-I include"}
LINKED = {"parts": [kernel("f()", "int f(void);"), '#include "own.h"\nint f(void) { return OWN; }'],
          "headers": {"own.h": "#define OWN 11"}}


class PackTest(IocTest):
    """`bare` is a copy of the runtime with no compiler beside it."""

    def setUp(self):
        super().setUp()
        if not PYTHON:
            self.skipTest("PyOpenCL is not installed")
        self.full = BUILD / "lib/libioc-runtime.so"
        self.bare = self.folder / "runtime/lib/libioc-runtime.so"
        self.bare.parent.mkdir(parents=True)
        shutil.copy(self.full, self.bare)
        self.write("include/near.h", '#include "../deep/far.h"\n#define NEAR 20\n')
        self.write("deep/far.h", "#define FAR 3\n")

    def run_app(self, programs, driver, *before, cwd=".", **variables):
        """Keeps standard error in `errors`."""
        listed = self.write("programs.json", json.dumps(programs))
        icd = self.write("vendors/driver.icd", f"{driver}\n")
        with tempfile.TemporaryDirectory() as cache:
            run = subprocess.run(
                [*before, PYTHON, "-B", Path(__file__).with_name("app.py"), listed], text=True,
                cwd=self.folder / cwd, capture_output=True, timeout=120,
                env={**ENVIRONMENT, "OCL_ICD_VENDORS": str(icd.parent), "IOC_GPU_VENDORS": "",
                     "XDG_CACHE_HOME": cache, **variables})
        self.errors = run.stderr
        self.assertEqual(run.returncode, 0, run.stderr)
        return json.loads(run.stdout)

    def record(self, programs, driver=None, folder="recording", **more):
        return self.run_app(programs, driver or self.full, BUILD / "bin/ioc-trace",
                            f"-record={self.folder / folder}", "--", **more)

    def pack(self, *args, **more):
        return self.ioc("-cmd=pack", "-input=recording", "-ir=app.iocpack", *args, **more)

    def serve(self, programs, driver=None, **more):
        more.setdefault("IOC_PACK", str(self.folder / "app.iocpack"))
        return self.run_app(programs, driver or self.bare, IOC_PACK_LOG="1", **more)

    def outcomes(self):
        return [line.split()[2].rstrip(":") for line in self.errors.splitlines()
                if line.startswith("ioc: pack ")]
