"""What ioc makes for AArch64. This needs no tool for that processor."""

import re
import struct

from .. import buildtree
from .common import Case

SAXPY = "kernel void k(global float *y, global float *x) { y[get_global_id(0)] += 2 * x[get_global_id(0)]; }"
PRINTER = 'kernel void k(void) { printf("%d\\n", 1); }'
EM_AARCH64, PT_LOAD = 183, 1


class Compiler(Case):
    def slices(self, *options):
        self.compile(SAXPY, *options)
        return list(dict.fromkeys(re.findall(r"^Slice ([\w-]+):", self.ioc("-cmd=info", "k.ir"), re.M)))

    def shared_object(self):
        binary = (self.folder / "k.ir").read_bytes()
        return binary[binary.index(b"\x7fELF"):]

    def test_choice_of_slices(self):
        for options, expected in {
            "-device=cpu -arch=aarch64": "aarch64",
            "-arch=AArch64 -targetos=linux": "aarch64",
            "-simd=neon": "aarch64",
            "-arch=aarch64 -targetos=Android": "aarch64-android",
            "-arch=aarch64-android,aarch64": "aarch64 aarch64-android",
            "-arch=aarch64 -simd=sse42 -targetos=android": "sse42 aarch64-android",
            "-simd=all": "sse42 avx avx2 avx512",
            "-arch=spirv64,aarch64": "aarch64 spirv64",
            "-device=cpu,gpu -arch=aarch64,sm_50": "aarch64 sm_50",
        }.items():
            with self.subTest(options):
                self.assertEqual(self.slices(*options.split()), expected.split())

    def test_not_a_gpu(self):
        self.assertIn("needs -device=cpu", self.compile(SAXPY, "-device=gpu", "-arch=aarch64", ok=False))

    def test_notice_only_where_the_system_is_ignored(self):
        self.assertNotIn("Ignoring", self.compile(SAXPY, "-arch=aarch64", "-targetos=android"))
        self.assertIn("Ignoring", self.compile(SAXPY, "-arch=aarch64", "-targetos=windows"))
        self.assertIn("Ignoring", self.compile(SAXPY, "-simd=avx", "-targetos=android"))

    def test_listings(self):
        log = self.compile(SAXPY, "-arch=aarch64", "-asm=k.s", "-llvm=k.ll")
        self.assertIn("Device name: AArch64 CPU", log)
        self.assertIn("successfully vectorized (4)", log)
        self.assertIn('triple = "aarch64-unknown-linux-gnu"', self.read("k.ll"))
        self.assertIn("Slice aarch64: AArch64 code", self.ioc("-cmd=info", "k.ir"))
        self.ioc("k.ir", "-asm=stored.s")
        for listing in "k.s", "stored.s":
            self.assertRegex(self.read(listing), r"fmla\s+v\d+\.4s")

    def test_android_leaves_x18_alone(self):
        source = (buildtree.ROOT / "tests/cases/tall-groups.cl").read_text()
        for system, uses_it in ("linux", True), ("android", False):
            self.compile(source, "-arch=aarch64", f"-targetos={system}", "-asm=k.s")
            self.assertEqual(bool(re.search(r"\b[wx]18\b", self.read("k.s"))), uses_it)

    def test_shared_objects(self):
        for system, library in ("linux", b"\0libm.so.6\0"), ("android", b"\0libm.so\0"):
            self.compile(PRINTER, "-arch=aarch64", f"-targetos={system}")
            elf = self.shared_object()
            self.assertIn(library, elf)
            machine, table, size, count = struct.unpack_from("<18xH12xQ14xHH", elf)
            self.assertEqual(machine, EM_AARCH64)
            segments = [struct.unpack_from("<I44xQ", elf, table + i * size) for i in range(count)]
            self.assertEqual({align for kind, align in segments if kind == PT_LOAD}, {65536})

    def test_barrier_with_device_scope_is_a_fence(self):
        for scope, is_fence in ("device", True), ("work_group", False):
            self.compile("kernel void k(global int *p) { p[get_local_id(0)] = 1;"
                         f"work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_{scope}); p[0]++; }}",
                         "-arch=aarch64", "-bo=-cl-std=CL2.0", "-asm=k.s")
            self.assertEqual("\tdmb\t" in self.read("k.s"), is_fence)

    def test_x86_runtime_refuses_it(self):
        self.compile(PRINTER, "-arch=aarch64")
        launch = [self.build / "tests/aarch64/aarch64-launch", "k.ir", "k", "", "1", ""]
        self.assertIn("its CPU code is for aarch64", self.call(*launch, ok=False))
        self.compile(PRINTER, "-arch=aarch64", "-simd=sse42")
        self.assertEqual(self.call(*launch), "1\n")
