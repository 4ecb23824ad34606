"""A whole random kernel and its launch, as a function of a seed."""

import math
from dataclasses import dataclass, replace
from typing import Any

from .actions import COUNTER_COUNT, RECORD, fold
from .control import BARRIER, LOOP_TRIPS, Control, Helper
from .model import (ELEMENTS, INDEX_TYPES, INPUT_COUNT, SCALARS, UINT, ULONG, VECTORS, Array,
                    Bounded, Dice, Jump, Owned, Scope, Statement, Variable)

LOCAL_SIZES = [1, 2, 3, 4, 7, 8, 16, 17, 31, 32, 33, 35, 64, 64, 65, 100, 128, 256]
# The last two put an id's wrap in `int` or `uint` inside the launch.
OFFSETS = [1, 5, 16, 250, 2**31 - 9, 2**32 - 21]
MAX_GROUP, MAX_ITEMS = 256, 1100

OUTPUTS = {f"out_{type_}": type_ for type_ in ELEMENTS}
PARAMETERS = ([(f"global {type_} *", name) for name, type_ in OUTPUTS.items()]
              + [("global uint *", "result"), ("global uint *", "counters")]
              + [(f"global const {type_} *", f"in_{type_}") for type_ in ELEMENTS]
              + [("local uint *", "pool"), ("int ", "n"), ("uint ", "m"), ("uint ", "key")])
TABLE = [number * number * 2654435761 % 2**32 for number in range(1, 14)]
PRELUDE = f"""\
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define PARAMETERS {", ".join(type_ + name for type_, name in PARAMETERS)}
#define ARGUMENTS {", ".join(name for _, name in PARAMETERS)}
{RECORD}
constant uint table[] = {{{", ".join(f"{number}u" for number in TABLE)}}};
"""


@dataclass
class Kernel:
    seed: int
    name: str
    tree: Statement  # follows PRELUDE
    launch: dict[str, Any]  # as device.py reads it


class Range:
    """The sizes of a launch, and the ids that a kernel computes from them."""

    def __init__(self, dice: Dice) -> None:
        self.local = [dice.choice(LOCAL_SIZES)]
        self.size = [self.local[0] * dice.randint(1, 4 if self.local[0] > 8 else 20)]
        for _ in range(dice.choice([0, 0, 0, 1, 1, 2])):
            room = min(MAX_GROUP // math.prod(self.local), MAX_ITEMS // math.prod(self.size))
            local = dice.choice([each for each in (1, 2, 3, 4, 5, 16) if each <= room])
            most_groups = min(3, MAX_ITEMS // (math.prod(self.size) * local))
            self.local.append(local)
            self.size.append(local * dice.randint(1, most_groups))
        has_offset = dice.chance(0.3)
        self.offset = [dice.choice(OFFSETS) if has_offset else 0 for _ in self.size]
        self.items, self.group_size = math.prod(self.size), math.prod(self.local)

    def coordinate(self, dice: Dice, d: int) -> str:
        if dice.chance(0.15):
            return f"get_group_id({d}) * get_local_size({d}) + get_local_id({d})"
        return f"get_global_id({d})" + (f" - get_global_offset({d})" if self.offset[d] else "")

    def declare_ids(self, dice: Dice, scope: Scope) -> list[str]:
        dimensions = range(len(self.size))
        groups = [size // local for size, local in zip(self.size, self.local)]
        ids = [("xyz"[d], self.coordinate(dice, d), self.size[d], False) for d in dimensions]
        gid, lid = "xyz"[dimensions[-1]], f"get_local_id({dimensions[-1]})"
        for d in reversed(dimensions[:-1]):
            width = dice.choice([self.size[d], f"get_global_size({d})"])
            gid = f"({gid}) * {width} + {'xyz'[d]}"
            lid = f"({lid}) * get_local_size({d}) + get_local_id({d})"
        ids += [("gid", gid, self.items, False), ("lid", lid, self.group_size, False),
                ("lx", "get_local_id(0)", self.local[0], False),
                ("group", f"get_group_id({dimensions[-1]})", groups[-1], True),
                ("lsize", " * ".join(f"get_local_size({d})" for d in dimensions),
                 self.group_size + 1, True)]
        scope.bounded += [Bounded(name, 0, end - 1, uniform) for name, _, end, uniform in ids]
        scope.bounded.append(Bounded("gid", 0, self.items - 1))
        scope.variables.append(Variable("get_global_id(0)", ULONG, writable=False))
        return [f"{dice.choice(INDEX_TYPES)} {name} = {value};" for name, value, _, _ in ids]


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
    def __init__(self, seed: int) -> None:
        self.seed, self.dice = seed, Dice(seed)
        self.range = Range(self.dice)
        self.control = Control(self.dice, self.range.group_size)
        width = self.range.size[0]
        self.n = self.dice.choice([width, width - 1, self.dice.randint(0, width + 2)])
        self.m = self.dice.randint(1, 12)
        self.counts: dict[str, int] = {}
        self.outputs = [self.lay_out_output(name) for name in OUTPUTS]
        self.tiles = self.lay_out_tiles() if self.dice.chance(0.45) else []

    def lay_out_output(self, name: str) -> Owned:
        owner, guard, limit = choose_owner(self.dice, "gid", self.range.items)
        slots = self.dice.choice([1, 1, 2, 3, 4, 8])
        self.counts[name] = limit * slots
        return Owned(name, OUTPUTS[name], "global", owner, slots,
                     self.dice.choice([1, 1, limit]), guard)

    def lay_out_tiles(self) -> list[Owned]:
        size = self.range.group_size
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
        return [Array(tile.name, tile.type, self.range.group_size * tile.slots, "local")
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
        lines = [f"local {tile.type} tile[{self.range.group_size * tile.slots}];"]
        lines += [f"{each.element(str(slot))} = {self.control.stored(scope, each.type)};"
                  for each in self.tiles for slot in range(each.slots)]
        scope.arrays += self.tile_arrays()
        return [*lines, BARRIER]

    def declarations(self, scope: Scope) -> list[Statement]:
        control = self.control
        forms = [control.declare] * self.dice.randint(1, 4)
        forms += [control.declare_array] * self.dice.choice([0, 0, 1, 1, 2])
        forms += [control.declare_records] * self.dice.chance(0.15)
        return [form(scope) for form in forms]

    def bounds_guard(self, scope: Scope) -> tuple[list[str], list[str]]:
        """The lines that open and close a test of the ids, as kernels usually start."""
        inside = ["x < n", "x < n", "n > x", "x <= n", "x + 1 < n", "x > 0 && x < n - 1",
                  "x >= m && x < n", "gid < n", "lid < m", "lid == 0"]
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
        scope, ids = self.enter_function(self.tiles, self.dice.choice([3, 6, 10, 15, 20, 30]))
        lines: list[str | Statement] = [*ids, "uint hash = in_uint[gid];"]
        leave = Jump("result[gid] = ~hash; return;", needs_all=True)
        scope.jumps["return"] = leave
        if self.tiles:
            lines += [*self.fill_tiles(scope), *self.declarations(scope)]
            lines += self.statements(scope, leave=self.control.budget // 4)
        # No barrier follows, so work-items may now return on their own.
        self.control.tiles = []
        opening, closing = self.bounds_guard(scope) if self.dice.chance(0.45) else ([], [])
        lines += opening
        if not self.tiles:
            lines += self.declarations(scope)
        if self.dice.chance(0.5):
            scope.converged, scope.jumps["return"] = False, replace(leave, needs_all=False)
        return [*lines, *self.statements(scope), *self.write_result(scope), *closing]

    def arguments(self) -> list[dict[str, Any]]:
        outputs = [(name, type_, self.counts[name]) for name, type_ in OUTPUTS.items()]
        outputs += [("result", UINT, self.range.items), ("counters", UINT, COUNTER_COUNT)]
        arguments: list[dict[str, Any]] = [
            {"output": name, "type": str(type_), "count": count} for name, type_, count in outputs]
        arguments += [{"type": str(type_), "count": INPUT_COUNT} for type_ in ELEMENTS]
        arguments.append({"local": 4 * self.range.group_size})
        return arguments + [{"value": each} for each in (self.n, self.m, self.dice.getrandbits(32))]

    def kernel(self) -> Kernel:
        name = f"seed{self.seed}"
        helpers = [self.helper() for _ in range(self.dice.choice([0, 0, 0, 1, 1, 2]))]
        tree = Statement([*helpers, f"kernel void {name}(PARAMETERS) {{", *self.body(), "}"])
        launch = {"kernel": name, "seed": self.seed, "global": self.range.size,
                  "local": self.range.local, "offset": self.range.offset,
                  "arguments": self.arguments()}
        return Kernel(self.seed, name, tree, launch)


def generate(seed: int) -> Kernel:
    return Generator(seed).kernel()


def source(kernels: list[Kernel]) -> str:
    return PRELUDE + "".join(
        f"\n// global size {kernel.launch['global']}, local size {kernel.launch['local']}, "
        f"offset {kernel.launch['offset']}; n, m and key are "
        f"{[each['value'] for each in kernel.launch['arguments'] if 'value' in each]}\n"
        + kernel.tree.render() for kernel in kernels)
