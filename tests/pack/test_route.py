"""Record, pack, and run on our platform with no compiler."""

import shutil
import subprocess
import unittest
from pathlib import Path

from packs import INCLUDING, LINKED, PLAIN, PackTest, kernel

FIXTURES = Path(__file__).parent / "fixtures"
SPECIALISED = """OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
OpDecorate %value SpecId 5
%void = OpTypeVoid
%int = OpTypeInt 32 0
%pointer = OpTypePointer CrossWorkgroup %int
%type = OpTypeFunction %void %pointer %int
%three = OpConstant %int 3
%value = OpSpecConstant %int 2
%k = OpFunction %void None %type
%out = OpFunctionParameter %pointer
%n = OpFunctionParameter %int
%start = OpLabel
%last = OpPtrAccessChain %pointer %out %three
OpStore %last %value
OpReturn
OpFunctionEnd
"""


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Route(PackTest):
    def test_the_application_cannot_tell(self):
        programs = [PLAIN, INCLUDING, LINKED, {"source": kernel(5), "is_cached": True}]
        from_source = self.record(programs)
        self.assertEqual([each["value"] for each in from_source], [7, 23, 11, 5])
        self.pack("-simd=all")
        shutil.rmtree(self.folder / "include")
        self.assertEqual(self.serve(programs), from_source)
        self.assertEqual(self.outcomes(), ["hit"] * 6)
        self.serve([PLAIN], IOC_CPU_SIMD="sse42")
        self.assertIn("for sse42", self.errors)

    def test_modules(self):
        subprocess.run(["spirv-as", "--target-env", "spv1.0", "-o", self.folder / "t.spv", "-"],
                       input=SPECIALISED, text=True, check=True)
        programs = [{"il": "t.spv"}, {"il": "t.spv", "constants": [[5, 9]]}]
        self.record(programs)
        self.pack()
        self.assertEqual([each["value"] for each in self.serve(programs)], [2, 9])
        self.assertIn("error", self.serve([{"il": "t.spv", "constants": [[5, 8]]}])[0])

    def test_nothing_stale_is_served(self):
        self.record([PLAIN, INCLUDING, LINKED])
        self.pack()
        for program, why in (({**PLAIN, "options": "-DN=8"}, "other options.*-DN=7"),
                             ({**PLAIN, "source": kernel("N + 1")}, "no pack has this source"),
                             ({**LINKED, "headers": {"own.h": "#define OWN 12"}}, None)):
            error = self.serve([program])[0]["error"]
            self.assertIn("miss", self.outcomes())
            if why:
                self.assertRegex(error, f"(?s)not prebuilt: .*{why}.*ioc-trace -record")
        self.write("deep/far.h", "#define FAR 4\n")
        self.assertIn("another ../deep/far.h", self.serve([INCLUDING])[0]["error"])
        self.assertEqual(self.serve([INCLUDING], self.full)[0]["value"], 24)
        self.write("deep/far.h", "#define FAR 3\n")
        self.write("near.h", "#define NEAR 1\n#define FAR 1\n")
        self.assertIn("another near.h", self.serve([INCLUDING])[0]["error"])

    def test_an_installation_may_move(self):
        self.record([{**INCLUDING, "options": f"-I{self.folder}/include"}])
        self.pack()
        for name in "include", "deep":
            shutil.copytree(self.folder / name, self.folder / "other place" / name)
        moved = {**INCLUDING, "options": f'-I "{self.folder}/other place/include"'}
        self.assertEqual(self.serve([moved], cwd="deep")[0]["value"], 23)
        self.write("other place/deep/far.h", "#define FAR 4\n")
        self.assertIn("error", self.serve([moved])[0])

    def test_programs_that_differ_only_in_a_header(self):
        for far in 3, 4:
            self.write("deep/far.h", f"#define FAR {far}\n")
            self.record([INCLUDING])
        self.pack()
        for far in 3, 4:
            self.write("deep/far.h", f"#define FAR {far}\n")
            self.assertEqual(self.serve([INCLUDING])[0]["value"], 20 + far)
        shutil.rmtree(self.folder / "deep")
        self.assertIn("several sets of headers", self.serve([INCLUDING])[0]["error"])

    def test_the_same_builds_give_the_same_folder(self):
        self.record([PLAIN, INCLUDING, LINKED])
        self.record([LINKED], folder="again")
        self.record([{**INCLUDING, "options": f"-I {self.folder}/include"}, PLAIN, PLAIN], folder="again",
                    cwd="runtime")
        first = contents(self.folder / "recording")
        self.assertEqual(contents(self.folder / "again"), first)
        self.assertNotIn(bytes(self.folder), b"".join(first.values()))

    def test_launches_are_noted(self):
        for numbers, expected in ([3, 3], "3"), ([4], "varies"), ([3], "varies"):
            self.record([{**PLAIN, "numbers": numbers}])
            notes, = (self.folder / "recording").glob("k-*.launches")
            self.assertEqual(notes.read_text(),
                             f"k argument 1\t{expected}\nk global size\t4\nk local size\tnone\n")

    def test_a_damaged_pack_runs_nothing(self):
        self.record([PLAIN])
        self.pack()
        whole = self.bytes("app.iocpack")
        for at in 0, 9, 40, len(whole) // 2, len(whole) - 3, None:
            with self.subTest(at):
                self.write("app.iocpack", whole[:-1] if at is None else
                           whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:])
                self.assertIn("cannot use the pack", self.serve([PLAIN])[0]["error"])
                self.assertIn("cannot use the pack", self.errors)
                self.ioc("-cmd=info", "-binary=app.iocpack", status=1)
        self.assertEqual(self.serve([PLAIN], self.full)[0]["value"], 7)

    def test_several_packs(self):
        self.record([PLAIN])
        self.pack("-arch=gfx1030")
        self.assertIn("no code for this device, only for gfx1030", self.serve([PLAIN])[0]["error"])
        self.pack("-ir=cpu.iocpack")
        self.assertEqual(self.serve([PLAIN], IOC_PACK="absent:app.iocpack:cpu.iocpack")[0]["value"], 7)

    def test_stored_files(self):
        programs = [PLAIN, INCLUDING, LINKED]
        stored = self.serve(programs, IOC_PACK=str(FIXTURES / "version-1.iocpack"))
        self.assertEqual([each["value"] for each in stored], [7, 23, 11])
        self.ioc("-cmd=pack", FIXTURES / "version-1", "-ir=app.iocpack")
        self.assertEqual(self.serve(programs), stored)


if __name__ == "__main__":
    unittest.main()
