"""Random control flow that always ends, and that keeps barriers out of divergent code."""

from dataclasses import dataclass

from . import indices
from .actions import fold
from .expressions import Expressions
from .model import (ELEMENTS, INDEX_TYPES, INPUT_COUNT, UINT, Bounded, Dice, Jump, Owned, Plan,
                    Scope, Statement, Type, Variable)
from .synchronise import Form, Synchronisation

MAX_DEPTH = 5
MAX_TRIPS = 150  # of all the loops around a statement together
MAX_WORK = 800_000  # those trips in all work-items
LOOP_TRIPS = 9


@dataclass(frozen=True)
class Helper:
    name: str
    type: Type
    has_barriers: bool


@dataclass
class LoopShape:
    before: list[str]
    opening: list[str]
    closing: list[str]
    counter: str  # an integer that outlives the loop
    bounded: Bounded | None = None  # its range inside the body
    item: Variable | None = None


class Control(Synchronisation):
    def __init__(self, dice: Dice, plan: Plan) -> None:
        super().__init__(dice, plan)
        self.tiles: list[Owned] = []  # empty in a function that has no barriers
        self.helpers: list[Helper] = []
        self.budget = 0  # statements left for this function
        self.irreducible = dice.chance(0.15)

    def condition(self, scope: Scope, uniform: bool) -> str:
        return Expressions(self.dice, scope, uniform, self.dice.choice([0, 1, 1, 2])).condition()

    def can_nest(self, scope: Scope) -> bool:
        return self.budget > 0 and scope.depth < MAX_DEPTH

    def can_loop(self, scope: Scope) -> bool:
        return scope.trips * LOOP_TRIPS <= min(MAX_TRIPS, MAX_WORK // self.plan.items)

    def forms(self, scope: Scope) -> dict[Form, float]:
        """The statements that may come next, with their weights."""
        has_private = any(array.space == "private" for array in scope.arrays)
        forms = self.synchronising_forms(scope) | {
            self.assign: 5, self.observe: 4, self.declare: 2, self.store_owned: 3,
            self.store_private: 4 * has_private, self.guarded_read: 1, self.declare_pointer: 0.7,
            self.declare_array: 0.2, self.atomic: 6 if scope.local_atomic else 0.7,
            self.hash_row: 4 * bool(scope.splits), self.estimate: 0.2, self.take: 1}
        if self.can_nest(scope):
            can_loop = self.can_loop(scope)
            forms |= {self.branch: 6, self.switch: 1.5, self.labelled_block: 1,
                      self.loop: 6 * can_loop, self.tangle: 3 * (can_loop and self.irreducible),
                      self.call: 3 * (can_loop and bool(self.callable(scope)))}
        if scope.depth > 0:
            forms |= {self.conditional_jump: min(2 * len(self.open_jumps(scope)), 5)}
        return forms

    def statement(self, scope: Scope) -> Statement:
        self.budget -= 1
        return self.dice.weighted(self.forms(scope))(scope)

    def block(self, scope: Scope) -> list[Statement]:
        return [self.statement(scope) for _ in range(self.dice.choice([1, 1, 2, 2, 3, 4]))]

    def open_jumps(self, scope: Scope) -> list[Jump]:
        return [jump for jump in scope.jumps.values() if scope.converged or not jump.needs_all]

    def conditional_jump(self, scope: Scope) -> Statement:
        jump = self.dice.choice(self.open_jumps(scope))
        condition = self.condition(scope, jump.needs_all or self.dice.chance(0.2))
        last_words = [self.assign(scope.inner(jump.needs_all))] if self.dice.chance(0.5) else []
        return Statement([f"if {condition} {{", *last_words, jump.text, "}"])

    def branch(self, scope: Scope) -> Statement:
        uniform = self.dice.chance(0.55 if scope.converged and self.tiles else 0.3)
        lines = Statement([f"if {self.condition(scope, uniform)} {{",
                           *self.block(scope.inner(uniform))])
        if self.dice.chance(0.5):
            lines += ["} else {", *self.block(scope.inner(uniform))]
        lines.append("}")
        return lines

    def switch(self, scope: Scope) -> Statement:
        uniform = self.dice.chance(0.3)
        selector = self.values(scope, uniform).value(UINT)
        labels = [f"case {number}" for number in self.dice.sample(range(6), self.dice.randint(2, 4))]
        if self.dice.chance(0.6):
            labels.insert(self.dice.randint(0, len(labels)), "default")
        lines = Statement([f"switch ({selector} % 6) {{"])
        for label in labels:
            case = scope.inner(uniform)
            case.jumps["break"] = Jump("break;", case.converged)
            lines += [f"{label}: {{", *(self.statement(case) for _ in range(self.dice.randrange(3)))]
            lines += ["break;", "}"] if self.dice.chance(0.6) else ["}"]
        lines.append("}")
        return lines

    def labelled_block(self, scope: Scope) -> Statement:
        label, body = self.name("out"), scope.inner(self.dice.chance(0.3))
        body.jumps[label] = Jump(f"goto {label};", body.converged)
        first = self.loop(body) if self.can_loop(body) else self.branch(body)
        return Statement(["{", first, self.statement(body), "}", f"{label}:;"])

    def tangle(self, scope: Scope) -> Statement:
        """A loop with two entries."""
        fuel, top, middle = self.name("fuel"), self.name("top"), self.name("middle")
        uniform = self.dice.chance(0.3)
        return Statement([
            f"int {fuel} = {self.dice.randint(1, 4)};",
            f"if {self.condition(scope, uniform)} goto {middle};",
            f"{top}: {{", *self.block(scope.inner(uniform, 5)), "}",
            f"{middle}: {{", *self.block(scope.inner(uniform, 5)), "}",
            f"if ({fuel}-- > 0 && {self.condition(scope, uniform)}) goto {top};"])

    def trip_count(self, scope: Scope, uniform: bool) -> str:
        if self.dice.chance(0.25):
            return str(self.dice.randint(1, LOOP_TRIPS - 1))
        number = Expressions(self.dice, scope, uniform, self.dice.randrange(2)).value(UINT)
        return f"(int)({number} % {self.dice.randint(3, LOOP_TRIPS)})"

    def counted_loop(self, scope: Scope, uniform: bool) -> LoopShape:
        i, count = self.name("i"), self.trip_count(scope, uniform)
        type_name = self.dice.choice([*INDEX_TYPES, "uchar", "short"])
        header = self.dice.choice([
            f"for ({i} = 0; {i} < {count}; {i}++) {{",
            f"for ({i} = 0; {i} < {count}; {i}++) {{",
            f"for ({i} = {count}; {i} > 0; {i}--) {{",
            f"for ({i} = {count}; {i} < {LOOP_TRIPS}; {i} += {self.dice.randint(1, 3)}) {{",
            f"for ({i} = 1; {i} <= {count}; {i} *= 2) {{"])
        return LoopShape([f"{type_name} {i};"], [header], ["}"], i, Bounded(i, 0, LOOP_TRIPS))

    def strided_loop(self, scope: Scope, uniform: bool) -> LoopShape:
        """The work-items of a group share out a range."""
        i, end = self.name("i"), self.dice.randint(1, 4 * self.plan.group_size)
        header = f"for ({i} = {'0' if uniform else 'lid'}; {i} < {end}; {i} += lsize) {{"
        return LoopShape([f"{self.dice.choice(INDEX_TYPES)} {i};"], [header], ["}"], i,
                         Bounded(i, 0, end - 1))

    def conditional_loop(self, scope: Scope, uniform: bool) -> LoopShape:
        i, limit = self.name("i"), self.dice.randint(2, LOOP_TRIPS - 1)
        test = f"({self.condition(scope, uniform)} || {i} < {self.dice.randrange(3)})"
        opening, closing = self.dice.choice([
            ([f"while ({test} && {i}++ < {limit}) {{"], ["}"]),
            (["do {"], [f"}} while (++{i} < {limit} && {test});"]),
            (["for (;;) {", f"if (++{i} > {self.trip_count(scope, uniform)}) break;"], ["}"])])
        return LoopShape([f"int {i} = 0;"], opening, closing, i, Bounded(i, 0, LOOP_TRIPS))

    def pointer_loop(self, scope: Scope, uniform: bool) -> LoopShape:
        p, end, type_ = self.name("p"), self.name("end"), self.dice.choice(ELEMENTS)
        step = self.dice.choice([1, 1, 2, 5, -1, -3])
        reach = abs(step) * LOOP_TRIPS
        start = indices.within(self.dice, scope, uniform, INPUT_COUNT - reach)
        before = [f"global const {type_} *{p} = in_{type_} + ({start}) + {reach * (step < 0)};",
                  f"global const {type_} *{end} = {p} + {step} * {self.trip_count(scope, uniform)};"]
        test = self.dice.choice(["!=", "<" if step > 0 else ">"])
        return LoopShape(before, [f"for (; {p} {test} {end}; {p} += {step}) {{"], ["}"],
                         f"({p} - in_{type_})", item=Variable(f"(*{p})", type_, writable=False))

    def loop(self, scope: Scope) -> Statement:
        uniform = self.dice.chance(0.65 if scope.converged and self.tiles else 0.45)
        # Uniform bounds with divergent exits are the commonest loop of all.
        body = scope.inner(uniform and self.dice.chance(0.75 if self.tiles else 0.3), LOOP_TRIPS)
        shape = self.dice.weighted({self.counted_loop: 5, self.conditional_loop: 3,
                                    self.strided_loop: self.plan.sees_groups,
                                    self.pointer_loop: 1.5})(scope, uniform)
        body.jumps |= {name: Jump(f"{name};", body.converged) for name in ("break", "continue")}
        if shape.bounded:
            body.bounded.append(Bounded(shape.counter, 0, shape.bounded.high, body.converged))
        if shape.item:
            body.variables.append(shape.item)
        after = fold(f"(uint){shape.counter}", UINT) if self.dice.chance(0.5) else []
        return Statement([*shape.before, *shape.opening, *self.block(body), *shape.closing, *after])

    def callable(self, scope: Scope) -> list[Helper]:
        return [helper for helper in self.helpers
                if not helper.has_barriers or (scope.converged and self.tiles)]

    def call(self, scope: Scope) -> Statement:
        self.budget -= 3
        helper, result = self.dice.choice(self.callable(scope)), self.name("v")
        arguments = (f"ARGUMENTS, {'tile, ' if helper.has_barriers else ''}&hash, "
                     f"{self.values(scope).value(UINT)}, {self.values(scope, True).value(UINT)}")
        scope.variables.append(Variable(result, helper.type))
        return Statement([f"{helper.type} {result} = {helper.name}({arguments});",
                          *fold(result, helper.type)])
