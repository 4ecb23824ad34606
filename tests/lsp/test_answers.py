"""Completion, signature help, hover and definition."""

from tests.install.harness import main
from tests.lsp.client import CURSOR, ServerTest, position_of

HEADER = """\
/* é */ typedef struct { float4 place; int id; } particle;
// Doubles <b>x</b> [a](b) `c`.
float twice(float x) { return 2 * x; }
#define SCALE(a, b) ((a) * (b))
#define TICKS "```"
"""


def program(body):
    return ('#include "a b.h"\nenum { RED = 3 };\n'
            f"kernel void k(global particle *all, float8 wide) {{\n\t/* 😀 */ {body}\n}}\n")


class Answers(ServerTest):
    def setUp(self):
        super().setUp()
        self.write("a b.h", HEADER)
        self.start("-cmd=compile")

    def complete(self, text, **params):
        items = self.ask("completion", text, **params)["items"]
        labels = {item["label"]: item for item in items}
        self.assertEqual(len(labels), len(items))
        return labels

    def assert_offers(self, labels, some, none):
        self.assertEqual([name for name in some.split() if name not in labels], [])
        self.assertEqual([name for name in none.split() if name in labels], [])

    def test_names_follow_the_language(self):
        labels = self.complete(program("int mine; ‸ int later;"))
        self.assert_offers(labels, "mine all twice particle RED SCALE get_global_id sin printf "
                           "convert_uchar4_sat_rte vload_half8 read_imagef as_float4 float4 uint "
                           "intel_sub_group_shuffle bitfield_insert "
                           "size_t local __global image2d_t M_PI_F CLK_LOCAL_MEM_FENCE while double",
                           "later work_group_reduce_add atomic_load to_global generic malloc "
                           "register _Complex amd_bfe")
        self.assertLess(labels["mine"]["sortText"], labels["abs"]["sortText"])
        self.assertEqual(labels["get_global_id"]["detail"], "size_t get_global_id(uint dimension)")
        for version in "CL2.0", "CL3.0", "CLC++2021":
            self.notify("workspace/didChangeConfiguration",
                        settings={"buildOptions": f"-cl-std={version}"})
            self.assert_offers(self.complete(program("wo‸")),
                               "work_group_reduce_add atomic_load to_global generic atomic_int "
                               "enqueue_marker get_default_queue ndrange_1D queue_t reserve_id_t "
                               "is_valid_reserve_id create_user_event", "malloc")

    def test_every_function_is_described(self):
        self.start(buildOptions="-cl-std=CL3.0")
        functions = [item for item in self.complete("void f(void) { ‸ }").values()
                     if item["kind"] == 3]
        self.assertGreater(len(functions), 800)
        self.assertEqual([item["label"] for item in functions if "documentation" not in item], ["f"])

    def test_names_follow_the_device(self):
        self.start(arch="tgllp")
        self.assert_offers(self.complete(program("‸")), "convert_float4", "convert_double4 double")

    def test_members(self):
        self.assertCountEqual(self.complete(program("all->‸")), ["place", "id"])
        self.assertCountEqual(self.complete(program("SCALE(1, all[0].i‸);")), ["place", "id"])
        self.assert_offers(self.complete(program("all->place.‸")), "x w xyz s3 lo odd", "s4 r sin")
        labels = self.complete(program("wide.‸"))
        self.assert_offers(labels, "s7 hi", "s8 x")
        self.assertEqual(labels["hi"]["detail"], "float4")

    def test_where_nothing_fits(self):
        for body in "// get‸", 'printf("get‸");', "float f = 1.‸":
            self.assertEqual(self.complete(program(body)), {})
        self.assertEqual(self.complete(program("RED >‸"), context={"triggerCharacter": ">"}), {})

    def test_other_places(self):
        self.assert_offers(self.complete("‸"), "kernel float4 typedef", "get_global_id")
        self.assert_offers(self.complete("kernel void k(‸"), "global image2d_t uint", "sin")
        self.assertIn("a b.h", self.complete('#include "‸'))
        self.assertIn("twice", self.complete('#include "absent.h"\n' + program("‸")))

    def test_signatures(self):
        for body, label, parameter in [
                ("twice(‸", "float twice(float x)", "float x"),
                ("clamp(wide, twice(1) /* , */, ‸);", "float8 clamp(float8 x, ", "most"),
                ("SCALE((int2)(1, 2), (3 + ‸", "#define SCALE(a, b)", "b"),
                ("SCALE(1, twice(1‸));", "float twice(float x)", "float x"),
                ('printf("%d,%d", 1, ‸', "int printf(", "..."),
                ("vstore4(all->place, 0, ‸", "void vstore4(float4 data, size_t offset, ", "*p")]:
            with self.subTest(body):
                found = self.ask("signatureHelp", program(body))
                signature = found["signatures"][found["activeSignature"]]
                self.assertIn(label, signature["label"])
                self.assertIn(parameter, signature["parameters"][found["activeParameter"]]["label"])
        self.assertIsNone(self.ask("signatureHelp", program("if (twice(1) ‸")))

    def hover(self, body):
        return self.ask("hover", program(body))["contents"]["value"]

    def test_hover(self):
        for body, expected in [("wide = sq‸rt(wide);", "float8 sqrt(float8 x)\n```\nThe square root."),
                               ("al‸l->id = 1;", "\n__global particle *all\n"),
                               ("all->id = RED‸;", "RED = 3"), ("wide.‸lo = 0;", "float4 lo"),
                               ("‸particle p;", "    float4 place;\n"), ("‸local int t;", "work"),
                               ("‸SCALE(1, 2);", "#define SCALE(a, b) ((a) * (b))"),
                               ("SCALE(‸wide, 2);", "float8 wide"), ("‸dot(", " dot("),
                               ("int broken = ‸wide +* nothing;", "float8 wide")]:
            with self.subTest(body):
                self.assertIn(expected, self.hover(body))
        for body in "// tw‸ice", 'printf("‸twice");', "‸nothing;":
            self.assertIsNone(self.ask("hover", program(body)))

    def test_text_stays_text(self):
        self.assertIn(r"Doubles \<b\>x\</b\> \[a\](b) \`c\`.", self.hover("‸twice(1);"))
        self.assertEqual(self.hover("‸TICKS;"), '````opencl\n#define TICKS "```"\n````\n')
        self.start(capabilities={})
        self.assertIn("\n\nDoubles <b>x</b> [a](b) `c`.", self.hover("‸twice(1);"))

    def test_definitions(self):
        for body, name, marker in [("tw‸ice(1);", "a b.h", "twice"), ("all->‸id;", "a b.h", "id;"),
                                   ("‸particle p;", "a b.h", "particle"),
                                   ("particle p = {.‸id = 1};", "a b.h", "id;"),
                                   ("‸SCALE(1, 2);", "a b.h", "SCALE"), ("‸RED;", "k.cl", "RED"),
                                   ("{ int wide = 1; ‸wide++; }", "k.cl", "wide = 1"),
                                   ("goto ‸end; end:;", "k.cl", "end:")]:
            with self.subTest(body):
                (place,) = self.ask("definition", program(body))
                text = HEADER if name == "a b.h" else program(body).replace(CURSOR, "")
                self.assertEqual((place["uri"], place["range"]["start"]),
                                 (self.uri(name), position_of(text, marker)))
        self.assertEqual(self.ask("definition", '#include "a‸ b.h"\n')[0]["uri"], self.uri("a b.h"))
        self.assertEqual(self.ask("definition", program("‸sin(1.0f);")), [])

    def test_in_a_header(self):
        self.check('typedef struct { int only; } mine;\n#include "a b.h"\n')
        self.assertCountEqual(self.complete("int f(mine m) { return m.‸", name="a b.h"), ["only"])
        self.assertEqual(self.ask("definition", "‸mine f(void);", "a b.h")[0]["uri"], self.uri("k.cl"))


if __name__ == "__main__":
    main()
