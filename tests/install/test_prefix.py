"""`cmake --install`, and the runtime built alone."""

import os
import shutil

from tests.buildtree import ROOT
from tests.install.harness import (BUILD, CMAKE, JOBS, InstalledTest, commands, files_under, find,
                                   main, run)


class Prefix(InstalledTest):
    def test_every_command_starts_after_a_move(self):
        self.assertEqual(sorted(os.listdir(self.prefix / "bin")), commands())
        for command in commands():
            self.assertIn("Usage:", run(self.prefix / "bin" / command, "-help"))
            self.assertTrue((self.prefix / f"share/man/man1/{command}.1").exists())

    def test_runtime_finds_the_compiler_after_a_move(self):
        self.assertTrue(self.has_compiler(find(self.prefix, "libioc-runtime.so")))

    def test_tracer_finds_its_library_after_a_move(self):
        trace = self.folder / "trace.json"
        run(self.prefix / "bin/ioc-trace", f"-output={trace}", "--", BUILD / "bin/vector-add",
            OCL_ICD_VENDORS=str(find(self.prefix, "libioc-runtime.so")))
        self.assertIn("clEnqueueNDRangeKernel", trace.read_text())

    def test_only_the_icd_file_holds_a_path(self):
        for name in files_under(self.prefix):
            path = self.prefix / name
            self.assertTrue(path.resolve().is_relative_to(self.prefix) and path.exists(), name)
            if path.suffix in (".cmake", ".pc", ".mk"):
                for place in (ROOT, BUILD, self.prefix.parent):
                    self.assertNotIn(f"{place}/", path.read_text(), name)

    def test_icd_file(self):
        install = CMAKE, "--install", BUILD, "--component", "runtime", "--prefix"
        run(*install, "relative prefix", cwd=self.folder)
        self.assertFalse(self.has_compiler(self.folder / "relative prefix/etc/OpenCL/vendors"))

        run(*install, "/opt/ioc", DESTDIR=str(self.folder))
        library = find(self.folder / "opt", "libioc-runtime.so").relative_to(self.folder)
        self.assertEqual((self.folder / "opt/ioc/etc/OpenCL/vendors/ioc.icd").read_text(),
                         f"/{library}\n")

    def test_runtime_alone_under_a_toolchain_file(self):
        toolchain = self.write("toolchain.cmake", "set(CMAKE_SYSTEM_NAME Linux)\n")
        build, prefix = self.folder / "build", self.folder / "prefix"
        run(CMAKE, "-S", ROOT, "-B", build, "-G", "Ninja", "--toolchain", toolchain,
            "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_INSTALL_LIBDIR=lib/x86_64-linux-gnu")
        self.assertNotRegex((build / "CMakeCache.txt").read_text(), "IOC_LLVM|CXX_COMPILER:|Python3")
        run(CMAKE, "--build", build, "--parallel", JOBS)
        run(CMAKE, "--install", build, "--prefix", prefix)
        vendors = prefix / "etc/OpenCL/vendors"
        self.assertIn("matches C", run(BUILD / "bin/vector-add", OCL_ICD_VENDORS=str(vendors)))
        self.assertFalse(self.has_compiler(vendors))

        shutil.copytree(self.prefix / "bin", prefix / "bin", symlinks=True)
        self.assertTrue(self.has_compiler(vendors))


if __name__ == "__main__":
    main("ninja")
