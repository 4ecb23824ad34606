"""Other people's compilers from OpenCL C to SPIR-V, run as their users run them."""

import shutil
import subprocess
from pathlib import Path

# The programs that each needs.
PRODUCERS = {"clang-22": ["clang-22"], "llvm-spirv-15": ["clang-15", "llvm-spirv-15"]}
PATIENCE_SECONDS = 60


def is_installed(producer: str) -> bool:
    return all(shutil.which(program) for program in PRODUCERS[producer])


def commands(producer: str, source: Path, options: list[str], module: Path) -> list[list[str]]:
    common = ["-c", "-w", "-fno-crash-diagnostics", *options, "-x", "cl", str(source)]
    if producer == "clang-22":
        return [["clang-22", "--target=spirv64", *common, "-o", str(module)]]
    bitcode = str(module.with_suffix(".bc"))
    return [["clang-15", "--target=spir64", "-emit-llvm", "-Xclang", "-no-opaque-pointers",
             *common, "-o", bitcode],
            ["llvm-spirv-15", bitcode, "-o", str(module)]]


def produce(producer: str, source: Path, options: list[str], module: Path) -> str | None:
    """Writes `module`, or returns why the producer could not."""
    for command in commands(producer, source, options, module):
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                                  timeout=PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            return f"{command[0]} did not finish"
        if done.returncode:
            return done.stderr or f"{command[0]} failed"
    return None
