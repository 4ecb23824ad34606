"""ioc-info, on our runtime and on mock drivers and loaders. The argument is the build tree."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from tests import buildtree

BUILD = Path(sys.argv.pop(1)).resolve()
MOCKS = BUILD / "tests/info"


def items(node, name):
    return [item.text for item in node.findall(f"property[@name='{name}']/item")]


class Info(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = buildtree.environment(self.folder, self.folder)

    def register(self, name, library):
        (self.folder / f"{name}.icd").write_text(f"{library}\n")

    def mock(self, name):
        library = self.folder / f"{name}.so"
        shutil.copy(MOCKS / "libinfo-mock-driver.so", library)
        self.register(name, library)
        return library

    def info(self, *options, status=0):
        result = subprocess.run([BUILD / "bin/ioc-info", *options], env=self.env, text=True,
                                capture_output=True, timeout=60)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout if status < 2 else result.stderr

    def xml(self, *options, status=0):
        return ElementTree.fromstring(self.info("-xml", *options, status=status).encode())

    def assert_problem(self, report, name, *words, kind="fault"):
        problems = report.findall(f"{kind}[@name='{name}']")
        self.assertTrue(any(all(str(word) in problem.findtext("message") for word in words)
                            and problem.findtext("advice") for problem in problems),
                        ElementTree.tostring(report)[-2000:])

    def test_our_runtime(self):
        buildtree.write_icd(BUILD, self.folder)
        device = self.xml().find("platform[@name='ioc']/device")
        self.assertIn("CL_DEVICE_TYPE_CPU", items(device, "CL_DEVICE_TYPE"))
        self.assertIn("cl_khr_fp64", items(device, "CL_DEVICE_EXTENSIONS"))
        self.assertRegex(self.info(), r"CL_DEVICE_ADDRESS_BITS +64\n(.|\n)*No faults were found")

    def test_forms_of_value(self):
        self.mock("plain")
        device = self.xml().find("platform/device")
        self.assertEqual(items(device, "CL_DEVICE_MAX_WORK_ITEM_SIZES"), ["64", "32", "1"])
        self.assertEqual(items(device, "CL_DEVICE_SINGLE_FP_CONFIG"), ["CL_FP_FMA", "0x10000000000"])
        self.assertEqual(items(device, "CL_DEVICE_OPENCL_C_FEATURES"), ["__opencl_c_fp64 3.0.1"])
        self.assertEqual(device.findtext("property[@name='CL_DEVICE_GLOBAL_MEM_SIZE']"),
                         "(failed: CL_OUT_OF_RESOURCES)")
        self.assertIsNone(device.find("property[@name='CL_DEVICE_PIPE_SUPPORT']"))
        formats = device.find("image-formats[@name='CL_MEM_OBJECT_IMAGE2D']")
        self.assertEqual({each.get("name"): each.text for each in formats},
                         {"CL_RGBA CL_FLOAT": "read write", "CL_R 0x1234": "read"})

    def test_drivers_may_bring_their_own_cxx_library(self):
        self.mock("fussy")
        self.assertIsNotNone(self.xml().find("platform"))

    def test_strings_stay_text(self):
        self.mock("strange")
        name = r'<a b="c">&amp;]]> é \x1b[2J \xff \xc0\xaf \xed\xa0\x80 \x9f\xbf{}!\xe2'
        platform = self.xml().find("platform")
        self.assertEqual(platform.get("name"), name.format("\n"))
        self.assertEqual(platform.findtext("property[@name='CL_PLATFORM_NAME']"), name.format("\n"))
        self.assertIn(name.format(r"\x0a"), self.info())

    def test_choosing_and_writing(self):
        buildtree.write_icd(BUILD, self.folder)
        self.mock("plain")
        for option, names in (("-platform=MOC", ["Mock"]), ("-device=cpu", ["ioc"]), ("-check", [])):
            self.assertEqual([each.get("name") for each in self.xml(option).iter("platform")], names)
        self.assertIn("Platform 0: Mock\n  Device 0: Mock device\n\n", self.info("-list"))
        self.assertIn("no platform or device", self.info("-platform", "absent", status=2))
        self.assertEqual(self.info("--xml", "-output", self.folder / "out.xml"), "")
        self.assertEqual(ElementTree.parse(self.folder / "out.xml").getroot().tag, "opencl")
        self.assertIn("cannot write", self.info(f"-output={self.folder}/no/out", status=2))

    def test_command_line(self):
        for words, message in ((["-xlm"], "did you mean '-xml'"), (["-xml=1"], "takes no value"),
                               (["-output"], "needs a value"), (["-timeout=0"], "from 1 to"),
                               (["--", "-xml"], "unexpected '-xml'")):
            self.assertIn(message, self.info(*words, status=2))
        self.assertRegex(self.info("-VERSION"), r"^ioc-info \d")

    def test_libraries_that_do_not_load(self):
        self.register("gone", self.folder / "gone.so")
        self.register("bare", "libioc-absent.so")
        self.register("needy", MOCKS / "libinfo-needy-driver.so")
        self.register("other", MOCKS / "libinfo-old-loader.so")
        self.register("crlf", f"{self.folder}/a.so\r")
        (self.folder / "empty.icd").touch()
        self.mock("junk").write_text("junk" * 100)
        self.mock("unmarked")
        for name, at, byte in (("class", 4, 1), ("machine", 18, 20)):
            library = self.mock(name)
            contents = bytearray(library.read_bytes())
            contents[at] = byte
            library.write_bytes(contents)
        report = self.xml(status=1)
        self.assert_problem(report, "missing-library", "gone.icd", "gone.so")
        self.assert_problem(report, "missing-library", "bare.icd")
        self.assert_problem(report, "missing-dependency", "needy.icd", "libinfo-old-loader.so")
        self.assert_problem(report, "not-a-driver", "other.icd")
        self.assert_problem(report, "not-a-driver", "unmarked.icd", "cl_khr_icd")
        self.assert_problem(report, "bad-icd-file", "crlf.icd", "line ends")
        self.assert_problem(report, "bad-icd-file", "empty.icd")
        self.assert_problem(report, "unloadable-library", "junk.icd")
        self.assert_problem(report, "wrong-architecture", "class.icd")
        self.assert_problem(report, "wrong-architecture", "machine.icd")
        self.assert_problem(report, "no-platform")

    def test_drivers_that_crash_or_hang(self):
        buildtree.write_icd(BUILD, self.folder)
        for name in "crashes", "hangs", "exits", "idle":
            self.mock(name)
        report = self.xml("-timeout=3", status=1)
        self.assert_problem(report, "broken-driver", "crashes.icd", "CL_DEVICE_GLOBAL_MEM_SIZE")
        self.assert_problem(report, "broken-driver", "hangs.icd", "timed out")
        self.assert_problem(report, "broken-driver", "exits.icd", "ended the process")
        self.assert_problem(report, "idle-driver", "idle.icd", kind="note")
        self.assertEqual([each.get("name") for each in report.findall("platform[device]")],
                         ["Mock", "ioc"])

    def test_two_platforms_with_one_name(self):
        self.mock("first")
        self.mock("second")
        self.assert_problem(self.xml(status=1), "duplicate-name", "'Mock'", "first.icd", "second.icd")

    def test_outdated_and_broken_loaders(self):
        self.mock("plain")
        loader = self.folder / "libOpenCL.so.1"
        self.env["LD_LIBRARY_PATH"] = str(self.folder)
        shutil.copy(MOCKS / "libinfo-old-loader.so", loader)
        self.assert_problem(self.xml(status=1), "outdated-loader", loader, "OpenCL 1.1", "system's")
        self.assertIn("out of LD_LIBRARY_PATH", self.info(status=1))
        loader.write_text("junk")
        report = self.xml(status=1)
        self.assert_problem(report, "no-loader", loader)
        self.assertIsNotNone(report.find("platform[@name='Mock']"))

    def test_variables(self):
        first = self.mock("first")
        self.mock("second")
        self.env.update(OPENCL_VENDOR_PATH=str(self.folder), OCL_ICD_VENDORS="first.icd",
                        OCL_ICD_PLATFORM_SORT="none")
        report = self.xml()
        self.assert_problem(report, "hidden-driver", "OCL_ICD_VENDORS", "second.icd", kind="note")
        self.assert_problem(report, "reordered-platforms", "OCL_ICD_PLATFORM_SORT", kind="note")
        self.env["OCL_ICD_VENDORS"] = f"{self.folder}/absent"
        self.assert_problem(self.xml(status=1), "bad-variable", "absent")

        # Only Khronos's loader has the name of this variable in it.
        self.env.update(OCL_ICD_FILENAMES=str(first), LD_LIBRARY_PATH=str(self.folder))
        loader = Path(shutil.copy(MOCKS / "libinfo-old-loader.so", self.folder / "libOpenCL.so.1"))
        self.assert_problem(self.xml(status=1), "ignored-variable", "OCL_ICD_FILENAMES", kind="note")
        loader.write_bytes(loader.read_bytes() + b"OCL_ICD_FILENAMES\0")
        self.assert_problem(self.xml(status=1), "reordered-platforms", first, kind="note")


if __name__ == "__main__":
    unittest.main()
