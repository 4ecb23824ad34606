"""What cannot be compiled is refused by name, and nothing is written."""

import unittest

from code_objects import AmdTest

USE = "a[out[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[1] = a[out[2]];"


class Errors(AmdTest):
    def refused(self, body, pattern, arch="gfx1030", before="", options=""):
        """The kernel starts on line 2, and its body is line 4."""
        log = self.build(f"{before}\nkernel void k(global int *out)\n{{\n{body}\n}}\n", arch, options,
                         status=16)
        self.assertRegex(log, pattern)
        self.assertEqual(self.new_files(), {"t.cl"})

    def test_local_memory(self):
        self.refused("local int a[16385];" + USE,
                     "t.cl:2:1: error: kernel 'k' needs 65540 bytes of local memory, but gfx1030 has 65536")
        self.refused("local char a[1L << 32];" + USE, "'k' has 4096 MiB of local memory, over the limit")
        self.build("kernel void k(global int *out) { local int a[16384];" + USE + "}")
        self.assertEqual(self.kernels()["k"]["group_segment_fixed_size"], "65536")

    def test_private_memory(self):
        self.refused("char a[1L << 32];" + USE, "t.cl:2:1: error: 'k' has 409[67] MiB of private memory")
        self.refused("char a[1L << 25];" + USE, "t.cl:2:1: error: kernel 'k' needs 33554432 bytes of private")
        self.refused("char a[200000];" + USE, r"error: .*stack frame size .* exceeds limit .*'k'", "gfx803")

    def test_group_size(self):
        self.refused("", "error: kernel 'k' requires groups of 2048 work-items, but gfx1030 allows 1024",
                     before="__attribute__((reqd_work_group_size(32, 32, 2)))")

    def test_undefined_functions(self):
        self.refused("*out = other(1);", "t.cl:4:8: error: undefined function 'other'",
                     before="int __attribute__((overloadable)) other(int);")
        self.refused("*out = get_local_id(1.0f);", "t.cl:4:8: error: undefined function 'get_local_id'",
                     before="int __attribute__((overloadable)) get_local_id(float);")

    def test_printf(self):
        for call, reason in {'printf((constant char *)(long)*out);': "its format must be one of",
                             'printf("%s", (constant char *)(long)*out);': "the argument for %s must be",
                             'printf("%d %d", 1);': "its format has more conversions",
                             'printf("%n %d", out, 1);': "its format has a conversion that OpenCL C lacks",
                             'printf("%*d", 3, 1);': "AMD's runtime cannot print %F, %A or a width",
                             'printf("%A", 1.0f);': "AMD's runtime cannot print %F, %A"}.items():
            self.refused(call, f"t.cl:4:1: error: cannot compile this call to 'printf' for gfx1030: {reason}")

    def test_images_on_cdna(self):
        log = self.build("kernel void k(image2d_t i) {}", "gfx942", status=16)
        self.assertRegex(log, "t.cl:1:25: error: .*does not support images")

    def test_errors_of_the_code_generator_and_the_linker(self):
        self.refused('__asm volatile("no_such_instruction");', "error: .*invalid instruction")
        self.refused('__asm volatile("s_nop %0" :: "g"(get_local_id(0)));', "t.cl:4:1: error: .*operand in memory")
        self.refused('int x = 1; __asm volatile("s_nop %0" :: "m"(x));', "t.cl:4:12: error: .*operand in memory")
        self.refused(r'__asm volatile(".byte 1\n.p2align 4");', "t.cl:4:1: error: .*whole words.*'.byte'")
        self.refused('__asm volatile("s_nop 0\\n.SHORT 1");', "whole words.*'.short'")
        for data in (".fill 3", ".fill 4, 1, 0", ".fill 1, 4 - 1", ".zero 6", ".skip 4 + 1"):
            self.refused(f'__asm volatile("{data}");', "whole words")
        self.refused('__asm volatile("s_mov_b32 s0, elsewhere@rel32@lo");', "undefined .*symbol: elsewhere")
        for data in (".fill 3, 4, 0xbf800000", ".zero 8", ".space 0x10, 0"):
            self.build(f'kernel void k(void) {{ __asm volatile("{data}"); }}', "gfx1030", more=())
        self.build('kernel void k(void) { __asm volatile("s_nop %0" :: "g"(1)); }', "gfx1030")
        self.build('kernel void k(void) { __asm volatile(".long 0xbf800000\\n.p2align 4"); }', "gfx1030")

    def test_operations_that_need_a_c_library(self):
        self.refused("*out = __builtin_pow(*out, out[1]);", "t.cl:4:8: error: gfx1030 has no .* 'pow.f64'")
        self.refused("*out = __builtin_tanf(*out);", "t.cl:4:8: error: gfx1030 has no .* 'tan.f32'")
        self.refused("*out = (long)__builtin_frame_address(0);", "t.cl:4:14: error: .*'frameaddress")


unittest.main()
