"""Random expressions with no side effect and exactly one right value.

Sums and products are done in unsigned types. Floats use only correctly rounded operations, and
the sign of a zero is never observed.
"""

from . import indices
from .model import (DOUBLE, ELEMENTS, FLOAT, FLOAT_LIMIT, INPUT_COUNT, INTEGERS, SCALARS, UINT,
                    UNSIGNED, Array, Bounded, Dice, Scope, Type)

BINARY_BUILTINS = "min max add_sat sub_sat hadd rhadd mul_hi rotate".split()
COMPARISONS = "< <= > >= == != < >".split()


def storable(text: str, type_: Type) -> str:
    if not type_.is_float:
        return text
    return f"clamp({text}, ({type_})(-{FLOAT_LIMIT}), ({type_})({FLOAT_LIMIT}))"


def convert(text: str, source: Type, target: Type) -> str:
    if source == target:
        return text
    if source.is_float and not target.is_float:
        return f"convert_{target}_sat({text})"
    return f"convert_{target}({text})" if target.width > 1 else f"({target}){text}"


def bits_of(text: str, type_: Type) -> list[str]:
    """Integer expressions that together hold all of a value."""
    if type_.width > 1:
        return [bits for lane in range(type_.width)
                for bits in bits_of(f"{text}.s{lane:x}", type_.times(1))]
    if type_.is_float:
        return [f"as_{'uint' if type_ == FLOAT else 'ulong'}({text} + 0.0f)"]
    return [text]


class Expressions:
    """Every result may be used as an operand without more parentheses."""

    def __init__(self, dice: Dice, scope: Scope, uniform: bool = False, depth: int = 2) -> None:
        self.dice, self.scope, self.uniform, self.depth = dice, scope, uniform, depth

    def below(self) -> "Expressions":
        uniform = self.uniform or self.dice.chance(0.12)
        return Expressions(self.dice, self.scope, uniform, self.depth - self.dice.choice([1, 1, 2]))

    def operand(self, type_: Type) -> str:
        return self.below().value(type_)

    def value(self, type_: Type) -> str:
        if type_.width > 1:
            return self.vector(type_)
        if self.depth <= 0:
            return self.leaf(type_)
        forms = {self.load: 3, self.guarded_load: 1, self.choice: 1, self.conversion: 1}
        if type_.is_float:
            forms |= {self.float_arithmetic: 5, self.float_builtin: 2}
        else:
            forms |= {self.arithmetic: 7, self.shift: 2, self.division: 1, self.builtin: 1,
                      self.wide_quotient: 0.5}
        return self.dice.weighted(forms)(type_)

    def constant(self, type_: Type) -> str:
        if type_.is_float:
            return f"({type_})({self.dice.randint(-40, 40) / self.dice.choice([1, 4, 10])}f)"
        top = 1 << type_.bits
        number = self.dice.choice([self.dice.randrange(9), self.dice.randrange(100), top - 1,
                                   top // 2, self.dice.randrange(top), self.dice.randrange(top)])
        return f"({type_}){number}{'ul' if type_.bits == 64 else 'u'}"

    def leaf(self, type_: Type) -> str:
        roll = self.dice.random()
        if roll < 0.15:
            return self.constant(type_)
        if roll < 0.3:
            return f"({type_}){indices.atom(self.dice, self.scope, self.uniform).text}"
        variables = [each for each in self.scope.variables if each.uniform or not self.uniform]
        variable = self.dice.choice(variables[-4:] if self.dice.chance(0.5) else variables)
        text = variable.text
        if variable.type.width > 1:
            text += f".s{self.dice.randrange(variable.type.width):x}"
        return convert(text, variable.type.times(1), type_)

    def index(self, count: int) -> str:
        roll = self.dice.random()
        if roll < 0.08:
            return str(self.dice.randrange(count))
        if roll < 0.28:
            return f"{self.leaf(UINT)} % {count}"
        return indices.within(self.dice, self.scope, self.uniform or roll < 0.4, count)

    def element(self, array: Array) -> str:
        return f"{array.name}[{self.index(array.count)}]{array.member}"

    def readable_array(self) -> Array:
        arrays = [array for array in self.scope.arrays
                  if not self.uniform or (array.space != "private" and not array.own_start)]
        own = [array for array in arrays if array.space in ("private", "local")]
        return self.dice.choice(own if own and self.dice.chance(0.5) else arrays)

    def load(self, type_: Type) -> str:
        array = self.readable_array()
        return convert(self.element(array), array.type, type_)

    def guarded_load(self, type_: Type) -> str:
        array = self.readable_array()
        guard, index = indices.guarded(self.dice, self.scope, self.uniform, array.count)
        loaded = convert(f"{array.name}[{index}]{array.member}", array.type, type_)
        return f"({type_})({guard} ? {loaded} : {self.leaf(type_)})"

    def choice(self, type_: Type) -> str:
        condition = self.below().condition()
        return f"(({type_})({condition} ? {self.operand(type_)} : {self.operand(type_)}))"

    def conversion(self, type_: Type) -> str:
        source = self.dice.choice(INTEGERS + [FLOAT] * 3)
        if not type_.is_float and self.dice.chance(0.3):
            return f"convert_{type_}_sat({self.operand(source)})"
        return convert(self.operand(source), source, type_)

    def arithmetic(self, type_: Type) -> str:
        wide = "(ulong)" if type_.bits == 64 else "" if type_ == UINT else "(uint)"
        operator = self.dice.choice("+++--**^^&|")
        return f"({type_})({wide}{self.operand(type_)} {operator} {self.operand(type_)})"

    def shift(self, type_: Type) -> str:
        # OpenCL C takes the count modulo the width.
        count = self.leaf(UINT) if self.dice.chance(0.4) else self.dice.randrange(1, type_.bits)
        operator = self.dice.choice(["<<", ">>"]) if type_.is_unsigned else ">>"
        wide = "(uint)" if operator == "<<" and type_.bits < 32 else ""
        return f"({type_})({wide}{self.operand(type_)} {operator} {count})"

    def division(self, type_: Type) -> str:
        start = f"{self.operand(type_)} {self.dice.choice('/%')}"
        if self.dice.chance(0.3):
            return f"({type_})({start} ({type_}){self.dice.choice([2, 3, 7, 10, 64, -5])})"
        divisor = self.leaf(type_)
        if self.dice.chance(0.6):
            divisor = f"({type_})({divisor} % 5)"  # often 0 or -1
        guard = f"{divisor} != 0" + ("" if type_.is_unsigned else f" && {divisor} != -1")
        return f"({type_})({guard} ? {start} {divisor} : {self.leaf(type_)})"

    def wide_quotient(self, type_: Type, base: Bounded | None = None) -> str:
        """Scales an id until it is near the end of 32 or 64 bits, or past it, and divides that."""
        dice, base = self.dice, base or indices.atom(self.dice, self.scope, self.uniform)
        wide, end = dice.choice([("ulong", 32)] * 5 + [("ulong", 64), ("uint", 32), ("long", 32)])
        factor = max(int(2 ** (end + dice.uniform(-2, 3))) // max(base.high, 1), 1)
        factor %= 2 ** (32 if wide == "uint" else 64)
        scaled = dice.choice([f"({wide}){base.text} * ({wide}){factor}ul"] * 3
                             + [f"(({wide}){base.text} << {max(factor.bit_length() - 1, 0)})"])
        small = dice.choice([f"(uchar){self.operand(UINT)}", f"(ushort){self.leaf(UINT)}",
                             f"({wide}){indices.atom(dice, self.scope, self.uniform).text}"])
        if not self.uniform and dice.chance(0.6):
            small = f"in_{dice.choice(['uchar', 'ushort'])}[gid % {INPUT_COUNT}]"
        divisor = dice.choice(["big", "big", "w", "m", "1000003", "10", "4294967311"])
        return (f"({type_})(({scaled} {dice.choice('++++++|^-')} {small}) {dice.choice('/%')} "
                f"({wide}){divisor})")

    def builtin(self, type_: Type) -> str:
        if self.dice.chance(0.25):
            return f"{self.dice.choice(['clz', 'popcount'])}({self.operand(type_)})"
        return f"{self.dice.choice(BINARY_BUILTINS)}({self.operand(type_)}, {self.operand(type_)})"

    def float_arithmetic(self, type_: Type) -> str:
        if self.dice.chance(0.6):
            return f"({self.operand(type_)} {self.dice.choice('+-')} {self.operand(type_)})"
        factor = storable(self.leaf(type_), type_)
        if type_ == DOUBLE and self.dice.chance(0.5):
            return f"({self.operand(type_)} / (sqrt(fabs({factor})) + 1.0))"
        if self.dice.chance(0.3):
            return f"fma({self.operand(type_)}, {factor}, {self.operand(type_)})"
        return f"({self.operand(type_)} * {factor})"

    def float_builtin(self, type_: Type) -> str:
        name = self.dice.choice("fabs floor ceil trunc rint fmin fmax".split())
        count = 2 if name in ("fmin", "fmax") else 1
        return f"{name}({', '.join(self.operand(type_) for _ in range(count))})"

    def vector(self, type_: Type) -> str:
        forms = {self.vector_leaf: 3, self.vector_load: 2}
        if self.depth > 0:
            forms |= {self.vector_arithmetic: 6, self.vector_conversion: 2, self.swizzle: 2,
                      self.vector_select: 2, self.choice: 1}
        return self.dice.weighted(forms)(type_)

    def vector_leaf(self, type_: Type) -> str:
        variables = [each for each in self.scope.variables
                     if each.type == type_ and (each.uniform or not self.uniform)]
        if variables and self.dice.chance(0.8):
            return self.dice.choice(variables).text
        count = type_.width if type_.width <= 4 and self.dice.chance(0.7) else 1
        return f"(({type_})({', '.join(self.leaf(type_.times(1)) for _ in range(count))}))"

    def vector_load(self, type_: Type) -> str:
        buffer, width = f"in_{type_.scalar}", type_.width
        roll = self.dice.random()
        if roll < 0.3:
            return f"vload{width}(0, {buffer} + ({self.index(INPUT_COUNT - width + 1)}))"
        if roll < 0.6 or width == 3:
            return f"vload{width}({self.index(INPUT_COUNT // width)}, {buffer})"
        return f"((global const {type_} *){buffer})[{self.index(INPUT_COUNT // width)}]"

    def vector_arithmetic(self, type_: Type) -> str:
        left, right = self.operand(type_), self.operand(type_)
        if type_.is_float:
            return f"({left} {self.dice.choice('+-*')} {storable(right, type_)})"
        if self.dice.chance(0.2):
            return f"{self.dice.choice(BINARY_BUILTINS)}({left}, {right})"
        if self.dice.chance(0.1):
            return f"({left} / ({right} | ({type_})(1)))"
        return f"({left} {self.dice.choice('+ + - * ^ & >> <<'.split())} {right})"

    def vector_conversion(self, type_: Type) -> str:
        source = self.dice.choice(ELEMENTS).times(type_.width)
        total = type_.bits * type_.width
        alike = [each.times(total // each.bits) for each in UNSIGNED
                 if total // each.bits in (1, 2, 4, 8, 16)]
        if not type_.is_float and type_.width != 3 and self.dice.chance(0.4):
            return f"as_{type_}({self.operand(self.dice.choice(alike))})"
        return convert(self.operand(source), source, type_)

    def swizzle(self, type_: Type) -> str:
        if type_.width in (2, 4) and self.dice.chance(0.3):
            mask = next(each for each in UNSIGNED if each.bits == type_.bits).times(type_.width)
            return f"shuffle({self.operand(type_)}, {self.vector_leaf(mask)})"
        lanes = "".join(f"{self.dice.randrange(type_.width):x}" for _ in range(type_.width))
        return f"({self.operand(type_)}).s{lanes}"

    def vector_select(self, type_: Type) -> str:
        mask = f"{self.vector_leaf(type_)} {self.dice.choice(COMPARISONS)} {self.operand(type_)}"
        return f"select({self.operand(type_)}, {self.operand(type_)}, {mask})"

    def condition(self) -> str:
        forms = {self.range_test: 5, self.bit_test: 4, self.comparison: 3}
        if self.depth > 0:
            forms |= {self.connective: 2}
        return f"({self.dice.weighted(forms)()})"

    def range_test(self) -> str:
        base = indices.atom(self.dice, self.scope, self.uniform)
        first, second = sorted(self.dice.randint(base.low, base.high + 1) for _ in range(2))
        limit = indices.atom(self.dice, self.scope, uniform=True).text
        return self.dice.choice([
            f"{base.text} < {second}", f"{base.text} >= {first}", f"{base.text} == 0",
            f"{base.text} != {first}", f"{base.text} >= {first} && {base.text} <= {second}",
            f"{base.text} {self.dice.choice(COMPARISONS)} {limit}", f"{base.text} < {limit}"])

    def bit_test(self) -> str:
        number = self.operand(UINT)
        return self.dice.choice([f"{number} & {1 << self.dice.randrange(6)}", f"{number} % 3 != 0",
                                 f"{number} % {self.dice.choice([3, 5, 29])} == 1"])

    def comparison(self) -> str:
        operator = self.dice.choice(COMPARISONS)
        if self.dice.chance(0.1):
            vector = self.dice.choice(ELEMENTS).times(self.dice.choice([2, 3, 4]))
            reduction = self.dice.choice(["any", "all"])
            return f"{reduction}({self.vector_leaf(vector)} {operator} {self.vector_leaf(vector)})"
        type_ = self.dice.choice(SCALARS)
        return f"{self.operand(type_)} {operator} {self.operand(type_)}"

    def connective(self) -> str:
        operator = self.dice.choice(["&&", "||", "&& !", "!="])
        left, right = self.below().condition(), self.below().condition()
        return f"!{left} != !{right}" if operator == "!=" else f"{left} {operator} {right}"
