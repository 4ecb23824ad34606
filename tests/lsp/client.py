"""An editor, as far as the protocol goes."""

import json
import subprocess
import threading

from tests.install.harness import BUILD, INHERITED, FolderTest

CURSOR = "‸"
CAPABILITIES = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}


def position_of(text, marker):
    """Of the first `marker`."""
    lines = text[:text.index(marker)].replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def frame(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def message(**fields):
    return frame(json.dumps({"jsonrpc": "2.0", **fields}).encode())


class ServerTest(FolderTest):
    def start(self, *options, capabilities=CAPABILITIES, initialize=True, **settings):
        self.server = self.enterContext(
            subprocess.Popen([BUILD / "bin/ioc-lsp", *options], env=INHERITED,
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self.addCleanup(self.server.kill)
        # So that a message that never comes fails one test, and does not stall the rest.
        watchdog = threading.Timer(120, self.server.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.count, self.unread, self.versions = 0, [], {}
        if initialize:
            self.request("initialize", rootUri=self.folder.as_uri(), capabilities=capabilities,
                         initializationOptions=settings)
            self.notify("initialized")

    def send(self, data):
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def wait_for(self, is_wanted):
        while not any(map(is_wanted, self.unread)):
            length = int(self.server.stdout.readline().removeprefix(b"Content-Length:"))
            self.assertEqual(self.server.stdout.readline(), b"\r\n")
            self.unread.append(json.loads(self.server.stdout.read(length).decode()))
        found = next(filter(is_wanted, self.unread))
        self.unread.remove(found)
        return found

    def reply_to(self, id):
        return self.wait_for(lambda got: "method" not in got and got["id"] == id)

    def notify(self, method, **params):
        self.send(message(method=method, params=params))

    def request(self, method, **params):
        self.count += 1
        self.send(message(id=self.count, method=method, params=params))
        return self.reply_to(self.count)

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def edit(self, text, name="k.cl", **change):
        """Opens the document, if need be."""
        version = self.versions[name] = self.versions.get(name, 0) + 1
        document = {"uri": self.uri(name), "version": version}
        if version == 1:
            self.notify("textDocument/didOpen", textDocument={**document, "text": text})
        else:
            self.notify("textDocument/didChange", textDocument=document,
                        contentChanges=[{"text": text, **change}])

    def diagnostics(self, name="k.cl"):
        """The next that are published for the latest text."""
        return self.wait_for(lambda got: got.get("method") == "textDocument/publishDiagnostics"
                             and got["params"]["uri"] == self.uri(name)
                             and got["params"]["version"] == self.versions[name]
                             )["params"]["diagnostics"]

    def check(self, text, name="k.cl", **change):
        self.edit(text, name, **change)
        return self.diagnostics(name)

    def ask(self, question, text, name="k.cl", **params):
        self.edit(text.replace(CURSOR, ""), name)
        return self.request(f"textDocument/{question}", textDocument={"uri": self.uri(name)},
                            position=position_of(text, CURSOR), **params)["result"]
