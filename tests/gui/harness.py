"""Starts ioc-gui in a folder of its own. Every request goes to the port that it printed."""

import email
import http.client
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.parse
from pathlib import Path

BIN = Path(sys.argv[1]).resolve() / "bin"
PATIENCE = 60  # seconds; only a hang should reach it
KERNEL = "kernel void twice(global float *x)\n{\n    x[get_global_id(0)] *= 2;\n}\n"


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.02)
    return value


class Case(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.folder, self.temporary = self.root / "work", self.root / "tmp"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.program = BIN / "ioc-gui"

    def write(self, name, content=KERNEL):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def script(self, name, text):
        path = self.root / name
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def use_faulty_compiler(self):
        """An ioc that crashes or hangs if its options say so. It leaves its process id."""
        self.program = shutil.copy(self.program, self.root)
        self.script("ioc", f"""case "$*" in
            *-DCRASH*) kill -SEGV $$ ;;
            *-DHANG*) echo $$ > "{self.root}/new"; mv "{self.root}/new" "{self.root}/pid"
                      exec sleep 600 ;;
            *) exec "{BIN}/ioc" "$@" ;;
            esac""")

    def start(self, *words, browser="-no-browser"):
        self.server = subprocess.Popen([self.program, browser, *words], cwd=self.root,
                                       stdout=subprocess.PIPE,
                                       env={**os.environ, "TMPDIR": str(self.temporary)})
        self.addCleanup(self.stop, self.server)
        self.address = self.server.stdout.readline().decode().strip()
        self.url = urllib.parse.urlsplit(self.address)
        self.assertEqual(self.url.hostname, "127.0.0.1")

    def stop(self, server):
        if server.poll() is None:
            server.terminate()
            self.assertEqual(server.wait(PATIENCE), 0)
        server.stdout.close()
        eventually(lambda: not any(self.temporary.iterdir()))

    def send(self, method, route="", body=None, headers=None, prefix=None, **query):
        """Returns the connection, for `receive`. A header of None is left out."""
        connection = http.client.HTTPConnection(self.url.hostname, self.url.port, timeout=PATIENCE)
        self.addCleanup(connection.close)
        headers = {"Origin": f"http://{self.url.netloc}", **(headers or {})}
        connection.request(method, f"{prefix or self.url.path}{route}?{urllib.parse.urlencode(query)}",
                           body, {name: value for name, value in headers.items() if value is not None})
        return connection

    def call(self, *args, **details):
        return receive(self.send(*args, **details))

    def build(self, text=KERNEL, **query):
        """Returns the parts of the answer."""
        reply = self.call("POST", "build", text.encode(), **{"file": 0, "product": "binary", **query})
        self.assertEqual(reply.status, 200, reply.body)
        head = f"Content-Type: {reply.headers['Content-Type']}\r\n\r\n".encode()
        return {part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
                for part in email.message_from_bytes(head + reply.body).get_payload()}


def receive(connection):
    reply = connection.getresponse()
    reply.body = reply.read()
    return reply


def main():
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
