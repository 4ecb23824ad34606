"""find_package(ioc) and ioc_add_kernels, under each generator."""

import re
import shutil

from tests.buildtree import ROOT
from tests.install.harness import CMAKE, KERNEL, VERSION, InstalledTest, main, run

# Each line fails to compile unless its option arrives whole.
CHECKS = r"""
#include "near.h"
#include "far.h"
#define SAME(macro, text) _Static_assert(__builtin_strcmp(macro, text) == 0, #macro)
SAME(SPACES, "a  b 'c'");
SAME(SHELL, "$HOME $(CC) `x` #*&|<>,");
SAME(LIST, "a;b");
SAME(SLASHES, "\\\"\\");
_Static_assert(LETTER == 'x' && FIRST + SECOND == 3, "");
#ifdef NEVER
#error
#endif
"""
OPTIONS = r"""
  -Iinclude -I "other headers" [[-DSPACES="a  b 'c'"]] [[-DSHELL="$HOME $(CC) `x` #*&|<>,"]]
  [[-DLIST="a;b"]] [[-DSLASHES="\\\"\\"]] -DLETTER='x' "$<1:-DFIRST=1;-DSECOND=1 + 1>" $<0:-DNEVER>
"""


class Project(InstalledTest):
    generator = "Ninja"

    def configure(self, body, languages="NONE", **more):
        self.source, self.build = self.folder / "my project", self.folder / "my build"
        self.add("CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\n"
                 f"project(user {languages})\nfind_package(ioc {VERSION} REQUIRED)\n{body}\n")
        return run(CMAKE, "-S", self.source, "-B", self.build, "-G", self.generator,
                   f"-DCMAKE_PREFIX_PATH={self.prefix}", **more)

    def add(self, name, text=KERNEL):
        return self.write(f"my project/{name}", text)

    def rebuilt(self):
        log = run(CMAKE, "--build", self.build)
        return sorted(re.findall(r"Building OpenCL binary (.*)\.ir", log))

    def describe(self, name):
        return run(self.ioc, "-cmd=info", f"-binary={self.build / name}")


class Rules:
    def test_one_source_under_two_names(self):
        self.add("k.cl", "kernel void NAME(global int *a) { a[0] = 1; }\n")
        self.configure("ioc_add_kernels(kernels SOURCES k.cl NAME one OPTIONS -DNAME=first)\n"
                       "ioc_add_kernels(kernels SOURCES k.cl NAME two OPTIONS -DNAME=second)")
        self.assertEqual(self.rebuilt(), ["one", "two"])
        self.assertIn("Kernel first", self.describe("one.ir"))
        self.assertIn("Kernel second", self.describe("two.ir"))

    def test_pack(self):
        recording = shutil.copytree(ROOT / "tests/pack/fixtures/version-1", self.folder / "my project/recorded")
        self.configure("ioc_add_pack(app RECORDING recorded DEVICES cpu SIMD sse42 EMBED)", "C")
        self.assertEqual(run(CMAKE, "--build", self.build).count("Building OpenCL program"), 5)
        self.assertIn("pack of 5", self.describe("app.iocpack"))
        self.assertIn(b"ioc_app_pack_register", (self.build / "libapp.a").read_bytes())
        next(recording.glob("link-*.manifest")).unlink()
        self.assertNotIn("Building OpenCL program", run(CMAKE, "--build", self.build))
        self.assertIn("pack of 4", self.describe("app.iocpack"))

    def test_sample(self):
        self.check_sample(self.build_sample(self.prefix, self.generator))

    def test_rebuilds_only_what_changed(self):
        inner = self.add("in c/#1 $é.h", "")
        outer = self.add("outer.h", '#include "in c/#1 $é.h"\n')
        a, b = self.add("a.cl", '#include "outer.h"\n' + KERNEL), self.add("sub/b é.cl")
        call = 'ioc_add_kernels(kernels SOURCES a.cl "sub/b é.cl" DEVICES cpu {})'
        self.configure(call.format(""))
        self.assertEqual(self.rebuilt(), ["a", "b é"])
        self.assertEqual(self.rebuilt(), [])
        for path, expected in [(inner, ["a"]), (b, ["b é"]), (self.ioc, ["a", "b é"])]:
            self.touch(path)
            self.assertEqual(self.rebuilt(), expected, path)

        self.configure(call.format(""))
        self.assertEqual(self.rebuilt(), [])
        self.configure(call.format("OPTIONS -DNEW"))
        self.assertEqual(self.rebuilt(), ["a", "b é"])

        outer.unlink()
        a.write_text(KERNEL)
        self.touch(a)
        self.assertEqual(self.rebuilt(), ["a"])
        self.assertEqual(self.rebuilt(), [])

    def test_options_arrive_whole(self):
        near = self.add("include/near.h", "")
        self.add("other headers/far.h", "")
        self.add("k.cl", CHECKS + KERNEL)
        self.configure(f"ioc_add_kernels(kernels SOURCES k.cl DEVICES cpu OPTIONS {OPTIONS})")
        self.assertEqual(self.rebuilt(), ["k"])
        self.assertEqual(self.rebuilt(), [])
        self.touch(near)
        self.assertEqual(self.rebuilt(), ["k"])

    def test_a_failed_build_stays_failed(self):
        self.add("k.cl", KERNEL.replace("1", "missing"))
        self.configure("ioc_add_kernels(kernels SOURCES k.cl DEVICES cpu)")
        for _ in range(2):
            self.assertRegex(run(CMAKE, "--build", self.build, fails=True), r"k\.cl:1:\d+: error")

    def test_sources_of_one_name(self):
        self.add("src/a/k.cl", KERNEL.replace("k(", "first("))
        self.add("src/b/k.cl", KERNEL.replace("k(", "second("))
        self.configure("""
            ioc_add_kernels(both SOURCES src/a/k.cl src/b/k.cl DEVICES cpu)
            ioc_add_kernels(cpu SOURCES src/a/k.cl DEVICES cpu SIMD sse42 avx2)
            ioc_add_kernels(TARGET gpu SOURCES src/a/k.cl DEVICES cpu gpu ARCHS gfx803 spir64)""")
        self.rebuilt()
        self.assertIn("first", self.describe("a/k.ir"))
        self.assertIn("second", self.describe("b/k.ir"))
        self.assertRegex(self.describe("k.ir"), "(?s)(?=.*sse42)(?=.*avx2)(?!.*gfx803)")
        self.assertRegex(self.describe("gpu.ioc/k.ir"), "(?s)(?=.*gfx803)(?=.*spir)")

    def test_embedding_from_other_folders_in_cxx(self):
        source = self.add("kernels/a/k-1.cl")
        self.add("kernels/b/k-1.cl")
        self.add("kernels/template.cl")
        self.add("kernels/CMakeLists.txt", """
            add_custom_command(OUTPUT made.cl VERBATIM
              COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/template.cl made.cl)
            ioc_add_kernels(app SOURCES a/k-1.cl b/k-1.cl DEVICES cpu EMBED)
            ioc_add_kernels(library SOURCES made.cl DEVICES cpu EMBED)""")
        self.add("app.cpp", """
            #include "a_k_1_ir.h"
            #include "b_k_1_ir.h"
            #include "made_ir.h"
            #include <stdio.h>
            int main(int, char **argv) {
                FILE *file = fopen(argv[1], "wb");
                fwrite(ioc_a_k_1_ir, 1, ioc_a_k_1_ir_size, file);
                fwrite(ioc_b_k_1_ir, 1, ioc_b_k_1_ir_size, file);
                fwrite(ioc_made_ir, 1, ioc_made_ir_size, file);
            }""")
        self.configure("add_executable(app app.cpp)\nadd_subdirectory(kernels)\n"
                       "target_link_libraries(app library)", "CXX")
        names = ["kernels/a/k-1", "kernels/b/k-1", "kernels/made"]
        for expected in (names, names[:1]):
            self.assertEqual(self.rebuilt(), expected)
            self.assertEqual(self.rebuilt(), [])
            run(self.build / "app", self.folder / "arrays")
            binaries = [self.build / f"{name}.ir" for name in names]
            self.assertEqual((self.folder / "arrays").read_bytes(),
                             b"".join(path.read_bytes() for path in binaries))
            source.write_text(KERNEL.replace("1", "2"))
            self.touch(source)


class Ninja(Rules, Project):
    pass


class Make(Rules, Project):
    generator = "Unix Makefiles"


class Mistakes(Project):
    def test_each_is_named(self):
        for name in ("k.cl", "k.ocl", "a-b.cl", "a_b.cl", "folder/x.cl"):
            self.add(name)
        for body, words in [
                ("ioc_add_kernels(SOURCES k.cl DEVICES cpu)", "must be a target's name"),
                ("ioc_add_kernels(t k.cl DEVICES cpu)", "unexpected 'k.cl'"),
                ("ioc_add_kernels(t SOURCES k.cl EMBED yes)", "unexpected 'yes'"),
                ("ioc_add_kernels(t DEVICES cpu)", "at least one file"),
                ("ioc_add_kernels(t SOURCES k.cl DEVICES)", "DEVICES needs"),
                ("ioc_add_kernels(t SOURCES k.cl DEVICES fpga)", "not 'fpga'"),
                ("ioc_add_kernels(t SOURCES absent.cl)", "absent.cl', and no earlier rule"),
                ("ioc_add_kernels(t SOURCES folder)", "is a folder"),
                ("ioc_add_kernels(t SOURCES k.cl k.ocl)", "a second k.ir"),
                ('ioc_add_kernels(t SOURCES k.cl OPTIONS "-DA\\nB")', "line break"),
                ("ioc_add_kernels(ioc::ioc SOURCES k.cl)", "imported"),
                ("add_custom_target(t)\nioc_add_kernels(t SOURCES k.cl EMBED)", "needs a program"),
                ("ioc_add_kernels(t SOURCES k.cl EMBED)", "enable C or CXX"),
                ("enable_language(C)\nioc_add_kernels(t SOURCES a-b.cl a_b.cl EMBED)",
                 "a second array ioc_a_b_ir"),
                ("find_package(ioc REQUIRED COMPONENTS absent)", "'absent' is not installed"),
                ("find_package(ioc 999 REQUIRED)", 'requested version "999"')]:
            with self.subTest(body):
                self.assertIn(words, " ".join(self.configure(body, fails=True).split()))


if __name__ == "__main__":
    main("ninja", "make")
