"""Runs the zip's DLLs and tools under Wine."""

import re
import shutil
import struct
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import buildtree
from ..aarch64 import cases
from ..aarch64.common import Case
from ..printf import test_printf
from .wine import FROM_SOURCE, TOOLS, Wine, run, windows_path

VENDORS = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors"
CASES = buildtree.ROOT / "tests/cases"


def each(function, items):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, items))


class UnderWine(Case):
    @classmethod
    def setUpClass(cls):
        for tool in TOOLS:
            if not shutil.which(tool):
                raise unittest.SkipTest(f"{tool} is not installed")
        folder = tempfile.TemporaryDirectory(prefix="ioc-wine-")
        cls.addClassCleanup(folder.cleanup)
        cls.wine = Wine(cls.build, Path(folder.name))
        cls.addClassCleanup(cls.wine.stop)
        each(lambda step: step(), [cls.wine.start, cls.wine.install])

    def program(self, name, *words, **settings):
        return self.wine.call(self.wine.programs / f"{name}.exe", *words, **settings)

    def build_in(self, name, source, *options):
        folder = self.folder / name
        folder.mkdir()
        (folder / "k.cl").write_text(source)
        self.ioc(folder / "k.cl", "-targetos=windows", f"-ir={folder}/k.ir", *options)
        return folder

    def launch(self, folder, arguments, size, local=(), offset=(), kernel="k", **settings):
        """Returns what the kernel printed, and the arguments' bytes afterwards."""
        files = [folder / f"argument{i}" for i in range(len(arguments))]
        for file, (_, data) in zip(files, arguments):
            file.write_bytes(data)
        printed = self.program(
            "launch", "k.ir", kernel, *(" ".join(map(str, sizes)) for sizes in (offset, size, local)),
            *(f"{kind}={file.name}" for file, (kind, _) in zip(files, arguments)), cwd=folder, **settings)
        return printed, [file.read_bytes() for file in files]

    def check_case(self, path, sets, options=""):
        source = path.read_text()
        launches = cases.read_launches(source)
        self.assertTrue(launches and sets)
        folder = self.build_in(path.stem, source, "-simd=" + ",".join(sets),
                               f"-bo={launches[0].settings.get('build_options', '')} {options}")
        for simd in sets:
            for launch in launches:
                _, results = self.launch(
                    folder, launch.arguments(), launch.sizes("global_size"), launch.sizes("local_size"),
                    launch.sizes("global_offset"), launch.settings["kernel_name"], IOC_CPU_SIMD=simd)
                for index, (_, expected) in launch.outputs.items():
                    self.assertEqual(results[index], expected, (path.name, simd))

    def test_cases(self):
        sets = list(buildtree.runnable_sets())
        self.assertTrue(each(lambda path: self.check_case(path, sets), sorted(CASES.glob("*.cl"))))

    def test_debug_builds(self):
        for name in "barrier-live-negated-double", "private-arrays-across-barriers":
            self.check_case(CASES / f"{name}.cl", ["sse42"], "-cl-opt-disable -g")

    def test_printf(self):
        items = test_printf.ITEMS
        printed, _ = self.launch(self.build_in("k", test_printf.SOURCE), [("buffer", bytes(4 * items))],
                                 [items], [21])
        self.assertEqual(sorted(printed.splitlines()),
                         [test_printf.expected_line(i) for i in range(items) if i % 3])

    def test_built_ins_agree_with_linux(self):
        forms = ["sin(x)", "exp(x)", "pow(x, 0.3f)", "fma(x, x, -x * x)", "fmod(x, 0.7f)", "rint(x * 9)",
                 "ldexp(x, i % 9)", "tgamma(x)", "round(x * 9)", "(half)x * (half)3", "(half)(double)x",
                 "fma((double)x, 1e-9, 0.1)", "cos((double)x * 1e9)", "(long)(x * 1e9f) / (i + 1)",
                 "mul_hi((long)i << 40, -7L << 40)", "sin((float8)x).s5", "convert_long_rte(x * 1e12)"]
        source = ("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                  "kernel void k(global double *p) { int i = get_global_id(0); float x = p[i];"
                  + "".join(f"p[i + {67 * n}] = {form};" for n, form in enumerate(forms)) + "}")
        given = struct.pack("67d", *(0.37 * n + 0.1 for n in range(67))) * len(forms)
        for simd in "sse42", list(buildtree.runnable_sets())[-1]:
            folder = self.build_in(f"{simd}-{len(list(self.folder.iterdir()))}", source, f"-simd={simd}",
                                   "-targetos=linux,windows")
            (folder / "native").write_bytes(given)
            self.call(self.build / "tests/aarch64/aarch64-launch", folder / "k.ir", "k", "", "67", "",
                      f"buffer={folder}/native")
            expected = (folder / "native").read_bytes()
            self.assertNotEqual(expected, given)
            self.assertEqual(self.launch(folder, [("buffer", given)], [67])[1], [expected])

    def test_large_frame(self):
        source = ("kernel void k(volatile global long8 *p) {"
                  + "".join(f"long8 v{n} = p[{n}];" for n in range(200))
                  + "".join(f"p[{n}] = v{199 - n};" for n in range(200)) + "}")
        folder = self.build_in("k", source, "-bo=-cl-opt-disable", "-asm=k.s")
        self.assertIn("___chkstk_ms", self.read("k.s"))
        rows = [bytes([n]) * 64 for n in range(200)]
        self.assertEqual(self.launch(folder, [("buffer", b"".join(rows))], [1])[1], [b"".join(rows[::-1])])

    def test_program_of_many_batches(self):
        source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + "".join(
            f"""kernel void k{n}(global int *p) {{ *p = (half)*p * (half){n} + 2; printf("%d\\n", *p);
                if (*p < 0) enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{{ *p = {n}; }}); }}"""
            for n in range(80))
        folder = self.build_in("k", source, "-simd=sse42", "-bo=-cl-std=CL2.0")
        for n in 0, 79:
            printed, _ = self.launch(folder, [("buffer", struct.pack("i", 3))], [1], kernel=f"k{n}")
            self.assertEqual(printed, f"{3 * n + 2}\n")

    def test_slices_for_linux_are_refused(self):
        folder = self.build_in("k", "kernel void k() {}")
        self.ioc(folder / "k.cl", "-simd=sse42", f"-ir={folder}/k.ir")
        self.assertRegex(self.launch(folder, [], [1], status=1)[0], "-windows: its CPU code is for sse42")

    def test_suites(self):
        for suite in "buffer chain event launch stress unordered mapping enqueue pages unwinding".split():
            with self.subTest(suite):
                self.program("api-test", suite, cwd=self.folder)
                self.assertEqual(list(self.folder.glob("*")), [self.icd])

    def test_suites_with_packs(self):
        def check(pair):
            area, suite = pair
            recording = self.wine.record(suite, self.build / f"tests/{area}/{area}-test", suite)
            self.ioc("-cmd=pack", f"-input={recording}", "-targetos=windows", f"-ir={suite}.iocpack")
            self.program("api-test", suite, IOC_PACK=windows_path(self.folder / f"{suite}.iocpack"))

        each(check, [("runtime", "api"), ("runtime", "sub-device"), ("memory", "svm")])

    def test_leaving_with_kernels_running(self):
        self.program("api-test", "leaving", status=42)
        self.assertIn("waiting", self.program("api-test", "leaving-with-waiter", status=42))

    def test_needs_only_the_systems_libraries(self):
        for name in "ioc-runtime.dll", "ioc-pack-layer.dll", "ioc-info.exe":
            headers = run("x86_64-w64-mingw32-objdump", "-p", self.wine.shipped / name).lower()
            needed = set(re.findall(r"dll name: (\S+)\.dll", headers))
            self.assertIn("kernel32", needed)
            self.assertLessEqual(needed, {"kernel32", "msvcrt", "ntdll", "advapi32", "setupapi",
                                          "api-ms-win-core-synch-l1-2-0"})

    def test_samples(self):
        self.assertIn("every sum matches", self.program("vector-add"))
        self.assertIn("match", self.program("matrix-multiply"))

    def test_pack(self):
        self.assertIn("there is no compiler", self.program("vector-add", FROM_SOURCE, status=1))
        pack = shutil.copy(self.wine.programs / "vector-add.iocpack", self.wine.shipped / "пакет.iocpack")
        packs = f"{windows_path(self.folder / 'absent')};{windows_path(pack)}"
        for layer in {}, {"OPENCL_LAYERS": windows_path(self.wine.shipped / "ioc-pack-layer.dll")}:
            printed = self.program("vector-add", FROM_SOURCE, IOC_PACK=packs, IOC_PACK_LOG="1", **layer)
            self.assertRegex(printed, "(?s)cannot use the pack.*pack hit.*-windows.*every sum matches")
        self.assertIn("no pack has this source",
                      self.program("matrix-multiply", FROM_SOURCE, IOC_PACK=packs, status=1))

    def test_registering(self):
        def script(*words, **settings):
            return self.wine.call("cmd", "/c", *words, cwd=self.wine.shipped, OCL_ICD_FILENAMES="", **settings)

        script("saxpy.exe", status=1)
        self.assertIn("every one matches", script("with-ioc.cmd", "saxpy.exe"))
        script("register.cmd")
        self.assertIn("every one matches", script("saxpy.exe"))
        script("unregister.cmd")
        script("saxpy.exe", status=1)

    def add_vendor(self, name, is_off=0):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        shutil.copy(self.wine.programs / "mock.dll", path)
        self.wine.call("reg", "add", VENDORS, "/v", windows_path(path), "/t", "REG_DWORD", "/d", str(is_off), "/f")

    def test_finding_drivers(self):
        def info(**settings):
            return self.wine.call(self.wine.shipped / "ioc-info.exe", **settings)

        self.addCleanup(self.wine.call, "reg", "delete", VENDORS, "/f")
        self.add_vendor("é/vendor.dll")
        self.add_vendor("off.dll", is_off=1)
        self.assertIn("No problems", info())
        adapter = shutil.copy(self.wine.programs / "mock.dll", self.wine.folder / "adapter.dll")
        self.program("add-adapter", windows_path(adapter))
        printed = info(status=1)
        self.assertRegex(printed, r"Driver in the vendors key: .*é\\vendor.dll")
        self.assertRegex(printed, r"Driver in a display adapter's key: .*adapter.dll")
        self.assertRegex(printed, r"Platform: ioc.*\n(    Device.*\n)*    Device: adapter.dll.*\n    Device: vendor.dll")
        self.assertRegex(printed, "outdated. It misses the platform 'adapter.dll'")
        self.assertNotRegex(printed, "off.dll|two platforms")
        self.add_vendor("old/vendor.dll")
        self.assertIn("two platforms are named 'vendor.dll'", info(status=1))
