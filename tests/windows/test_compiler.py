"""What ioc builds for -targetos=windows."""

import re

from ..aarch64.common import Case

SOURCE = "kernel void k(global float *p) { p[get_global_id(0)] *= 2; }"


class Compiler(Case):
    def slices(self, name="k.ir"):
        return " ".join(re.findall(r"^Slice (\S+):", self.ioc("-cmd=info", f"-binary={name}"), re.M))

    def test_choice_of_slices(self):
        for options, expected in {
            "-simd=sse42,avx2 -targetos=Windows": "sse42-windows avx2-windows",
            "-simd=avx -targetos=linux,windows": "avx avx-windows",
            "-simd=avx -arch=aarch64,sm_50 -targetos=windows": "aarch64 avx-windows sm_50",
            "-arch=avx512-windows": "avx512-windows",
        }.items():
            self.assertNotIn("Ignoring", self.compile(SOURCE, *options.split()))
            self.assertTrue(self.slices().startswith(expected), self.slices())

    def test_splitting(self):
        self.compile(SOURCE, "-simd=avx", "-targetos=linux,windows")
        self.ioc("-binary=k.ir", "-arch=avx-windows", "-ir=part.ir")
        self.assertEqual(self.slices("part.ir"), "avx-windows")

    def test_same_bytes_each_time(self):
        results = set()
        for _ in range(2):
            self.compile(SOURCE, "-simd=all", "-targetos=windows")
            results.add((self.folder / "k.ir").read_bytes())
        self.assertEqual(len(results), 1)

    def test_listings(self):
        self.compile(SOURCE, "-simd=avx2", "-targetos=windows", "-asm=k.s")
        self.ioc("-binary=k.ir", "-asm=again.s")
        for name in "k.s", "again.s":
            self.assertRegex(self.read(name), r"vaddps.*%ymm")
        self.assertNotIn(".seh_", self.read("k.s"))
