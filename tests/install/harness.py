"""Uses an installed ioc as a user would, in folders outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tests.buildtree import ROOT, SKIP

BUILD, CMAKE, VERSION = Path(os.environ["BUILD"]), os.environ["CMAKE"], os.environ["VERSION"]
CTEST, CPACK = Path(CMAKE).with_name("ctest"), Path(CMAKE).with_name("cpack")
SAMPLE = ROOT / "samples" / "project"
JOBS = str(len(os.sched_getaffinity(0)))
KERNEL = "kernel void k(global int *a) { a[0] = 1; }\n"
INHERITED = {name: value for name, value in os.environ.items()
             if not re.match("IOC|CL_CONFIG_|OCL_ICD_|MAKE|MFLAGS|DESTDIR", name)}


def main(*needs):
    """Each need is a program's name or a file's path."""
    missing = [need for need in needs if not shutil.which(need) and not Path("/", need).is_file()]
    if missing:
        print("skipped: not installed:", *missing)
        sys.exit(SKIP)
    unittest.main()


def run(*command, fails=False, cwd=None, **variables):
    """Returns all that the command prints."""
    done = subprocess.run(command, cwd=cwd, env={**INHERITED, "IOC_GPU_VENDORS": "", **variables},
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True)
    if (done.returncode != 0) != fails:
        raise AssertionError(f"{command} gave status {done.returncode}:\n{done.stdout}")
    return done.stdout


def commands():
    """The programs in the build tree, less the samples."""
    return sorted(path.name for path in (BUILD / "bin").iterdir()
                  if not (ROOT / "samples" / f"{path.name}.c").exists())


def options_in_help(command):
    return re.findall(r"^  (--?[A-Za-z][\w-]*)", run(BUILD / "bin" / command, "-help"), re.M)


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def find(folder, name):
    (path,) = folder.rglob(name)
    return path


def scratch_folder(add_cleanup):
    folder = tempfile.TemporaryDirectory(prefix="ioc-test-")
    add_cleanup(folder.cleanup)
    return Path(folder.name).resolve()


class FolderTest(unittest.TestCase):
    def setUp(self):
        self.folder = scratch_folder(self.addCleanup)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def touch(self, path):
        """Makes a file newer than all others, however coarse the file system's clock."""
        marker = self.write("marker", "")
        while path.stat().st_mtime_ns <= marker.stat().st_mtime_ns:
            path.touch()

    def build_sample(self, prefix, generator="Ninja"):
        """Returns the sample project's build folder."""
        build = self.folder / generator
        run(CMAKE, "-S", find(prefix, "saxpy.c").parent, "-B", build, "-G", generator,
            f"-DCMAKE_PREFIX_PATH={prefix}")
        run(CMAKE, "--build", build)
        return build

    def check_sample(self, build):
        self.assertIn("every one matches C", run(CTEST, "--test-dir", build, "--verbose"))

    def has_compiler(self, vendors, **variables):
        text = run(BUILD / "bin/capabilities", OCL_ICD_VENDORS=str(vendors), **variables)
        return re.search(r"Builds from source +(yes|no)", text)[1] == "yes"


class InstalledTest(FolderTest):
    """`prefix` holds an installation that was made somewhere else, and moved."""

    @classmethod
    def setUpClass(cls):
        home = scratch_folder(cls.addClassCleanup)
        run(CMAKE, "--install", BUILD, "--prefix", home / "first")
        cls.prefix = (home / "first").rename(home / "moved prefix é")
        cls.ioc = cls.prefix / "bin/ioc"
