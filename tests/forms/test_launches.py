"""Which form runs when, on our platform and through the layer, with Oclgrind as the GPU."""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

from harness import ENVIRONMENT, IOC, ROOT, IocTest

sys.path.insert(0, str(ROOT))
from tests import pyopencl_host

HERE, BUILD = Path(__file__).parent, Path(IOC).parents[1]
OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
PYTHON = pyopencl_host.find()
ADD = {"kernel": "add", "n": 997, "size": [1000]}
EVERY = [ADD, {**ADD, "local": [10]}, {"kernel": "count", "n": 7, "size": [333]},
         *({"kernel": "product", "n": n, "size": [14, 9]} for n in (40, 41, 44)),
         {"kernel": "tiles", "n": 40, "size": [36, 20], "local": [4, 4]}]


@unittest.skipUnless(OCLGRIND.exists() and PYTHON, "Oclgrind or PyOpenCL is not installed")
class OnOurPlatform(IocTest):
    def app(self, program, launches, driver, *before, **variables):
        """Returns what the application saw, and keeps the forms that ran in `ran`."""
        run = subprocess.run(
            [*before, PYTHON, "-B", HERE / "app.py", program, self.write("l.json", json.dumps(launches))],
            cwd=self.folder, capture_output=True, text=True, timeout=120,
            env={**ENVIRONMENT, "IOC_GPU_LOG": "1", "XDG_CACHE_HOME": str(self.folder), **variables,
                 "OCL_ICD_VENDORS": str(self.write("vendors/v.icd", f"{driver}\n").parent)})
        self.assertEqual(run.returncode, 0, run.stderr)
        self.ran = re.findall(r"kernel (\w+) runs as ([^,]+)", run.stderr)
        return json.loads(run.stdout)

    def on_our_platform(self, program, launches, **variables):
        return self.app(program, launches, BUILD / "lib/libioc-runtime.so", **variables,
                        IOC_GPU_VENDORS=str(self.write("gpu.icd", f"{OCLGRIND}\n")))

    def serve(self, launches):
        return self.on_our_platform(HERE / "kernels.cl", launches, IOC_PACK="k.iocpack")

    def launch(self, forms, launches, recorded=()):
        self.app(HERE / "kernels.cl", recorded, OCLGRIND, BUILD / "bin/ioc-trace", "-record=r", "--")
        self.ioc("-cmd=pack", "r", "-arch=spir64", "-ir=k.iocpack", env={"IOC_GPU_FORMS": forms})
        return self.serve(launches)

    def test_results_and_queries_are_the_kernels_own(self):
        plain = self.launch("none", EVERY)
        self.assertEqual(self.ran, [])
        self.assertEqual(self.launch("4x2,3x1", EVERY), plain)
        self.assertEqual(self.ran, [("add", "3x1"), ("count", "3x1"), ("product", "4x2"), ("tiles", "4x2")])

    def test_launches_that_a_form_cannot_take(self):
        self.launch("4x1", [{**ADD, "offset": [3]}, {**ADD, "in": 0}, {**ADD, "in": 8192}, {**ADD, "size": [3]}])
        self.assertEqual(self.ran, [])

    def test_each_form_has_a_trial(self):
        self.launch("4x1,2x1", [{**ADD, "times": 3}])
        self.assertEqual(self.ran, [("add", "4x1")])
        self.serve([{**ADD, "times": 12}])
        self.assertEqual(self.ran, [("add", "4x1"), ("add", "2x1")])

    def test_recorded_values(self):
        product = {"kernel": "product", "n": 5, "size": [8, 8]}
        self.launch("2x2", [product, {**product, "n": 6}], recorded=[product])
        self.assertEqual(self.ran, [("product", "2x2 with known values"), ("product", "2x2")])


class ThroughTheLayer(OnOurPlatform):
    def serve(self, launches):
        return self.app(HERE / "kernels.cl", launches, OCLGRIND, IOC_PACK="k.iocpack",
                        OPENCL_LAYERS=str(BUILD / "lib/libioc-pack-layer.so"))

    def test_a_stored_binary(self):
        self.on_our_platform(HERE / "fixtures/version-1.ir", EVERY)
        self.assertEqual(len(self.ran), 4)

    def test_coarsening_in_place(self):
        """Its surplus groups return at once."""
        self.ioc(HERE / "kernels.cl", "-arch=spir64", "-ir=k.ir", "-llvm=k.ll", env={"IOC_GPU_FORMS": "2x2,bare"})
        self.assertIn("parted", self.text("k.ll"))
        self.on_our_platform("k.ir", [{**each, "local": each.get("local", [1] * len(each["size"]))} for each in EVERY])
        self.assertEqual(self.ran, [])


if __name__ == "__main__":
    unittest.main()
