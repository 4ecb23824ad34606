"""ioc inside another project: cloned by FetchContent, built, and used on the sample project."""

import json
import os
import shutil
from pathlib import Path

from tests.buildtree import ROOT
from tests.install.harness import CMAKE, CTEST, JOBS, FolderTest, files_under, main, run

# It names no build type, so nothing is optimised and the build is as quick as it can be.
PROJECT = """\
cmake_minimum_required(VERSION 3.25)
project(user C)
enable_testing()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/programs)
add_compile_options(-DUSER_FLAG)

include(FetchContent)
FetchContent_Declare(ioc GIT_REPOSITORY "${URL}" GIT_TAG main OVERRIDE_FIND_PACKAGE)
FetchContent_MakeAvailable(ioc)
add_subdirectory(${ioc_SOURCE_DIR}/samples/project sample)
"""


def not_source(folder, names):
    return [name for name in names
            if name.startswith(".") or name == "__pycache__"
            or Path(folder, name, "CMakeCache.txt").exists()]


class Fetch(FolderTest):
    def publish(self):
        """Commits the source as it is now, whatever git has of it. Returns the repository's URL."""
        repository = self.folder / "ioc"
        shutil.copytree(ROOT, repository, symlinks=True, ignore=not_source)
        for words in ("init --initial-branch=main", "add .",
                      "-c user.name=test -c user.email=test@localhost commit --message=source"):
            run("git", *words.split(), cwd=repository, GIT_CONFIG_GLOBAL=os.devnull,
                GIT_CONFIG_SYSTEM=os.devnull)
        return repository.as_uri()

    def check_nothing_leaks(self, build):
        self.assertIn("\nCMAKE_BUILD_TYPE:STRING=\n", (build / "CMakeCache.txt").read_text())
        lines = {Path(entry["file"]).name: entry["command"]
                 for entry in json.loads((build / "compile_commands.json").read_text())}
        self.assertIn("USER_FLAG", lines["saxpy.c"])
        self.assertNotRegex(lines["saxpy.c"], r" -(O|W|std|fPI|D_GNU|DIOC)|-I\S*ioc-src ")
        self.assertNotIn("USER_FLAG", lines["clang_bridge.cpp"])
        self.assertIn("Total Tests: 1\n", run(CTEST, "-N", cwd=build))

    def test_clone_compiles_and_runs_a_kernel(self):
        source, build = self.write("user/CMakeLists.txt", PROJECT).parent, self.folder / "build"
        run(CMAKE, "-S", source, "-B", build, "-G", "Ninja", f"-DURL={self.publish()}",
            "-DCMAKE_BUILD_TYPE=")
        self.check_nothing_leaks(build)
        run(CMAKE, "--build", build, "--parallel", JOBS)
        self.check_sample(build)

        ours = build / "_deps/ioc-build"
        self.assertEqual(files_under(ours / "bin"), {"ioc", "ioc32", "ioc64"})
        self.assertTrue(self.has_compiler(ours / "etc/OpenCL/vendors"))
        run(CMAKE, "--install", build, "--prefix", self.folder / "prefix")
        self.assertEqual(files_under(self.folder / "prefix"), set())

        self.assertIn("no work to do", run(CMAKE, "--build", build))
        self.touch(build / "_deps/ioc-src/ioc/main.c")
        self.assertIn("Building OpenCL binary sample/saxpy.ir", run(CMAKE, "--build", build))


if __name__ == "__main__":
    main("git", "ninja")
