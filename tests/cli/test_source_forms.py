"""Source as people save it builds to the same program."""

import os
import unittest

from harness import ADD, IocTest

HEADER = "// café ½\n#define TWICE(x) \\\n    (2 * (x))\nint twice(int x) { return TWICE(x); }\n"
MAIN = '// café\n#include "h.h"\nkernel void k(global int *a)\n{\n\t*a = twice(*a); // end\n}\n'
FORMS = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "joined with marks": lambda text: text.replace("\n", "\n\ufeff", 1).encode("utf-8-sig"),
    "Visual Studio": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-16 with a terminator": lambda text: (text + "\0").encode("utf-16"),
    "UTF-16 as the runtime trims it": lambda text: text.encode("utf-16").rstrip(b"\0"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "big-endian with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32 with no mark": lambda text: text.encode("utf-32-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CRLF twice over": lambda text: text.replace("\n", "\r\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Latin-1": lambda text: text.encode("latin-1"),
    "no final newline": lambda text: text.rstrip().encode(),
    "NUL": lambda text: text.encode() + b"\0\0",
    "DOS end of file": lambda text: text.encode() + b"\x1a",
}


class Forms(IocTest):
    def save(self, form, main=MAIN, header=HEADER):
        self.write("t.cl", form(main))
        self.write("h.h", form(header))

    def build(self, *args):
        self.assertEqual(self.ioc(*args, "-q", "-ir=out", "-asm=out.s").stdout, "")
        return self.bytes("out"), self.bytes("out.s")

    def test_same_program(self):
        self.save(str.encode)
        expected = self.build("t.cl")
        for name, form in FORMS.items():
            with self.subTest(name):
                self.save(form)
                self.assertEqual(self.build("t.cl"), expected)

    def test_standard_input_as_the_runtime_uses_it(self):
        self.save(FORMS["Visual Studio"])
        with open(self.folder / "t.cl", "rb") as file:
            self.ioc("-", "-ir", stdin=None, preexec_fn=lambda: os.dup2(file.fileno(), 0))
        self.assertEqual(self.bytes("stdin.ir"), self.build("t.cl")[0])

    def test_places(self):
        for name, form in FORMS.items():
            with self.subTest(name):
                self.save(form, MAIN.replace("twice", "wrong"), HEADER.replace("TWICE(x);", "y;"))
                log = self.ioc("-cmd=compile", "-q", "t.cl", status=1).stdout
                self.assertIn("/h.h:4:27: error: ", log)
                self.assertIn("t.cl:5:7: error: ", log)

    def test_legacy_bytes_are_kept(self):
        for literal in (bytes(range(0x80, 0x100)), "日本語のコメントです".encode("shift-jis"),
                        "Привет, это строка".encode("koi8-r")):
            kernel = b'// %s\nkernel void k(global char *a) { *a = "%s"[*a]; }'
            self.write("t.cl", kernel % (literal, b"".join(b"\\%o" % byte for byte in literal)))
            expected = self.build("t.cl")
            self.write("t.cl", kernel % (literal, literal))
            self.assertEqual(self.build("t.cl", "-bo=-w")[0], expected[0])

    def test_any_path(self):
        self.save(str.encode)
        expected = self.build("t.cl")[0]
        for name in ("é ü/a b.txt", "\udce9/noyau", "x/K.CL", "y/k.cpp", "@z/@k.ll"):
            path = self.write(name, MAIN)
            self.write(path.with_name("h.h"), HEADER)
            self.assertEqual(self.build(name)[0], expected, name)

    def test_embedded_bytes_are_not_decoded(self):
        self.write("data", b"\x01\xfe\r\n\0")
        self.check('constant uchar a[] = {\n#embed "data"\n};\n_Static_assert(sizeof a == 5, "");')
        self.ioc("t.cl", "-depfile")
        self.assertIn("/data", self.text("t.d"))


class NotPrograms(IocTest):
    def test_empty(self):
        for contents in (b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\r\n \0"):
            self.assertIn("warning: 't.cl' is empty", self.check(contents))

    def test_no_kernel(self):
        self.assertEqual(self.check(HEADER), "")
        self.assertIn("warning: the program has no kernel", self.ioc("t.cl", "-q").stdout)

    def test_utf16_that_icu_cannot_tell(self):
        source = "//漢字漢字漢字漢字漢字漢字漢字\n" + ADD
        self.assertEqual(self.check(source.encode("utf-16")), "")
        self.write("b", source.encode("utf-16-le"))
        self.refuses(["b"], "needs a byte-order mark")

    def test_binary(self):
        for contents in (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01", bytes(range(1, 256)),
                         ADD.encode("utf-16") + b"\0\xd8x\0"):
            self.write("b", contents)
            self.refuses(["b"], "it is a binary file")
            self.assertIn("it is a binary file", self.check('#include "b"', status=1))


if __name__ == "__main__":
    unittest.main()
