"""-cmd=compare."""

import collections
import re
import sys
import unittest
from xml.sax.saxutils import escape, quoteattr

from harness import ADD, ROOT
from reports import HERE, LOOP, MARKUP, ReportTest, spilling

sys.path.insert(0, str(ROOT / "tests"))
import browser

DIVIDING = LOOP.replace("x * x + 0.5f", "x * x + 1 / x")


def figures(text):
    """Each row's name, with its two values and whether it is marked."""
    return {name: (before, after, mark == "*") for mark, name, before, after in
            re.findall(r"^  ([ *]) (\S[^%\n]*?) {2,}(\S+) +(\S+)(?:  [-+x][\d.]+%?)?$", text, re.M)}


def stored(kernel, code="", more=""):
    return (f'<report version="1" result="succeeded"><input file={quoteattr(kernel)}/><target name="t">'
            f'<kernel name={quoteattr(kernel)}><resources simd-width={quoteattr(kernel)}/>{more}'
            f'<hot-loop>{escape(code)}</hot-loop></kernel></target></report>')


class Compare(ReportTest):
    def build(self, name, source, *args):
        self.write("t.cl", source)
        self.ioc("t.cl", f"-report={name}.xml", *(args or ["-simd=avx2"]))
        return self.report(f"{name}.xml")

    def compare(self, *args, **more):
        return self.ioc("-cmd=compare", "a.xml", "b.xml", *args, **more).stdout

    def test_an_edit(self):
        reports = self.build("a", ADD + LOOP), self.build("b", "\n" + ADD + DIVIDING)
        text = self.compare()
        self.assertIn("add on avx2: no difference in the figures\n\nchain on avx2\n", text)
        rows = figures(text)
        kernels = [root.find(".//kernel[@name='chain']") for root in reports]
        for prefix, element, name in (("", "resources", "registers"), ("", "resources", "simd-width"),
                                      ("", "resources", "instructions"), ("hot loop: ", "hot-loop", "cycles")):
            before, after = (kernel.find(element).get(name) for kernel in kernels)
            self.assertEqual(rows[prefix + name], (before, after, name != "simd-width"))
        loops = [kernel.find("hot-loop") for kernel in kernels]
        for shown, loop in zip(rows["hot loop: cycles per work-item"], loops):
            self.assertAlmostEqual(float(shown), float(loop.get("cycles")) / int(loop.get("work-items")), delta=1e-3)
        counts = [collections.Counter(line.split()[0] for line in loop.text.splitlines()) for loop in loops]
        self.assertGreater(counts[1]["vdivps"], 0)
        self.assertEqual(rows["vdivps"], ("0", str(counts[1]["vdivps"]), True))
        self.assertEqual(len(re.findall(r" \+ vdivps %", text)), counts[1]["vdivps"])

    def test_the_report_holds_the_listings_hot_loop(self):
        root = self.build("a", DIVIDING, "-simd=avx2", "-hot", "-asm")
        listed = [line.split() for line in re.findall(r"^    (\w[^#\n]*)", self.text("t.asm"), re.M)]
        self.assertEqual([line.split() for line in root.find(".//hot-loop").text.splitlines()], listed)

    def test_an_option_and_a_gpu(self):
        for name, count in (("a", 8), ("b", 96)):
            self.build(name, spilling("N"), "-simd=avx2", "-device=cpu,gpu", "-arch=gfx1030", f"-bo=-DN={count}")
        text = self.compare()
        self.assertIn("Before: a.xml (t.cl with -DN=8)\nAfter:  b.xml (t.cl with -DN=96)\n", text)
        cpu, gpu = map(figures, text.split("crowded on ")[1:])
        self.assertLess(int(cpu["spill-size"][0]), int(cpu["spill-size"][1]))
        self.assertLess(int(gpu["registers"][0]), int(gpu["registers"][1]))

    def test_what_is_paired(self):
        self.build("a", LOOP)
        self.build("b", LOOP.replace("chain", "renamed"), "-simd=sse42")
        self.assertIn("\nchain -> renamed on avx2 -> sse42\n", self.compare())
        self.build("b", ADD + LOOP, "-simd=sse42,avx2")
        self.assertEqual(sorted(self.compare().splitlines()[3:]),
                         ["add on avx2: only in b.xml", "add on sse42: only in b.xml",
                          "chain on avx2: no difference in the figures", "chain on sse42: only in b.xml"])

    def test_loops_that_moved_and_instructions_that_line_up(self):
        loop = '<loop line="{}" cycles="{}" work-items="8"/>'.format
        same = "".join(f"op{i}\t%a\n" for i in range(9))
        self.write("a.xml", stored("k", f"gone\t%a\n{same}last\t%a\n", loop(3, 8) + loop(9, 16)))
        self.write("b.xml", stored("k", f"{same}new\t%b\nlast\t%b\n", loop(5, 4) + loop(9, 48)))
        lines = [" ".join(line.split()) for line in self.compare().splitlines()]
        self.assertIn("* loop at line 3 -> 5: cycles per work-item 1.000 0.500 -50%", lines)
        self.assertIn("* loop at line 9: cycles per work-item 2.000 6.000 x3.0", lines)
        self.assertEqual(lines[-8:], ["- gone %a", "op0 %a op0 %a", "op1 %a op1 %a", "... 5 alike",
                                      "op7 %a op7 %a", "op8 %a op8 %a", "+ new %b", "last %a last %b"])

    def test_loops_whose_lines_cross(self):
        loop = '<loop line="{}" cycles="{}" work-items="1"/>'.format
        self.write("a.xml", stored("k", more=loop(3, 1) + loop(5, 10)))
        self.write("b.xml", stored("k", more=loop(5, 1) + loop(7, 10)))
        self.assertIn("no difference", self.compare())

    def test_a_report_of_the_first_release(self):
        old = HERE / "fixtures/version-1.xml"
        self.write("a.xml", old.read_bytes())
        self.write("b.xml", re.sub(r'spill-size="\d+"', 'spill-size="4242"', old.read_text()))
        self.assertEqual(figures(self.compare())["spill-size"][1:], ("4242", True))

    def test_bad_input(self):
        self.build("a", ADD)
        whole = self.text("a.xml")
        self.ioc("bad.cl", "-report=failed.xml", status=16)
        for contents, message in ((self.text("failed.xml"), "is the report of a build that failed"),
                                  (whole[:-20], "is not a whole report"), (ADD, "is not a whole report"),
                                  ("", "is not a whole report"),
                                  ('<!DOCTYPE report [<!ENTITY a "b">]>' + stored("k"), "is not a whole report"),
                                  (whole.replace('report version="1"', 'report version="2"'), "is a report of a version")):
            self.write("b.xml", contents)
            self.assertIn(f"error: 'b.xml' {message}", self.compare("-html=out.html", status=1))
            self.assertNotIn("out.html", self.new_files())
        self.assertIn("cannot read 'absent'", self.ioc("-cmd=compare", "a.xml", "absent", status=1).stdout)
        for args in ([], ["a.xml"], ["a.xml"] * 3, ["a.xml", "a.xml", "-ir"]):
            self.refuses(["-cmd=compare", *args], "-cmd=compare takes two files")
        self.refuses(["-cmd=compare", "a.xml", "b.xml", "-html=a.xml"], "would overwrite the input")

    @unittest.skipUnless(browser.find(), f"needs {browser.NAME}")
    def test_the_page(self):
        self.build("a", ADD + LOOP)
        self.build("b", ADD + DIVIDING)
        rows = figures(self.compare())
        self.assertEqual(self.compare("-html", "-q"), "")
        self.write("a.xml", stored(MARKUP, f"old\t{MARKUP}\n"))
        self.write("b.xml", stored(MARKUP + "2", f"{MARKUP}\n"))
        self.compare("-html=markup.html")
        with browser.Browser() as page:
            def all_of(selector, value):
                return page.run(f"[...document.querySelectorAll('{selector}')].map(each => {value})")

            page.open((self.folder / "b_compared.html").as_uri())
            cells = all_of(".figures tbody tr", "[...each.cells].map(cell => cell.innerText).concat(each.className)")
            self.assertEqual({name: (before, after, kind == "differs") for name, before, after, _, kind in cells}, rows)
            self.assertIn("vdivps", "".join(all_of("ins", "each.innerText")))
            self.assertRegex(page.text("nav"), r"add on avx2\s+no difference")
            self.assertEqual(all_of("nav a", "document.querySelector(each.hash + ' h2').innerText"), ["chain on avx2"])
            self.assertEqual(all_of("main, td", "each.scrollWidth > each.clientWidth").count(True), 0)
            page.open((self.folder / "markup.html").as_uri())
            self.assertEqual(all_of("ins, del", "each.textContent"), [f"old {MARKUP}", MARKUP])
            self.assertEqual(all_of("img, script", "each.tagName"), [])
            self.assertEqual(page.errors, [])


if __name__ == "__main__":
    unittest.main()
