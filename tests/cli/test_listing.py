"""-asm shows the code that is in the binary, with its source."""

import re
import unittest

from harness import ADD, ISAS, IocTest

BUSY = """\
constant int table[4] = {3, 1, 4, 1};
kernel void busy(global float *a, global const int *index, local float *tile, int n)
{
    int i = get_global_id(0);
    float x = a[index[i]];
    for (int k = 0; k < n && x < 100; k++)
        x = x > 1 ? exp(x) : sin(x) + table[k & 3];
    tile[get_local_id(0)] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[i] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
"""
# Its forms are generated apart, and each copies from constants.
PICK = """\
kernel void pick(global float *a, global const int *index)
{
    int i = get_global_id(0);
    a[i] = sin(a[i]);
    float steps[3] = {0, 0, 0}, ends[3] = {-1, -2, -3};
    steps[index[i]] = ends[index[i + 1]]++;
    _Pragma("unroll") for (int k = 0; k < 40; k++)
        a[i + k * 64] += steps[index[k]] * ends[index[k + 1]];
}
"""


class Listing(IocTest):
    def instructions(self, name):
        """Each function's mnemonics and registers. Addresses and the form of padding may differ."""
        dump = self.llvm_tool("llvm-objdump", "-d", "--no-show-raw-insn", "-j.text", name)
        parts = re.split(r"^[0-9a-f]+ <(.*)>:$", dump, flags=re.M)
        return [(function, mnemonic, re.findall(r"%\w+", operands))
                for function, code in sorted(zip(parts[1::2], parts[2::2]))
                for mnemonic, operands in re.findall(r"^ *[0-9a-f]+: *\t(\w+)([^#<\n]*)", code, re.M)
                if not mnemonic.startswith(("nop", "int3"))]

    def test_is_the_code_in_the_binary(self):
        for source, options in ((BUSY, ""), (BUSY, "-g"), (BUSY, "-cl-opt-disable"), (PICK, "")):
            self.ioc("-", "-ir", "-asm", "-simd=all", f"-bo={options}", stdin=source)
            sections = re.split(r"^# Instruction set: (\w+)\n", self.text("stdin.asm"), flags=re.M)
            self.assertEqual(sections[1::2], ISAS)
            for section, part in zip(sections[2::2], self.binary("stdin.ir")["slices"]):
                with self.subTest(options=options, target=part["target"]):
                    self.write("slice.so", part["code"])
                    self.write("listed.s", section)
                    self.llvm_tool("llvm-mc", "-triple=x86_64-linux", "-filetype=obj", "listed.s",
                                   "-o", "listed.o")
                    listed = self.instructions("listed.o")
                    self.assertGreater(len(listed), 100)
                    built = self.instructions("slice.so")
                    differences = [(a, b) for a, b in zip(listed, built) if a != b]
                    self.assertEqual(differences[:3], [])
                    self.assertEqual(len(listed), len(built))

    def test_asking_for_one_changes_no_code(self):
        for options in ("", "-g"):
            self.ioc("-", "-ir=plain", "-simd=avx2", f"-bo={options}", stdin=BUSY)
            self.ioc("-", "-ir=listed", "-asm", "-llvm", "-simd=avx2", f"-bo={options}", stdin=BUSY)
            self.assertEqual(self.bytes("plain"), self.bytes("listed"))

    def test_kernels_that_compile_apart_still_assemble_together(self):
        body = ("int i = get_global_id(0), n = table[i & 3];\n" + "n = n * n + 1;\n" * 400 +
                'a[i] = (half)d[i] * a[i] + n; if (n == 5) printf("%d __truncdfhf2 .L1", n);')
        source = ("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                  "constant int table[4] = {3, 1, 4, 1};\n" +
                  "".join(f"kernel void k{k}(global half *a, global double *d) {{\n{body}\n}}\n"
                          for k in range(3)))
        listing = self.ioc("-", "-simd=sse42", "-asm=-", stdin=source).stdout
        self.write("listed.s", listing)
        self.llvm_tool("llvm-mc", "-triple=x86_64-linux", "-filetype=obj", "listed.s", "-o", "listed.o")
        defined = re.findall(r"^(\w*truncdfhf2):", listing, re.MULTILINE)
        self.assertEqual(len(defined), 3)
        self.assertEqual(set(re.findall(r"callq\t(\w*truncdfhf2)", listing)), set(defined))
        self.assertEqual(listing.count('.asciz\t"%d __truncdfhf2 .L1"'), 3)

    def test_source_line_comes_before_its_instructions(self):
        for args, name in ((["k.cl"], "k.cl"), (["-"], "<stdin>"), (["./k.cl", "-bo=-g"], "k.cl"),
                           ([self.folder / "k.cl", "-bo=-g"], "k.cl"),
                           (["k.cl", "-bo=-s 'dir/é \"x\".cl'"], 'é "x".cl')):
            listing = self.ioc(*args, "-simd=avx2", "-asm=-", stdin=ADD).stdout
            self.assertRegex(listing, re.escape(f"\n# {name}:4: c[i] = a[i] + b[i];\n") +
                             r"(?:[^#].*\n)*\tvaddps\t.*%ymm")

    def test_included_and_renumbered_lines(self):
        self.write("inc/h.h", "inline float f(float x)\r\n{\r\n    return x / 3;\r\n}\r\n")
        self.write("t.cl", '#include "inc/h.h"\n# 40 "gone.cl"\nkernel void k(global float *a)\n'
                           "{ a[get_global_id(0)] = f(a[0]); }\n")
        listing = self.ioc("t.cl", "-asm=-").stdout
        self.assertIn("\n# h.h:3: return x / 3;\n", listing)
        self.assertIn("\n# gone.cl:41: { a[get_global_id(0)] = f(a[0]); }\n", listing)

    def test_has_no_debug_noise(self):
        for options in ("", "-g"):
            listing = self.ioc("-", "-asm=-", f"-bo={options}", stdin=BUSY).stdout
            self.assertIn("ioc_kernel.busy", listing)
            self.assertIsNone(re.search(r"\.debug_|\.loc\b|\.cfi_|\.file|DEBUG_|\.Ltmp|DW_", listing))


if __name__ == "__main__":
    unittest.main()
