"""Cross-builds the zip and the test programs, and runs them in a Wine prefix of their own."""

import ctypes
import os
import shutil
import subprocess
import zipfile

from .. import buildtree

TOOLS = "x86_64-w64-mingw32-gcc", "wine", "wineserver"
# A sample builds from source unless it is given the whole name of our platform.
FROM_SOURCE = "-platform=io"
ADDR_NO_RANDOMIZE = 0x0040000


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def run(*command, **settings):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **settings)
    assert done.returncode == 0, done.stdout
    return done.stdout


def cross_build(build, source, target, *options):
    run("cmake", "-S", source, "-B", target, "-GNinja", f"-DIOC_EXECUTABLE={build}/bin/ioc",
        "--toolchain", buildtree.ROOT / "cmake/x86_64-w64-mingw32.cmake", *options)
    run("cmake", "--build", target)


class Wine:
    def __init__(self, build, folder):
        # Debian's Wine has no preloader, and fails to start when its heap falls by chance on an
        # address that Windows fixes. This thread's later threads and processes inherit the setting.
        ctypes.CDLL(None).personality(ADDR_NO_RANDOMIZE)
        self.build, self.folder = build, folder
        self.shipped = folder / "программа 程序"
        self.programs = build / "tests/windows/programs"
        self.environment = {
            "PATH": os.environ["PATH"], "HOME": str(folder), "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"), "WINEDEBUG": "-all",
            # It must not fetch Mono or Gecko, start a debugger, or reach Linux's OpenCL.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;opencl=n"}

    def start(self):
        """The server and its services stay, and must not hold a test's pipes."""
        (self.folder / "prefix").mkdir(exist_ok=True)
        for command in ["wineserver", "-p600"], ["wine", "wineboot", "-i"]:
            subprocess.run(command, env=self.environment, check=True, stdin=subprocess.DEVNULL,
                           stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def stop(self):
        for option in "-k", "-w":
            subprocess.run(["wineserver", option], env=self.environment, check=False)

    def record(self, name, *command):
        """Records the builds of a program for Linux."""
        run(self.build / "bin/ioc-trace", f"-record={self.folder / name}", "--", *command, cwd=self.folder,
            env=buildtree.environment(buildtree.write_icd(self.build, self.folder), self.folder))
        return self.folder / name

    def install(self):
        runtime = self.build / "tests/windows/runtime"
        cross_build(self.build, buildtree.ROOT, runtime, "-DIOC_WERROR=ON")
        run("cpack", "-B", self.folder / "zip", cwd=runtime)
        archive, = (self.folder / "zip").glob("*.zip")
        with zipfile.ZipFile(archive) as files:
            files.extractall(self.folder)
        (self.folder / archive.stem).rename(self.shipped)
        recording = self.record("sample", self.build / "bin/vector-add", FROM_SOURCE)
        cross_build(self.build, buildtree.ROOT / "tests/windows/cross", self.programs,
                    f"-DIOC_IMPORTS={self.shipped}/lib/libOpenCL.a", f"-DIOC_RECORDING={recording}")
        shutil.copy(self.programs / "OpenCL.dll", self.shipped)

    def call(self, program, *words, status=0, cwd=None, **variables):
        """Returns both output streams together. ioc is a platform unless the variables say not."""
        variables.setdefault("OCL_ICD_FILENAMES", windows_path(self.shipped / "ioc-runtime.dll"))
        done = subprocess.run(["wine", program, *words], cwd=cwd or self.folder, timeout=120,
                              env=self.environment | variables, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        assert done.returncode == status, f"{program} {words} gave {done.returncode}: {done.stdout}"
        return done.stdout
