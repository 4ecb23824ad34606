"""Each limit of docs/limits.md, under a 4 GiB cap on address space."""

import os
import resource
import unittest

from harness import ADD, ROOT, IocTest

GIB = 1 << 30


def capped(space=4 * GIB, seconds=30):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (space, space))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 5))
    return cap


def kernel(body, before=""):
    return f"{before}\nkernel void k(global int *p) {{ int x = *p;\n{body}\n*p = x; }}\n"


def chain(first, each, count):
    """`each` refers to its own number as {n}, and to the one before as {m}."""
    return "\n".join([first, *(each.format(n=n, m=n - 1) for n in range(1, count + 1))]) + "\n"


def doubling(leaf, levels=40):
    return chain(f"#define M0 {leaf}", "#define M{n} M{m} M{m}", levels)


def calls(body, count):
    return kernel(f"x = f{count}(x);",
                  chain("int f0(int x) { return x * x + 1; }", f"int f{{n}}(int x) {{{{ {body} }}}}", count))


def unrolled(*counts):
    return kernel("".join(f"#pragma unroll {n}\nfor (int i{k} = 0; i{k} < {n}; i{k}++)\n"
                          for k, n in enumerate(counts)) + "x += p[x];")


BRACKETS, STATEMENTS = "2000 levels of brackets", "4000 levels of statements"
OPERATORS, PREFIXES = "100000 operators in one", "2000 operators or casts in a row"
TOKENS, TYPES, UNROLL = "10000000 tokens", "1000 levels in one type", "65536 unrolled copies"
SEQUENCED = "10000 of &&, ||, ?: and assignment"
MANY = 200000
OVER = {
    "parentheses": (kernel("x = " + "(" * MANY + "x" + ")" * MANY + ";"), BRACKETS),
    "blocks": (kernel("{" * MANY + "}" * MANY), BRACKETS),
    "subscripts": (kernel("x = " + "p[" * MANY + "0" + "]" * MANY + ";"), BRACKETS),
    "sum": (kernel("x = x" + "+x" * MANY + ";"), OPERATORS),
    "assignments": (kernel("x=" * MANY + "1;"), SEQUENCED),
    "choices": (kernel("x = " + "x?1:" * MANY + "1;"), SEQUENCED),
    "conditions": (kernel("x = x" + "&&x" * MANY + ";"), SEQUENCED),
    "commas": (kernel("x++" + ",x++" * MANY + ";"), OPERATORS),
    "vector": ("typedef int v __attribute__((ext_vector_type(1 << 20)));", "1024 elements"),
    "negations": (kernel("x = " + "!" * MANY + "x;"), PREFIXES),
    "casts": (kernel("x = " + "(int)" * MANY + "x;"), PREFIXES),
    "sizes": (kernel("x = " + "sizeof " * MANY + "x;"), PREFIXES),
    "pointers": (kernel("int " + "*" * MANY + "q;"), PREFIXES),
    "dimensions": (kernel("int a" + "[1]" * MANY + ";"), PREFIXES),
    "else if": (kernel("if (x) x++; else " * MANY + ";"), STATEMENTS),
    "else if with blocks": (kernel("if (x) { x++; } else " * MANY + ";"), STATEMENTS),
    "loops": (kernel("for (;x;) " * MANY + ";"), STATEMENTS),
    "typedefs": (chain("typedef int t0;", "typedef t{m} t{n}[1];", 5000), TYPES),
    "structures": (chain("struct s0 { int a; };", "struct s{n} {{ struct s{m} a; }};", 5000), TYPES),
    "doubling union": (chain("union u0 { int a; };", "union u{n} {{ union u{m} a, b; }};", 40),
                       "1000000 members"),
    "macro of nothing": (doubling("") + "M40", TOKENS),
    "macro of a sum": (kernel("x = M40 1;", doubling("x+")), OPERATORS),
    "macro in a condition": (doubling("1+1+1+1+") + "#if M40 1\n#endif\n", TOKENS),
    "macro arguments": ("#define D(a) a a\n" + "D(" * 40 + ";" + ")" * 40, TOKENS),
    "includes itself": ('#include "t.cl"\n' * 2, "190 levels of #include"),
    "unroll": (unrolled(10 ** 9), UNROLL),
    "unroll hint": (kernel("__attribute__((opencl_unroll_hint(99999))) while (p[x]) x++;"), UNROLL),
    "doubling calls": (calls("return f{m}(f{m}(x));", 70), "calls once all are inlined"),
    "doubling long calls": (calls("return f{m}(f{m}(x));", 17).replace("x * x", "x" + " * x" * 500),
                            "instructions once its calls are inlined"),
    "deep calls": (calls("return f{m}(x);", 3000), "levels of calls, over the limit of 1000"),
    "private": (kernel("int a[1 << 30]; a[x] = 1; x = a[p[1]];"), "MiB of private memory"),
    "private in calls": (kernel("char a[40 << 20]; f(a);", "void f(char *a) { char b[40 << 20]; }"),
                         "MiB of private memory"),
    "local": (kernel("local int a[1 << 30]; x = a[1];"), "4096 MiB of local memory"),
    "constant": (kernel("x = a[x];", "constant int a[1 << 30] = {1};"), "4096 MiB of constant"),
    "initialiser": ("constant int a[] = {[2000000000] = 1};", "out of memory"),
    "errors": (kernel("M12", doubling("1 = 1;")), "too many errors"),
}
OVER_IN_CXX = {
    "deep template": ("template <int n> struct s { enum { v = s<n + 1>::v }; };\n"
                      "constant int v = s<0>::v;", "exceeded maximum depth"),
    "wide template": ("template <int d, long n> struct s {"
                      " enum { v = s<d - 1, 2 * n>::v | s<d - 1, 2 * n + 1>::v }; };\n"
                      "template <long n> struct s<0, n> { enum { v = 1 }; };\n"
                      "constant int v = s<40, 0>::v;", "50000 instantiations"),
    "constexpr": ("constexpr int f(int n) { return n ? f(n - 1) | f(n - 1) : 1; }\n"
                  "static_assert(f(60), \"\");", "maximum step limit"),
}
WITHIN = {
    "parentheses": kernel("x = " + "(" * 1990 + "x" + ")" * 1990 + ";"),
    "sum": kernel("x = x" + "+x" * 99000 + ";"),
    "sum of calls": kernel("x = x" + "+abs(x)" * 3000 + ";"),
    "casts": kernel("x = " + "(int)" * 1990 + "x;"),
    "else if": kernel("if (x) x++; else " * 3900 + ";"),
    "statements": kernel("if (x) { x = -x; } " * 11000),
    "table": "constant int a[] = {" + "-1," * 110000 + "};",
    "table of rows": "constant int a[][2] = {" + "{1, -1}," * 110000 + "};",
    "conditions": kernel("x = x" + "&&x" * 9900 + ";"),
    "unroll": unrolled(256, 256),
    "private": kernel("char a[63 << 20];"),
}


class Limits(IocTest):
    def fails(self, source, message, *args, status=16, **cap):
        self.write("t.cl", source)
        result = self.ioc("t.cl", "-q", "-ir", *args, status=status, preexec_fn=capped(**cap))
        said = result.stdout + result.stderr
        self.assertRegex(said, "error: ")
        self.assertIn(message, said)
        self.assertFalse((self.folder / "t.ir").exists())

    def test_over(self):
        for cases, options in ((OVER, "-cl-std=CL2.0"), (OVER_IN_CXX, "-cl-std=CLC++2021")):
            for name, (source, message) in cases.items():
                with self.subTest(name):
                    self.fails(source, message, f"-bo={options}")

    def test_within(self):
        for name, source in WITHIN.items():
            with self.subTest(name):
                self.ioc("-cmd=compile", "-", "-ir", "-bo=-w", stdin=source, preexec_fn=capped())

    def test_every_back_end_fits_the_cap(self):
        self.ioc("k.cl", "-simd=all", "-arch=sm_90,gfx803,spirv64", "-ir", preexec_fn=capped())

    def test_source_size(self):
        self.fails(ADD + " " * (64 << 20), "over the limit of 64 MiB", status=1)
        (self.folder / "t.cl").rename(self.folder / "big.h")
        self.fails('#include "big.h"', "over the limit of 64 MiB")
        self.refuses(["/dev/zero"], "over the limit of 256 MiB", preexec_fn=capped())

    def test_includes_that_never_end(self):
        os.mkfifo(self.folder / "pipe")
        for line in ('#include "/dev/zero"', '#include "pipe"', '#include "/dev/stdin"'):
            self.fails(line, "it is a device or a pipe")
        self.fails('constant char a[] = {\n#embed "/dev/zero"\n};', "/dev/zero")
        self.check('#include "/dev/null"\n' + ADD)

    def test_doubling_includes(self):
        for n in range(40):
            self.write(f"h{n}", f'#include "h{n + 1}"\n' * 2)
        self.write("h40", "")
        self.fails('#include "h0"', "100000 inclusions")

    def test_nested_unroll_counts_are_cut_short(self):
        result = self.ioc("-cmd=compile", "-", "-llvm=-", stdin=unrolled(1000, 999))
        self.assertRegex(result.stderr, f":5:9: warning: ignored: .*{UNROLL}")
        self.assertIn('unroll.count", i32 1000}', result.stdout)
        self.assertNotIn('unroll.count", i32 999}', result.stdout)

    def test_warnings_are_cut_short(self):
        log = self.check(kernel("M12", doubling("x = 1.5f;")))
        self.assertEqual(log.count(": warning: "), 1000)

    def test_stack(self):
        self.fails("#if " + "(" * 5000000, "nests too deeply", space=GIB)

    def test_time(self):
        self.fails("constexpr int f(int n) { return n ? f(n - 1) | f(n - 1) : 1; }\n"
                   + 'static_assert(f(17), "");\n' * 5000, "out of processor time",
                   "-bo=-cl-std=CLC++2021", seconds=1)

    def test_they_are_documented(self):
        page = (ROOT / "docs" / "limits.md").read_text().replace(",", "")
        lines = (ROOT / "frontend" / "limits.h").read_text().splitlines()
        values = [line.split("=")[1].split()[0].rstrip(",") for line in lines if "=" in line]
        self.assertGreater(len(values), 10)
        for value in values:
            self.assertRegex(page, rf"\| {value}\b")


if __name__ == "__main__":
    unittest.main()
