"""What is recorded, and that the program cannot tell."""

import re
import signal
import sys
from collections import Counter
from pathlib import Path

from tests.trace import harness
from tests.trace.harness import SUBJECT

LOAD_AT_RUN_TIME = """
import ctypes, _ctypes
for _ in range(2):
    loader = ctypes.CDLL("libOpenCL.so.1")
    print(loader.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint())))
    _ctypes.dlclose(loader._handle)
"""


class Recording(harness.Case):
    def test_arguments_and_results(self):
        trace = self.check_unchanged(SUBJECT, "work", "1")
        buffer, = trace.arguments("clCreateBuffer")
        self.assertEqual((buffer["result"], buffer["context"], buffer["flags"], buffer["size"]),
                         ("buffer#1", "context#1", "CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR", 16384))
        self.assertEqual([each["arg_value"] for each in trace.arguments("clSetKernelArg")],
                         ["buffer#1", "0.5", "(-1, 3)"])
        launch, = trace.arguments("clEnqueueNDRangeKernel")
        self.assertEqual((launch["global_work_size"], launch["event_wait_list"], launch["event"]),
                         ("[4096]", "[event#1]", "event#2"))
        query, = trace.arguments("clGetCommandQueueInfo")
        self.assertEqual((query["param_name"], query["param_value"]), ("CL_QUEUE_PROPERTIES", "0"))
        self.assertIn('</script><!-- "\\ \ufffd\ufffd é <img',
                      trace.arguments("clCreateProgramWithSource")[0]["strings"])

    def test_commands(self):
        trace = self.trace(SUBJECT, "work")
        self.assertEqual([each["name"] for each in trace.commands],
                         ["ramp", "FillBuffer", "ReadBuffer"])
        self.assertEqual(trace.commands[0]["args"]["arguments"],
                         "out=buffer#1, scale=0.5, shift=(-1, 3)")
        self.check_times(trace)
        self.assertRegex(trace.log, r"\n +1 .* 100\.0% .* ramp\n")

    def test_contents_change_nothing(self):
        trace = self.check_unchanged(SUBJECT, "work", "1", options=["-contents"])
        self.assertEqual(trace.counts, self.trace(SUBJECT, "work", "1").counts)

    def test_problems(self):
        trace = self.check_unchanged(SUBJECT, "problems")
        self.assertEqual(trace.status, 7)
        self.assertEqual([(kind, re.sub(",.*", "", text)) for kind, text in trace.problems], [
            ("failed call", "clCreateKernel returned CL_INVALID_KERNEL_NAME"),
            ("failed call", "clEnqueueNDRangeKernel returned CL_INVALID_COMMAND_QUEUE"),
            ("failed call", "clEnqueueMarker returned CL_INVALID_COMMAND_QUEUE"),
            ("use after release", "clGetMemObjectInfo uses buffer#2"),
            ("leak", "kernel#1 from clCreateKernel still has 1 reference at exit")])

    def test_queue_properties_are_the_programs_own(self):
        self.check_times(self.check_unchanged(SUBJECT, "properties"))

    def test_shared_virtual_memory(self):
        trace = self.trace(SUBJECT, "svm")
        self.assertIn("out=svm#4", trace.commands[0]["args"]["arguments"])
        self.assertEqual(trace.problems,
                         [("leak", "svm#4 from clSVMAlloc still has 1 reference at exit")])

    def test_failed_command(self):
        trace = self.check_unchanged(SUBJECT, "failed-command")
        self.assertIn("failed command", dict(trace.problems))
        self.assertEqual(trace.commands[0]["args"]["status"], "failed")

    def test_killed(self):
        trace = self.trace(SUBJECT, "kill")
        self.assertEqual(trace.status, -signal.SIGKILL)
        self.assertEqual(trace.calls[-1]["name"], "clFinish")
        self.check_times(trace)
        self.assertEqual(trace.problems, [])

    def test_crash_names_the_kernel(self):
        trace = self.trace(SUBJECT, "crash")
        self.assertEqual(trace.status, -signal.SIGSEGV)
        self.assertRegex(trace.log, "unfinished: .*wild on queue#1 was not seen to end")

    def test_threads_and_fork(self):
        trace = self.trace(SUBJECT, "threads", "500")
        self.assertEqual((trace.status, trace.problems), (0, []))
        launches = Counter(each["tid"] for each in trace.calls if "NDRange" in each["name"])
        self.assertEqual(list(launches.values()), [500] * 4)
        self.assertEqual([each["args"]["status"] for each in trace.commands], ["complete"] * 2000)
        self.assertIn(500, Counter(each["pid"] for each in trace.calls).values())

    def test_child_processes(self):
        trace = self.trace("sh", "-c", 'cd /; "$0" queries 3 & "$0" queries 5; wait', SUBJECT)
        self.assertEqual(sorted(Counter(each["pid"] for each in trace.calls).values()), [5, 7])

    def test_loader_opened_at_run_time(self):
        trace = self.check_unchanged(sys.executable, "-c", LOAD_AT_RUN_TIME)
        self.assertEqual(trace.counts, {"clGetPlatformIDs": 2})

    def test_log_that_runs_out_of_room(self):
        trace = self.trace("sh", "-c", 'ulimit -f 1000; exec "$0" queries 20000', SUBJECT)
        self.assertEqual(trace.status, 0)
        self.assertIn("stopped early: File too large", trace.log)
        self.assertTrue(0 < len(trace.calls) < 20000)

    def test_every_function_is_known(self):
        declared = re.findall(r"^\s*(cl[A-Z]\w+)\(", Path("/usr/include/CL/cl.h").read_text(), re.M)
        page = self.trace("true").page.read_text()
        self.assertGreater(len(declared), 100)
        self.assertEqual([name for name in declared if f'["{name}"' not in page], [])


if __name__ == "__main__":
    harness.main()
