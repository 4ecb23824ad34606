"""What tests do with a page, in terms of the few things that each browser's protocol gives."""

import base64
import json
import subprocess
import tempfile
import time
from pathlib import Path

PATIENCE = 120  # seconds; only a hang should reach it

# The least contrast, as WCAG defines it, of any text in view, and that text.
FAINTEST = """{
    const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const luminance = colours => {
        for (pen.fillStyle of colours) pen.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(byte => byte / 255)
            .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    [...document.body.querySelectorAll(":not(script, style, option, svg *, :disabled)")]
        .filter(each => each.checkVisibility() && [...each.childNodes].some(node => node.data?.trim()))
        .map(each => {
            const styles = [];
            for (let node = each; node; node = node.parentElement) styles.unshift(getComputedStyle(node));
            const papers = styles.map(style => style.backgroundColor);
            const opacity = styles.reduce((product, style) => product * style.opacity, 1);
            const ink = `color-mix(in srgb, ${styles.at(-1).color} ${100 * opacity}%, transparent)`;
            const ratio = luminance(papers) / luminance([...papers, ink]);
            return [Math.max(ratio, 1 / ratio), each.textContent];
        }).sort((a, b) => a[0] - b[0])[0] }"""


class Tab:
    """One tab. `errors` gathers console errors and uncaught exceptions, and `requests` the address
    of everything that the page asked for. A warning about leaving the page is accepted.

    A browser's class adds find(), open(), reload(), run(), run_in_frame(), press(), resize(),
    prefer(), pick_file() and download_to()."""

    def __init__(self):
        self.errors, self.requests = [], []
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._process, self._last_id = None, 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._quit()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._profile.cleanup()

    def wait_for(self, script, in_frame=False):
        """Returns the script's value once that is true."""
        deadline = time.monotonic() + PATIENCE
        while not (value := (self.run_in_frame if in_frame else self.run)(script)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"never true: {script}; errors: {self.errors}")
            time.sleep(0.03)
        return value

    def settle(self):
        """Waits until the page has heard of any scrolling and change of size."""
        self.run("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done())))")

    def text(self, selector):
        """The text that a reader sees in the first match."""
        return self.run(f"document.querySelector({json.dumps(selector)}).innerText")

    def texts(self, selector):
        return self.run(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent)")

    def faintest_text(self):
        return self.run(FAINTEST)

    def click(self, selector):
        """Clicks with the mouse on the middle of the first match, which must be visible."""
        x, y, width, height = self.run(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: "nearest"}});
            const box = element.getBoundingClientRect();
            [box.x, box.y, box.width, box.height] }}""")
        assert width and height, f"{selector} is not visible"
        self._click_at(int(x + width / 2), int(y + height / 2))

    def select(self, selector, value):
        """Picks from a menu, whose list a headless browser does not show."""
        self.run(f"""{{
            const menu = document.querySelector({json.dumps(selector)});
            menu.focus();
            menu.value = {json.dumps(value)};
            menu.dispatchEvent(new Event("change", {{bubbles: true}})) }}""")

    def type(self, text):
        for character in text:
            self.press("Enter" if character == "\n" else character)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self._capture()["data"]))
