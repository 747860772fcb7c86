"""GLSL.std.450 and matrices. The references work in double precision, and the tolerances are a few ulp."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy import float16, float32, float64, int8, int16, int32, uint8, uint16, uint32

from ..case import Buffer, Case, out, shader
from ..numbers import Array, Kind, array, floats, integer_pairs, ints, noise, saturate, signed, small, uints

ANY_ZERO = {"absolute": 0.0}
"""Exact, but for the sign of a zero, which Vulkan leaves open."""


def signless(expected: Array) -> Buffer:
    return replace(out(expected), tolerance=ANY_ZERO)


def exact(x: float, y: float) -> list[float]:
    """The arguments have so few bits that no type has to round."""
    fraction, whole = math.modf(x)
    mantissa, exponent = math.frexp(x)
    return [np.rint(x), np.rint(x + 0.0625), np.trunc(x), np.floor(x), np.ceil(x), x % 1, abs(x), np.sign(x), min(x, y),
            max(x, y), min(max(x, -abs(y)), abs(y)), 0.75 * x + 0.25 * y, x >= y, x * y + 3, x % y, fraction, whole,
            mantissa, exponent, math.ldexp(y, exponent - 2)]


def elementary() -> Case:
    x, size = noise(1, float32, 42, (-7.5, 7.5)).astype(float64), noise(2, float32, 42, (2, 30)).astype(float64)
    strict = [np.exp(x), np.exp2(x), np.log(size), np.log2(size), np.sqrt(size), size**-0.5]
    rise = np.clip((x + 4) / 8, 0, 1)
    loose = [np.sin(x), np.cos(x), np.tan(x), np.arcsin(x / 8), np.arccos(x / 8), np.arctan(x),
             np.arctan2(x, size - 16), np.sinh(x), np.cosh(x), np.tanh(x), np.arcsinh(x), np.arccosh(size + 1),
             np.arctanh(x / 8), size**x, np.radians(x), np.degrees(x), rise * rise * (3 - 2 * rise)]
    return shader("elementary", 2, pairs=floats(zip(x, size)), strict=out(floats(zip(*strict)), ulp=2),
                  loose=out(floats(zip(*loose)), ulp=4))


def geometry(a: Array, b: Array) -> list[object]:
    norm, eta = np.linalg.norm, 1.125
    incident, normal = a / norm(a), b / norm(b)
    cosine = incident @ normal
    k = 1 - eta**2 * (1 - cosine**2)
    refracted = eta * incident - (eta * cosine + np.sqrt(k)) * normal if k >= 0 else np.zeros(4)
    return [norm(a), abs(a[0]), norm(a[:3] - b[:3]), a[:2] @ b[:2], np.cross(a[:3], b[:3]), np.sign(a[0]), incident,
            a if a[::-1] @ b < 0 else -a, a - 2 * (a @ normal) * normal, refracted, norm(a[:3]), b[:2] / norm(b[:2]),
            -a[0]]


def widened(matrix: Array) -> Array:
    """As `mat4(matrix)`, a column at a time."""
    result = np.identity(4)
    result[:matrix.shape[0], :matrix.shape[1]] = matrix
    return result.T


def matrices() -> Case:
    stored = np.reshape(small(3, 80, -3, 3), (5, 4, 4)) + 9 * np.identity(4)
    products, inverses = [], []
    for i in range(5):
        a, b = stored[i].T, stored[(i + 1) % 5].T
        squares = [a[:2, :2], a[:3, :3], a]
        products.append([(a @ b).T, widened(a[:2, :3] @ b[:3]), widened(3 * a[:3, :2].T),
                         widened(np.outer(a[:3, i % 4], b[:2, 1])) + (a * b).T, a @ b[:, 0], b[:, 0] @ a,
                         a[:2, :3] @ b[:3, 1], b[:3, 1] @ a[:3, :2],
                         [round(np.linalg.det(square)) for square in [*squares, b[:3, :3]]]])
        inverses.append([widened(np.linalg.inv(square)) for square in [*squares, b]])
    return shader("matrices", 1, matrices=floats(stored), products=signless(floats(products)),
                  inverses=out(floats(inverses), ulp=3, absolute=1e-9))


def integers(i: int, a: int, b: int) -> list[int]:
    x, y, offset = a % 2**32, b % 2**32, i % 33
    count = i * 7 % (33 - offset)
    field = (1 << count) - 1 << offset
    return [abs(a), (a > 0) - (a < 0), min(a, b), max(a, b), min(x, y), max(x, y), min(max(a, -5), 1000),
            min(max(x, 5), 0x90000000), (x & -x).bit_length() - 1, max(a, ~a).bit_length() - 1, x.bit_length() - 1,
            x.bit_count(), int(f"{x:032b}"[::-1], 2), signed(x >> offset, count) if count else 0, (x & field) >> offset,
            x & ~field | y << offset & field, x + y, x + y >> 32, x - y, x < y, x * y >> 32, x * y, a * b >> 32, a * b]


def packing() -> Case:
    vectors = noise(4, float32, 60, (-1.25, 1.25)).reshape(15, 4)
    words = uints([0, 0x80008080, 0x7fff7f7f, 0xfc00_0001, *noise(5, uint32, 11)])

    def narrowed(values: Array, kind: Kind) -> Array:
        scaled = values.clip(-1 if np.iinfo(kind).min else 0, 1).astype(float64) * np.iinfo(kind).max
        return np.rint(scaled).astype(kind).view(uint32)

    def unpacked(kind: Kind) -> Array:
        return (words.view(kind).reshape(15, -1) / np.iinfo(kind).max).clip(-1, 1)

    packed = [narrowed(vectors, uint8), narrowed(vectors, int8), narrowed(vectors[:, :2], uint16),
              narrowed(vectors[:, 2:], int16), vectors[:, ::2].astype(float16).view(uint32),
              vectors[:, :1].astype(float64).view(uint32)]
    doubles = np.stack([words, uints(range(0x40000000, 0x40000000 + 15))], axis=1).view(float64)
    wide = [*map(unpacked, (uint8, int8, uint16, int16)), words.view(float16).reshape(15, 2), doubles,
            np.zeros((15, 1))]
    return shader("packing", 1, vectors=vectors, words=words, narrowed=out(np.hstack(packed)),
                  widened=out(floats(np.hstack(wide)), ulp=2))


def unwritten() -> Case:
    pairs = [(math.nan, 1.0), (1.5, math.nan), (math.nan, math.nan), (-0.75, 1e6), (1.75, -1e6), (0.375, 1e-6),
             (-math.inf, 3.0), (1.25, math.inf), (0.5, 1 + 2**-12), (-0.125, -1e-9), (0.75, 65504.0), (1.5, -2.5)]
    numbers = [(2**31 - 1, 0x7f7f7f7f), (-2**31, 0x7f000000), (-7, 3), (7, -3),
               *noise(6, int32, 16).reshape(8, 2).tolist()]
    new_floats, new_ints = [], []
    for (x, y), (a, b) in zip(pairs, numbers, strict=True):
        clamped, half = float(np.fmin(np.fmax(x, -1), 2)), float(float16(y))
        mantissa, exponent = math.frexp(clamped)
        new_floats.append([np.fmin(x, y), np.fmax(x, y), clamped, *math.modf(clamped), mantissa, math.fmod(clamped, 2),
                           0 if abs(half) < 2**-14 else half])
        dots = [int(ints([a]).view(left).astype(int) @ ints([b]).view(right).astype(int))
                for left, right in ((int8, int8), (uint8, uint8), (int8, uint8))]
        new_ints.append([exponent, *dots, saturate(dots[0] + a, int32), a % b])
    return shader("unwritten", 1,
                  floats=Buffer(floats([pair, 6 * [0]] for pair in pairs), floats(new_floats), ANY_ZERO),
                  ints=Buffer(ints([pair, 4 * [0]] for pair in numbers), ints(new_ints)))


def cases() -> Iterator[Case]:
    xs = [0, 0.5, -0.5, 1.5, 2.5, -2.5, -3, 4, *(value / 8 for value in small(7, 9, -60, 60))]
    pairs = list(zip(xs, 3 * [2, -2, 0.5, -4, 4, 1]))
    results = [exact(x, y) for x, y in pairs]
    yield shader("exact", 1, pairs=floats(pairs), **{
        name: signless(array(kind, results))
        for name, kind in (("halves", float16), ("singles", float32), ("doubles", float64))})

    vectors = noise(8, float32, 88, (-2, 2)).reshape(11, 2, 4)
    measured = floats(geometry(a, b) for a, b in vectors.astype(float64))
    yield shader("geometry", 1, pairs=vectors, results=out(measured, ulp=4, absolute=1e-6))

    x, y = noise(9, float32, 22, (1, 2)).reshape(2, 11)
    errors = zip(x.astype(float64) * y - x * y, x * y)
    yield shader("fused", 1, pairs=Buffer(floats(zip(x, y)), floats(errors)))

    left, right = integer_pairs(int32)
    yield shader("integers", 1, pairs=ints(zip(left, right)), results=out(ints(map(integers, range(61), left, right))))
    yield from (elementary(), matrices(), packing(), unwritten())
