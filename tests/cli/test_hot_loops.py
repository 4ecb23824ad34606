"""CPU listings open on each kernel's plan and hot loop, and say what the rest is for."""

import re
import unittest

from harness import ADD, ROOT, IocTest

TWO_LOOPS = """\
kernel void two_loops(global float *a, int n)
{
    float x = a[get_global_id(0)];
    _Pragma("nounroll") for (int i = 0; i < n; i++)
        x = sqrt(x) + x / 3 + x * x * x;
    _Pragma("nounroll") for (int i = 0; i < n; i++) {
        x += 1;
        _Pragma("nounroll") for (int k = 0; k < n; k++)
            x = x * x + 0.5f;
    }
    a[get_global_id(0)] = x;
}
"""
STENCIL = """\
kernel void stencil(global float *out, global const float *in, int n)
{
    int i = get_global_id(0);
    out[i] = in[max(i - 1, 0)] + in[min(i + 1, n - 1)];
}
"""
# The weight is needed only after the branches of read_imagef, and `across` is the same on each trip.
MOVED = """\
kernel void resample(read_only image2d_t in, global float *out, int n)
{
    float x = out[get_global_id(0)], sum = 0;
    for (int i = 0; i < n; i++) {
        float across = sqrt(x);
        float weight = across / (x - i);
        float pixel = read_imagef(in, (int2)(i, (int)x)).x;
        sum += pixel * weight;
    }
    out[get_global_id(0)] = sum;
}
"""


def statements(text):
    """The instructions of assembly, or of a copy of it, without comments or layout."""
    return [" ".join(line.split()) for line in re.findall(r"^(?:\t|#? {4,})([a-z][^#\n]*)", text, re.M)]


def hot_loop(listing):
    """The heading of the first, and its lines."""
    return re.search(r"^[#;] (Hot loop.*)\n((?:.+\n)+)", listing, re.M).groups()


def lines_of(listing, pattern):
    """The source lines that instructions which match are given to, in the kernel's own functions."""
    found, line = set(), None
    for text in re.split(r"^(?:define .*@)?__ioc_", listing, flags=re.M)[0].splitlines():
        if quote := re.match(r"[#;] t\.cl:(\d+): ", text):
            line = int(quote[1])
        elif re.match(rf"\s+.*{pattern}", text):
            found.add(None if text.endswith("(no line)") else line)
    return found


class HotLoops(IocTest):
    def listing(self, source, *args, form="asm", simd="avx2", **more):
        self.write("t.cl", source)
        target = "-arch=aarch64" if simd == "aarch64" else f"-simd={simd}"
        return self.ioc("t.cl", target, f"-{form}=-", *args, **more).stdout

    def test_opens_on_the_plan_and_the_hot_loop(self):
        for form, simd, addition in (("asm", "avx2", r"vaddps .*%ymm"), ("asm", "aarch64", r"fadd .*\.4s"),
                                     ("llvm", "avx2", r"fadd <8 x float>")):
            listing = self.listing(ADD, form=form, simd=simd)
            first = "".join(listing.splitlines(True)[:80])
            self.assertRegex(first, r"Kernel add: (\d) lanes, \d+ work-items a pass.*\n"
                                    r". +add.vector: most launches\n.*\n"
                                    r". +add.one_lane: the fallback, for .*rows under \d work-items")
            self.assertRegex(first, rf"Hot loop, over work-items.*\n(?:.+\n)+.*{addition}.* t\.cl:4\n"
                                    r"(?:.+\n)+. +t\.cl:4: c\[i\] = a\[i\] \+ b\[i\];\n\n")

    def test_the_copy_is_the_loop_in_the_code(self):
        listing = self.listing(TWO_LOOPS)
        heading, copy = hot_loop(listing)
        label = re.match(r"# +(\.LBB\w+_main_loop):", copy)[1]
        body = re.search(rf"^{label}:.*\n((?:[\t#].*\n)*?\tj\w+\t{label}\n)", listing, re.M)[1]
        self.assertEqual(statements(copy), statements(body))
        self.assertRegex(heading, rf"^Hot loop, at t\.cl:8: {len(statements(body))} instructions for "
                                  rf"{8 * body.count('vfmadd')} work-items, about [\d.]+ cycles$")
        self.assertIn("at t.cl:8:", hot_loop(self.listing(TWO_LOOPS, form="llvm"))[0])

    def test_each_kernel_has_its_usual_form_first(self):
        source = ADD + "".join(STENCIL.replace("stencil", f"add{i}") for i in range(2))
        wanted = [each for name in ("add", "add0", "add1")
                  for each in (name, f"{name}.vector", f"{name}.one_lane")]
        for form, pattern in (("asm", r"^# Kernel (\w+)|^([\w.]+):.*# @"),
                              ("llvm", r"^; Kernel (\w+)|^define .*? @([\w.]+)")):
            found = re.findall(pattern, self.listing(source, form=form), re.M)
            self.assertEqual(["".join(each) for each in found], wanted)

    def test_plans_of_other_shapes(self):
        for name, plan in (("matmul_tiled", r"\.bundle: most launches, \d groups at a time"),
                           ("sum_in_place", r"\.overlapping\.vector: only if buffers overlap"),
                           ("gemv", r"\.one_lane: the fallback.*times it as faster"),
                           ("own_histogram", r": not vectorized\n.*one work-item at a time, since ")):
            listing = self.listing((ROOT / f"bench/kernels/{name}.cl").read_text(), "-hot")
            self.assertRegex(listing, name + plan)
            items = re.search(r"(\d+) work-items a pass|not vectorized", listing)[1] or "1"
            self.assertIn(f" for {items} work-item", hot_loop(listing)[0])

    def test_blocks_are_named_for_their_use(self):
        def names(listing, pattern):
            found, name = set(), None
            for line in listing.splitlines():
                if label := re.match(r"(?:\.LBB\d+_\d+_)?([a-z_]+)[\w.]*:", line):
                    name = label[1].removesuffix("_loop")
                elif re.match(rf"\s.*{pattern}", line):
                    found.add(name)
            return found

        for form, vector, masked, scalar in (("asm", "vaddps", "vmaskmovps", "vaddss"),
                                             ("llvm", "fadd <8", "call.*masked.store", "fadd float")):
            listing = self.listing(ADD, form=form, env={"IOC_SCHEDULE": "parts=2"})
            self.assertEqual(names(listing, vector), {"main", "tail"})
            self.assertEqual(names(listing, masked), {"tail"})
            self.assertEqual(names(listing, scalar), {"fallback"})
            self.assertRegex(listing, r"\n(\.LBB\w+_)?main_loop")
            self.assertEqual(names(self.listing(STENCIL, form=form), vector), {"main", "rest", "edge"})

    def test_hot_gives_the_loops_alone(self):
        whole = self.listing(TWO_LOOPS)
        hot = self.ioc("t.cl", "-simd=avx2", "-hot").stdout
        self.assertEqual(re.findall(r"Hot loop, at t\.cl:(\d+)", hot), ["8", "4"])
        self.assertEqual(statements(hot_loop(hot)[1].split("\n#\n")[0]), statements(hot_loop(whole)[1]))
        self.assertEqual(sum(map(int, re.findall(r"(\d+) instructions", hot))), len(statements(hot)))
        self.ioc("t.cl", "-simd=avx2", "-hot", "-asm", "-llvm", "-html")
        self.assertEqual(self.text("t.asm"), hot)
        self.assertIn("llvm.sqrt.v8f32", self.text("t.ll"))
        self.assertNotIn("define ", self.text("t.ll"))
        self.assertIn("_fallback_loop:", self.text("t.html"))

    def test_a_long_loop_is_cut_but_for_hot(self):
        source = ADD.replace("c[i] =", "float x = a[i];\n" + "x = x * x + 1;\n" * 300 + "c[i] = x +")
        copy = hot_loop(self.listing(source))[1]
        left = int(re.search(r"and (\d+) more, which -hot shows", copy)[1])
        self.assertEqual(len(statements(copy)) + left, len(statements(self.listing(source, "-hot"))))

    def test_rare_paths_are_left_out_and_the_longest_is_timed(self):
        source = ADD.replace("c[i] = a[i] + b[i]", "c[i] = sin(a[i])")
        heading, copy = hot_loop(self.listing(source))
        self.assertIn("cycles", heading)
        self.assertNotIn("call", copy)
        self.assertIn("more on rare paths", copy)
        self.assertRegex(self.listing(source, "-hot"), r"_rare(_loop)?:\n(?: .*\n)* +call")
        heat = (ROOT / "bench/kernels/heat3d.cl").read_text()
        heading = hot_loop(self.listing(heat, env={"IOC_SCHEDULE": "parts=1"}))[0]
        size, path = map(int, re.search(r"(\d+) instructions.*path of (\d+)", heading).groups())
        self.assertGreater(path, size - 8)

    def test_hot_is_refused_where_it_cannot_work(self):
        self.ioc("k.cl", "-ir")
        self.refuses(["k.cl", "-hot", "-arch=sm_90"], "-hot is only for the CPU")
        self.refuses(["k.cl", "-hot", "-cmd=compile", "-llvm"], "-hot needs a build")
        self.refuses(["k.ir", "-hot"], "-hot needs its source")

    def test_hot_takes_several_inputs(self):
        self.write("t.cl", STENCIL)
        output = self.ioc("k.cl", "t.cl", "-hot").stdout
        self.assertEqual(re.findall(r"^# Kernel (\w+)", output, re.M), ["add", "stencil"])

    def test_registers_are_those_of_the_main_code(self):
        for simd, vector, scalar, most in (("avx512", r"%[xyz]mm(\d+)", r"%[re](\d+|[a-d]x|[sd]i|bp)", 32),
                                           ("aarch64", r"\b[vqds](\d+)", r"\b[xw](\d+)", 32)):
            listing = self.listing(ADD, "-report", simd=simd)
            code = "\n".join(statements(hot_loop(listing)[1]))
            counts = [len(set(re.findall(pattern, code))) for pattern in (vector, scalar)]
            self.assertIn(f"registers: {counts[0]} of {most} vector, {counts[1]} scalar\n", listing)
            self.assertIn(f' registers="{counts[0]}" scalar-registers="{counts[1]}"', self.text("t.xml"))

    def test_moved_instructions_keep_their_lines(self):
        for form, root, division in (("asm", "vsqrtps", "vdivps"), ("llvm", r"call.*sqrt\.v8", "fdiv <8")):
            listing = self.listing(MOVED, form=form)
            self.assertEqual(lines_of(listing, root), {5})
            self.assertEqual(lines_of(listing, division), {6})

    def test_an_instruction_with_no_position_says_so(self):
        listing = self.listing(MOVED)
        self.assertIn(None, lines_of(listing, "Reload"))
        self.assertRegex(hot_loop(listing)[1], r"# \(no line\)")
        self.assertIn(None, lines_of(self.listing(MOVED, form="llvm"), " = "))

    def test_without_source_positions(self):
        self.write("t.cl", TWO_LOOPS)
        self.ioc("t.cl", "-spirv64=t.spv")
        for form, step in (("asm", r"vfmadd\w+ps"), ("llvm", r"fm\w+\.v8f32")):
            listing = self.ioc("t.spv", "-simd=avx2", f"-{form}=-", "-report").stdout
            self.assertRegex(hot_loop(listing)[1], step)
            self.assertNotIn("sqrt", hot_loop(listing)[1])
            self.assertNotIn("(no line)", listing)

    def test_headers_of_one_name_are_told_apart(self):
        for folder, body in (("a", "x * x"), ("b", "x / 3")):
            self.write(f"{folder}/h.h", f"float {folder}_part(float x) {{ return {body}; }}\n")
        source = '#include "a/h.h"\n#include "b/h.h"\n' + ADD.replace("a[i] + b[i]", "b_part(a_part(a[i]))")
        self.assertRegex(self.listing(source, "-hot"), r"vmulps .*# a/h\.h:1\n(?:.*\n)* +vdivps .*# b/h\.h:1\n")

    def test_a_debug_build_has_no_hot_loop(self):
        self.assertRegex(self.listing(ADD, "-hot", "-bo=-g -cl-opt-disable"),
                         r"registers: [1-9].*\n# +no hot loop\n$")

    def test_the_ir_is_still_a_module(self):
        for options in ("", "-g", "-cl-opt-disable", "-g -cl-opt-disable"):
            self.write("t.ll", self.listing(MOVED + STENCIL, f"-bo={options}", form="llvm").split("\n", 1)[1])
            self.llvm_tool("llvm-as", "t.ll")


if __name__ == "__main__":
    unittest.main()
