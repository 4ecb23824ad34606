"""Headless Chromium for tests, driven through its debugging pipe.

    with browser.Browser() as page:
        page.open(path.as_uri())
        page.click("#tab-problems")
        page.press("ArrowDown")
        assert page.run("document.title") == "..."
        assert not page.errors
"""

import base64
import json
import os
import select
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PATIENCE = 120  # seconds; only a hang should reach it
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--remote-debugging-pipe"]
KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageUp": 33,
             "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38,
             "ArrowRight": 39, "ArrowDown": 40, "Delete": 46}
MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}

# Chromium wants the pipe on descriptors 3 and 4, which subprocess cannot arrange.
LAUNCHER = """import os, sys
os.dup2(0, 3), os.dup2(1, 4)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0), os.dup2(2, 1)
os.execv(sys.argv[1], sys.argv[1:])"""


def find():
    """Returns Chromium's path, or None: then the test should report a skip."""
    return shutil.which("chromium") or shutil.which("chromium-browser")


class Browser:
    """One tab. `errors` gathers console errors, uncaught exceptions and failed loads, and
    `requests` the address of everything that the page asked for."""

    def __init__(self, width=1280, height=800):
        self.errors, self.requests = [], []
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._received, self._last_id, self._session, self._loaded = b"", 0, None, False
        flags = [*FLAGS, f"--user-data-dir={self._profile.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # it refuses to start as root otherwise
        self._process = subprocess.Popen(
            [sys.executable, "-c", LAUNCHER, find(), *flags, "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        target = self.send("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.send("Target.attachToTarget", targetId=target,
                                  flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.resize(width, height)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.stdin.close()  # Chromium quits when its pipe closes
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._process.stdout.close()
        self._profile.cleanup()

    def _receive(self):
        pipe = self._process.stdout.fileno()
        while b"\0" not in self._received:
            if not select.select([pipe], [], [], PATIENCE)[0]:
                raise TimeoutError("Chromium does not answer")
            more = os.read(pipe, 1 << 20)
            if not more:
                raise RuntimeError("Chromium has quit")
            self._received += more
        text, _, self._received = self._received.partition(b"\0")
        message = json.loads(text)
        self._note(message.get("method"), message.get("params"))
        return message

    def _note(self, event, details):
        if event == "Page.loadEventFired":
            self._loaded = True
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        elif event == "Runtime.exceptionThrown":
            self.errors.append(describe(details["exceptionDetails"]))
        elif event == "Runtime.consoleAPICalled" and details["type"] in ("error", "assert"):
            self.errors.append(" ".join(str(each.get("value", each.get("description")))
                                        for each in details["args"]))
        elif event == "Log.entryAdded" and details["entry"]["level"] == "error":
            self.errors.append(details["entry"]["text"])

    def send(self, method, **parameters):
        """Calls any method of the DevTools protocol and returns its result."""
        self._last_id += 1
        request = {"id": self._last_id, "method": method, "params": parameters}
        if self._session:
            request["sessionId"] = self._session
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._receive()).get("id") != self._last_id:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']['message']}")
        return reply["result"]

    def open(self, url):
        self._loaded = False
        reply = self.send("Page.navigate", url=url)
        if "errorText" in reply:
            raise RuntimeError(f"{url}: {reply['errorText']}")
        while "loaderId" in reply and not self._loaded:
            self._receive()

    def run(self, script):
        """Returns the value of the script's last expression, awaited if it is a promise."""
        reply = self.send("Runtime.evaluate", expression=script, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(describe(reply["exceptionDetails"]))
        return reply["result"].get("value")

    def wait_for(self, script):
        """Returns the script's value once that is true."""
        deadline = time.monotonic() + PATIENCE
        while not (value := self.run(script)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"never true: {script}; errors: {self.errors}")
            time.sleep(0.05)
        return value

    def text(self, selector):
        """The text that a reader sees in the first match."""
        return self.run(f"document.querySelector({json.dumps(selector)}).innerText")

    def click(self, selector):
        """Clicks with the mouse on the middle of the first match, which must be visible."""
        x, y, width, height = self.run(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: "nearest"}});
            const box = element.getBoundingClientRect();
            [box.x, box.y, box.width, box.height] }}""")
        assert width and height, f"{selector} is not visible"
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x + width / 2, y=y + height / 2,
                      button="left", clickCount=1)

    def press(self, key, *modifiers):
        """Presses a character or a key of KEY_CODES, holding any of MODIFIERS."""
        event = {"key": key, "modifiers": sum(MODIFIERS[name] for name in modifiers),
                 "windowsVirtualKeyCode":
                     KEY_CODES.get(key, ord(key.upper()[0]) if key.isalnum() else 0)}
        typed = {"Enter": "\r"}.get(key, key)
        if len(typed) != 1 or set(modifiers) - {"Shift"}:
            typed = ""
        self.send("Input.dispatchKeyEvent", type="keyDown", text=typed, **event)
        self.send("Input.dispatchKeyEvent", type="keyUp", **event)

    def type(self, text):
        for character in text:
            self.press("Enter" if character == "\n" else character)

    def resize(self, width, height):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme):
        """Sets the system's colour scheme: "light" or "dark"."""
        self.send("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))


def describe(exception):
    return exception.get("exception", {}).get("description", exception["text"])
