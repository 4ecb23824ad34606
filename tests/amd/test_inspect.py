"""Stored code objects are read back, and damaged ones are refused."""

import random
import re
import subprocess
import unittest

from code_objects import AmdTest
from harness import IOC

SOURCE = """
kernel void first(global float *restrict out, constant int *table, local int *shared, float4 scale,
                  write_only image2d_t image, sampler_t sampler)
{
    local int tile[100];
    for (int i = 0; i < *table; i++)
        tile[i] = shared[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = scale.w * tile[get_local_id(0)];
}
kernel void second(void) {}
"""


def instructions(listing):
    return re.findall(r"^(?:\t.*|\w+:)$", listing, re.MULTILINE)


class Inspect(AmdTest):
    def test_information(self):
        self.build(SOURCE, "gfx906")
        text = self.ioc("-cmd=info", "-binary=t.co").stdout
        for part in ("gfx906", "Kernel first", "Kernel second", "SIMD width 64", "local 400 bytes",
                     "float* out (global, restrict)", "int* table (constant", "int* shared (local)",
                     "float4 scale (value, 16 bytes)", "image2d_t image (image, write_only)",
                     "argument 5: sampler_t sampler (sampler)"):
            self.assertIn(part, text)
        self.assertNotIn("argument 6", text)

    def test_disassembly_is_the_builds(self):
        self.build(SOURCE)
        self.ioc("-cmd=info", "-binary=t.co", "-asm=again.s")
        self.assertIn("second:", instructions(self.text("t.s")))
        self.assertEqual(instructions(self.text("again.s")), instructions(self.text("t.s")))

    def test_unlinked_object_is_refused(self):
        self.write("c.cl", "kernel void k(void) {}")
        self.llvm_tool("clang", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-mcpu=gfx1030", "-c", "c.cl")
        result = self.ioc("-cmd=info", "-binary=c.o", status=1)
        self.assertIn("c.o", result.stdout + result.stderr)

    def test_unknown_processor(self):
        self.build(SOURCE, "gfx803")
        self.write("old.co", self.bytes("t.co").replace(b"--gfx803", b"--gfx601"))
        self.assertIn("gfx601", self.ioc("-cmd=info", "-binary=old.co").stdout)
        self.assertIn("cannot disassemble code for the AMD architecture 'gfx601'",
                      self.read_damaged(self.bytes("old.co")))

    def read_damaged(self, contents):
        self.write("damaged.co", contents)
        result = subprocess.run([IOC, "-cmd=info", "-binary=damaged.co", "-asm=damaged.s"],
                                cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                errors="replace", timeout=60)
        self.assertIn(result.returncode, (0, 1), result.stdout)
        return result.stdout

    def test_cut_short(self):
        self.build(SOURCE)
        whole = self.bytes("t.co")
        for size in (64, 600, len(whole) // 2, len(whole) - 1):
            self.assertIn("cannot read the AMD code object", self.read_damaged(whole[:size]))

    def test_random_instructions(self):
        self.build('kernel void k(void) { __asm volatile(".fill 40000, 4, 0x7e000000"); }', "gfx803",
                   more=())
        filler = b"\0\0\0\x7e" * 40000
        damaged = self.bytes("t.co").replace(filler, random.Random(1).randbytes(len(filler)))
        self.assertIn("the instructions of kernel 'k' are damaged", self.read_damaged(damaged))

    def test_changed_bytes(self):
        self.build(SOURCE)
        whole, generator, refused = self.bytes("t.co"), random.Random(1), 0
        for _ in range(60):
            damaged = bytearray(whole)
            for _ in range(generator.choice((2, 20))):
                damaged[generator.randrange(20, len(whole))] = generator.randrange(256)
            refused += "cannot read the AMD code object" in self.read_damaged(damaged)
        self.assertGreater(refused, 10)


unittest.main()
