"""The self-checking kernels in this folder, on the CPU and through each other target."""

import json
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import wide_numbers
from harness import IOC, ROOT, IocTest

sys.path.insert(0, str(ROOT))
from tests import buildtree
from tests.language.programs import FOLDER, ITEMS, LANGUAGES, PORTABLE, THROUGH_SPIRV, launches_of


class Results(IocTest):
    def failures(self, source, program, *args):
        self.ioc("-q", program, *args, "-ir=program.ir")
        return self.failures_in(source, "program.ir")

    def failures_in(self, source, program, options="", **variables):
        """Runs `program`, and returns the failed lines of each kernel of `source` that has any."""
        launches = launches_of(source)
        self.assertTrue(launches)
        self.write("launches", json.dumps(launches))
        icd = buildtree.write_icd(Path(IOC).parents[1], self.folder)
        subprocess.run([sys.executable, "-I", ROOT / "tests/random/device.py", program,
                        "launches", "results", options], cwd=self.folder, check=True,
                       env={**buildtree.environment(icd, self.folder), **variables})
        results = zip([each["kernel"] for each in launches], json.loads(self.text("results")), strict=True)
        return {name: set(result["failed"]) - {0} for name, result in results if any(result["failed"])}

    def test_a_check_can_fail(self):
        source = self.write("t.cl", '#include "check.h"\nTEST(k) { START; CHECK(id != 7); }')
        self.assertEqual(self.failures(source, source, f"-bo=-I {FOLDER}"), {"k": {2}})

    def test_source(self):
        for name, language in LANGUAGES.items():
            for options, *args in ([""], ["", "-simd=sse42"], ["-cl-opt-disable", "-simd=sse42"]):
                with self.subTest(name, options=options, args=args):
                    self.assertEqual(self.failures(FOLDER / name, FOLDER / name, *args,
                                                   f"-bo=-cl-std={language} {options}"), {})

    def test_flushing_subnormals(self):
        source = FOLDER / "flushing.cl"
        self.assertEqual(self.failures(source, source, "-bo=-cl-denorms-are-zero"), {})

    def test_through_spirv(self):
        for name in THROUGH_SPIRV:
            for options in ("", "-cl-opt-disable"):
                with self.subTest(name, options=options):
                    log = self.ioc("-q", "-cmd=compile", FOLDER / name, "-spirv64=k.spv",
                                   f"-bo=-cl-std={LANGUAGES[name]} {options}").stdout
                    self.assertEqual(log, "")
                    self.assertEqual(self.failures(FOLDER / name, "k.spv"), {})

    def test_through_spir(self):
        for name in ("names.cl", "from_c.cl"):
            with self.subTest(name):
                self.ioc("-q", FOLDER / name, "-spir64=k.bc", "-spir32=k32.bc", "-spirv32=k32.spv")
                self.assertEqual(self.failures(FOLDER / name, "k.bc"), {})

    def test_through_an_object(self):
        self.ioc("-q", "-cmd=compile", FOLDER / "names.cl", "-ir=names.o")
        self.assertEqual(self.failures(FOLDER / "names.cl", "-binary=names.o", "-cmd=link"), {})

    def test_wide_numbers(self):
        source = self.write("t.cl", wide_numbers.source(ITEMS))
        self.assertEqual(self.failures(source, source, f"-bo=-I {FOLDER}"), {})

    def builds_for(self, arch, names):
        for name in names:
            with self.subTest(name, arch=arch):
                self.ioc("-q", FOLDER / name, f"-arch={arch}", "-ir=k.bin",
                         f"-bo=-cl-std={LANGUAGES[name]}")
                self.assertTrue(self.bytes("k.bin"))

    @unittest.skipUnless(shutil.which("ocloc"), "ocloc is not installed")
    def test_intel_gpus(self):
        self.builds_for("skl", PORTABLE)

    def test_other_gpus(self):
        for arch in ("sm_50", "sm_90", "gfx803", "gfx1030"):
            self.builds_for(arch, PORTABLE)

    @unittest.skipUnless("IOC_TEST_GPU_VENDORS" in os.environ, "no real GPU was named")
    def test_on_a_gpu(self):
        for name in PORTABLE:
            for options in ("", "-cl-opt-disable"):
                with self.subTest(name, options=options):
                    self.assertEqual(self.failures_in(
                        FOLDER / name, FOLDER / name, f"-I {FOLDER} -cl-std={LANGUAGES[name]} {options}",
                        IOC_TEST_ON_GPU="1", IOC_GPU_VENDORS=os.environ["IOC_TEST_GPU_VENDORS"]), {})


if __name__ == "__main__":
    unittest.main()
