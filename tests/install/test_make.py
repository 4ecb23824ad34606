"""The pkg-config file and the makefile fragment."""

import re
import shutil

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
