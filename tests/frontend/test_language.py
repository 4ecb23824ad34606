"""Programs that must build."""

import unittest

from harness import ADD, IocTest

DEFINED = """cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics
    cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics
    cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics
    __ENDIAN_LITTLE__ __IMAGE_SUPPORT__ cl_khr_fp16 cl_khr_3d_image_writes cl_khr_subgroups
    cl_khr_depth_images cl_intel_subgroups""".split()
UNDEFINED = """cl_amd_media_ops __SPIR __SPIR__ __SPIR64 __SPIR64__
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

    def test_listed_extensions_need_no_pragma_or_version(self):
        body = "kernel void k(global half *p) { *p = sub_group_reduce_add((float)sqrt(*p)); }"
        pragmas = "".join(f"#pragma OPENCL EXTENSION {name} : enable\n"
                          for name in DEFINED if name.startswith("cl_"))
        for options in ("-Werror", "-Werror -cl-std=CL1.1"):
            self.builds(body, options)
            self.builds(pragmas + body, options)
        self.ioc("t.cl", "-spirv64=k.spv")
        self.assertIn("OpGroupFAdd", self.spirv("k.spv", 64))
        self.assertIn("warning: ", self.check("#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable"))

    def test_kernel_names(self):
        names = """llvm ioc main memcpy fprintf stdout ioc_kernel one_lane ioc_program own amd program
            rax x0 v0 s0 exec vcc ret entry reg a$b __ioc_rsqrt __truncsfhf2 dot""".split()
        body = """(global float *p) { local int kd[2]; kd[get_local_id(0)] = *p;
            barrier(CLK_LOCAL_MEM_FENCE); *p = rsqrt(sin(*p)) + kd[1]; }\n"""
        source = "".join(f"kernel void {name}{body}" for name in names)
        for more, args in (("größe", []), ("größe", ["-arch=gfx803"]), ("size", ["-arch=sm_50"])):
            with self.subTest(args):
                self.write("t.cl", f"{source}kernel void {more}{body}")
                self.ioc("t.cl", "-q", *args, "-ir=t.ir", "-container")
                kernels = self.binary("t.ir")["slices"][0]["kernels"]
                self.assertEqual([kernel["name"] for kernel in kernels], [*names, more])

    def test_portable_kernel_named_llvm(self):
        self.write("t.cl", "kernel void llvm(global int *p) { local int t[2]; t[*p] = 1; *p = *t; }")
        self.ioc("t.cl", "-spir64=t.bc", "-spirv64=t.spv")
        self.assertIn("@llvm(", self.spir("t.bc", 64))
        self.assertRegex(self.spirv("t.spv", 64), 'OpEntryPoint Kernel .* "llvm"')

    def test_wide_type_that_is_only_in_memory(self):
        for source in ("constant long long t[] = {1, 2};"
                       "kernel void k(global long *p) { *p = ((constant long *)t)[*p]; }",
                       "struct s { int a; long double b; }; kernel void k(global struct s *p) { p[1].a++; }"):
            self.write("t.cl", source)
            self.assertEqual(self.ioc("t.cl", "-q", "-spir64=t.bc", "-spirv64=t.spv").stdout, "")

    def test_formats_that_gpus_choose(self):
        self.write("t.cl", r"""
            constant char rows[][12] = {"first %d", "second %d"};
            constant char *constant names[] = {"Ann", "Bob"};
            void say(constant char *format, int n) { printf(format, n); }
            kernel void k(global int *p) {
                constant char *own[] = {"third %d", "fourth %d", "unfit %d %d"};
                say(rows[p[0]], 1);
                say(p[1] ? own[p[2]] : "fifth %d", 2);
                printf("%s", names[p[3]]);
            }""")
        for options in ("-w", "-w -cl-opt-disable"):
            self.ioc("t.cl", "-arch=gfx803", f"-bo={options}", "-llvm=amd.ll")
            self.ioc("t.cl", "-arch=sm_50", f"-bo={options}", "-llvm=nvidia.ll")
            for word in "first second third fourth fifth".split():
                self.assertIn(f':1:4:{word} %d"', self.text("amd.ll"))
                self.assertRegex(self.text("nvidia.ll"), f'addrspace.1. constant .* c"{word} %d')
            self.assertNotIn(":unfit", self.text("amd.ll"))
            self.assertEqual(self.text("amd.ll").count(':1:4:%s"'), 2)

    def test_attributes_for_a_linker(self):
        self.write("t.cl", """
            __attribute__((used, section(".data"), annotate("a"))) int f(int a) { return a; }
            int g(int) __attribute__((alias("f")));
            constant int table[] = {1, 2};
            extern constant int same[2] __attribute__((alias("table")));
            kernel void k(global int *p) { int n __attribute__((annotate("b"))) = *p; *p = g(same[n]); }""")
        for args in (["-spirv64=t.spv", "-spir64=t.bc"], ["-arch=gfx803"], ["-arch=sm_50"]):
            self.assertEqual(self.ioc("t.cl", "-q", "-ir=t.ir", *args).stdout, "")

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
