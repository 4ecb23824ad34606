"""The GUI, used through a headless browser's mouse and keyboard."""

import contextlib
import subprocess
import sys

from tests import browser, buildtree
from tests.gui import harness
from tests.gui.harness import BIN, KERNEL, eventually

MARKUP = "</script><img src=x onerror=alert(1)>"
LOOKUP = f"""#include "scale.h"
kernel void lookup(global const float *table, global const int *index, global float *out)
{{
    size_t i = get_global_id(0); // {MARKUP}
    out[i] = /* é */ table[index[i]] * SCALE;
}}
"""


class Tab(browser.Browser):
    def in_listings(self, script):
        return self.wait_for(script, in_frame=True)

    def pick(self, path):
        self.pick_file("#picker", path)

    def build(self):
        self.run("var before = listings")
        self.click("#build")
        self.says("Built")
        self.wait_for("listings !== before")

    def again(self):
        self.reload()
        self.wait_for("$('#position').textContent")

    def enter_editor(self):
        """From the listings, the key arrives as a message."""
        self.press("e", "Control")
        self.wait_for("editor.hasFocus()")

    def edit(self, text):
        self.enter_editor()
        self.press("a", "Control")
        self.type(text)

    def place(self):
        return self.run("[current.name, editor.getCursor().line, editor.getCursor().ch]")

    def says(self, words):
        self.wait_for(f"$('#status').textContent.includes({words!r})")
        self.run("say('')")

    def answer(self, value):
        self.wait_for("$('#question').open")
        self.click(f'#question [value^="{value}"]')


class Page(harness.Case):
    @classmethod
    def setUpClass(cls):
        cls.page = cls.enterClassContext(Tab(1400, 850))

    def open(self, *words):
        self.start(*words)
        self.downloads = self.root / "downloads"
        page = self.page
        page.download_to(self.downloads)
        page.errors.clear()
        page.requests.clear()
        page.open(self.address)
        page.wait_for("$('#position').textContent")
        self.addCleanup(self.leave)
        return page

    def leave(self):
        self.page.run("files.length = 0")
        self.addCleanup(self.page.open, "about:blank")  # before the server stops
        # The browser logs each refusal, such as that of a stale save.
        self.assertEqual([each for each in self.page.errors if "status of 4" not in each], [])
        self.assertEqual([each for each in self.page.requests
                          if not each.startswith((self.address, "data:", "blob:"))], [])

    def downloaded(self, name):
        """Firefox makes an empty file first."""
        return eventually(lambda: [path for path in self.downloads.glob(name) if path.stat().st_size])[0]

    def warns_on_leaving(self):
        return self.page.run("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    def test_edit_error_fix_build_listings_save_and_download(self):
        path = self.write("<b>&k.cl", LOOKUP)
        self.write("scale.h", "#define SCALE FACTOR\n")
        page = self.open(path, "-simd=avx2")
        self.assertEqual(page.text(".cm-builtin"), "get_global_id")
        page.click("#options")
        page.type("-DFACTOR=3")
        page.click("#show-targets")
        page.click("#targets [value=gfx1030]")
        page.press("Escape")

        page.press("e", "Control")
        for key in ["ArrowDown"] * 4 + ["End", "ArrowLeft"]:
            page.press(key)
        page.type(" + oops")
        page.press("Home", "Control")
        page.press("Enter", "Control")
        page.says("did not build")
        self.assertRegex(page.text("#problems"), r"^error<b>&k\.cl:5:\d+use of undeclared identifier 'oops'")
        self.assertEqual(page.text(".flagged.error"), "oops")
        self.assertTrue(self.warns_on_leaving())

        page.type("\n")  # The error's place moves with the text.
        page.click("#problems button")
        for _ in "oops":
            page.press("Delete")
        page.type("1")
        fixed = "\n" + LOOKUP.replace("SCALE;", "SCALE + 1;")
        self.assertEqual(page.run("editor.getValue()"), fixed)
        page.click("#build")
        page.says("Built")
        self.assertEqual(path.read_text(), LOOKUP)
        self.assertIn("gather", page.text("#problems"))

        page.wait_for("$('#no-listings').hidden")
        page.in_listings("/vgather|vmul|vfmadd/.test([...document.querySelectorAll('.lit')].map(row => row.innerText))")
        self.assertIn("gfx1030", page.in_listings("$('#resources').innerText"))
        page.press("Home", "Control")
        page.run("$('iframe').focus()")
        page.in_listings("document.hasFocus()")
        page.press("a")  # The listings' next advice leads the editor.
        page.wait_for("$('#position').textContent.startsWith('Line 6,')")
        page.click("#views [value=listings]")
        page.in_listings(f"document.body.innerText.includes({MARKUP!r}) && !document.images.length")
        self.assertEqual(page.run("document.images.length + $('#tabs').querySelectorAll('b').length"), 0)

        page.press("s", "Control")
        page.says("Saved")
        self.assertEqual(path.read_text(), fixed)
        self.assertFalse(self.warns_on_leaving())

        page.click("#show-products")
        page.press("Tab")
        page.press("Enter")
        page.says("k.ir")
        binary = self.downloaded("*k.ir")
        listed = subprocess.check_output([BIN / "ioc", "-cmd=info", f"-binary={binary}"], text=True)
        self.assertRegex(listed, "(?s)avx2.*lookup.*gfx1030")

    def test_legacy_bytes_survive(self):
        before = b"// " + bytes(range(0x80, 0x100)) + "日本語".encode("shift-jis") + b"\n"
        path = self.write("old.cl", before)
        page = self.open(path)
        page.press("End", "Control")
        page.type("x")
        page.press("s", "Control")
        page.says("Saved")
        self.assertEqual(path.read_bytes(), before + b"x")

    def test_encodings_and_line_endings_survive(self):
        text = "// é\r\n// mixed\n// old\r// end\r\n"
        forms = [("", "utf-8"), ("\ufeff", "utf-8"), ("", "latin-1"), ("\ufeff", "utf-16-le"),
                 ("", "utf-16-be"), ("\ufeff", "utf-32-le")]
        paths = [self.write(f"{i}.cl", (mark + text).encode(encoding))
                 for i, (mark, encoding) in enumerate(forms)]
        page = self.open(*paths)
        for i, (mark, encoding) in enumerate(forms):
            page.click(f"#tabs span:nth-child({i + 1}) button")
            page.press("End", "Control")
            page.type("ß\n")
            page.press("s", "Control")
            page.says("Saved")
            self.assertEqual(paths[i].read_bytes(), f"{mark}{text}ß\r\n".encode(encoding))

        page.click("#tabs span:nth-child(3) button")
        page.type("π")
        page.click("#save")
        page.answer("Change")
        page.says("Saved")
        self.assertEqual(paths[2].read_bytes(), f"{text}ß\r\nπ".encode())

    def test_changes_on_disk(self):
        path = self.write("k.cl")
        page = self.open(path)
        page.build()
        page.run("$('iframe').focus()")  # No event tells the page of what follows.
        path.write_text("first")
        page.says("Loaded")
        for answer, outcome, text in (("Load", "Loaded", "second"), ("Overwrite", "Saved", "second!")):
            page.enter_editor()
            page.press("End", "Control")
            page.type("!")
            path.write_text("second" if answer == "Load" else "third")
            page.run("followDisk()")
            page.click("#save")
            page.answer(answer)
            page.says(outcome)
            self.assertEqual((page.run("editor.getValue()"), path.read_text()), (text, text))

    def test_a_deleted_file_is_the_only_copy(self):
        path = self.write("k.cl")
        page = self.open(path)
        path.unlink()
        page.click("#quit")
        page.wait_for("$('#question').open")
        self.assertIn("k.cl", page.text("#question"))
        page.press("Escape")
        self.assertEqual(page.texts(".unsaved"), ["k.cl"])
        page.again()
        self.assertEqual((page.texts(".unsaved"), page.run("editor.getValue()")), (["k.cl"], KERNEL))
        page.click("#save")
        page.says("Saved")
        self.assertEqual((path.read_text(), page.texts(".unsaved")), (KERNEL, []))

        page.edit("// mine")
        path.write_text("theirs")
        page.click("#save")
        page.wait_for("$('#question').open")
        path.unlink()
        page.answer("Load")
        page.says("gone")
        self.assertEqual(page.run("editor.getValue()"), "// mine")

    def test_unsaved_headers_are_built_and_downloaded(self):
        header = self.write("include/h.h", f'\n#error "{MARKUP}"\n')
        part = self.write("src/part.cl", KERNEL)
        page = self.open(self.write("src/k.cl", '#include "../include/h.h"\n#include "part.cl"\n'), header, part)
        page.click("#build")
        page.says("did not build")
        self.assertIn(MARKUP, page.text("#problems"))
        page.press("F8")
        self.assertEqual(page.place(), ["h.h", 1, 1])
        page.edit("\n\n\nconstant int a = 1")
        page.click("#build")
        page.says("k.cl did not build")
        page.press("Home", "Control")
        page.press("F8")
        page.type(";")  # F8 goes to where it is missing.
        self.assertEqual(page.run("editor.getValue()"), "\n\n\nconstant int a = 1;")

        page.click("#tabs span:nth-child(3) button")
        page.edit("kernel void edited(global int *x) { *x = a; }")
        page.click("#show-products")
        page.click("#products [value=assembly]")
        page.says("k.asm")
        self.assertRegex(self.downloaded("k.asm").read_text(), r"\bedited\b")
        self.assertEqual((page.texts("#problems .error"), part.read_text()), ([], KERNEL))
        page.press("Enter", "Control", "Shift")
        page.says("part.cl did not build")

    def test_headers_opened_in_the_page_are_built(self):
        self.write("inc/deep.h", "#error from disk\n")
        page = self.open(self.write("k.cl", '#include "near.h"\n#include "inc/deep.h"\n' + KERNEL))
        for name, text in (("deep.h", "#warning deep copy\n"), ("near.h", "\n#warning near copy\n")):
            page.pick(self.write(f"elsewhere/{name}", text))
            page.says("Opened")
        page.build()
        self.assertEqual(page.texts("#problems code"), ["near.h:2:2", "inc/deep.h:1:2"])
        page.press("F8", "Shift")
        self.assertEqual(page.place(), ["deep.h", 0, 1])
        self.assertTrue(page.run("$('#stale').hidden"))
        page.click("[aria-label='Close deep.h']")
        self.assertFalse(page.run("$('#stale').hidden"))

    def test_includes_open_from_the_page(self):
        header = self.write("inc/h.h", "\n#error wrong\n")
        self.write("more.h", "\n")
        page = self.open(self.write("k.cl", '#include <h.h>\n#include "more.h"\n' + KERNEL), "-bo=-Iinc")
        page.click("#build")
        page.says("did not build")
        page.press("F8")
        page.says("Problem 1")
        self.assertEqual(page.place(), ["h.h", 1, 1])
        page.edit("// right")
        page.press("s", "Control")
        page.says("Saved")
        self.assertEqual(header.read_text(), "// right")
        page.build()
        page.click("#show-includes")
        page.click("#includes button:last-child")
        page.wait_for("current.name === 'more.h' && $('#stale').hidden")
        page.type(" ")
        page.press("s", "Control")
        page.says("Saved")
        self.assertIn("before the last change", page.text("#stale:not([hidden])"))
        page.click("#tabs button")
        page.run("$('.cm-meta').dispatchEvent(new MouseEvent('mousedown', {ctrlKey: true, bubbles: true, "
                 "clientX: $('.cm-meta').getBoundingClientRect().x, clientY: $('.cm-meta').getBoundingClientRect().y + 5}))")
        page.wait_for("current.name === 'h.h'")

    def test_old_listings_have_a_banner_and_a_rebuild_keeps_the_kernel(self):
        header = self.write("h.h", "#define TWO 2\n")
        page = self.open(self.write("k.cl", '#include "h.h"\n' + KERNEL + KERNEL.replace("twice", "other")),
                         self.write("apart.cl"))
        for _ in range(3):
            page.press("ArrowDown")
        page.build()
        page.in_listings("chosen.place?.line === 4")
        page.run_in_frame("$('#kernel').value = 'other'; $('#kernel').dispatchEvent(new Event('change', {bubbles: true}))")
        page.wait_for("listingChoices.kernel === 'other'")
        page.click("#tabs span:nth-child(2) button")
        self.assertIn("of k.cl, not apart.cl", page.text("#stale"))
        page.click("#tabs button")
        self.assertTrue(page.run("$('#stale').hidden"))
        header.write_text("#define TWO 3\n")
        page.wait_for("!$('#stale').hidden")

        page.in_listings("chosen.kernel.name === 'twice'")  # It follows the cursor, until it is picked again.
        page.run_in_frame("$('#kernel').value = 'other'; $('#kernel').dispatchEvent(new Event('change', {bubbles: true}))")
        page.wait_for("listingChoices.kernel === 'other'")
        page.build()
        page.click("#theme")
        page.in_listings("document.documentElement.style.colorScheme")  # which follows the cursor's message
        self.assertEqual((page.run_in_frame("chosen.kernel.name"), page.run("$('#stale').hidden")), ("other", True))

    def test_a_reload_keeps_everything(self):
        path = self.write("k.cl", "// é\r\n".encode("latin-1"))
        page = self.open(path, "-simd=avx2")
        page.press("End", "Control")
        page.type("// more")
        page.click("#new")
        page.edit("// new")
        page.click("#options")
        page.type("-DN=4")
        page.click("#show-targets")
        page.click("#targets [value=sse42]")
        page.press("Escape")
        page.again()
        self.assertEqual(page.run("[$('#options').value, $('#show-targets').textContent, editor.getValue()]"),
                         ["-DN=4", "sse42, avx2", "// new"])
        self.assertEqual(page.texts(".unsaved"), ["k.cl", "untitled.cl"])
        page.click("#tabs button")
        page.click("#save")
        page.says("Saved")
        self.assertEqual(path.read_bytes(), "// é\r\n// more".encode("latin-1"))

    def test_search(self):
        page = self.open(self.write("k.cl"))
        page.click("#options")
        page.press("f", "Control")
        page.type("globa")
        page.settle()
        self.assertEqual((page.text("#find output"), page.texts(".cm-match")), ("1 of 2", ["globa"] * 2))
        self.assertTrue(page.run("$('#search').getBoundingClientRect().bottom <= $('.CodeMirror-line').getBoundingClientRect().top"))
        page.press("Enter", "Shift")
        self.assertEqual((page.text("#find output"), page.place()[1]), ("2 of 2", 2))
        page.type("z")
        self.assertEqual(page.text("#find output"), "No match")
        for scheme in ("light", "dark"):
            page.prefer(scheme)
            contrast, text = page.faintest_text()
            self.assertGreaterEqual(contrast, 4.5, text)

        page.press("h", "Control")
        page.type(r"/\b(x)\b/")
        page.click("#replacement")
        page.type("$1s\n")
        page.click("#replace-all")
        self.assertEqual(page.run("editor.getValue()"), KERNEL.replace("x", "xs"))

    def test_the_file_given_to_the_browser_leads_to_the_page(self):
        self.start(browser="-browser=true")
        [start] = eventually(lambda: [file for file in self.temporary.glob("*/*") if file.read_text()])
        self.page.open(start.as_uri())

        def title():
            with contextlib.suppress(RuntimeError):  # between the two pages
                return self.page.run("document.title")
        eventually(lambda: title() == "untitled.cl – ioc-gui")

    def test_picked_file_crash_cancel_and_quit(self):
        self.use_faulty_compiler()
        page = self.open()
        page.pick(self.write("binary.cl", b"\x03\x02\x23\x07\0\0\1\0"))
        page.says("binary file")
        path = self.write("picked.cl")
        page.pick(path)
        page.says("Opened")
        page.type("\n")
        page.click("#save")
        self.assertEqual(self.downloaded("picked.cl").read_text(), "\n" + KERNEL)
        self.assertEqual(path.read_text(), KERNEL)

        page.click("#options")
        page.type("-DHANG\n")
        eventually((self.root / "pid").exists)
        page.click("#cancel")
        page.says("cancelled")
        page.click("#options")
        page.type(" -DCRASH\n")
        page.says("did not build")
        self.assertIn("ioc crashed", page.text("#problems"))
        page.click("#quit")
        self.assertEqual(self.server.wait(harness.PATIENCE), 0)


if __name__ == "__main__":
    if not browser.find():
        print(f"{browser.NAME} is not installed")
        sys.exit(buildtree.SKIP)
    harness.main()
