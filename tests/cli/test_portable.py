"""The options for SPIR and SPIR-V, out and in. The forms themselves have their own tests."""

import struct
import subprocess
import unittest

from harness import SPIR, SPIRV, IocTest

SIZES = "kernel void k(global int *a) { *a = 1000 + sizeof(size_t); }\n"
CONSTANTS = """\
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
OpDecorate %n SpecId 1
OpDecorate %x SpecId 2
%void = OpTypeVoid
%int = OpTypeInt 32 0
%float = OpTypeFloat 32
%n = OpSpecConstant %int 1111
%x = OpSpecConstant %float 1.5
%ints = OpTypePointer CrossWorkgroup %int
%floats = OpTypePointer CrossWorkgroup %float
%type = OpTypeFunction %void %ints %floats
%k = OpFunction %void None %type
%a = OpFunctionParameter %ints
%b = OpFunctionParameter %floats
%entry = OpLabel
OpStore %a %n
OpStore %b %x
OpReturn
OpFunctionEnd
"""


class Out(IocTest):
    def test_default_names_and_widths(self):
        self.write("k.cl", SIZES)
        self.ioc("k.cl", "-spir32", "-spir64", "-llvm-spir32", "-llvm-spir64", "-spirv32", "-spirv64",
                 "-txt-spirv32", "-txtspirv64")
        self.assertEqual(len(self.new_files()), 8)
        for name, bits in (("k_x86", 32), ("k_x64", 64)):
            value = str(1000 + bits // 8)
            self.assertIn(value, self.spir(f"{name}.spir", bits))
            self.assertIn(value, self.spirv(f"{name}.spirv", bits))
            self.assertIn(f"store i32 {value}", self.text(f"{name}.ll"))
            self.assertRegex(self.text(f"{name}.txtspirv"), f"OpConstant .* {value}")

    def test_version(self):
        for args, version in (([], 0x10000), (["-spirv-version=1.2"], 0x10200)):
            self.ioc("k.cl", "-spirv64=k.spv", *args)
            self.assertEqual(struct.unpack_from("<I", self.bytes("k.spv"), 4), (version,))
        self.refuses(["k.cl", "-spirv-version=2.0"], "takes 1.0 to 1.6")

    def test_the_cpus_limits_do_not_apply(self):
        self.ioc("-", "-spirv64=k.spv", stdin="kernel void k(read_only image2d_t i, global int *a)"
                                              "{ *a = get_image_width(i); }")
        self.assertIn("OpImageQuerySize", self.spirv("k.spv", 64))

    def test_only_an_object_may_have_imports(self):
        source = "int f(void); kernel void k(global int *a) { *a = f(); }"
        self.assertIn("undefined function 'f'", self.ioc("-", "-spirv64", stdin=source, status=16).stdout)
        self.ioc("-cmd=compile", "-", "-spirv64=k.spv", stdin=source)
        self.assertIn('"f" Import', self.spirv("k.spv", 64))

    def test_slices(self):
        self.ioc("k.cl", "-device=cpu,gpu", "-arch=spirv64,spir64", "-ir", "-spirv64=v", "-spir64=s")
        self.assertEqual([(part["kind"], part["code"]) for part in self.binary("k.ir")["slices"][1:]],
                         [(SPIRV, self.bytes("v")), (SPIR, self.bytes("s"))])


class In(IocTest):
    def test_recognised_by_content(self):
        for args in (["-spirv64=x.cl"], ["-spir64=x.cl"], ["-cmd=compile", "-llvm=x.cl"]):
            with self.subTest(args):
                self.ioc("k.cl", *args)
                self.assertIn('"add" was successfully vectorized', self.ioc("x.cl").stdout)
                self.assertIn("v_add_f32", self.ioc("-binary=x.cl", "-arch=gfx803", "-asm=-").stdout)
                self.assertRegex(self.ioc("-cmd=info", "x.cl").stdout,
                                 r"Kernel add\n(.*\n){2} *argument 2: float\*.*\(global")

    def test_from_one_form_to_the_other(self):
        self.ioc("k.cl", "-spirv32=k.spv")
        self.ioc("-binary=k.spv", "-spir32=k.spir")
        self.assertIn("fadd", self.spir("k.spir", 32))
        self.assertIn("32", self.ioc("-binary=k.spv", "-q", status=16).stdout)

    def test_link(self):
        self.ioc("-cmd=compile", "-", "-spirv64=a.spv", stdin="int f(void) { return 4242; }")
        self.ioc("-cmd=compile", "-", "-ir=b", stdin="int f(void); kernel void k(global int *a) { *a = f(); }")
        self.assertIn("i32 4242", self.ioc("-cmd=link", "-binary=b", "-spv=a.spv", "-llvm=-").stdout)

    def test_specialisation_constants(self):
        subprocess.run(["spirv-as", "--target-env", "spv1.0", "-o", self.folder / "k.spv", "-"],
                       input=CONSTANTS, text=True, check=True)
        for args, n, x in (([], "1111", "1.5"), (["-spec-const=1=0x10"], "16", "1.5"),
                           (["-spec-const=1=4294967295"], "-1", "1.5"),
                           (["-spec-const=1=-2147483648"], "-2147483648", "1.5"),
                           (["-spec-const=1=-7,2=2.25f"], "-7", "2.25")):
            ir = self.ioc("-cmd=compile", "k.spv", "-llvm=-", *args).stdout
            self.assertIn(f"store i32 {n},", ir)
            self.assertIn(f"store float {x}", ir)
        for value in ("1", "1=", "x=1", "2=2.25", "4294967296=1"):
            self.refuses(["k.spv", f"-spec-const={value}"], "takes ID=VALUE")
        for value in ("1=4294967296", "1=-2147483649", "1=0xffffffffffffffff", "2=2.25d", "2=0d"):
            result = self.ioc("-cmd=compile", "k.spv", "-llvm=-", f"-spec-const={value}", status=1)
            self.assertIn("which has 32 bits", result.stderr)
        self.refuses(["k.cl", "-spec-const=1=1"], "needs a SPIR-V input")


if __name__ == "__main__":
    unittest.main()
