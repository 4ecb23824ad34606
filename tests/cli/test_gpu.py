"""Choosing GPU targets, and the files and log that they give. Each vendor's own tests check its code."""

import re
import shutil
import sys
import unittest

from harness import (ADD, AMD, CPU, CUBIN, ELF, EM_AMDGPU, GPU_FORMS, INTEL, ISAS, PTX, ROOT,
                     IocTest, elf_machine, is_intel_binary)

TWO = ADD + """\
kernel void tile(global int *a, int n)
{
    local int t[64];
    t[get_local_id(0)] = a[n];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = t[63 - get_local_id(0)];
}
"""
ARCHS = ["skl", "sm_90", "gfx803"]


class Choice(IocTest):
    def add_pci(self, slot, kind, vendor, device):
        for name, value in (("class", kind), ("vendor", vendor), ("device", device)):
            self.write(f"sys/bus/pci/devices/{slot}/{name}", f"{value:#x}\n")

    def default(self):
        log = self.ioc("-cmd=compile", "k.cl", "-device=gpu",
                       env={"IOC_SYSFS": str(self.folder / "sys")}).stdout
        return re.search(r"GPU architecture to: Default \((.*)\): (.*)", log).groups()

    def test_list(self):
        names = re.findall(r"^  (\S+) +\S", self.ioc("-arch=list").stdout, re.MULTILINE)
        self.assertLessEqual({*ARCHS, "tgllp", "sm_50", "gfx1030", "spirv64", "spir64"}, set(names))
        self.ioc("-cmd=compile", "k.cl", "-arch=" + ",".join(names).upper())

    def test_every_detected_architecture_has_a_back_end(self):
        names = set(re.findall(r'0x\w+, "([\w-]+)"}', (ROOT / "targets/pci.c").read_text()))
        self.assertIn("sm_90", names)
        self.ioc("-cmd=compile", "k.cl", "-arch=" + ",".join(names))

    def test_default(self):
        self.add_pci("00:1f.0", 0x060100, 0x8086, 0x9a49)
        self.add_pci("00:20.0", 0x030000, 0x1234, 0x1111)
        self.assertEqual(self.default(), ("skl", "no supported GPU was found on this machine"))
        self.add_pci("00:02.0", 0x030000, 0x8086, 0x9a49)
        self.add_pci("01:00.0", 0x030200, 0x10de, 0x2330)
        self.add_pci("02:00.0", 0x030200, 0x10de, 0x2335)
        for node, version in enumerate((0, 100300)):
            self.write(f"sys/class/kfd/kfd/topology/nodes/{node}/properties",
                       f"simd_count 8\ngfx_target_version {version}\n")
        self.assertEqual(self.default(), ("tgllp, sm_90, gfx1030", "found on this machine"))

    def test_refusals(self):
        self.refuses(["k.cl", "-arch=sm_1"], "'sm_1' is not supported: -arch=list")
        self.refuses(["k.cl", "-device=cpu", "-arch=skl"], "needs -device=gpu")
        self.refuses(["k.cl", "-arch=spirv64", "-asm"], "needs a target with machine code")

    def test_each_device_has_its_own_macros(self):
        self.write("t.cl", "#warning always\n#if __OPENCL_VERSION__ < 300\n#error older\n#endif\n")
        self.ioc("-cmd=compile", "t.cl")
        log = self.ioc("-cmd=compile", "t.cl", "-device=cpu,gpu", status=1).stdout
        self.assertRegex(log, r"error: older(.*\n)+note: this was while compiling for skl")

    def test_a_warning_is_given_once(self):
        log = self.ioc("-cmd=compile", "-", "-device=cpu,gpu", stdin="#warning x\n").stdout
        self.assertEqual(log.count("warning: x"), 1)

    def test_images_and_printf(self):
        self.write("t.cl", 'kernel void k(read_only image2d_t i) { printf("%d", get_image_width(i)); }')
        self.ioc("t.cl", "-arch=skl", "-ir")


class Outputs(IocTest):
    def test_no_output_option(self):
        log = self.ioc("-device=gpu", "-cmd=build", "k.cl").stdout
        self.assertEqual(self.new_files(), {"k.ir", "k_add.gen"})
        self.assertIn("written:\n\tk.ir\n\tk_add.gen\n", log)

    def test_one_architecture_is_the_vendors_format(self):
        for arch in ARCHS:
            self.ioc("k.cl", f"-arch={arch}", f"-ir={arch}")
            self.ioc("k.cl", f"-arch={arch}", "-ir=wrapped", "-container")
            self.assertEqual(self.binary("wrapped")["slices"][0]["code"], self.bytes(arch))
        self.assertTrue(is_intel_binary(self.bytes("skl")))
        self.assertEqual(elf_machine(self.bytes("gfx803")), EM_AMDGPU)
        self.assertRegex(self.bytes("sm_90"), b"^" + ELF + rb"|\.target sm_90")

    def test_one_container_has_every_slice(self):
        self.write("two.cl", TWO)
        log = self.ioc("two.cl", "-device=cpu,gpu", "-arch=" + ",".join(ARCHS), "-simd=all", "-ir",
                       "-asm", "-llvm", "-depfile").stdout
        slices = self.binary("two.ir")["slices"]
        self.assertEqual([part["target"] for part in slices if part["kind"] == GPU_FORMS], ["sm_90"])
        slices = [part for part in slices if part["kind"] != GPU_FORMS]
        self.assertEqual([(part["kind"], part["target"]) for part in slices if part["kind"] != CUBIN],
                         [*((CPU, isa) for isa in ISAS), *zip((INTEL, PTX, AMD), ARCHS)])
        for part in slices:
            self.assertEqual([kernel["name"] for kernel in part["kernels"]], ["add", "tile"])
            self.assertGreaterEqual(part["kernels"][1]["local_size"], 256)

        files = ["two.ir", "two.asm", "two_add.gen", "two_tile.gen", "two.ll"]
        self.assertEqual(self.text("two.d"), " ".join(files) + ": two.cl\n")
        self.assertEqual(re.findall(r"// Architecture: (\w+), kernel: (\w+)", self.text("two_tile.gen")),
                         [(arch, "tile") for arch in ARCHS])
        self.assertEqual(re.findall(r"; Architecture: (\w+)", self.text("two.ll")), ARCHS)
        for arch in ("skl", "gfx803"):
            section = log.split(f"Architecture {arch}:")[1].split("Architecture")[0]
            self.assertRegex(section, r"tile info:\n(\t.*\n)*\tLocal memory size: [1-9]\d\d+\n(\t.*\n)*"
                                      r"\tAmount of spill.*: 0\n\tRegisters( allotted)?: [1-9]\d*\n(\t.*\n)*"
                                      r"\tSIMD width: (8|16|32|64)\n")

    def test_no_kernels(self):
        self.ioc("-", "-arch=" + ",".join(ARCHS), "-ir", "-asm=empty")
        self.assertEqual({(part["target"], len(part["kernels"]))
                          for part in self.binary("stdin.ir")["slices"]}, {(arch, 0) for arch in ARCHS})
        self.assertEqual(self.text("empty"), "")

    def test_named_listing_has_all_kernels(self):
        self.ioc("-", "-arch=gfx803", "-asm=all.s", stdin=TWO)
        self.assertEqual(self.new_files(), {"all.s"})
        self.assertRegex(self.text("all.s"), r"(?s)kernel: add\n.*v_add_f32.*kernel: tile\n.*ds_write")

    def test_kernel_listing_cannot_replace_another_output(self):
        result = self.ioc("k.cl", "-arch=gfx803", "-asm", "-ir=k_add.gen", status=1)
        self.assertIn("two outputs would be written to 'k_add.gen'", result.stderr)
        self.assertEqual(self.new_files(), set())


class Stored(IocTest):
    def test_container(self):
        self.ioc("k.cl", "-device=cpu,gpu", "-simd=avx2", "-arch=skl,gfx803", "-ir")
        info = self.ioc("-cmd=info", "-binary=k.ir").stdout
        self.assertEqual(re.findall(r"^Slice (\w+)", info, re.MULTILINE), ["avx2", "skl", "gfx803"])
        self.assertEqual(info.count("argument 0: float* a (global, const)"), 3)
        self.ioc("-binary=k.ir", "-asm")
        self.assertRegex(self.text("k.asm"), r"vaddps\t.*%ymm")
        self.assertRegex(self.text("k_add.gen"), r"(?s)skl.*send.*gfx803.*v_add_f32")

    def test_vendor_formats(self):
        for arch, instruction in zip(ARCHS, ("send", r"add\S*\.f32", "v_add_f32")):
            with self.subTest(arch):
                # With no toolkit on the path, NVIDIA's format is PTX.
                self.ioc("k.cl", f"-arch={arch}", "-ir", env={"PATH": ""} if arch == "sm_90" else {})
                info = self.ioc("-cmd=info", "-binary=k.ir").stdout
                self.assertRegex(info, rf"Slice {arch}: .*\n  Kernel add\n")
                self.assertRegex(self.ioc("-binary=k.ir", "-asm=-").stdout, instruction)

    def test_ptx_stands_in_for_a_cubin_that_cannot_be_listed(self):
        self.ioc("k.cl", "-arch=sm_90", "-container", "-ir")
        result = self.ioc("-binary=k.ir", "-asm=-", env={"PATH": ""})
        self.assertRegex(result.stdout, r"add\S*\.f32")
        self.assertEqual("so its PTX is" in result.stderr,
                         self.binary("k.ir")["slices"][0]["kind"] == CUBIN)

    def test_source_that_mentions_another_format_is_source(self):
        self.ioc("-", stdin='/*\n.version 7.0\n.target sm_50\ntarget triple = "spir"\n*/\n' + ADD)

    def test_refusals(self):
        self.ioc("k.cl", "-ir")
        self.refuses(["-binary=k.ir", "-ir=again"], "'k.ir' is already built")
        self.refuses(["-cmd=info", "k.cl"], "'k.cl' is not a compiled program")
        self.write("cut.ir", self.bytes("k.ir")[:-9])
        self.refuses(["-cmd=info", "-binary=cut.ir"], "damaged or cut short")


if __name__ == "__main__":
    if not (shutil.which("ocloc") and shutil.which("iga64")):
        print("skipped: ocloc or iga64 is not installed")
        sys.exit(77)
    unittest.main()
