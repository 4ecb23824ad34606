"""Another vendor's platform, and a program that is not ours."""

import ctypes.util
import shutil

from tests.trace import harness
from tests.trace.harness import SUBJECT

POCL = ctypes.util.find_library("pocl")


class Pocl(harness.Case):
    def use_pocl(self):
        self.variables["OCL_ICD_VENDORS"] = POCL

    def trace_clpeak(self, platform):
        trace = self.trace("clpeak", "--kernel-latency")
        self.assertEqual(trace.status, 0, trace.log)
        self.assertIn(b"Platform: " + platform, trace.output)
        self.assertRegex(trace.output, rb"Kernel launch latency : \d")
        self.assertEqual(trace.problems, [])
        self.assertEqual(len(trace.category("kernel")), trace.counts["clEnqueueNDRangeKernel"])
        self.check_times(trace)
        return trace

    def test_clpeak_makes_the_same_calls_on_both(self):
        ours = self.trace_clpeak(b"ioc")
        self.use_pocl()
        theirs = self.trace_clpeak(b"Portable")
        self.assertEqual(ours.counts, theirs.counts)
        self.assertEqual(ours.counts["clEnqueueNDRangeKernel"], 20002)  # two are for warming up

    def test_nothing_changes(self):
        self.use_pocl()
        for scene in ("work", "properties", "image"):
            with self.subTest(scene):
                words = ("sh", "-c", '"$0" "$1" && echo done', SUBJECT, scene)
                self.check_times(self.check_unchanged(*words))
                self.check_unchanged(*words, options=["-contents"])


if __name__ == "__main__":
    harness.skip_unless(POCL, "PoCL")
    harness.skip_unless(shutil.which("clpeak"), "clpeak")
    harness.main()
