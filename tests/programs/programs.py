"""The checks, each of which returns a summary, and the benchmarks, which return named speeds."""

import ctypes.util
import re
from functools import partial

from . import darktable
from .platform import Missing, Platform, require

HASHES = {"MD5": 0, "SHA-256": 1400, "bcrypt": 3200}
CLPEAK_TESTS = {"sp": "float", "dp": "double", "integer": "int"}


def check_clinfo(platform: Platform) -> str:
    log = platform.run("clinfo", "--human")
    errors = re.findall(r"^.*(?:<.*error|size mismatch).*$", log, re.MULTILINE)
    require(re.search(r"Device Type +CPU", log), "clinfo shows no CPU device", log)
    require(not errors, "\n".join(errors))
    return "no error"


def check_pyopencl(platform: Platform) -> str:
    return platform.run_host("pyopencl_algorithms").splitlines()[-1]


def check_clblast(routine: str, platform: Platform) -> str:
    log = platform.run(f"clblast_test_x{routine}")
    passed, skipped, failed = (sum(map(int, re.findall(rf"(\d+) test\(s\) {outcome}", log)))
                               for outcome in ("passed", "skipped", "failed"))
    summary = f"{passed} passed, {skipped} skipped by CLBlast, {failed} failed"
    require(passed and not failed, summary, log)
    return summary


def measure_clblast(platform: Platform) -> dict[str, float]:
    library = ctypes.util.find_library("clblast")
    if not library:
        raise Missing("libclblast")
    speeds = re.findall(r"^(SGEM.) (\S+)$", platform.run_host("clblast_speed", library), re.M)
    return {f"CLBlast {name} (GFLOPS)": float(speed) for name, speed in speeds}


def measure_hashcat(name: str, platform: Platform) -> dict[str, float]:
    """The benchmark starts with the self-test, in which the device must crack a known hash."""
    log = platform.run("hashcat", "--benchmark", f"--hash-type={HASHES[name]}",
                       "--machine-readable", "--opencl-device-types=1", "--backend-ignore-cuda",
                       "--backend-ignore-hip")
    speed = re.search(rf"^1:{HASHES[name]}:.*:([1-9]\d*)$", log, re.MULTILINE)
    require(speed and "self-test failed" not in log, "the self-test or benchmark failed", log)
    return {f"hashcat {name} (hashes/s)": float(speed[1])}


def measure_clpeak(platform: Platform) -> dict[str, float]:
    log = platform.run("clpeak", *(f"--compute-{test}" for test in CLPEAK_TESTS))
    speeds = re.findall(rf"^ +((?:{'|'.join(CLPEAK_TESTS.values())})\d*) +: ([\d.]+)$", log, re.M)
    require(len(speeds) == 5 * len(CLPEAK_TESTS), "clpeak left out a test", log)
    return {f"clpeak {name} (Gop/s)": float(speed) for name, speed in speeds}


def check_hashcat(name: str, platform: Platform) -> str:
    measure_hashcat(name, platform)
    return "the self-test and benchmark passed"


CHECKS = {
    "clinfo": check_clinfo,
    "pyopencl": check_pyopencl,
    **{f"clblast-{name}": partial(check_clblast, name) for name in ("axpy", "dot", "gemv", "gemm")},
    **{f"hashcat-{name.lower()}": partial(check_hashcat, name) for name in HASHES},
    "darktable": darktable.check,
}
BENCHMARKS = {
    "clpeak": measure_clpeak,
    "clblast": measure_clblast,
    **{f"hashcat-{name.lower()}": partial(measure_hashcat, name) for name in HASHES},
    "darktable": darktable.measure,
}
