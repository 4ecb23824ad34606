"""The samples on other images, on bad files, and on kernels that give wrong results."""

import os
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

from pngs import GREY, PALETTE, RGB, RGBA, chunk, png

BUILD = Path(sys.argv.pop(1)).resolve()
SAMPLES = Path(__file__).resolve().parents[2] / "samples"


def only_pixel(image):
    """Of a 1 x 1 image, where every filter leaves the bytes as they are."""
    start = image.index(b"IDAT") + 4
    return list(zlib.decompressobj().decompress(image[start:])[1:])


class Samples(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.input, self.output = self.folder / "in.png", self.folder / "out.png"

    def run_program(self, name, *arguments, **environment):
        return subprocess.run([BUILD / "bin" / name, *arguments], capture_output=True, text=True,
                              env={**os.environ, **environment}, timeout=60)

    def tone_map(self, contents):
        self.input.write_bytes(contents)
        done = self.run_program("tone-map", self.input, self.output)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.output.read_bytes()

    def assert_refused(self, done, words):
        self.assertEqual(done.returncode, 1)
        self.assertIn(words, done.stderr)

    def test_flat_grey_becomes_middle_grey(self):
        # Linear 0.18 is 118 in sRGB.
        self.assertEqual(only_pixel(self.tone_map(png(1, 1, 8, RGBA, [[200, 200, 200, 77]]))),
                         [118, 118, 118, 77])
        self.assertEqual(only_pixel(self.tone_map(png(1, 1, 16, GREY, [[9, 0]]))),
                         [118, 118, 118, 255])

    def test_black_stays_black(self):
        self.assertEqual(only_pixel(self.tone_map(png(1, 1, 1, GREY, [[0]]))), [0, 0, 0, 255])

    def test_every_encoding_of_a_picture_gives_one_result(self):
        rows = [[0, 40], [130, 255]]
        palette = chunk(b"PLTE", bytes(level for level in range(256) for _ in range(3)))
        doubled = [[level for level in row for _ in range(2)] for row in rows]
        expected = self.tone_map(png(2, 2, 8, GREY, rows))
        for contents in (png(2, 2, 8, RGB, [[v for v in row for _ in range(3)] for row in rows]),
                         png(2, 2, 8, PALETTE, rows, palette),
                         png(2, 2, 8, GREY, [[0], [40], [130, 255]], interlaced=True),
                         png(2, 2, 16, GREY, doubled, chunk(b"sRGB", b"\0"))):
            self.assertEqual(self.tone_map(contents), expected)
        self.assertNotEqual(self.tone_map(png(2, 2, 16, GREY, doubled)), expected)

    def test_odd_size_is_kept(self):
        rows = [[(x * y) % 256 for x in range(37 * 6)] for y in range(13)]
        self.assertEqual(self.tone_map(png(37, 13, 16, RGB, rows))[16:24], struct.pack(">II", 37, 13))

    def test_bad_image_leaves_the_old_output(self):
        good = png(2, 1, 8, GREY, [[1, 2]])
        self.output.write_text("old")
        for contents, words in [(b"", "ends too soon"), (good[:-20], "ends too soon"),
                                (b"P6 this is not a PNG", "Not a PNG"),
                                (good[:20] + b"\1" + good[21:], "CRC"),
                                (png(900000, 900000, 8, GREY, [[0]]), "megapixels")]:
            with self.subTest(words):
                self.input.write_bytes(contents)
                self.assert_refused(self.run_program("tone-map", self.input, self.output), words)
                self.assertEqual(self.output.read_text(), "old")

    def test_bad_paths(self):
        scene = BUILD / "samples" / "scene.png"
        for arguments, words in [((self.input, self.output), "No such file"),
                                 ((self.folder, self.output), "Is a directory"),
                                 ((scene, self.folder / "absent" / "out.png"), "cannot write"),
                                 ((scene, self.folder), "not a regular file"),
                                 ((scene,), "usage")]:
            with self.subTest(words):
                self.assert_refused(self.run_program("tone-map", *arguments), words)
                self.assertEqual(list(self.folder.iterdir()), [])

    def test_bad_binaries(self):
        for path, words in [(self.folder / "absent.ir", "No such file"),
                            (SAMPLES / "vector-add.cl", "not a program binary"),
                            (BUILD / "samples" / "tone-map.ir", "no kernel named vector_add")]:
            self.assert_refused(self.run_program("vector-add", path), words)

    def test_no_platform(self):
        done = self.run_program("vector-add", OCL_ICD_VENDORS=str(self.folder))
        self.assert_refused(done, "OCL_ICD_VENDORS")

    def test_platform_is_chosen_by_name(self):
        images = (BUILD / "samples" / "scene.png", self.output)
        for name, *files in [("vector-add",), ("matrix-multiply",), ("share-buffer",),
                             ("capabilities",), ("tone-map", *images), ("tone-map-split", *images)]:
            with self.subTest(name):
                self.assert_refused(self.run_program(name, "-platform=Absent", *files), '"Absent')
                self.assert_refused(self.run_program(name, "-platform", *files), "usage")

    def test_capabilities(self):
        done = self.run_program("capabilities", IOC_GPU_VENDORS="")
        self.assertEqual(done.returncode, 0, done.stderr)
        for line in ("Platform +ioc", "Type +CPU", "Address bits +64", "Extensions .*cl_khr_fp64",
                     f"Compute units +{len(os.sched_getaffinity(0))}$", r"sizes +\d+ \d+ \d+$"):
            self.assertRegex(done.stdout, f"(?m){line}")

    def test_wrong_results_are_noticed(self):
        source, binary = self.folder / "wrong.cl", self.folder / "wrong.ir"
        images = (BUILD / "samples" / "scene.png", self.output)
        for name, right, wrong, arguments in [("vector-add", "i < count", "i < count - 1", ()),
                                              ("matrix-multiply", "k < TILE", "k < TILE - 1", ()),
                                              ("tone-map", "2.4f", "2.3f", images)]:
            with self.subTest(name):
                source.write_text((SAMPLES / f"{name}.cl").read_text().replace(right, wrong))
                built = self.run_program("ioc", f"-input={source}", f"-ir={binary}")
                self.assertEqual(built.returncode, 0, built.stdout + built.stderr)
                self.assert_refused(self.run_program(name, *arguments, binary), ", not ")


if __name__ == "__main__":
    unittest.main()
