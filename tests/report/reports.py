"""What the tests of -scholar, -report and -html share."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

from harness import ROOT, IocTest

HERE = Path(__file__).resolve().parent
SCHEMA = ROOT / "ioc/report/ioc-report.xsd"

LOOP = """\
kernel void chain(global float *a, int n)
{
    float x = a[get_global_id(0)];
    _Pragma("nounroll") for (int i = 0; i < n; i++)
        x = x * x + 0.5f;
    a[get_global_id(0)] = x;
}
"""
MARKUP = "</script><!-- <script><img src=x onerror=alert(1)> ]]> &amp; \\u0041"


def spilling(count):
    return f"""\
#define EACH _Pragma("unroll") for (int k = 0; k < {count}; k++)
kernel __attribute__((reqd_work_group_size(256, 4, 1))) void crowded(global float *a, int n)
{{
    float r[{count}];
    EACH r[k] = a[get_global_id(0) + k * 1024];
    for (int j = 0; j < n; j++)
        EACH r[k] = r[k] * r[(k + 7) % {count}] + 1;
    EACH a[get_global_id(0) + k * 1024] = r[k];
}}
"""


class ReportTest(IocTest):
    def validate(self, path):
        return subprocess.run(["xmllint", "--noout", "--schema", SCHEMA, path],
                              stderr=subprocess.PIPE, text=True)

    def report(self, name):
        """Returns the root of a report, after checking it against the schema."""
        result = self.validate(self.folder / name)
        self.assertEqual(result.returncode, 0, result.stderr)
        return ElementTree.parse(self.folder / name).getroot()
