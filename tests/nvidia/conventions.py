"""Runs conventions.cl in NVIDIA's driver. on_gpu.py starts this, with the binary on standard input."""

import ctypes
import math
import os
import struct
import sys
import tempfile
import unittest

from .driver import READ_ONLY_COPY, WRITE_ONLY_COPY, Driver

R, A, RA, RGBA, BGRA, ARGB = 0x10B0, 0x10B1, 0x10B3, 0x10B5, 0x10B6, 0x10B7
UNORM_INT8, FLOAT = 0x10D2, 0x10DE
CHANNELS = {"write_imagef": ("f", FLOAT), "write_imagei": ("i", 0x10D9),
            "write_imageui": ("I", 0x10DC)}
IMAGES = {  # the kind, the extent, and the work-items
    "image2d": (0x10F1, [5, 3, 0, 0], [5, 3]),
    "image3d": (0x10F2, [5, 3, 2, 0], [5, 3, 2]),
    "image2d_array": (0x10F3, [5, 3, 0, 4], [5, 3, 4]),
    "image1d": (0x10F4, [7, 0, 0, 0], [7]),
    "image1d_array": (0x10F5, [7, 0, 0, 3], [7, 3]),
    "image1d_buffer": (0x10F6, [9, 0, 0, 0], [9]),
}


def pack(code, numbers):
    return struct.pack(f"{len(numbers)}{code}", *numbers)


class Conventions(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.gpu = Driver()
        cls.program = cls.gpu.load(sys.stdin.buffer.read())

    def results(self, name, code, count, args, **launch):
        """Runs a kernel whose first argument takes its results."""
        size = struct.calcsize(f"{count}{code}")
        out = self.gpu.buffer(b"\x55" * size)
        self.gpu.run(self.program, name, [out, *args], **launch)
        return list(struct.unpack(f"{count}{code}", self.gpu.read(out, size)))

    def test_work_items(self):
        # The last two have more groups than the hardware's grid.
        for items, group, offset in [([12], [4], [0]), ([12, 6], [4, 3], [100, 7]),
                                     ([2, 200000], [2, 2], [5, 9]),
                                     ([2, 3, 140000], [1, 3, 2], [1, 2, 3])]:
            expected = [len(items)]
            for size, local, start in zip(items + [1] * 4, group + [1] * 4, offset + [0] * 4):
                groups = size // local
                expected += [start + size - 1, start, size, local - 1, local, groups - 1, groups]
            with self.subTest(items):
                self.assertEqual(self.results("last_item", "Q", 29, [pack("I", [4])], items=items,
                                              group=group, offset=offset), expected[:29])

    def test_arguments(self):
        record = struct.pack("b15x4i3i4x", -2, 0, 0, 0, 100, 10, 20, 30)
        args = [5, 64, self.gpu.buffer(pack("i", [1, 2, 3, 4])), pack("b", [0, 0, -9, 0]), record,
                pack("d", [0] * 15 + [6])]
        expected = [-9 + n + 100 * n + [2, 6, 15, 28][n] + [10, 20, 30][i % 3] - 2 + 6 + 1000
                    for i, n in enumerate([1, 2, 3, 0])]
        self.assertEqual(self.results("arguments", "i", 8, args, items=[4], group=[4])[:4], expected)

    def test_printf(self):
        args = [self.gpu.buffer(pack("i", [3])), pack("f", [1.5, -2, 3, 4])]
        with tempfile.TemporaryFile() as capture:
            saved = os.dup(1)
            os.dup2(capture.fileno(), 1)
            try:
                status = self.results("print", "i", 1, args)
            finally:
                ctypes.CDLL(None).fflush(None)
                os.dup2(saved, 1)
            capture.seek(0)
            self.assertEqual(capture.read().decode().splitlines(), [
                "3| 1.50|yes|0x3000000000|D|2|%|3   |",
                "1.5,-2.0,3.0,4.0 -1,3 ffff,1,3 -3,1099511627776 0.5,3 end",
                f"{','.join('1' * 16)} {','.join('2' * 16)} 3,3",
                "plain"])
        self.assertEqual(status, [0])

    def test_native_functions(self):
        for x in (0.125, 0.75, 2.5, 7):
            expected = [math.sin(x), math.cos(x), math.tan(x), math.exp(x), 2 ** x, 10 ** x,
                        math.log(x), math.log2(x), math.log10(x), x ** 3, x ** 0.5, x ** -0.5,
                        1 / x, 3 / x]
            for got, wanted in zip(self.results("natives", "f", 14, [pack("f", [x])]), expected):
                self.assertAlmostEqual(got / wanted, 1, places=4)

    def test_samplers(self):
        image = self.gpu.image(READ_ONLY_COPY, R, FLOAT, 0x10F1, [4, 1, 0, 0],
                               pack("f", [10, 20, 30, 40]))
        repeat = self.gpu.sampler(1, 0x1133, 0x1140)
        self.assertEqual(self.results("samplers", "f", 7, [image, repeat]),
                         [40, 0, 20, 30, 15, 30, 10])

    def check_image(self, name, write):
        (kind, extent, items), (code, channel_type) = IMAGES[name], CHANNELS[write]
        numbers = list(range(4 * math.prod(items)))
        data = pack(code, numbers)
        images = [self.gpu.image(flags, RGBA, channel_type, kind, extent, contents,
                                 self.gpu.buffer(contents) if "buffer" in name else None)
                  for flags, contents in [(READ_ONLY_COPY, data), (WRITE_ONLY_COPY, bytes(len(data)))]]
        facts = self.results(f"{name}_{write}", "i", 8, images, items=items)
        self.assertEqual(self.gpu.read_image(images[1], (items + [1, 1])[:3], len(data)),
                         pack(code, [number + 1 for number in numbers]))
        self.assertEqual(facts, [items[0], RGBA, channel_type, items[-1]] * 2)

    def test_images(self):
        for name in IMAGES:
            for write in CHANNELS:
                with self.subTest(f"{name} {write}"):
                    self.check_image(name, write)

    def test_channel_orders(self):
        for order, stored in [(R, [10]), (A, [40]), (RA, [10, 40]), (RGBA, [10, 20, 30, 40]),
                              (BGRA, [30, 20, 10, 40]), (ARGB, [40, 10, 20, 30])]:
            with self.subTest(hex(order)):
                image = self.gpu.image(WRITE_ONLY_COPY, order, UNORM_INT8, 0x10F1, [1, 1, 0, 0],
                                       bytes(4))
                self.gpu.run(self.program, "paint", [image])
                self.assertEqual(list(self.gpu.read_image(image, [1, 1, 1], len(stored))), stored)


if __name__ == "__main__":
    unittest.main()
