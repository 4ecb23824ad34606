"""Real gdb on a kernel built with -g -cl-opt-disable."""

import re

from tests import buildtree
from tests.debug import harness
from tests.debug.harness import HERE, HOST

SOURCE = HERE / "stepping.cl"
OPTIONS = "-g -cl-opt-disable -cl-std=CL2.0"
EXTENSION = f"source {buildtree.ROOT}/tools/gdb/ioc.py"
VALUES = ["words:0x3f800000,0x40000000,0x40400000,0x40800000", "words:100,0x3e800000", "local:16"]
RESULTS = "buffer: 108 124 141 150 168 184 201 210\n"


def line(word):
    return harness.line_of(SOURCE, word)


def shown(word):
    """What gdb prints on reaching the line."""
    return f"\n{line(word)}\t{SOURCE.read_text().splitlines()[line(word) - 1]}"


class Gdb(harness.Case):
    def debug(self, program, commands, options="", size="8", group="4", items=8):
        script = self.folder / "commands"
        # gdb 13 may lose track of threads that end together, so the program stops short of that.
        setup = ["set breakpoint pending on", "set width 0", "break exit"]
        script.write_text("\n".join([*setup, *commands, ""]))
        return self.run_command("gdb", "-q", "-nx", "-batch", "-x", script, "--args", HOST, program,
                                options, "walk", size, group, f"buffer:{items}", *VALUES)

    def check_variables(self, program, options, name):
        output = self.debug(program, [
            f"break {name}:{line('last')} if id == 6", "run", "list", "info args", "info locals",
            "print scaled.y", "print *extra@4", "print primes", "print scale", "print launches",
            "set var own.whole = 1060", "delete 2", "continue"], options)
        for value in ("v = {1, 2, 3, 4}", "given = {whole = 100, part = 0.25}", "id = 6",
                      "row = {20, 21, 8}", "own = {whole = 60, part = 0.5}", "next = 14",
                      "scaled = {6, 12, 18, 24}", "tile = {8, 10, 12, 14}", "bias = 3"):
            self.assertIn(f"\n{value}\n", output)
        self.assert_in_order(output, shown("last"), "row[i] += next;", "$1 = 12",
                             "$2 = {-4, -5, -6, -7}", "$3 = {2, 3, 5, 7}", "$4 = 10", "$5 = 41",
                             RESULTS.replace("201", "1201"))

    def test_variables_of_a_binary(self):
        self.check_variables(self.compile(SOURCE, OPTIONS), "", "stepping.cl")

    def test_variables_when_bounds_are_checked(self):
        self.check_variables(self.compile(SOURCE, OPTIONS + " -check-bounds"), "", "stepping.cl")

    def test_source_with_no_file(self):
        self.check_variables(SOURCE, OPTIONS, "program.cl")

    def test_source_with_a_name(self):
        self.check_variables(SOURCE, f"{OPTIONS} -s {SOURCE}", "stepping.cl")
        self.check_variables(SOURCE, f"{OPTIONS} -s kernels/absent.cl", "kernels/absent.cl")

    def test_stepping_stays_with_the_work_item(self):
        output = self.debug(self.compile(SOURCE, OPTIONS), [
            EXTENSION, "ioc-break 5 walk", "run", "next", "next", "next 3", "step", "next", "step",
            "backtrace", "finish", "next", "next", "print l", "print *tile@4", "print twice(21)",
            "up", "print id", "continue"])
        self.assert_in_order(output, shown("first"), shown("second"), shown("third"), shown("call"),
                             "neighbour (tile=", shown("neighbour"), shown("fill"), "twice (x=5)",
                             shown("twice"), "Value returned is $1 = 10", shown("wait"),
                             shown("after"), "$2 = 1", "$3 = {8, 10, 12, 14}", "$4 = 42", "$5 = 5",
                             RESULTS)
        frames = re.findall(r"^#\d +(?:0x\w+ in )?(\w+) \(.*?\)(?: at .*:(\d+))?", output, re.M)
        self.assertEqual(frames[:4], [("twice", str(line("twice"))), ("neighbour", str(line("fill"))),
                                      ("walk", str(line("call"))), ("work_item", "")])
        self.assertIn("work_item (x=5, y=0, z=0)", output)

    def test_one_of_very_many_programs(self):
        """The system's loader does not know of this one."""
        (self.folder / "k.cl").write_text("kernel void wild(global int *p) { *p = 1; }")
        output = self.run_command(
            "gdb", "-q", "-nx", "-batch", "-ex", "run", "-ex", "backtrace", "-ex", "info symbol $pc",
            "--args", HOST, self.compile(self.folder / "k.cl", ""), "", "wild", "1", "1", "null",
            CROWDED="1")
        self.assertRegex(output, r"#0 .* in \S*wild\S* \(\)\n(#.*\n)*#.*libioc-runtime")
        self.assertIn("<in-memory", output)

    def test_breaking_on_functions(self):
        output = self.debug(self.compile(SOURCE, OPTIONS), [
            "tbreak neighbour if own == 2", "run", "tbreak twice if x == 3", "continue", "continue"],
            size="4", items=4)
        self.assert_in_order(output, "own=2)", shown("neighbour"), "twice (x=3)", shown("twice"))

    def test_chosen_work_items_of_a_large_launch(self):
        output = self.debug(self.compile(SOURCE, OPTIONS), [
            EXTENSION, f"ioc-break 1001,70 stepping.cl:{line('fill')}", "run", "info work-item",
            "print own", "print $global_id(1)",
            # This one has started already, and waits at the barrier.
            f"ioc-break 1000,70 stepping.cl:{line('last')}", "continue", "print next", "continue",
            "delete 3", "run", "print $local_id(0)", "continue"],
            size="1024,128", group="4,1", items=1024)
        first = "[Work-item (1001, 70, 0), local id (1, 0, 0), group (250, 70, 0)]"
        self.assert_in_order(output, first, "global size (1024, 128, 1)", "local size  (4, 1, 1)",
                             "$1 = 1001", "$2 = 70", "[Work-item (1000, 70, 0)", "$3 = 2002",
                             "status: 0", first, "$4 = 1", "status: 0")
        self.assertEqual(output.count("[Work-item"), 3)

    def test_stopping_at_an_access_out_of_bounds(self):
        output = self.debug(self.compile(SOURCE, OPTIONS + " -check-bounds"),
                            ["break ioc_out_of_bounds", "run", "up", "print id"], items=7)
        self.assert_in_order(output, "in ioc_out_of_bounds", shown("last"), "$1 = 7")

    def test_misuse_of_the_extension(self):
        output = self.run_command("gdb", "-q", "-nx", "-batch", "-ex", EXTENSION, "-ex",
                                  "ioc-break walk", "-ex", "info work-item", check=False)
        self.assert_in_order(output, "Usage: ioc-break", "This thread is not in a kernel")
        self.assertNotIn("Python", output)


if __name__ == "__main__":
    harness.skip_unless_runs(["gdb", "-nx", "-batch", "-ex", "python pass", "-ex", "run", "true"],
                             "exited normally", "gdb cannot run a program here")
    harness.main()
