"""The pack layer, on other vendors' platforms."""

import re
import subprocess
import unittest
from pathlib import Path

from packs import INCLUDING, LAYER, LINKED, PLAIN, PackTest, kernel

OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
INTEL = list(Path("/usr/lib").glob("*/intel-opencl/libigdrcl.so"))
NO_HARDWARE = {"NEOReadDebugKeys": "1", "SetCommandStreamReceiver": "1", "ProductFamilyOverride": "tgllp",
               "IOC_TEST_ON_GPU": "1"}
# Only ioc's code gives 2.
TELLING = {"source": kernel("WHO", "#ifndef WHO\n#define WHO 1\n#endif")}


class Layer(PackTest):
    def serve(self, programs, driver, **more):
        return super().serve(programs, driver, OPENCL_LAYERS=str(LAYER), **more)

    def test_it_needs_only_libc(self):
        needs = subprocess.check_output(["objdump", "-p", LAYER], text=True)
        self.assertEqual(set(re.findall(r"NEEDED\s+(lib\S+)", needs)), {"libc.so.6"})

    @unittest.skipUnless(OCLGRIND.exists(), "Oclgrind is not installed")
    def test_oclgrind(self):
        programs = [PLAIN, INCLUDING, LINKED, TELLING]
        from_source = self.record(programs, OCLGRIND)
        self.pack("-arch=spir64", "-bo:gpu=-DWHO=2")
        self.assertEqual([each["value"] for each in from_source], [7, 23, 11, 1])
        from_source[3]["value"] = 2
        self.assertEqual(self.serve(programs, OCLGRIND), from_source)
        self.assertEqual(self.outcomes(), ["hit"] * 6)

        others = [{**PLAIN, "options": "-DN=8"}, {**LINKED, "headers": {"own.h": "#define OWN 12"}},
                  {**LINKED, "parts": LINKED["parts"][::-1]}]
        self.assertEqual([each["value"] for each in self.serve(others, OCLGRIND)], [8, 12, 11])
        self.assertEqual(self.outcomes(), ["miss"] * 4 + ["hit", "hit", "miss"])

    @unittest.skipUnless(INTEL, "Intel's driver is not installed")
    def test_intels_driver(self):
        """With no GPU it runs nothing, so only the queries can be compared."""
        programs = [PLAIN, INCLUDING, LINKED]
        from_source = self.record(programs, INTEL[0], **NO_HARDWARE)
        self.pack("-arch=skl,tgllp,sm_90")
        self.assertEqual(self.serve(programs, INTEL[0], **NO_HARDWARE), from_source)
        self.assertEqual(re.findall(r"pack (\w+): \S+ for (\w+)", self.errors), [("hit", "tgllp")] * 5)
        self.assertEqual(self.outcomes(), ["hit"] * 5)

    def test_our_platform_serves_by_itself(self):
        self.record([PLAIN])
        self.pack()
        self.assertEqual(self.serve([PLAIN], self.bare)[0]["value"], 7)
        self.assertEqual(self.outcomes(), ["hit"])


if __name__ == "__main__":
    unittest.main()
