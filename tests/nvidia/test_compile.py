"""The NVIDIA back end, without a GPU. A check that needs a CUDA tool is skipped without it."""

import os
import random
import re
import shutil
import subprocess
import sys
import unittest

from harness import ROOT, IocTest
from overloads import Overloads
from sources import BENCHMARKS, CASES

NO_TOOLS = {"PATH": os.devnull}
CONVENTIONS = ROOT / "tests/nvidia/conventions.cl"
PROGRAMS = [*BENCHMARKS, *CASES, CONVENTIONS]


def assembles(arch):
    return bool(shutil.which("ptxas")) and f"'{arch}'" in subprocess.run(
        ["ptxas", "--help"], stdout=subprocess.PIPE, text=True, check=True).stdout


def unary(expression):
    return f"kernel void k(global float *a) {{ float x = a[0], y = a[1]; a[0] = {expression}; }}"


class NvidiaTest(IocTest):
    def build(self, source, *args, arch="sm_90", options="", **more):
        if isinstance(source, str):
            source = self.write("t.cl", source).name
        return self.ioc(f"-arch={arch}", source, "-ir=out", f"-bo=-w {options}", *args, **more).stdout

    def ptx(self, source, **more):
        """Returns PTX that declares nothing for the driver to find but vprintf."""
        self.build(source, env=NO_TOOLS, **more)
        ptx = self.text("out")
        called = set(re.findall(r"call(?:\.uni)? (?:\(\w+\), )?([\w$]+)", ptx))
        defined = set(re.findall(r"([\w$]+)\([^()]*\)\s*\{", ptx))
        self.assertLessEqual(called, defined | {"vprintf"})
        self.assertEqual(re.findall(r"\.extern [^(]*(?:\(.*\) *)?(\w+)", ptx),
                         sorted(called & {"vprintf"}))
        return ptx

    def survives_damage(self, binary):
        chance = random.Random(1)
        for _ in range(40):
            damaged = bytearray(binary)
            for _ in range(12):
                damaged[chance.randrange(len(damaged))] = chance.choice(b"\0\xff{}\n9")
            self.write("damaged", bytes(damaged))
            status = subprocess.run([os.environ["IOC"], "-cmd=info", "-binary=damaged"],
                                    cwd=self.folder, capture_output=True, timeout=60).returncode
            self.assertIn(status, (0, 1))
        self.write("damaged", binary[:len(binary) // 2])
        result = self.ioc("-cmd=info", "-binary=damaged", status=1)
        self.assertIn("is damaged", result.stdout + result.stderr)


class Ptx(NvidiaTest, Overloads):
    def test_programs(self):
        for arch in ("sm_50", "sm_90"):
            for path in PROGRAMS:
                with self.subTest(arch=arch, program=path.name):
                    self.assertIn(f".target {arch}, texmode_independent\n", self.ptx(path, arch=arch))

    def test_every_architecture(self):
        names = re.findall(r"\bsm_\d+", self.ioc("-arch=list").stdout)
        self.assertGreaterEqual(len(names), 10)
        for arch in names:
            self.assertIn(f".target {arch}", self.ptx(ROOT / "bench/kernels/histogram.cl", arch=arch))

    def test_every_function_has_code(self):
        """Each image function, and each other name's first overload and first for double."""
        chosen = {}
        for result, name, types in self.declarations():
            if "image" in name:
                chosen[len(chosen)] = (result, name, types)
            elif not re.match(r"convert_\w+\d|v\w+\d", name):
                chosen.setdefault((name, "double" in " ".join([result, *types])), (result, name, types))
        self.assertGreater(self.ptx("".join(self.program(list(chosen.values()))),
                                    arch="sm_50").count(".entry"), 20)

    def test_parameters(self):
        ptx = self.ptx(CONVENTIONS)
        for text in (".ptr .shared .align 16 arguments_param_2", ".reqntid 4, 1, 1",
                     ".ptr .const .align 4 arguments_param_3", ".align 16 .b8 arguments_param_5[48]",
                     ".texref samplers_param_1", ".samplerref samplers_param_2",
                     ".surfref paint_param_0"):
            self.assertIn(text, ptx)
        self.assertNotIn("cvta.const", ptx)

    def test_instructions(self):
        exact = "-cl-fp32-correctly-rounded-divide-sqrt"
        for expression, options, instruction in [
                ("x / y", "", "div.full.f32"), ("x / y", exact, "div.rn.f32"),
                ("x > 0 ? sqrt(x) : y", "", "sqrt.approx.f32"), ("sqrt(x)", exact, "sqrt.rn.f32"),
                ("1 / x", "", "rcp.approx.f32"), ("rsqrt(x)", "", "rsqrt.approx.f32"),
                ("exp(x)", "", "ex2.approx"), ("native_log(x)", "", "lg2.approx"),
                ("exp((float2)(x, y)).y", "", "ex2.approx"), ("native_sin(x)", "", "sin.approx"),
                ("cos(x)", "-cl-fast-relaxed-math", "cos.approx"),
                ("x * y", "-cl-denorms-are-zero", ".ftz.f32")]:
            with self.subTest(expression=expression, options=options):
                self.assertIn(instruction, self.ptx(unary(expression), options=options))
        self.assertNotIn("cos.approx", self.ptx(unary("cos(x)")))

    def test_users_function_keeps_a_builtins_name(self):
        ptx = self.ptx("float __attribute__((overloadable)) native_sin(float x) { return 3; }"
                       + unary("native_sin(x) + native_cos(y)"))
        self.assertIn("cos.approx", ptx)
        self.assertNotIn("sin.approx", ptx)

    def test_restrict(self):
        ptx = self.ptx("kernel void k(global int *restrict a, global const int *restrict b) {"
                       "a[0] = b[0]; barrier(CLK_GLOBAL_MEM_FENCE); a[1] = a[0]; }")
        self.assertRegex(ptx, r"(?s)ld\.global\.nc.*bar\.sync.*ld\.global\.b32")

    def test_private_array_becomes_registers(self):
        self.assertNotIn(".local", self.ptx(ROOT / "bench/kernels/sha256.cl"))

    def test_log_and_listing_without_tools(self):
        log = self.build(CONVENTIONS, "-asm=k.s", env=NO_TOOLS)
        self.assertRegex(log, "ptxas is not on PATH.*nvidia-cuda-toolkit")
        self.assertIn("Registers: unknown", log)
        self.assertIn("Local memory size: 16", log)
        self.assertRegex(self.text("k.s"), r"// conventions.cl:\d+: barrier.*\n\tbar.sync")
        self.assertNotRegex(self.text("out"), r"\.loc\b|\.file|debug|conventions")
        self.assertIn("conventions.cl", self.ptx(CONVENTIONS, options="-g"))

    def test_ptxas_that_refuses(self):
        def install(message):
            self.write("tools/ptxas", f"#!/bin/sh\necho \"{message}\" >&2; exit 255\n").chmod(0o755)
            return {"PATH": str(self.folder / "tools")}
        self.assertIn("out of luck", self.build(unary("x"), env=install("out of luck"), status=16))
        self.assertFalse((self.folder / "out").exists())
        log = self.build(unary("x"), env=install("Value 'sm_90' is not defined for option"))
        self.assertIn("does not support sm_90", log)
        self.assertIn(".entry k(", self.text("out"))

    def test_refusals(self):
        for source, message in [
                ('kernel void k(constant char *s) {\nprintf("%s", s); }', "t.cl:2.*'printf'.*literal"),
                ('kernel void k(int i) {\nprintf("%d %d", i); }', "t.cl:2.*needs more arguments"),
                ('kernel void k(int2 i) {\nprintf("%v4hld", i); }', "t.cl:2.*length"),
                ('kernel void k(int i) {\nprintf("%s", i); }', "t.cl:2.*type"),
                ('kernel void k(int i) {\nprintf("%", i); }', "t.cl:2.*conversion"),
                ("\n" + unary("__builtin_sinf(x)"), "t.cl:2.*sin"),
                ("float __attribute__((overloadable)) exp(int);\n" + unary("exp(1)"), "t.cl:2.*'exp'"),
                ("int __attribute__((overloadable)) read_imagei(image2d_t);\n"
                 "kernel void k(global int *a, image2d_t i) { *a = read_imagei(i); }",
                 "t.cl:2.*'read_imagei'"),
                ("struct none {}; kernel void k(struct none n) {}", "0 of kernel 'k' is an empty"),
                ("kernel void WARP_SZ(void) {}", "named 'WARP_SZ'"),
                ("kernel __attribute__((reqd_work_group_size(64, 32, 1))) void k(void) {}", "allow 1024"),
                ("constant int t[20000] = {1, 2};" + unary("t[(int)x]"), "80000 bytes of constant"),
                ("kernel void k(global int *a) { volatile local int t[20000]; t[*a] = 1; }",
                 "'k' has 80000 bytes of local")]:
            with self.subTest(source=source):
                self.assertRegex(self.build(source, env=NO_TOOLS, status=16), message)

    def test_inspect(self):
        self.ptx(CONVENTIONS, arch="sm_61")
        info = self.ioc("-cmd=info", "-binary=out").stdout
        for text in ("sm_61: PTX", "largest group 4, local 16 bytes", "3: (constant)",
                     "5: (value, 48 bytes)", "2: (sampler)", "(image, write_only)"):
            self.assertIn(text, info)
        self.assertIn("sust.p.3d", self.ioc("-binary=out", "-asm=-").stdout)
        self.survives_damage(self.ptx(ROOT / "bench/kernels/histogram.cl").encode())


class Assembled:
    """ptxas checks each program as it assembles it."""

    def test_programs(self):
        if not assembles(self.arch):
            self.skipTest(f"no ptxas for {self.arch} is on PATH")
        for path in PROGRAMS:
            with self.subTest(program=path.name):
                self.assertRegex(self.build(path, arch=self.arch, options="-DNO_PRINTF"), r"Registers: [1-9]")
                self.assertTrue(self.bytes("out").startswith(b"\x7fELF"))


class Sm50(NvidiaTest, Assembled):
    arch = "sm_50"


@unittest.skipUnless(assembles("sm_90"), "no ptxas for sm_90 is on PATH")
class Sm90(NvidiaTest, Assembled):
    arch = "sm_90"

    def test_line_tables_with_an_awkward_file_name(self):
        self.assertRegex(self.build(self.write('é \\"x.cl', unary("x * y")), options="-g"),
                         r"Registers: [1-9]")

    def test_spills(self):
        each = lambda text: "".join(text.replace("#", str(i)) for i in range(300))
        log = self.build("kernel void k(volatile global int *a) { a += get_local_id(0) * 300;"
                         + each("int v# = a[#];") + each("a[#] = v#;") + "}")
        for text in (r"Registers: 25\d", "work-group size: 256", "by the kernel: [1-9]",
                     "private memory: [1-9]"):
            self.assertRegex(log, text)

    def test_printf_is_imported(self):
        self.build('kernel void say() { printf("%d\\n", 1); }')
        self.assertRegex(self.llvm_tool("llvm-readelf", "--symbols", "out"), r"GLOBAL .* UND vprintf")

    def test_inspect(self):
        self.build(CONVENTIONS, options="-DNO_PRINTF")
        info = self.ioc("-cmd=info", "-binary=out").stdout
        for text in ("sm_90: cubin", "largest group 4, local 16 bytes", "1: (local)",
                     "5: (value, 48 bytes)", "2: (sampler)", "(image, write_only)"):
            self.assertIn(text, info)
        result = self.ioc("-binary=out", "-asm=-", env=NO_TOOLS, status=16)
        self.assertIn("nvdisasm is not on PATH", result.stdout + result.stderr)
        self.build(unary("x"))
        self.survives_damage(self.bytes("out"))


@unittest.skipUnless(assembles("sm_90") and shutil.which("nvdisasm"), "needs ptxas and nvdisasm")
class Sass(NvidiaTest):
    def test_listing_is_of_the_binary(self):
        def instructions(listing):
            return re.findall(r"/\*[0-9a-f]{4}\*/[^`\n]*", listing)
        self.build(CONVENTIONS, options="-DNO_PRINTF")
        binary = self.bytes("out")
        self.build(CONVENTIONS, "-asm=k.s", options="-DNO_PRINTF")
        self.assertEqual(self.bytes("out"), binary)
        self.assertRegex(self.text("k.s"), r"// conventions.cl:\d+: barrier.*\n.*BAR.SYNC")
        self.assertEqual(instructions(self.text("k.s")),
                         instructions(self.ioc("-binary=out", "-asm=-").stdout))


outcome = unittest.main(exit=False).result
sys.exit(1 if not outcome.wasSuccessful() else 77 if outcome.skipped else 0)
