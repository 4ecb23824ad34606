"""What these suites share. Each is run as: python3 -m tests.debug.test_NAME BUILD."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tests import buildtree

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv[1]).resolve()
HOST = BUILD / "tests/debug/debug-host"


def line_of(source, word):
    """The number of the line that ends with the comment `// word`."""
    lines = source.read_text().splitlines()
    [number] = [i for i, line in enumerate(lines, 1) if line.endswith("// " + word)]
    return number


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ioc-debug-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = buildtree.environment(buildtree.write_icd(BUILD, self.folder), self.folder)
        self.environment.update(HOME=str(self.folder), DEBUGINFOD_URLS="", LC_ALL="C")
        self.environment.pop("IOC_KEEP_CODE", None)

    def run_command(self, *command, check=True, **variables):
        """Returns both outputs together."""
        result = subprocess.run([str(word) for word in command], cwd=self.folder, text=True,
                                env=self.environment | variables, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=200)
        if check:
            self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout

    def compile(self, source, options, *more):
        binary = self.folder / f"program{len(list(self.folder.glob('*.ir')))}.ir"
        self.run_command(BUILD / "bin/ioc", "-q", f"-input={source}", f"-bo={options}",
                         f"-ir={binary}", *more, IOC_VERIFY="1")
        return binary

    def assert_in_order(self, text, *pieces):
        at = 0
        for piece in pieces:
            self.assertIn(piece, text[at:], f"\nin:\n{text}")
            at = text.index(piece, at) + len(piece)


def skip_unless_runs(command, expected, why):
    with tempfile.TemporaryDirectory() as folder:
        try:
            output = subprocess.run(command, cwd=folder, text=True, stdout=subprocess.PIPE,
                                    stderr=subprocess.STDOUT).stdout
        except FileNotFoundError:
            output = f"there is no {command[0]}"
    if expected not in output:
        print(f"skipped: {why}: {output}")
        sys.exit(buildtree.SKIP)


def main():
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
