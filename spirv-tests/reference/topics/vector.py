"""Swizzles, shuffles and vectors in memory."""

from collections.abc import Iterator

import numpy as np
from numpy import int16, int32, int64, uint8, uint16

from ..case import UNTOUCHED, Buffer, Case, Local, Source, out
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


def components() -> Iterator[Case]:
    source = Source("components")
    start, items = ints(small(10, 4 * 9)), np.arange(4 * 9)
    rows = start.reshape(9, 4)
    yield source("indexed", 35, p=Buffer(start[:35], ints(start + items)[:35], untyped=True),
                 bytes=out(array(uint8, items[:35]), untyped=True))

    changed = ints([x + 200, y + 1, 3 * i + 2, w + 100] for i, (x, y, _, w) in enumerate(rows))
    shorts = array(int16, ([3 * i, 2 * y, -3 * i, 2 * w] for i, (_, y, _, w) in enumerate(rows)))
    yield source("named", 27, 3, p=Buffer(start, changed), shorts=Buffer(array(int16, start), shorts))

    summed = ints([27 * x + 5, y, 8 * z + 4, 8 * w + 4] for x, y, z, w in rows)
    yield source("summed", 36, p=Buffer(start, ints(start + 3 * items)), q=Buffer(start, summed), turns=int32(3))

    swapped = floats([first + 10 * group + k for k in range(3)] + [UNTOUCHED] for group in range(5) for first in (3, 0))
    yield source("spaces", 30, 6, out=out(swapped, untyped=True), flags=out(array(uint8, [1, UNTOUCHED + 2] * 5)))

    six = ints(range(1, 7))
    yield source("cut_short", 1, p=Buffer(six, ints([1, 2, 3, 4, 12, 11]), untyped=True),
                 bytes=Buffer(array(uint8, six), array(uint8, [1, 2, 3, 4, 3, 4]), untyped=True),
                 watched=Buffer(six, ints([1, 2, 3, 4, 5, 5]), untyped=True), one=int32(1))

    both = Buffer(start[:32], ints([z + 1000, y, z, w] for _, y, z, w in rows[:8]))
    kept = Buffer(start[:32], ints([x, y, i, w] for i, (x, y, _, w) in enumerate(rows[:8])))
    yield source("restored", 8, 4, p=both, same=both, q=kept)

    shifted = ints([i, *row[1:]] for i, row in enumerate([[-1] * 4, *rows[:8].tolist()]))
    yield source("shifted", 1, p=Buffer(start, shifted), count=int32(9))


def cases() -> Iterator[Case]:
    yield from components()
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
