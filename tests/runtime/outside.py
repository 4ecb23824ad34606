"""Checks of the runtime library by other people's tools: outside.py CHECK LIBRARY VENDORS."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SKIP = 77
PIGLIT = Path("/usr/lib/x86_64-linux-gnu/piglit")

# piglit's tests of what the runtime does not offer, or that are at fault, with the reason.
PIGLIT_FAILURES = {
    "cl-api-set-kernel-arg": "its kernel takes a sampler, which is not supported",
    "cl-api-create-program-with-binary": "it creates a kernel without calling clBuildProgram",
    "cl-api-get-extension-function-address-for-platform": "the ICD loader replaces a NULL platform",
    "cl-custom-use-sub-buffer-in-kernel": "its sub-buffer ignores CL_DEVICE_MEM_BASE_ADDR_ALIGN",
}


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
    assert exported == entry_points, exported

    # The runtime lives in other people's processes, and must never end them.
    imported = symbols("--undefined-only")
    assert "malloc" in imported and not imported & {"abort", "exit", "_exit", "_Exit"}, imported


def clinfo(library, folder):
    report = output_of("clinfo")
    assert re.search(r"Platform Name\s+ioc", report), report
    assert re.search(r"Preferred work group size multiple \(kernel\)\s+\d+\n", report), report
    assert not re.search(r"error -?\d|size mismatch", report), report


def piglit_api(library, folder):
    programs = sorted([*PIGLIT.glob("bin/cl-api-*"), *PIGLIT.glob("bin/cl-custom-*")])
    if not programs:
        print("piglit is not installed")
        sys.exit(SKIP)
    results = {}
    for program in programs:
        run = subprocess.run([program], capture_output=True, text=True, cwd=folder, timeout=120)
        found = re.findall(r'PIGLIT: {"result": "(\w+)"', run.stdout)
        results[program.name] = found[-1] if found else "crash"
        print(program.name, results[program.name], PIGLIT_FAILURES.get(program.name, ""))
        if results[program.name] not in ("pass", "skip") and program.name not in PIGLIT_FAILURES:
            print(run.stdout, run.stderr)
    failed = {name for name, result in results.items() if result not in ("pass", "skip")}
    assert failed == set(PIGLIT_FAILURES), failed ^ set(PIGLIT_FAILURES)
    assert sum(result == "pass" for result in results.values()) >= 40


def main():
    check, library, vendors = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(OCL_ICD_VENDORS=vendors, XDG_CACHE_HOME=folder, IOC_GPU_VENDORS="")
        checks = {"footprint": footprint, "clinfo": clinfo, "piglit-api": piglit_api}
        checks[check](library, Path(folder))


main()
