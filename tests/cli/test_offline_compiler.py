"""cl_offline_compiler, called as Khronos' conformance tests call it."""

import re
import unittest
from pathlib import Path

from harness import CPU, EM_AMDGPU, IOC, IocTest, elf_machine

DEVICE = {"ADDRESS_BITS": "64", "EXTENSIONS": '"cl_khr_icd cl_khr_fp64"',
          "IL_VERSION": '"SPIR-V_1.0 SPIR-V_1.1"', "VERSION": '"OpenCL 2.1 Something"',
          "IMAGE_SUPPORT": "0", "NAME": '"A device"'}


class OfflineCompiler(IocTest):
    def call(self, mode, *options, status=0, **device):
        self.write("info", "# OpenCL device info\n" + "".join(
            f"CL_DEVICE_{key}={value}\n" for key, value in {**DEVICE, **device}.items() if value))
        return self.ioc("--source=k.cl", "--output", "out", "--cl-device-info=info", f"--mode={mode}",
                        "--", *options, status=status, program=Path(IOC).with_name("cl_offline_compiler"))

    def test_spirv(self):
        for bits in (32, 64):
            self.call("spir-v", "-cl-std=CL1.2", ADDRESS_BITS=str(bits))
            self.assertIn("OpFAdd", self.spirv("out", bits))

    def test_macros_follow_the_device(self):
        self.write("k.cl", "#if !defined cl_khr_fp64 || defined cl_khr_fp16 || defined __IMAGE_SUPPORT__"
                           " || __OPENCL_VERSION__ != 210\n#error differs\n#endif\nkernel void k() {}")
        self.call("spir-v")
        for change in ({"IMAGE_SUPPORT": "1"}, {"EXTENSIONS": '""'}, {"VERSION": '"OpenCL 1.2 "'}):
            self.assertIn("error: differs", self.call("spir-v", status=1, **change).stdout)

    def test_build_options_keep_their_words(self):
        self.write("k.cl", '_Static_assert(A == 3 && sizeof(S) == 5, ""); kernel void k() {}')
        self.call("spir-v", "-D", "A=1 + 2", '-DS="a\\\\ \'"')

    def test_backslashes_in_build_options(self):
        self.write("in\\/h.h", "")
        self.write("k.cl", '#include <h.h>\n_Static_assert(sizeof(S) == 2, ""); kernel void k() {}')
        self.call("spir-v", "-Iin\\", '-DS="\\""')

    def test_binary(self):
        cpu = re.search(r"model name\t: (.*)", Path("/proc/cpuinfo").read_text())[1]
        self.call("binary", NAME=f'"{cpu}"')
        self.assertEqual(self.binary("out")["slices"][0]["kind"], CPU)
        self.call("binary", NAME='"gfx1030:xnack-"')
        self.assertEqual(elf_machine(self.bytes("out")), EM_AMDGPU)

    def test_refusals(self):
        for mode, device, message in (("binary", {}, "'A device' is neither"),
                                      ("text", {}, "--mode takes binary or spir-v"),
                                      ("", {}, "--mode is missing"),
                                      ("spir-v", {"IL_VERSION": '""'}, "no version of SPIR-V"),
                                      ("spir-v", {"NAME": None}, "does not give CL_DEVICE_NAME")):
            self.assertIn(message, self.call(mode, status=1, **device).stderr)
        self.assertEqual(self.new_files(), {"info"})


if __name__ == "__main__":
    unittest.main()
