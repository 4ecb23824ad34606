"""The manual page keeps up with the program."""

import re
import unittest

from harness import ADD, ROOT, IocTest

PAGE = ROOT / "man" / "ioc.1"


def section(name):
    return PAGE.read_text().split(f"\n.Sh {name}\n")[1].split("\n.Sh ")[0]


class Manual(IocTest):
    def test_its_build_options_are_accepted(self):
        """test_dialects.py has the vendors' own."""
        options = re.findall(r"\bcl-(?!std|nv-|intel-)[\w-]+", section("BUILD OPTIONS"))
        self.assertIn("cl-mad-enable", options)
        self.assertEqual(self.check(ADD, " ".join(f"-{name}" for name in options)), "")


if __name__ == "__main__":
    unittest.main()
