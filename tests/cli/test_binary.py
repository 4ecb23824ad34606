"""What is in the files that -ir and -llvm write."""

import re
import unittest

from harness import ADD, ISAS, IocTest

VALUE, GLOBAL, CONSTANT, LOCAL = 1, 2, 3, 4
CONST, RESTRICT, VOLATILE = 1, 2, 4

WITH_HEADER = '#include "inc/twice.h"\nkernel void k(global float *a) { a[0] = twice(a[1]); }\n'
HEADER = "inline float twice(float x) { return x * __FILE__[1]; }\n"


class Descriptions(IocTest):
    def kernels(self, source):
        self.ioc("-", "-ir", stdin=source)
        return self.binary("stdin.ir")["slices"][0]["kernels"]

    def test_arguments(self):
        [kernel] = self.kernels("""
            typedef struct { char c; double d; short s[5]; } thing;
            kernel void k(global const float4 *restrict a, constant uint *b, local volatile int *c,
                          unsigned char d, float3 e, thing f, long16 g) {}""")
        self.assertEqual(kernel["args"], [
            ["a", "float4*", GLOBAL, CONST | RESTRICT, 8], ["b", "uint*", CONSTANT, CONST, 8],
            ["c", "int*", LOCAL, VOLATILE, 8], ["d", "uchar", VALUE, 0, 1],
            ["e", "float3", VALUE, 0, 16], ["f", "thing", VALUE, 0, 32],
            ["g", "long16", VALUE, 0, 128]])

    def test_attributes_and_sizes(self):
        first, second = self.kernels("""
            void helper(void) {}
            __attribute__((reqd_work_group_size(8, 4, 2), vec_type_hint(uint4)))
            kernel void z(global int *a) {
                local int tile[64];
                tile[get_local_id(0)] = a[0];
                barrier(CLK_LOCAL_MEM_FENCE);
                a[1] = tile[a[2]];
            }
            __attribute__((work_group_size_hint(16, 1, 1))) kernel void a(void) {}""")
        self.assertEqual((first["name"], first["required"], first["local_size"]),
                         ("z", [8, 4, 2], 256))
        self.assertEqual(first["attributes"], "reqd_work_group_size(8,4,2) vec_type_hint(uint4)")
        self.assertEqual((second["required"], second["attributes"], second["max_group_size"]),
                         ([0, 0, 0], "work_group_size_hint(16,1,1)", 4096))

    def test_no_kernels(self):
        self.assertEqual(self.kernels(""), [])


class SharedObject(IocTest):
    def headers(self, source, *args):
        self.ioc("-", "-ir", *args, stdin=source)
        self.write("slice.so", self.binary("stdin.ir")["slices"][0]["code"])
        return self.llvm_tool("llvm-readelf", "-dlSs", "slice.so")

    def test_form(self):
        headers = self.headers(ADD)
        for expected in (r"\.eh_frame_hdr", r"\.symtab", r"GNU_STACK .* RW ", "SYMBOLIC",
                         r"GLOBAL .* ioc_kernel\.add"):
            self.assertRegex(headers, expected)
        self.assertNotRegex(headers, r"\.debug_|TEXTREL")
        self.assertIn(".debug_info", self.headers(ADD, "-bo=-g"))

    def test_imports_name_their_library(self):
        source = "kernel void k(global double *a) { a[0] = __builtin_fma(a[1], a[2], a[3]); }"
        headers = self.headers(source, "-simd=sse42")
        self.assertRegex(headers, r"UND fma\n")
        self.assertRegex(headers, r"NEEDED.*libm\.so\.6")

    def test_import_that_could_not_be_loaded(self):
        source = """kernel void k(global double *a) { a[0] = __builtin_powi(a[1], a[2]); }"""
        self.assertIn("needs '__powidf2'", self.ioc("-", stdin=source, status=16).stdout)


class Reproducible(IocTest):
    def test_any_folder(self):
        for command in ("build", "compile"):
            results = []
            for name in ("one", "another/deeper"):
                source = self.write(f"{name}/k.cl", WITH_HEADER)
                self.write(f"{name}/inc/twice.h", HEADER)
                for path in ("k.cl", source):
                    self.ioc(f"-cmd={command}", path, "-ir", "-asm", "-llvm", cwd=name)
                    results.append([self.bytes(f"{name}/k.{kind}") for kind in ("ir", "asm", "ll")])
            for result in results:
                self.assertEqual(result, results[0])
                self.assertNotIn(str(self.folder).encode(), b"".join(result))

    def test_slices_do_not_depend_on_other_outputs(self):
        self.ioc("k.cl", "-ir=all", "-simd=all", "-asm", "-llvm")
        for isa, expected in zip(ISAS, self.binary("all")["slices"], strict=True):
            self.ioc("k.cl", "-ir=one", f"-simd={isa}")
            self.assertEqual(self.binary("one")["slices"], [expected])

    def test_debug_information_finds_the_source(self):
        self.write("sub/k.cl", ADD)
        self.ioc("sub/k.cl", "-ir", "-bo=-g")
        self.write("slice.so", self.binary("k.ir")["slices"][0]["code"])
        self.assertIn(f"{self.folder}/sub/k.cl",
                      self.llvm_tool("llvm-dwarfdump", "--show-sources", "slice.so").split())


class OtherForms(IocTest):
    def test_object(self):
        self.ioc("-cmd=compile", "-", "-ir=o", stdin="int f(int); int g(int x) { return f(x); }")
        binary = self.binary("o")
        [part] = binary["slices"]
        self.assertEqual((binary["type"], part["kind"], part["target"]), (2, 2, "spir64"))
        self.write("o.bc", part["code"])
        self.assertRegex(self.llvm_tool("llvm-dis", "o.bc", "-o", "-"), r"define .* @g\(")

    def test_llvm_text(self):
        for options, has_debug in (("", False), ("-g", True)):
            self.ioc("k.cl", "-llvm", "-simd=avx2", f"-bo={options}")
            self.llvm_tool("opt", "-passes=verify", "-disable-output", "k.ll")
            self.assertRegex(self.text("k.ll"), r"fadd <\d+ x float>")
            self.assertEqual(bool(re.search(r"!DI|!dbg", self.text("k.ll"))), has_debug)

    def test_llvm_text_of_an_object(self):
        self.ioc("-cmd=compile", "k.cl", "-llvm")
        self.assertRegex(self.text("k.ll"), r"spir_kernel void @add\(")


if __name__ == "__main__":
    unittest.main()
