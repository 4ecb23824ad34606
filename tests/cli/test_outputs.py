"""Outputs are written whole or not at all, and never over what they should not be."""

import os
import resource
import signal
import stat
import subprocess
import time
import unittest

from harness import ADD, IOC, IocTest


class Failures(IocTest):
    def assert_untouched(self):
        self.assertEqual(self.text("old.ir"), "old")
        self.assertEqual(self.new_files(), {"old.ir"})

    def setUp(self):
        super().setUp()
        self.write("old.ir", "old")

    def test_closed_standard_streams(self):
        self.ioc("k.cl", "-ir=open.ir")
        self.ioc("k.cl", "-ir=closed.ir", preexec_fn=lambda: os.closerange(0, 3))
        self.assertEqual(self.bytes("closed.ir"), self.bytes("open.ir"))
        self.ioc("k.cl", "-ir=-", status=1, preexec_fn=lambda: os.close(1))
        self.ioc("-", "-ir=none.ir", status=1, preexec_fn=lambda: os.close(0))

    def test_failed_build(self):
        self.ioc("bad.cl", "-ir=old.ir", "-asm", "-llvm", "-depfile", status=16)
        self.assert_untouched()

    def test_another_output_cannot_be_written(self):
        for option, why in (("-asm=absent/k.s", "No such file"), ("-asm=.", "Is a directory"),
                            ("-asm=/dev/full", "No space left"), ("-llvm=" + "x" * 300, "too long"),
                            ("-output=absent/log", "No such file")):
            result = self.ioc("k.cl", "-ir=old.ir", option, status=1)
            self.assertRegex(result.stderr, f"cannot write '.*': .*{why}")
            self.assertNotIn("succeeded", result.stdout)
            self.assert_untouched()

    def test_write_stops_part_way(self):
        self.ioc("-cmd=compile", "k.cl", "-ir=old.ir", status=1,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assert_untouched()

    def stopped_by(self, number):
        """Sends the signal while ioc, with its temporary file written, waits to open a pipe."""
        os.mkfifo(self.folder / "pipe")
        with subprocess.Popen([IOC, "k.cl", "-ir=old.ir", "-asm=pipe"], cwd=self.folder, text=True,
                              stderr=subprocess.PIPE,
                              preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
            while len(self.new_files()) < 3 and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(number)
            said = process.communicate()[1]
        (self.folder / "pipe").unlink()
        self.assert_untouched()
        return process.returncode, said

    def test_interrupt(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            self.assertEqual(self.stopped_by(number), (-number, ""))

    def test_crash(self):
        for number in (signal.SIGSEGV, signal.SIGABRT):
            status, said = self.stopped_by(number)
            self.assertEqual(status, 16)
            self.assertRegex(said, r"fatal error: the compiler crashed: .*\n.*Please report it")

    def test_unwritable_folder(self):
        result = self.ioc("k.cl", "-ir=old.ir", "-asm=/proc/k.s", status=1)
        self.assertIn("cannot write '/proc/k.s'", result.stderr)
        self.assert_untouched()

    def test_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        result = self.ioc("k.cl", "-ir=old.ir", "-asm=-", status=1, stdout=writer)
        self.assertIn("Broken pipe", result.stderr)
        self.assert_untouched()


class Collisions(IocTest):
    def test_input(self):
        (self.folder / "soft").symlink_to("k.cl")
        os.link(self.folder / "k.cl", self.folder / "hard")
        for option in ("-ir=k.cl", "-asm=./k.cl", "-llvm=soft", "-depfile=hard", "-output=k.cl"):
            self.refuses(["k.cl", option], "would overwrite the input")
        self.assertEqual(self.text("k.cl"), ADD)

    def test_included_file(self):
        for rest, option in (("", "-asm=k.cl"), ("error", "-output=k.cl")):
            self.write("top.cl", f'#include "k.cl"\n{rest}')
            result = self.ioc("top.cl", option, status=1)
            self.assertIn("would overwrite the input", result.stderr)
            self.assertEqual(self.text("k.cl"), ADD)

    def test_each_other(self):
        self.refuses(["k.cl", "-ir=out", "-asm=./out"], "two outputs")
        self.refuses(["k.cl", "-ir=-", "-asm=/dev/stdout"], "two outputs")
        self.assertEqual(self.new_files(), set())


class SpecialFiles(IocTest):
    def setUp(self):
        super().setUp()
        self.ioc("k.cl", "-ir")
        self.expected = self.bytes("k.ir")

    def test_null_device(self):
        log = self.ioc("k.cl", "-ir=/dev/null", "-asm=/dev/null").stdout
        self.assertIn("Build succeeded!", log)
        self.assertTrue(stat.S_ISCHR(os.stat("/dev/null").st_mode))

    def test_links_survive(self):
        self.write("sub/present", "old")
        for name in ("present", "absent"):
            link = self.folder / "sub" / f"to-{name}"
            link.symlink_to(name)
            self.ioc("k.cl", f"-ir=sub/to-{name}")
            self.assertTrue(link.is_symlink())
            self.assertEqual(self.bytes(f"sub/{name}"), self.expected)

    def test_link_to_itself(self):
        (self.folder / "loop").symlink_to("loop")
        self.assertIn("cannot write 'loop'", self.ioc("k.cl", "-ir=loop", status=1).stderr)

    def test_named_pipe(self):
        os.mkfifo(self.folder / "pipe")
        reader = os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.ioc("k.cl", "-ir=pipe")
        self.assertEqual(os.read(reader, 1 << 16), self.expected)

    def test_open_descriptor(self):
        for folder in ("/proc/self/fd", "/dev/fd"):
            with open(self.folder / "open", "w+b") as file:
                self.ioc("k.cl", f"-ir={folder}/{file.fileno()}", pass_fds=[file.fileno()])
                self.assertEqual(file.read(), self.expected)

    def test_standard_output_keeps_its_position(self):
        with open(self.write("out", "before"), "ab") as file:
            self.ioc("k.cl", "-ir=/dev/stdout", stdout=file)
        self.assertEqual(self.bytes("out"), b"before" + self.expected)

    def test_permissions(self):
        self.write("old", "").chmod(0o604)
        self.ioc("k.cl", "-ir=old", "-asm=new", umask=0o027)
        modes = [stat.S_IMODE((self.folder / name).stat().st_mode) for name in ("old", "new")]
        self.assertEqual(modes, [0o604, 0o640])

    def test_needs_no_temporary_folder(self):
        self.ioc("k.cl", "-ir=again", env={"TMPDIR": str(self.folder / "absent")})
        self.assertEqual(self.bytes("again"), self.expected)


if __name__ == "__main__":
    unittest.main()
