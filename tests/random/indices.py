"""Random subscripts that stay in bounds, by interval arithmetic."""

from .model import INDEX_TYPES, Bounded, Dice, Scope

STRIDES = [1] * 8 + [2, 2, 3, 4, 5, 8, 17, -1, -1, -2, -3]
NARROW_TYPES = [("uchar", 0, 255), ("uchar", 0, 255), ("char", -128, 127), ("ushort", 0, 65535)]


def plus(text: str, offset: int) -> str:
    return text if offset == 0 else f"{text} {'+' if offset > 0 else '-'} {abs(offset)}"


def atom(dice: Dice, scope: Scope, uniform: bool) -> Bounded:
    atoms = [bounded for bounded in scope.bounded if bounded.uniform or not uniform]
    # The newest is the counter of the innermost loop.
    return atoms[-1] if dice.chance(0.2) else dice.choice(atoms)


def term(dice: Dice, scope: Scope, uniform: bool) -> Bounded:
    base = atom(dice, scope, uniform)
    roll = dice.random()
    if roll < 0.1:
        name, low, high = dice.choice(NARROW_TYPES)
        return Bounded(f"({name})({base.text} + {high - dice.randrange(40)})", low, high)
    if roll < 0.16 and base.low >= 0:
        divisor = dice.choice([2, 3, 4, 16])
        return Bounded(f"({base.text} / {divisor})", 0, base.high // divisor)
    return base


def affine(dice: Dice, scope: Scope, uniform: bool, type_name: str) -> Bounded:
    """A sum of multiples. An unsigned type wraps the negative part of its range."""
    text, low, high = "", 0, 0
    for position in range(dice.choice([1, 1, 2])):
        base = term(dice, scope, uniform or (position > 0 and dice.chance(0.6)))
        stride = dice.choice(STRIDES)
        product = f"({type_name}){base.text}" + (f" * {abs(stride)}" if abs(stride) > 1 else "")
        text += (" - " if stride < 0 else " + ") + product
        low += min(base.low * stride, base.high * stride)
        high += max(base.low * stride, base.high * stride)
    return Bounded(text.removeprefix(" + ").strip(), low, high)


def within(dice: Dice, scope: Scope, uniform: bool, count: int) -> str:
    """An index in [0, count)."""
    type_name = dice.choice(INDEX_TYPES)
    index = affine(dice, scope, uniform, type_name)
    if index.high - index.low < count and dice.chance(0.85):
        # Touching either end shows an access that is too wide: a guard page lies beyond.
        return plus(index.text, dice.choice([-index.low, count - 1 - index.high]))
    if type_name in ("int", "long") and dice.chance(0.6):
        shifted = plus(index.text, dice.choice([-2, -1, 0, 1, count - 3 - index.high]))
        return f"clamp((int)({shifted}), 0, {count - 1})"
    positive = plus(index.text, -index.low + dice.randrange(3))
    if dice.chance(0.3):
        return f"min((uint)({positive}), {count - 1}u)"
    return f"({positive}) % {count}"


def guarded(dice: Dice, scope: Scope, uniform: bool, count: int) -> tuple[str, str]:
    """A condition, and an index that is in [0, count) only where it holds."""
    type_name = dice.choice(INDEX_TYPES)
    if dice.chance(0.4):
        base = atom(dice, scope, uniform)
        edge = dice.randint(max(base.low, 0), max(base.high, 0))
        if base.low >= 0 and base.high - edge < count and dice.chance(0.7):
            return f"{base.text} >= {edge}", f"({type_name}){base.text} - {edge}"
        return f"{base.text} == {edge}", f"((long){base.text} - {edge}) * 0x10000001L + {count - 1}"
    index = affine(dice, scope, uniform, type_name)
    cut = dice.randint(index.low, index.high)
    text = plus(index.text, dice.choice([-cut, count - cut]))
    if type_name in ("int", "long"):
        return f"{text} >= 0 && {text} < {count}", text
    return f"{text} < {count}", text
