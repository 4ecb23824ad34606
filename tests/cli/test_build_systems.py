"""What build systems rely on: -embed, several inputs, response files and repeatable bytes."""

import os
import pty
import subprocess
import unittest

from harness import ADD, IocTest

DUMP = """#include "h.h"
#include "h.h"
#include <stdio.h>
int main(void) { return (size_t)NAME % 64 || fwrite(NAME, SIZE, 1, stdout) != 1; }
"""


class Embed(IocTest):
    def test_c_and_cxx_see_the_binary(self):
        self.ioc("k.cl", "-ir")
        for stem, symbol, array_is, user_is in (("main", "ioc_main", "c", "c++"),
                                                ('3d "é"*.ir', "ioc_3d_c3a9_ir", "c++", "c")):
            self.ioc("k.cl", f"-embed={stem}.c")
            self.write("h.h", self.bytes(f"{stem}.h"))
            self.write("dump", DUMP)
            subprocess.run(["c++", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-DNAME={symbol}",
                            f"-DSIZE={symbol}_size", "-x", array_is, f"{stem}.c", "-x", user_is,
                            "dump"], cwd=self.folder, check=True)
            self.assertEqual(subprocess.check_output([self.folder / "a.out"]), self.bytes("k.ir"))

    def test_default_name_and_depfile(self):
        self.ioc("k.cl", "-embed", "-depfile")
        self.assertEqual(self.new_files(), {"k_ir.c", "k_ir.h", "k.d"})
        self.assertEqual(self.text("k.d"), "k_ir.c k_ir.h: k.cl\n")

    def test_stream_has_no_header(self):
        self.assertIn("ioc_k_ir[] = {", self.ioc("k.cl", "-embed=-").stdout)
        self.assertEqual(self.new_files(), set())

    def test_header_may_not_replace_an_included_file(self):
        self.write("t.h", ADD)
        self.write("t.cl", '#include "t.h"')
        self.assertIn("'t.h' would overwrite", self.ioc("t.cl", "-embed=t.c", status=1).stderr)
        self.assertEqual(self.text("t.h"), ADD)


class SeveralInputs(IocTest):
    def setUp(self):
        super().setUp()
        self.write("sub/b.cl", ADD.replace("add", "other"))

    def test_each_is_as_if_alone(self):
        alone = [self.ioc(name, "-ir").stdout for name in ("k.cl", "sub/b.cl")]
        result = self.ioc("k.cl", "-input=sub/b.cl", "-ir=sub/", "-depfile")
        self.assertEqual(result.stdout, f"Input: k.cl\n{alone[0]}\nInput: sub/b.cl\n{alone[1]}")
        self.assertEqual(result.stderr, "")
        for name in ("k.ir", "b.ir"):
            self.assertEqual(self.bytes(f"sub/{name}"), self.bytes(name))
        self.assertEqual(self.text("b.d"), "sub/b.ir: sub/b.cl\n")

    def test_a_failure_spares_the_others(self):
        result = self.ioc("bad.cl", "k.cl", "sub/b.cl", "-ir", "-output=log", status=16)
        self.assertEqual(result.stdout + result.stderr, "ioc: error: 'bad.cl' failed\n")
        self.assertEqual(self.new_files(), {"sub", "k.ir", "b.ir", "log"})
        self.assertRegex(self.text("log"), r"(?s)bad\.cl:1:.*Build failed.*Build succeeded")
        self.assertIn("cannot read 'absent'", self.ioc("absent", "k.cl", status=1).stderr)

    def test_clashes(self):
        self.write("sub/k.cl", ADD)
        self.refuses(["k.cl", "sub/k.cl", "-ir"], "would have the same names")
        self.refuses(["k.cl", "sub/b.cl", "-ir=out"], "more than one input would be written")
        self.write("k_ir.h", ADD)
        self.write("t.cl", '#include "sub/k.cl"')
        for args in (["k_ir.h", "-embed"], ["t.cl", "-output=sub/k.cl"]):
            self.assertIn("would overwrite", self.ioc("k.cl", *args, status=1).stderr)
        self.assertEqual({self.text("k_ir.h"), self.text("sub/k.cl")}, {ADD})

    def test_link_joins_them(self):
        self.ioc("-cmd=compile", "k.cl", "sub/b.cl", "-ir")
        log = self.ioc("-cmd=link", "k.ir", "b.ir", "-ir=all").stdout
        self.assertRegex(log, r'(?s)Kernel "add".*Kernel "other"')

    def test_progress_on_a_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.ioc("k.cl", "sub/b.cl", preexec_fn=lambda: os.dup2(theirs, 2))
        self.assertIn(b"[0/2]", os.read(ours, 4096))


class ResponseFiles(IocTest):
    def test_words(self):
        self.write("a b.cl", "#if A + B != 3\n#error\n#endif\n" + ADD)
        self.write("inner", "-bo='-DA=1 -DB=2'\r\n-ir=my\\ out".encode("utf-16"))
        self.write("outer", '"a b.cl" \\\n @inner\n')
        self.ioc("@outer", "-depfile=d")
        self.assertEqual(self.text("d").split("\n\n")[0],
                         "my\\ out: a\\ b.cl \\\n  outer \\\n  inner")

    def test_errors(self):
        for contents, message in (("@r", "name itself"), ('"k.cl', "is not closed"),
                                  ("k.cl -ir=r", "would overwrite"), ("@absent", "No such file")):
            self.write("r", contents)
            self.refuses(["@r"], message)
        self.refuses(["@/dev/zero"], "over the limit")
        self.refuses(["@."], "Is a directory")


class SameBytes(IocTest):
    def test_in_any_folder_on_any_processors(self):
        outputs = ["-ir", "-embed", "-asm", "-llvm=final.ll",
                   *(f"-{form}{bits}" for form in ("spir", "llvm-spir", "spirv", "txt-spirv")
                     for bits in (32, 64))]
        seen = []
        for folder, processors in (("a", {min(os.sched_getaffinity(0))}),
                                   ("b=c/deeper é", os.sched_getaffinity(0))):
            self.write(f"{folder}/inc/h.h", "float f(float x) { return exp(x) + sizeof __FILE__; }")
            self.write(f"{folder}/t.cl", "#include <h.h>\nkernel void k(global float *a) {"
                       " local float s[8]; s[get_local_id(0)] = f(*a); barrier(CLK_LOCAL_MEM_FENCE);"
                       " a[get_global_id(0)] = s[1] + __TIME__[7]; }" + ADD)
            for args in (["-simd=sse42,avx512", "-arch=skl,sm_90,gfx803", *outputs],
                         ["-cmd=compile", "-ir=t.obj", "-llvm=object.ll"]):
                self.ioc("t.cl", "-bo=-Iinc", *args, cwd=folder, env={"SOURCE_DATE_EPOCH": "7"},
                         preexec_fn=lambda: os.sched_setaffinity(0, processors))
            seen.append({path.name: path.read_bytes() for path in (self.folder / folder).glob("*.*")})
        self.assertGreater(len(seen[0]), len(outputs))
        self.assertEqual([name for name in seen[0] if seen[0][name] != seen[1][name]], [])


if __name__ == "__main__":
    unittest.main()
