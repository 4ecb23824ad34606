"""The log's lines, the streams that they go to, and exit codes."""

import os
import pty
import unittest

from harness import IocTest


class Log(IocTest):
    def test_successful_build(self):
        result = self.ioc("k.cl", "-simd=avx2", "-bo=-DA=1")
        self.assertEqual(result.stderr, "")
        self.assertEqual(result.stdout.splitlines(), [
            'Using build options: -DA=1 -I "."',
            "Setting target instruction set architecture to: avx2",
            "Platform name: ioc", "Device name: x86-64 CPU", "Device version: OpenCL 3.0",
            "Device vendor: ioc", "Device profile: FULL_PROFILE",
            "Compilation started", "Compilation done", "Linking started", "Linking done",
            "Device build started", "Device build done",
            'Kernel "add" was successfully vectorized (8)', "Done.", "",
            "add info:",
            "\tMaximum work-group size: 4096",
            "\tCompiler work-group size: (0, 0, 0)",
            "\tLocal memory size: 0",
            "\tPreferred multiple of work-group size: 8",
            "\tMinimum amount of private memory: 0",
            "", "Build succeeded!"])

    def test_each_set_has_its_own_width(self):
        log = self.ioc("k.cl", "-simd=sse42,avx512").stdout
        self.assertRegex(log, r"sse42:\n.*vectorized \(4\)\n.*avx512:\n.*vectorized \(16\)")

    def test_one_lane_says_why(self):
        for env, options in (({"CL_CONFIG_USE_VECTORIZER": "False"}, ""),
                             ({"CL_CONFIG_CPU_VECTORIZER_MODE": "1"}, ""),
                             ({}, "-cl-opt-disable")):
            log = self.ioc("k.cl", f"-bo={options}", env=env).stdout
            self.assertRegex(log, r'Kernel "add" was not vectorized\n.*note: \w')

    def test_obstacle_has_its_place(self):
        self.write("lock.cl", "kernel void lock(global int *a)\n{\n"
                              "    while (atomic_cmpxchg(a, 0, 1)) {}\n    a[1]++;\n"
                              "    atomic_xchg(a, 0);\n}\n")
        self.assertRegex(self.ioc("lock.cl").stdout,
                         r'"lock" was not vectorized\nlock\.cl:3:\d+: note: .*atomic.*\n.*while')

    def test_scholar_survives_quiet(self):
        self.assertIn("Scholar: kernel 'add' was not vectorized: ",
                      self.ioc("k.cl", "-q", "-scholar", "-bo=-cl-opt-disable").stdout)

    def test_failed_build(self):
        result = self.ioc("-input=./bad.cl", status=16)
        self.assertRegex(result.stdout, r"\n\./bad\.cl:1:39: error: .*missing(.*\n)+"
                                        r"Compilation failed\n.*\nBuild failed!\n$")
        self.assertEqual(result.stderr, "")

    def test_failed_compile(self):
        log = self.ioc("-cmd=compile", "bad.cl", status=1).stdout
        self.assertEqual(log.splitlines()[-3:], [
            "Compilation failed", "Failed to build program...: -15 (CL_COMPILE_PROGRAM_FAILURE)",
            "Compilation failed!"])

    def test_quiet(self):
        self.assertEqual(self.ioc("k.cl", "-q", "-bo=-cl-opt-disable").stdout, "")
        log = self.ioc("bad.cl", "-q", status=16).stdout
        self.assertTrue(log.startswith("bad.cl:1:39: error: "), log)
        self.assertNotIn("failed", log)

    def test_log_file(self):
        result = self.ioc("k.cl", "-output=log")
        self.assertEqual(result.stdout + result.stderr, "")
        self.assertEqual(self.text("log"), self.ioc("k.cl").stdout)
        self.assertIn("the log is in 'log'", self.ioc("bad.cl", "-output=log", status=16).stderr)
        self.assertIn("bad.cl:1:39: error: ", self.text("log"))

    def test_log_makes_way_for_an_output(self):
        self.ioc("k.cl", "-asm")
        for name in ("-", "/dev/stdout"):
            result = self.ioc("k.cl", f"-asm={name}")
            self.assertEqual(result.stdout, self.text("k.asm"))
            self.assertIn("Build succeeded!", result.stderr)

    def test_target_os_notice(self):
        self.assertIn("Ignoring -targetos=android", self.ioc("k.cl", "-targetos=android").stdout)

    def on_terminal(self, name, env):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.ioc(name, "-q", status=16, stdout=theirs, env=env)
        return os.read(ours, 4096).decode()

    def test_colour_only_on_a_terminal(self):
        self.write("undefined.cl", "void f(void); kernel void k() { f(); }")
        for name in ("bad.cl", "undefined.cl"):
            self.assertRegex(self.on_terminal(name, {}), r"\x1b\[[\d;]*31merror:")
            self.assertIn(": error: ", self.on_terminal(name, {"NO_COLOR": "1"}))
            self.assertNotIn("\x1b", self.ioc(name, status=16).stdout)


if __name__ == "__main__":
    unittest.main()
