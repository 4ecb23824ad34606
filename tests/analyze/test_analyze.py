"""ioc-analyze on our runtime. The arguments are the build tree, and optionally unittest's."""

import math
import re
import shlex
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

from tests import buildtree

BUILD = Path(sys.argv.pop(1)).resolve()
HERE = Path(__file__).resolve().parent
SCALE = "-kernel=scale -global=8 -arg in=ramp:1 -arg out=zero -arg by=2"
CRASH_AT_2 = "-kernel=crash_at -arg 8 -arg 2 -arg null"


def png(rows, colour_type, depth=8):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    width = len(rows[0]) * 8 // depth // {0: 1, 2: 3, 6: 4}[colour_type]
    header = struct.pack(">IIBBBBB", width, len(rows), depth, colour_type, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (b"IHDR" + header, b"IDAT" + pixels, b"IEND")))


class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.env = buildtree.environment(buildtree.write_icd(BUILD, cls.folder), cls.folder)
        cls.env.pop("IOC_CACHE")

    def analyze(self, options, status=0, program=None):
        command = [BUILD / "bin/ioc-analyze", program or self.program, *shlex.split(options)]
        result = subprocess.run(command, env=self.env, cwd=self.folder, text=True, timeout=120,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def printed(self, options, program=None):
        lines = re.findall(r"^\w+\[[\d,]+\] = (.*)", self.analyze(options, 0, program), re.MULTILINE)
        return [number for line in lines for number in line.split(", ")]

    def assert_prints(self, options, numbers, program=None):
        self.assertEqual(self.printed(options, program), numbers.split())

    def write(self, name, contents):
        (self.folder / name).write_bytes(contents)


class Buffers(Case):
    program = HERE / "buffers.cl"

    def test_source_binary_and_spirv(self):
        subprocess.run([BUILD / "bin/ioc", self.program, "-q", "-ir=k.ir", "-spirv64=k.spv"],
                       cwd=self.folder, env=self.env, check=True)
        for program in self.program, "k.ir", "k.spv":
            self.assert_prints("-kernel=scale -arg 4:ramp:1,2 -arg 2=-0.5f -arg zero -print=1",
                               "-0.5 -1.5 -2.5 -3.5", program)

    def test_includes_options_and_build_errors(self):
        (self.folder / "a b").mkdir()
        self.write("a b/k.h", b"#define BASE 40")
        self.write("a b/k.cl", b'#include "k.h"\nkernel void k(global int *p) { *p = BASE + N; }')
        self.assert_prints("-bo -DN=2 -arg p=1 -print=p", "42", "a b/k.cl")
        self.assertRegex(self.analyze("-arg p=1", 3, "a b/k.cl"), r"a b/k\.cl:2:\d+: error")

    def test_values(self):
        self.write("pair", struct.pack("2i", 8, 9))
        for pair in "int:8,9", "file:pair":
            self.assert_prints("-kernel=values -global=1 -arg out=8 -arg c=-128 -arg v=1,2,0x10 "
                               f"-arg u=18446744073709551614 -arg p={pair} -arg null -print=out",
                               "-128 -2 1 2 16 8 9 1")
        self.assert_prints("-kernel=widen -global=2 -arg in=6:fill:0.5,-2 -arg zero -print=out",
                           "0.5 -2 0.5 -2 0.5 -2")

    def test_random_data_is_seeded_and_in_range(self):
        options = "-kernel=add_one -arg data=200:random:-3,2 -print=data"
        first = self.printed(options)
        self.assertEqual(set(first), {"-2", "-1", "0", "1", "2", "3"})
        self.assertEqual(self.printed(options), first)
        self.assertNotEqual(self.printed(options + " -seed=2"), first)

    def test_local_memory_sizes_and_offset(self):
        for local in "local", "local:2":
            self.assert_prints(f"-kernel=mirror -local=2 -arg 4:ramp -arg {local} -print=0", "1 0 3 2")
        self.assert_prints("-kernel=fixed -arg 4 -print=0", "4 4 4 4")
        self.assert_prints("-kernel=add_one -global=2 -offset=1 -arg zero -print=0", "0 1 1")

    def test_files(self):
        self.write("a:b=c", struct.pack("3i", 5, 6, 7))
        report = self.analyze("-kernel=add_one -arg file:a:b=c -runs=3 -save data=out.bin")
        self.assertEqual((self.folder / "out.bin").read_bytes(), struct.pack("3i", 6, 7, 8))
        self.assertRegex(report, r"3 more runs: min [\d.]+, median [\d.]+, mean")

    def test_expected_file_and_tolerances(self):
        self.write("near", struct.pack("8f", 2, 4, 6.5, 8, 10, 12, 14, 16))
        report = self.analyze(f"{SCALE} -expect out=near", 1)
        self.assertIn("in 1 of 8 numbers", report)
        self.assertIn("out[2] is 6, expected 6.5", report)
        for option, status in ("-abs=0.5", 0), ("-abs=0.4", 1), ("-rel=0.08", 0), ("-rel=0.07", 1):
            self.analyze(f"{SCALE} -expect out=near {option}", status)

    def test_nans_and_infinities(self):
        options = "-kernel=scale -arg 3:fill:nan,inf,0 -arg zero -arg 1 -expect out=odd -abs=inf"
        for numbers, status in (((-math.nan, math.inf, -0.0), 0), ((1, math.inf, 0), 1),
                                ((math.nan, 1e38, 0), 1), ((math.nan, math.inf, math.nan), 1)):
            self.write("odd", struct.pack("3f", *numbers))
            self.analyze(options, status)

    def test_reference_runs(self):
        self.assertIn("out[5] is 12, expected 12.0000019",
                      self.analyze(f"{SCALE} -ref-kernel=scale_badly -ulp=1", 1))
        self.analyze(f"{SCALE} -ref-kernel=scale_badly -ulp=2")
        self.analyze(f"{SCALE} -ref-kernel=scale_badly -compare=in")
        self.assertIn("out matches the reference", self.analyze(f"{SCALE} -ref-device=cpu"))
        self.assertIn("same arguments", self.analyze(f"{SCALE} -ref-kernel=add_one", 2))

    def test_writes_to_const_are_compared(self):
        program = self.folder / "cast.cl"
        program.write_text("""// in UTF-16, as Visual Studio saves it
            kernel void a(global const int *in, global int *out) { *(global int *)in = 1; }
            kernel void b(global const int *in, global int *out) { *(global int *)in = 2; }
            """, encoding="utf-16")
        self.assertIn("in[0] is 1, expected 2",
                      self.analyze("-kernel=a -ref-kernel=b -arg 1 -arg 1", 1, program))

    def test_sweep(self):
        # Were the inputs not restored, each size would find other outputs.
        report = self.analyze("-kernel=add_one -arg 24 -sweep -runs=2")
        rows = dict(re.findall(r"^(\w+) +([\d.]+) +[\d.]+$", report, re.MULTILINE))
        self.assertEqual(list(rows), ["default", "1", "2", "4", "8", "12", "24"])
        best = re.search(r"Best local size: (\w+)", report)[1]
        self.assertEqual(float(rows[best]), min(map(float, rows.values())))
        self.assertRegex(self.analyze("-kernel=mirror -arg 4:ramp -arg local -sweep"),
                         r"\n2 .* outputs differ.*\n4 +[\d. ]+\n")

    def test_sweep_goes_on_after_a_crash(self):
        report = self.analyze(f"{CRASH_AT_2} -sweep -local=4 -local=2 -local=8")
        self.assertRegex(report, r"\n4 .*\nfailed +crashed .* local size 2\n8 .*\nBest local size")

    def test_crash_and_hang_leave_outputs_alone(self):
        self.write("kept", b"old")
        self.assertRegex(self.analyze(f"{CRASH_AT_2} -local=2 -save 0=kept", 3),
                         r"crashed \(.*\) while running the kernel 'crash_at'")
        self.assertIn("timed out", self.analyze("-kernel=spin -arg 1 -timeout=1 -save 0=kept", 3))
        self.analyze(f"{SCALE} -save in=kept -save out=no/such", 2)
        self.assertEqual((self.folder / "kept").read_bytes(), b"old")

    def test_mistakes_name_the_argument(self):
        self.write("short", b"12345")
        for options, message in {
            "-arg zero -arg zero": "'by': it is a value, and has not been given",
            "-arg zero -arg zero -arg x": "'by': 'x' is not a number",
            "-arg zero -arg zero -arg 1e39": "'by': 1e39 is out of range",
            "-arg zero -arg zero -arg 1,2": "'by': it holds 1 number",
            "-arg zero -arg zero -arg int:1": "'by': its type is float",
            "-arg local -arg zero -arg 1": "'in': it is a buffer, not local memory",
            "-arg rnadom -arg zero -arg 1": "'in': cannot read 'rnadom'",
            "-arg random:2,1 -arg zero -arg 1": "'in': random takes",
            "-arg uchar:fill:256 -arg zero -arg 1": "'in': 256 is out of range",
            "-arg 99999999999999 -arg zero -arg 1": "'in': .* the device's limit",
            "-arg file:absent -arg zero -arg 1": "'in': cannot read 'absent'",
            "-arg file:short -arg zero -arg 1": "'in': 'short' has 5 bytes",
            "-arg 8 -arg 8 -arg 1 -expect out=short": "'out': 'short' has 5 bytes",
            "-arg 8 -arg 8 -arg 1 -print=by": "'by': -print needs a buffer",
            "-arg 8 -arg 8 -arg 1 -arg 1": "one too many",
            "-arg by=1 -arg 2=1": "'by': it is given twice",
            "-arg other=1": "no argument 'other'",
            "-arg 8 -arg 8 -arg 1 -local=2x2": "as many dimensions",
        }.items():
            with self.subTest(options):
                self.assertRegex(self.analyze(f"-kernel=scale -global=8 {options}", 2), message +
                                 r".*\n  kernel void scale\(global const float\* in, global float\*")

    def test_choosing(self):
        self.assertIn("kernel void mirror(global int* data, local int* copy)", self.analyze("-list"))
        self.assertIn("has several kernels", self.analyze("", 2))
        self.assertIn("has no kernel 'k'", self.analyze("-kernel=k", 2))
        self.assertIn("platform 0 'ioc'", self.analyze(f"{SCALE} -platform=absent", 2))
        self.assertIn("(ioc)", self.analyze(f"{SCALE} -platform=IO -device=0"))

    def test_png_files_as_buffers(self):
        self.write("grey.png", png([[0, 51], [255, 102]], 0))
        self.assert_prints("-kernel=add_one -global=4 -arg file:grey.png -print=0", "1 52 256 103")
        self.analyze("-kernel=scale -global=4 -arg file:grey.png -arg 2x2 -arg 1 -save out=same.png")
        self.analyze("-kernel=scale -global=4 -arg file:same.png -arg 2x2 -arg 1 -expect 1=grey.png")
        self.write("cut.png", png([[0, 51]], 0)[:40])
        self.assertIn("cut short", self.analyze("-kernel=add_one -arg file:cut.png", 2))


class Images(Case):
    program = HERE / "images.cl"

    def test_png_and_samplers(self):
        self.write("in.png", png([[1, 2, 3, 4, 5, 6]], 2))
        options = "-kernel=shift -global=2x1 -arg file:in.png -arg bgra:unorm_int8 -arg by=1 -print=1"
        self.assert_prints(f"{options} -arg clamp -save out=out.png", "6 5 4 255 0 0 0 0")
        self.write("want.png", png([[4, 5, 6, 255, 0, 0, 0, 0]], 6))
        self.analyze(f"{options} -arg clamp -expect out=want.png -expect out=out.png")
        self.assertIn("out[1,0].s0 is 6, expected 0",
                      self.analyze(f"{options} -arg clamp_to_edge -expect out=out.png", 1))
        self.assertIn("must be normalized", self.analyze(f"{options} -arg repeat", 2))

    def test_sixteen_bits_are_kept(self):
        self.write("deep.png", png([[1, 2, 3, 4, 5, 6, 7, 8]] * 2, 6, 16))
        self.assert_prints("-kernel=shift -arg file:deep.png -arg unorm_int16 -arg nearest -arg 0 "
                           "-print=out", "258 772 1286 1800 " * 2)

    def test_shapes_and_raw_files(self):
        self.write("raw", bytes(range(100, 124)))
        self.assert_prints("-kernel=gather -global=1 -arg r:unsigned_int8:2x3x4:file:raw "
                           "-arg unsigned_int32:2x3:ramp -arg unsigned_int16:4:ramp:1 -arg 3 "
                           "-print=out", "123 20 9")


if __name__ == "__main__":
    unittest.main()
