"""Builds code objects with ioc, and reads them with LLVM's tools."""

import re

from harness import IocTest
from metadata import read_kernels

GENERATIONS = ["gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1201"]


class AmdTest(IocTest):
    def build_file(self, path, arch="gfx1030", options="", status=0, more=("-asm=t.s", "-llvm=t.ll")):
        """Writes t.co, and returns the log."""
        return self.ioc("-device=gpu", f"-arch={arch}", "-cmd=build", str(path), f"-bo={options}",
                        "-ir=t.co", *more, status=status).stdout

    def build(self, source, *args, **more):
        self.write("t.cl", source)
        return self.build_file("t.cl", *args, **more)

    def listing(self, source, *args, **more):
        self.build(source, *args, **more)
        return "".join(re.findall(r"^\t.*\n", self.text("t.s"), re.MULTILINE))

    def notes(self, name="t.co"):
        return self.llvm_tool("llvm-readelf", "--notes", name)

    def kernels(self, name="t.co"):
        return read_kernels(self.notes(name))

    def check_complete(self, arch):
        """Checks that t.co is for `arch` and leaves nothing to the loader. Returns its kernels."""
        dump = self.llvm_tool("llvm-readelf", "--file-header", "--symbols", "--dynamic", "--notes",
                              "t.co")
        self.assertRegex(dump, r"Type: +DYN")
        self.assertRegex(dump, rf"Flags: .*\b{arch}\b")
        self.assertNotRegex(dump, r" UND \S|NEEDED")
        kernels = read_kernels(dump)
        for kernel in kernels.values():
            self.assertRegex(dump, rf" 64 OBJECT +GLOBAL .* {re.escape(kernel['symbol'])}\n")
        return kernels

    def check_listing(self):
        """Checks that t.s has llvm-objdump's instructions, addresses and branch targets."""
        listed = re.findall(r"^\t(.*?) *// (\w+)(?: -> (\w+))?$", self.text("t.s"), re.MULTILINE)
        symbols = self.llvm_tool("llvm-readelf", "--dyn-syms", "t.co")
        functions = {name: range(int(start, 16), int(start, 16) + int(size)) for start, size, name
                     in re.findall(r"(\w+) +(\d+) FUNC .* (\S+)$", symbols, re.MULTILINE)}
        dump = self.llvm_tool("llvm-objdump", "-d", "t.co")
        expected = []
        for text, address, name, offset in re.findall(
                r"^\t(.*?) *// (\w+):[ \w]*(?:<(\w+)(?:\+(\w+))?>)?$", dump, re.MULTILINE):
            if any(int(address, 16) in function for function in functions.values()):
                target = f"{functions[name].start + int(offset or '0', 16):x}" if name else ""
                expected.append((text, f"{int(address, 16):x}", target))
        self.assertIn("s_endpgm", [text for text, _, _ in expected])
        self.assertEqual(sorted(listed), sorted(expected))
