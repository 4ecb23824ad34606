"""The pkg-config file and the makefile fragment."""

import re
import shutil

from tests.buildtree import ROOT
from tests.install.harness import KERNEL, SAMPLE, VERSION, InstalledTest, find, main, run


class Make(InstalledTest):
    def run_here(self, *command, **more):
        return run(*command, cwd=self.folder, PKG_CONFIG_PATH=str(find(self.prefix, "ioc.pc").parent),
                   **more)

    def rebuilt(self, *arguments):
        return re.findall(r"-input='(.*?)'", self.run_here("make", *arguments))

    def test_pkg_config(self):
        self.assertEqual(self.run_here("pkg-config", "--modversion", "ioc").strip(), VERSION)
        self.assertIn(VERSION,
                      self.run_here("sh", "-c", 'eval "$(pkg-config --variable=ioc ioc)" -version'))

    def test_sample(self):
        shutil.copytree(SAMPLE, self.folder, dirs_exist_ok=True)
        self.assertIn("Computed 3 * x", self.run_here("make", "check"))
        self.assertEqual(self.rebuilt(), [])
        self.touch(self.write("factor.h", "#define FACTOR 5.0f\n"))
        self.assertIn("Computed 5 * x", self.run_here("make", "check"))
        self.run_here("make", "clean")
        self.assertEqual(list(self.folder.glob("saxpy_ir*")), [])

    def test_variants_and_packs(self):
        recording = shutil.copytree(ROOT / "tests/pack/fixtures/version-1", self.folder / "recording")
        self.write("k.cl", "kernel void NAME(global int *a) { a[0] = 1; }\n")
        self.write("Makefile", "include $(shell pkg-config --variable=makefile ioc)\n"
                   "$(call ioc_variant,one,k.cl,-DNAME=first -w)\n$(call ioc_variant,two,k.cl,-DNAME=second)\n"
                   "$(call ioc_pack,app.iocpack,recording)\nall: one.ir two.ir two_ir.h app.iocpack\n")
        self.assertEqual(self.run_here("make").count("-cmd=pack"), 5)
        info = self.run_here(self.ioc, "-cmd=info", "-binary=one.ir,two.ir,app.iocpack")
        self.assertRegex(info, "(?s)Kernel first.*Kernel second.*pack of 5")
        self.assertNotIn("-ir", self.run_here("make"))
        next(recording.glob("link-*.manifest")).unlink()
        self.touch(recording)
        self.assertNotIn("-cmd=pack", self.run_here("make"))
        self.assertIn("pack of 4", self.run_here(self.ioc, "-cmd=info", "app.iocpack"))

    def test_rebuilds_only_what_changed(self):
        self.write("Makefile", "include $(shell pkg-config --variable=makefile ioc)\n"
                   "VPATH = src\nall: a/k.ir b/k.ir my\\ kernel.ir\n")
        header = self.write("src/a/odd $name #1.h", "")
        a = self.write("src/a/k.cl", '#include "odd $name #1.h"\n' + KERNEL)
        self.write("src/b/k.cl", KERNEL)
        self.write("my kernel.cl", KERNEL)
        everything = ["src/a/k.cl", "src/b/k.cl", "my kernel.cl"]
        self.assertEqual(self.rebuilt(), everything)
        self.assertEqual(self.rebuilt(), [])
        for path, expected in [(header, everything[:1]), (self.ioc, everything)]:
            self.touch(path)
            self.assertEqual(self.rebuilt(), expected)

        header.unlink()
        a.write_text(KERNEL)
        self.assertEqual(self.rebuilt(), everything[:1])
        self.assertEqual(self.rebuilt(), [])


if __name__ == "__main__":
    main("make", "pkg-config")
