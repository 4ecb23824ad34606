"""Missing and failing tools, and damaged binaries."""

import random
import shutil
import signal
import subprocess
import time

from intel import IntelTest, main

from harness import ENVIRONMENT, IOC


class Tools(IntelTest):
    def setUp(self):
        super().setUp()
        for name in ("bin", "tmp"):
            (self.folder / name).mkdir()
        self.env = {"PATH": str(self.folder / "bin"), "TMPDIR": str(self.folder / "tmp")}

    def fake_ocloc(self, script):
        self.write("bin/ocloc", f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n").chmod(0o755)

    def leftovers(self):
        return list((self.folder / "tmp").iterdir())

    def fails(self, message, *args):
        self.assertIn(message, self.build("k.cl", "-ir=out", *args, env=self.env, status=16).stdout)
        self.assertNotIn("out", self.new_files())
        self.assertEqual(self.leftovers(), [])

    def test_missing_tools_name_their_packages(self):
        self.fails("intel-opencl-icd")
        (self.folder / "bin/ocloc").symlink_to(shutil.which("ocloc"))
        self.fails("libigc-tools", "-asm=listing")
        self.build("k.cl", "-ir=out", env=self.env)

    def test_failing_compiler(self):
        for script, message in (("mkdir -p a/b; touch a/b/c; kill -SEGV $$", "ocloc crashed"),
                                ("echo 100%s wrong; exit 3", "ocloc: 100%s wrong"),
                                ("echo rubbish > program", "cannot read the output of ocloc"),
                                ("true", "cannot read")):
            with self.subTest(script):
                self.fake_ocloc(script)
                self.fails(message)

    def test_ocloc_that_has_dropped_a_chip(self):
        self.fake_ocloc(f"""case "$*" in
            "ids skl") echo "Error: Invalid command line. Unknown acronym skl."; exit 1;;
            *"-device skl"*) echo "Build failed for : skl";;
            *) exec {shutil.which("ocloc")} "$@";;
            esac""")
        log = self.build("k.cl", "-ir=out", env=self.env).stdout
        self.assertRegex(log, "cannot build for skl, so the output is SPIR-V.*legacy1")
        self.assertEqual(self.bytes("out")[:4], b"\x03\x02\x23\x07")
        log = self.ioc("-device=gpu", "k.cl", "-ir=out", env=self.env).stdout
        if "no supported GPU was found" not in log:
            self.skipTest("this machine has a GPU, so there is no fallback")
        self.assertIn("Default (tgllp)", log)
        self.assertEqual(self.validate("out"), ["add"])

    def test_compiler_that_cannot_start(self):
        self.write("bin/ocloc", "\0not a program").chmod(0o755)
        self.fails("cannot run ocloc")

    def test_no_temporary_folder(self):
        run = self.build("k.cl", env={"TMPDIR": "absent"}, status=16)
        self.assertIn("cannot create a temporary folder", run.stdout)

    def wait_until(self, condition):
        while not condition():
            time.sleep(0.02)

    def test_folder_goes_when_ioc_is_killed(self):
        self.fake_ocloc(f"touch {self.folder}/started; exec sleep 600")
        with subprocess.Popen([IOC, "-q", "-arch=skl", "k.cl"], cwd=self.folder,
                              env={**ENVIRONMENT, **self.env}) as ioc:
            self.wait_until(lambda: "started" in self.new_files() or ioc.poll() is not None)
            self.assertEqual(len(self.leftovers()), 1)
            ioc.send_signal(signal.SIGKILL)
        self.wait_until(lambda: not self.leftovers())

    def test_damaged_binaries(self):
        self.build("k.cl", "-ir=whole")
        whole, dice, refused = self.bytes("whole"), random.Random(1), 0
        for attempt in range(60):
            damaged = bytearray(whole[:dice.randrange(64, len(whole))] if attempt < 10 else whole)
            for _ in range(1 + attempt % 8):
                damaged[dice.randrange(20, len(damaged))] = dice.choice([0, 0x7f, 0xff, 0x3a])
            self.write("damaged", bytes(damaged))
            run = subprocess.run([IOC, "-cmd=info", "-binary=damaged", "-asm=listing"],
                                 cwd=self.folder, capture_output=True, text=True, errors="replace")
            self.assertIn(run.returncode, (0, 1), attempt)
            self.assertEqual("error: " in run.stdout + run.stderr, run.returncode == 1, attempt)
            refused += run.returncode
        self.assertGreater(refused, 10)


if __name__ == "__main__":
    main()
