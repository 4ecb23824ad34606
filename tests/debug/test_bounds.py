"""The build option -check-bounds."""

from tests.debug import harness
from tests.debug.harness import BUILD, HERE, HOST

SOURCE = HERE / "bounds.cl"
OPTIONS = "-check-bounds -cl-std=CL2.0"
ARGUMENTS = ["buffer:8", "part:4", "local:16", "null"]
FAILED = "status: -5\n"

# The work-item that is at fault, what it does, and sometimes the buffer afterwards.
FAULTS = {
    "past_end": (7, "writes 4 bytes at offset 32 of 'a', which has 32 bytes", "7 0 1 2 3 4 5 6"),
    "before_start": (0, "reads 4 bytes at offset -4 of 'a', which has 32 bytes", "0 1 1 1 1 1 1 1"),
    "into_parent": (6, "writes 4 bytes at offset 24 of 'b', which has 16 bytes", "7 7 7 7 7 7 7 7"),
    "far_away": (2, f"writes 4 bytes at offset {4 << 40} of 'a', which has 32 bytes"),
    "null_argument": (1, "writes 4 bytes at offset 4 of 'none', which has 0 bytes"),
    "local_argument": (3, "writes 4 bytes at offset 16 of 't', which has 16 bytes"),
    "local_variable": (5, "reads 4 bytes at offset 16 of 'tile', which has 16 bytes",
                       "2 2 2 2 2 1 2 2"),
    "private_array": (4, "writes 4 bytes at offset 12 of 'own', which has 12 bytes"),
    "constant_array": (7, "reads 4 bytes at offset 16 of 'table', which has 16 bytes"),
    "constant_pointer": (7, "reads 1 byte at offset 2 of 'str', which has 2 bytes"),
    "program_variable": (7, "writes 4 bytes at offset 28 of 'counters', which has 28 bytes"),
    "vector_load": (5, "reads 16 bytes at offset 20 of 'a', which has 32 bytes"),
    "atomic": (7, "atomically updates 4 bytes at offset 32 of 'a', which has 32 bytes"),
    "async_copy": (7, "reads 4 bytes at offset 32 of 'a', which has 32 bytes"),
    "struct_copy": (2, "writes 12 bytes at offset 24 of 'a', which has 32 bytes"),
    "chosen_pointer": (5, "writes 4 bytes at offset 20 of 'b', which has 16 bytes",
                       "1 1 1 1 1 7 1 1"),
    "walking_pointer": (4, "writes 4 bytes at offset 16 of 'b', which has 16 bytes",
                        "1 1 1 1 7 7 7 7"),
    "in_struct": (5, "reads 4 bytes at offset 20 of 'b', which has 16 bytes"),
    "through_integer": (4, "writes 4 bytes at offset 16 of 'b', which has 16 bytes"),
    "wild_pointer": (4, "writes 4 bytes at address 0x4, which is in no buffer"),
    "generic_pointer": (7, "writes 4 bytes at offset 16 of 'b', which has 16 bytes"),
}


class Bounds(harness.Case):
    def assert_reports(self, output, kernel, item, what, name="bounds.cl"):
        """Once on standard error, and once to the context's callback."""
        place = f"{name}:{harness.line_of(SOURCE, kernel)}:"
        reports = [line for line in output.splitlines() if ": error: " in line]
        self.assertEqual([line.startswith("callback: ") for line in reports], [False, True], output)
        for line in reports:
            self.assertIn(place, line)
            self.assertTrue(line.endswith(f"({item}, 0, 0) of kernel '{kernel}' {what}"), line)
        self.assert_in_order(output, f"kernel '{kernel}' failed: skipped 1 access out of", FAILED)

    def check_faults(self, options):
        binary = self.compile(SOURCE, f"{OPTIONS} {options}")
        for kernel, (item, what, *buffer) in FAULTS.items():
            with self.subTest(kernel):
                output = self.run_command(HOST, binary, "", kernel, 8, 4, *ARGUMENTS)
                self.assert_reports(output, kernel, item, what)
                for values in buffer:
                    self.assertIn(f"buffer: {values}\n", output)
        self.assertEqual(self.run_command(HOST, binary, "", "innocent", 8, 4, *ARGUMENTS),
                         "status: 0\nbuffer: 5 16 16 16 16 16 16 16\n")
        self.assert_reports(self.run_command(HOST, binary, "", "shared_memory", 8, 4, "linked:7"),
                            "shared_memory", 7, "writes 4 bytes at offset 28 of "
                            "'(shared virtual memory)', which has 28 bytes")
        return binary

    def test_optimised(self):
        binary = self.check_faults("")
        output = self.run_command(HOST, binary, "", "flood", "1001,1000", "8,8", "buffer:8")
        self.assertEqual(output.count("\n"), 6, output)
        self.assert_in_order(output, "skipped 1001000 accesses", FAILED)
        self.assert_in_order(self.run_command(HOST, binary, "", "endless", 1, 1, "buffer:8"),
                             "and ended the work-items", FAILED)

    def test_debuggable(self):
        self.check_faults("-g -cl-opt-disable")

    def test_many_places(self):
        source = self.folder / "many.cl"
        stores = "".join(f"a[{i}] = 1;\n" for i in range(8, 58))
        source.write_text(f"kernel void k(global int *a) {{\n{stores}}}")
        output = self.run_command(HOST, source, "-check-bounds -s many.cl", "k", 1, 1, "buffer:8")
        self.assertEqual(output.count("callback: many.cl:"), 20)
        self.assert_in_order(output, "skipped 50 accesses", FAILED)

    def test_an_array_of_events(self):
        source = self.folder / "k.cl"
        source.write_text("""kernel void k(global int *a, local int *t, int n) {
            event_t events[4];
            for (int i = 0; i < n; i++)
                events[i] = async_work_group_copy(t + i, a + i, 1, 0);
            wait_group_events(n, events);
            a[0] = t[0] + t[2]; }""")
        for options in ("-check-bounds", "-cl-opt-disable"):
            self.assertEqual(self.run_command(HOST, source, options, "k", 1, 1, "buffer:3",
                                              "local:12", "words:3"), "status: 0\nbuffer: 14 7 7\n")

    def test_an_object_keeps_the_option(self):
        source = self.folder / "k.cl"
        source.write_text("kernel void k(global int *a) { a[8] = 1; }")
        unit = self.compile(source, "-check-bounds", "-cmd=compile")
        self.run_command(BUILD / "bin/ioc", "-q", "-cmd=link", f"-binary={unit}", "-ir=linked")
        self.assert_in_order(self.run_command(HOST, "linked", "", "k", 1, 1, "buffer:8"),
                             "k.cl:1:", "offset 32 of 'a'", FAILED)


if __name__ == "__main__":
    harness.main()
