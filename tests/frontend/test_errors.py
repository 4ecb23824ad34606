"""Each error has a place, a source line and a caret, in a build and in the syntax check."""

import re
import unittest

from harness import IocTest

# `@` marks where the error is.
CASES = {
    "undeclared": ("kernel void k() { @f(); }", "undeclared identifier 'f'"),
    "undefined": ("int f(int);\nkernel void k(global int *a) {\n\ta[0] = @f(1); }",
                  "undefined function 'f'"),
    "undefined in a helper": ("void f(void);\nvoid g(void) { @f(); }\nkernel void k() { g(); }",
                              "undefined function 'f'"),
    "undefined C function": ("float cbrtf(float);\nkernel void k(global float *a) {"
                             " *a = @cbrtf(*a); }", "undefined function 'cbrtf'"),
    "undefined overload": ("__attribute__((overloadable)) int f(int);\n"
                           "kernel void k(global int *a) { *a = @f(1); }", "function 'f'"),
    "undefined variable": ("extern constant int v;\nkernel void k(global int *a) { *a = @v; }",
                           "undefined variable 'v'"),
    "recursion": ("int f(int n) { return n ? @f(n - 1) : 0; }\n"
                  "kernel void k(global int *a) { *a = f(*a); }", "recursion.*'f' calls 'f'"),
    "mutual recursion": ("void g(void);\nvoid f(void) { g(); }\nvoid g(void) { @f(); }\n"
                         "kernel void k() { f(); }", "recursion.*'f' calls 'g' calls 'f'"),
    "inline recursion": ("inline int f(int n) { return @f(n); }\n"
                         "kernel void k(global int *a) { *a = f(*a); }", "recursion"),
    "kernel recursion": ("kernel void k() { @k(); }", "recursion.*'k' calls 'k'"),
    "initialised local": ("kernel void k() { local int @x = 1; }", "cannot have an initializer"),
    "local in a function": ("void f(void) { local int @x; }", "non-kernel function.*local"),
    "local in a block": ("kernel void k() { { local int @x; } }", "local.*outermost scope"),
    "local at file scope": ("local int @x;", "program scope variable"),
    "half": ("#pragma OPENCL EXTENSION cl_khr_fp16 : disable\nkernel void k() { half @h; }", "half"),
    "long double": ("kernel void k(global double *p) { *p = @__builtin_sinl(*p); }", "not supported"),
    "missing header": ('#include @"absent.h"', "'absent.h' file not found"),
}


class Errors(IocTest):
    def test_cases(self):
        for name, (marked, message) in CASES.items():
            before = marked[:marked.index("@")].split("\n")
            line, column = len(before), len(before[-1]) + 1
            source = marked.replace("@", "")
            self.write("t.cl", source)
            for command, status in (("compile", 1), ("build", 16)):
                with self.subTest(name, command=command):
                    log = self.ioc(f"-cmd={command}", "t.cl", "-q", status=status).stdout
                    first, quoted, caret = log.expandtabs().splitlines()[:3]
                    self.assertRegex(first, rf"^t\.cl:{line}:{column}: (fatal )?error: .*{message}")
                    rest = source.split("\n")[line - 1][column - 1:]
                    self.assertEqual(quoted[caret.index("^"):], rest)

    def test_all_are_reported(self):
        log = self.check("".join(f"int f{i}(void) {{ return unknown_{i}; }}\n" for i in range(50)), status=1)
        self.assertEqual(len(re.findall(r"^t\.cl:\d+:\d+: error: ", log, re.MULTILINE)), 50)
        log = self.check('void u(void); kernel void k() { u(); k(); } kernel void m() { u(); }', "-w", status=1)
        self.assertEqual(log.count(": error: "), 3)

    def test_included_files_have_full_paths(self):
        for body in ("x;", "u();"):
            self.write("inc/h.h", f"void u(void);\nvoid f(void) {{ {body} }} kernel void k() {{ f(); }}\n")
            for source, options in (('#include "inc/h.h"', ""), ("#include <h.h>", "-I./inc -g")):
                self.assertRegex(self.check(source, options, status=1),
                                 rf"(?m)^{self.folder}/inc/h\.h:2:16: error: .*\n.*void f")

    def test_input_path_is_as_given(self):
        path = self.write("sub/t.cl", "void u(void);\nkernel void k() { u(); }")
        for name in (str(path), "sub/../sub/t.cl", "./sub/t.cl"):
            for options in ("", "-g"):
                log = self.ioc(name, "-q", f"-bo={options}", status=16).stdout
                self.assertTrue(log.startswith(f"{name}:2:19: error: "), log)

    def test_line_markers(self):
        log = self.check('void u(void);\n# 12 "gone.cl"\nkernel void k() { u(); }', status=1)
        self.assertRegex(log, r"^gone\.cl:12:19: error: .*\n.*kernel void k")

    def test_an_object_may_have_undefined_functions_but_no_recursion(self):
        self.ioc("-cmd=compile", "-", "-ir", stdin="void u(void); kernel void k() { u(); }")
        self.ioc("-cmd=compile", "-", "-ir", stdin="void f(void) { f(); }", status=1)

    def test_what_a_target_cannot_do(self):
        cpu, nvidia, amd, spirv = "-ir=o", "-arch=sm_50", "-arch=gfx803", "-spirv64=o"
        for statement, targets in {
                "here: *p = (long)&&here;": [cpu, nvidia, amd, spirv],
                '__asm__ goto("jmp %l0" :::: there); there:;': [cpu, nvidia, amd, spirv],
                "*p = (long)__builtin_dwarf_cfa();": [cpu, amd],
                "__builtin___clear_cache(0, 0);": [nvidia, amd],
                "__bf16 b = *p; *p = b * b;": [cpu, spirv],
                "*p = __builtin_powi(*p, p[1]);": [cpu],
                "*p = __builtin_lrint(*p);": [nvidia],
                "double whole; *p = __builtin_modf(*p, &whole);": [amd],
                "*p = __builtin_readcyclecounter();": [spirv],
                '__asm__ volatile("no_such_instruction");': [amd, spirv]}.items():
            self.write("t.cl", f"kernel void k(global double *p) {{\n{statement}\n}}")
            for target in targets:
                with self.subTest(statement, target=target):
                    command, status = ("compile", 1) if target == spirv else ("build", 16)
                    result = self.ioc(f"-cmd={command}", "t.cl", target, status=status)
                    self.assertRegex(result.stdout, r"(?m)^t\.cl:2:\d+: error: ")
                    self.assertEqual(result.stderr, "")

    def test_inline_assembly(self):
        source = 'kernel void k() { __asm__ volatile("not an instruction"); }'
        self.assertIn("error: ", self.ioc("-", stdin=source, status=16).stdout)


if __name__ == "__main__":
    unittest.main()
