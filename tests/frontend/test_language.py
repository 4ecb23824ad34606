"""Programs that must build."""

import unittest

from harness import ADD, IocTest

DEFINED = """cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics
    cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics
    cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics
    __ENDIAN_LITTLE__ __IMAGE_SUPPORT__ cl_khr_fp16 cl_khr_3d_image_writes""".split()
UNDEFINED = """cl_khr_subgroups cl_intel_subgroups cl_amd_media_ops __SPIR __SPIR__ __SPIR64 __SPIR64__
    __EMBEDDED_PROFILE__ __FAST_RELAXED_MATH__""".split()


class Language(IocTest):
    def builds(self, source, options=""):
        self.write("t.cl", source)
        self.assertEqual(self.ioc("t.cl", "-q", f"-bo={options}").stdout, "")

    def test_macros_match_the_device(self):
        source = "#if __OPENCL_VERSION__ != 300\n#error version\n#endif\n"
        source += "".join(f"#ifndef {name}\n#error {name}\n#endif\n" for name in DEFINED)
        source += "".join(f"#ifdef {name}\n#error {name}\n#endif\n" for name in UNDEFINED)
        for version in ("1.0", "1.1", "1.2"):
            self.assertEqual(self.check(source, f"-cl-std=CL{version}"), "")

    def test_inline_definitions(self):
        for keywords in ("inline", "static inline", "extern inline",
                         "inline __attribute__((noinline))",
                         "extern inline __attribute__((noinline))",
                         "inline __attribute__((always_inline))",
                         "inline __attribute__((overloadable))"):
            for options in ("", "-cl-opt-disable -g"):
                with self.subTest(keywords, options=options):
                    self.builds(f"{keywords} int f(int);\n"
                                "kernel void k(global int *a) { a[0] = f(a[1]); }\n"
                                f"{keywords} int f(int x) {{ return x + 1; }}\n", options)

    def test_inline_kernel(self):
        self.assertIn('Kernel "add" was', self.ioc("-", stdin="inline " + ADD).stdout)

    def test_calls_that_are_not_recursion(self):
        self.builds("int c(int x) { return x; } int a(int x) { return c(x); }"
                    "int b(int x) { return c(x) + a(x); }"
                    "kernel void k(global int *p) { *p = a(*p) + b(*p); }"
                    "kernel void outer(global int *p) { k(p); }")

    def test_what_no_kernel_uses(self):
        self.builds('void declared(void); void trace(void) { printf("x"); }\n'
                    "constant sampler_t s = CLK_FILTER_NEAREST;\n"
                    "float4 texel(read_only image2d_t i) { return read_imagef(i, s, (int2)0); }\n"
                    + ADD)

    def test_old_code_only_draws_a_warning(self):
        source = "kernel void k(global int *a) { global float *f = a; *f = 1; }"
        self.assertIn("warning: incompatible pointer types", self.check(source))
        self.check(source, "-Werror", status=1)

    def test_encodings(self):
        self.builds(b"\xef\xbb\xbf" + ADD.replace("\n", "\r\n").encode() + b"// caf\xe9\n\0")
        self.assertRegex(self.check(b"\xef\xbb\xbfint", status=1), r"^t\.cl:1:4: error: ")

    def test_header_in_the_way(self):
        self.write("opencl-c-base.h", "#error this is the user's\n")
        self.builds("kernel void k(global float4 *a) { *a = M_PI_F; }")

    def test_long_expression(self):
        source = "int f(int x) { return " + " + ".join(["x"] * 50000) + "; }"
        self.assertEqual(self.check(source), "")


if __name__ == "__main__":
    unittest.main()
