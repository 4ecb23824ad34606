"""Writes profile.tar.xz, from a counting copy of ioc that builds the benchmarks and samples."""

import io
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
LINKED = ROOT / "build/ioc/ioc-as-linked"
BOLT = "llvm-bolt-22"
# Code that a build for x86 does not run costs only memory to count. GCC built ICU and SPIRV-Tools
# with split functions.
UNCOUNTED = "AMDGPU|GCN|SIInstr|SITarget|AArch64|NVPTX|SPIRV|OpenMP|ObjC|4coff|spvtools|icu_"


def run(*command: str | Path) -> None:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}{command[0]} failed with status {result.returncode}")


def train(counting: Path) -> None:
    """BOLT's watcher saves the counts once the process group is gone, and holds the pipe till then."""
    sources = sorted([*ROOT.glob("bench/kernels/*.cl"), *ROOT.glob("samples/*.cl")])
    with subprocess.Popen([counting, "-q", "-simd=avx2,avx512", f"-ir={counting.parent}/", *sources],
                          stdout=subprocess.PIPE, start_new_session=True) as process:
        status = process.wait()
        log, _ = process.communicate()
    if status != 0:
        sys.exit(f"{log.decode()}The counting copy of ioc failed with status {status}")


def measure(folder: Path) -> str:
    counting, counts, profile = folder / "ioc", folder / "counts", folder / "profile.yaml"
    run(BOLT, LINKED, "-o", counting, "-instrument", f"-instrumentation-file={counts}",
        f"-skip-funcs=.*({UNCOUNTED}).*", "-instrumentation-wait-forks",
        "-instrumentation-sleep-time=3600", "-instrumentation-no-counters-clear")
    train(counting)
    counts.write_text(re.sub(r"(?m)^.* 0\n", "", counts.read_text()))
    run(BOLT, LINKED, "-o", "/dev/null", "-lite", f"-data={counts}", "-w", profile)
    return profile.read_text()


def shrink(profile: str) -> str:
    """Keeps what the layout depends on, with each count rounded down to a power of two."""
    profile = re.sub(r"(?m)^ {8}hash:.*\n|, mis: \d+", "", profile)
    profile = re.sub(r"\binsns: +\d+", "insns: 0", profile)
    return re.sub(r"\b(exec|extern|cnt): +(\d+)",
                  lambda match: f"{match[1]}: {1 << int(match[2]).bit_length() >> 1}", profile)


def main() -> None:
    if not LINKED.exists():
        sys.exit(f"There is no {LINKED}: run scripts/build -DIOC_TUNE_COMPILER=ON first.")
    with tempfile.TemporaryDirectory() as folder:
        text = shrink(measure(Path(folder))).encode()
    member = tarfile.TarInfo("profile.yaml")
    member.size = len(text)
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz") as archive:
        archive.addfile(member, io.BytesIO(text))
    (HERE / "profile.tar.xz").write_bytes(packed.getvalue())


if __name__ == "__main__":
    main()
