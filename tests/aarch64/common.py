"""A folder in which to run the native compiler."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from .. import buildtree


class Case(unittest.TestCase):
    build = buildtree.ROOT / "build"

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ioc-aarch64-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.icd = buildtree.write_icd(self.build, self.folder)

    def call(self, *command, ok=True, lanes=None):
        """Returns both output streams together."""
        done = subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, timeout=600,
                              env=buildtree.environment(self.icd, self.folder, lanes=lanes))
        self.assertEqual(done.returncode == 0, ok, done.stdout)
        return done.stdout

    def ioc(self, *options, **settings):
        return self.call(self.build / "bin/ioc", *options, **settings)

    def compile(self, source, *options, **settings):
        """Makes k.ir, and returns the log."""
        (self.folder / "k.cl").write_text(source)
        return self.ioc("k.cl", "-ir=k.ir", *options, **settings)

    def read(self, name):
        return (self.folder / name).read_text()
