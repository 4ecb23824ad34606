"""-report, and the rules that it and -html share with other outputs."""

import json
import os
import pty
import re
import subprocess
import unittest

from harness import ADD, ROOT
from reports import HERE, MARKUP, ReportTest, spilling

ARGUMENTS = """\
kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void k(global const float4 *restrict a, local int *b, write_only image2d_t c, short d)
{
    local int tile[64];
    tile[get_local_id(0)] = d;
    barrier(CLK_LOCAL_MEM_FENCE);
    b[get_local_id(0)] = tile[d];
}
"""


class Contents(ReportTest):
    def test_targets_kernels_and_arguments(self):
        self.write("t.cl", ARGUMENTS)
        log = self.ioc("t.cl", "-simd=avx2", "-device=cpu,gpu", "-arch=gfx803,spirv64", "-report").stdout
        self.assertEqual(self.new_files(), {"t.cl", "t.xml"})
        root = self.report("t.xml")
        self.assertEqual((root.get("result"), root.find("input").get("file")), ("succeeded", "t.cl"))
        self.assertEqual([(each.get("name"), each.get("kind")) for each in root.iter("target")],
                         [("avx2", "cpu"), ("gfx803", "gpu"), ("spirv64", "spirv")])
        for kernel in root.iter("kernel"):
            self.assertEqual((kernel.get("name"), kernel.get("line")), ("k", "2"))
            self.assertEqual([each.attrib for each in kernel.iter("argument")], [
                {"name": "a", "type": "float4*", "kind": "global", "qualifiers": "const restrict"},
                {"name": "b", "type": "int*", "kind": "local"},
                {"name": "c", "type": "image2d_t", "kind": "image", "access": "write_only"},
                {"name": "d", "type": "short", "kind": "value", "size": "2"}])
        cpu, gpu = root.iter("resources")
        self.assertEqual([cpu.get("simd-width"), cpu.get("local-size"), gpu.get("local-size")],
                         ["8", "256", "256"])
        self.assertIn(f"Registers: {gpu.get('registers')}\n", log)

    def test_the_documented_script_fails_when_a_kernel_starts_to_spill(self):
        script, = re.findall(r"^xmllint --xpath.*", (ROOT / "docs/report.md").read_text(), re.M)
        for count, passes in ((2, True), (24, False)):
            self.write("kernel.cl", spilling(count).replace("crowded", "\u00e9"))
            self.ioc("kernel.cl", "-simd=avx2", "-report")
            result = subprocess.run(script, shell=True, cwd=self.folder, stdout=subprocess.DEVNULL)
            self.assertEqual(result.returncode == 0, passes)

    def test_a_failed_build_writes_it_and_nothing_else(self):
        self.write("a: 1.h", "#warning careful\n")
        self.write("t.cl", '#include "a: 1.h"\nint f(void) { return missing; } // x.cl:1:1: error: no\n')
        for command, status in (("build", 16), ("compile", 1)):
            self.ioc("t.cl", f"-cmd={command}", "-report", "-html", "-ir", "-depfile", status=status)
            self.assertEqual(self.new_files(), {"a: 1.h", "t.cl", "t.xml"})
            root = self.report("t.xml")
            self.assertEqual((root.get("command"), root.get("result")), (command, "failed"))
            self.assertEqual([(*each.attrib.values(), each.text) for each in root.iter("diagnostic")], [
                ("warning", "a: 1.h", "1", "2", "-W#warnings", "careful [-W#warnings]"),
                ("error", "t.cl", "2", "22", "err_undeclared_var_use", "use of undeclared identifier 'missing'")])

    def test_failures_outside_the_front_end(self):
        self.ioc("k.cl", "-bo=-nonsense", "-report", status=16)
        self.assertIn("-nonsense", self.report("k.xml").find("diagnostic").text)
        self.write("t.cl", "kernel void k(global int *a) { local int b[99999]; b[*a] = 1; *a = b[a[1]]; }")
        self.ioc("t.cl", "-device=cpu,gpu", "-arch=sm_90", "-report", status=16)
        self.assertIn("NVIDIA GPUs allow", self.report("t.xml").find("diagnostic").text)

    def test_each_stage_has_a_code(self):
        self.write("recurs.cl", "int f(int x) { return f(x) + 1; } kernel void k(global int *a) { *a = f(*a); }")
        self.write("large.cl", "kernel void k(global int *a) { local int b[99999]; b[*a] = 1; *a = b[a[1]]; }")
        self.write("t.ll", 'target triple = "spir64"\ndefine nonsense\n')
        for code, *words in (("build-options", "k.cl", "-bo=-nonsense"), ("check", "recurs.cl"),
                             ("back-end", "large.cl", "-arch=sm_90"), ("module", "t.ll")):
            self.ioc(*words, "-report=t.xml", status=16)
            first = self.report("t.xml").find("diagnostic")
            self.assertEqual(first.get("code"), code)
        self.assertEqual((first.get("file"), first.get("line")), ("t.ll", "2"))

    def test_diagnostics_as_json(self):
        self.write("k.cl", "constant int a = 1;\nconstant int a = 2;\n#warning \"<\\ k.cl:1:1: error: no\n")
        self.ioc("k.cl", "-diagnostics", status=16)
        self.assertEqual(json.loads(self.text("k.json")),
                         json.loads((HERE / "fixtures/diagnostics-1.json").read_text()))

    def test_objects_and_links(self):
        self.ioc("-cmd=compile", "k.cl", "-ir=k.obj", "-report")
        root = self.report("k.xml")
        self.assertEqual((root.find(".//kernel").get("name"), root.find(".//resources")), ("add", None))
        self.ioc("-cmd=link", "-binary=k.obj", "-report", "-html")
        self.assertIsNotNone(self.report("k.xml").find(".//resources"))

    def test_text_stays_text(self):
        name = os.fsdecode(b"<a & \"b\xff\x01.cl")
        self.write(name, f"#warning {MARKUP}\n{ADD}")
        self.ioc(name, "-report=t.xml", "-bo=-DA=\"<&\x02>\"")
        root = self.report("t.xml")
        self.assertEqual(root.find("input").get("file"), "<a & \"b\ufffd .cl")
        self.assertEqual(root.get("options"), "-DA=\"<& >\"")
        self.assertIn(MARKUP, root.find("diagnostic").text)

    def test_stored_reports_are_valid_and_others_are_not(self):
        fixtures = sorted((HERE / "fixtures").glob("*.xml"))
        self.assertTrue(fixtures)
        for path in fixtures:
            self.assertEqual(self.validate(path).returncode, 0, path)
            damaged = self.write("t.xml", path.read_text().replace('line="', 'line="x'))
            self.assertNotEqual(self.validate(damaged).returncode, 0, path)


class Rules(ReportTest):
    def test_standard_output(self):
        self.ioc("k.cl", "-report", "-html")
        for option, name in (("-report=-", "k.xml"), ("-html=-", "k.html")):
            result = self.ioc("k.cl", option)
            self.assertEqual(result.stdout, self.text(name))
            self.assertIn("Build succeeded!", result.stderr)

    def test_standard_input_takes_the_name_that_it_is_given(self):
        self.ioc("-", "-report", "-bo=-s shown.cl", stdin=ADD)
        root = self.report("stdin.xml")
        self.assertEqual({each.get("file") for each in root.findall(".//*[@file]")}, {"shown.cl"})

    def test_several_inputs(self):
        self.write("out/keep", "")
        self.ioc("k.cl", "bad.cl", "-report=out/", "-html=out/", status=16)
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["bad.xml", "k.html", "k.xml", "keep"])

    def test_depfile_and_refusals(self):
        self.ioc("k.cl", "-report", "-html", "-depfile")
        self.assertEqual(self.text("k.d"), "k.html k.xml: k.cl\n")
        self.refuses(["k.cl", "-html=k.cl"], "would overwrite the input")
        self.refuses(["k.cl", "-html=x", "-report=x"], "two outputs")
        self.ioc("k.cl", "-report=new.xml", "-html=absent/k.html", status=1)
        self.assertNotIn("new.xml", self.new_files())

    def test_same_bytes_in_any_folder_and_for_any_log(self):
        terminal, colours = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, colours)
        for folder, more, stdout in (("a", ["-q"], colours), ("b/c", ["-scholar"], subprocess.PIPE)):
            self.write(f"{folder}/h.h", "#warning w\nfloat f(float x) { return x * 0.1; }\n")
            self.write(f"{folder}/t.cl", '#include "h.h"\nkernel void k(global float *a) { *a = f(*a); }')
            self.ioc("t.cl", "-report", "-html", *more, cwd=folder, stdout=stdout)
        for name in ("t.xml", "t.html"):
            self.assertEqual(self.bytes(f"a/{name}"), self.bytes(f"b/c/{name}"))


if __name__ == "__main__":
    unittest.main()
