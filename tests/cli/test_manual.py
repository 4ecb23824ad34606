"""The manual page keeps up with the program."""

import re
import shutil
import subprocess
import sys
import unittest

from harness import ADD, ROOT, IocTest

PAGE = ROOT / "man" / "ioc.1"


def section(name):
    return PAGE.read_text().split(f"\n.Sh {name}\n")[1].split("\n.Sh ")[0]


class Manual(IocTest):
    def test_same_options_as_help(self):
        in_help = re.findall(r"^  -([\w-]+)", self.ioc("-help").stdout, re.MULTILINE)
        self.assertIn("input", in_help)
        self.assertEqual(re.findall(r"^\.It Fl ([\w-]+)", section("OPTIONS"), re.MULTILINE), in_help)

    def test_its_build_options_are_accepted(self):
        options = re.findall(r"\bcl-(?!std)[\w-]+", section("BUILD OPTIONS"))
        self.assertIn("cl-mad-enable", options)
        self.assertEqual(self.check(ADD, " ".join(f"-{name}" for name in options)), "")

    def test_is_well_formed(self):
        result = subprocess.run(["mandoc", "-Tlint", "-Wwarning", *PAGE.parent.glob("*.1")],
                                capture_output=True, text=True)
        self.assertEqual(result.stdout + result.stderr, "")


if __name__ == "__main__":
    if not shutil.which("mandoc"):
        print("skipped: mandoc is not installed")
        sys.exit(77)
    unittest.main()
