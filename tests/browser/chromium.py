"""Chromium, driven through its debugging pipe."""

import json
import os
import select
import shutil
import subprocess
import sys

from .tab import PATIENCE, Tab

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--remote-debugging-pipe"]
KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageUp": 33,
             "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38,
             "ArrowRight": 39, "ArrowDown": 40, "Delete": 46, "F8": 119, "F12": 123}
MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}

# Chromium wants the pipe on descriptors 3 and 4, which subprocess cannot arrange.
LAUNCHER = """import os, sys
os.dup2(0, 3), os.dup2(1, 4)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0), os.dup2(2, 1)
os.execv(sys.argv[1], sys.argv[1:])"""


class Chromium(Tab):
    @staticmethod
    def find():
        """Returns the program's path, or None: then the test should report a skip."""
        return shutil.which("chromium") or shutil.which("chromium-browser")

    def __init__(self, width=1280, height=800):
        super().__init__()
        self._received, self._session, self._loaded = b"", None, False
        flags = [*FLAGS, f"--user-data-dir={self._profile.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # it refuses to start as root otherwise
        self._process = subprocess.Popen(
            [sys.executable, "-c", LAUNCHER, self.find(), *flags, "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        target = self.send("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.send("Target.attachToTarget", targetId=target,
                                  flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.resize(width, height)

    def _quit(self):
        self._process.stdin.close()  # Chromium quits when its pipe closes
        self._process.stdout.close()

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
        elif event == "Page.javascriptDialogOpening":
            self._post(0, "Page.handleJavaScriptDialog", {"accept": True})
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        elif event == "Runtime.exceptionThrown":
            self.errors.append(describe(details["exceptionDetails"]))
        elif event == "Runtime.consoleAPICalled" and details["type"] in ("error", "assert"):
            self.errors.append(" ".join(str(each.get("value", each.get("description")))
                                        for each in details["args"]))
        elif event == "Log.entryAdded" and details["entry"]["level"] == "error":
            self.errors.append(details["entry"]["text"])

    def _post(self, number, method, parameters):
        request = {"id": number, "method": method, "params": parameters}
        if self._session:
            request["sessionId"] = self._session
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()

    def send(self, method, **parameters):
        """Calls any method of the DevTools protocol and returns its result."""
        self._last_id += 1
        self._post(self._last_id, method, parameters)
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

    def reload(self):
        self._loaded = False
        self.send("Page.reload")
        while not self._loaded:
            self._receive()

    def run(self, script):
        """Returns the value of the script's last expression, awaited if it is a promise."""
        reply = self.send("Runtime.evaluate", expression=script, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(describe(reply["exceptionDetails"]))
        return reply["result"].get("value")

    def run_in_frame(self, script):
        """The same, in the page's one frame, whose own origin gives it a process of its own."""
        [frame] = [each for each in self.send("Target.getTargets")["targetInfos"]
                   if each["type"] == "iframe" and each["url"].startswith("http")]
        page = self._session
        self._session = self.send("Target.attachToTarget", targetId=frame["targetId"],
                                  flatten=True)["sessionId"]
        try:
            return self.run(script)
        finally:
            self._session = page

    def _click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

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

    def resize(self, width, height):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme):
        """Sets the system's colour scheme: "light" or "dark"."""
        self.send("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])

    def pick_file(self, selector, path):
        picker = self.send("Runtime.evaluate", expression=f"document.querySelector({json.dumps(selector)})")
        self.send("DOM.setFileInputFiles", files=[str(path)], objectId=picker["result"]["objectId"])

    def download_to(self, folder):
        self.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))

    def _capture(self):
        return self.send("Page.captureScreenshot")


def describe(exception):
    return exception.get("exception", {}).get("description", exception["text"])
