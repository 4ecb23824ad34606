"""Random statements about barriers, for a function that has tiles.

Local memory may be read anywhere. It is written only in a phase between two barriers, in which
the array being written is read by no one but each element's owner. A kept scalar is the other way
about: its keeper uses it anywhere, and others read it only between two barriers.
"""

from collections.abc import Callable

from .actions import fold
from .control import LOOP_TRIPS, Control
from .expressions import Expressions
from .model import (BARRIER, INDEX_TYPES, SCALARS, UINT, Array, Dice, Owned, Plan, Scope, Statement,
                    Variable)
from .synchronise import Form


class Barriers(Control):
    def __init__(self, dice: Dice, plan: Plan) -> None:
        super().__init__(dice, plan)
        self.late = 6 if dice.chance(0.35) else 0.5

    def forms(self, scope: Scope) -> dict[Form, float]:
        forms = super().forms(scope)
        if scope.kept:
            forms |= {self.keeper_reads: 3, self.keeper_writes: 3, self.keeper_replaces: 4}
        if self.can_nest(scope) and scope.converged and self.tiles:
            can_loop = self.can_loop(scope)
            forms |= {self.exchange: 8, self.barrier: 2, self.reduction: 1.5 * can_loop,
                      self.ladder: self.late / 3, self.late_arrays: self.late,
                      self.cleared_tile: 2 * (can_loop and self.omits_barriers),
                      self.broadcast: 2 * bool(scope.kept),
                      self.local_lock: self.locks * (scope.has_latch and scope.trips <= LOOP_TRIPS)}
        return forms

    def barrier(self, scope: Scope) -> Statement:
        assert scope.converged
        return Statement([BARRIER])

    def writing_phase(self, scope: Scope, tile: Owned) -> Scope:
        phase = scope.inner(converged=False)
        phase.arrays = [array for array in phase.arrays if array.name != tile.name]
        phase.jumps = {}
        return phase

    def read_neighbour(self, scope: Scope, tile: Owned) -> Statement:
        index = self.values(scope).index(self.plan.group_size * tile.slots)
        return Statement(fold(f"{tile.name}[{index}]", tile.type))

    def exchange(self, scope: Scope) -> Statement:
        tile = self.dice.choice(self.tiles)
        phase = self.writing_phase(scope, tile)
        if tile.name == "pool" and self.dice.chance(0.3):
            phase.local_atomic = self.dice.choice(["add", "xor", "min", "max", "or"])
            first = self.atomic(phase)
        else:
            phase.owned.append(tile)
            first = self.store_to(phase, tile)
        more = self.block(phase) if self.dice.chance(0.4) else []
        guard = self.dice.choice(["", "", "if (lid == 0) ", f"if {self.condition(scope, False)} "])
        return Statement([BARRIER, f"{guard}{{", first, *more, "}", BARRIER,
                          self.read_neighbour(scope, tile)])

    def reduction(self, scope: Scope) -> Statement:
        s, size = self.name("s"), self.plan.group_size
        guard = f"lid < {s}" + (f" && lid + {s} < lsize" if size & (size - 1) else "")
        return Statement([
            BARRIER, f"pool[lid] += {self.values(scope).leaf(UINT)};", BARRIER,
            f"for ({self.dice.choice(INDEX_TYPES)} {s} = {(1 << (size - 1).bit_length()) // 2}; "
            f"{s} > 0; {s} >>= 1) {{",
            f"if ({guard}) pool[lid] {self.dice.choice('+^')}= pool[lid + {s}];", BARRIER, "}",
            *fold("pool[0]", UINT)])

    def cleared_tile(self, scope: Scope) -> Statement:
        """Every work-item clears all of a tile, and a loop of barriers follows with none between.

        This is the generator's only race. Published programs have it, and CPU runtimes run them as
        if OMITTED_BARRIER were a barrier, which for the oracle it is.
        """
        tile, i = self.dice.choice(self.tiles), self.name("i")

        def rounds() -> list[str | Statement]:
            phase = self.writing_phase(scope, tile)
            trips = self.dice.choice(["m % 8", "m % 3 + 1", "key % 5"])
            return [f"for (uint {i} = 0; {i} < {trips}; {i}++) {{", self.store_to(phase, tile),
                    BARRIER, self.read_neighbour(scope, tile), BARRIER, "}"]

        lines = rounds()
        if self.dice.chance(0.5):
            test = self.dice.choice(["group == 0", "key & 4", "n > m"])
            lines = [f"if ({test}) {{", *lines, "} else {", *rounds(), "}"]
        return Statement([BARRIER, f"for (int k = 0; k < {self.plan.group_size * tile.slots}; k++) "
                          f"{tile.name}[k] = {self.dice.choice([0, 0, 1])};", "OMITTED_BARRIER;", *lines])

    def local_lock(self, scope: Scope) -> Statement:
        locked = self.locked(scope, self.word("latch", "local"), "latch[2]", self.dice.chance(0.15))
        guard = self.dice.choice(["", f"if {self.condition(scope, False)} "])
        return Statement(["if (lid == 0) latch[0] = latch[1] = latch[2] = 0;", BARRIER,
                          guard + locked[0], *locked[1:], BARRIER, *fold("latch[2]", UINT), BARRIER])

    def keeper_reads(self, scope: Scope, which: int | None = None) -> Statement:
        kept = self.dice.choice(scope.kept) if which is None else scope.kept[which]
        name, other = self.name("v"), self.dice.choice(["0", self.stored(scope, kept.type)])
        scope.variables.append(Variable(name, kept.type))
        return Statement(self.dice.choice([
            [f"{kept.type} {name} = {kept.keeper} ? {kept.text} : {other};"],
            [f"{kept.type} {name} = {other};", f"if ({kept.keeper}) {name} = {kept.text};"]]))

    def keeper_writes(self, scope: Scope, which: int | None = None) -> Statement:
        kept = self.dice.choice(scope.kept) if which is None else scope.kept[which]
        return Statement([f"if ({kept.keeper}) {self.update(scope, kept.text, kept.type)}"])

    def keeper_replaces(self, scope: Scope) -> Statement:
        """Reads a scalar, rewrites it, and uses the old value later."""
        which = self.dice.randrange(len(scope.kept))
        lines = Statement([self.keeper_reads(scope, which)])
        old = scope.variables[-1]
        lines.append(self.keeper_writes(scope, which))
        if scope.converged and self.tiles:
            use = fold(old.text, old.type)
            lines += [Statement([BARRIER]), Statement(self.dice.choice([
                use, [f"if ({scope.kept[which].keeper}) {{", *use, "}"]]))]
        return lines

    def broadcast(self, scope: Scope) -> Statement:
        kept, name = self.dice.choice(scope.kept), self.name("v")
        scope.variables.append(Variable(name, kept.type, uniform=True))
        return Statement([BARRIER, f"{kept.type} {name} = {kept.text};", BARRIER])

    def group_test(self, scope: Scope) -> str:
        if self.dice.chance(0.25):
            return self.condition(scope, True)
        return f"(key & {1 << self.dice.randrange(31)})"

    def ladder(self, scope: Scope) -> Statement:
        """Barriers in a row, each of which the whole group may skip."""
        return Statement(
            Statement([f"if {self.group_test(scope)} {{", BARRIER,
                       *([self.observe(scope)] if self.dice.chance(0.3) else []), "}"])
            for _ in range(self.dice.randint(1, 6)))

    def declare_late(self, scope: Scope) -> tuple[list[str], Callable[[Scope], list[str]], list[Array]]:
        """Arrays with no contents yet, and perhaps a pointer to one or the other.

        Returns the declarations, what makes the lines that fill them, and what may then be used.
        """
        type_, count = self.dice.choice(SCALARS), self.dice.choice([4, 7, 8, 16])
        names = [self.name("a") for _ in range(self.dice.choice([1, 2, 2]))]
        lines = [f"{type_} {name}[{count}];" for name in names]
        arrays = [Array(name, type_, count, "private") for name in names]
        if len(names) > 1 or self.dice.chance(0.3):
            values, pointer = self.values(scope), self.name("p")
            first, second = (f"{name} + ({values.index(3)})" if self.dice.chance(0.4) else name
                             for name in (names[0], names[-1]))
            lines.append(f"{type_} *{pointer} = {values.condition()} ? {first} : {second};")
            arrays.append(Array(pointer, type_, count - 2, "private"))

        def fill(where: Scope) -> list[str]:
            values = Expressions(self.dice, where, depth=0)
            return [f"for (uint k = 0; k < {count}; k++) {name}[k] = "
                    f"({type_})(({values.value(UINT)} + (uint)gid * 7 + k * 37) % 1000);"
                    for name in names]

        return lines, fill, arrays

    def read_last(self, scope: Scope, arrays: list[Array]) -> Statement:
        scope.arrays += arrays
        return Statement(fold(self.values(scope).element(arrays[-1]), arrays[-1].type))

    def late_arrays(self, scope: Scope) -> Statement:
        """Private arrays that are declared before some barriers, and live only after them."""
        declarations, fill, arrays = self.declare_late(scope)
        lines = Statement(["{", *declarations, self.dice.choice([self.ladder] * 2 + [self.barrier])(scope)])
        if self.dice.chance(0.5):
            body = scope.inner()
            lines += [f"if {self.group_test(scope)} {{", BARRIER, *fill(body), "} else {",
                      *fill(body), "}", "{"]
        else:
            body = scope.inner(converged=False)
            test = self.dice.choice(["lx >= m", "lid >= m", "lx > 0", "x >= m", "lx < m",
                                     self.condition(scope, False)])
            lines += [f"if ({test}) {{", *fill(body)]
        lines.append(self.read_last(body, arrays))
        more = self.block(body) if self.dice.chance(0.4) else []
        lines += [*more, "}", Statement([BARRIER] * self.dice.chance(0.5)), "}"]
        return lines
