"""Floating-point operators and comparisons. NumPy's operators are IEEE 754's; fma is done in fractions."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy import float32, float64, int32, int64

from ..case import UNTOUCHED, Buffer, Case, Source, out
from ..numbers import FLOATS, Array, Kind, array, float_pairs, floats, ints, mask, noise, to_float, uints


def fused_operands(kind: Kind) -> Array:
    """Products that nearly cancel their addend; and for float, sums that go wrong if rounded to double first."""
    a, b = noise(1, kind, 37, (-9, 9)), noise(2, kind, 37, (-9, 9))
    rows = np.stack([a, b, -(a * b)], axis=1)
    if kind is float32:
        rows[0] = uints([0x1A000001, 0x19FFFFFE, 0x00400001]).view(float32)
        rows[1] = [1 + 2**-23, 2**-24 - 2**-47, 1 + 2**-23]
    rows[2] = [np.finfo(kind).max, 2, -np.finfo(kind).max]
    return rows


def relations(a: Array, b: Array) -> list[int]:
    unordered = np.isnan(a) | np.isnan(b)
    normal = np.isfinite(a) & (abs(a) >= np.finfo(a.dtype).smallest_normal)
    tests = [a == b, a != b, a < b, a >= b, ~(a > b), ~(a <= b), (a < b) | (a > b), ~unordered, unordered, a != b,
             np.isnan(a), np.isinf(a), np.isfinite(a), normal, np.signbit(a)]
    return [mask(flags) for flags in zip(*tests)]


def cases() -> Iterator[Case]:
    for name, kind in FLOATS.items():
        a, b = float_pairs(kind)
        results = [a + b, a - b, a * b, a / b, -a, np.sqrt(abs(b)), np.fmod(a, b), a * b - a]
        yield Source("arithmetic")(f"on_{name}", 75, left=a, right=b, out=out(array(kind, results)))

        rows = fused_operands(kind)
        once = out(array(kind, (to_float(Fraction(x) * Fraction(y) + Fraction(z), kind) for x, y, z in rows.tolist())))
        twice = rows[:, 0] * rows[:, 1] + rows[:, 2]
        fused = Source("exactness")
        yield fused(f"fused_{name}", 37, input=rows, once=once, twice=Buffer(np.zeros_like(twice))).but(variant="fma")
        yield fused(f"fused_{name}", 37, input=rows, once=once, twice=out(twice)).but(variant="mad", portable=False)

    x = float_pairs(float32)[1][56:]
    zero, big = float32(0), float32(1e8)
    results = [x + zero, zero - x, x * zero, np.subtract(x, x), np.divide(x, x), x / float32(3), x + big - big,
               x * float32(1e30) * float32(1e-30), ~np.isnan(x), np.where(x < 1, x, 1), x.astype(float64) * 0.1]
    yield Source("exactness")("identities", 19, input=x, out=out(floats(results)))

    compare = Source("compare")
    a, b = float_pairs(float64, 74)
    yield compare("on_double2", 37, left=a, right=b, out=out(array(int64, relations(a, b))))
    a, b = float_pairs(float32)
    yield compare("on_float", 75, left=a, right=b, out=out(array(int32, relations(a, b))))
    taken = np.select([a < b, a >= b], [UNTOUCHED + 1, UNTOUCHED * 2], UNTOUCHED)
    yield compare("branches", 75, left=a, right=b, out=out(ints(taken)))
