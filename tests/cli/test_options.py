"""The forms that a command line may take, and the errors for those that it may not."""

import unittest
from pathlib import Path

from harness import ADD, IOC, ISAS, IocTest


class Forms(IocTest):
    def test_every_spelling_gives_the_same_binary(self):
        self.ioc("-cmd=build", "-input=k.cl", "-device=cpu", "-simd=avx2", "-ir=first")
        for args in (["--input=k.cl", "--device=cpu", "--cmd=build", "--simd=avx2", "--ir=out"],
                     ["-input", "k.cl", "-simd", "avx2", "-bo", "-DA=1", "-ir", "out"],
                     ["-INPUT=k.cl", "-Cmd=BUILD", "-Device=CPU", "-SIMD=AVX2", "-IR=out"],
                     ["-ir", "out", "k.cl", "-simd=core-avx2", "-VS", "-scholar", "-bo="],
                     ['-input="k.cl"', '-ir="out"', "-simd=avx2", "-device=cpu_2_0"]):
            with self.subTest(args):
                self.ioc(*args)
                self.assertEqual(self.bytes("out"), self.bytes("first"))
                (self.folder / "out").unlink()

    def test_other_names(self):
        for name in ("ioc32", "ioc64"):
            self.ioc("k.cl", f"-ir={name}.ir", program=Path(IOC).with_name(name))
        self.assertEqual(self.bytes("ioc32.ir"), self.bytes("ioc64.ir"))

    def test_default_names_are_in_the_current_folder(self):
        self.write("sub/a.b.cl", ADD)
        self.ioc("-input=sub/a.b.cl", "-ir", "-asm", "-llvm", "-depfile")
        self.assertEqual(self.new_files(), {"sub", "a.b.ir", "a.b.asm", "a.b.ll", "a.b.d"})

    def test_bare_output_does_not_swallow_the_input(self):
        self.write("other.txt", ADD)
        self.ioc("-asm", "k.cl")
        self.ioc("-asm", "other.txt")
        self.assertEqual(self.new_files(), {"k.asm", "other.txt", "other.asm"})
        self.ioc("bad.cl", "-asm", "k.cl", status=16)
        self.assertEqual(self.text("k.cl"), ADD)

    def test_no_output_writes_nothing(self):
        self.ioc("k.cl")
        self.ioc("-cmd=compile", "k.cl")
        self.assertEqual(self.new_files(), set())

    def test_standard_input(self):
        self.ioc("k.cl", "-ir")
        self.ioc("-", "-ir", stdin=ADD)
        self.assertEqual(self.bytes("stdin.ir"), self.bytes("k.ir"))

    def test_version(self):
        self.assertRegex(self.ioc("--version").stdout, r"^ioc \d+\.\d+\.\d+ ")


class Targets(IocTest):
    def test_lists(self):
        for names, targets in (("all", ISAS), ("avx512,sse42,skx", ["sse42", "avx512"]),
                               ("sse41", ["sse42"]), ("corei7-avx", ["avx"])):
            self.ioc("k.cl", "-ir", f"-simd={names}")
            self.assertEqual(self.targets("k.ir"), targets)

    def test_default_is_the_hosts_best(self):
        flags = Path("/proc/cpuinfo").read_text().split()
        needs = dict(zip(ISAS, ["sse4_2", "avx", "avx2", "avx512vl"]))
        best = [isa for isa in ISAS if needs[isa] in flags][-1]
        self.assertIn(f"Default ({best})", self.ioc("k.cl", "-ir").stdout)
        self.assertEqual(self.targets("k.ir"), [best])

    def test_environment_sets_only_the_default(self):
        env = {"CL_CONFIG_CPU_TARGET_ARCH": "corei7"}
        self.ioc("k.cl", "-ir", env=env)
        self.assertEqual(self.targets("k.ir"), ["sse42"])
        self.ioc("k.cl", "-ir", "-simd=avx", env=env)
        self.assertEqual(self.targets("k.ir"), ["avx"])


class Refusals(IocTest):
    def test_nearest_option(self):
        for typed, meant in (("-inptu=k.cl", "-input"), ("--devcie=cpu", "-device"),
                             ("-smid=avx", "-simd"), ("-quiet", "-q"), ("-ver", "-version"),
                             ("-hepl", "-help"), ("-DA=1", "-bo=-DA=1")):
            self.refuses(["k.cl", typed], f"did you mean '{meant}'?")

    def test_usage(self):
        for args, message in (([], "no input file"),
                              (["absent.cl"], "cannot read 'absent.cl': No such file"),
                              (["."], "Is a directory"),
                              ([IOC], "is a binary file"),
                              (["k.cl", "-simd"], "-simd needs a value"),
                              (["k.cl", "-ir="], "-ir needs a value"),
                              (["k.cl", "-q=1"], "-q takes no value"),
                              (["k.cl", "-cmd=run"], "unknown command 'run'"),
                              (["k.cl", "-simd=avx,mmx"], "unknown instruction set 'mmx'"),
                              (["k.cl", "-device=dsp"], "unknown device 'dsp'")):
            self.refuses(args, message)

    def test_what_is_not_supported(self):
        for option in ("-device=co", "-device=fpga_fast_emu"):
            self.refuses(["k.cl", "-ir", option], "is not supported")
        self.assertEqual(self.new_files(), set())

    def test_environment(self):
        for name, value in (("CL_CONFIG_USE_VECTORIZER", "maybe"),
                            ("CL_CONFIG_CPU_VECTORIZER_MODE", "3"),
                            ("CL_CONFIG_CPU_VECTORIZER_MODE", "128"),
                            ("CL_CONFIG_CPU_VECTORIZER_MODE", "-4"),
                            ("CL_CONFIG_CPU_TARGET_ARCH", "z80")):
            self.refuses(["k.cl"], name, env={name: value})


if __name__ == "__main__":
    unittest.main()
