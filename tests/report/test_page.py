"""-html, in a browser."""

import json
import re
import shutil
import sys
import unittest

from harness import ROOT
from reports import LOOP, MARKUP, ReportTest

sys.path.insert(0, str(ROOT / "tests"))
import browser

SOURCE = '#include "scale.h"\n' + LOOP + """\
kernel void other(global float *a, global const int *index)
{
    a[get_global_id(0)] = scale(a[index[get_global_id(0)]]);
}
"""
HEADER = "float scale(float x)\n{\n    return x * 3.0f;\n}\n"
THREE = "".join(f"""kernel void {name}(global float *a, global const int *index)
{{
    size_t i = get_global_id(0);
    a[i] = a[index[i]];
}}
""" + "\n" * 95 for name in ("first", "second", "third"))
LOOP_BODY, GATHER = 6, 11
HAS_INTEL = shutil.which("ocloc") and shutil.which("iga64")


class Page(ReportTest):
    @classmethod
    def setUpClass(cls):
        cls.page = cls.enterClassContext(browser.Browser(1920, 800))

    def open(self, source, *options, name="t.cl"):
        self.write("scale.h", HEADER)
        self.write(name, source)
        self.ioc(name, "-html=t.html", *options)
        self.page.errors.clear()
        self.page.requests.clear()
        address = (self.folder / "t.html").as_uri()
        self.page.open(address)
        self.assertEqual([each for each in self.page.requests if not each.startswith(("data:", address))], [])
        self.addCleanup(lambda: self.assertEqual(self.page.errors, []))

    def pane(self, title):
        return "#" + self.page.run(f"panes.find(pane => pane.title === {json.dumps(title)}).id")

    def texts(self, selector):
        return self.page.texts(selector)

    def place(self):
        return self.page.run("[chosen.kernel.name, chosen.place?.line ?? 0]")

    def show_all_panes(self):
        self.page.run("document.querySelectorAll('#toggles [aria-pressed=false]').forEach(each => each.click())")
        self.page.settle()

    def lit(self, title):
        return "\n".join(self.texts(f"{self.pane(title)} .lit .text"))

    def click_text(self, title, words):
        row = self.page.run(f"""[...document.querySelectorAll("{self.pane(title)} .row")]
            .find(row => row.textContent.includes({json.dumps(words)})).id""")
        self.page.click(f"#{row} .gutter")

    def test_lines_are_linked_and_graphs_have_the_loop_for_every_target(self):
        self.open(SOURCE, "-simd=sse42,avx2", "-device=cpu,gpu",
                  f"-arch=aarch64,sm_90,gfx803{',skl' if HAS_INTEL else ''}")
        products = {"Portable IR": "fmuladd", "sse42 IR": "fmul", "sse42": "mulps", "avx2": "vfmadd",
                    "aarch64": "fmla", "sm_90 PTX": "fma.rn", "gfx803": "v_",
                    "sm_90 IR": "float", "gfx803 IR": "float"}
        products |= {"skl": "mad", "skl IR": "float"} if HAS_INTEL else {}
        if "nvdisasm" not in self.texts("#remarks")[0] and shutil.which("ptxas"):
            products["sm_90 SASS"] = "FFMA"
        self.show_all_panes()
        for title, instruction in products.items():
            with self.subTest(title):
                self.click_text("Source", "x = x * x")
                self.assertIn(instruction, self.lit(title))
                self.assertTrue(self.texts(f"{self.pane(title)} .lit .operation"))
                self.page.run("choose(undefined)")
                self.assertEqual(self.lit("Source"), "")
                self.page.click(f"{self.pane(title)} .row[aria-selected=true] .gutter")
                self.assertEqual(self.lit("Source").strip(), "x = x * x + 0.5f;")
                self.assertEqual(self.page.run("graphPane.source.title"), title)
                self.assertTrue(self.texts(".edge.back") and self.texts(".block.lit"))
                self.assertEqual(self.page.run("""graphPane.blocks.slice(1).filter(block =>
                    !graphPane.blocks.some(other => other.next.includes(block))).map(block => block.name)"""), [])
                self.assertFalse(self.page.run("""graphPane.graph.nodes.some((a, i, all) => all.slice(0, i)
                    .some(b => a.y === b.y && Math.abs(a.x - b.x) < BLOCK.width))"""))

    def test_keyboard_kernels_files_advice_and_themes(self):
        self.open(SOURCE, "-simd=avx2")
        page = self.page
        self.assertEqual(self.texts("#kernel option"), ["chain", "other"])
        self.assertEqual(self.texts("#resources tbody tr > *")[:2], ["avx2", "8"])
        while not page.run("document.activeElement === sourcePane.scroller"):
            page.press("Tab")
        page.press("Home")
        while page.run("chosen.place?.line") != LOOP_BODY:
            page.press("ArrowDown")
        self.assertIn("vfmadd", self.lit("avx2"))

        page.press("]")
        self.assertIn("gather", page.text("#remarks"))
        page.press("[")
        self.assertNotIn("gather", page.text("#remarks"))
        page.type("aa")
        self.assertEqual(page.run("[$('#kernel').value, chosen.place.line]"), ["other", GATHER])
        self.assertIn("vgather", self.lit("avx2"))
        self.assertIn("loaded from memory", " ".join(self.texts(".row.remark .text")))

        page.press("/")
        page.type("3.0f\n")
        self.assertEqual(page.run("chosen.place.file"), "scale.h")
        self.assertIn("vmulps", self.lit("avx2"))

        page.run("graphPane.scroller.focus()")
        page.press("Home")
        self.assertIn("other.vector:", self.texts(f"{self.pane('avx2')} .in-block")[0])

        colours = []
        for scheme in ("light", "dark"):
            page.prefer(scheme)
            colours.append(page.run("getComputedStyle(document.body).backgroundColor"))
        page.click("#theme")
        self.assertNotEqual(*colours)
        self.assertEqual(page.run("getComputedStyle(document.body).backgroundColor"), colours[0])

    def test_keys_go_on_from_the_picked_kernel_and_a_reload_keeps_it(self):
        self.open(THREE, "-simd=avx2")
        page = self.page
        for keys, line in ((["ArrowDown"], 102), ("a", 104), ([*"/size_t", "Enter", "Escape"], 103)):
            page.select("#kernel", "third")
            page.press("ArrowDown")
            page.select("#kernel", "second")
            for key in keys:
                page.press(key)
            self.assertEqual(self.place(), ["second", line])
        page.run("$('#kernel').focus()")  # keys work while the menu has the focus
        page.press("]")
        page.run("$('#kernel').focus()")
        page.press("a")
        self.assertEqual(self.place(), ["third", 204])

        page.click("#toggles [aria-pressed=false]")
        shown = self.texts("#toggles [aria-pressed=true]")
        page.wait_for("location.hash.includes('panes')")
        page.reload()
        self.assertEqual((self.place(), self.texts("#toggles [aria-pressed=true]")), (["third", 204], shown))

    def test_find_and_widening(self):
        self.open(THREE, "-simd=avx2")
        page = self.page
        page.press("f", "Control")
        page.type("size_t")
        self.assertEqual((page.text("#find output"), self.texts(".match")), ("3 found", ["size_t"]))
        page.type("\n\n\n")
        page.press("Enter", "Shift")
        self.assertEqual((page.text("#find output"), self.place()), ("2 of 3", ["second", 103]))
        page.type("x")
        self.assertEqual(page.text("#find output"), "Not in Source")

        page.press("Escape")
        page.type("a")
        height = "$('.source [aria-selected=true]').getBoundingClientRect().top"
        before = page.run(height)
        for _ in range(2):
            page.press("w")
            page.settle()
            self.assertEqual((page.run(height), self.place()), (before, ["second", 104]))
        page.press("ArrowUp")
        self.assertEqual(self.place(), ["second", 103])

    def test_four_targets_are_readable(self):
        self.addCleanup(self.page.resize, 1920, 800)
        self.page.resize(1280, 800)
        self.open(SOURCE, "-simd=avx2,avx512", "-device=cpu,gpu", "-arch=sm_90,gfx1030")
        self.assertEqual(self.texts("#toggles [aria-pressed=true]"), ["Source", "avx2", "avx512"])
        self.assertGreater(self.page.run("Math.min(...shownPanes().map(pane => pane.columns))"), 45)
        for scheme in ("light", "dark"):
            self.page.prefer(scheme)
            self.click_text("Source", "x = x * x")
            self.assertTrue(self.texts(".idle"))
            contrast, text = self.page.faintest_text()
            self.assertGreaterEqual(contrast, 4.5, text)

        self.show_all_panes()
        self.assertTrue(self.texts(".machine .break") and self.texts(".ir .break"))
        self.assertEqual(self.page.run("""[...document.querySelectorAll(":is(.ir, .machine) .row")].filter(row =>
            [...row.lastChild.childNodes].some(node => {
                const range = new Range(), room = row.getBoundingClientRect();
                range.selectNode(node);
                const box = range.getBoundingClientRect();
                return node.className !== "comment" && node.textContent.trim() &&
                       (box.right > room.right || box.bottom > room.bottom + 1);
            })).map(row => row.textContent)"""), [])

    def test_the_table_counts_work_items_as_the_loops_do(self):
        self.open("kernel void k(global float *a, global const float *b, int n)\n{\n"
                  "    size_t x = get_global_id(0), y = get_global_id(1);\n    float sum = 0;\n"
                  "    for (int i = 0; i < n; i++)\n        sum += b[y * n + i] * b[i * n + x];\n"
                  "    a[y * n + x] = sum;\n}\n", "-simd=avx512")
        said = set(re.findall(r"for (\d+) work-items?", self.page.text("#remarks")))
        cell = self.texts("#resources tbody tr > *")[self.texts("#resources thead th").index("Items a pass")]
        self.assertEqual(set(cell.split(", ")), said)

    def test_two_headers_of_one_name(self):
        for folder in ("one", "two"):
            (self.folder / "a-folder-with-a-long-name" / folder).mkdir(parents=True)
            self.write(f"a-folder-with-a-long-name/{folder}/util.h",
                       f"float {folder}(float x)\n{{\n    return x * x;\n}}\n" + "\n" * 80)
        self.open('#include "one/util.h"\n#include "two/util.h"\nkernel void k(global float *a)\n{\n'
                  "    a[0] = one(a[0]);\n    a[9] = two(a[9]);\n}\n" + "\n" * 80,
                  "-simd=avx2", "-bo=-Ia-folder-with-a-long-name")
        page, label = self.page, "sourcePane.picker.selectedOptions[0].text"
        self.assertEqual(self.texts(".source option"), ["t.cl", "one/util.h", "two/util.h"])
        for folder in ("one", "two"):
            page.select(".source select", f"a-folder-with-a-long-name/{folder}/util.h")
            page.press("ArrowDown")
            page.press("ArrowDown")
            self.assertEqual(page.run(label), f"{folder}/util.h")
            self.assertIn("vmul", self.lit("avx2"))
        page.run("sourcePane.scroller.scrollTop = 0")
        page.settle()
        self.assertEqual(page.run(label), "t.cl")

    def test_markup_and_bad_bytes_stay_text(self):
        source = (f'#warning {MARKUP}\nkernel void \u00e9(global int *a)\n{{\n'
                  f'    printf("{MARKUP[:-7]}%d", *a); // {MARKUP} ').encode() + b"\xff\xc0\xaf\x1b\n}\n"
        self.open(source, "-simd=avx2", name="<b>&.cl")
        self.text("t.html")
        self.click_text("Source", "printf")
        self.assertTrue(self.lit("Source").endswith(f"// {MARKUP} \ufffd\ufffd\ufffd "))
        self.show_all_panes()
        self.assertIn("call", self.lit("Portable IR"))
        self.assertIn("call", self.lit("avx2"))
        self.assertIn(MARKUP, self.texts("#remarks")[0])
        self.assertEqual(self.page.run("[document.title, document.images.length]"), ["<b>&.cl", 0])

    def test_a_large_program_has_all_its_code_and_few_rows(self):
        body = "".join(f"    a[get_global_id(0) + {i}] *= {i}.5f;\n" for i in range(100))
        self.open("\n" * 20000 + "".join(f"kernel void k{i}(global float *a)\n{{\n{body}}}\n" for i in range(6)),
                  "-simd=avx2")
        self.assertRegex(self.text("t.html"), r"\.L1_BB", "a second batch, whose labels differ")
        self.page.press("[")
        self.page.run("sourcePane.scroller.focus()")
        self.page.press("End")
        self.page.press("PageUp")
        self.assertEqual(self.page.run("$('#kernel').value"), "k5")
        self.assertIn("vmulps", self.lit("avx2"))
        self.assertLess(len(self.texts(".row")), 400)

    def test_inputs_with_no_source_or_no_kernel(self):
        self.ioc("k.cl", "-spirv64=k.spv")
        self.open(self.bytes("k.spv"), "-simd=avx2", name="t.spv")
        self.assertIn("no source", self.page.text(".source"))
        self.assertIn("add.vector", self.page.text(".machine"))
        self.open(HEADER, "-arch=spirv64")
        self.click_text("Source", "return")
        self.assertIn("fmul", self.lit("Portable IR"))


if __name__ == "__main__":
    if not browser.find():
        sys.exit(77)
    unittest.main()
