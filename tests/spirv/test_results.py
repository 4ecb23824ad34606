"""Kernels give the same results through SPIR-V, read back by the Khronos translator, as from source."""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

from harness import IOC, ROOT, IocTest

sys.path.insert(0, str(ROOT))
from tests import buildtree
from tests.random.compare import first_difference
from tests.random.kernel import generate, source

FORMS = Path(__file__).with_name("forms.cl")
ITEMS = 256


class Results(IocTest):
    def run_kernels(self, program):
        self.ioc("-q", program, "-bo=-w", "-ir=program.ir")
        icd = buildtree.write_icd(Path(IOC).parents[1], self.folder)
        subprocess.run([sys.executable, "-I", ROOT / "tests/random/device.py", "program.ir",
                        "launches", "results"], cwd=self.folder, check=True,
                       env=buildtree.environment(icd, self.folder))
        return json.loads(self.text("results"))

    def compare(self, program, launches, all_options):
        self.write("launches", json.dumps(launches))
        expected = self.run_kernels(program)
        for options in all_options:
            run = self.ioc("-q", "-cmd=compile", program, f"-bo=-w {options}", "-spirv64=out.spv")
            self.assertEqual(run.stdout, "")
            for launch, got, wanted in zip(launches, self.run_kernels("out.spv"), expected,
                                           strict=True):
                with self.subTest(kernel=launch["kernel"], options=options):
                    self.assertIsNone(first_difference(got, wanted))

    def test_awkward_forms(self):
        names = re.findall(r"^KERNEL\((\w+)\)", FORMS.read_text(), re.M)
        self.assertGreater(len(names), 10)
        arguments = [{"type": "uint", "count": 4 * ITEMS, "output": "out"},
                     {"type": "uint", "count": 16 * ITEMS}]
        self.compare(FORMS, [{"kernel": name, "seed": 1, "global": [ITEMS], "local": [16],
                              "offset": [0], "arguments": arguments} for name in names],
                     ["", "-cl-opt-disable"])

    def test_table_longer_than_an_instruction(self):
        numbers = ",".join(str(i * i % 251) for i in range(66000))
        program = self.write("t.cl", f"""constant uchar table[] = {{{numbers}}};
            kernel void k(global uint *out) {{ out[get_global_id(0)] = table[get_global_id(0) * 258]; }}""")
        self.compare(program, [{"kernel": "k", "seed": 1, "global": [ITEMS], "local": [16], "offset": [0],
                                "arguments": [{"type": "uint", "count": ITEMS, "output": "out"}]}], [""])

    def test_random_kernels(self):
        kernels = [generate(seed) for seed in range(8)]
        self.compare(self.write("random.cl", source(kernels)),
                     [kernel.launch for kernel in kernels], [""])


if __name__ == "__main__":
    unittest.main()
