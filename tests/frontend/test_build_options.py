"""-bo: how it is split, and what each option does."""

import unittest

from harness import IocTest

WARNS = "kernel void k(global int *a) { a[0] == 1; }\n"


def holds(condition):
    return f'_Static_assert({condition}, "");\n'


class Splitting(IocTest):
    def test_quoting(self):
        for options, condition in (('"-DA=1 -DB=2"', "A == 1 && B == 2"),
                                   ('"-DA=1" "-DB=2"', "A == 1 && B == 2"),
                                   ('"-DA="1 + 2""', "A == 3"),
                                   ("  -D A=1\t-D\nB ", "A == 1 && B == 1"),
                                   ('-DA="1 + 2" -DB=\'3 + 4\'', "A == 3 && B == 7"),
                                   (r"-DA=1\ +\ 2", "A == 3"),
                                   (r'-DS=\"abc\"', "sizeof(S) == 4"),
                                   (r"-DC='a' -DN='\n'", "C == 97 && N == 10"),
                                   (r"-DC='\x41' -DS=' ' -DQ='\''", "C == 65 && S == 32 && Q == 39"),
                                   ("-w -DM='ab' -DT='float'", "M == 0x6162 && sizeof(T) == 4"),
                                   ("-I/bob's -DA=1 -I /al's -DB=2", "A == 1 && B == 2"),
                                   ('-w "-D A=1 + 2" \'-DB=3 + 4\'', "A == 3 && B == 7"),
                                   ("-DF(x)=x*2", "F(4) == 8"),
                                   ("-DA=1 -UA -DA=2", "A == 2")):
            with self.subTest(options):
                self.assertEqual(self.check(holds(condition), options), "")

    def test_repeated(self):
        self.ioc("-cmd=compile", "-", "-bo=-DA=1", "-bo=-DB=2", stdin=holds("A + B == 3"))

    def test_errors(self):
        for options, message in (("-DA -nonsense -Z9", "Unrecognized build options: -nonsense -Z9\n"),
                                 ("-O9", "-O takes a number from 0 to 5, not '9'"),
                                 ("-gx", "Unrecognized build options: -gx\n"),
                                 ("-load x.so", "Unrecognized build options: -load x.so\n"),
                                 ("-I", "-I needs a value"),
                                 ('-DA="1', "is not closed"),
                                 ("-cl-std=CL2.1", "-cl-std=CL2.1 is not supported"),
                                 ("-D1x", "macro name must be an identifier")):
            self.assertIn(message, self.check("", options, status=1))
            self.assertIn(message, self.ioc("k.cl", f"-bo={options}", status=16).stdout)


class Effects(IocTest):
    def test_versions(self):
        for options, version in (("", 120), ("-cl-std=CL1.0", 100), ("-cl-std=CL1.1", 110),
                                 ("-cl-std=CL1.2", 120)):
            self.check(f"#if __OPENCL_C_VERSION__ != {version}\n#error\n#endif\n", options)
            self.ioc("k.cl", f"-bo={options}")

    def test_warnings(self):
        self.assertIn("t.cl:1:37: warning: ", self.check(WARNS))
        self.assertEqual(self.check(WARNS, "-w"), "")
        self.assertIn("t.cl:1:37: error: ", self.check(WARNS, "-Werror", status=1))

    def test_named_warnings(self):
        unused = "void f(void) { int x; }"
        self.assertEqual(self.check(unused), "")
        for options in ("-Wall", "-W unused"):
            self.assertIn("warning: unused variable", self.check(unused, options))
        self.check(unused, "-Werror=unused", status=1)
        self.assertEqual(self.check(WARNS, "-Werror -Wno-unused-comparison"), "")

    def test_intels_options(self):
        for options in ("-profiling", "-coverage", "-gline-tables-only"):
            listing = self.ioc("-cmd=compile", "k.cl", "-llvm=-", f"-bo={options}").stdout
            self.assertIn("!DILocation(line: 4", listing)
        self.assertEqual(self.check("constant int class = 1;", "-x clc++ -x cl -spir-std=1.0 "
                                    "-triple spir64 -target-triple spir64"), "")

    def test_source_name(self):
        log = self.check("void f(void); kernel void k() { f(); }", '-s "my file.cl"', status=1)
        self.assertRegex(log, r"^my file\.cl:1:33: error: .*\n.*f\(\); }\n")

    def test_include_order(self):
        self.write("h.h", "#define FROM 1\n")
        self.write("my dir/h.h", "#define FROM 2\n")
        self.check('#include "h.h"\n' + holds("FROM == 1"), '-I "my dir"')
        self.check("#include <h.h>\n" + holds("FROM == 2"), '-I"my dir"')
        self.check("#include <h.h>\n" + holds("FROM == 1"))
        self.write("bob's/h.h", "#define FROM 3\n")
        self.check("#include <h.h>\n" + holds("FROM == 3"), "-I bob's -I al's")
        self.check("#include <h.h>\n" + holds("FROM == 2"), "-I'my dir'")

    def test_maths(self):
        self.check(holds("sizeof(1.0) == 8"))
        self.check(holds("sizeof(1.0) == 4"), "-cl-single-precision-constant")
        self.check(holds("__FAST_RELAXED_MATH__"), "-cl-fast-relaxed-math")
        for options, addition in (("", "fadd float"), ("-cl-fast-relaxed-math", "fadd fast float"),
                                  ("-cl-no-signed-zeros", "fadd nsz float")):
            result = self.ioc("-cmd=compile", "k.cl", "-llvm=-", f"-bo={options}")
            self.assertIn(addition, result.stdout)


if __name__ == "__main__":
    unittest.main()
