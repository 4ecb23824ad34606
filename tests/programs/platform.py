"""An OpenCL platform under test, and running other people's programs on it."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests import buildtree, pyopencl_host

PATIENCE_SECONDS = 3600


class Missing(Exception):
    """A program is not installed, so its check is skipped."""


class Failure(Exception):
    """A program failed, or gave a wrong result."""


def require(condition: object, problem: str, log: str = "") -> None:
    if not condition:
        raise Failure("\n".join([problem, *log.splitlines()[-40:]]))


@dataclass
class Platform:
    vendors: Path  # an .icd file, or a folder of them
    home: Path  # for all that the programs and the platform write
    simd: str | None = None  # the latest instruction set that ioc may use

    def run(self, *command: str | Path) -> str:
        """Returns what the command printed, if it succeeded."""
        if not shutil.which(command[0]):
            raise Missing(command[0])
        variables = buildtree.environment(self.vendors, self.home, self.simd)
        variables.update(HOME=str(self.home), XDG_DATA_HOME=str(self.home),
                         XDG_CONFIG_HOME=str(self.home), PYTHONPATH=str(buildtree.ROOT), LC_ALL="C")
        del variables["IOC_CACHE"]
        try:
            done = subprocess.run(command, env=variables, cwd=self.home, stdin=subprocess.DEVNULL,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                  errors="replace", timeout=PATIENCE_SECONDS)
        except subprocess.TimeoutExpired as error:
            raise Failure(str(error)) from error
        (self.home / f"{Path(command[0]).name}.log").write_text(done.stdout)
        require(done.returncode == 0, f"{command[0]} ended with status {done.returncode}",
                done.stdout)
        return done.stdout

    def run_host(self, module: str, *arguments: str) -> str:
        """Runs one of the PyOpenCL programs in this folder."""
        python = pyopencl_host.find()
        if not python:
            raise Missing("PyOpenCL")
        return self.run(python, "-B", "-W", "ignore", "-m", f"tests.programs.{module}", *arguments)
