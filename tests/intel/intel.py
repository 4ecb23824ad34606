"""What the tests of the Intel back end share."""

import re
import shutil
import subprocess
import sys
import unittest

from harness import ROOT, IocTest

sys.path.insert(0, str(ROOT / "tests" / "spirv"))


class IntelTest(IocTest):
    def build(self, source, *args, arch="skl", **more):
        return self.ioc("-device=gpu", f"-arch={arch}", source, *args, **more)

    def tool(self, *args):
        return subprocess.run(args, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              text=True, check=True).stdout

    def validate(self, name):
        """Returns the kernels that Intel's own decoder finds."""
        verdict = self.tool("ocloc", "validate", "-file", name)
        self.assertIn("Binary is VALID", verdict)
        self.assertNotRegex(self.llvm_tool("llvm-readelf", "--symbols", name), r"UND +\w")
        return [kernel for kernel in re.findall(r"Kernel #\d+ named (\w+):", verdict)
                if not kernel.startswith("Intel_Symbol_Table")]

    def code(self, name):
        """Returns each kernel's machine code, as llvm-readelf places it."""
        sections = dict(re.findall(r"\.text\.(\w+) +PROGBITS +\w+ (\w+)",
                                   self.llvm_tool("llvm-readelf", "--sections", "--wide", name)))
        sizes = re.findall(r"(\d+) FUNC .* (\w+)$", self.llvm_tool("llvm-readelf", "--symbols", name),
                           re.M)
        return {kernel: self.bytes(name)[int(sections[kernel], 16):][:int(size)]
                for size, kernel in sizes if kernel in sections}


def main():
    if not (shutil.which("ocloc") and shutil.which("iga64")):
        print("skipped: install intel-opencl-icd and libigc-tools")
        sys.exit(77)
    unittest.main()
