"""Nothing that an editor sends, and nothing that the compiler does, ends the server."""

import json
import os
import random
import signal
from pathlib import Path

from tests.install.harness import KERNEL, main
from tests.lsp.client import ServerTest, frame, message

ORIGIN = {"line": 0, "character": 0}
# It expands to 2 to the 40th tokens.
ENDLESS = ("#define A0 1+\n" + "".join(f"#define A{i + 1} A{i} A{i}\n" for i in range(40))
           + "#if A40 1\n#endif\n")


class Protocol(ServerTest):
    def assert_serves(self):
        self.assertIn("'wrong'", self.check("kernel void k() { wrong; }", "other.cl")[0]["message"])

    def hover_message(self, id):
        return message(id=id, method="textDocument/hover",
                       params={"textDocument": {"uri": self.uri("k.cl")}, "position": ORIGIN})

    def test_life_cycle(self):
        self.start(initialize=False)
        self.assertEqual(self.request("shutdown")["error"]["code"], -32002)
        self.assertIn("completionProvider", self.request("initialize")["result"]["capabilities"])
        self.assertEqual(self.request("initialize")["error"]["code"], -32600)
        self.assertEqual(self.request("no/such")["error"]["code"], -32601)
        self.assertEqual(self.request("textDocument/hover")["error"]["code"], -32602)
        self.assertIsNone(self.request("shutdown")["result"])
        self.assertEqual(self.request("textDocument/hover")["error"]["code"], -32600)
        self.notify("exit")
        self.assertEqual(self.server.wait(), 0)

    def test_the_editor_vanishes(self):
        self.start()
        self.edit(ENDLESS)
        self.server.stdin.close()
        self.assertEqual(self.server.wait(), 1)

    def test_malformed_messages(self):
        self.start()
        for data, code in [(frame(b"{"), -32700), (frame(b"[" * 100000), -32700),
                           (frame(b"[1]"), -32600), (frame(b'{"method": 1}'), -32600),
                           (b"Content-Length: -1\r\n\r\n{}", -32700), (b"\0\xff\r\n\r\n", -32700),
                           (b"Content-Length: 99999999999999999999\r\n\r\n", -32700)]:
            self.send(data)
            self.assertEqual(self.reply_to(None)["error"]["code"], code)
        for byte in message(id="slow", method="no/such").replace(b"Content", b"A: b\r\ncontent"):
            self.send(bytes([byte]))
        self.assertIn("error", self.reply_to("slow"))
        self.assert_serves()

    def test_parameters_of_any_shape(self):
        self.start("-cmd=compile")
        choose = random.Random(1).choice
        keys = "textDocument uri text contentChanges range start end position line character " \
               "settings ioc device id version".split()

        def value(depth):
            if not depth:
                return choose([None, -1, 0, 2 ** 62, 0.5, "", "file:", self.uri("k.cl"), True])
            return choose([[value(depth - 1)], value(0), {choose(keys): value(depth - 1) for _ in range(6)}])

        for _ in range(100):
            method = choose(["textDocument/didOpen", "textDocument/didChange", "$/cancelRequest",
                             "textDocument/didClose", "workspace/didChangeConfiguration"])
            document = {"uri": self.uri("k.cl"), "text": choose(["", value(0)])}
            self.notify(method, **{key: value(2) for key in keys[1:]},
                        textDocument=choose([document, value(2)]))
        self.notify("workspace/didChangeConfiguration", settings={})
        self.assert_serves()

    def test_text_that_is_not_unicode(self):
        self.start()
        self.versions["k.cl"] = 1
        document = {"uri": self.uri("k.cl"), "version": 1, "text": "/*\ud800X*/ wrong"}
        body = json.dumps({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        self.send(frame(body.encode().replace(b"*/", b"\xff*/")))
        self.assertEqual(self.diagnostics()[0]["range"]["start"], {"line": 0, "character": 8})
        (self.folder / "a.h").write_bytes(b"#error caf\xe9\n")
        self.assertIn("caf", self.check('#include "a.h"\n')[0]["message"])

    def test_pathological_source(self):
        self.start("-cmd=compile")
        os.mkfifo(self.folder / "pipe")
        for text, expected in [("int a = " + "(" * 100000, "limit"), ('#include "pipe"', "pipe"),
                               ('#include "k.cl"', "limit"), ("\1\0\2" * 100, "binary")]:
            self.assertIn(expected, self.check(text)[-1]["message"])
        self.assertEqual(self.check("// padding\n" * 50000 + KERNEL), [])

    def test_a_crash_of_the_compiler(self):
        self.start()
        self.edit(ENDLESS)
        children = Path(f"/proc/{self.server.pid}/task/{self.server.pid}/children")
        while not (workers := children.read_text().split()):
            self.request("no/such")
        os.kill(int(workers[0]), signal.SIGKILL)
        self.assertEqual(self.diagnostics()[0]["message"], "the compiler was killed")
        self.assert_serves()

    def test_stale_requests_give_way(self):
        self.start()
        self.edit(ENDLESS)
        self.send(b"".join(self.hover_message(f"old{i}") for i in range(50)))
        self.notify("$/cancelRequest", id="old0")
        self.assertEqual(self.reply_to("old0")["error"]["code"], -32800)
        self.assertIn("float", self.ask("hover", "constant float ‸x = 1;")["contents"]["value"])
        for i in range(1, 50):
            self.assertEqual(self.reply_to(f"old{i}")["error"]["code"], -32801)


if __name__ == "__main__":
    main()
