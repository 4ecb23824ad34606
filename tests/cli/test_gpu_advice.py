"""Advice for GPUs, and their occupancy."""

import re
import shutil
import unittest
import xml.etree.ElementTree as tree

from harness import ADD, IocTest

START = """kernel void k(global float *a, global const int *index, int n) {
    local float tile[32][32], padded[32][33]; float own[300];
    int x = get_global_id(0), y = get_global_id(1), l = get_local_id(0), m = get_local_id(1);
"""
SLOW = {
    "a[x * n + y] = 1;": ("uncoalesced", "a row apart; swap the roles"),
    "a[x * 16] = 1;": ("uncoalesced", "64 bytes apart"),
    "a[index[x]] = 1;": ("uncoalesced", "loaded from memory"),
    "vstore4((float4)1, x * n, a);": ("uncoalesced", "a row apart"),
    "tile[l][m] = a[x]; barrier(CLK_LOCAL_MEM_FENCE); a[x] = tile[m][l];": ("bank-conflict", "32 ways"),
    "for (int i = 0; i < n; i++) own[i] = a[i]; a[x] = own[index[x]];": ("private-array", "1200 bytes"),
    "while (a[x] > 1) a[x] = a[x] * 0.9f;": ("divergent-loop", "different times"),
}
FINE = ["a[y * n + x] = 1;", "a[x * 2] = a[n];", "a[clamp(x - 1, 0, n)] = a[x / n];",
        "vstore16((float16)1, x, a);", "a[x] = sin(a[x]);",
        "padded[l][m] = a[x]; barrier(CLK_LOCAL_MEM_FENCE); a[x] = padded[m][l];",
        "for (int i = 0; i < 4; i++) own[i] = a[i]; a[x] = own[1] + own[3];",
        "for (int i = x; i < n; i += get_global_size(0)) a[i] = 0;"]
HUNGRY = """kernel __attribute__((reqd_work_group_size(%d, 1, 1))) void k(volatile global float *a) {
    volatile local float tile[%d]; float v[%d];
    _Pragma("unroll") for (int i = 0; i < sizeof v / 4; i++) v[i] = a[i * 256 + get_local_id(0)];
    tile[(int)a[0]] = 1;
    _Pragma("unroll") for (int i = 0; i < sizeof v / 4; i++) a[i * 256 + get_local_id(0)] = v[i];
}"""


class Advice(IocTest):
    def report(self, source, arch, *args):
        self.write("t.cl", source)
        self.log = self.ioc("t.cl", f"-arch={arch}", "-scholar", "-report=r.xml", *args).stdout
        return tree.parse(self.folder / "r.xml").getroot()

    def kinds(self, source, arch):
        return [each.get("kind") for each in self.report(source, arch).iter("advice")]

    def test_what_is_slow_is_named_on_its_line(self):
        for arch in "sm_90", "gfx1030":
            for line, (kind, words) in SLOW.items():
                with self.subTest(line, arch=arch):
                    self.assertEqual(self.kinds(START + line + "\n}", arch), [kind])
                    self.assertRegex(self.log, rf"t\.cl:4:\d+: Scholar: .*{words}")

    def test_what_is_fast_is_not(self):
        for line in FINE:
            with self.subTest(line):
                self.assertEqual(self.kinds(START + line + "\n}", "gfx1030"), [])

    def test_advice_changes_no_code(self):
        self.report(START + "".join(SLOW) + "}", "gfx1030", "-ir=advised")
        self.ioc("t.cl", "-arch=gfx1030", "-ir=plain")
        self.assertEqual(self.bytes("advised"), self.bytes("plain"))

    def test_amd_occupancy_agrees_with_llvm(self):
        for arch, most in {"gfx803": 10, "gfx90a": 8, "gfx1010": 20, "gfx1030": 16, "gfx1100": 16,
                           "gfx1102": 16}.items():
            for floats, values, limit in (1, 150, "registers"), (9000, 1, "local memory"):
                with self.subTest(arch, limit=limit):
                    figures = self.report(HUNGRY % (256 if most < 16 else 128, floats, values), arch,
                                          "-llvm=t.ll").find(".//resources")
                    waves = re.search(r"; Occupancy: (\d+)", self.llvm_tool("llc", "t.ll", "-o", "-"))
                    self.assertAlmostEqual(int(figures.get("occupancy")), 100 * int(waves[1]) / most,
                                           delta=1)
                    self.assertEqual(figures.get("occupancy-limit"), limit)
                    self.assertIn(f"Occupancy: {figures.get('occupancy')}%, limited by {limit}", self.log)

    @unittest.skipUnless(shutil.which("ptxas"), "ptxas is not installed")
    def test_nvidia_occupancy(self):
        self.assertEqual(self.kinds(ADD, "sm_90"), [])
        self.assertIn("Occupancy: 100%\n", self.log)
        self.assertEqual(self.kinds(HUNGRY % (32, 1, 1), "sm_86"), ["occupancy"])
        self.assertIn("on sm_86, kernel 'k' has an occupancy of 34%, limited by the work-group", self.log)


if __name__ == "__main__":
    unittest.main()
