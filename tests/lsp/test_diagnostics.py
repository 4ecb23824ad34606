"""The diagnostics are ioc's, in the right places."""

import re

from tests.install.harness import BUILD, KERNEL, main, run
from tests.lsp.client import ServerTest, message, position_of

USES_HEADER = '\n#include "a.h"\nkernel void k(global int *a) { a[0] = one(); }\n'
ONE = "int one(void) { return 1; }\n"


def messages(diagnostics):
    return [diagnostic["message"] for diagnostic in diagnostics]


class Diagnostics(ServerTest):
    def test_they_are_those_of_ioc(self):
        self.start("-cmd=compile")
        for text in ["kernel void k(int *p) {\n  int a = b;\n  a == 1;\n}\n",
                     "int f(int x) { return f(x); }\nkernel void k(global int *a) { *a = f(1); }\n",
                     "int g(void);\nkernel void k(global int *a) { *a = g(); }\n",
                     '#error x.cl:9:9: warning: no\n']:
            log = run(BUILD / "bin/ioc", "-q", "-cmd=compile", self.write("k.cl", text), fails=True)
            expected = re.findall(r"^/.*?:(\d+):(\d+): (error|warning): (.*)", log, re.M)
            self.assertNotEqual(expected, [])
            self.assertEqual([(str(got["range"]["start"]["line"] + 1),
                               str(got["range"]["start"]["character"] + 1),
                               ["error", "warning"][got["severity"] - 1], got["message"])
                              for got in self.check(text)], expected)
        self.assertEqual(self.check(KERNEL), [])

    def test_a_back_end_has_its_say(self):
        self.start("-arch=sm_90")
        self.assertEqual(self.check("kernel void k(global int *a) {\n"
                                    "  local int t[1000000]; t[*a] = 1; barrier(1); *a = t[a[1]]; }"), [])
        self.assertRegex(messages(self.diagnostics())[0], "local")

    def test_advice(self):
        self.start(scholar=True)
        self.assertEqual(self.check("kernel void k(global float *a, global int *b) {\n"
                                    "  size_t i = get_global_id(0);\n  a[i] = a[b[i]];\n}\n"), [])
        self.assertIn((2, 3), [(got["range"]["start"]["line"], got["severity"]) for got in self.diagnostics()])

    def test_positions(self):
        self.start()
        for ending in "\n", "\r\n", "\r":
            for start in "\ufeff", "#line 70 \"other.cl\"" + ending, "// é" + ending:
                text = f"{start}kernel void k() {{\t/* é€😀\0 */ int a = nämé; }}{ending}"
                (error,) = self.check(text, "a b é%41#.cl")
                self.assertEqual(error["range"], {"start": position_of(text, "nämé"),
                                                  "end": position_of(text, "; }")})

    def test_a_change_to_a_range(self):
        self.start()
        text = "// 😀\r\nkernel void k() { /* 😀 */ wrong; }"
        self.assertEqual(len(self.check(text)), 1)
        place = {"start": position_of(text, "wrong"), "end": position_of(text, "; }")}
        self.assertEqual(self.check("return", range=place), [])

    def test_notes_are_related(self):
        self.start()
        text = "kernel void k() { int a;\nfloat a; }"
        (note,) = self.check(text, "untitled:Untitled-1")[0]["relatedInformation"]
        self.assertEqual(note["message"], "previous definition is here")
        self.assertEqual(note["location"]["uri"], "untitled:Untitled-1")
        self.assertEqual(note["location"]["range"]["start"], position_of(text, "a;"))

    def test_errors_in_includes(self):
        self.write("my é/a.h", '#include "b.h"\n')
        self.write("my é/b.h", "\n\nint one(void) { return x + y; }\n")
        self.start(buildOptions='-I "my é" -s other.cl')
        errors = self.check(USES_HEADER)
        self.assertEqual([error["range"]["start"]["line"] for error in errors], [1, 1])
        self.assertIn("'y'", errors[1]["message"])
        place = errors[1]["relatedInformation"][0]["location"]
        self.assertEqual((place["uri"], place["range"]["start"]),
                         (self.uri("my é/b.h"), {"line": 2, "character": 27}))

    def test_a_header_that_is_wrong_the_second_time(self):
        self.write("a.h", ONE)
        self.start()
        self.assertEqual(self.check('#include "a.h"\n' + USES_HEADER)[0]["range"]["start"]["line"], 2)

    def test_unsaved_headers(self):
        self.start("-cmd=compile")
        self.assertIn("not found", messages(self.check(USES_HEADER))[0])
        self.edit(ONE, "a.h")
        self.assertEqual(self.diagnostics(), [])

        (self.folder / "a.h").symlink_to(self.write("real.h", "#error on disk\n"))
        self.edit("#error unsaved\n", "a.h")
        self.assertEqual(messages(self.diagnostics())[0], "in included file: unsaved")
        self.notify("textDocument/didClose", textDocument={"uri": self.uri("a.h")})
        self.assertEqual(messages(self.diagnostics())[0], "in included file: on disk")

    def test_a_header_is_part_of_its_program(self):
        self.write("a.h", "")
        self.start()
        self.check("typedef int mine;\n#include \"a.h\"\nint z = wrong;\n")
        (error,) = self.check("\nmine f(void) { return nothing; }\n", "a.h")
        self.assertIn("'nothing'", error["message"])
        self.assertEqual(error["range"]["start"]["line"], 1)

    def test_settings_override_each_other_at_once(self):
        text = "#if N == 1\n#error one\n#elif N == 2\n#error two\n#else\n#error three\n#endif\n"
        self.start("-bo=-DN=1", "-bo=-w")
        self.assertEqual(messages(self.check(text)), ["one"])
        self.start("-bo=-DN=1", buildOptions="-DN=2",
                   capabilities={"workspace": {"configuration": True}})
        self.assertEqual(messages(self.check(text)), ["two"])
        asked = self.wait_for(lambda got: got.get("method") == "workspace/configuration")
        self.send(message(id=asked["id"], result=[{"buildOptions": "-DN=3"}]))
        self.assertEqual(messages(self.diagnostics()), ["three"])
        for settings, expected in [({"buildOptions": ""}, "two"), ({"arch": "z80"}, "'z80'"),
                                   ({"buildOptions": "-nonsense"}, "-nonsense")]:
            self.notify("workspace/didChangeConfiguration", settings={"ioc": settings})
            self.assertIn(expected, messages(self.diagnostics())[0])

    def test_the_device_decides(self):
        text = "#ifdef __SPIR__\n#error portable\n#endif\n" + KERNEL
        self.start("-cmd=compile")
        self.assertEqual(self.check(text), [])
        self.notify("workspace/didChangeConfiguration", settings={"arch": "spirv64"})
        self.assertEqual(messages(self.diagnostics()), ["portable"])


if __name__ == "__main__":
    main()
