"""What the test drivers need to know of a build tree and of this processor."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SKIP = 77  # ctest's SKIP_RETURN_CODE

# Each set needs its own flags from /proc/cpuinfo and those of the sets before it.
INSTRUCTION_SETS = {
    "sse42": "sse4_2 popcnt cx16",
    "avx": "avx",
    "avx2": "avx2 fma bmi1 bmi2 f16c movbe abm",
    "avx512": "avx512f avx512bw avx512cd avx512dq avx512vl",
}
SETTINGS = ("CL_CONFIG_USE_VECTORIZER", "CL_CONFIG_CPU_VECTORIZER_MODE", "IOC_CPU_SIMD",
            "OCL_ICD_FILENAMES")


def runnable_sets() -> list[str]:
    flags = set(Path("/proc/cpuinfo").read_text().split())
    sets = []
    for name, needed in INSTRUCTION_SETS.items():
        if not flags.issuperset(needed.split()):
            break
        sets.append(name)
    return sets


def write_icd(build: Path, scratch: Path) -> Path:
    """Returns an .icd file for the runtime in `build`, even if that tree has been moved."""
    recorded = Path((build / "etc/OpenCL/vendors/ioc.icd").read_text().strip())
    icd = scratch / "ioc.icd"
    icd.write_text(f"{build.resolve() / 'lib' / recorded.name}\n")
    return icd


def environment(vendors: Path, scratch: Path, simd: str | None = None,
                lanes: int | None = None) -> dict[str, str]:
    """The environment for ioc or an OpenCL program. None leaves a choice to the product."""
    variables = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    variables.update(OCL_ICD_VENDORS=str(vendors), XDG_CACHE_HOME=str(scratch), IOC_CACHE="0")
    variables["IOC_GPU_VENDORS"] = ""
    if simd:
        variables["IOC_CPU_SIMD"] = simd
    if lanes == 1:
        variables["CL_CONFIG_USE_VECTORIZER"] = "False"
    elif lanes:
        variables["CL_CONFIG_CPU_VECTORIZER_MODE"] = str(lanes)
    return variables
