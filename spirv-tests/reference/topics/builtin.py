"""Common, geometric and maths built-ins. Inexact functions come from mpmath at 200 bits."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

import mpmath as mp  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy as np
from numpy import float32, float64

from ..case import UNTOUCHED, Case, Local, Source, out
from ..numbers import FLOATS, Array, array, floats, ints, noise, planes, small

mp.mp.prec = 200


def common() -> Iterator[Case]:
    source = Source("common")
    a, b = (array(float64, small(seed, 26, -24, 24)) / 4 for seed in (1, 2))
    t = ((a + 4) / 8).clip(0, 1)
    results = [a.clip(-2, 3), np.minimum(a, b), np.maximum(a, 1), a + (b - a) / 4, b >= a, t * t * (3 - 2 * t),
               np.sign(a), a * 180 / math.pi, a * math.pi / 180]
    yield source("common", 13, left=floats(a), right=floats(b), out=out(floats(results), ulp=2))

    rows = array(float64, small(3, 4 * 14, -9, 9)).reshape(14, 4)
    table = [[u @ v, u[0] * v[0], math.hypot(*u[:3]), math.dist(u[:2], v[:2]), u[2] / math.hypot(*u),
              u[1] * v[2] - u[2] * v[1], 0, u[0] * v[1] - u[1] * v[0]] for u, v in pairwise(rows)]
    for name, kind in FLOATS.items():
        yield source(f"geometric_{name}", 13, input=rows.astype(kind), out=out(planes(kind, table), ulp=4))

    pairs = floats([3e30, 4e30, 3e-30, -4e-30, 1e25, 1, 5, 12, 0, 0]).reshape(5, 2)
    table = [[math.hypot(x, y), x and x / math.hypot(x, y), math.hypot(x, y)] for x, y in pairs.tolist()]
    yield source("extreme_lengths", 5, input=pairs, out=out(planes(float32, table), ulp=4))


def exact() -> Iterator[Case]:
    source = Source("exact")
    for name, kind in FLOATS.items():
        a = array(kind, [0.5, -0.5, 2.5, -3.5, np.nextafter(kind(0.5), kind(0)), 8388607.5, -1e20, 1e-40, -0.0,
                         math.inf, math.nan, 3, noise(4, kind, 7, (-9, 9))])
        b = array(kind, [2, 3, 1, -1, -7, 2, 3, -1, 4, 5, 6, math.nan, noise(5, kind, 7, (-9, 9))])
        away = np.copysign(np.trunc(a) + np.sign(a) * (abs(a - np.trunc(a)) >= 0.5), a)
        results = [np.floor(a), np.ceil(a), np.trunc(a), np.rint(a), away, np.copysign(a, b), np.fmin(a, b),
                   np.fmax(a, b), np.where(a <= b, 0, a - b), np.select([abs(a) > abs(b), abs(b) > abs(a)], [a, b],
                                                                        np.fmax(a, b)),
                   np.nextafter(a, b), [math.remainder(x, y) if math.isfinite(x) else math.nan for x, y in zip(a, b)],
                   np.ldexp(a, np.arange(19) - 9), np.select([a == 0, ~np.isfinite(a)], [-math.inf, abs(a)],
                                                             np.frexp(a)[1] - 1)]
        yield source(f"on_{name}", 19, left=a, right=b, out=out(array(kind, results)))

    x: Array = noise(6, float32, 22, (-20, 20))
    (significand, exponent), (fraction, whole) = np.frexp(x), np.modf(x)
    turns = [round(Fraction(value) / Fraction(3, 4)) for value in x.tolist()]
    results = [significand, fraction, whole, x - np.floor(x), np.floor(x), [math.remainder(value, 0.75) for value in x],
               np.fmod(turns, 8), exponent - 1, x * 8]
    yield source("second_results", 11, 11, input=x, out=out(floats(results)), exponents=out(ints(exponent)),
                 shared=Local(88))


def transcendental(i: int, x: Any, y: Any) -> list[list[float]]:
    groups = [[mp.exp(y), 2**y, 10**y, mp.expm1(y), mp.log(x), mp.log(x, 2), mp.log10(x), mp.log1p(x), mp.sin(y),
               mp.cos(y), mp.sinpi(y), mp.cospi(y), mp.asin(x), mp.acos(x), mp.sinh(y), mp.cosh(y), mp.asinh(y),
               mp.sign(y) * mp.cbrt(abs(y)), 1 / mp.sqrt(x)],
              [mp.tan(y), mp.atan(y), mp.atan2(x, y), mp.atan2(x, y) / mp.pi, mp.tanh(y), mp.atanh(x)],
              [x**y, x**y, y ** (i - 4), mp.root(x, i + 1), mp.erf(y), mp.erfc(x), mp.gamma(x)]]
    return [[float(value) for value in group] for group in groups]


def hard(i: int, x: float) -> list[float]:
    sine, cosine = (float(f(x)) if math.isfinite(x) and x else at_zero if x == 0 else math.nan
                    for f, at_zero in ((mp.sin, x), (mp.cos, 1)))
    power = x if math.isnan(x) else float(mp.exp(max(-999, min(x, 999))))
    return [sine, power, float(mp.log(x)) if x >= 0 else math.nan, *([sine, cosine] if i % 5 else [UNTOUCHED] * 2)]


def cases() -> Iterator[Case]:
    yield from common()
    yield from exact()
    source = Source("transcendental")
    for name, kind in FLOATS.items():
        x, y = noise(7, kind, 11), noise(8, kind, 11, (-7, 7))
        groups = zip(*(transcendental(i, mp.mpf(float(x[i])), mp.mpf(float(y[i]))) for i in range(11)))
        four, six, sixteen = (out(planes(kind, rows), ulp=ulp) for rows, ulp in zip(groups, (4, 6, 16)))
        yield source(f"on_{name}", 11, input=array(kind, [x, y]), four=four, six=six, sixteen=sixteen)

    x = floats([0.3, 1e22, 2, -0.0, math.pi, 88.5, math.inf, 3e38, -1, 1e-41, -100, math.nan, 105414.35, -math.inf, 1,
                89, 16367173 * 2.0**72, 0.999, -7])
    yield source("hard_arguments", 19, input=x, out=out(planes(float32, map(hard, range(19), x.tolist())), ulp=4))
