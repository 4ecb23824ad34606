"""Minimax polynomials by the Remez exchange, and the functions to fit, in decimal arithmetic."""

import decimal
import itertools
from decimal import Decimal
from typing import Callable

decimal.getcontext().prec = 70

Function = Callable[[Decimal], Decimal]
GRID_POINTS = 300  # even, so that the middle of an interval is not among them
EXCHANGES = 8


def series(first: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    """Sum terms, of which number n is ratio(n) times the one before."""
    total = term = first
    for n in itertools.count(1):
        term *= ratio(n)
        if total + term == total:
            break
        total += term
    return total


def sin(x: Decimal) -> Decimal:
    return series(x, lambda n: -x * x / (2 * n * (2 * n + 1)))


def cos(x: Decimal) -> Decimal:
    return series(Decimal(1), lambda n: -x * x / (2 * n * (2 * n - 1)))


def asin(x: Decimal) -> Decimal:
    return series(x, lambda n: x * x * (2 * n - 1) ** 2 / (2 * n * (2 * n + 1)))


def atan(x: Decimal) -> Decimal:
    return asin(x / (1 + x * x).sqrt())


def atanh(x: Decimal) -> Decimal:
    return ((1 + x) / (1 - x)).ln() / 2


PI = 6 * asin(Decimal("0.5"))


def erf(x: Decimal) -> Decimal:
    return series(x, lambda n: 2 * x * x / (2 * n + 1)) * (-x * x).exp() * 2 / PI.sqrt()


def erfc(x: Decimal) -> Decimal:
    if x < 8:
        return 1 - erf(x)
    fraction = x
    for n in range(60, 0, -1):
        fraction = x + n / (2 * fraction)
    return (-x * x).exp() / (PI.sqrt() * fraction)


def gamma(x: Decimal) -> Decimal:
    """For x below 2, Euler's integral up to 80 lacks less than 1e-32."""
    return series(1 / x, lambda n: 80 / (x + n)) * (x * Decimal(80).ln() - 80).exp()


def evaluate(coefficients: list[Decimal], x: Decimal) -> Decimal:
    total = Decimal(0)
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def solve(rows: list[list[Decimal]]) -> list[Decimal]:
    """Gauss-Jordan elimination. Each row ends with its right-hand side."""
    for i in range(len(rows)):
        rows[i:] = sorted(rows[i:], key=lambda row: -abs(row[i]))
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]


def alternating_peaks(errors: list[Decimal], count: int) -> list[int]:
    runs = itertools.groupby(range(len(errors)), key=lambda i: errors[i] > 0)
    peaks = [max(run, key=lambda i: abs(errors[i])) for _, run in runs]
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def fit(target: Function, weight: Function, low: Decimal, high: Decimal,
        count: int) -> tuple[list[Decimal], Decimal]:
    """Return the `count` coefficients that minimise the largest weighted error, and that error."""
    xs = [(low + high - (high - low) * cos(PI * (2 * i + 1) / (2 * GRID_POINTS))) / 2
          for i in range(GRID_POINTS)]
    ys = [target(x) for x in xs]
    weights = [abs(weight(x)) for x in xs]
    # Off centre, because a symmetric start can give an error of zero and no peaks.
    peaks = [(3 * i + 2) * (GRID_POINTS - 1) // (3 * count + 3) for i in range(count + 1)]
    for _ in range(EXCHANGES):
        coefficients = solve([[xs[p] ** n for n in range(count)] + [(-1) ** i / weights[p], ys[p]]
                              for i, p in enumerate(peaks)])[:count]
        errors = [(evaluate(coefficients, x) - y) * w for x, y, w in zip(xs, ys, weights)]
        peaks = alternating_peaks(errors, count + 1)
    return coefficients, max(abs(error) for error in errors)
