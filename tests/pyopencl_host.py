"""Finds a Python that has PyOpenCL. Debian installs it for the system's Python only."""

import subprocess
import sys


def find() -> str | None:
    probe = "import importlib.util as u; raise SystemExit(not u.find_spec('pyopencl'))"
    for python in ("/usr/bin/python3", sys.executable):
        try:
            if subprocess.run([python, "-c", probe]).returncode == 0:
                return python
        except FileNotFoundError:
            continue
    return None
