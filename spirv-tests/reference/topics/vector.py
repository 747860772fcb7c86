"""Swizzles, shuffles and vectors in memory."""

from collections.abc import Iterator

import numpy as np
from numpy import int16, int32, int64, uint8, uint16

from ..case import UNTOUCHED, Case, Local, Source, out
from ..numbers import Array, array, floats, ints, noise, small


def named(v: list[int]) -> list[int]:
    v[0], v[7] = v[7], v[0]
    v[1], v[3] = v[1] + v[4], v[3] + v[6]
    if v[2] > 0:
        v[2], v[4], v[6] = v[5], v[5], 9
    return v[:3:-1] + v[:4]


def indexed(i: int, v: list[float]) -> list[float]:
    v[i % 4] = v[i // 4 % 4] + 100
    v[1] -= v[2]
    return v


def selects(a: Array, b: Array, c: Array) -> list[Array]:
    return [np.where(c < 0, b, a), np.where((a > b) & (c != 0), a & ~c | b & c, -1 * (c == 0)),
            ints([min(c) < 0, max(c[:2]) < 0, b[0] if c[0] else a[0], c[2] < 0])]


def cases() -> Iterator[Case]:
    swizzles, memory = Source("swizzles"), Source("memory")
    rows = ints(small(1, 8 * 21)).reshape(21, 8)
    yield swizzles("named", 21, input=rows, out=out(ints(map(named, rows.tolist()))))

    data, masks = array(int16, small(2, 4 * 20)), noise(3, uint16, 8 * 19).reshape(19, 8)
    one, two = (out(array(int16, (data[4 * i + masks[i] % span] for i in range(19)))) for span in (4, 8))
    yield swizzles("shuffles", 19, input=data, masks=masks, one=one, two=two)

    rows = floats(small(4, 4 * 35)).reshape(35, 4)
    expected = floats(indexed(i, v) for i, v in enumerate(rows.tolist()))
    yield swizzles("indexed", 35, input=rows, out=out(expected), uniform=int32(1))

    rows = ints(small(5, 4 * 33, -3, 3)).reshape(33, 4)
    yield swizzles("selects", 31, input=rows, out=out(ints(map(selects, rows, rows[1:], rows[2:]))))

    data, reals = noise(6, uint8, 1 + 16 * 13), floats(small(7, 1 + 3 * 13))
    copy = array(uint8, [[UNTOUCHED] * 3, data[1:].reshape(13, 16)[:, ::-1]])
    triples = [reals[[3 * i + 3, 3 * i + 1, 3 * i + 2]] + reals[[i, i + 1, i]] for i in range(13)]
    yield memory("unaligned", 13, bytes=data, reals=reals, copy=out(copy),
                 triples=out(floats([UNTOUCHED] * 2 + triples)))

    rows = ints(small(8, 4 * 35)).reshape(35, 4)
    shared = ints(row[2::-1] * 2 if i & 1 else row[:3] for i, row in enumerate(rows)).reshape(5, 7, 3)
    yield memory("three", 35, 7, input=rows, out=out(ints(shared[:, ::-1] + 32)), shared=Local(7 * 16))

    values = small(9, 32)
    pairs = [[5, *values[i:i + 4]][2 * (i & 1) + (i >> 1 & 1):][:2] for i in range(29)]
    expected = array(int64, ([x, y if i % 3 else -1] for i, (x, y) in enumerate(pairs)))
    yield memory("staged", 29, input=array(int64, values), out=out(expected))
