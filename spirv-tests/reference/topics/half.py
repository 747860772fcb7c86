"""Half precision. NumPy rounds each float16 operation correctly."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy import float16, float32, float64, int16

from ..case import UNTOUCHED, Case, Source, out
from ..numbers import array, float_pairs, floats, ints, noise, planes, to_float, to_integer

AWKWARD = [1 + 2**-11, 1 + 3 * 2**-11, 1 + 2**-11 + 2**-40, 65519.9, 65520, 1e9, 2**-25, 2**-25 + 2**-60, 3e-6, 1e-9,
           0.0, 0.1, 2.5, math.inf, math.nan]
"""Ties, values that a detour through float would make ties, and the ends of the range."""


def cases() -> Iterator[Case]:
    arithmetic, storage = Source("arithmetic"), Source("storage")
    (a, b), bias = float_pairs(float16, 86), float16(1000)
    tests = -1 * (a < b) - 2 * (np.isfinite(a) & (abs(a) >= 2**-14)) - 4 * np.isinf(b)
    results = [a + b, a * b, a / b, -a, a + bias - bias, a * b - a, np.sqrt(abs(b)), np.floor(a), tests,
               np.where(a == b, b, np.nextafter(a, b))]
    yield arithmetic("operators", 43, left=a, right=b, out=out(array(float16, results)), bias=bias)

    rows = noise(1, float16, 3 * 25, (-9, 9)).reshape(25, 3)
    rows[0] = [48, 42.71875, -(2**-24)]  # The product is a tie, and the addend too small for a float sum to keep.
    rows[1] = [3, 683, 2**-24]
    once = array(float16, (to_float(Fraction(x) * Fraction(y) + Fraction(z), float16) for x, y, z in rows.tolist()))
    yield arithmetic("fused", 25, input=rows, out=out(once))

    reals = array(float64, [AWKWARD, np.negative(AWKWARD)])
    whole = ints([2049, 2051, -2049, 65519, 65520, -70000, 2**31 - 1, 0, noise(2, int16, 22)])
    table = [[to_float(x, float16), to_float(float(float32(x)), float16, "rtz"), to_float(k, float16),
              to_float(k, float16, "rtp")] for x, k in zip(reals.tolist(), whole.tolist())]
    yield arithmetic("conversions", 30, reals=reals, whole=whole, out=out(planes(float16, table)),
                     back=out(array(int16, (to_integer(row[0], int16, "rte") for row in table))))

    x = noise(3, float16, 21, (0.01, 10))
    table = [[math.exp(v), math.log(v), math.sin(v), v**-0.5, math.hypot(v, 300)] for v in x.tolist()]
    yield arithmetic("maths", 21, input=x, out=out(planes(float16, table), ulp=2))

    stored = b[:76]
    yield storage("widen", 25, input=stored, one=out(floats(stored[:25])), three=out(floats(stored[1:])))
    singles = reals.astype(float32).tolist()
    narrowed = [[to_float(v, float16) for v in reals.tolist()],
                [[to_float(v, float16, mode) for v in singles] for mode in ("rtz", "rtp")],
                [[to_float(v, float16, "rtn"), to_float(-v, float16, "rtn")] for v in singles]]
    yield storage("narrow", 30, input=reals, out=out(array(float16, narrowed)))

    turned = array(float16, ([z, x, y, UNTOUCHED] for x, y, z, _ in stored.reshape(19, 4)))
    yield Source("aligned")("aligned", 19, input=stored, out=out(turned)).but(portable=False)
