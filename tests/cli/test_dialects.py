"""What each vendor's own compiler takes: its macros, assembly, built-ins and options."""

import re
import shutil
import unittest

from harness import IocTest

needs_ocloc = unittest.skipUnless(shutil.which("ocloc"), "ocloc is not installed")
needs_ptxas = unittest.skipUnless(shutil.which("ptxas"), "ptxas is not installed")
NO_TOOLS = {"PATH": "/nonexistent"}
MEDIA = """amd_bitalign amd_bytealign amd_lerp amd_sad amd_sadhi amd_sadw amd_sadd amd_msad amd_bfe
    amd_min3 amd_max3 amd_median3""".split()


class Dialects(IocTest):
    def listing(self, arch, body, *args, **more):
        self.write("t.cl", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                           "kernel void k(global uint *o) {\n"
                           f"int i = get_global_id(0); uint a = o[i], b = o[i + 64], r;\n{body}\n"
                           "o[i] = r; }")
        self.log = self.ioc("t.cl", f"-arch={arch}", "-asm=t.s", *args, **more).stdout
        return re.sub(r"//.*", "", self.text("t.s"))

    def test_macros_name_the_target_alone(self):
        owners = {"__NV_CL_C_VERSION": "sm_90", "__NVPTX__": "sm_90", "__AMDGCN__": "gfx1030",
                  "__gfx1030__": "gfx1030", "cl_amd_media_ops2": "gfx1030", "cl_intel_subgroups": "skl"}
        self.write("t.cl", "".join(f"#ifdef {name}\n#warning {name}\n#endif\n" for name in owners))
        for arch in "sm_90", "gfx1030", "skl", "spirv64":
            log = self.ioc("-cmd=compile", "t.cl", f"-arch={arch}").stdout
            self.assertEqual(re.findall(r"warning: (\w+)", log),
                             [name for name, owner in owners.items() if owner == arch])

    def test_assembly(self):
        self.assertRegex(self.listing("sm_90", """ulong wide; float f;
            asm volatile("brev.b32 %0, %1;" : "=r"(r) : "r"(a));
            asm("mov.b64 %0, {%1, %2};" : "=l"(wide) : "r"(a), "r"(b));
            asm("ex2.approx.f32 %0, %1;" : "=f"(f) : "f"(as_float(b)));
            r += (wide >> 7) + f;""", env=NO_TOOLS), r"(?s)brev\.b32.*mov\.b64 %rd.*ex2\.approx")
        self.assertRegex(self.listing("gfx1030", """
            __asm__("v_perm_b32 %0, %1, %2, %3" : "=v"(r) : "v"(a), "v"(b), "s"(0x01020304));"""),
            r"v_perm_b32 v\d+, v\d+, v\d+, s\d+")

    def test_built_ins_are_the_hardwares_instructions(self):
        for arch, call, instruction in (
                ("gfx1030", "__builtin_amdgcn_perm(a, b, i)", "v_perm_b32"),
                ("gfx1030", "__builtin_amdgcn_readfirstlane(a)", "v_readfirstlane_b32"),
                ("gfx1030", "amd_bitalign(a, b, (uint)i)", "v_alignbit_b32"),
                ("gfx803", "amd_sad(a, b, 1u)", "v_sad_u8"),
                ("gfx1030", "dot_4x8packed_uu_uint(a, b)", "v_dot4_u32_u8"),
                ("gfx1030", "sub_group_shuffle(a, b)", "ds_bpermute_b32"),
                ("gfx1030", "as_uint(as_half2(a) * as_half2(b))", "v_pk_mul_f16"),
                ("sm_90", "dot_4x8packed_ss_int(a, b)", r"dp4a\.s32\.s32"),
                ("sm_90", "sub_group_shuffle(a, b)", r"shfl\.sync"),
                ("sm_90", "sub_group_ballot(a < b).x", r"vote\.sync\.ballot"),
                ("sm_90", "as_uint(as_half2(a) * as_half2(b))", r"mul\S*\.f16x2")):
            with self.subTest(call, arch=arch):
                self.assertRegex(self.listing(arch, f"r = {call};", "-bo=-cl-std=CL3.0", env=NO_TOOLS),
                                 instruction)

    def test_media_operations_build_for_every_chip(self):
        body = "r = amd_qsad((ulong)a, b, (ulong)i) + amd_mqsad((ulong)a, b, (ulong)i);"
        body += "r += amd_pack((float4)(amd_unpack1(a), b, i, 3)) + amd_bfm(a, b);"
        body += "".join(f"r += {name}(a, b, r);" for name in MEDIA)
        for arch in re.findall(r"\bgfx[\w-]+", self.ioc("-arch=list").stdout):
            with self.subTest(arch):
                self.assertIn("v_sad_u8", self.listing(arch, body))

    def test_a_built_in_that_the_chip_lacks_is_named(self):
        self.write("t.cl", "kernel void k(global int *o) { *o = __builtin_amdgcn_sdot4(1, 2, *o, 0); }")
        self.ioc("t.cl", "-arch=gfx1030")
        self.assertRegex(self.ioc("t.cl", "-arch=gfx803", status=16).stdout,
                         r"t\.cl:1:\d+: error: .*__builtin_amdgcn_sdot4")

    def test_a_required_sub_group_size_is_the_chips_or_an_error(self):
        self.write("t.cl", "__attribute__((intel_reqd_sub_group_size(64)))\n"
                           "kernel void k(global uint *o) { *o = sub_group_reduce_add(*o); }")
        self.ioc("t.cl", "-arch=gfx900", "-bo=-cl-std=CL3.0")
        for arch in "sm_90", "gfx1030":
            self.assertIn("requires sub-groups of 64 work-items, but this GPU's have 32",
                          self.ioc("t.cl", f"-arch={arch}", "-bo=-cl-std=CL3.0", status=16).stdout)

    @needs_ocloc
    def test_intels_sub_groups(self):
        self.assertIn("send", self.listing(
            "tgllp", "r = intel_sub_group_shuffle_down(a, b, 1) + intel_sub_group_block_read4(o).w;"))

    @needs_ptxas
    def test_nvidias_options(self):
        body = "uint v[60]; volatile global uint *p = o + i;" + "".join(
            f'_Pragma("unroll") for (int j = 0; j < 60; j++) {step};'
            for step in ("v[j] = p[j]", "p[j] = v[j]")) + "r = 0;"
        counts = []
        for options in "", "-cl-nv-maxrregcount=32 -cl-nv-verbose":
            self.listing("sm_90", body, f"-bo={options}")
            counts.append(int(re.search(r"Registers: (\d+)", self.log)[1]))
        self.assertGreater(counts[0], 60)
        self.assertLessEqual(counts[1], 32)
        self.assertRegex(self.log, r"Used \d+ registers")

    @needs_ocloc
    def test_intels_options(self):
        self.assertIn("Registers allotted: 256",
                      self.ioc("k.cl", "-arch=pvc", "-bo=-cl-intel-256-GRF-per-thread").stdout)

    def test_an_option_needs_one_target_of_its_vendor(self):
        self.ioc("k.cl", "-device=cpu,gpu", "-arch=sm_90,gfx1030", "-bo=-cl-nv-verbose -O3")
        self.assertIn("-cl-nv-verbose",
                      self.ioc("-q", "k.cl", "-arch=gfx1030", "-bo=-cl-nv-verbose", status=16).stdout)


if __name__ == "__main__":
    unittest.main()
