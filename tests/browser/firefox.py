"""Firefox, driven through WebDriver BiDi on the loopback port that it chose."""

import atexit
import json
import os
import shutil
import socket
import struct
import subprocess
import time
from pathlib import Path

from .tab import PATIENCE, Tab

PREFERENCES = {
    "network.dns.disabled": True,  # so that it reaches nothing but the test's own server
    "network.proxy.type": 0,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "general.smoothScroll": False,
}
KEYS = {"Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008",
        "Control": "\ue009", "Alt": "\ue00a", "Escape": "\ue00c", "PageUp": "\ue00e",
        "PageDown": "\ue00f", "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012",
        "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015", "Delete": "\ue017",
        "F8": "\ue038", "F12": "\ue03c", "Meta": "\ue03d"}


class WebSocket:
    """As much of RFC 6455 as Firefox uses: it sends each message in one frame."""

    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stream = self._socket.makefile("rb")
        self._socket.sendall(
            f"GET /session HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode())
        status = self._stream.readline()
        assert b" 101 " in status, status
        while self._stream.readline().strip():
            pass

    def send(self, message):
        data = json.dumps(message).encode()
        size = (bytes([0x80 | len(data)]) if len(data) < 126 else
                struct.pack(">BH", 0xfe, len(data)) if len(data) < 1 << 16 else
                struct.pack(">BQ", 0xff, len(data)))
        self._socket.sendall(b"\x81" + size + b"\xff" * 4 + bytes(byte ^ 0xff for byte in data))  # masked

    def receive(self):
        head = self._stream.read(2)
        if head[:1] != b"\x81":
            raise RuntimeError("Firefox has quit")
        size = head[1]
        if size >= 126:
            size = int.from_bytes(self._stream.read(2 if size == 126 else 8), "big")
        return json.loads(self._stream.read(size))

    def close(self):
        self._stream.close()
        self._socket.close()


def plain(remote):
    """Python's form of a value that BiDi has serialised."""
    if remote["type"] == "array":
        return [plain(each) for each in remote["value"]]
    if remote["type"] == "object":
        return {name: plain(each) for name, each in remote["value"]}
    return remote.get("value")


class Firefox(Tab):
    @staticmethod
    def find():
        """Returns the program's path, or None: then the test should report a skip."""
        return shutil.which("firefox-esr") or shutil.which("firefox")

    def __init__(self, width=1280, height=800):
        super().__init__()
        profile = Path(self._profile.name)
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()))
        self._process = subprocess.Popen(
            [self.find(), "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0",
             "--remote-allow-system-access", "about:blank"],
            env={**os.environ, "HOME": str(profile)}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        atexit.register(self._process.kill)  # it would outlive a test that failed to connect
        self._socket = WebSocket(self._await_port(profile / "WebDriverBiDiServer.json"))
        self.send("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}})
        self._window = self.send("browsingContext.getTree", **{"moz:scope": "chrome"})["contexts"][0]["context"]
        self._tab = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"],
                  contexts=[self._tab])
        self.resize(width, height)

    def _await_port(self, path):
        deadline = time.monotonic() + PATIENCE
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                return json.loads(path.read_text())["ws_port"]
            except (FileNotFoundError, json.JSONDecodeError):
                time.sleep(0.05)
        raise RuntimeError("Firefox did not start")

    def _quit(self):
        self._socket.close()
        self._process.terminate()

    def send(self, method, **parameters):
        self._last_id += 1
        self._socket.send({"id": self._last_id, "method": method, "params": parameters})
        while (reply := self._socket.receive()).get("id") != self._last_id:
            if reply["method"] == "network.beforeRequestSent":
                self.requests.append(reply["params"]["request"]["url"])
            elif reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        if reply["type"] == "error":
            raise RuntimeError(f"{method}: {reply['message']}")
        return reply["result"]

    def _evaluate(self, script, context):
        reply = self.send("script.evaluate", expression=script, target={"context": context}, awaitPromise=True)
        if reply["type"] == "exception":
            raise RuntimeError(reply["exceptionDetails"]["text"])
        return reply["result"]

    def _set_preference(self, kind, name, value):
        self._evaluate(f"Services.prefs.set{kind}Pref({json.dumps(name)}, {json.dumps(value)})", self._window)

    def _perform(self, kind, actions):
        self.send("input.performActions", context=self._tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def _click_at(self, x, y):
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y},
                                  {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def _capture(self):
        return self.send("browsingContext.captureScreenshot", context=self._tab)

    def open(self, url):
        self.send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", context=self._tab, wait="complete")

    def run(self, script):
        return plain(self._evaluate(script, self._tab))

    def run_in_frame(self, script):
        frames = self.send("browsingContext.getTree", root=self._tab)["contexts"][0]["children"]
        return plain(self._evaluate(script, frames[0]["context"]))

    @staticmethod
    def _strokes(*keys):
        values = [KEYS.get(key, key) for key in keys]
        return ([{"type": "keyDown", "value": value} for value in values] +
                [{"type": "keyUp", "value": value} for value in reversed(values)])

    def press(self, key, *modifiers):
        self._perform("key", self._strokes(*modifiers, key))

    def type(self, text):
        self._perform("key", [stroke for key in text for stroke in self._strokes("Enter" if key == "\n" else key)])

    def resize(self, width, height):
        self.send("browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": height})

    def prefer(self, scheme):
        self._set_preference("Int", "layout.css.prefers-color-scheme.content-override", int(scheme == "light"))
        self.wait_for(f"matchMedia('(prefers-color-scheme: {scheme})').matches")

    def pick_file(self, selector, path):
        picker = self._evaluate(f"document.querySelector({json.dumps(selector)})", self._tab)
        self.send("input.setFiles", context=self._tab, element={"sharedId": picker["sharedId"]}, files=[str(path)])

    def download_to(self, folder):
        Path(folder).mkdir(exist_ok=True)
        self._set_preference("String", "browser.download.dir", str(folder))
