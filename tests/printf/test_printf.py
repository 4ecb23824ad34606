"""printf on the CPU device, vectorised and at one lane: test_printf.py BUILD."""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests import buildtree

ITEMS = 210
SOURCE = r"""
constant char stdout[] = "odd", fflush[] = "even"; /* names that the lowering imports */

kernel void k(global uint *results)
{
    int i = get_global_id(0);
    results[i] = 7;
    if (i % 3)
        results[i] = printf("%03d %s %#v2hhx %.1v3hlf %v2ld %c %hd %zx %td %e%%%9000s|\n", i,
                            i & 1 ? &stdout[0] : &fflush[0], (uchar2)(i, 255), (float3)(i, 0.5f, -1),
                            (long2)(-i, 1L << 40), 'a' + i % 26, (short)-i, (size_t)i << 40,
                            (ptrdiff_t)i * -(1L << 40), i / 4.0, "");
}
"""
# The same, with the format chosen as the kernel runs, from a table and through a helper.
CHOSEN = r"""
constant char formats[][72] = {"%d %s %n", "%03d %s %#v2hhx %.1v3hlf %v2ld %c %hd %zx %td %e%%%9000s|\n"};

int say(constant char *format, int i)
{
    return printf(format, i, i & 1 ? "odd" : "even", (uchar2)(i, 255), (float3)(i, 0.5f, -1),
                  (long2)(-i, 1L << 40), 'a' + i % 26, (short)-i, (size_t)i << 40,
                  (ptrdiff_t)i * -(1L << 40), i / 4.0, "");
}

kernel void k(global uint *results)
{
    int i = get_global_id(0);
    results[i] = say(formats[i % 3 != 0], i) & 7;
}
"""


def expected_line(i):
    return (f"{i:03d} {'odd' if i & 1 else 'even'} {i:#x},0xff {i}.0,0.5,-1.0 {-i},{1 << 40} "
            f"{chr(ord('a') + i % 26)} {-i} {i << 40:x} {-i << 40} {i / 4:e}%{' ' * 9000}|")


def main():
    launch = {"kernel": "k", "seed": 1, "offset": [0], "global": [ITEMS], "local": [21],
              "arguments": [{"type": "uint", "count": ITEMS, "output": "results"}]}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        icd = buildtree.write_icd(Path(sys.argv[1]), scratch)
        (scratch / "launch.json").write_text(json.dumps([launch]))
        for source, lanes in itertools.product((SOURCE, CHOSEN), (None, 1)):
            (scratch / "k.cl").write_text(source)
            printed = subprocess.run(
                [sys.executable, "-u", buildtree.ROOT / "tests/random/device.py", "k.cl", "launch.json",
                 "results.json"], cwd=scratch, check=True, stdout=subprocess.PIPE, text=True,
                env=buildtree.environment(icd, scratch, lanes=lanes)).stdout
            assert sorted(printed.splitlines()) == [expected_line(i) for i in range(ITEMS) if i % 3]
            results, = json.loads((scratch / "results.json").read_text())
            assert results["results"] == [0 if i % 3 else 7 for i in range(ITEMS)]


if __name__ == "__main__":
    main()
