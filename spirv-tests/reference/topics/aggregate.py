"""Structs, unions and arrays. Field offsets are stated here from OpenCL C's alignment rules."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import float32, int8, int16, int64, uint8, uint32

from ..case import UNTOUCHED, Buffer, Case, Source, Value, out, raw
from ..numbers import Array, array, ints, noise, small


def records(count: int, size: int, **fields: tuple[str, int]) -> Array:
    """Structs with seeded fields, each given as a NumPy type and an offset."""
    formats, offsets = zip(*fields.values())
    layout: Any = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size}
    data = np.zeros(count, layout)
    for seed, name in enumerate(fields):
        data[name] = np.reshape(small(seed, data[name].size), data[name].shape)
    return data


def clone(data: Array) -> Array:
    """A copy that keeps the padding, which NumPy's own leaves unset."""
    return raw(data).copy().view(data.dtype)


def untyped(initial: Array, expected: Array | None = None) -> Buffer:
    return Buffer(raw(initial), None if expected is None else raw(expected), untyped=True)


def layout() -> Iterator[Case]:
    source = Source("layout")
    before = records(13, 40, tag=("i1", 0), wide=("i8", 8), few=("3i2", 16), pair=("2i4", 24), low=("u1", 32),
                     real=("f4", 36))
    before["wide"] <<= 31
    sums = ints(int(it["tag"]) + (int(it["wide"]) >> 32) + it["few"][i % 3] + it["pair"][1] + it["low"]
                + int(it["real"]) for i, it in enumerate(before))
    after = clone(before)
    after["few"][:, 1], after["low"] = 40, before["tag"]
    yield source("padded", 13, records=untyped(before, after), sums=out(sums))

    before = records(19, 15, tag=("i1", 0), word=("i4", 1), rest=("i2", 5), wide=("i8", 7))
    after = clone(before)
    after["word"] += after["rest"]
    after["wide"] ^= after["tag"]
    yield source("packed", 19, input=untyped(before), out=out(raw(after[::-1]), untyped=True))

    words = noise(1, uint32, 27)
    parts = words.copy().view(uint8).reshape(27, 4)
    parts[:, 1] = parts[:, 3]
    for i in range(1, 27, 2):
        parts[i, 2:] = parts[i, i // 2 % 4], 0
    mixed = parts.ravel().view(uint32) ^ parts[:, 0].astype(float32).view(uint32)
    yield source("punned", 27, input=words, out=out(mixed))


def initialised(i: int) -> int:
    primes = [2, 3, 5, 7, 11, 13]
    return 1100 + sum(primes[i % 6] + primes[turn] + 1000 * ((i + turn) % 6 == turn) for turn in range(i % 4 + 1))


def copies() -> Iterator[Case]:
    source = Source("copies")
    settings = records(1, 40, bias=("i1", 0), table=("5i4", 4), scale=("2i2", 24), wide=("i8", 32))
    settings["wide"] <<= 33
    bias, table, scale, wide = settings[0].item()
    results = [(int(table[i // 2 % 5]) + i * (i % 5 == i // 2 % 5)) * int(scale[1]) + (-5 if i & 2 else bias)
               + wide + 300 for i in range(43)]
    yield source("by_value", 43, before=int8(-5), settings=Value(settings), after=Value(array(int16, [1, 2, 300])),
                 out=out(array(int64, results)))

    both = records(28, 16, key=("i4", 0), payload=("6i2", 4))
    before, fallback = both[:27], both[27:]
    after = clone(before.reshape(3, 9)[:, ::-1])
    after[after["key"] < 0] = fallback
    for i in range(27):
        after["key"][i] = after["payload"][i, i % 6]
        after["payload"][i, i % 6] *= 2
    yield source("through_spaces", 27, 9, input=untyped(before), fallback=untyped(fallback),
                 out=out(raw(after), untyped=True))

    yield source("initialised", 67, out=out(ints(map(initialised, range(67)))))
    filled = [0xAB if k < i * 3 & 7 else UNTOUCHED for i in range(29) for k in range(8)]
    yield source("filled", 29, out=out(array(uint8, filled)))


def cases() -> Iterator[Case]:
    yield from layout()
    yield from copies()
    rows = ints(small(1, 4 * 23)).reshape(23, 4)
    changed, kept = (ints(row[order] if row[0] > 0 else [3, 0, 0, 0] for row in rows)
                     for order in ([3, 1, 0, 3], [0, 1, 2, 3]))
    yield Source("values")("values", 23, input=Buffer(rows, untyped=True), out=out(changed, untyped=True),
                           copy=out(kept, untyped=True))
