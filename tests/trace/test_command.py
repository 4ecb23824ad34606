"""The command line, exit statuses, signals and files."""

import json
import random
import signal
import subprocess
import sys

from tests.trace import harness
from tests.trace.harness import SUBJECT, TRACER


class Command(harness.Case):
    def check_refused(self, status, message, *words):
        result = self.execute(TRACER, *words)
        self.assertEqual(result.returncode, status)
        self.assertIn(message, result.stderr.decode())
        self.assertEqual(list(self.folder.rglob("*")), [self.temporary])

    def test_mistakes(self):
        self.check_refused(2, "no program to run")
        self.check_refused(2, "are both", "-output=a", "-html=a", "true")
        self.check_refused(2, "contents-each", "-contents-each=0", "true")
        self.check_refused(125, "cannot write 'no/a.json'", "-output=no/a.json", "touch", "ran")
        self.check_refused(125, "Is a directory", "-output=tmp", "touch", "ran")
        self.check_refused(125, "holds no log", "-recover=tmp")
        self.check_refused(126, "cannot run '/dev/null'", "/dev/null")
        self.check_refused(127, "cannot run 'no-such-program'", "--", "no-such-program")

    def test_streams_and_files(self):
        result = self.execute(TRACER, "-q", "sh", "-c", '"$0" queries 1; cat; echo b >&2; exit 3',
                              SUBJECT, input=b"a")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (3, b"a", b"b\n"))
        self.assertEqual(sorted(each.name for each in self.folder.rglob("*")),
                         ["tmp", "trace.html", "trace.json"])

    def test_standard_output(self):
        result = self.execute(TRACER, "-output=-", SUBJECT, "queries", "1")
        self.assertEqual(json.loads(result.stdout)["traceEvents"][-1]["name"], "clGetDeviceInfo")

    def test_each_entry_of_the_layer(self):
        """ocl-icd calls the first, and Khronos's loader the second."""
        script = """if True:
            import ctypes, sys
            below, count, table = (ctypes.c_void_p * 4)(), ctypes.c_uint(), ctypes.c_void_p()
            entry = ctypes.CDLL(sys.argv[1])[sys.argv[2]]
            status = entry(4, below, ctypes.byref(count), ctypes.byref(table), None)
            print(status, count.value, bool(table))"""
        for entry in "clInitLayer", "clInitLayerWithProperties":
            trace = self.trace("sh", "-c", '"$0" -c "$1" "$OPENCL_LAYERS" "$2"', sys.executable,
                               script, entry)
            self.assertEqual(trace.output, b"0 4 True\n", trace.log)

    def test_says_when_nothing_was_recorded(self):
        self.assertIn("warning: nothing was recorded", self.trace("true").log)

    def test_signal_is_passed_on(self):
        with subprocess.Popen([TRACER, "-q", SUBJECT, "sleep"], env=self.variables, cwd=self.folder,
                              stdout=subprocess.PIPE) as tracer:
            tracer.stdout.readline()
            tracer.terminate()
            self.assertEqual(tracer.wait(60), -signal.SIGTERM)
        self.assertIn("clGetDeviceIDs", (self.folder / "trace.json").read_text())

    def orphaned_logs(self):
        self.assertEqual(self.execute(TRACER, SUBJECT, "kill", "1").returncode, -signal.SIGKILL)
        logs, = self.temporary.glob("ioc-trace-*")
        return logs

    def recover(self, logs):
        result = self.execute(TRACER, f"-recover={logs}")
        self.assertEqual(result.returncode, 0, result.stderr)
        return harness.Trace(result, self.folder / "trace.json")

    def test_recovery(self):
        self.assertEqual(self.recover(self.orphaned_logs()).commands[0]["name"], "ramp")

    def test_damaged_log(self):
        log, = self.orphaned_logs().iterdir()
        sound, choose = log.read_bytes(), random.Random(1)
        first, last = 1 << 16, len(sound.rstrip(b"\0"))
        for _ in range(60):
            damaged = bytearray(sound)
            for _ in range(3):
                damaged[choose.randrange(first, last)] = choose.choice([0, 1, 9, 255])
            log.write_bytes(damaged)
            self.recover(log.parent)


if __name__ == "__main__":
    harness.main()
