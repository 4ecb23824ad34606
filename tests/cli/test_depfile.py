"""-depfile, as make and Ninja read it."""

import os
import shutil
import subprocess
import sys
import unittest

from harness import ADD, IocTest

ODD = ["a b.h", "c#d.h", "e$f.h", "g:h.h", "é (1) [2].h"]
COMMAND = 'echo >ran && "$$IOC" -cmd=compile "$$SOURCE" "-ir=my out" -depfile=d'


class Depfile(IocTest):
    def test_each_include_once(self):
        self.write("src/top.cl", '#include "a.h"\n#include <b.h>\n#include "a.h"\n' + ADD)
        self.write("src/a.h", "")
        self.write("inc/b.h", '#include "c.h"\n#if 0\n#include "unused.h"\n#endif\n')
        self.write("inc/c.h", "#define C 1\n")
        self.ioc("src/top.cl", "-bo=-Iinc", "-ir", "-depfile")
        self.assertEqual(self.text("top.d").split("\n\n")[0].replace("\\\n", "").split(),
                         ["top.ir:", "src/top.cl",
                          *(f"{self.folder}/{name}" for name in ("src/a.h", "inc/b.h", "inc/c.h"))])

    def test_standard_input_is_not_listed(self):
        self.ioc("-", "-ir=out", "-depfile=d", stdin=ADD)
        self.assertEqual(self.text("d"), "out:\n")

    def follows_changes(self, tool, names, source):
        self.write(source, "".join(f"#include <{name}>\n" for name in names))
        headers = [self.write(name, "") for name in names]

        def builds():
            self.write("ran", "")
            subprocess.run(tool, cwd=self.folder, check=True, capture_output=True,
                           env={**os.environ, "SOURCE": source})
            return self.text("ran") != ""

        self.assertTrue(builds())
        self.assertFalse(builds())
        for header in headers:
            os.utime(header, (2 ** 32, 2 ** 32))
            self.assertTrue(builds(), header)
            os.utime(header, (1, 1))
        self.write(source, "")
        for header in headers[:len(ODD)]:
            header.unlink()
        self.assertTrue(builds())

    def test_make(self):
        self.write("Makefile", f"my\\ out:\n\t{COMMAND}\n-include d\n")
        self.follows_changes(["make"], ODD + ["i\\ j.h", "k'l&.h", "m;n.h", "o|p.h", "q=r.h", "s%t.h"], "a=b.cl")

    def test_ninja(self):
        for reader in ("", "  deps = gcc\n"):
            self.write("build.ninja", f"rule ioc\n  command = {COMMAND}\n  depfile = d\n{reader}"
                       "build my$ out: ioc\n")
            self.follows_changes(["ninja"], ODD + ["q=r.h", "s%t.h"], "a b.cl")

    def test_line_break_is_refused(self):
        log = self.ioc("k.cl", "-ir=a\nb", "-depfile", status=16).stdout
        self.assertIn("holds a line break", log)


if __name__ == "__main__":
    if not shutil.which("make") or not shutil.which("ninja"):
        print("skipped: make or Ninja is not installed")
        sys.exit(77)
    unittest.main()
