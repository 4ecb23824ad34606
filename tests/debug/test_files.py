"""The files that the runtime keeps for debuggers and profilers."""

from tests.debug import harness
from tests.debug.harness import HOST

COUNTER = "global int count; kernel void k(global int *out) { *out = ++count; }"


class Files(harness.Case):
    def count(self, options, text=COUNTER, **variables):
        source = self.folder / "counter.cl"
        source.write_text(text)
        return self.run_command(HOST, source, f"-cl-std=CL2.0 {options}", "k", 1, 1, "buffer:1",
                                **variables)

    def kept(self):
        return sorted(path.name for path in self.folder.glob("ioc/*/*"))

    def test_only_when_wanted(self):
        self.count("")
        self.assertEqual(self.kept(), [])
        self.count("-g -s counter.cl", IOC_KEEP_CODE="0")
        self.assertEqual(self.kept(), [])
        self.count("", IOC_KEEP_CODE="1")
        self.assertEqual(self.kept(), ["ioc-kernels.so"])

    def test_two_programs_do_not_share_variables(self):
        for _ in range(2):
            self.assertEqual(self.count("-g", TWICE="1"), "status: 0\nbuffer: 1\n" * 2)
            self.assertEqual(self.kept(), ["ioc-kernels.so", "ioc-kernels.so", "program.cl"])

    def test_damage_is_mended(self):
        self.count("-g")
        before = {path: path.read_bytes() for path in self.folder.glob("ioc/*/*")}
        for path, contents in before.items():
            path.write_bytes(bytes(len(contents)))
        self.assertIn("buffer: 1\n", self.count("-g"))
        self.assertEqual({path: path.read_bytes() for path in before}, before)

    def test_an_unusable_cache_does_no_harm(self):
        (self.folder / "ioc").write_text("")
        self.assertIn("buffer: 1\n", self.count("-g"))

    def test_the_cache_limit_holds(self):
        for i in range(4):
            self.count("-g", COUNTER.replace("++count", f"count += {i}"), IOC_CACHE_SIZE="1K")
        self.assertEqual(self.kept(), ["ioc-kernels.so"])

    def test_the_log_hides_the_folder(self):
        self.assertIn("\nprogram.cl:1:1: error:", self.count("-g", "nonsense", check=False))


if __name__ == "__main__":
    harness.main()
