"""Whole programs build, and what ioc says of them is what LLVM's tools find in the output."""

import re
import unittest

from code_objects import AmdTest
from harness import ADD
from sources import BENCHMARKS, CASES

SOURCES = BENCHMARKS + CASES
LOGGED = {"Registers": "vgpr_count", "Scalar registers": "sgpr_count",
          "SIMD width": "wavefront_size", "Local memory size": "group_segment_fixed_size",
          "Minimum amount of private memory": "private_segment_fixed_size",
          "Maximum work-group size": "max_flat_workgroup_size"}
MIXED = """
kernel void mixed(global float *a, local float *shared, int n)
{
    float history[100];
    for (int i = 0; i < n; i++)
        history[i] = sin(a[i]);
    shared[get_local_id(0)] = history[n / 2];
    barrier(CLK_LOCAL_MEM_FENCE);
    printf("%f\\n", shared[0]);
}
"""


class Programs(AmdTest):
    def check_output(self, log, arch):
        kernels = self.check_complete(arch)
        sections = dict(re.findall(r"^(\w+) info:\n((?:\t.*\n)+)", log, re.MULTILINE))
        self.assertTrue(kernels)
        self.assertEqual(set(sections), set(kernels))
        for name, kernel in kernels.items():
            for label, key in LOGGED.items():
                self.assertIn(f"\t{label}: {kernel[key]}\n", sections[name])
            self.assertIn(f"by the kernel: {4 * int(kernel['vgpr_spill_count'])}\n", sections[name])
        self.check_listing()
        return kernels

    def test_benchmarks_and_cases(self):
        self.assertGreater(len(SOURCES), 50)
        for arch, width in (("gfx803", "64"), ("gfx1030", "32")):
            for path in SOURCES:
                with self.subTest(arch=arch, source=path.name):
                    for kernel in self.check_output(self.build_file(path, arch), arch).values():
                        self.assertEqual(kernel["wavefront_size"], width)

    def test_every_architecture(self):
        archs = re.findall(r"\bgfx[\w-]+", self.ioc("-arch=list").stdout)
        self.assertGreater(len(archs), 20)
        for arch in archs:
            with self.subTest(arch=arch):
                self.check_output(self.build(MIXED, arch), arch)

    def test_options(self):
        for options in ("-g", "-cl-opt-disable", "-g -cl-opt-disable", "-cl-fast-relaxed-math"):
            with self.subTest(options=options):
                self.check_output(self.build(MIXED, "gfx803", options), "gfx803")
                self.assertEqual(b".debug_line" in self.bytes("t.co"), "-g" in options.split())
                self.assertNotRegex(self.notes(), "hidden_(hostcall|default_queue|completion)")

    def test_spills_are_reported(self):
        loads = "".join(f"float16 v{i} = a[{i}];" for i in range(6))
        stores = "".join(f"a[{i}] = v{i};" for i in range(6))
        log = self.build("kernel __attribute__((reqd_work_group_size(1024, 1, 1))) void k("
                         f"volatile global float16 *a) {{ {loads} {stores} }}", "gfx803")
        self.assertGreater(int(self.check_output(log, "gfx803")["k"]["vgpr_spill_count"]), 0)

    def test_source_lines(self):
        self.write("twice.h", "float twice(float x)\n{\n    return x + x;\n}\n")
        self.build('#include "twice.h"\nkernel void k(global float *a)\n{\n'
                   "    a[0] = twice(a[1]);\n}\n")
        self.assertRegex(self.text("t.s"), r"// twice.h:3: return x \+ x;\n(\t.*\n)*?\tv_add_f32")
        self.assertRegex(self.text("t.s"), r"// t.cl:4: a\[0\] = .*\n(\t.*\n)*?\tglobal_store")

    def test_same_input_same_bytes(self):
        self.build(MIXED + ADD)
        first = self.bytes("t.co")
        self.build_file(self.write("elsewhere/other.cl", MIXED + ADD), more=())
        self.assertEqual(self.bytes("t.co"), first)

    def test_no_kernel(self):
        self.build("int unused(void) { return 1; }\n")
        self.assertEqual(self.check_complete("gfx1030"), {})


unittest.main()
