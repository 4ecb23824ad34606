"""Real perf on vectorised code, read after the program has ended."""

import re

from tests.debug import harness
from tests.debug.harness import HERE, HOST

SOURCE = HERE / "hot.cl"
RECORD = ["perf", "record", "-e", "cpu-clock:u", "-F", "1000", "-o", "perf.data"]


class Perf(harness.Case):
    def record(self, program, options=""):
        self.run_command(*RECORD, HOST, program, options, "churn", 1 << 17, 64, "buffer:8")

    def hottest(self, key):
        """Among the kernels' samples, as the compiler may have run too."""
        report = self.run_command("perf", "report", "--stdio", "--dsos", "ioc-kernels.so",
                                  "--sort", key)
        rows = re.findall(r"^ +[\d.]+% +(?:\[\.\] )?(\S+)", report, re.M)
        self.assertTrue(rows, report)
        return rows[0]

    def check_lines(self, name):
        self.assertEqual(self.hottest("symbol"), "churn.vector")
        self.assertEqual(self.hottest("srcline"), f"{name}:{harness.line_of(SOURCE, 'hot')}")
        listing = self.run_command("perf", "annotate", "--stdio", "churn.vector")
        self.assertIn("x = 3.0f / x + 7.0f / (x + i);", listing)
        self.assertRegex(listing, r"(?m)^ +\d+\.\d+ +: +\w+: +(v?divps|fdiv\s+v)")

    def test_names_without_debug_information(self):
        self.record(self.compile(SOURCE, ""))
        self.assertEqual(self.hottest("symbol"), "churn.vector")

    def test_lines_of_a_binary(self):
        self.record(self.compile(SOURCE, "-g"))
        self.check_lines("hot.cl")

    def test_lines_of_source_with_no_file(self):
        self.record(SOURCE, "-g")
        self.check_lines("program.cl")


if __name__ == "__main__":
    harness.skip_unless_runs([*RECORD, "--no-buildid-cache", "true"], "Captured and wrote",
                             "perf cannot record here")
    harness.skip_unless_runs(["objdump", "--version"], "GNU", "perf needs binutils")
    harness.main()
