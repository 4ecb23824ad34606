"""Machine code for Intel GPUs, checked by Intel's own tools."""

import re

from intel import IntelTest, main

import kernels
import library
from harness import ROOT

PLATFORMS = {"skl": "9", "tgllp": "12p1"}
DOUBLES = "kernel void k(global double *a) { a[0] *= a[1]; }\n"
RESOURCES = """
kernel __attribute__((reqd_work_group_size(32, 2, 1))) void shares(global int *a) {
    local int tile[256];
    tile[a[get_global_id(0)]] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = tile[a[1]];
}
kernel void keeps(global int *a, int n) {
    int table[600];
    for (int i = 0; i < n; i++)
        table[a[i]] = i;
    a[get_global_id(0)] = table[a[get_global_id(0)]];
}
kernel void spills(global float16 *a, int n) {
    float16 v[9];
    a += get_global_id(0);
    #pragma unroll
    for (int i = 0; i < 9; i++)
        v[i] = a[i];
    while (n--)
        #pragma unroll
        for (int i = 0; i < 9; i++)
            v[i] *= v[(i + 1) % 9];
    #pragma unroll
    for (int i = 0; i < 9; i++)
        a[i] = v[i];
}
"""


def figures(log, kernel):
    lines = re.search(rf"^{kernel} info:\n((?:\t.*\n)+)", log, re.M)[1]
    return {label: int(value) for label, value in re.findall(r"\t(.*): (\d+)", lines)}


class Code(IntelTest):
    def check_all(self, arch, files):
        program, names = kernels.joined(files)
        self.build(self.write("all.cl", program), "-bo=-w", "-ir=all.bin", arch=arch)
        self.assertCountEqual(self.validate("all.bin"), names)
        code = self.code("all.bin")
        for name in names:
            self.write("kernel", code[name])
            assembly = self.tool("iga64", "-d", f"-p={PLATFORMS[arch]}", "kernel")
            self.assertIn("EOT", assembly, name)
            self.assertNotIn("illegal", assembly, name)

    def test_benchmarks_and_cases_on_skl(self):
        self.check_all("skl", kernels.FILES)

    def test_benchmarks_and_cases_on_tgllp(self):
        self.check_all("tgllp", kernels.FILES)

    def test_library(self):
        source, count = library.source(every=1000)
        self.assertGreater(count, 300)
        self.build(self.write("t.cl", source), "-bo=-w", "-ir=out")
        self.assertEqual(len(self.validate("out")), source.count("kernel void"))

    def test_printf_and_struct_argument(self):
        self.write("t.cl", """typedef struct { char c; float4 v; } S;
            kernel void k(S s) { printf("%s %c %v4hlf\\n", "needle", s.c, s.v); }""")
        self.build("t.cl", "-ir=out")
        self.assertEqual(self.validate("out"), ["k"])
        self.assertIn(b"printf_buffer", self.bytes("out"))
        self.assertIn("argument 0: S s (value, 32 bytes)", self.ioc("-cmd=info", "-binary=out").stdout)

    def test_pipes(self):
        self.write("t.cl", """typedef struct { float a, b, c; } packet;
            kernel void move(read_only pipe packet from, write_only pipe packet to, global uint *n) {
                packet x;
                reserve_id_t own = work_group_reserve_write_pipe(to, get_local_size(0));
                if (read_pipe(from, &x) == 0 && is_valid_reserve_id(own))
                    write_pipe(to, own, get_local_id(0), &x);
                work_group_commit_write_pipe(to, own);
                *n = get_pipe_num_packets(from) + get_pipe_num_packets(to); }""")
        self.ioc("-cmd=compile", "t.cl", "-bo=-cl-std=CL2.0", "-spirv64=t.spv")
        for source, arch in ("t.cl", "bdw"), ("t.cl", "icllp"), ("t.spv", "skl"):
            with self.subTest(arch):
                log = self.build(source, "-bo=-cl-std=CL2.0", "-ir=out", arch=arch).stdout
                if "cannot build pipe arguments" in log:
                    self.assertIn("OpReservedWritePipe", self.spirv("out", 64))
                else:
                    self.assertEqual(self.validate("out"), ["move"])
                    self.assertEqual(self.bytes("out").count(b" is_pipe:"), 2)
        for source in "t.cl", "t.spv":
            log = self.build(source, "-bo=-cl-std=CL2.0", "-ir=none", arch="tgllp", status=16).stdout
            self.assertIn("does not support pipes", log)

    def test_every_architecture(self):
        archs = re.findall(r"^ *(\S+) +.*(?:Gen\d+|Xe[-\w]+),", self.ioc("-arch=list").stdout, re.M)
        self.assertGreaterEqual(len(archs), 26)
        for arch in archs:
            with self.subTest(arch):
                if "the output is SPIR-V" in self.build("k.cl", "-ir=out", arch=arch).stdout:
                    self.assertNotIn(arch, ("tgllp", "acm-g10", "pvc"))
                    self.tool("spirv-val", "out")
                    continue
                self.assertEqual(self.validate("out"), ["add"])
                info = self.ioc("-cmd=info", "-binary=out", "-asm=listing").stdout
                self.assertIn(f"Slice {arch}:", info)
                self.assertIn("EOT", self.text("listing"))

    def test_doubles_are_emulated_only_where_they_must_be(self):
        self.write("t.cl", DOUBLES)
        self.build("t.cl", "-asm=listing")
        self.assertRegex(self.text("listing"), r"mul .*:df")
        self.assertIn("tgllp emulates", self.build("t.cl", "-asm=listing", arch="tgllp").stdout)
        self.assertNotRegex(self.text("listing"), r"mul .*:df")

        self.write("t.cl", f"#ifdef cl_khr_fp64\n{DOUBLES}#else\nkernel void single() {{}}\n#endif\n")
        self.assertNotIn("emulates", self.build("t.cl", "-ir=out", arch="tgllp").stdout)
        self.assertEqual(self.validate("out"), ["single"])

    def test_resources(self):
        log = self.build(self.write("t.cl", RESOURCES), "-ir=out").stdout
        shares, keeps, spills = (figures(log, name) for name in ("shares", "keeps", "spills"))
        spill, private = "Amount of spill memory used by the kernel", "Minimum amount of private memory"
        self.assertEqual((shares["Local memory size"], shares["Maximum work-group size"]), (1024, 64))
        self.assertEqual((shares[private], shares[spill], shares["Registers allotted"]), (0, 0, 128))
        self.assertEqual((keeps[private], keeps[spill]), (2400, 0))
        self.assertEqual((spills[private], spills["SIMD width"]), (0, 8))
        self.assertGreater(spills[spill], 0)

    def test_listing_is_the_binary_with_source_lines(self):
        self.write("h.h", "float wave(float x) {\n    return native_cos(x);\n}\n")
        self.write("t.cl", """#include "h.h"
            constant float table[] = {1, 2, 3};
            kernel void first(global float *a) {
                a[get_global_id(0)] = wave(a[get_global_id(0)]);
            }
            kernel void second(global float *a, int i) {
                a[0] = native_sqrt(table[i]);
            }""")
        for arch, platform in PLATFORMS.items():
            self.build("t.cl", "-ir=out", "-asm=listing", arch=arch)
            listing = self.text("listing")
            self.assertRegex(listing, r"// h.h:2: return native_cos\(x\);\n(/\*.*\n)*/\*.*math.cos")
            self.assertRegex(listing, r"// t.cl:7: a\[0\] = .*\n(/\*.*\n)*/\*.*math.sqt")
            self.write("kernel", self.code("out")["second"])
            for line in self.tool("iga64", "-d", f"-p={platform}", "-Xprint-pc", "kernel").split("\n"):
                self.assertIn(line.rstrip(), listing)

    def test_same_bytes_anywhere(self):
        self.build("k.cl", "-ir=plain")
        self.write("elsewhere/other.cl", self.text("k.cl"))
        self.build("other.cl", "-ir=../listed", "-asm=listing", cwd="elsewhere",
                   env={"IGC_ForceOCLSIMDWidth": "8", "TMPDIR": "."})
        self.assertEqual(self.bytes("plain"), self.bytes("listed"))
        self.assertEqual({path.name for path in (self.folder / "elsewhere").iterdir()},
                         {"other.cl", "listing"})

    def test_build_options(self):
        for options in ("-g", "-cl-opt-disable", "-cl-fast-relaxed-math"):
            with self.subTest(options):
                self.build(ROOT / "bench/kernels/black_scholes.cl", f"-bo={options}", "-ir=out")
                self.assertEqual(self.validate("out"), ["black_scholes"])
                self.assertIn(options.encode(), self.bytes("out"))

    def test_no_kernels(self):
        self.build(self.write("t.cl", "int f(void) { return 1; }\n"), "-ir=out")
        self.assertEqual(self.validate("out"), [])

    def test_undefined_overload(self):
        self.write("t.cl", "__attribute__((overloadable)) int f(int);\n"
                           "kernel void k(global int *a) { *a = f(*a); }\n")
        self.assertRegex(self.build("t.cl", status=16).stdout, "t.cl:2:.*undefined function 'f'")


if __name__ == "__main__":
    main()
