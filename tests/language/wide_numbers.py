"""A self-checking program for 128-bit arithmetic, whose answers come from Python's exact numbers."""

import math
import operator
import random
from fractions import Fraction

ROWS_PER_ITEM = 5
ALL = (1 << 128) - 1
QUAD, DOUBLE, FLOAT = (112, 15), (52, 11), (23, 8)
SIGN, INFINITY, ONE = 1 << 127, 0x7fff << 112, 0x3fff << 112
NAN = INFINITY | 1 << 111


def signed(bits, width=128):
    bits &= (1 << width) - 1
    return bits - (bits >> (width - 1) << width)


def toward_zero(a, b):
    return int(Fraction(a, b))


def encode(value, negative, form=QUAD):
    fraction, exponent_bits = form
    sign, infinity = negative << (fraction + exponent_bits), ((1 << exponent_bits) - 1) << fraction
    value = abs(Fraction(value))
    if not value:
        return sign
    least = 2 - (1 << (exponent_bits - 1))
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    exponent = max(exponent - (value < Fraction(2) ** exponent), least)
    digits = round(value / Fraction(2) ** (exponent - fraction))
    return sign | min(((exponent - least) << fraction) + digits, infinity)


def decode(bits):
    """Returns a Fraction, or a float for an infinity or a NaN."""
    field, digits = bits >> 112 & 0x7fff, bits & (1 << 112) - 1
    if field == 0x7fff:
        size = math.nan if digits else math.inf
    else:
        size = (digits | bool(field) << 112) * Fraction(2) ** (max(field, 1) - 16383 - 112)
    return -size if bits >> 127 else size


def arithmetic(operation, a, b):
    x, y = decode(a), decode(b)
    sums = operation in (operator.add, operator.sub)
    if isinstance(x, Fraction) and isinstance(y, Fraction) and ((x or y) if sums else (x and y)):
        return encode(operation(x, y), operation(x, y) < 0)
    # With a zero, an infinity or a NaN, only the other's sign matters.
    x, y = (v if isinstance(v, float) else math.copysign(bool(v), -(bits >> 127) or 1)
            for v, bits in ((x, a), (y, b)))
    result = x * math.copysign(math.inf, y) if operation is operator.truediv and not y \
        else operation(x, y)
    if math.isnan(result):
        return NAN
    return (math.copysign(1, result) < 0) << 127 | (INFINITY if result else 0)


def narrowed(a, form):
    return encode(decode(a), a >> 127, form) if isinstance(decode(a), Fraction) else None


def truncated(a):
    return int(decode(a)) if abs(decode(a)) < 1 << 127 else None


# Each expression of a and b, and its value; None where it has none.
INTEGERS = {
    "a + b": operator.add, "a - b": operator.sub, "a * b": operator.mul,
    "a / b": lambda a, b: a // b if b else None,
    "S(a) / S(b)": lambda a, b: toward_zero(signed(a), signed(b)) if b else None,
    "S(a) % S(b)": lambda a, b: a - toward_zero(signed(a), signed(b)) * b if b else None,
    "a << b": lambda a, b: a << b % 128, "a >> b": lambda a, b: a >> b % 128,
    "S(a) >> b": lambda a, b: signed(a) >> b % 128,
    "(a < b) + 2 * (S(a) >= S(b)) + 4 * (a == b)":
        lambda a, b: (a < b) + 2 * (signed(a) >= signed(b)) + 4 * (a == b),
    "(int)a + (long long)(long)b": lambda a, b: signed(a, 32) + signed(b, 64),
    "__builtin_popcountll(a) + 1000 * __builtin_clzll(a) + 1000000 * __builtin_ctzll(a)":
        lambda a, b: a.bit_count() + 1000 * (128 - a.bit_length()) +
        1000000 * ((a & -a).bit_length() - 1) if a else None,
    "__builtin_mul_overflow(S(a), S(b), &spare)":
        lambda a, b: signed(a * b) != signed(a) * signed(b),
    "__builtin_sub_overflow(S(a), S(b), &spare)":
        lambda a, b: signed(a - b) != signed(a) - signed(b),
    "__builtin_add_overflow((long)a, (ulong)b, &narrow)":
        lambda a, b: signed(a, 64) + b % 2**64 >= 2**63,
    "(_BitInt(100))a >> 3": lambda a, b: signed(a, 100) >> 3,
    "as_uint((float)a)": lambda a, b: encode(a, False, FLOAT),
    "as_ulong((double)S(a))": lambda a, b: encode(signed(a), a >> 127, DOUBLE),
    "B((long double)S(a))": lambda a, b: encode(signed(a), a >> 127),
}
REALS = {
    **{f"B(R(a) {sign} R(b))": lambda a, b, operation=operation: arithmetic(operation, a, b)
       for sign, operation in zip("+-*/", (operator.add, operator.sub, operator.mul, operator.truediv))},
    "(R(a) < R(b)) + 2 * (R(a) != R(b)) + 4 * (R(a) >= R(b))":
        lambda a, b: (decode(a) < decode(b)) + 2 * (decode(a) != decode(b)) + 4 * (decode(a) >= decode(b)),
    "as_ulong((double)R(a))": lambda a, b: narrowed(a, DOUBLE),
    "as_uint((float)R(a))": lambda a, b: narrowed(a, FLOAT),
    "(long long)R(a)": lambda a, b: truncated(a),
}


def integer(rng):
    width = rng.choice([0, 1, 31, 63, 64, 65, 127, 128, rng.randrange(128)])
    return rng.choice([rng.getrandbits(width), -rng.getrandbits(width), 1 << width, (1 << width) - 1]) & ALL


def real(rng):
    near = rng.choice([0, 1, 2, 2, 60, 120, 140, 1060, 16383])
    field = rng.choice([0, 1, 0x7ffe] + 12 * [0x3fff + rng.randint(-near, near)])
    size = rng.choice([0, INFINITY, NAN, ONE] + 16 * [field << 112 | integer(rng) % (1 << 112)])
    return size | rng.choice([0, SIGN])


def literal(bits):
    return f"(ulong2)({bits % 2**64:#x}UL, {bits >> 64 & 2**64 - 1:#x}UL)"


def kernel(name, expressions, rows):
    """Row r of the table holds a and b, then whether each expression has a value, and that value."""
    table = []
    for a, b in rows:
        values = [function(a, b) for function in expressions.values()]
        known = sum((value is not None) << i for i, value in enumerate(values))
        table.append("{" + ", ".join(literal(v or 0) for v in (a, b, known, *values)) + "}")
    checks = "".join(f"CHECK(!(row[2].x >> {i} & 1) || (bits)({text}) == B(row[{i + 3}]));\n"
                     for i, text in enumerate(expressions))
    return f"""constant ulong2 {name}_rows[][{len(expressions) + 3}] = {{{", ".join(table)}}};
TEST({name}) {{ START;
for (int r = id; r < {len(rows)}; r += get_global_size(0)) {{
constant ulong2 *row = {name}_rows[r]; bits a = B(row[0]), b = B(row[1]); long long spare; long narrow;
{checks}}} }}
"""


def source(items, seed=1):
    rng = random.Random(seed)
    count = items * ROWS_PER_ITEM
    return """#include "check.h"
typedef unsigned long long bits;
#define S(x) ((long long)(x))
#define B(x) __builtin_astype(x, bits)
#define R(x) __builtin_astype(x, long double)
""" + kernel("integers", INTEGERS, [(integer(rng), integer(rng)) for _ in range(count)]) + \
        kernel("reals", REALS, [(real(rng), real(rng)) for _ in range(count)])
