"""SPIR-V from anywhere runs as the specification says, and portable forms keep a program's meaning."""

import random
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import assembly
import producers
from harness import IOC, ROOT, IocTest
from instructions import CASES

sys.path.insert(0, str(ROOT))
from tests import buildtree
from tests.piglit.tester import PROGRAM_TESTER, excerpt, program_test, run_one

HABITS = Path(__file__).with_name("habits.cl")
CASTS = Path(__file__).with_name("casts.cl")
UNSPECIFIED = Path(__file__).with_name("unspecified.cl")


@unittest.skipUnless(PROGRAM_TESTER.exists(), "piglit is not installed")
class Reading(IocTest):
    def passes(self, settings):
        icd = buildtree.write_icd(Path(IOC).parents[1], self.folder)
        verdict = run_one(program_test("", self.write("t.program_test", settings)),
                          buildtree.environment(icd, self.folder), strict=True)
        self.assertEqual(verdict.result, "pass", excerpt(verdict.output))
        return verdict.output

    def runs_as(self, source, binary):
        """`binary` gives the results that the comment at the top of `source` asks for."""
        settings = source.read_text().split("/*!")[1].split("!*/")[0]
        self.passes(settings.replace("[config]", f"[config]\nprogram_binary_file: {binary}"))

    def assemble(self, cases):
        self.write("m.txt", assembly.module(cases))
        subprocess.run(["spirv-as", "--target-env", "spv1.4", "m.txt", "-o", "m.spv"],
                       cwd=self.folder, check=True)

    def produce(self, producer, options, source=HABITS):
        if not producers.is_installed(producer):
            self.skipTest(f"{producer} is not installed")
        self.assertIsNone(producers.produce(producer, source, options.split(), self.folder / "m.spv"))

    def test_every_instruction(self):
        self.assemble(CASES)
        subprocess.run(["spirv-val", self.folder / "m.spv"], check=True)
        for options in ("", "-cl-opt-disable"):
            self.ioc("-q", "m.spv", f"-bo={options}", "-ir=m.ir")
            self.passes(assembly.piglit_test(CASES, "m.ir"))

    def test_hints_about_aliasing(self):
        cases = {"k": assembly.Case(
            "v=(Load uint in Aligned|NoAliasINTELMask 4 scopes) (IAdd uint v u1)", [assembly.A + 1],
            "scopes=(AliasScopeListDeclINTEL (AliasScopeDeclINTEL (AliasDomainDeclINTEL)))")}
        self.write("m.txt", assembly.module(cases).replace(
            "OpExtension", 'OpCapability MemoryAccessAliasingINTEL\n'
            'OpExtension "SPV_INTEL_memory_access_aliasing"\nOpExtension', 1))
        subprocess.run(["spirv-as", "--target-env", "spv1.4", "m.txt", "-o", "m.spv"],
                       cwd=self.folder, check=True)
        self.passes(assembly.piglit_test(cases, "m.spv"))

    def test_nontemporal_images(self):
        self.write("t.cl", """kernel void k(read_only image2d_t a, write_only image2d_t b, sampler_t s) {
            write_imagef(b, 0, read_imagef(a, s, (int2)0) + read_imagef(a, (int2)1)); }""")
        self.ioc("t.cl", "-spirv-version=1.6", "-txt-spirv64=plain.txt")
        hinted, count = re.subn(r"OpImage(Read|Write) .*", r"\g<0> Nontemporal", self.text("plain.txt"))
        self.assertEqual((count, hinted.count(" Lod ")), (2, 1))
        self.write("hinted.txt", hinted.replace(" Lod ", " Lod|Nontemporal "))
        for name in ("plain", "hinted"):
            subprocess.run(["spirv-as", f"{name}.txt", "-o", "m.spv"], cwd=self.folder, check=True)
            self.ioc("-q", "m.spv", f"-asm={name}.s")
        self.assertEqual(self.text("hinted.s"), self.text("plain.s"))

    def test_what_producers_write(self):
        for producer in producers.PRODUCERS:
            for options in ("-O0", "-O1", "-O2", "-O3", "-Os", "-O0 -g", "-O2 -gline-tables-only"):
                with self.subTest(producer, options=options):
                    self.produce(producer, options)
                    self.runs_as(HABITS, "m.spv")

    def test_printf_of_producers(self):
        source = self.write("t.cl", 'kernel void k(int x) { printf("%s is %d\\n", "x", x); }')
        settings = ("[config]\nprogram_binary_file: m.ir\n[test]\nkernel_name: k\n"
                    "dimensions: 1\nglobal_size: 1 0 0\narg_in: 0 int 42\n")
        for producer in producers.PRODUCERS:
            for level, options in (("-O0", ""), ("-O2", ""), ("-O2", "-cl-opt-disable")):
                with self.subTest(producer, level=level, options=options):
                    self.produce(producer, level, source)
                    self.ioc("-q", "m.spv", f"-bo={options}", "-ir=m.ir")
                    self.assertIn("x is 42\n", self.passes(settings))

    def test_our_own_module_of_the_same(self):
        self.ioc("-q", "-cmd=compile", HABITS, "-spirv64=m.spv")
        self.runs_as(HABITS, "m.spv")

    def test_broken_modules_are_refused(self):
        for code, message in (("(IAdd uint a x)", "Expected int scalar or vector type"),
                              ("(IAdd uint a missing)", "has not been defined"),
                              ("(Load uint a)", "is not a pointer"),
                              ("[Branch nowhere] rest=(Label) (CopyObject uint a)", "not been defined"),
                              ("(CompositeExtract uint (std uint2 vloadn l0 a 2) 0)", "vloadn"),
                              ("(Phi uint a b)", "OpPhi")):
            with self.subTest(code):
                self.assemble({"k": assembly.Case(code, [0])})
                log = self.ioc("-q", "-cmd=compile", "m.spv", status=1).stdout
                self.assertRegex(log, f"'m.spv' is not valid SPIR-V: .*{message}")

    def test_damage_to_what_needs_mending_is_never_a_crash(self):
        self.produce("clang-22", "-O0")
        whole, chance = self.bytes("m.spv"), random.Random(1)
        for _ in range(40):
            damaged = bytearray(whole)
            damaged[chance.randrange(4, len(whole), 2)] ^= 1 << chance.randrange(8)
            self.write("bad", bytes(damaged))
            done = subprocess.run([IOC, "-q", "-cmd=compile", "bad"], timeout=90, cwd=self.folder,
                                  capture_output=True, errors="replace")
            self.assertEqual(done.returncode, 1 if "error: " in done.stdout else 0, done.stdout)
            self.assertEqual(done.stderr, "")

    def test_conversions(self):
        for options in ("-bo=-w", "-bo=-w -cl-opt-disable"):
            with self.subTest(options):
                self.ioc("-q", "-cmd=compile", CASTS, options, "-spirv64=spirv", "-spir64=spir")
                self.runs_as(CASTS, "spirv")
                self.runs_as(CASTS, "spir")

    @unittest.skipUnless(shutil.which("spirv-dis"), "spirv-dis is not installed")
    def test_variables_that_hold_pointers_keep_their_types(self):
        for options in ("-bo=-w", "-bo=-w -cl-opt-disable"):
            self.ioc("-q", "-cmd=compile", CASTS, options, "-spirv64=spirv")
            text = subprocess.check_output(["spirv-dis", "spirv"], cwd=self.folder, text=True)
            for name, kind in ("node", "struct"), ("choices", "arr"), ("words", "arr"):
                with self.subTest(name, options=options):
                    found = re.findall(rf"%{name}(?:_i|_\d+)* = OpVariable %_ptr_Function_+([a-z]+)", text)
                    self.assertEqual(set(found), {kind})

    def test_unspecified_values(self):
        for options in ("-bo=-w", "-bo=-w -cl-opt-disable"):
            self.ioc("-q", UNSPECIFIED, options, "-ir=source", "-spirv64=spirv", "-spir64=spir")
            self.ioc("-q", "-cmd=compile", "spirv", "-spirv64=twice", "-spir64=crossed")
            self.ioc("-q", "-cmd=compile", UNSPECIFIED, options, "-ir=object")
            self.ioc("-q", "-cmd=link", "-binary=object", "-spirv64=linked")
            for name in ("source", "spirv", "spir", "twice", "crossed", "linked"):
                with self.subTest(name, options=options):
                    self.runs_as(UNSPECIFIED, name)

    def test_unspecified_values_on_gpus(self):
        for arch in ["sm_50", "gfx803"] + ["skl"] * bool(shutil.which("ocloc")):
            with self.subTest(arch):
                code = self.ioc("-q", UNSPECIFIED, "-bo=-w", f"-arch={arch}", "-asm=-").stdout
                self.assertRegex(code, rf"(?i)0x0*7e57ed|{0x7e57ed}")

    def test_required_sub_group_size(self):
        self.write("t.cl", "kernel __attribute__((intel_reqd_sub_group_size(8)))\n"
                           "void k(global int *p) { p[get_global_id(0)] = 1; }")
        self.ioc("-q", "-cmd=compile", "t.cl", "-spirv64=t.spv", "-spir64=t.spir")
        text = self.spirv("t.spv", 64)
        for line in ("; Version: 1.1", "OpCapability SubgroupDispatch", "%k SubgroupSize 8"):
            self.assertIn(line, text)
        for name in ("t.spv", "t.spir"):
            module = self.ioc("-q", "-cmd=compile", name, "-llvm=-").stdout
            node = re.search(r"spir_kernel .*!intel_reqd_sub_group_size (!\d+)", module)[1]
            self.assertIn(f"{node} = !{{i32 8}}", module)
        if shutil.which("ocloc"):
            self.assertIn("SIMD width: 8", self.ioc("t.cl", "-arch=skl").stdout)


if __name__ == "__main__":
    unittest.main()
