"""Intel's own driver loads and launches our binaries. With no GPU it executes nothing."""

import subprocess
import sys
from pathlib import Path

from intel import IntelTest, main

from harness import ENVIRONMENT, IOC, ROOT

sys.path.insert(0, str(ROOT))
from tests import buildtree

DRIVERS = list(Path("/usr/lib").glob("*/intel-opencl/libigdrcl.so"))
FAMILIES = {"skl": "skl", "tgllp": "tgllp", "adls": "adl-s"}


class Driver(IntelTest):
    def setUp(self):
        super().setUp()
        if not DRIVERS:
            self.skipTest("Intel's driver is not installed")
        self.icd = self.write("intel.icd", f"{DRIVERS[0]}\n")

    def load(self, name, arch, through_ioc=False, with_pipe=False):
        """Returns the binary as the platform gives it back."""
        vendors = buildtree.write_icd(Path(IOC).parents[1], self.folder) if through_ioc else self.icd
        # This receiver writes the commands to a file in the working folder.
        environment = {**ENVIRONMENT, "NEOReadDebugKeys": "1", "SetCommandStreamReceiver": "1",
                       "ProductFamilyOverride": FAMILIES[arch], "OCL_ICD_VENDORS": str(vendors),
                       "IOC_GPU_VENDORS": str(self.icd), "IOC_TEST_ON_GPU": "1",
                       "XDG_CACHE_HOME": str(self.folder)}
        return subprocess.run([sys.executable, "-I", "-B", Path(__file__).with_name("load.py"), name,
                               *["pipe"] * with_pipe],
                              cwd=self.folder, env=environment, stdout=subprocess.PIPE,
                              check=True).stdout

    def test_binaries_load_unchanged(self):
        for arch in FAMILIES:
            with self.subTest(arch):
                self.build("k.cl", "-ir=bare", arch=arch)
                self.assertEqual(self.load("bare", arch), self.bytes("bare"))

    def test_a_pipe_argument_takes_a_pipe(self):
        self.write("t.cl", """kernel void add(write_only pipe int p, global int *a, global int *b) {
            *b = write_pipe(p, a); }""")
        self.build("t.cl", "-bo=-cl-std=CL2.0", "-ir=piped")
        self.assertTrue(self.load("piped", "skl", with_pipe=True))

    def test_another_chips_binary_is_built_again(self):
        self.build("k.cl", "-ir=bare", arch="skl")
        self.assertNotEqual(self.load("bare", "tgllp"), self.bytes("bare"))

    def test_through_our_platform(self):
        self.build("k.cl", "-ir=bare", arch="skl")
        self.build("k.cl", "-ir=both", arch="skl,tgllp")
        self.build("k.cl", "-ir=foreign", "-container", arch="skl")
        for name, arch in ("bare", "skl"), ("both", "tgllp"), ("foreign", "tgllp"):
            with self.subTest(name):
                self.assertEqual(self.load(name, arch, through_ioc=True), self.bytes(name))
        self.assertIn(b"tgllp", self.load("k.cl", "tgllp", through_ioc=True)[:100])


if __name__ == "__main__":
    main()
