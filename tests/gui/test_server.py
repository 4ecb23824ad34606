"""ioc-gui's guards, files and builds, without a browser."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from tests.gui import harness
from tests.gui.harness import BIN, KERNEL, eventually, receive


def has_ended(pid):
    try:
        return "zombie" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


class Guards(harness.Case):
    def setUp(self):
        super().setUp()
        self.file = self.write("k.cl")
        self.start(self.file)
        self.version = self.call("GET", "file", file=0).headers["ETag"]

    def check_refused(self, status=403, headers=None, **details):
        headers = {"If-Match": self.version, **(headers or {})}
        self.assertEqual(self.call("PUT", "file", None, headers, **{"file": 0, **details}).status,
                         status, (headers, details))
        self.assertEqual(self.file.read_text(), KERNEL)

    def test_listens_on_loopback_alone(self):
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening = [local for _, local, _, state, *_ in sockets
                     if state == "0A" and local.endswith(f":{self.url.port:04X}")]
        self.assertEqual(listening, [f"0100007F:{self.url.port:04X}"])

    def test_token(self):
        token = self.url.path.strip("/")
        self.assertRegex(token, "^[0-9a-f]{32}$")
        for prefix in ("/", f"/{token[:-1]}/", f"/{token[:-1]}x/", f"/x{token[1:]}/", f"/{token}0/"):
            self.check_refused(prefix=prefix)
            for route in ("", "page.js", "session", "file"):
                reply = self.call("GET", route, prefix=prefix, file=0)
                self.assertEqual(reply.status, 403)
                self.assertNotIn(token.encode(), reply.body)
        self.start()
        self.assertNotIn(token, self.address)

    def test_host_and_origin(self):
        port = self.url.port
        for host in (f"site.invalid:{port}", f"localhost.site.invalid:{port}", "127.0.0.1", ""):
            self.check_refused(headers={"Host": host, "Origin": f"http://{host}"})
        for origin in (None, "null", "http://site.invalid", f"http://127.0.0.1:{port}0",
                       f"https://127.0.0.1:{port}"):
            self.check_refused(headers={"Origin": origin})
        self.assertEqual(self.call("GET", "session", headers={"Origin": "null"}).status, 403)
        by_name = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
        self.assertEqual(self.call("POST", "cancel", headers=by_name).status, 200)

    def test_sizes(self):
        self.check_refused(413, {"Content-Length": str((64 << 20) + 1)})
        self.check_refused(411, {"Transfer-Encoding": "chunked"})

    def test_policy(self):
        policy = self.call("GET").headers["Content-Security-Policy"]
        self.assertRegex(policy, "default-src 'none'.*frame-ancestors 'none'")
        self.assertNotIn("unsafe", policy)
        self.assertRegex(self.call("GET", "frame.html").headers["Content-Security-Policy"],
                         "sandbox allow-scripts allow-forms$")

    def test_only_the_given_files(self):
        other = self.write("other.cl")
        for name in (1, -1, "", "k.cl", other):
            self.check_refused(404, file=name)
            self.assertEqual(self.call("GET", "file", file=name).status, 404)
        self.assertEqual(self.call("GET", "../work/other.cl").status, 404)
        self.assertEqual(self.call("POST", "build", name="../k.cl", product="binary").status, 400)
        self.assertEqual(self.call("POST", "build", file=0, product="output").status, 400)

    def test_only_included_sources_are_writable(self):
        paths = [self.write(name, "") for name in ("h.h", "notes.txt")]
        parts = self.build('#include "h.h"\n#include "notes.txt"\n')
        for include, path, saved in zip(json.loads(parts["includes"]), paths, ("new", ""), strict=True):
            number = include["about"]["number"]
            self.call("PUT", "file", b"new", {"If-Match": self.call("GET", "file", file=number).headers["ETag"]},
                      file=number)
            self.assertEqual(path.read_text(), saved)

    def test_a_wrong_list_of_open_files(self):
        for others in ("{", "[1]", '[{"file": 9}]', '[{"file": -1}]', '[{"name": "../a"}]',
                       '[{"file": 0, "size": 3}]', '[{"file": 0, "size": -1}]'):
            self.assertEqual(self.call("POST", "build", b"ab", file=0, product="binary", others=others).status, 400)

    def test_settings_cannot_name_an_output(self):
        made = self.folder / "made"
        for setting in ("options", "simd", "arch"):
            for value in (f"-ir={made}", f'" -o {made} "'):
                self.assertNotEqual(self.build(**{setting: value})["status"], b"0")
        self.assertEqual(list(self.folder.iterdir()), [self.file])


class Files(harness.Case):
    def version(self):
        return self.call("GET", "file", file=0).headers["ETag"]

    def save(self, body, version):
        return self.call("PUT", "file", body, {"If-Match": version}, file=0)

    def test_saves_through_a_link_in_one_step_and_keeps_the_mode(self):
        real = self.write("real/k.cl")
        real.chmod(0o640)
        (self.folder / "link.cl").symlink_to(real)
        self.start("work/link.cl")
        with real.open() as reader:
            self.assertEqual(self.save(b"new", self.version()).headers["ETag"], self.version())
            self.assertEqual(reader.read(), KERNEL)
        self.assertEqual((real.read_text(), real.stat().st_mode & 0o777), ("new", 0o640))
        self.assertTrue((self.folder / "link.cl").is_symlink())
        self.assertEqual(list(real.parent.iterdir()), [real])

    def test_a_change_on_disk_is_not_overwritten(self):
        path = self.folder / "new.cl"
        self.start(path)
        missing = self.version()
        self.assertFalse(path.exists())
        version = self.save(b"one", missing).headers["ETag"]
        path.write_text("two")
        for stale in (missing, version, None, "*"):
            self.assertEqual(self.save(b"three", stale).status, 412)
        self.assertEqual(path.read_text(), "two")

    def test_later_links_are_not_followed(self):
        path, other = self.write("a/k.cl"), self.write("b/k.cl")
        self.start(path)
        version = self.version()
        for link, target in ((path, other), (path.parent, other.parent)):
            link.rename(self.folder / f"old-{link.name}")
            link.symlink_to(target)
            for reply in (self.save(b"new", version), self.call("GET", "file", file=0)):
                self.assertEqual(reply.status, 409)
                self.assertIn(b"symbolic link", reply.body)
        self.assertEqual(other.read_text(), KERNEL)


class Builds(harness.Case):
    def test_unsaved_text_has_its_files_name_and_folder(self):
        names = ["k.cl", "-a \"b\" 'c' \\\" é.cl", "@ends\\"]
        self.write("near.h", "#define TWO 2\n")
        self.start("--", *(self.write(name) for name in names))
        for number, name in enumerate(names):
            parts = self.build('#include "near.h"\nconstant int a = TWO + ONE + oops;\n',
                               file=number, options="-DONE=1")
            found = ElementTree.fromstring(parts["report"]).findall("diagnostic")
            self.assertEqual([(each.get("file"), each.get("line")) for each in found], [(name, "2")])

    def test_every_product(self):
        self.start(self.write("k.cl"))
        for product in json.loads(self.call("GET", "session").body)["products"]:
            with self.subTest(product["id"]):
                parts = self.build(product=product["id"], simd="sse42")
                self.assertEqual(parts["status"], b"0", parts["log"])
                self.assertTrue(all(parts[suffix] for suffix in product["suffixes"]))
        self.assertIn(b"ioc_k_ir_size", self.build(product="array")["_ir.h"])

    def hang(self):
        """Returns the waiting connection and the compiler's process id."""
        connection = self.send("POST", "build", name="k.cl", product="binary", options="-DHANG")
        eventually((self.root / "pid").exists)
        pid = int((self.root / "pid").read_text())
        (self.root / "pid").unlink()
        return connection, pid

    def test_crash_cancel_and_a_newer_build(self):
        self.use_faulty_compiler()
        self.start(self.write("k.cl"))
        self.assertIn(b"ioc crashed (Segmentation fault)", self.build(options="-DCRASH")["log"])
        for interrupt in (lambda: self.call("POST", "cancel"), self.build):
            connection, pid = self.hang()
            interrupt()
            self.assertEqual(receive(connection).status, 410)
            eventually(lambda: has_ended(pid))
        self.assertEqual(self.build()["status"], b"0")

    def test_timeout(self):
        self.use_faulty_compiler()
        self.start("-timeout=1")
        reply = self.call("POST", "build", name="k.cl", product="binary", options="-DHANG")
        self.assertIn(b"stopped after 1 s", reply.body)
        self.assertEqual(self.call("GET").status, 200)

    def test_the_compiler_ends_with_the_server(self):
        self.use_faulty_compiler()
        for end, status in ((lambda: self.call("POST", "quit"), 0), (lambda: self.server.kill(), -9)):
            self.start()
            _, pid = self.hang()
            end()
            self.assertEqual(self.server.wait(harness.PATIENCE), status)
            eventually(lambda: has_ended(pid))


class Command(harness.Case):
    def test_the_browser_gets_the_token_in_a_private_file(self):
        seen = self.root / "seen"
        browser = self.script("browser", f'echo "$@" > "{seen}.new"; mv "{seen}.new" "{seen}"')
        self.start(browser=f"-browser={browser}")
        eventually(seen.exists)
        file = Path(seen.read_text().strip())
        self.assertNotIn(self.url.path.strip("/"), str(file))
        self.assertIn(f"url={self.address}", file.read_text())
        self.assertEqual(file.stat().st_mode & 0o777, 0o600)

    def test_first_choices_and_any_name(self):
        self.start("-simd=AVX2", "-arch=sm_90,skl", "-bo=-DA", "-bo=-DB",
                   self.write(os.fsdecode(b"\xc3\xa9\xff.cl")))
        session = json.loads(self.call("GET", "session").body)
        self.assertEqual([each["name"] for each in session["targets"] if each.get("chosen")],
                         ["avx2", "skl", "sm_90"])
        self.assertEqual((session["options"], session["files"][0]["name"]), ("-DA -DB", "é\ufffd.cl"))

    def test_mistakes(self):
        self.start()
        os.mkfifo(self.folder / "pipe")
        for word, message in (("work", "not a regular file"), ("work/pipe", "not a regular file"),
                              ("none/k.cl", "No such file"), ("-arch=z80", "no target 'z80'"),
                              (f"-port={self.url.port}", "in use")):
            result = subprocess.run([BIN / "ioc-gui", "-no-browser", word], cwd=self.root, text=True,
                                    capture_output=True, timeout=harness.PATIENCE)
            self.assertIn(result.returncode, (1, 2))
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    harness.main()
