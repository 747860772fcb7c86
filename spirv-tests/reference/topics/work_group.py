"""Work-group functions. A group is a row of an array here."""

import math
from collections.abc import Iterator
from itertools import accumulate

from numpy import int32, int64

from ..case import Case, Source, out
from ..numbers import array, floats, ints, planes, small


def integers(group: list[int], speaker: int) -> list[list[int]]:
    unsigned = [x % 2**32 for x in group]
    return [[sum(group), min(group), max(unsigned), sum(group[:at + 1]), max(group[:at], default=-(2**31)),
             min(unsigned[:at], default=2**32 - 1), at, min(group) > -90, max(group) > 90, group[speaker]]
            for at in range(len(group))]


def halved(group: list[float]) -> list[float]:
    while max(group) > 8:
        group = [x / 2 + 1 for x in group]
    return list(accumulate(group[:-1], min, initial=math.inf))


def cases() -> Iterator[Case]:
    source = Source("functions")
    for width, height, count in ((1, 1, 9), (5, 3, 4), (41, 1, 2)):
        data = ints(small(width, width * height * count)).reshape(count, -1)
        rows = [row for group in data.tolist() for row in integers(group, height // 2 * width + width - 1)]
        case = source("integers", (width, height * count), (width, height), input=data, out=out(planes(int32, rows)))
        yield case.but(variant=f"{width}x{height}")

    data = floats(small(1, 55)).reshape(11, 5)
    wide = (array(int64, range(55)).reshape(11, 5) << 31).cumsum(axis=1)
    yield source("in_a_loop", 55, 5, input=data, reals=out(floats(map(halved, data.tolist()))), wide=out(wide))
