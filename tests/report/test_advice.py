"""-scholar."""

import re
import unittest

from reports import HERE, LOOP, ReportTest, spilling

SOURCE = (HERE / "advice.cl").read_text()


class Advice(ReportTest):
    def test_each_line_gets_its_advice_once_and_no_other(self):
        self.write("t.cl", SOURCE)
        log = self.ioc("t.cl", "-q", "-scholar", "-report", "-simd=sse42,avx2").stdout
        expected = [(number, *found.groups()) for number, line in enumerate(SOURCE.splitlines(), 1)
                    if (found := re.search(r"// ([a-z-]+): (.*)", line))]
        advice = self.report("t.xml").findall("advice")
        given = [each for each in advice if each.get("kind") != "cycles"]
        self.assertEqual([(int(each.get("line")), each.get("kind")) for each in given],
                         [(line, kind) for line, kind, _ in expected])
        for each, (_, _, words) in zip(given, expected):
            self.assertIn(words, each.text)
            self.assertRegex(each.text, f"^{re.escape(each.get('finding'))}(; [^;]+)?$")
        self.assertEqual(re.findall(r"^t\.cl:(\d+):(\d+): Scholar: (.*)", log, re.M),
                         [(each.get("line"), each.get("column"), each.text) for each in advice])

    def test_it_is_silent_unless_asked_and_on_clean_code(self):
        self.write("t.cl", "kernel void k(global float *a) { *a *= 0.1; }")
        self.assertNotIn("Scholar", self.ioc("t.cl", "-report", "-html").stdout)
        self.assertIn("Scholar", self.ioc("t.cl", "-scholar").stdout)
        self.assertEqual(self.ioc("t.cl", "-q", "-scholar", "-bo=-cl-single-precision-constant").stdout, "")
        self.assertEqual(self.ioc("k.cl", "-q", "-scholar", "-simd=all").stdout, "")

    def test_it_never_changes_the_code(self):
        self.write("t.cl", LOOP)
        for options in ("", "-g"):
            common = ["t.cl", "-simd=avx2", "-device=cpu,gpu", "-arch=sm_90,gfx803", f"-bo={options}"]
            self.ioc(*common, "-ir=plain", "-asm=plain.s", "-llvm=plain.ll")
            self.ioc(*common, "-ir=advised", "-asm=advised.s", "-llvm=advised.ll", "-scholar",
                     "-report", "-html")
            for suffix in ("", ".s", ".ll"):
                self.assertEqual(self.bytes(f"plain{suffix}"), self.bytes(f"advised{suffix}"))

    def test_cycles_are_those_of_llvm_mca(self):
        self.write("t.cl", LOOP)
        log = self.ioc("t.cl", "-simd=avx2", "-scholar", "-asm", "-report").stdout
        loop, = self.report("t.xml").iter("loop")
        self.assertRegex(log, rf"t\.cl:4:\d+: Scholar: this loop takes about {loop.get('cycles')} "
                              rf"cycles per iteration on avx2, for {loop.get('work-items')} work-items")
        loops = re.findall(r"^(\.LBB\w+):.*\n((?:[\t#].*\n)*?\tj\w+\t\1\n)",
                           self.text("t.asm"), re.M)
        body = max((body for _, body in loops), key=lambda body: body.count("%ymm"))
        self.assertEqual(int(loop.get("work-items")), 8 * body.count("vfmadd"))
        self.assertEqual(int(loop.get("instructions")), len(re.findall(r"^\t\w", body, re.M)))
        self.write("loop.s", body)
        summary = self.llvm_tool("llvm-mca", "-mtriple=x86_64", "-mcpu=skylake", "-iterations=1000", "loop.s")
        cycles = int(re.search(r"Total Cycles: +(\d+)", summary)[1]) / 1000
        self.assertAlmostEqual(float(loop.get("cycles")), cycles, delta=0.1)

    def test_one_lane_and_aarch64_have_cycles(self):
        self.write("t.cl", LOOP)
        self.assertIn("for 1 work-item at", self.ioc(
            "t.cl", "-scholar", env={"CL_CONFIG_USE_VECTORIZER": "False"}).stdout)
        self.assertIn("per iteration on aarch64", self.ioc("t.cl", "-scholar", "-arch=aarch64").stdout)

    def test_gpus_report_their_spills(self):
        self.write("t.cl", spilling(80))
        self.assertRegex(self.ioc("t.cl", "-q", "-scholar", "-arch=gfx803", "-ir").stdout,
                         r"t\.cl:2:1: Scholar: kernel 'crowded' spills [1-9]\d* bytes .* on gfx803")

    def test_a_syntax_check_gives_it_and_an_object_may_have_imports(self):
        self.write("t.cl", "kernel void k(global int *a) { a[a[get_global_id(0)]] = 1; }")
        self.assertIn("scatter", self.ioc("-cmd=compile", "t.cl", "-scholar").stdout)
        self.write("t.cl", "float f(float); kernel void k(global float *a) { *a = f(*a * 0.1); }")
        self.assertIn("double", self.ioc("-cmd=compile", "t.cl", "-scholar", "-ir").stdout)


if __name__ == "__main__":
    unittest.main()
