"""The two Debian packages, unpacked outside the checkout."""

import re

from tests.install.harness import (BUILD, CMAKE, CPACK, VERSION, FolderTest, files_under, find, main,
                                   run, scratch_folder)


class Packages(FolderTest):
    @classmethod
    def setUpClass(cls):
        folder = scratch_folder(cls.addClassCleanup)
        run(CPACK, "--config", BUILD / "CPackConfig.cmake", "-B", folder)
        cls.packages = {path.name.split("_")[0]: path for path in folder.glob("*.deb")}

    def unpack(self, *names):
        root = self.folder / "+".join(names)
        for name in names:
            run("dpkg-deb", "--extract", self.packages[name], root)
        return root

    def field(self, name, field):
        return run("dpkg-deb", "--field", self.packages[name], field).strip()

    def test_dependencies(self):
        self.assertEqual(sorted(self.packages), ["ioc", "ioc-runtime"])
        needs = {name: set(re.findall(r"(?:^|, )([^ ,]+)", self.field(name, "Depends")))
                 for name in self.packages}
        self.assertEqual(needs["ioc-runtime"], {"libc6", "ocl-icd-libopencl1"})
        self.assertLessEqual({"libllvm22", "libclang-cpp22", "libxml2"}, needs["ioc"])
        self.assertIn(f"ioc-runtime (= {VERSION})", self.field("ioc", "Recommends"))
        self.assertEqual(self.field("ioc-runtime", "Provides"), "opencl-icd")

    def test_together_they_hold_all_that_is_installed(self):
        run(CMAKE, "--install", BUILD, "--prefix", "/usr", DESTDIR=str(self.folder / "all"))
        packed = [name.removesuffix(".gz").replace("vendor-completions", "site-functions")
                  for package in self.packages for name in files_under(self.unpack(package))]
        self.assertEqual(sorted(packed), sorted(files_under(self.folder / "all")))

    def test_debian_layout(self):
        share = self.unpack("ioc", "ioc-runtime") / "usr/share"
        for name in self.packages:
            self.assertIn("MIT License", (share / f"doc/{name}/copyright").read_text())
        for name in ("man/man1/ioc.1.gz", "man/man7/ioc-runtime.7.gz", "zsh/vendor-completions/_ioc"):
            self.assertTrue((share / name).exists(), name)

    def test_they_compile_and_run_a_kernel(self):
        both = self.unpack("ioc", "ioc-runtime")
        self.check_sample(self.build_sample(both / "usr"))
        self.assertTrue(self.has_compiler(find(both, "libioc-runtime.so")))

    def test_runtime_alone_runs_a_prebuilt_binary(self):
        root = self.unpack("ioc-runtime")
        vendors, libraries = root / "etc/OpenCL/vendors", str(find(root, "libioc-runtime.so").parent)
        log = run(BUILD / "bin/vector-add", OCL_ICD_VENDORS=str(vendors), LD_LIBRARY_PATH=libraries,
                  LD_DEBUG="files")
        self.assertIn("every sum matches C", log)
        self.assertIn(f"calling init: {libraries}/libioc-runtime.so", log)
        self.assertNotIn("LLVM", log)
        self.assertFalse(self.has_compiler(vendors, LD_LIBRARY_PATH=libraries))


if __name__ == "__main__":
    main("dpkg-deb", "dpkg-shlibdeps", "file", "ninja")
