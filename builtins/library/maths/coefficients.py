"""Write the header that holds the polynomials and split constants of the maths functions."""

import math
import sys
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from minimax import PI, Function, asin, atan, atanh, cos, erf, erfc, fit, gamma, sin

ZERO, ONE, HALF = Decimal(0), Decimal(1), Decimal("0.5")
LN2, LN10, ROOT2 = Decimal(2).ln(), Decimal(10).ln(), Decimal(2).sqrt()
# Rounding errors in range reduction push arguments slightly past the ideal interval.
EXP_REACH = HALF * Decimal("1.001")
TRIG_REACH = PI / 4 * Decimal("1.03")
ATANH_REACH = (ROOT2 - 1) / (ROOT2 + 1)


class Polynomial(NamedTuple):
    """The polynomial P for which head(x) + factor(x) * P(x) is closest to whole(x)."""

    whole: Function
    head: Function
    factor: Function
    low: Decimal
    high: Decimal
    terms: int


def cut(value: Decimal, bits: int) -> Decimal:
    """The leading `bits` bits of a positive value."""
    scale = Decimal(2) ** (bits - math.frexp(value)[1])
    return int(value * scale) / scale


def split(value: Decimal, *widths: int) -> list[Decimal]:
    """Positive parts of the given widths, and the rest."""
    parts: list[Decimal] = []
    for width in widths:
        parts.append(cut(value - sum(parts), width))
    return parts + [value - sum(parts)]


def exponential(ln_base: Decimal, count: int) -> Polynomial:
    """base^x = 1 + x P(x)"""
    reach = EXP_REACH * LN2 / ln_base
    return Polynomial(lambda x: (x * ln_base).exp(), lambda x: ONE, lambda x: x,
                      -reach, reach, count)


def logarithm(ln_base: Decimal, count: int) -> Polynomial:
    """log(1 + x) = x P(x)"""
    return Polynomial(lambda x: (1 + x).ln() / ln_base, lambda x: ZERO, lambda x: x,
                      1 / ROOT2 - 1, ROOT2 - 1, count)


def odd(function: Function, reach: Decimal, count: int, *known: Decimal) -> Polynomial:
    """function(x) / x = known[0] + known[1] z + ... + z^len(known) P(z), where z = x^2"""
    return Polynomial(lambda z: function(z.sqrt()) / z.sqrt(),
                      lambda z: sum((c * z**n for n, c in enumerate(known)), ZERO),
                      lambda z: z ** len(known), ZERO, reach * reach, count)


def log2_of_ratio(s: Decimal) -> Decimal:
    return 2 * atanh(s) / LN2


def scaled_erfc(u: Decimal) -> Decimal:
    """erfc(x) e^(x^2) (x + 3), where u = (x - 3) / (x + 3)"""
    x = 3 * (1 + u) / (1 - u)
    return erfc(x) * (x * x).exp() * (x + 3)


def polynomials(double: bool) -> dict[str, Polynomial]:
    def size(in_float: int, in_double: int) -> int:
        return in_double if double else in_float

    shared = {
        "exp": exponential(ONE, size(5, 11)),
        "exp2": exponential(LN2, size(5, 11)),
        "exp10": exponential(LN10, size(6, 11)),
        "expm1": Polynomial(lambda x: x.exp() - 1, lambda x: x, lambda x: x * x,
                            -EXP_REACH * LN2, EXP_REACH * LN2, size(5, 11)),
        "sin": odd(sin, TRIG_REACH, size(3, 6), ONE),
        "cos": Polynomial(lambda z: cos(z.sqrt()), lambda z: ONE, lambda z: z,
                          ZERO, TRIG_REACH**2, size(3, 7)),
        "asin": odd(asin, HALF, size(5, 12), ONE),
        "atan": odd(atan, ONE, size(8, 19), ONE),
        "erf_near": odd(erf, ONE, size(6, 12)),
        "erfc": Polynomial(scaled_erfc, lambda u: ZERO, lambda u: ONE,
                           -ONE, Decimal("0.81" if double else "0.55"), size(9, 22)),
        "gamma": Polynomial(lambda x: 1 / gamma(1 + x), lambda x: ONE, lambda x: x,
                            -HALF, HALF, size(8, 16)),
    }
    if double:
        return shared | {
            "log": odd(lambda s: 2 * atanh(s), ATANH_REACH, 7, Decimal(2)),
            "pow": odd(log2_of_ratio, ATANH_REACH, 8, 2 / LN2, cut(2 / LN2 / 3, 53))._replace(
                factor=lambda z: z),
        }
    return shared | {
        "log": logarithm(ONE, 8)._replace(head=lambda x: x, factor=lambda x: x * x),
        "log2": logarithm(LN2, 9),
        "log10": logarithm(LN10, 9),
        "pow": odd(log2_of_ratio, ATANH_REACH, 4, cut(2 / LN2, 24))._replace(factor=lambda z: ONE),
        # log2(erfc(x)), weighted by its effect on erf(x).
        "erf_far": Polynomial(erf, lambda x: erf(x) + (1 - erf(x)) * (1 - erf(x)).ln(),
                              lambda x: (erf(x) - 1) * LN2, ONE, Decimal(4), 6),
        "native_sin": odd(sin, PI / 2, 4, ONE),
    }


def constants(double: bool) -> dict[str, list[Decimal]]:
    """Numbers given as sums. A short part leaves room for an exact product with an integer."""
    bits = 53 if double else 24
    return {
        "LN2": split(LN2, bits - 12),
        "LOG10_OF_2": split(LN2 / LN10, bits - 12),
        "TWO_OVER_LN2": split(2 / LN2, bits),
        "TWO_OVER_3LN2": split(2 / LN2 / 3, bits),
        "HALF_PI": split(PI / 2, bits, bits),
        "SHORT_HALF_PI": split(PI / 2, 33, 33, 33),
    }


def polynomial_source(name: str, wanted: Polynomial) -> str:
    whole, head, factor = wanted.whole, wanted.head, wanted.factor
    coefficients, error = fit(lambda x: (whole(x) - head(x)) / factor(x),
                              lambda x: factor(x) / whole(x), wanted.low, wanted.high, wanted.terms)
    value = f"(real){float(coefficients[-1]).hex()}"
    for coefficient in reversed(coefficients[:-1]):
        value = f"mad({value}, x,\n        (real){float(coefficient).hex()})"
    return (f"/* Relative error {error:.2e} before rounding. */\n"
            f"HELPER real {name}_polynomial(real x)\n{{\n    return {value};\n}}\n")


def source(double: bool) -> str:
    lines = [f"#define {name}_{i} {float(part).hex()}\n"
             for name, parts in constants(double).items() for i, part in enumerate(parts)]
    return "".join(lines + [polynomial_source(*item) for item in polynomials(double).items()])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(f"#if IS_DOUBLE\n{source(True)}#else\n{source(False)}#endif\n")
