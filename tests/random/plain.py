"""Short random kernels that move, compare and swap elements, as people's own mostly do.

No hash stands between a load and its use, so these meet the optimiser's rules for small patterns.
"""

from typing import Any

from .kernel import Kernel
from .model import FLOAT, UNSIGNED, Dice, Statement, Type
from .placement import place

BUFFERS, VARIABLES = ["a", "b", "c"], ["u", "v", "w"]
TABLE_COUNT = 256
MAX_DEPTH = 2


class Plain:
    def __init__(self, seed: int) -> None:
        self.seed, self.dice = seed, Dice(seed)
        dice = self.dice
        usual = dice.choice([*UNSIGNED, UNSIGNED[2], FLOAT, FLOAT])
        self.types = {name: dice.choice(UNSIGNED) if usual != FLOAT and dice.chance(0.15) else usual
                      for name in [*BUFFERS, "lookup"]}
        self.type: Type = usual
        self.local = dice.choice([1, 1, 5, 16, 35, 64])
        self.items = self.local * dice.randint(1, 5)
        self.loops = dice.chance(0.6)
        # Each work-item has `slots` elements of each buffer. A loop may reach one past its counter.
        self.slots = dice.choice([3, 9, 34, 71] if self.loops else [1, 1, 1, 2, 3, 4])
        self.layout = dice.choice(["i * (n + 1) + {}", f"i * {self.slots} + {{}}",
                                   f"({{}}) * {self.items} + i"])

    def element(self) -> str:
        if self.loops:
            slot = self.dice.choice(["k"] * 8 + ["k + 1", "0"])
        else:
            slot = str(self.dice.randrange(self.slots))
        return f"{self.dice.choice(BUFFERS)}[{self.layout.format(slot)}]"

    def looked_up(self) -> str:
        """One or more neighbours in a table, as of a pixel."""
        dice, scale = self.dice, self.dice.choice([1, 1, 2, 3, 4])
        index = f"(uchar)(long){dice.choice(VARIABLES)} % {(TABLE_COUNT - 4) // scale + 1} * {scale}"
        parts = [f"lookup[{index} + {each}]" for each in dice.sample(range(4), dice.randint(1, 4))]
        return f"({self.type})({(' + ' if self.type == FLOAT else ' ^ ').join(parts)})"

    def operand(self) -> str:
        roll = self.dice.random()
        if roll < 0.05:
            return self.looked_up()
        if roll < 0.15:
            return f"({self.type}){self.dice.choice(['0', '1', '-1', 'i'])}"
        return f"({self.type}){self.element()}" if roll < 0.5 else self.dice.choice(VARIABLES)

    def condition(self) -> str:
        dice, left = self.dice, self.operand()
        signed = str(self.type).removeprefix("u")
        tests = [f"{left} {dice.choice(['<', '>', '<=', '!='])} {self.operand()}"] * 3
        tests += [f"({signed}){left} {dice.choice(['<', '>'])} 0"] * 2
        tests += [f"(long){left} & 1", f"i {dice.choice(['<', '>', '==', '&'])} {dice.randint(1, 20)}"]
        test = dice.choice(tests)
        return f"({test}) {dice.choice(['&&', '||'])} ({self.condition()})" if dice.chance(0.15) else test

    def value(self) -> str:
        left, right = self.operand(), self.operand()
        mixed = [f"({left} {sign} {right}) * 0.5f" for sign in "+-"] if self.type == FLOAT else [
            f"({self.type})({left} {sign} {right})" for sign in "+-^&"]
        return self.dice.choice([left] * 6 + [self.dice.choice(mixed)] * 2 + [
            f"min({left}, {right})", f"max({left}, {right})",
            f"({self.condition()}) ? {left} : {right}"])

    def statement(self, depth: int) -> Statement:
        dice = self.dice
        variable, element, roll = dice.choice(VARIABLES), self.element(), dice.random()
        if roll < 0.4 and depth < MAX_DEPTH:
            lines = Statement([f"if ({self.condition()}) {{", *self.block(depth + 1)])
            if dice.chance(0.15):
                lines.append(dice.choice(["break;", "continue;"]) if self.loops else "return;")
            if dice.chance(0.3):
                lines += ["} else {", *self.block(depth + 1)]
            return Statement([*lines, "}"])
        return Statement([dice.choice([
            f"{variable} = {self.value()};", f"{element} = {self.value()};",
            f"{{ {self.type} old = {element}; {element} = {self.value()}; {variable} = old; }}"])])

    def block(self, depth: int) -> list[Statement]:
        return [self.statement(depth) for _ in range(self.dice.randint(1, 2 if depth else 3))]

    def body(self) -> list[str | Statement]:
        dice = self.dice
        starts = [f"{self.type} {name} = {dice.choice(BUFFERS)}[{self.layout.format(0)}];"
                  for name in VARIABLES]
        work: list[str | Statement] = [*self.block(0), f"{self.element()} = {dice.choice(VARIABLES)};"]
        if self.loops:
            header = dice.choice(["k = 0; k < n; k++"] * 4 + [
                "k = n - 1; k >= 0; k--", f"k = 0; k < {self.slots - 1}; k++", "k = i % 3; k < n; k++"])
            work = [f"for (int {header}) {{", *work, "}"]
        ends = [f"{name}[{self.layout.format(self.slots - 1)}] = {variable};"
                for name, variable in zip(BUFFERS, VARIABLES) if dice.chance(0.5)]
        return ["int i = get_global_id(0);", *starts, *work, *ends]

    def kernel(self) -> Kernel:
        dice, name = self.dice, f"plain{self.seed}"
        restrict = "restrict " * dice.chance(0.3)
        pointers = ", ".join(f"global {type_} *{restrict}{each}" for each, type_ in self.types.items())
        tree = Statement([f"kernel void {name}({pointers}, int n) {{", *self.body(), "}"])
        arguments: list[dict[str, Any]] = [
            *({"output": each, "type": str(self.types[each]), "count": self.items * self.slots}
              for each in BUFFERS),
            {"type": str(self.types["lookup"]), "count": TABLE_COUNT}, {"value": self.slots - 1}]
        if not restrict and self.types["a"] == self.types["b"] and dice.chance(0.2):
            arguments[1] = {"same_as": 0}
        place(dice, arguments, self.items)
        return Kernel(self.seed, name, tree,
                      {"kernel": name, "seed": self.seed, "global": [self.items],
                       "local": [self.local], "offset": [0], "arguments": arguments})


def generate(seed: int) -> Kernel:
    return Plain(seed).kernel()
