"""Random statements with no control flow of their own: declarations, stores and atomics."""

import itertools
from dataclasses import replace

from . import indices
from .expressions import Expressions, bits_of, storable
from .model import (DOUBLE, FLOAT, INPUT_COUNT, SCALARS, UCHAR, UINT, ULONG, UNSIGNED, USHORT,
                    VECTORS, Array, Dice, Owned, Plan, Scope, Statement, Type, Variable)

RECORD_MEMBERS = {"tag": UCHAR, "count": UINT, "pair[0]": USHORT, "pair[1]": USHORT, "big": ULONG,
                  "weight": FLOAT}
RECORD = "typedef struct { uchar tag; uint count; ushort pair[2]; ulong big; float weight; } Record;"

# The operations of one family commute, and each family has its own counters.
ATOMIC_FAMILIES = [["add", "sub", "inc", "dec"], ["and"], ["or"], ["xor"], ["min"], ["max"]]
FAMILY_COUNTERS = 8
TICKET = len(ATOMIC_FAMILIES) * FAMILY_COUNTERS
COUNTER_COUNT = TICKET + 1


def fold(text: str, type_: Type) -> list[str]:
    """Statements that make `hash`, and so the kernel's result, depend on a value."""
    return [f"hash = hash * 31 + {f'({bits}) % 4294967291u' if type_.bits == 64 else bits};"
            for bits in bits_of(text, type_)]


class Actions:
    def __init__(self, dice: Dice, plan: Plan) -> None:
        self.dice, self.plan = dice, plan
        self.numbers = itertools.count()

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    def values(self, scope: Scope, uniform: bool = False) -> Expressions:
        depth = self.dice.choice([0, 1, 1, 2, 2, 3])
        return Expressions(self.dice, scope, uniform or self.dice.chance(0.15), depth)

    def stored(self, scope: Scope, type_: Type, uniform: bool = False) -> str:
        return storable(self.values(scope, uniform).value(type_), type_)

    def update(self, scope: Scope, place: str, type_: Type, uniform: bool = False) -> str:
        value = self.values(scope, uniform).value(type_)
        if self.dice.chance(0.35):
            return f"{place} = {storable(value, type_)};"
        if type_.is_float:
            return f"{place} = {storable(f'{place} * 0.5f + {value}', type_)};"
        return f"{place} {self.dice.choice('++-^') if type_.is_unsigned else '^'}= {value};"

    def declare(self, scope: Scope) -> Statement:
        type_ = self.dice.choice(VECTORS if self.dice.chance(0.15) else SCALARS)
        variable = Variable(self.name("v"), type_, scope.converged and self.dice.chance(0.3))
        line = f"{type_} {variable.text} = {self.stored(scope, type_, variable.uniform)};"
        scope.variables.append(variable)
        return Statement([line])

    def declare_array(self, scope: Scope) -> Statement:
        type_ = self.dice.choice(SCALARS)
        array = Array(self.name("a"), type_, self.dice.choice([2, 3, 4, 7, 16, 33]), "private")
        values = Expressions(self.dice, scope, depth=0)
        if array.count <= 4:
            contents = ", ".join(storable(values.value(type_), type_) for _ in range(array.count))
            lines = [f"{type_} {array.name}[] = {{{contents}}};"]
        else:
            lines = [f"{type_} {array.name}[{array.count}];",
                     f"for (uint k = 0; k < {array.count}; k++) {array.name}[k] = "
                     f"({type_})(({values.value(UINT)} + k * 37) % 1000);"]
        scope.arrays.append(array)
        if not type_.is_float and self.dice.chance(0.2):
            size = array.count * type_.bits // 8
            scope.arrays.append(Array(f"((uchar *){array.name})", UCHAR, size, "private"))
        return Statement(lines)

    def declare_records(self, scope: Scope) -> Statement:
        name, count = self.name("r"), self.dice.choice([1, 2, 5])
        seed = self.values(scope).value(UINT)
        lines = [f"Record {name}[{count}] = {{{{1, {seed}, {{2, 3}}, 4, 5.0f}}}};"]
        scope.arrays += [Array(name, RECORD_MEMBERS[member], count, "private", f".{member}")
                         for member in self.dice.sample(list(RECORD_MEMBERS), 3)]
        return Statement(lines)

    def declare_pointer(self, scope: Scope) -> Statement:
        """A pointer into one of two private arrays or variables, or into an input."""
        values, name = self.values(scope), self.name("p")
        array = self.dice.choice([each for each in scope.arrays if each.space == "private"]
                                 or [each for each in scope.arrays if each.space == "global"])
        if array.space == "global":
            start = values.index(array.count - 7)
            scope.arrays.append(Array(name, array.type, 8, "global", own_start=True))
            return Statement([f"global const {array.type} *{name} = {array.name} + ({start});"])
        places = [values.element(each) for each in scope.arrays
                  if each.space == "private" and each.type == array.type]
        places += [each.text for each in scope.variables
                   if each.type == array.type and each.writable and not each.uniform]
        target = f"{values.condition()} ? &{values.element(array)} : &{self.dice.choice(places)}"
        scope.variables.append(Variable(f"(*{name})", array.type))
        return Statement([f"{array.type} *{name} = {target};"])

    def assign(self, scope: Scope) -> Statement:
        variable = self.dice.choice([each for each in scope.variables
                                     if each.writable and (scope.converged or not each.uniform)])
        place, type_ = variable.text, variable.type
        if type_.width > 1 and self.dice.chance(0.3):
            place, type_ = f"{place}.s{self.dice.randrange(type_.width):x}", type_.times(1)
        return Statement([self.update(scope, place, type_, variable.uniform)])

    def observe(self, scope: Scope) -> Statement:
        type_ = self.dice.choice([UINT] * 6 + [ULONG, FLOAT, DOUBLE])
        return Statement(fold(self.values(scope).value(type_), type_))

    def hash_row(self, scope: Scope) -> Statement:
        """Uses a row or a column both as a subscript and in wide arithmetic."""
        part = self.dice.choice([scope.splits[0], *scope.splits])
        index = indices.plus(part.text, -part.low)
        if part.high - part.low >= INPUT_COUNT:
            index = f"({index}) % {INPUT_COUNT}"
        wide = Expressions(self.dice, scope, depth=1).wide_quotient(ULONG, part)
        return Statement(fold(f"{wide} + in_{self.dice.choice(UNSIGNED)}[{index}]", ULONG))

    def estimate(self, scope: Scope) -> Statement:
        """Counts a native_ function that is right to fewer than 20 bits."""
        type_ = self.dice.choice([FLOAT, FLOAT, FLOAT.times(4)])
        scale = f"0x1p{self.dice.randint(-30, 30)}f"
        call, exact = self.dice.choice([
            ("recip(t)", "1 / d"), ("recip(-t)", "-1 / d"), ("rsqrt(t)", "1 / sqrt(d)"),
            ("sqrt(t)", "sqrt(d)"), (f"divide(({type_})(3), t)", "3 / d")])
        lane = ".s2" * (type_.width > 1)
        return Statement([
            "{", f"{type_} t = (fabs({self.stored(scope, type_)}) + 0.01f) * {scale};",
            f"double d = t{lane}, exact = {exact};",
            f"hash += fabs(native_{call}{lane} - exact) > fabs(exact) * 0x1p-20;", "}"])

    def store_private(self, scope: Scope) -> Statement:
        array = self.dice.choice([each for each in scope.arrays if each.space == "private"])
        values = self.values(scope)
        if array.member and self.dice.chance(0.3):
            target, source = values.index(array.count), values.index(array.count)
            return Statement([f"{array.name}[{target}] = {array.name}[{source}];"])
        if self.dice.chance(0.2):
            guard, index = indices.guarded(self.dice, scope, False, array.count)
            place = f"{array.name}[{index}]{array.member}"
            return Statement([f"if ({guard}) {self.update(scope, place, array.type)}"])
        return Statement([self.update(scope, values.element(array), array.type)])

    def store_owned(self, scope: Scope) -> Statement:
        owned = self.dice.choice(scope.owned)
        return self.store_to(scope, scope.owned[-1] if scope.owned[-1].space == "local" else owned)

    def store_to(self, scope: Scope, owned: Owned) -> Statement:
        if not owned.twin:
            return self.store_by_one_name(scope, owned)
        return Statement(self.store_by_one_name(scope, replace(owned, name=name))
                         for name in self.dice.choices([owned.name, owned.twin], k=self.dice.randint(1, 3)))

    def store_by_one_name(self, scope: Scope, owned: Owned) -> Statement:
        place = owned.element(f"({self.values(scope).index(owned.slots)})")
        roll = self.dice.random()
        if owned.slots > 1 and owned.plane == 1 and roll < 0.5:
            lines = self.store_all_slots(scope, owned)
        elif owned.type == UINT and roll > 0.85:
            operation = self.dice.choice(["add", "xchg", "max", "cmpxchg"])
            operand = self.values(scope).value(UINT)
            expected = f"hash & 1 ? {place} : 7, " if operation == "cmpxchg" else ""
            lines = [f"hash += atomic_{operation}(&{place}, {expected}{operand});"]
        else:
            lines = [self.update(scope, place, owned.type)]
            if roll > 0.7:
                lines += fold(owned.element(str(self.dice.randrange(owned.slots))), owned.type)
        if owned.guard:
            lines = [f"if ({owned.guard}) {{", *lines, "}"]
        return Statement(lines)

    def store_all_slots(self, scope: Scope, owned: Owned) -> list[str]:
        vector = owned.type.times(owned.slots)
        roll = self.dice.random()
        if roll < 0.35:
            slots = self.dice.sample(range(owned.slots), min(owned.slots, 4))
            return [self.update(scope, owned.element(str(slot)), owned.type) for slot in slots]
        value = self.stored(scope, vector)
        if roll < 0.7 or owned.slots == 3 or owned.space == "local":
            return [f"vstore{owned.slots}({value}, {owned.owner}, {owned.name});"]
        return [f"((global {vector} *){owned.name})[{owned.owner}] = {value};"]

    def take(self, scope: Scope) -> Statement:
        """Keeps what it overwrites, with no arithmetic between the load and the end of its branch."""
        owned, values, name = self.dice.choice(scope.owned), self.values(scope), self.name("v")
        place, type_ = owned.element(f"({values.index(owned.slots)})"), owned.type
        test = self.dice.choice([values.condition(), "hash & 4"])
        if owned.guard:
            test = f"({owned.guard}) && {test}"
        lines = [f"{type_} {name} = {self.stored(scope, type_)};", f"if ({test}) {{",
                 f"{name} = {place};", f"{place} = {self.stored(scope, type_)};", "}",
                 *fold(name, type_)]
        scope.variables.append(Variable(name, type_))
        return Statement(lines)

    def guarded_read(self, scope: Scope) -> Statement:
        guard, index = indices.guarded(self.dice, scope, self.dice.chance(0.2), INPUT_COUNT)
        type_ = self.dice.choice([UCHAR, USHORT, UINT, UINT, ULONG, FLOAT])
        return Statement([f"if ({guard}) {{", *fold(f"in_{type_}[{index}]", type_), "}"])

    def atomic(self, scope: Scope) -> Statement:
        values = self.values(scope)
        if scope.local_atomic:
            place = f"&pool[{values.index(self.plan.group_size)}]"
            return Statement([f"atomic_{scope.local_atomic}({place}, {values.value(UINT)});"])
        if self.dice.chance(0.2):
            # Who draws which ticket is unspecified, but the set of tickets is not.
            return Statement([f"atomic_add(counters, rotate(atomic_inc(&counters[{TICKET}]), 7u));"])
        family = self.dice.choice([0, 0, *range(len(ATOMIC_FAMILIES))])
        operation = self.dice.choice(ATOMIC_FAMILIES[family])
        place = f"counters + {family * FAMILY_COUNTERS} + ({values.index(FAMILY_COUNTERS)})"
        operand = "" if operation in ("inc", "dec") else f", {values.value(UINT)}"
        return Statement([f"atomic_{operation}({place}{operand});"])
