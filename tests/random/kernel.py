"""A whole random kernel and its launch, as a function of a seed."""

from dataclasses import dataclass, field, replace
from typing import Any

from .actions import COUNTER_COUNT, RECORD, fold
from .barriers import Barriers
from .control import LOOP_TRIPS, Helper
from .model import (BARRIER, ELEMENTS, INPUT_COUNT, SCALARS, UINT, VECTORS, Array, Bounded, Dice,
                    Jump, Kept, Owned, Scope, Statement, Variable)
from .placement import place
from .ranges import Range

OUTPUTS = {f"out_{type_}": type_ for type_ in ELEMENTS}
PARAMETERS = ([(f"global {type_} *", name) for name, type_ in OUTPUTS.items()]
              + [(f"global {type_} *", f"twin_{type_}") for type_ in ELEMENTS]
              + [("global uint *", name) for name in "result counters totals board posted".split()]
              + [("global const uint *", "seen")]
              + [(f"global const {type_} *", f"in_{type_}") for type_ in ELEMENTS]
              + [("local uint *", "pool"), ("int ", "n"), ("uint ", "m"), ("uint ", "key"),
                 ("int ", "w"), ("ulong ", "big")])
TABLE = [number * number * 2654435761 % 2**32 for number in range(1, 14)]
PRELUDE = f"""\
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#ifndef OMITTED_BARRIER
#define OMITTED_BARRIER
#endif
#define PARAMETERS {", ".join(type_ + name for type_, name in PARAMETERS)}
#define ARGUMENTS {", ".join(name for _, name in PARAMETERS)}
{RECORD}
constant uint table[] = {{{", ".join(f"{number}u" for number in TABLE)}}};
"""


@dataclass
class Kernel:
    seed: int
    name: str
    tree: Statement  # follows the prelude
    launch: dict[str, Any]  # as device.py reads it
    prelude: str = PRELUDE
    oracle_limits: dict[str, int] = field(default_factory=dict)  # if it may never end


def choose_owner(dice: Dice, id_: str, count: int) -> tuple[str, str, int]:
    """A one-to-one function of an id below `count`: its text, its guard, and its limit."""
    shift = dice.randint(1, 9)
    prime = next(each for each in (7, 11, 13, 17) if count % each)
    padded = -(-count // 256) * 256
    return dice.choice([(id_, "", count)] * 5 + [
        (f"{id_} + {shift}", "", count + shift),
        (f"{count - 1} - {id_}", "", count),
        (f"{id_} * 2", "", 2 * count),
        (f"(uint){id_} - {shift}", f"{id_} >= {shift}", count),
        (f"({id_} + {shift}) % {count}", "", count),
        (f"{id_} * {prime} % {count}", "", count),
        (f"{id_} ^ {shift}", "", padded),
        (f"({id_} & ~255) + (uchar)({id_} + {256 - shift})", "", padded)])


class Generator:
    def __init__(self, seed: int, modern: bool, offsets: bool) -> None:
        self.seed, self.dice = seed, Dice(seed)
        self.range = Range(self.dice, modern, offsets)
        self.plan = self.range.plan
        self.control = Barriers(self.dice, self.plan)
        self.has_twins = self.dice.chance(0.25)
        width = self.range.size[0]
        self.n = self.dice.choice([width, width - 1, self.dice.randint(0, width + 2)])
        self.m = self.dice.randint(1, 12)
        self.counts: dict[str, int] = {}
        self.outputs = [self.lay_out_output(name) for name in OUTPUTS]
        self.tiles = self.lay_out_tiles() if self.plan.sees_groups and self.dice.chance(0.6) else []

    def lay_out_output(self, name: str) -> Owned:
        owner, guard, limit = choose_owner(self.dice, "gid", self.plan.items)
        slots = 1 if self.plan.streams else self.dice.choice([1, 1, 2, 3, 4, 8])
        self.counts[name] = limit * slots
        return Owned(name, OUTPUTS[name], "global", owner, slots,
                     self.dice.choice([1, 1, limit]), guard,
                     f"twin_{OUTPUTS[name]}" if self.has_twins else "")

    def lay_out_tiles(self) -> list[Owned]:
        size = self.plan.group_size
        owners = ["lid", "lid", "lid", f"{size - 1} - lid", "(lid + 1) % lsize"]
        return [Owned("tile", self.dice.choice(ELEMENTS), "local", self.dice.choice(owners),
                      self.dice.choice([1, 1, 2, 4]), self.dice.choice([1, size])),
                Owned("pool", UINT, "local", self.dice.choice(owners), 1, 1)]

    def enter_function(self, tiles: list[Owned], budget: int) -> tuple[Scope, list[str]]:
        self.control.tiles, self.control.budget = tiles, budget
        scope = Scope(converged=True, owned=self.dice.sample(self.outputs, 3))
        scope.arrays = [Array(f"in_{type_}", type_, INPUT_COUNT, "global") for type_ in ELEMENTS]
        scope.arrays.append(Array("table", UINT, len(TABLE), "constant"))
        scope.bounded = [Bounded("n", 0, self.n, True), Bounded("m", 0, self.m, True)]
        scope.variables = [Variable("key", UINT, uniform=True, writable=False)]
        lines = self.range.declare_ids(self.dice, scope)
        scope.variables.append(Variable("hash", UINT))
        return scope, lines

    def tile_arrays(self) -> list[Array]:
        return [Array(tile.name, tile.type, self.plan.group_size * tile.slots, "local")
                for tile in self.tiles]

    def statements(self, scope: Scope, leave: int = 0) -> list[Statement]:
        statements = []
        while self.control.budget > leave:
            statements.append(self.control.statement(scope))
        return statements

    def helper(self) -> Statement:
        has_barriers = bool(self.tiles) and self.dice.chance(0.5)
        helper = Helper(self.control.name(f"helper{self.seed}_"),
                        self.dice.choice(SCALARS + VECTORS[:7:3]), has_barriers)
        scope, ids = self.enter_function(self.tiles if has_barriers else [], self.dice.randint(2, 6))
        scope.converged, scope.trips = has_barriers, LOOP_TRIPS
        scope.arrays += self.tile_arrays() if has_barriers else []
        scope.variables += [Variable("a", UINT), Variable("b", UINT, uniform=True, writable=False)]
        returns = [f"*state = hash; return {self.control.stored(scope, helper.type)};"
                   for _ in range(2)]
        scope.jumps["return"] = Jump(returns[0], has_barriers)
        tile = f"local {self.tiles[0].type} *tile, " if has_barriers else ""
        tree = Statement([
            f"{helper.type} {helper.name}(PARAMETERS, {tile}uint *state, uint a, uint b) {{", *ids,
            "uint hash = *state;", *self.statements(scope), returns[1], "}"])
        self.control.helpers.append(helper)
        return tree

    def fill_tiles(self, scope: Scope) -> list[str]:
        tile = self.tiles[0]
        lines = [f"local {tile.type} tile[{self.plan.group_size * tile.slots}];"]
        lines += [f"{each.element(str(slot))} = {self.control.stored(scope, each.type)};"
                  for each in self.tiles for slot in range(each.slots)]
        for _ in range(self.dice.choice([0, 0, 1, 2])):
            lines += self.declare_kept(scope)
        scope.arrays += self.tile_arrays()
        scope.has_latch = True
        return [*lines, "local uint latch[3];", BARRIER]

    def declare_kept(self, scope: Scope) -> list[str]:
        name, type_ = self.control.name("s"), self.dice.choice(SCALARS)
        size, index = self.dice.choice([("", ""), ("", ""), ("[3]", "[1]")])
        keeper = self.dice.choice(["lid == 0", "lid == 0", "lid < 1", "lid == lsize - 1",
                                   f"lid == {self.dice.randrange(self.plan.group_size)}"])
        scope.kept.append(Kept(name + index, type_, keeper))
        return [f"local {type_} {name}{size};",
                f"if ({keeper}) {name}{index} = {self.control.stored(scope, type_)};"]

    def declarations(self, scope: Scope) -> list[Statement]:
        control = self.control
        forms = [control.declare] * self.dice.randint(1, 4)
        forms += [control.declare_array] * self.dice.choice([0, 0, 1, 1, 2])
        forms += [control.declare_records] * self.dice.chance(0.15)
        return [form(scope) for form in forms]

    def bounds_guard(self, scope: Scope) -> tuple[list[str], list[str]]:
        """The lines that open and close a test of the ids, as kernels usually start."""
        inside = ["x < n", "x < n", "n > x", "x <= n", "x + 1 < n", "x > 0 && x < n - 1",
                  "x >= m && x < n", "gid < n"]
        if self.plan.sees_groups:
            inside += ["lid < m", "lid == 0", "lx >= m"]
        if len(self.range.size) > 1:
            inside += ["x < n && y < m", "y < m && x < n", "x > 0 && y > 0 && x < n && y < m"] * 2
        test = self.dice.choice(inside)
        scope.converged = False
        if self.dice.chance(0.45):
            return [f"if ({test}) {{"], ["}"]
        return [self.dice.choice([f"if (!({test})) return;", "if (x >= n) return;"])], []

    def write_result(self, scope: Scope) -> list[str | Statement]:
        lines: list[str | Statement] = [
            Statement(fold(variable.text, variable.type)) for variable in scope.variables
            if variable.writable and variable.text != "hash"]
        for array in scope.arrays:
            if array.space == "private":
                element = f"{array.name}[k]{array.member}"
                lines.append(Statement([f"for (int k = 0; k < {array.count}; k++) {{",
                                        *fold(element, array.type), "}"]))
        return [*lines, "result[gid] = hash;"]

    def body(self) -> list[str | Statement]:
        budget = self.dice.choice([2, 3, 4] if self.plan.streams else [3, 6, 10, 15, 20, 30])
        scope, ids = self.enter_function(self.tiles, budget)
        first = "gid" if self.plan.items <= INPUT_COUNT else f"gid % {INPUT_COUNT}"
        lines: list[str | Statement] = [*ids, f"uint hash = in_uint[{first}];"]
        leave = Jump("result[gid] = ~hash; return;", needs_all=True)
        scope.jumps["return"] = leave
        if self.tiles:
            lines += [*self.fill_tiles(scope), *self.declarations(scope)]
            lines += self.statements(scope, leave=self.control.budget // 4)
        has_late_arrays = self.tiles and self.dice.chance(0.25)
        if has_late_arrays:
            declarations, fill, arrays = self.control.declare_late(scope)
            lines += [*declarations, BARRIER]
        # No barrier follows, so work-items may now return on their own.
        self.control.tiles = []
        opening, closing = self.bounds_guard(scope) if self.dice.chance(0.45) else ([], [])
        lines += opening
        if has_late_arrays:
            lines += [*fill(scope), self.control.read_last(scope, arrays)]
        if not self.tiles:
            lines += self.declarations(scope)
        if self.dice.chance(0.5):
            scope.converged, scope.jumps["return"] = False, replace(leave, needs_all=False)
        return [*lines, *self.statements(scope), *self.write_result(scope), *closing]

    def buffers(self) -> list[dict[str, Any]]:
        def output(name: str, type_: object, count: int) -> dict[str, Any]:
            return {"output": name, "type": str(type_), "count": count}

        listed = [output(name, type_, self.counts[name]) for name, type_ in OUTPUTS.items()]
        listed += [output(each.twin, each.type, self.counts[each.name])
                   if each.twin and self.dice.chance(0.25) else {"same_as": index}
                   for index, each in enumerate(self.outputs)]
        listed += [output("result", UINT, self.plan.items), output("counters", UINT, COUNTER_COUNT)]
        zeros = {"type": "uint", "count": self.control.words, "series": [0, 0]}
        listed += [zeros | {"output": "totals"}, zeros | {"scratch": True}, zeros | {"output": "posted"}]
        listed.append({"same_as": len(listed) - 1})
        return listed + [{"type": str(type_), "count": INPUT_COUNT} for type_ in ELEMENTS]

    def arguments(self) -> list[dict[str, Any]]:
        buffers = self.buffers()
        place(self.dice, buffers, self.plan.items,
              atomic=("out_uint", "twin_uint", "counters", "totals", "posted"))
        values = [self.n, self.m, self.dice.getrandbits(32), self.range.row_width]
        big = self.dice.getrandbits(self.dice.choice([10, 20, 31, 33, 62])) | 1
        return [*buffers, {"local": 4 * self.plan.group_size}, *({"value": each} for each in values),
                {"value": big, "bytes": 8}]

    def kernel(self) -> Kernel:
        name, size = f"seed{self.seed}", self.plan.sub_group_size
        helpers = [self.helper() for _ in range(self.dice.choice([0, 0, 0, 1, 1, 2]))]
        attribute = f"__attribute__((intel_reqd_sub_group_size({size}))) " if size else ""
        tree = Statement([*helpers, f"{attribute}kernel void {name}(PARAMETERS) {{", *self.body(), "}"])
        gives_local_size = self.plan.sees_groups or self.dice.chance(0.6)
        launch = {"kernel": name, "seed": self.seed, "global": self.range.size,
                  "local": self.range.local if gives_local_size else None,
                  "offset": self.range.offset, "sub_group_size": size, "arguments": self.arguments()}
        return Kernel(self.seed, name, tree, launch)


def generate(seed: int, modern: bool = False, offsets: bool = True) -> Kernel:
    """`modern` allows OpenCL C 3.0."""
    return Generator(seed, modern, offsets).kernel()


def source(kernels: list[Kernel]) -> str:
    return kernels[0].prelude + "".join(
        f"\n// global size {kernel.launch['global']}, local size {kernel.launch['local']}, "
        f"offset {kernel.launch['offset']}; the values are "
        f"{[each['value'] for each in kernel.launch['arguments'] if 'value' in each]}\n"
        + kernel.tree.render() for kernel in kernels)
