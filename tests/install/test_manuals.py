"""The manual pages keep up with the programs."""

import re
import unittest

from tests.buildtree import ROOT
from tests.install.harness import BUILD, commands, main, options_in_help, run

MAN = ROOT / "man"


def items(page, section, macro):
    """The words after `macro` in the heads of a section's lists."""
    text = (MAN / page).read_text().partition(f"\n.Sh {section}\n")[2].partition("\n.Sh ")[0]
    return [word for head in re.findall(r"^\.It .*", text, re.M)
            for word in re.findall(rf"(?:^\.It|,) {macro} (\S+)", head)]


class Manuals(unittest.TestCase):
    def test_pages_are_clean(self):
        # In this folder mandoc finds the pages that ours refer to.
        log = run("sh", "-c", "mandoc -Tlint *.[1-9]; test $? -le 4", cwd=MAN)
        # Whether another project's page is found depends on what this machine has.
        findings = [line for line in log.splitlines()
                    if not re.search(r"referenced manual not found: Xr (?!ioc|cl_offline)", line)
                    and "outdated mandoc.db" not in line]
        self.assertEqual(findings, [])

    def test_each_command_has_a_page_with_its_options(self):
        self.assertIn("ioc", commands())
        for command in commands():
            with self.subTest(command):
                page = f"{(BUILD / 'bin' / command).resolve().name}.1"
                self.assertRegex((MAN / page).read_text(), rf"(?m)^\.Nm {command}\b")
                in_help = options_in_help(command)
                self.assertNotEqual(in_help, [])
                self.assertCountEqual([f"-{name}" for name in items(page, "OPTIONS", "Fl")], in_help)

    def test_runtime_page_has_the_variables_that_it_reads(self):
        read = set()
        macros = dict(re.findall(r'#define (\w+) ("\w+")', (ROOT / "support/spirv_translator.h").read_text()))
        for path in [*(ROOT / "runtime-loader").rglob("*.c"), *(ROOT / "container").glob("*.c"),
                     *(ROOT / "targets").glob("*.c"),
                     ROOT / "ioc/for_runtime.c"]:
            if path.match("system/windows/libc.c"):  # which defines those functions
                continue
            source = path.read_text()
            for argument in re.findall(r"getenv\(([^)]*)\)", source):
                argument = macros.get(argument, argument)
                self.assertRegex(argument, r'^"\w+"$', f"{path} hides a variable from this test")
                read.add(argument.strip('"'))
            read.update(f"{prefix}*" for prefix in re.findall(r'starts\[\] = \{"([A-Z_]+_)"', source))
        self.assertIn("IOC_CACHE", read)
        self.assertCountEqual(items("ioc-runtime.7", "ENVIRONMENT", "Ev"), read)


if __name__ == "__main__":
    main("mandoc")
