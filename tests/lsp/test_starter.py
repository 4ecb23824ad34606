"""ioc -cmd=new."""

from tests.install.harness import BUILD, CMAKE, InstalledTest, files_under, main, run

IOC = BUILD / "bin/ioc"


class Starter(InstalledTest):
    def test_it_builds_and_runs(self):
        for ioc, name, program in [(IOC, "test", "test_app"), (self.ioc, "my é 'app' (2)/", "my_app_2")]:
            self.assertIn(f"build/{program}\n", run(ioc, "-cmd=new", name, cwd=self.folder))
            project = self.folder / name
            run(CMAKE, "-B", "build", "-GNinja", "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror", cwd=project)
            self.assertIn(f"ioc_DIR:PATH={ioc.resolve().parent.parent}/",
                          (project / "build/CMakeCache.txt").read_text())
            run(CMAKE, "--build", "build", cwd=project)
            self.assertEqual(run(project / "build" / program), "1024 of 1024 sums are right.\n")

    def test_refusals_leave_nothing(self):
        self.write("taken/host.c", "mine")
        for words, why in [(["taken"], "exists"), (["taken/host.c"], "exists"), ([], "one name"),
                           (["a", "b"], "one name"), (["a", "-asm"], "no option"),
                           (["absent/a"], "No such"), (["a;b"], "CMake"), (["a\nb"], "CMake")]:
            self.assertIn(why, run(IOC, "-cmd=new", *words, cwd=self.folder, fails=True))
        self.assertIn("too large", run("sh", "-c", 'ulimit -f 2; exec "$0" -cmd=new full', IOC,
                                       cwd=self.folder, fails=True))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["taken"])
        self.assertEqual(files_under(self.folder), {"taken/host.c"})
        self.assertEqual((self.folder / "taken/host.c").read_text(), "mine")


if __name__ == "__main__":
    main("ninja")
