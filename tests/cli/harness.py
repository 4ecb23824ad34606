"""Runs ioc as a user would, in a folder of the test's own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

IOC = os.environ["IOC"]
ROOT = Path(__file__).resolve().parents[2]
ISAS = ["sse42", "avx", "avx2", "avx512"]
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if not name.startswith("CL_CONFIG_") and name not in ("NO_COLOR", "TERM")}
ENVIRONMENT["IOC_SYSFS"] = os.devnull  # a machine with no GPU

CPU, LLVM, INTEL, PTX, CUBIN, AMD, SPIRV, SPIR = range(1, 9)
ELF, EM_AMDGPU = b"\x7fELF", 224

ADD = """\
kernel void add(global const float *a, global const float *b, global float *c)
{
    size_t i = get_global_id(0);
    c[i] = a[i] + b[i];
}
"""
BROKEN = "kernel void k(global int *a) { a[0] = missing; }\n"

# The kind of slice that holds other forms of a GPU slice's kernels.
GPU_FORMS = 9


def elf_machine(code):
    return int.from_bytes(code[18:20], "little") if code.startswith(ELF) else None


def is_intel_binary(code):
    return code.startswith(ELF) and (b"Intel(R) OpenCL Device Binary" in code or b".ze_info" in code)


class IocTest(unittest.TestCase):
    """Each test starts with k.cl, which builds, and bad.cl, which does not."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ioc-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.write("k.cl", ADD)
        self.write("bad.cl", BROKEN)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def bytes(self, name):
        return (self.folder / name).read_bytes()

    def text(self, name):
        return self.bytes(name).decode()

    def new_files(self):
        return {path.name for path in self.folder.iterdir()} - {"k.cl", "bad.cl"}

    def ioc(self, *args, status=0, stdin="", env=None, cwd=".", program=IOC, **more):
        more.setdefault("stdout", subprocess.PIPE)
        result = subprocess.run([program, *args], input=stdin, stderr=subprocess.PIPE,
                                cwd=self.folder / cwd, env={**ENVIRONMENT, **(env or {})},
                                errors="replace", timeout=120, **more)
        self.assertEqual(result.returncode, status, f"{args}\n{result.stdout}{result.stderr}")
        return result

    def refuses(self, args, message, **more):
        """Checks for a usage error, which prints no log."""
        result = self.ioc(*args, status=1, **more)
        self.assertIn(message, result.stderr)
        self.assertEqual(result.stdout, "")

    def check(self, source, options="", status=0):
        """Returns the diagnostics of a syntax check of t.cl."""
        self.write("t.cl", source)
        return self.ioc("-cmd=compile", "-q", "t.cl", f"-bo={options}", status=status).stdout

    def llvm_tool(self, name, *args):
        return subprocess.run([Path(os.environ["LLVM_BINDIR"]) / name, *args], cwd=self.folder,
                              stdout=subprocess.PIPE, text=True, check=True).stdout

    def binary(self, name):
        dump = subprocess.run([os.environ["DUMP_BINARY"]], input=self.bytes(name),
                              stdout=subprocess.PIPE, check=True).stdout
        binary = json.loads(dump)
        for part in binary["slices"]:
            part["code"] = bytes.fromhex(part["code"])
        return binary

    def targets(self, name):
        return [part["target"] for part in self.binary(name)["slices"]]

    def spir(self, name, bits):
        """Returns the text of a SPIR module, after checking its pointer width."""
        text = self.llvm_tool("llvm-dis", name, "-o", "-")
        self.assertIn(f'triple = "{"spir64" if bits == 64 else "spir"}-unknown-unknown"', text)
        return text

    def spirv(self, name, bits):
        """Returns the text of a SPIR-V module, after checking it and its pointer width."""
        subprocess.run(["spirv-val", self.folder / name], check=True)
        text = subprocess.run(["spirv-dis", self.folder / name], stdout=subprocess.PIPE, text=True,
                              check=True).stdout
        self.assertIn(f"OpMemoryModel Physical{bits} OpenCL", text)
        return text
