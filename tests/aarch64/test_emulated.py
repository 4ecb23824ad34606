"""Runs kernels under qemu-user, through the cross-built runtime."""

import math
import shutil
import struct
import subprocess
import unittest

from .. import buildtree
from ..printf import test_printf
from . import cases
from .common import Case

# The oldest kind of core, so that an instruction from after Armv8.0 is a fault.
QEMU = ["qemu-aarch64", "-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu"]
MATHS = "sin tan exp log pow rsqrt fma fmod fmin rint tgamma".split()


def pack(code, values):
    return struct.pack(f"<{len(values)}{code}", *values)


def unpack(code, data):
    return [value for value, in struct.iter_unpack(f"<{code}", data)]


class Emulated(Case):
    @classmethod
    def setUpClass(cls):
        for tool in "aarch64-linux-gnu-gcc", QEMU[0]:
            if not shutil.which(tool):
                raise unittest.SkipTest(f"{tool} is not installed")
        cls.cross = cls.build / "tests/aarch64/cross"
        compiler = cls.build / "bin/ioc"
        subprocess.run(["cmake", "-S", buildtree.ROOT / "tests/aarch64/cross", "-B", cls.cross,
                        "--toolchain", buildtree.ROOT / "cmake/aarch64-linux-gnu.cmake", "-GNinja",
                        "-DCMAKE_BUILD_TYPE=Release", "-DIOC_WERROR=ON",
                        f"-DIOC_EXECUTABLE={compiler}"], check=True)
        subprocess.run(["cmake", "--build", cls.cross], check=True)
        # An emulated program can start a native one, so the runtime can build from source too.
        beside = cls.cross / "ioc/bin/ioc"
        beside.parent.mkdir(exist_ok=True)
        beside.unlink(missing_ok=True)
        beside.symlink_to(compiler)

    def emulate(self, program, *words, **settings):
        return self.call(*QEMU, self.cross / program, *words, **settings)

    def launch(self, arguments, size, local=(), offset=(), kernel="k", **settings):
        """Runs a kernel of k.ir. Returns what it printed, and the arguments' bytes afterwards."""
        files = [self.folder / f"argument{i}" for i in range(len(arguments))]
        for file, (_, data) in zip(files, arguments):
            file.write_bytes(data)
        printed = self.emulate(
            "launch", "k.ir", kernel, *(" ".join(map(str, sizes)) for sizes in (offset, size, local)),
            *(f"{kind}={file}" for file, (kind, _) in zip(files, arguments)), **settings)
        return printed, [file.read_bytes() for file in files]

    def apply(self, expression, values, *options):
        """The float `expression` of each x in `values`."""
        self.compile("kernel void k(global float *p) { float x = p[get_global_id(0)];"
                     f"p[get_global_id(0)] = {expression}; }}", "-arch=aarch64", *options)
        _, (result,) = self.launch([("buffer", pack("f", values))], [len(values)])
        return unpack("f", result)

    def check_case(self, source, *options, lanes=None):
        launches = cases.read_launches(source)
        self.assertTrue(launches)
        self.compile(source, "-device=cpu", "-arch=aarch64",
                     "-bo=" + " ".join([launches[0].settings.get("build_options", ""), *options]),
                     lanes=lanes)
        for launch in launches:
            _, results = self.launch(launch.arguments(), launch.sizes("global_size"),
                                     launch.sizes("local_size"), launch.sizes("global_offset"),
                                     launch.settings["kernel_name"])
            self.assertTrue(launch.outputs)
            for index, (_, expected) in launch.outputs.items():
                self.assertEqual(results[index], expected, launch.settings.get("name"))

    def test_cases(self):
        paths = sorted((buildtree.ROOT / "tests/cases").glob("*.cl"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.check_case(path.read_text())

    def test_other_ways_to_build(self):
        source = (buildtree.ROOT / "tests/cases/atomics-under-divergence.cl").read_text()
        self.check_case(source, lanes=1)
        self.check_case(source, "-cl-opt-disable", "-g")
        source = (buildtree.ROOT / "tests/cases/barrier-live-negated-double.cl").read_text()
        self.check_case(source, "-cl-opt-disable", "-g")

    def test_embedded_by_cmake(self):
        self.assertIn("every one matches", self.emulate("saxpy"))

    def test_device(self):
        self.assertEqual(self.emulate("launch").splitlines(),
                         ["AArch64 processor (Arm part 0xd03)", "Arm", "4"])

    def test_choice_of_slice(self):
        source = 'kernel void k(void) { printf("ran\\n"); }'
        self.compile(source, "-simd=avx2", "-arch=aarch64-android")
        self.assertIn("its CPU code is for avx2, aarch64-android", self.launch([], [1], ok=False)[0])
        self.compile(source, "-simd=avx2", "-arch=aarch64-android,aarch64")
        self.assertEqual(self.launch([], [1])[0], "ran\n")

    def test_printf(self):
        items = test_printf.ITEMS
        self.compile(test_printf.SOURCE, "-arch=aarch64")
        printed, _ = self.launch([("buffer", bytes(4 * items))], [items], [21])
        self.assertEqual(sorted(printed.splitlines()),
                         [test_printf.expected_line(i) for i in range(items) if i % 3])

    def test_image(self):
        self.compile("""
            kernel void k(read_only image2d_t from, write_only image2d_t to)
            {
                const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
                int x = get_global_id(0);
                write_imagef(to, (int2)(x, 0), read_imagef(from, linear, (float2)(x, 0.5f)).wzyx);
            }""", "-arch=aarch64")
        pixels = [[(x * 14 + channel * 50) % 256 for channel in range(4)] for x in range(37)]
        _, (_, result) = self.launch([("image", bytes(sum(pixels, []))), ("image", bytes(4 * 37))], [37])
        means = [[(a + b) // 2 for a, b in zip(pixels[max(x - 1, 0)], pixels[x])] for x in range(37)]
        self.assertEqual(list(result), [value for pixel in means for value in reversed(pixel)])

    def test_rounds_to_nearest_whatever_the_host_does(self):
        self.assertEqual(set(self.apply("x + 0x1p-30f", [1] * 4096)), {1})

    def test_denormals(self):
        values = [2.0 ** -126] * 9
        self.assertEqual(set(self.apply("x / 4", values)), {2.0 ** -128})
        self.assertEqual(set(self.apply("x / 4", values, "-bo=-cl-denorms-are-zero")), {0})

    def test_signalling_nan(self):
        forms = ["fmin(x, 5)", "fmax(5, x)", "clamp(x, 5.0f, 6.0f)", "x > 5 ? x : 5",
                 "convert_uchar_sat(x) + 5", "fmin((float3)x, 5).z"]
        source = ("kernel void k(global float *p) { int i = get_global_id(0); float x = p[i];"
                  + "".join(f"p[i + {9 * n}] = {form};" for n, form in enumerate(forms)) + "}")
        for lanes in None, 1:
            self.compile(source, "-arch=aarch64", lanes=lanes)
            _, (result,) = self.launch([("buffer", pack("I", [0x7f800001] * 9 * len(forms)))], [9])
            self.assertEqual(unpack("f", result), [5] * 9 * len(forms))

    def test_estimates(self):
        values = [0, math.inf, *unpack("f", pack("f", [1.37 ** n for n in range(-270, 270)]))]
        for name, power in ("native_recip", -1), ("native_rsqrt", -0.5):
            results = self.apply(f"{name}(x)", values)
            self.assertEqual(results[:2], [math.inf, 0])
            self.assertLess(max(abs(y / x ** power - 1) for x, y in zip(values[2:], results[2:])), 2 ** -14)

    def test_maths(self):
        report = self.emulate("maths", "sample", "500", *MATHS)
        for name in MATHS:
            self.assertRegex(report, rf"\b{name}\b")
