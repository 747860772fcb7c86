"""Asynchronous copies."""

from collections.abc import Iterator

import numpy as np
from numpy import int16, int32, int64

from ..case import Case, Local, Source, out
from ..numbers import array, small


def cases() -> Iterator[Case]:
    source = Source("copies")
    for group, count in ((7, 17), (33, 5)):
        data = array(int16, small(1, 5 * count * 2)).reshape(5, count, 2)
        expected = out(array(int16, data[..., ::-1] + np.arange(count)[:, None]))
        yield source("there_and_back", 5 * group, group, input=data, out=expected, tile=Local(4 * count),
                     count=int32(count)).but(variant=str(group))
    short = source("there_and_back", 7, 7, input=data[0], out=data, tile=Local(24), count=int32(6))
    yield short.but(variant="past_the_end", expect={"fault": "out-of-bounds"})

    grid = array(int64, small(2, 9 * 7)).reshape(9, 7)
    yield source("columns", 63, 9, input=grid, out=out(grid[::-1].copy()))

    left, right = (array(int32, small(seed, 45)).reshape(5, 9) for seed in (3, 4))
    yield Source("events")("events", 45, 9, left=left, right=right, out=out(left[:, ::-1] * right))
