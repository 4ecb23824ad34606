"""clpeak's compute and bandwidth tests: test_clpeak.py BUILD.

clpeak looks at no result. So besides running it, this takes the kernels out of the installed
program and compares their vector results with their one-lane results.
"""

import json
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from tests import buildtree

ITEMS = 512
TESTS = ["--global-bandwidth", "--compute-sp", "--compute-dp", "--compute-integer"]


def launch(name, parameters):
    if "bandwidth" in name:
        arguments = [{"type": "float", "count": ITEMS * 16 * 16},
                     {"type": "float", "count": ITEMS, "output": "out"}]
    elif "float" in parameters:
        seed, = struct.unpack("I", struct.pack("f", -0.001))
        arguments = [{"type": "float", "count": ITEMS, "output": "out"}, {"value": seed}]
    else:
        arguments = [{"type": "uint", "count": ITEMS, "output": "out"}, {"value": 3}]
    return {"kernel": name, "seed": 1, "arguments": arguments,
            "offset": [0], "global": [ITEMS], "local": [64]}


def compare_results(clpeak, icd, scratch):
    strings = Path(clpeak).read_bytes().split(b"\0")
    source = b"\n".join(text for text in strings if b"__kernel" in text).decode()
    kernels = re.findall(r"__kernel void (\w+)\(([^)]*)\)", source)
    launches = [launch(*kernel) for kernel in kernels if not re.search("half|double", kernel[1])]
    assert len(launches) >= 20, kernels
    (scratch / "kernels.cl").write_text(source)
    (scratch / "launches.json").write_text(json.dumps(launches))

    results = []
    for lanes in (None, 1):
        subprocess.run([sys.executable, buildtree.ROOT / "tests/random/device.py", "kernels.cl",
                        "launches.json", "results.json"], cwd=scratch, check=True,
                       env=buildtree.environment(icd, scratch, lanes=lanes))
        results.append(json.loads((scratch / "results.json").read_text()))
    for each, vector, one_lane in zip(launches, *results, strict=True):
        assert vector == one_lane, each["kernel"]


def run_program(clpeak, icd, scratch):
    report = subprocess.run([clpeak, *TESTS], env=buildtree.environment(icd, scratch), check=True,
                            capture_output=True, text=True).stdout
    print(report)
    figures = re.findall(r"^\s+(?:float|double|int)\d*\s+: \d+\.\d+$", report, re.MULTILINE)
    assert len(figures) == 5 * len(TESTS)


def main():
    clpeak = shutil.which("clpeak")
    if not clpeak:
        print("clpeak is not installed")
        sys.exit(buildtree.SKIP)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        icd = buildtree.write_icd(Path(sys.argv[1]), scratch)
        compare_results(clpeak, icd, scratch)
        run_program(clpeak, icd, scratch)


if __name__ == "__main__":
    main()
