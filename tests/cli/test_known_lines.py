"""Command lines that public projects give to Intel's ioc, each run by a shell as it stands."""

import os
import shutil
import sys
import unittest
from pathlib import Path

from harness import ADD, CPU, ENVIRONMENT, IOC, IocTest, is_intel_binary


class KnownLines(IocTest):
    def sh(self, line, status=0):
        path = f"{Path(IOC).parent}{os.pathsep}{ENVIRONMENT['PATH']}"
        return self.ioc("-c", line, program="sh", env={"PATH": path}, status=status)

    def assert_cpu_program(self, name, kernels=("add",)):
        [part] = self.binary(name)["slices"]
        self.assertEqual((part["kind"], [kernel["name"] for kernel in part["kernels"]]),
                         (CPU, list(kernels)))

    def test_listing_for_avx(self):
        self.sh("ioc -input=k.cl -asm=k.s -simd=avx")
        self.assertRegex(self.text("k.s"), r"vaddps\t.*%ymm")

    def test_log_alone(self):
        for line in ("ioc -cmd=build -input=k.cl '-bo=-g'", "ioc64 -cmd=build -input=k.cl"):
            self.assertRegex(self.sh(line).stdout, r"(?s)add info:.*Build succeeded!\n$")
        self.assertEqual(self.new_files(), set())

    def test_gpu_with_no_output(self):
        self.assertRegex(self.sh("ioc32 -cmd=build -input=k.cl -device=gpu").stdout,
                         r"(?s)add info:.*spill memory used by the kernel: 0\n.*Build succeeded!\n$")
        self.assertTrue(is_intel_binary(self.bytes("k.ir")))

    def test_bare_listing(self):
        self.sh("ioc64 -input=k.cl -asm")
        self.assertIn("addps", self.text("k.asm"))

    def test_binary_for_avx2(self):
        self.sh("ioc64 -input=k.cl -ir=k.bin -device=cpu -simd=avx2")
        self.assertEqual(self.targets("k.bin"), ["avx2"])

    def test_four_portable_forms(self):
        self.sh("ioc64 -input=k.cl -spir64=k.spir64 -spir32=k.spir32 -spirv64=k.spirv64 "
                "-spirv32=k.spirv32")
        for bits in (32, 64):
            self.assertIn("spir_kernel void @add", self.spir(f"k.spir{bits}", bits))
            self.assertIn("OpFAdd", self.spirv(f"k.spirv{bits}", bits))

    def test_quoted_options(self):
        self.write("k.cl", "#if A != 1 || B != 2\n#error\n#endif\n" + ADD)
        self.sh(r'ioc64 -cmd=build -input=k.cl -ir=k.ir -output=k.log -bo=\""-DA=1 -DB=2"\"')
        self.assert_cpu_program("k.ir")
        self.assertIn("Using build options: -DA=1 -DB=2 -I", self.text("k.log"))

    def test_line_markers(self):
        self.write("cpp-output.cl", '# 12 "file"\n' + ADD)
        self.sh('ioc64 -cmd=build -input="$PWD"/cpp-output.cl -asm="$PWD"/k.s')
        self.assertIn("# file:15: c[i] = a[i] + b[i];", self.text("k.s"))

    def test_xeon_phi(self):
        result = self.sh('ioc64 -cmd=build -input=k.cl -device=co -asm=k.txt -bo="-DA=1"', status=1)
        self.assertIn("no Xeon Phi target", result.stderr)
        self.assertEqual(self.new_files(), set())

    def test_spir(self):
        self.sh('ioc64 -cmd=build -input=k.cl -device=cpu -spir64=k.bc -bo="-cl-std=CL1.2"')
        self.assertIn("opencl.spir.version", self.spir("k.bc", 64))

    def test_spir_as_text(self):
        for line, triple in (("ioc64 -cmd=build -input=k.cl -llvm-spir64=k.ll", "spir64"),
                             ("ioc64 -cmd=compile -input=./k.cl -llvm-spir32=k.ll", "spir")):
            self.sh(line)
            self.assertIn(f'target triple = "{triple}-unknown-unknown"', self.text("k.ll"))
            self.assertIn("@add(float addrspace(1)*", self.text("k.ll"))

    def test_gpu_with_maths_options(self):
        self.sh('ioc64 -cmd=build -device=gpu -input=k.cl -ir=k.ir -asm -bo="-cl-std=CL1.2 '
                "-cl-single-precision-constant -cl-denorms-are-zero -cl-mad-enable "
                '-cl-no-signed-zeros -cl-fast-relaxed-math -cl-kernel-arg-info"')
        self.assertEqual(self.new_files(), {"k.ir", "k_add.gen"})
        self.assertTrue(is_intel_binary(self.bytes("k.ir")))
        self.assertRegex(self.text("k_add.gen"), r"add \(\d+\|M0\).*:f")

    def test_gpu_llvm(self):
        self.sh('ioc64 -cmd=build -device=gpu -input="$PWD"/k.cl -llvm="$PWD"/k.llvm')
        self.llvm_tool("opt", "-passes=verify", "-disable-output", "k.llvm")
        self.assertIn("spir_kernel void @add", self.text("k.llvm"))

    def test_spirv_in(self):
        self.ioc("k.cl", "-spirv64=k.spv")
        self.sh("ioc64 -cmd=build -binary=k.spv -ir=k.ir -device=cpu")
        self.assert_cpu_program("k.ir")

    def test_gpu_syntax_check(self):
        self.sh("ioc64 -cmd=compile -device=gpu -input=k.cl")
        self.assertIn("\nbad.cl:1:39: error: ",
                      self.sh("ioc64 -cmd=compile -device=gpu -input=bad.cl", status=1).stdout)
        self.assertEqual(self.new_files(), set())

    def test_compile_and_link(self):
        self.sh("""ioc64 -cmd=compile -device=cpu -bo='-cl-std=CL1.2 -cl-opt-disable -s "k.cl"' """
                "-input=k.cl -ir=k.obj")
        (self.folder / "k.obj").rename(self.folder / "a.obj")
        self.ioc("-cmd=compile", "-", "-ir=b.obj", stdin="kernel void other() {}")
        self.sh("ioc64 -cmd=link -device=cpu -binary=a.obj,b.obj -ir=p.ir")
        self.assert_cpu_program("p.ir", ("add", "other"))

    def test_long_options(self):
        self.sh('ioc64 --input="$PWD"/k.cl --device=cpu --cmd=build --ir="$PWD"/k.ir')
        self.assert_cpu_program("k.ir")

    def test_spellings_of_opencl_aot(self):
        self.sh("ioc k.cl -march=sse4.2 -o k.bin")
        self.assertEqual(self.targets("k.bin"), ["sse42"])


if __name__ == "__main__":
    if not (shutil.which("ocloc") and shutil.which("iga64")):
        print("skipped: ocloc or iga64 is not installed")
        sys.exit(77)
    unittest.main()
