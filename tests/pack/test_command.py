"""-cmd=pack, -cmd=merge, taking slices out, and -bo:TARGET."""

import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import ENVIRONMENT, EM_AMDGPU, elf_machine
from packs import PLAIN, PackTest, kernel

RECORDING = Path(__file__).parent / "fixtures/version-1"
HOST = r"""
#define CL_TARGET_OPENCL_VERSION 120
#include "app_pack.h"
#include <CL/cl.h>
int main(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    if (argc > 3 && ioc_app_pack_register(platform) != CL_SUCCESS)
        return 2;
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&argv[1], NULL, NULL);
    return clBuildProgram(program, 0, NULL, argv[2], NULL, NULL) != CL_SUCCESS;
}
"""


class Packing(PackTest):
    def copy_recording(self):
        return shutil.copytree(RECORDING, self.folder / "recording")

    def test_only_what_changed_is_built(self):
        self.copy_recording()
        run = self.pack("-simd=sse42")
        self.assertIn("Built: 5. Up to date: 0.", run.stdout)
        self.assertIn("[5/5] link-", run.stderr)
        self.assertIn("Built: 5. Up to date: 5.", self.pack("-simd=sse42,avx").stdout)
        kept = self.bytes("app.iocpack")
        self.pack("-simd=sse42,avx", "-ir=fresh.iocpack")
        self.assertEqual(self.bytes("fresh.iocpack"), kept)
        self.assertIn("Built: 5. Up to date: 5.", self.pack("-simd=sse42,avx", "-bo:avx=-DX").stdout)

    def test_programs_packed_apart_merge_into_the_same_file(self):
        manifests = sorted(self.copy_recording().glob("*.manifest"))
        self.pack()
        for manifest in manifests:
            self.ioc("-cmd=pack", manifest)
        self.ioc("-cmd=merge", *(f"{each.stem}.iocpack" for each in manifests), "-ir=merged.iocpack")
        self.assertEqual(self.bytes("merged.iocpack"), self.bytes("app.iocpack"))
        info = self.ioc("-cmd=info", "-binary=merged.iocpack").stdout
        self.assertRegex(info, r"(?s)pack of 5 programs.*Options: -DN=7.*Target \w+: \d+ bytes")
        self.assertIn("Header near.h", info)

    def test_errors_name_the_program_the_target_and_the_line(self):
        self.record([{"source": kernel(1, "#ifdef __AMDGCN__\n#error no\n#endif")}])
        log = self.pack("-device=cpu,gpu", "-arch=gfx900,gfx1030").stdout
        self.assertRegex(log, r"warning: 'recording/k-\w+\.manifest' does not build for gfx900, gfx1030, and")
        path, = re.findall(r"^(\S+):2:2: error: no", log, re.M)
        self.assertIn("#error no", self.text(path))
        self.assertEqual(self.ioc("-cmd=info", "app.iocpack").stdout.count("Target"), 1)
        kept = self.bytes("app.iocpack")
        self.assertIn("error: 'recording/k-", self.pack("-arch=gfx900", status=16).stdout)
        self.assertEqual(self.bytes("app.iocpack"), kept)

    def test_a_manifest_as_an_editor_saves_it(self):
        recording = self.copy_recording()
        self.pack("-ir=clean.iocpack")
        for manifest in recording.glob("*.manifest"):
            manifest.write_bytes(manifest.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
        self.pack()
        self.assertEqual(self.bytes("app.iocpack"), self.bytes("clean.iocpack"))

    def test_bad_recordings(self):
        (self.folder / "recording").mkdir()
        self.assertIn("holds no recorded program", self.pack(status=16).stdout)
        for text, message in (("ioc recording 2\n", "needs a later release"),
                              ("hello\n", "not a manifest"),
                              ("ioc recording 1\nstep dance\n", "a.manifest:2:1: error: .*damaged"),
                              ("ioc recording 1\nsource ../k.cl\n", "damaged"),
                              ("ioc recording 1\nsource files/absent.cl\n", "cannot read .*absent.cl"),
                              ("ioc recording 1\nstep link\ninput a.manifest\n", "damaged"),
                              ("ioc recording 1\n", "must have a source")):
            self.write("recording/a.manifest", text)
            self.assertRegex(self.pack(status=16).stdout, message)
        self.assertNotIn("app.iocpack", self.new_files())

    def test_an_embedded_pack(self):
        self.ioc("-cmd=pack", RECORDING, "-embed=app_pack.c")
        self.write("host.c", HOST)
        subprocess.run(["cc", "-Wall", "-Werror", "host.c", "app_pack.c", "-lOpenCL", "-o", "host"],
                       cwd=self.folder, check=True)
        vendors = self.write("vendors/bare.icd", f"{self.bare}\n").parent
        for more, status in ([], 1), (["register"], 0):
            run = subprocess.run([self.folder / "host", PLAIN["source"], PLAIN["options"], *more],
                                 env={**ENVIRONMENT, "OCL_ICD_VENDORS": str(vendors)})
            self.assertEqual(run.returncode, status)


class Containers(PackTest):
    def test_options_for_some_targets(self):
        self.write("t.cl", "kernel void NAME(global int *p) { *p = 1; }")
        self.ioc("t.cl", "-device=cpu,gpu", "-simd=sse42,avx", "-arch=gfx900,gfx1030,spirv64", "-ir=t.ir",
                 "-bo=-w -DNAME=all", "-bo:gpu=-DNAME=gpu", "-bo:AMD=-DNAME=amd -O3",
                 "-bo:gfx900=-DNAME=vega", "-bo:avx", "-DNAME=wide", "-bo:nvidia=-cl-nv-verbose")
        self.assertEqual([part["kernels"][0]["name"] for part in self.binary("t.ir")["slices"]],
                         ["all", "wide", "vega", "amd", "gpu"])
        self.refuses(["k.cl", "-bo:gfx1=-DX"], "unknown target in -bo:gfx1")
        self.assertIn("Unrecognized build options: -cl-nv-verbose",
                      self.ioc("k.cl", "-bo:cpu=-cl-nv-verbose", status=16).stdout)

    def test_merging_and_taking_apart(self):
        self.ioc("k.cl", "-simd=sse42,avx", "-ir=cpu")
        self.ioc("k.cl", "-arch=gfx900", "-ir=bare")
        self.ioc("k.cl", "-arch=gfx1030,spirv64", "-ir=others")
        self.ioc("-cmd=merge", "-binary=cpu,bare,others,cpu", "-ir=all")
        self.assertEqual(self.targets("all"), ["sse42", "avx", "gfx900", "gfx1030", "spirv64"])
        for option, expected in ("-arch=gfx900", "bare"), ("-simd=sse42,avx", "cpu"):
            self.ioc("-binary=all", option, "-ir=part")
            self.assertEqual(self.bytes("part"), self.bytes(expected))
        self.ioc("-binary=all", "-arch=gfx1030", "-ir=part")
        self.assertEqual(elf_machine(self.bytes("part")), EM_AMDGPU)
        self.assertIn("no code for sm_90, only for: sse42 avx gfx900",
                      self.ioc("-binary=all", "-arch=sm_90", "-ir=none", status=16).stdout)

    def test_what_cannot_be_merged(self):
        self.ioc("k.cl", "-ir=one")
        self.ioc("k.cl", "-bo=-cl-opt-disable", "-ir=other")
        self.ioc("-cmd=compile", "k.cl", "-ir=object")
        self.ioc("-cmd=pack", RECORDING, "-ir=pack")
        for second, message in ("other", "has other code for"), ("object", "do not mix"), ("pack", "is a pack"):
            self.assertIn(message, self.ioc("-cmd=merge", f"-binary=one,{second}", "-ir=none", status=1).stdout)
        self.assertNotIn("none", self.new_files())


if __name__ == "__main__":
    unittest.main()
