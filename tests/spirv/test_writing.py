"""SPIR-V output is valid, and says what the source says."""

import re
import subprocess
import unittest
from pathlib import Path

import kernels
import library
from harness import IocTest

FORMS = Path(__file__).with_name("forms.cl")


class Writing(IocTest):
    def both_widths(self, source, options="", environment="opencl1.2"):
        """Returns the text of the 64-bit module. A note would mean that optimising was given up."""
        run = self.ioc("-q", "-cmd=compile", source, f"-bo=-w {options}", "-spirv32=32", "-spirv64=64")
        self.assertEqual(run.stdout, "")
        for name in ("32", "64"):
            subprocess.run(["spirv-val", "--target-env", environment, self.folder / name], check=True)
        self.spirv("32", 32)
        return self.spirv("64", 64)

    def translate(self, source, options=""):
        return self.both_widths(self.write("t.cl", source), options)

    def test_benchmarks_and_cases(self):
        program, names = kernels.joined(kernels.FILES)
        self.assertGreaterEqual(len(names), len(kernels.FILES))
        for options in ("", "-cl-opt-disable -g"):
            text = self.both_widths(self.write("all.cl", program), options, "spv1.0")
            self.assertCountEqual(re.findall(r'OpEntryPoint Kernel \S+ "(\w+)"', text), names)

    def test_awkward_forms_need_only_opencl_1_2(self):
        for options in ("", "-cl-opt-disable", "-g"):
            self.assertIn("; Version: 1.0", self.both_widths(FORMS, options))

    def test_library_becomes_instructions(self):
        source, count = library.source(every=13)
        self.assertGreater(count, 1000)
        text = self.both_widths(self.write("t.cl", source), environment="spv1.0")
        self.assertNotIn("OpFunctionCall", text)
        self.assertIn(" erfc ", text)

    def test_every_version(self):
        for minor in range(7):
            self.ioc("-q", "-cmd=compile", FORMS, "-spirv64=out", f"-spirv-version=1.{minor}")
            self.assertIn(f"; Version: 1.{minor}", self.spirv("out", 64))

    def test_text_assembles_to_a_valid_module(self):
        self.ioc("-cmd=compile", "k.cl", "-txt-spirv64=text")
        subprocess.run(["spirv-as", "--target-env", "spv1.0", "text", "-o", "back"], cwd=self.folder,
                       check=True)
        self.assertIn('OpEntryPoint Kernel %add "add"', self.spirv("back", 64))

    def test_optimised_unless_disabled(self):
        source = "int twice(int x) { return x + x; } kernel void k(global int *a) { *a = twice(21); }"
        self.assertRegex(self.translate(source), r"OpStore %a %uint_42")
        self.assertIn("OpFunctionCall", self.translate(source, "-cl-opt-disable"))

    def test_hints_to_the_optimiser_are_dropped(self):
        source = """kernel void k(global int *a) {
            __attribute__((annotate("seen"))) int v = a[1];
            __builtin_prefetch(a + 64);
            __builtin_assume(v > 0);
            a[0] = v; }"""
        for options in ("", "-cl-opt-disable"):
            text = self.translate(source, options)
            self.assertIn("OpStore", text)
            self.assertNotIn("OpFunctionCall", text)

    def test_arguments_and_attributes_survive(self):
        text = self.translate("""typedef struct { int x; } S;
            kernel __attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(float4)))
            void k(global const uint *restrict unused, S record, read_only image2d_t picture) {}""")
        self.assertIn('"kernel_arg_type.k.uint*,S,image2d_t,"', text)
        self.assertIn('"kernel_arg_type_qual.k.restrict const,,,"', text)
        for name in ("unused", "record", "picture"):
            self.assertIn(f"%{name} = OpFunctionParameter", text)
        self.assertIn("LocalSize 4 2 1", text)
        self.assertIn("VecTypeHint", text)

    def test_instructions_that_we_choose(self):
        text = self.translate("""kernel void k(global uint *u, global int *s, global half *h,
                                               read_only image3d_t image, int flags) {
                atomic_min(u, 1);
                atomic_min(s, 1);
                barrier(flags);
                vstore_half(vloada_half3(1, h).z * *u + *s, 0, h);
                *s = get_image_channel_order(image);
                printf("%s\\n", "text");
            }""")
        for expected in ("OpAtomicUMin %uint %u %uint_1 %uint_0", "OpAtomicSMin %uint %s %uint_1",
                         "OpControlBarrier %uint_2 %uint_2 %uint_784", "vloada_halfn", " mad ",
                         "OpImageQueryOrder", "%uint_4272", "OpCapability Float16Buffer"):
            self.assertIn(expected, text)
        self.assertNotRegex(text, "OpConstantNull %u(char|int|long)")

    def test_device_side_enqueue(self):
        source = self.write("t.cl", """kernel void k(global uint *a, queue_t q) {
            size_t all[] = {4, 3, 2};
            ndrange_t range = ndrange_3D(all);
            void (^block)(void) = ^{ *a = 1; };
            clk_event_t first = create_user_event(), second, third;
            enqueue_kernel(q, 0, range, 1, &first, &second, ^(local void *x, local void *y) {}, 4u, 8u);
            enqueue_marker(get_default_queue(), 1, &second, &third);
            capture_event_profiling_info(second, CLK_PROFILING_COMMAND_EXEC_TIME, a);
            set_user_event_status(first, is_valid_event(third) + (first == second));
            retain_event(first);
            release_event(first);
            a[4] = get_kernel_work_group_size(block) + get_kernel_preferred_work_group_size_multiple(block) +
                get_kernel_sub_group_count_for_ndrange(range, block) +
                get_kernel_max_sub_group_size_for_ndrange(range, block); }""")
        for options in ("", "-cl-opt-disable -g"):
            text = self.both_widths(source, f"-cl-std=CL3.0 {options}", "opencl2.1")
            self.assertIn("; Version: 1.0", text)
            for name in """EnqueueMarker BuildNDRange GetDefaultQueue CreateUserEvent RetainEvent
                    ReleaseEvent IsValidEvent SetUserEventStatus CaptureEventProfilingInfo
                    GetKernelWorkGroupSize GetKernelPreferredWorkGroupSizeMultiple
                    GetKernelNDrangeSubGroupCount GetKernelNDrangeMaxSubGroupSize""".split():
                self.assertIn(f" Op{name} ", text)
            operands = re.search(r"OpEnqueueKernel %uint (.*)", text)[1].split()
            self.assertEqual(len(operands), 12)
            self.assertRegex(text, rf"{operands[6]} = OpFunction .*\n.*Parameter %_ptr_Generic_uchar\n")

    def test_intel_sub_groups_have_no_macro(self):
        text = self.both_widths(self.write("t.cl", """#ifdef cl_intel_subgroups
            #error
            #endif
            kernel void k(global uint *a, local uint *b, read_only image2d_t image) {
                uint x = intel_sub_group_block_read(image, 0) + intel_sub_group_block_read(b);
                intel_sub_group_block_write(a, intel_sub_group_shuffle_xor(x, 1)); }"""), "", "spv1.0")
        for name in ("ImageBlockRead", "BlockRead", "BlockWrite", "ShuffleXor"):
            self.assertIn(f"OpSubgroup{name}INTEL", text)

    def test_printf_before_other_kernels(self):
        text = self.both_widths(Path(__file__).parents[1] / "nvidia/conventions.cl")
        self.assertIn(" printf ", text)
        self.assertNotIn("OpExtension", text)

    def test_contraction_follows_the_source(self):
        source = "kernel void k(global float *a) { a[0] = a[1] * a[2] + a[3]; }"
        self.assertIn(" mad ", self.translate(source))
        strict = self.translate("#pragma OPENCL FP_CONTRACT OFF\n" + source)
        self.assertNotIn(" mad ", strict)
        self.assertIn("ContractionOff", strict)
        self.assertNotIn("ContractionOff", self.translate(source, "-cl-fast-relaxed-math"))

    def test_lines_only_with_g(self):
        source = "kernel void k(global int *a) {\n\n    *a = 1;\n}\n"
        self.assertRegex(self.translate(source, "-g"), r"OpLine %\w+ 3 ")
        self.assertNotIn("t.cl", self.translate(source))

    def test_bytes_do_not_depend_on_other_outputs(self):
        self.ioc("-cmd=compile", FORMS, "-spirv64=alone")
        self.ioc("-cmd=compile", FORMS, "-spirv64=together", "-spirv32=other", "-txt-spirv64=text")
        self.assertEqual(self.bytes("alone"), self.bytes("together"))

    def refuses_source(self, source, message):
        self.write("t.cl", source)
        run = self.ioc("-q", "-cmd=compile", "t.cl", "-spirv64=out", status=1)
        self.assertIn(message, run.stdout)
        self.assertEqual(self.new_files(), {"t.cl"})

    def test_failure_in_the_back_end_is_an_error(self):
        self.refuses_source("""kernel void k(global ulong *a) { *a = __builtin_readcyclecounter(); }""",
                            "error: LLVM's SPIR-V back end")

    def test_variable_that_holds_its_own_address(self):
        self.refuses_source("""struct node { constant struct node *next; int value; };
            constant struct node ring[2] = {{ring + 1, 1}, {ring, 2}};
            kernel void k(global int *a) { *a = ring[*a].next->value; }""",
                            "cannot express an address in the initial value of 'ring'")


if __name__ == "__main__":
    unittest.main()
