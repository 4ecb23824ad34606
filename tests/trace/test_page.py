"""The HTML page, in a headless browser."""

from tests import browser
from tests.trace import harness
from tests.trace.harness import SUBJECT

CHOSEN = ".row[aria-selected=true]"
PIXEL = "[...$('#picture canvas').getContext('2d').getImageData({}, {}, 1, 1).data]"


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

    def test_image_contents(self):
        page = self.show("image", options=["-contents-each=8"])
        page.type("6")
        self.assertIn("the first 8,192 of 16,384 bytes, 64 × 32 × 1", self.words("#snapshot-about"))
        self.assertIn("x 2, y 0 8 0 200 255", self.words("#numbers"))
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
