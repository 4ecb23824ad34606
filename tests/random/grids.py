"""Random kernels shaped like real ones on grids, at sizes where groups and rows run together.

Each work-item folds what it reads into `sum`, and then updates its own element of `out`. So one
that runs twice, or not at all, shows. Where it is used, `same` is the same buffer as `out`.
"""

import math
from collections.abc import Callable
from typing import Any

from .kernel import Kernel
from .model import BARRIER, Dice, Statement
from .placement import place

INPUT_COUNT = 1 << 16
COMPARISONS = ["<", "<=", ">", ">="]


class Grid:
    def __init__(self, seed: int) -> None:
        self.seed, self.dice = seed, Dice(seed)
        self.local, self.size = [1, 1, 1], [1, 1, 1]
        self.attribute = ""
        # The dimension of the launch that each of x, y and z runs along.
        self.along = self.dice.choice([[0, 1, 2]] * 5 + [[1, 0, 2]] * 2 + [[2, 1, 0]])
        self.fixes_local_size = False
        self.slots = 1  # elements of `out` for each work-item

    def in_launch_order(self, three: list[int]) -> list[int]:
        return [three[d] for d in self.along]

    def cover(self, local: list[int], groups: list[int]) -> None:
        self.local, self.size = local, [each * count for each, count in zip(local, groups)]

    def guard(self) -> str:
        return self.dice.choice(["x < w", "y < h", "x < w && y < h", "x > 0 && x < w - 1",
                                 "x >= r && y >= r", "x <= y", "x + y < w", "z == 0 || x < w"])

    def own(self) -> str:
        if self.dice.chance(0.2):
            return f"out[(z * {self.size[0]} + x) * {self.size[1]} + y]"
        return f"out[(z * {self.size[1]} + y) * {self.size[0]} + x]"

    def update(self) -> Statement:
        own = self.own()
        store = self.dice.choice([f"{own} = sum;", f"{own} = {own} * 3 + sum;"] * 2
                                 + [f"{own} = sum; {own} = same{own[3:]} * 3 + 1;"])
        return Statement([f"if ({self.guard()}) {{", store, "}"] if self.dice.chance(0.5) else [store])

    def tile_source(self) -> str:
        """A value for a tile, which may or may not differ between groups along x."""
        across = self.dice.choice(["lx", "lx", "lx", "x", "gx * 5 + lx"])
        read = f"in[{self.dice.choice(['y', 'ly + t'])} * 256 + t * 3 + {across}]"
        tests = ["t + lx < w", "y < h", "x < w", "gx != 1", "t > 0 && gx > t"]
        return f"{self.dice.choice(tests)} ? {read} : 7" if self.dice.chance(0.4) else read

    def tile_statement(self, names: list[str]) -> Statement:
        width, height = self.local[:2]
        first, second = self.dice.choice(names), self.dice.choice(names)
        product = f"sum += {first}[ly][k % {width}] * {second}[k % {height}][lx];"
        trips = self.dice.choice([width, width, "r", "gx + 1", "lx % 3"])
        loop: list[str | Statement] = [f"for (int k = 0; k < {trips}; k++) {{", product, "}"]
        return Statement(self.dice.choice([
            loop, loop, loop,
            ["if (gx % 2) {", *loop, "} else {", "sum ^= t;", "}"],
            ["if (r > 1) {", "if (x % 3 == 0) {", f"sum += {first}[0][lx];", "}", "} else {",
             "sum += 5;", "}"],
            [f"for (int k = 0; k < {height}; k++) {{", f"sum += {first}[k][0];",
             "if (sum % 5 == 0) break;", "}"],
            [BARRIER, "for (int k = 0; k < r; k++) sum = sum * sum + 1;",
             f"if (lx % {height} == ly) {first}[0][lx] = sum;", BARRIER],
            [BARRIER, f"{first}[ly][lx] += {self.dice.choice(['t', 'sum', 'gx'])};", BARRIER]]))

    def tiles(self) -> list[str | Statement]:
        dice = self.dice
        self.cover([dice.choice([8, 16, 16, 16, 32, 12]), dice.choice([2, 4, 8, 8, 16, 5]), 1],
                   [dice.choice([1, 3, 3, 4, 5, 7, 7]), dice.randint(1, 9), dice.choice([1, 1, 2])])
        if dice.chance(0.25):
            required = tuple(self.in_launch_order(self.local))
            self.attribute = f"__attribute__((reqd_work_group_size{required})) "
        self.fixes_local_size = True
        across, down = self.along[:2]
        names = ["a", "b", "c"][:dice.randint(1, 3)]
        return [
            f"int lx = get_local_id({across}), ly = get_local_id({down});",
            f"int gx = get_group_id({across});",
            *(f"local uint {name}[{self.local[1]}][{self.local[0] + dice.randrange(2)}];"
              for name in names),
            f"for (int t = 0; t < {dice.choice(['r', *['r + 1'] * 4, 'r + gx % 2'])}; t++) {{",
            *(f"{name}[ly][lx] = {self.tile_source()};" for name in names), BARRIER,
            *(self.tile_statement(names) for _ in range(dice.randint(1, 3))), BARRIER, "}",
            self.update()]

    def quotient(self, moving: str) -> Statement:
        """Takes an index apart, as in a flattened launch."""
        dice = self.dice
        divisors = ["w", "w / 3 + 1", "r + 1", "(20 + y % 16)", "64", "70", "((w - 70) * 4 + 2)"]
        value = dice.choice([moving, moving, "(size_t)(x + 3)", f"get_global_id({self.along[0]})"])
        first, second = (f"({dice.choice(divisors)})" for _ in range(2))
        index = dice.choice([f"{value} % {first}", f"{value} / {first} * 300u + {value} % {first}",
                             f"{value} / {first} % {second}", f"{value} % {first} / {second}",
                             f"max((int)({value} % {first}) - 1, 0)"])
        return Statement([f"sum = sum * 3 + in[(ushort)({index})];"])

    def tap(self, counters: list[str]) -> Statement:
        dice = self.dice
        offset = dice.choice([*counters * 3, "1", "2", "r", "y"])
        moving = f"{dice.choice(['x', 'x', 'x', '2 * x'])} {dice.choice('+-')} {offset}"
        if dice.chance(0.1):
            moving += " + 0x7fffffe0u * (r == 2)"  # wraps inside the row
        moving = f"({dice.choice(['int', 'int', 'uint'])})({moving})"
        low, high = dice.choice(["0", "0", "1", "3"]), dice.choice(["w - 1", "w", "100", "w + r"])
        if dice.chance(0.7):
            # A mistake shows only where an edge meets the end of a vector, so move it row by row.
            low, high = dice.choice([low, "y % 16"]), f"{dice.randint(20, 60)} + y % 16"
        if dice.chance(0.25):
            return self.quotient(moving)
        comparison = dice.choice([*COMPARISONS, "==", "!="])
        test = f"{moving} {comparison} {dice.choice([low, high, '-2'])}"
        return Statement([dice.choice([
            f"sum = sum * 3 + in[y * 512 + clamp((int){moving}, {low}, {high} + 3)];",
            f"sum = sum * 3 + in[min((uint){moving}, (uint)({high}))];",
            f"if ((int){moving} >= {low} && (int){moving} < {high}) sum += in[(int){moving}];",
            f"sum = sum * 3 + ({test} ? in[x] : 1);",
            f"sum += {high} {dice.choice(COMPARISONS)} {moving};"])])

    def stencil_loop(self, counters: list[str]) -> Statement:
        dice, name = self.dice, "ijk"[len(counters)]
        start, type_name = dice.choice([("-r", "int"), ("0", "int"), ("1", "uint"), ("r", "int")])
        limit = dice.choice(["< r", "<= r", "< r + 2", "< 2 * r + 1", "!= r + 3", "< x % 4"])
        step = 1 if "!=" in limit else dice.choice([1, 1, 2])
        return Statement([f"for ({type_name} {name} = {start}; {name} {limit}; {name} += {step}) {{",
                          *self.taps([*counters, name]), "}"])

    def taps(self, counters: list[str]) -> list[Statement]:
        return [self.stencil_loop(counters) if len(counters) < 2 and self.dice.chance(0.4)
                else self.tap(counters + [f"2 * {each}" for each in counters])
                for _ in range(self.dice.randint(1, 3))]

    def plain_sizes(self) -> None:
        dice = self.dice
        local = dice.choice([[16, 16, 1], [8, 4, 2], [32, 1, 1], [1, 1, 1], [50, 3, 1], [150, 1, 1]])
        self.cover(local, [dice.randint(1, 200 // local[0]), dice.randint(1, 90 // local[1]),
                           dice.choice([1, 1, 2])])

    def guarded(self, body: list[str | Statement]) -> list[str | Statement]:
        return [f"if ({self.guard()}) {{", *body, "}"] if self.dice.chance(0.5) else body

    def stencil(self) -> list[str | Statement]:
        self.plain_sizes()
        return self.guarded([*self.taps([]), self.update()])

    def product(self) -> list[str | Statement]:
        self.plain_sizes()
        dice = self.dice
        column = dice.choice(["in[k * 256 + x]", "in[x * 256 + k]", "in[x * 256 + y + k]"])
        step = f"sum += in[y * 256 + k] * {column};"
        extras = ["if (y % 3 == k % 3) sum ^= in[x + k];", "if (sum % 4 == 0) sum += in[x + y];"]
        loop = [f"for (int k = 0; k < {dice.choice(['r * 3', 'r * 3', 'y % 5', 'x % 5'])}; k++) {{",
                step, *dice.sample(extras, dice.choice([0, 0, 1])), "}"]
        return self.guarded([*loop, self.update()])

    def sum_in_place(self) -> list[str | Statement]:
        """A loop adds to the output itself, and may read that back through another argument."""
        self.plain_sizes()
        dice, own = self.dice, self.own()
        term = dice.choice(["in[k * 256 + x]", "in[x * 256 + k]", "in[y + k]", f"same{own[3:]}"])
        trips = dice.choice(["r * 3", "r * 3", "x % 5"])
        return self.guarded([f"for (int k = 0; k < {trips}; k++) {own} += in[y * 256 + k] * {term};"])

    def column_loop(self, rows: int) -> Statement:
        dice, width = self.dice, math.prod(self.size)
        read = dice.choice(["in[k * 1000 + i]", "in[k * w + i]", "in[(20 - k) * 700 + i + r]"])
        own = f"out[(k + 1) * {width} + i]"
        steps = [f"sum = sum * 3 + {read};", f"{own} += sum;", f"out[i] += {read} * (k + y);",
                 f"{{ uint old = sum; sum = other + {read}; other = old; }}",
                 f"if ({read} % 3 == 0) other ^= k;", f"other += *at; at += {self.size[0]};",
                 f"if (k % 3 == r) sum += same{own[3:]};"]
        trips = dice.choice(["r", "r * 4", "r * 4 + 1", f"{rows} - r", "in[r] % 13", "y * 3"])
        head = dice.choice([f"for (int k = 0; k < {trips}; k++) {{"] * 3
                           + [f"for (int k = (int)({trips}) - 1; k >= 0; k--) {{"])
        return Statement(["at = in + i;", head, *dice.sample(steps, dice.randint(1, 3)), "}"])

    def columns(self) -> list[str | Statement]:
        """Each work-item walks down a column."""
        dice, rows = self.dice, 18
        local = dice.choice([1, 24, 64, 100, 256])
        self.along, self.slots = [0, 1, 2], rows + 1
        self.cover([local, dice.choice([1, 1, 2]), 1],
                   [dice.choice([50, 700, 2600]) // local + 1, dice.choice([1, 1, 2]), 1])
        row = f"y * {self.size[0]} + " if self.size[1] > 1 else ""
        body: list[str | Statement] = [
            f"int i = {row}x;", "uint other = in[x];", "global const uint *at;",
            *(self.column_loop(rows) for _ in range(dice.randint(1, 3))),
            "out[i] = out[i] * 5 + sum + 7 * other;"]
        guard = dice.choice(["x < w", "x > r && x < w - 1", "x < 9 || x > 40", "r < 4"])
        return [f"if ({guard}) {{", *body, "}"]

    def clipped(self) -> list[str | Statement]:
        """Lanes walk side by side, and stop one by one at either end of the input."""
        self.plain_sizes()
        dice, last = self.dice, INPUT_COUNT - 1
        place = dice.choice(["x", "x / 2", "x + x % 2", "min(x, w)", "(int)(x * 1.25f)"])
        middle = f"{dice.choice(['0', 'y * 41', f'{last} - 99 + y'])} + {place}"
        low, high = "max(middle - 3 * r, 0)", f"min(middle + 2 * r + 5, {last})"
        head = dice.choice([f"for (int k = {low}; k <= {high}; k++) {{",
                            f"for (int k = {high}; k >= {low}; k--) {{"])
        reads = [f"sum = sum * 3 + in[{index}];"
                 for index in dice.sample(["k", f"{last} - k", "middle - k + 20"], 2)]
        return self.guarded([f"int middle = min({middle}, {last});", head, *reads, "}",
                             self.update()])

    def nearby(self) -> list[str | Statement]:
        """Lanes read close together, up to either end of the input."""
        self.plain_sizes()
        dice = self.dice
        element, size = dice.choice([("uint", 4), ("uint", 4), ("ulong", 8), ("uchar", 1), ("ushort", 2)])
        last = INPUT_COUNT * 4 // size - 1
        reads: list[str | Statement] = []
        for _ in range(dice.randint(1, 3)):
            place = dice.choice(["(int)(x * 0.75f)", "(int)(x * (r * 0.875f))", "x / (r + 1) + x % 2",
                                 "(x < y ? x : 2 * x)", "(int)(in[x] % 2) + x", "(x > w / 2) * 9 + x",
                                 "(x < 40 ? x : (int)abs(80 - x))"])
            index = f"min({dice.choice(['0', 'y * 41', f'{last} - 99 + y'])} + {place} + k, {last})"
            reads.append(f"for (int k = 0; k < {dice.choice(['1', 'r', 'x % 3'])}; k++) "
                         f"sum = sum * 3 + ((global const {element} *)in)[{index}];")
        return self.guarded([*reads, self.update()])

    def pixels(self) -> list[str | Statement]:
        """Records of a few bytes are found by their offsets, going forwards or backwards."""
        self.plain_sizes()
        dice = self.dice
        reads: list[str | Statement] = []
        for _ in range(dice.randint(1, 3)):
            size = dice.choice([1, 2, 3, 4, 4])
            step = size * dice.choice([1, 1, 2])
            last = (INPUT_COUNT * 4 - size) // step
            place = dice.choice([f"min((int)(x * 0.75f) + {dice.choice([0, last - 40])}, {last})",
                                 f"clamp(x - 3, 0, {last})", f"{last} - x", "w + 999 - x + y"])
            at = f"((global const uchar *)in + ({place}) * {step})"
            value = {1: [f"*{at}"],
                     2: [f"as_ushort(vload2(0, {at}))", f"*(global const ushort *){at}"],
                     3: [f"as_uint((uchar4)(vload3(0, {at}), 0))"],
                     4: [f"as_uint(vload4(0, {at}))", f"*(global const uint *){at}"]}[size]
            reads.append(f"sum = sum * 3 + {dice.choice(value)};")
        return self.guarded([*reads, self.update()])

    def far_records(self) -> list[str | Statement]:
        """Each work-item reads and writes runs of its own record, which may be anywhere."""
        dice = self.dice
        self.cover([dice.choice([1, 16, 50]), 1, 1], [dice.randint(2, 20), 1, 1])
        length, count = dice.choice([5, 7, 12, 25]), self.size[0]
        element, words = dice.choice([("uint", 1), ("ulong", 2)])
        self.slots = 2 * length
        own = dice.choice(["x", f"{count - 1} - x", f"x * 41 % {count}"])
        source = dice.choice([f"in + x * {2 * length}", f"in + {INPUT_COUNT - 2 * length} - 2 * x",
                              f"same + ({own}) * {words * length}"])
        steps: list[str | Statement] = []
        for _ in range(dice.randint(1, 4)):
            first, shift = dice.randrange(length), dice.choice([0, 0, 1, 3])
            run = [f"to[{k}] = {dice.choice([f'to[{k}]', 'to[0]', 'r'])} + "
                   f"from[{(k + shift) % length}] * 3;"
                   for k in range(first, min(first + dice.randint(2, 9), length)) if dice.chance(0.9)]
            head = dice.choice(["{", "{", "if (x % 3 != r) {", "if (x > 37) {",
                                "for (int k = 0; k < x % 3; k++) {"])
            steps.append(Statement([head, *run, "}"]))
        return [f"global {element} *to = (global {element} *)out + ({own}) * {length};",
                f"global const {element} *from = (global const {element} *)({source});",
                *self.guarded(steps)]

    def own_rows(self) -> list[str | Statement]:
        """Each work-item walks its own row of `out`."""
        dice = self.dice
        self.cover([dice.choice([1, 16, 50]), 1, 1], [dice.randint(1, 9), 1, 1])
        self.slots = dice.choice([6, 8, 70])
        own, source = f"out[x * {self.slots} + k]", f"in[x * {self.slots} + k]"
        step = dice.choice([f"{own} = {source} * 3;", f"{own} = sum += {source};", f"{own} += r;"])
        return [f"for (int k = 0; k < {self.slots} - {dice.choice(['r', 'x % 4'])}; k++) {step}"]

    def field(self, k: int, alike: str) -> str:
        """Stores one field of a record, usually as `alike` says. There, A[n] is a field of the
        work-item's input, and O[n] one of its output."""
        dice = self.dice
        other = dice.randrange(self.slots)
        unalike = ["A[k] + 1", f"A[{other}]", f"O[{other}]", "x"]
        value = alike if dice.chance(0.85) else dice.choice(unalike)
        for name, array in [("A[", "from"), ("O[", "to")]:
            value = value.replace(name, f"{array}[x * {self.slots} + ")
        return f"{{ const int k = {k}; to[x * {self.slots} + k] = {value}; }}"

    def records(self) -> list[str | Statement]:
        """Each work-item fills its own record, as a vector or field by field."""
        dice = self.dice
        self.cover([dice.choice([1, 16, 50]), 1, 1], [dice.randint(2, 40), 1, 1])
        self.slots = dice.choice([2, 3, 4, 4, 5, 8, 16])
        element = dice.choice(["uint", "uint", "uint", "ulong", "ushort", "uchar"])
        if self.slots in (3, 5) or dice.chance(0.5):
            alike = dice.choice(["A[k] * 3 + r", "O[k] ^ A[k]", "A[k] > 99 ? O[k] : w", "A[k] + k"])
            fields = dice.sample(range(self.slots), self.slots) + [0] * dice.chance(0.2)
            body = [self.field(k, alike) for k in fields[dice.chance(0.2):]]
            in_place = dice.chance(0.3)
        else:
            element += str(self.slots)
            uniform = f"({element})({element.rstrip('0123456789')})r"
            steps = [f"v = v * v + {uniform};", "v = max(v, to[x]);", "v ^= from[x + 1];",
                     "for (int k = 0; k < r; k++) v += from[x + k];", "if (r > 1) v = ~v;",
                     dice.choice(["v.s1 += 1;", "v += from[0];", "if (x % 5) v += v;", "v += v.s0;"])]
            last = self.size[0] - 1
            own = dice.choice(["x", "x", "x", "2 * x", f"{last} - x", f"x * 41 % ({last} + 1)"])
            body = [f"{element} v = from[x];", *dice.sample(steps, 3), "to[x] = v;"]
            body = [str(line).replace("to[x]", f"to[{own}]") for line in body]
            in_place = False
        self.slots *= 4  # room for longs, and for gaps
        return [f"global {element} *to = (global {element} *)out;",
                f"global const {element} *from = (global const {element} *){'same' if in_place else 'in'};",
                *self.guarded([*body])]

    def stream(self) -> list[str | Statement]:
        local = self.dice.choice([1, 24, 64, 100])
        least = self.dice.choices([40000, 1 << 20], [3, 1])[0]
        self.cover([local, 1, 1], [self.dice.randint(least, least * 3 // 2) // local, 1, 1])
        value = "in[x + 1]" if least < INPUT_COUNT else "in[(ushort)x] + x"
        store = f"out[x] = {self.dice.choice(['out[x] * 3', 'same[x] * 3', 'r', 'r'])} + {value};"
        return [self.dice.choice([store, f"if (x < w) {store}", f"if (x > r) {store}"])]

    def kernel(self, offsets: bool) -> Kernel:
        dice, name = self.dice, f"grid{self.seed}"
        forms: dict[Callable[[], list[str | Statement]], float] = {
            self.tiles: 4, self.stencil: 4, self.product: 3, self.stream: 0.5, self.own_rows: 0.4,
            self.records: 3, self.sum_in_place: 1.5, self.nearby: 2, self.pixels: 2,
            self.far_records: 3, self.columns: 2, self.clipped: 1.5}
        body = dice.weighted(forms)()
        offset = [dice.choice([0, 0, 0, 3, 16]) * offsets for _ in self.size]
        spelling = dice.choice(["get_global_id({0}) - {1}"] * 3 + [
            "get_group_id({0}) * get_local_size({0}) + get_local_id({0})",
            "(int)get_local_id({0}) + 1 + (int)get_local_size({0}) * (int)get_group_id({0}) - 1"])
        ids = [f"int {axis} = {spelling.format(self.along[d], offset[d])};"
               for d, axis in enumerate("xyz")]
        if dice.chance(0.2):
            d = dice.randrange(3)
            covered = f"get_num_groups({d}) * get_local_size({d})"
            ids.append(f"if ({covered} != get_global_size({d})) return;")
        tree = Statement([
            f"{self.attribute}kernel void {name}(global uint *out, global const uint *in, "
            "global const uint *same, int w, int h, int r) {", *ids, "uint sum = 1;", *body, "}"])
        values = [max(self.size[0] - dice.choice([0, 1, dice.randrange(40)]), 4),
                  max(self.size[1] - dice.choice([0, 1, 6]), 0), dice.randint(0, 3)]
        uses_same = "same" in "".join(map(str, body))
        arguments: list[dict[str, Any]] = [
            {"output": "out", "type": "uint", "count": math.prod(self.size) * self.slots},
            {"type": "uint", "count": INPUT_COUNT}, {"same_as": 0 if uses_same else 1},
            *({"value": each} for each in values)]
        place(dice, arguments, math.prod(self.size))
        gives_local_size = self.fixes_local_size or dice.chance(0.7)
        return Kernel(self.seed, name, tree,
                      {"kernel": name, "seed": self.seed, "global": self.in_launch_order(self.size),
                       "local": self.in_launch_order(self.local) if gives_local_size else None,
                       "offset": self.in_launch_order(offset), "arguments": arguments})


def generate(seed: int, offsets: bool = True) -> Kernel:
    return Grid(seed).kernel(offsets)
