"""The HTML page, in a headless browser."""

import json
import random

from tests import browser
from tests.trace import harness
from tests.trace.harness import SUBJECT

CHOSEN = ".row[aria-selected=true]"
PIXEL = "[...$('#picture canvas').getContext('2d').getImageData({}, {}, 1, 1).data]"

# Source, options, and the type that the second argument of `k` points to.
TYPED = "kernel void k(int n, global real *a) {}"
DOUBT = "#ifdef cl_khr_fp64\n#define real %s\n#else\n#define real float\n#endif\n"
TYPES = [
    ("kernel void k(int n, __global const unsigned int *restrict a) {}", "", "uint"),
    ("void kk(int n, global int *a) {} kernel void k(int n /* , */, constant short4 a[]) {}", "", "short4"),
    ("typedef long wide; typedef wide real;" + TYPED, "", "long"),
    ("typedef global half *p; kernel __attribute__((x(1, 2))) void k(int n, p a) {}", "", "half"),
    (TYPED, "-w -Dreal=double", "double"),
    ("#define J(a, b) a##b\n#define V(t) J(t, 4)\n#define real V(T)\n" + TYPED, '-D T="float"', "float4"),
    ("#if P == 32 && !defined(X)\ntypedef float real;\n#elif P > 32\ntypedef double real;\n#endif\n" + TYPED,
     "-DP=64", "double"),
    ("#ifndef real\n#define real float\n#endif\n" + TYPED, "-Dreal=int", "int"),
    ("#define K(name, t) kernel void name(int n, global t *a) {}\nK(j, int) K(k, uchar)", "", "uchar"),
    (DOUBT % "float" + TYPED, "", "float"),
    (DOUBT % "double" + TYPED, "", None),
    ('#include "unseen.h"\n' + TYPED, "", None),
    ('#include "unseen.h"\n#ifndef real\n#define real float\n#endif\n' + TYPED, "", None),
    ("typedef struct { int x; float real; } real;" + TYPED, "", None),
    ("typedef float real __attribute__((aligned(4))); typedef real real;" + TYPED.replace("real", "void"), "", None),
    ("#define real real real\n" + TYPED, "", None),
]
FIND_TYPES = """%s.map(([source, options]) => {
    const unit = readUnit(source, options, []);
    return agreed(declarationsIn(unit, "k", 1).map(words => resolveType(words, unit.typedefs))) ?? null })"""


class Page(harness.Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.page = cls.enterClassContext(browser.Browser())

    def show(self, *scene, options=()):
        address = self.trace(SUBJECT, *scene, options=options).page.as_uri()
        self.page.requests.clear()
        self.page.open(address)
        self.addCleanup(lambda: self.assertEqual((self.page.errors, set(self.page.requests) - {address}),
                                                 ([], set())))
        return self.page

    def words(self, selector):
        return " ".join(self.page.text(selector).split())

    def test_summary_and_calls(self):
        page = self.show("work")
        self.assertRegex(self.words("#summary table"), r"ramp 1 .* 100\.0%")
        page.type("/withsource\n")
        self.assertIn("clCreateProgramWithSource", self.words(f"#calls {CHOSEN}"))
        self.assertIn('</script><!-- "\\ \ufffd\ufffd é <img src=x', page.text("#details"))
        self.assertEqual(page.run("document.images.length"), 0)

    def test_timeline(self):
        page = self.show("work")
        page.type("3")
        page.press("ArrowRight")
        self.assertRegex(self.words("#details"), "Command: ramp .* queued .* out=buffer#1")
        page.press("ArrowRight")
        page.type("f")
        page.press("ArrowDown")
        self.assertIn("clEnqueue", self.words("#details h2"))
        middle = "[...timelineCanvas.getContext('2d').getImageData(timelineCanvas.width / 2, 47, 1, 1).data]"
        self.assertEqual(page.run(middle)[3], 255)

    def test_objects_and_problems(self):
        page = self.show("problems")
        page.click("#tab-objects")
        self.assertRegex(self.words("#tree"), r"platform#1 ioc.* device#1 .* context#1 .* queue#1 "
                                              r".* program#1 kernel#1 ramp not released")
        page.type("5")
        self.assertRegex(self.words("#problem-list"), "leak .* failed call .* use after release")
        page.press("End")
        page.click("#details .bad a")
        self.assertIn("buffer#2 256 bytes", self.words(f"#tree {CHOSEN}"))
        page.press("ArrowLeft")
        self.assertNotIn("buffer#3", self.words("#tree"))

    def test_buffer_contents(self):
        page = self.show("work", options=["-contents"])
        page.type("6")
        self.assertIn("[0] 3 3.5 4 4.5", self.words("#numbers"))
        self.assertEqual(page.run(PIXEL.format(63, 63)), [255, 255, 255, 255])
        page.press("ArrowDown")
        self.assertEqual(page.text("#numbers .changed"), "-7")

    def test_objects_made_from_host_data(self):
        page = self.show("host-data", options=["-contents"])
        page.type("6")
        self.assertIn("buffer#2 after call", self.words("#snapshot-about"))
        self.assertRegex(self.words("#snapshot-about"), r"clCreateBuffer.* is real ?\*, which is double")
        self.assertEqual([float(each) for each in page.texts("#numbers .cell")[:8]], [i / 3 for i in range(8)])
        self.assertEqual(page.run(PIXEL.format(63, 63))[0], 64)  # a quarter of what it becomes
        page.press("ArrowDown")
        self.assertEqual((page.run("$('#type').value"), page.texts("#numbers .cell")[:3]), ("int", ["0", "1", "2"]))
        page.press("ArrowDown")
        self.assertIn("unknown", self.words("#snapshot-about"))
        self.assertEqual(" ".join(page.texts("#numbers .cell")[:6]), "ff 00 00 00 00 01")
        page.press("ArrowDown")
        self.assertEqual("".join(page.texts("#numbers .cell")), "12345678")

        page.press("ArrowDown")
        self.assertEqual((page.run(PIXEL.format(63, 63))[0], page.text("#changes output")), (255, "4,095 changed"))
        page.press("ArrowDown")
        page.type("nn")
        self.assertEqual((page.text("#changes output"), page.texts(f"#numbers {CHOSEN} > *")[:2]),
                         ("2 of 2", ["[4000]", "-1"]))
        for scheme in ("dark", "light"):
            page.prefer(scheme)
            contrast, text = page.faintest_text()
            self.assertGreaterEqual(contrast, 4.5, text)

        page.type("1")
        page.run("[...document.querySelectorAll('#summary a')].find(each => each.text === 'scale').click()")
        self.assertEqual(len(page.texts("#call-list .row")), 1)
        self.assertIn("clEnqueueNDRangeKernel scale (", self.words("#call-list"))

    def test_types_in_source(self):
        page = self.show("queries")
        self.assertEqual(page.run(FIND_TYPES % json.dumps(TYPES)), [each[2] for each in TYPES])
        chance, words = random.Random(1), "".join(each[0] + "\n" for each in TYPES).split(" ")
        damaged = [(" ".join(chance.choice(words) if chance.random() < 0.2 else word for word in source.split(" ")),
                    options) for source, options, _ in TYPES * 100]
        self.assertEqual(len(page.run(FIND_TYPES % json.dumps(damaged))), len(damaged))

    def test_image_contents(self):
        page = self.show("image", options=["-contents-each=8"])
        page.type("6")
        self.assertIn("the first 8,192 of 16,384 bytes, 64 × 32 × 1", self.words("#snapshot-about"))
        self.assertIn("8 0 200 255 12 0 200 255", self.words("#numbers"))
        self.assertEqual(page.run(PIXEL.format(10, 20)), [200, 80, 40, 255])

    def test_many_calls(self):
        page = self.show("queries", "400000")  # more than a list can hold at its true height
        page.type("2")
        page.press("End")
        self.assertTrue(self.words(f"#calls {CHOSEN}").startswith("400001 "))
        self.assertLess(page.run("document.querySelectorAll('#calls .row').length"), 70)
        page.run("callList.root.scrollTop /= 2")
        page.wait_for("Math.abs(parseInt($('#call-list .row').innerText) - 200000) < 50")

    def test_themes(self):
        paper = "getComputedStyle(document.body).backgroundColor"
        page = self.show("queries")
        page.prefer("dark")
        dark = page.run(paper)
        page.type("t")
        self.assertEqual(page.run(paper), "rgb(255, 255, 255)")
        self.assertNotEqual(dark, page.run(paper))


if __name__ == "__main__":
    harness.skip_unless(browser.find(), browser.NAME)
    harness.main()
