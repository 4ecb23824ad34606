"""Checks of the runtime library by other people's tools: outside.py CHECK LIBRARY VENDORS."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SKIP = 77


def output_of(*command):
    if not shutil.which(command[0]):
        print(f"{command[0]} is not installed")
        sys.exit(SKIP)
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def footprint(library, folder):
    stripped = folder / "stripped.so"
    output_of("strip", "-o", stripped, library)
    print(f"{stripped.stat().st_size} bytes stripped")
    assert stripped.stat().st_size < 1 << 20

    needed = set(re.findall(r"NEEDED\s+(\S+)", output_of("objdump", "-p", library)))
    assert needed - {"ld-linux-x86-64.so.2"} == {"libc.so.6"}, needed

    def symbols(*options):
        lines = output_of("nm", "-D", *options, library).splitlines()
        return {line.split()[-1].split("@")[0] for line in lines}

    exported = symbols("--defined-only")
    entry_points = {"clGetExtensionFunctionAddress", "clGetPlatformInfo", "clIcdGetPlatformIDsKHR"}
    assert exported == entry_points | {"__jit_debug_descriptor", "__jit_debug_register_code"}, exported

    # The runtime lives in other people's processes, and must never end one that has a thread left.
    imported = symbols("--undefined-only")
    assert "malloc" in imported and not imported & {"abort", "_exit", "_Exit"}, imported
    functions = output_of("objdump", "-d", library).split("\n\n")
    callers = [re.search(r"<(.*)>:", code)[1] for code in functions if "<exit@plt>\n" in code + "\n"]
    assert callers == ["exit_when_deserted"], callers


def clinfo(library, folder):
    report = output_of("clinfo")
    assert re.search(r"Platform Name\s+ioc", report), report
    assert re.search(r"Preferred work group size multiple \(kernel\)\s+\d+\n", report), report
    assert not re.search(r"error -?\d|size mismatch", report), report


def main():
    check, library, vendors = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(OCL_ICD_VENDORS=vendors, XDG_CACHE_HOME=folder, IOC_GPU_VENDORS="")
        checks = {"footprint": footprint, "clinfo": clinfo}
        checks[check](library, Path(folder))


main()
