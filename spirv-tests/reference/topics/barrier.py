"""Barriers. A group is a row of an array here, so each step happens for all its work-items at once."""

from collections.abc import Iterator
from math import prod

import numpy as np
from numpy import int32, int64, uint8, uint16
from numpy.lib.stride_tricks import sliding_window_view

from ..case import Buffer, Case, Local, Source, out
from ..numbers import Array, array, ints, next_multiple_of_4, noise, small, uints


def groups(count: int, size: int) -> Array:
    return ints(small(size, count * size)).reshape(count, size)


def collectives() -> Iterator[Case]:
    source = Source("collectives")
    for local, counts in (((1,), (19,)), ((3,), (23,)), ((100,), (3,)), ((1024,), (2,)), ((8, 8), (3, 2)),
                          ((3, 5, 2), (2, 1, 3)), ((1, 1, 7), (2, 3, 2))):
        sums = uints(sum((me * 7 + group) % 61 for me in range(prod(local))) for group in range(prod(counts)))
        size = tuple(a * b for a, b in zip(local, counts))
        case = source("reduce", size, local, sums=out(sums), scratch=Local(2 * prod(local)))
        yield case.but(variant="x".join(map(str, local)))
    for count, width in ((9, 5), (2, 131)):
        data = groups(count, width)
        case = source("scan", data.size, width, data=Buffer(data, ints(data.cumsum(axis=1))), scratch=Local(4 * width))
        yield case.but(variant=str(width))
    data = groups(3, 32)
    yield source("bitonic", 96, 32, data=Buffer(data, np.sort(data, axis=1)))


def settle(row: Array) -> tuple[Array, list[int]]:
    turns = 1
    while (np.roll(row, 1) > row + 20).any():
        row, turns = np.maximum(row, np.roll(row, 1) - 20), turns + 1
    return row, [turns] * len(row)


def control(count: int, width: int) -> Iterator[Case]:
    source, data, shared = Source("control"), groups(count, width), Local(4 * width)
    moved = [row if at == 2 else np.roll(row + 1000 if at & 1 else -row, 1 + at % 4) for at, row in enumerate(data)]
    yield source("by_group", data.size, width, data=Buffer(data, ints(moved)), shared=shared)

    settled, turns = zip(*map(settle, data))
    yield source("until_settled", data.size, width, data=Buffer(data, ints(settled)), turns=out(ints(turns)),
                 shared=shared)

    flat = data.ravel().tolist()
    few = [[first + sum(flat[i // width:][at:i % 5:3]) for at, first in enumerate((i, 2, 3))] for i in range(data.size)]
    theirs = np.roll(ints(row[0] for row in few).reshape(data.shape), 1, axis=1).ravel().tolist()
    kept = [(i << 33) + theirs[i] * 1000 + few[i][i % 3] + i % 5 + flat[i // width + i % 5] + (i if x > 0 else x)
            for i, x in enumerate(flat)]
    yield source("kept_across", data.size, width, input=data, out=out(array(int64, kept)), shared=shared)

    sums = np.zeros(count, int32)
    for column in data.T:
        sums += abs(column + sums % 2)
    yield source("broadcasts", data.size, width, input=data, out=out(sums.repeat(width)))


def pass_round(row: list[int]) -> list[int]:
    while True:
        shared = [next_multiple_of_4(value) for value in row]
        row = [shared[me ^ 1] // 4 for me in range(len(row))]
        if shared[0] >= 100000:
            return row


def nested() -> Iterator[Case]:
    data = uints(small(3, 66, 0)).reshape(3, 22)
    for kernel in ("inner_loop_first", "two_entries"):
        yield Source("nested")(kernel, 66, 22, data=Buffer(data, uints(map(pass_round, data.tolist()))), shared=Local(88))


def cases() -> Iterator[Case]:
    yield from collectives()
    yield from nested()
    for count, width in ((11, 6), (4, 37)):
        yield from (case.but(variant=str(width)) for case in control(count, width))
    picture = noise(1, uint8, 13 * 19).reshape(13, 19)
    sums = sliding_window_view(np.pad(picture, 1, "edge"), (3, 3)).sum(axis=(2, 3))
    yield Source("tiles")("box_sum", (24, 16), (8, 8), input=picture, out=out(array(uint16, sums)), width=int32(19),
                          height=int32(13))
