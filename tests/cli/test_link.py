"""Objects, libraries and -cmd=link."""

import unittest

from harness import AMD, IocTest

SOURCES = {
    "main": "float scale(float);\nextern constant float bias;\nstatic int own(void) { return 1; }\n"
            "kernel void k(global float *a) { a[0] = scale(a[own()]) + bias; }\n",
    "scale": "static float own(void) { return 3; }\nfloat scale(float x) { return x * own(); }\n",
    "bias": "constant float bias = 5;\n",
}
EXECUTABLE, OBJECT, LIBRARY = 1, 2, 3


class Link(IocTest):
    def setUp(self):
        super().setUp()
        for name, source in SOURCES.items():
            self.compile(name, source)

    def compile(self, name, source, *args):
        self.write(f"{name}.cl", source)
        self.ioc("-cmd=compile", f"{name}.cl", f"-ir={name}", *args)

    def linked(self, objects, *args):
        return self.ioc("-cmd=link", f"-binary={objects}", "-llvm=-", *args).stdout

    def fails(self, objects):
        log = self.ioc("-cmd=link", f"-binary={objects}", "-ir=out", status=16).stdout
        self.assertIn("CL_LINK_PROGRAM_FAILURE", log)
        self.assertNotIn("out", self.new_files())
        return log

    def test_objects(self):
        self.assertRegex(self.linked("main,scale,bias", "-ir=out"),
                         r"(?s)fmul float .*3\.0.*fadd float .*5\.0")
        binary = self.binary("out")
        self.assertEqual((binary["type"], binary["slices"][0]["kernels"][0]["name"]), (EXECUTABLE, "k"))

    def test_library(self):
        self.ioc("-cmd=link", "-binary=main,scale", "-bo=-create-library", "-ir=lib")
        self.assertEqual(self.binary("lib")["type"], LIBRARY)
        self.assertIn("lib: ioc library", self.ioc("-cmd=info", "-binary=lib").stdout)
        self.assertIn("5.0", self.linked("lib", "-binary=bias"))
        self.assertIn("needs -cmd=link", self.ioc("k.cl", "-bo=-create-library", status=16).stdout)

    def test_build_takes_source_and_objects(self):
        self.assertIn("5.0", self.ioc("main.cl", "-binary=scale,bias", "-llvm=-").stdout)

    def test_building_an_object_is_building_its_source(self):
        self.ioc("-cmd=compile", "k.cl", "-ir=k.obj")
        self.ioc("-cmd=build", "-binary=k.obj", "-ir=from-object")
        self.ioc("k.cl", "-ir")
        self.assertEqual(self.bytes("from-object"), self.bytes("k.ir"))

    def test_one_object_gives_all_that_its_kernels_reach(self):
        self.compile("whole", "float nowhere(float), inner(float), outer(float);\n"
                              "float spare(float x) { return nowhere(x); }\n"
                              "float inner(float x) { return x * 7; }\n"
                              "float outer(float x) { return inner(x) + 9; }\n"
                              "kernel void k(global float *a) { a[0] = outer(a[1]); }\n")
        self.assertRegex(self.linked("whole"), r"(?s)7\.0.*9\.0")
        self.ioc("-cmd=link", "-binary=whole", "-bo=-create-library", "-ir=lib")
        self.compile("user", "float spare(float);\nfloat nowhere(float x) { return x * 11; }\n"
                             "kernel void u(global float *a) { a[0] = spare(a[1]); }\n")
        self.assertIn("1.1000", self.linked("user,lib"))

    def test_undefined_symbols_are_named(self):
        log = self.fails("main")
        self.assertRegex(log, r"main\.cl:4:\d+: error: undefined function 'scale'")
        self.assertIn("undefined variable 'bias'", log)

    def test_duplicate_symbols_are_named(self):
        self.compile("again", SOURCES["scale"] + SOURCES["bias"] + "kernel void k() {}")
        log = self.fails("main,scale,bias,again")
        for symbol, first in (("k", "main"), ("scale", "scale"), ("bias", "bias")):
            self.assertIn(f"duplicate symbol '{symbol}': it is defined in both '{first}' and 'again'", log)
        self.assertEqual(log.count("duplicate"), 3)

    def test_conflicting_types(self):
        self.compile("other", "int scale(int x) { return x; }")
        self.assertIn("conflicting types for 'scale' in 'main' and 'other'",
                      self.fails("main,other,bias"))

    def test_structures_and_kernels_cross_files(self):
        head = "typedef struct { int i; float f; } pair;\n"
        self.compile("a", head + "pair f(pair); kernel void inner(global pair *);\n"
                                 "kernel void outer(global pair *p) { *p = f(*p); inner(p); }")
        self.compile("b", head + "pair f(pair p) { p.i *= 77; return p; }\n"
                                 "kernel void inner(global pair *p) { p[1].i = 99; }")
        self.assertRegex(self.linked("a,b"), r"(?s)mul .*77.*store i32 99")

    def test_an_object_has_a_slice_for_each_device(self):
        self.compile("both", "kernel void k(global int *a) {\n#ifdef __SPIR__\n*a = 111;\n"
                             "#else\n*a = 222;\n#endif\n}", "-device=cpu,gpu", "-arch=spirv64")
        self.assertEqual(self.binary("both")["type"], OBJECT)
        self.assertIn("i32 222", self.linked("both"))
        self.assertIn("i32 111", self.linked("both", "-arch=spirv64"))

    def test_link_for_a_gpu(self):
        self.linked("main,scale,bias", "-arch=gfx803", "-container", "-ir=out")
        self.assertEqual(self.binary("out")["slices"][0]["kind"], AMD)

    def test_objects_remember_their_options(self):
        self.ioc("-cmd=compile", "k.cl", "-ir=k.obj", "-bo=-g -cl-opt-disable")
        result = self.ioc("-cmd=link", "-binary=k.obj", "-llvm=-")
        self.assertIn("DILocalVariable", result.stdout)
        self.assertIn("optimisation is turned off", result.stderr)

    def test_maths_options_reach_only_libraries_that_allow_them(self):
        for options, is_relaxed in (("", False), ("-enable-link-options", True)):
            self.ioc("-cmd=link", "-binary=main,scale,bias", f"-bo=-create-library {options}", "-ir=lib")
            self.assertEqual(" fast float" in self.linked("lib", "-bo=-cl-fast-relaxed-math"), is_relaxed)

    def test_refusals(self):
        self.refuses(["-cmd=link"], "give -binary=FILE")
        self.refuses(["-cmd=link", "-binary=main,k.cl"], "'k.cl' is not a compiled program")
        self.refuses(["-cmd=link", "-binary=main,bias", "-ir=bias"], "would overwrite the input")


if __name__ == "__main__":
    unittest.main()
