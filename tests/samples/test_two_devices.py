"""The samples that use the CPU and a GPU, with Oclgrind as the GPU."""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from pngs import RGB, png

BUILD = Path(sys.argv.pop(1)).resolve()
SAMPLES = Path(__file__).resolve().parents[2] / "samples"
OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
SKIP = 77


class TwoDevices(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.icd = self.folder / "oclgrind.icd"
        self.icd.write_text(f"{OCLGRIND}\n")

    def run_program(self, name, *arguments, gpus=None, vendors=BUILD / "etc/OpenCL/vendors"):
        environment = {**os.environ, "OCL_ICD_VENDORS": str(vendors),
                       "IOC_GPU_VENDORS": str(self.icd) if gpus is None else gpus,
                       "XDG_CACHE_HOME": str(self.folder)}
        return subprocess.run([BUILD / "bin" / name, *arguments], capture_output=True, text=True,
                              env=environment, timeout=60)

    def images(self, width, height):
        noise = random.Random(1)
        rows = [noise.randbytes(3 * width) for _ in range(height)]
        (self.folder / "in.png").write_bytes(png(width, height, 8, RGB, rows))
        return self.folder / "in.png", self.folder / "out.png"

    def gpu_pixels(self, width, height):
        done = self.run_program("tone-map-split", *self.images(width, height))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual((self.folder / "out.png").read_bytes()[:4], b"\x89PNG")
        frames = re.findall(r"CPU +(\d+) pixels.*GPU +(\d+) pixels", done.stdout)
        self.assertEqual([int(cpu) + int(gpu) for cpu, gpu in frames], [width * height] * 8)
        return [int(gpu) for _, gpu in frames]

    def test_both_devices_tone_map(self):
        self.assertGreater(min(self.gpu_pixels(61, 23)), 0)

    def test_an_image_too_small_to_cut_stays_on_the_cpu(self):
        self.assertEqual(max(self.gpu_pixels(3, 1)), 0)

    def test_buffer_is_shared(self):
        done = self.run_program("share-buffer")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("Oclgrind", done.stdout)

    def test_another_platform_gets_the_source(self):
        shutil.copy(BUILD / "etc/OpenCL/vendors/ioc.icd", self.folder)
        for name, *files, words in [("capabilities", "Platform +Oclgrind"),
                                    ("tone-map", *self.images(5, 3), "every pixel matches")]:
            done = self.run_program(name, "-platform=Oclg", *files, vendors=self.folder)
            self.assertRegex(done.stdout, words, done.stderr)

    def test_no_gpu_is_a_skip(self):
        self.assertEqual(self.run_program("share-buffer", gpus="").returncode, SKIP)
        done = self.run_program("tone-map-split", *self.images(1, 1), gpus=str(self.folder / "no"))
        self.assertEqual(done.returncode, SKIP)


if __name__ == "__main__":
    if not OCLGRIND.exists():
        print("skipped: Oclgrind is not installed")
        sys.exit(SKIP)
    unittest.main()
