"""Which languages and features each target has, and how it refuses the others."""

import re
import unittest
from pathlib import Path

from harness import ADD, IocTest

HERE = Path(__file__).parent
VERSIONS = {"CL2.0": "__OPENCL_C_VERSION__ == 200", "CL3.0": "__OPENCL_C_VERSION__ == 300",
            "CLC++": "__OPENCL_CPP_VERSION__ == 100", "CLC++1.0": "__OPENCL_CPP_VERSION__ == 100",
            "CLC++2021": "__OPENCL_CPP_VERSION__ == 202100"}
FEATURES = """3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_all_devices
    atomic_scope_device fp64 generic_address_space images int64 program_scope_global_variables
    read_write_images subgroups work_group_collective_functions""".split()
LANES = ["__opencl_c_integer_dot_product_input_4x8bit", "cl_khr_subgroup_ballot",
         "cl_khr_subgroup_shuffle"]
NOT_ON_GPUS = """__opencl_c_ext_fp32_global_atomic_add cl_ext_float_atomics
    cl_khr_extended_bit_ops __opencl_c_device_enqueue""".split()
PIPES = "__opencl_c_pipes"
ABSENT = ["cl_khr_mipmap_image"]
REFUSED = [
    ("pipes", "kernel void k(read_only pipe int p) {}"),
    ("pipes", "kernel void k(pipe float p) { float x; read_pipe(p, &x); }"),
    ("device-side enqueue", "kernel void k(queue_t q) {}"),
    ("device-side enqueue",
     "kernel void k() { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{}); }"),
    ("blocks", "kernel void k(global int *p) { int (^b)(int) = ^(int x) { return x; }; *p = b(1); }"),
]


def require(defined, absent):
    return ("".join(f"#ifndef {name}\n#error {name}\n#endif\n" for name in defined) +
            "".join(f"#ifdef {name}\n#error {name}\n#endif\n" for name in absent))


class Macros(IocTest):
    def test_versions(self):
        for language, condition in VERSIONS.items():
            source = f"#if !({condition}) || __OPENCL_VERSION__ != 300\n#error\n#endif\n"
            source += require(["cl_khr_subgroups", "cl_khr_fp16", "cl_khr_depth_images", *LANES,
                               "cl_intel_subgroups", PIPES, *NOT_ON_GPUS], ABSENT)
            self.assertEqual(self.check(source + ADD, f"-cl-std={language}"), "")

    def test_features_of_the_cpu(self):
        for language in ("CL3.0", "CLC++2021"):
            self.check(require([f"__opencl_c_{name}" for name in FEATURES], []), f"-cl-std={language}")

    def test_features_of_gpus(self):
        generic = ["__opencl_c_generic_address_space", "__opencl_c_subgroups"]
        for arch, defined, absent in (
                ("skl", [*generic, *LANES, "cl_intel_subgroups", PIPES], []),
                ("bxt", [], [*generic, PIPES]), ("tgllp", generic, [PIPES]),
                ("sm_90", [*generic, *LANES, "cl_khr_fp16"], ["cl_intel_subgroups", PIPES]),
                ("gfx803", [*generic, *LANES, "cl_khr_fp16"], ["cl_intel_subgroups", PIPES])):
            self.write("t.cl", "#if __OPENCL_VERSION__ != 300\n#error\n#endif\n" +
                       require(defined, absent + ABSENT + NOT_ON_GPUS))
            self.ioc("-cmd=compile", "t.cl", f"-arch={arch}", "-bo=-cl-std=CL3.0")

    def test_opencl_c_3_1(self):
        core = ["cl_khr_extended_bit_ops", "cl_khr_subgroup_rotate", "__opencl_c_subgroups",
                "__opencl_c_integer_dot_product_input_4x8bit_packed", "__opencl_c_generic_address_space"]
        self.write("t.cl", "#if __OPENCL_C_VERSION__ != 310 || CL_VERSION_3_1 != 310\n#error\n#endif\n" +
                   require(core, []) + """kernel void k(global uint *p) {
                       *p = sub_group_rotate(bit_reverse(*p), 1) + dot_4x8packed_uu_uint(p[1], p[2]);
                       printf("%zu %td", get_global_id(0), p - (p + *p));
                   }""")
        for output in ("-ir=t.ir", "-spirv64=t.spv"):
            self.ioc("t.cl", output, "-bo=-cl-std=CL3.1 -Werror")
        self.assertIn("does not support OpenCL C 3.1, since it lacks cl_khr_extended_bit_ops",
                      self.ioc("t.cl", "-arch=sm_90", "-bo=-cl-std=CL3.1", status=16).stdout)
        self.check("#if __OPENCL_C_VERSION__ >= CL_VERSION_3_1\n#error\n#endif\n" + ADD, "-cl-std=CL3.0")

    def test_a_header_may_name_intel_functions(self):
        self.write("h.h", "#define PASTED(x) intel_sub_##x\n#warning once\n")
        log = self.check('#include "h.h"\nkernel void k(global int *p) { *p = PASTED(group_shuffle)(*p, 0); }')
        self.assertEqual(log.count("warning: once"), 1)


class Refusals(IocTest):
    def test_on_a_gpu_in_every_language(self):
        for language in ("CL1.2", "CL2.0", "CL3.0", "CLC++", "CLC++2021"):
            for feature, source in REFUSED:
                with self.subTest(source, language=language):
                    self.write("t.cl", source)
                    log = self.ioc("-cmd=compile", "t.cl", "-arch=sm_90", f"-bo=-cl-std={language}",
                                   status=1).stdout
                    self.assertRegex(log, f"error: .*does not support {feature}")

    def test_the_cpu_names_the_language(self):
        for feature, source in REFUSED:
            self.check(source, "-cl-std=CL2.0")
            self.assertIn(f"{feature}: that needs -cl-std=CL2.0", self.check(source, status=1))

    def test_in_cxx(self):
        for source, message in (
                ("struct A { int f(); }; kernel void k(global int *p) { *p = A().f(); }",
                 "undefined function 'A::f'"),
                ("struct A { int x; A() { x = get_work_dim(); } };"
                 "kernel void k(global int *p) { static A a; *p = a.x; }",
                 "does not support constructors for static objects")):
            self.assertIn(message, self.check(source, "-cl-std=CLC++", status=1))

    def test_the_words_are_free_in_1_2(self):
        log = self.check("kernel void k(global int *pipe) { int queue_t = *pipe + x; }", status=1)
        self.assertNotIn("does not support", log)

    def test_on_a_small_gpu(self):
        self.write("t.cl", "global int count; kernel void k() { count++; }")
        log = self.ioc("-cmd=compile", "t.cl", "-arch=bxt", "-bo=-cl-std=CL2.0", status=1).stdout
        self.assertRegex(log, r"t\.cl:1:\d+: error: .*does not support program-scope variables")

    def test_features_in_spirv_input(self):
        self.ioc("-cmd=compile", HERE / "optional.cl", "-bo=-cl-std=CL3.0", "-spirv64=k.spv")
        log = self.ioc("-cmd=compile", "k.spv", "-arch=bxt", status=1).stdout
        for feature in ("work-group functions", "to_global"):
            self.assertIn(f"does not support {feature}", log)

    def test_portable_outputs(self):
        log = self.ioc("-cmd=compile", "k.cl", "-bo=-cl-std=CL2.0", "-spir64=k.bc", status=1).stdout
        self.assertIn("no language later than OpenCL C 1.2", log)
        log = self.ioc("-cmd=compile", HERE / "constructors.cl", "-bo=-cl-std=CLC++",
                       "-spirv64=k.spv", status=1).stdout
        self.assertIn("cannot run the constructors", log)
        self.assertEqual(self.new_files(), set())


class UniformGroups(IocTest):
    def uniform(self, *args):
        """The kernels whose launches must have uniform work-groups."""
        self.ioc("-cmd=link", *args, "-bo=-create-library", "-ir=out.ir")
        self.write("out.bc", self.binary("out.ir")["slices"][0]["code"])
        text = self.llvm_tool("llvm-dis", "out.bc", "-o", "-")
        groups = re.findall(r'attributes (#\d+) = .*"uniform-work-group-size"="true"', text)
        kernels = re.findall(r"^define .*spir_kernel void @(\w+).*\) (#\d+)", text, re.M)
        self.assertTrue(kernels)
        return {name for name, group in kernels if group in groups}

    def test_by_input(self):
        self.write("other.cl", "kernel void other() {}")
        self.ioc("-cmd=compile", "other.cl", "-ir=old.ir")
        self.ioc("-cmd=compile", "k.cl", "-bo=-cl-std=CL3.0", "-ir=new.ir")
        self.ioc("-cmd=compile", "k.cl", "-bo=-cl-std=CL3.0 -cl-uniform-work-group-size", "-ir=asked.ir")
        self.ioc("-cmd=compile", "k.cl", "-spirv64=k.spv", "-spir64=k.bc")
        self.assertEqual(self.uniform("-binary=new.ir"), set())
        self.assertEqual(self.uniform("-binary=k.spv"), set())
        self.assertEqual(self.uniform("-binary=asked.ir"), {"add"})
        self.assertEqual(self.uniform("-binary=k.bc"), {"add"})
        self.assertEqual(self.uniform("-binary=new.ir,old.ir"), {"add", "other"})


if __name__ == "__main__":
    unittest.main()
