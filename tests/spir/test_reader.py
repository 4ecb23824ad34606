"""SPIR-V, SPIR 1.2 and LLVM modules come out as the front end's own IR, or as a clear error."""

import random
import re
import subprocess
from pathlib import Path

from ..cli.harness import IOC, IocTest

EVERYTHING = (Path(__file__).parent / "everything.cl").read_text()
TRIPLE = 'target triple = "spir64-unknown-unknown"\n'

SPIRV = """
OpCapability Addresses
OpCapability Kernel
OpCapability Int64
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
{decorations}
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 0
%long = OpTypeInt 64 0
%int2 = OpTypeVector %int 2
%int4 = OpTypeVector %int 4
%pointer = OpTypePointer CrossWorkgroup %int4
%signature = OpTypeFunction %void %pointer %int
{constants}
%k = OpFunction %void None %signature
%out = OpFunctionParameter %pointer
%x = OpFunctionParameter %int
%entry = OpLabel
{code}
OpReturn
OpFunctionEnd
"""


class ReaderTest(IocTest):
    def read(self, name, *options):
        """Returns the portable IR, with its arithmetic folded."""
        self.ioc("-cmd=compile", name, "-llvm=out.ll", *options)
        return self.llvm_tool("opt", "-mtriple=unknown", "-passes=instcombine<no-verify-fixpoint>",
                              "-S", "out.ll")

    def rejects(self, name, message, *options, **more):
        log = self.ioc("-cmd=compile", name, "-llvm=out.ll", *options, status=1, **more).stdout
        self.assertRegex(log, message)
        self.assertNotIn("out.ll", self.new_files())

    def assemble(self, decorations="", constants="", code="", template=SPIRV, version="1.0"):
        self.write("m.txt", template.format(decorations=decorations, constants=constants, code=code))
        subprocess.run(["spirv-as", "--target-env", f"spv{version}", "m.txt", "-o", "m.spv"],
                       cwd=self.folder, check=True)

    def test_forms_are_known_by_content(self):
        self.ioc("k.cl", "-spir64=a.cl", "-llvm-spir64=b.cl", "-spirv64=c.cl")
        self.ioc("-cmd=compile", "k.cl", "-llvm=d.cl")
        self.llvm_tool("llvm-as", "d.cl", "-o", "e.cl")
        words = self.bytes("c.cl")
        self.write("f.cl", b"".join(words[i:i + 4][::-1] for i in range(0, len(words), 4)))
        for name in "abcdef":
            self.assertIn('"add" was successfully vectorized', self.ioc(f"{name}.cl", "-ir=o").stdout)
        self.write("g.ll", "; ;\ntypedef int define;\ndefine x(void) { return 1; }\n")
        self.ioc("-cmd=compile", "g.ll")

    def test_handles_and_names_are_the_front_ends(self):
        def facts(module, pattern):
            return set(re.findall(pattern, re.sub(r" noundef| align \d+| #\d+", "", module), re.M))

        def portable(name):
            self.ioc("-cmd=compile", "-device=gpu", "-arch=skl", name, "-llvm=out.ll")
            return self.text("out.ll")

        self.write("t.cl", EVERYTHING)
        expected = portable("t.cl")
        declarations = r"^declare spir_func .*"
        described = r'^!\d+ = (!\{(?:i32 1, i32 [012], i32 [13]|!"read_only"|!"image2d_t").*)'
        for options in ("-bo=", "-bo=-cl-opt-disable"):
            self.ioc("-cmd=compile", "t.cl", "-spir64=t.bc", "-llvm-spir64=t.ll", options)
            for name in ("t.bc", "t.ll"):
                module = portable(name)
                self.assertEqual(facts(module, declarations), facts(expected, declarations))
                self.assertEqual(facts(module, described), facts(expected, described))
                self.assertIn("@__translate_sampler_initializer(i32 39)", module)
                self.assertIn("@llvm.fmuladd.", module)
                self.assertNotIn("opencl.kernels", module)
        self.ioc("-cmd=compile", "t.cl", "-spirv64=t.spv")
        kernel = r"spir_kernel void @images\(.*\)"
        self.assertEqual(facts(portable("t.spv"), kernel), facts(expected, kernel))

    def test_kernel_calls_kernel_of_another_module(self):
        self.write("a.cl", "kernel void add(global const float *, global const float *, "
                           "global float *);\nkernel void twice(global float *p) { add(p, p, p); }")
        for name in "ak":
            self.ioc("-cmd=compile", f"{name}.cl", f"-spir64={name}.bc", f"-llvm-spir64={name}.ll")
        self.assertIn("call spir_kernel void @add(float addrspace(1)* %p,", self.text("a.ll"))
        log = self.ioc("-cmd=link", "-binary=a.bc,k.bc", "-ir=o").stdout
        self.assertIn('"twice" was successfully vectorized', log)

    def test_missing_metadata_is_made(self):
        self.write("m.ll", TRIPLE + "define spir_kernel void @k(ptr addrspace(3) %p, <2 x i16> %v) {\n"
                                    "ret void }")
        module = self.read("m.ll")
        for node in ("!{i32 3, i32 0}", '!{!"void*", !"short2"}', '!{!"p", !"v"}'):
            self.assertIn(node, module)

    def test_spir_shift_counts_wrap(self):
        for shift, result in (("shl i32 1, 35", "i32 8"), ("lshr i64 64, -62", "i64 16"),
                              ("ashr <2 x i8> splat (i8 -16), <i8 9, i8 2>", "<2 x i8> <i8 -8, i8 -4>")):
            kind = re.match(r"<.*?>|\w+", result)[0]
            self.write("m.ll", f"{TRIPLE}define {kind} @f() {{\n%r = {shift}\nret {kind} %r }}\n"
                               "!opencl.kernels = !{}")
            self.assertIn(f"ret {result}", self.read("m.ll"))

    def test_spir_with_scalar_aligned_half_functions(self):
        self.write("t.cl", "kernel void k(global half *p) { vstore_half_rtz(vload_half(0, p), 1, p); }")
        self.ioc("-cmd=compile", "t.cl", "-llvm-spir64=t.ll")
        old = self.text("t.ll").replace("10vload_", "11vloada_").replace("15vstore_", "16vstorea_")
        self.assertEqual(len(set(re.findall(r"@_Z\d+v(\w+a)_half", old))), 2)
        self.write("t.ll", old)
        self.ioc("t.ll", "-ir=o")
        self.assertRegex(self.read("t.ll"), r"(?s)call .*@_Z10vload_half.*@_Z15vstore_half_rtz")

    def test_wrong_targets(self):
        self.ioc("k.cl", "-spir32=a", "-spirv32=b", "-llvm-spir32=c")
        for name in "abc":
            self.rejects(name, f"'{name}' is a 32-bit module, and the target needs a 64-bit one")
        self.write("m.ll", 'target triple = "x86_64-linux-gnu"\n')
        self.rejects("m.ll", "not portable: its target triple is 'x86_64-linux-gnu'")
        self.assemble(template="OpCapability Shader\nOpCapability Linkage\n"
                               "OpMemoryModel Logical GLSL450")
        self.rejects("m.spv", "SPIR-V for graphics")

    def test_bad_text(self):
        for parameter, body, message in (
                ("", "%x = add i32", r"m.ll:4:\d+: error: expected"),
                ("", "%x = add i32 %y, 1\n%y = add i32 %x, 1", "not a valid module: Instruction does"),
                ("ptr addrspace(1) %p", "%f = load ptr, ptr addrspace(1) %p\ncall void %f()",
                 "a call through a pointer in 'k'"),
                ("i32 %n", "%a = alloca i8, i32 %n", "an array of variable length"),
                ("fp128 %x", "", "the type fp128"),
                ("ptr %p", "", "private or generic pointer")):
            self.write("m.ll", f"{TRIPLE}define spir_kernel void @k({parameter}) {{\n{body}\n"
                               "ret void }")
            self.rejects("m.ll", message)

    def test_damage_is_never_a_crash(self):
        self.write("t.cl", EVERYTHING)
        self.ioc("-cmd=compile", "t.cl", "-spir64=old", "-spirv64=spv")
        self.ioc("-cmd=compile", "old", "-llvm-spir64=text")
        self.llvm_tool("llvm-as", "text", "-o", "new")
        chance = random.Random(1)
        for name, rounds in (("old", 25), ("new", 25), ("spv", 10)):
            whole = self.bytes(name)
            self.write("bad", whole[:len(whole) // 8 * 4])
            self.rejects("bad", "'bad' is (damaged|not valid SPIR-V)")
            for _ in range(rounds):
                damaged = bytearray(whole)
                damaged[chance.randrange(4, len(whole))] ^= 1 << chance.randrange(8)
                self.write("bad", bytes(damaged))
                done = subprocess.run([IOC, "-q", "-cmd=compile", "bad", "-llvm-spir64=o"], timeout=90,
                                      cwd=self.folder, capture_output=True, errors="replace")
                self.assertEqual(done.returncode, 1 if "error: " in done.stdout else 0, done.stdout)
                self.assertEqual(done.stderr, "")

    def test_specialisation_constants(self):
        self.assemble("OpDecorate %a SpecId 1\nOpDecorate %b SpecId 2\nOpDecorate %c SpecId 7",
                      "%a = OpSpecConstant %int 10\n%b = OpSpecConstant %long 20\n"
                      "%c = OpSpecConstantTrue %bool\n%zero = OpConstantNull %int",
                      "%halves = OpBitcast %int2 %b\n%choice = OpSelect %int %c %a %zero\n"
                      "%all = OpCompositeConstruct %int4 %a %halves %choice\nOpStore %out %all")
        self.assertIn("<i32 10, i32 20, i32 0, i32 10>", self.read("m.spv"))
        self.assertIn("<i32 -5, i32 4, i32 3, i32 0>",
                      self.read("m.spv", "-spec-const=1=-5,2=0x300000004,7=false"))
        (self.folder / "out.ll").unlink()
        self.rejects("m.spv", "no specialisation constant with the id 3", "-spec-const=3=1")

    def test_printf_format_without_constant_decoration(self):
        self.assemble(
            constants="%char = OpTypeInt 8 0\n%three = OpConstant %int 3\n"
                      "%array = OpTypeArray %char %three\n%percent = OpConstant %char 37\n"
                      "%d = OpConstant %char 100\n%end = OpConstant %char 0\n"
                      "%text = OpConstantComposite %array %percent %d %end\n"
                      "%to_array = OpTypePointer UniformConstant %array\n"
                      "%to_char = OpTypePointer UniformConstant %char\n"
                      "%format = OpVariable %to_array UniformConstant %text",
            code="%first = OpBitcast %to_char %format\n%r = OpExtInst %int %std printf %first %x",
            template=SPIRV.replace("OpMemoryModel", 'OpCapability Int8\n'
                                   '%std = OpExtInstImport "OpenCL.std"\nOpMemoryModel'))
        self.assertIn("fprintf", self.ioc("m.spv", "-asm=-").stdout)

    def test_instructions_that_old_translators_lack(self):
        self.assemble(
            'OpDecorateString %out UserSemantic "remark"',
            "%one = OpConstant %int 1\n%nine = OpConstant %int 9\n%n = OpConstant %long 3\n"
            "%pair = OpConstantComposite %int2 %one %nine\n%own = OpTypePointer Function %int4",
            "%copy = OpVariable %own Function\n"
            "%later = OpInBoundsPtrAccessChain %pointer %out %n\n"
            "%distance = OpPtrDiff %int %later %out\n%same = OpPtrEqual %bool %out %out\n"
            "%choice = OpSelect %int %same %nine %x\n"
            "%four = OpCompositeConstruct %int4 %distance %x %x %choice\n"
            "%mixed = OpVectorShuffle %int4 %four %pair 0 4 3 5\n"
            "OpStore %copy %mixed\nOpCopyMemory %out %copy Volatile Aligned 16", version="1.5")
        self.assertIn("store volatile <4 x i32> <i32 3, i32 1, i32 9, i32 9>", self.read("m.spv"))

    def test_translator_trouble(self):
        self.assemble()
        self.rejects("m.spv", "needs llvm-spirv, which was not found", env={"PATH": str(self.folder)})
        self.write("llvm-spirv-22", "#!/bin/sh\necho out of order >&2\nkill -ABRT $$").chmod(0o755)
        self.write("llvm-spirv-16", "#!/bin/sh\nexit 1").chmod(0o755)
        self.rejects("m.spv", "llvm-spirv-22 could not read 'm.spv': out of order",
                     env={"PATH": str(self.folder)})
        self.rejects("m.spv", "llvm-spirv-16 could not read 'm.spv'",
                     env={"IOC_LLVM_SPIRV": str(self.folder / "llvm-spirv-16")})
