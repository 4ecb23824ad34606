"""What the tracer's tests share. Each is run as: python3 -m tests.trace.test_NAME BUILD [TEST...]."""

import json
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from tests import buildtree

BUILD = Path(sys.argv[1]).resolve()
TRACER = BUILD / "bin/ioc-trace"
SUBJECT = BUILD / "tests/trace/trace-subject"


class Trace:
    """A finished run and its Chrome trace."""

    def __init__(self, result, path):
        self.status, self.output = result.returncode, result.stdout
        self.log = result.stderr.decode(errors="replace")
        self.page = path.with_suffix(".html")
        self.events = json.loads(path.read_bytes().decode())["traceEvents"]
        self.calls = self.category("call")
        self.commands = self.category("kernel", "command")
        self.counts = Counter(call["name"] for call in self.calls)
        self.problems = [(each["args"]["kind"], each["name"]) for each in self.category("problem")]

    def category(self, *names):
        return [event for event in self.events if event.get("cat") in names]

    def arguments(self, function):
        return [call["args"] for call in self.calls if call["name"] == function]


class Case(unittest.TestCase):
    """Runs programs in a folder of its own, on our platform unless `variables` is changed."""

    @classmethod
    def setUpClass(cls):
        cls.cache = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.variables = buildtree.environment(buildtree.write_icd(BUILD, self.cache), self.cache)
        self.variables.update(IOC_CACHE="1", TMPDIR=str(self.temporary))

    def execute(self, *words, **settings):
        return subprocess.run(words, env=self.variables, cwd=self.folder, capture_output=True,
                              timeout=300, check=False, **settings)

    def trace(self, *words, options=()):
        result = self.execute(TRACER, "-output=out.json", *options, "--", *words)
        return Trace(result, self.folder / "out.json")

    def check_unchanged(self, *words, options=()):
        """Returns the trace of a program that behaves as it does alone."""
        alone, trace = self.execute(*words), self.trace(*words, options=options)
        self.assertTrue(alone.stdout, alone.stderr)
        self.assertEqual((trace.status, trace.output), (alone.returncode, alone.stdout), trace.log)
        return trace

    def check_times(self, trace):
        """Commands are on the calls' clock, and one after another on their track."""
        ends = {}
        self.assertTrue(trace.commands)
        for command in sorted(trace.commands, key=lambda each: (each["ts"], each["dur"])):
            times, call = command["args"], trace.calls[command["args"]["call"]]
            moments = [times[name] for name in ("queued", "submitted", "start", "end")]
            self.assertEqual(moments, sorted(moments))
            self.assertGreaterEqual(times["queued"], call["ts"])
            self.assertGreaterEqual(times["start"], ends.get(command["tid"], 0))
            ends[command["tid"]] = times["end"]


def skip_unless(found, what):
    if not found:
        print(f"{what} is not installed")
        sys.exit(buildtree.SKIP)


def main():
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
