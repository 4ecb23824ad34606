"""-depfile, as make reads it."""

import os
import shutil
import subprocess
import sys
import unittest

from harness import ADD, IocTest


class Depfile(IocTest):
    def test_each_include_once(self):
        self.write("src/top.cl", '#include "a.h"\n#include <b.h>\n#include "a.h"\n' + ADD)
        self.write("src/a.h", "")
        self.write("inc/b.h", '#include "c.h"\n#if 0\n#include "unused.h"\n#endif\n')
        self.write("inc/c.h", "#define C 1\n")
        self.ioc("src/top.cl", "-bo=-Iinc", "-ir", "-depfile")
        self.assertEqual(self.text("top.d").replace("\\\n", "").split(),
                         ["top.ir:", "src/top.cl",
                          *(f"{self.folder}/{name}" for name in ("src/a.h", "inc/b.h", "inc/c.h"))])

    def test_standard_input_is_not_listed(self):
        self.ioc("-", "-ir=out", "-depfile=d", stdin=ADD)
        self.assertEqual(self.text("d"), "out:\n")

    def test_make_sees_changes_to_odd_names(self):
        names = ["a b.h", "c#d.h", "e$f.h", "g:h.h", "i\\ j.h"]
        self.write("top.cl", "".join(f'#include "{name}"\n' for name in names))
        headers = [self.write(name, "") for name in names]
        self.ioc("-cmd=compile", "top.cl", "-ir=my out", "-depfile=d")
        self.write("Makefile", "include d\nmy\\ out:\n\ttrue\n")

        def is_stale():
            status = subprocess.run(["make", "-q"], cwd=self.folder).returncode
            self.assertIn(status, (0, 1))
            return status == 1

        self.assertFalse(is_stale())
        later = (self.folder / "my out").stat().st_mtime + 1
        for header in headers:
            os.utime(header, (later, later))
            self.assertTrue(is_stale(), header)
            os.utime(header, (0, 0))

    def test_line_break_is_refused(self):
        log = self.ioc("k.cl", "-ir=a\nb", "-depfile", status=16).stdout
        self.assertIn("holds a line break", log)


if __name__ == "__main__":
    if not shutil.which("make"):
        print("skipped: make is not installed")
        sys.exit(77)
    unittest.main()
