"""Ranges and the work-item functions."""

from collections.abc import Iterator, Sequence
from itertools import product

from numpy import int64

from ..case import UNTOUCHED, Case, Source, out
from ..numbers import array, signed, uints

Axes = tuple[int, ...]

RANGES: list[tuple[Axes, Axes, Axes]] = [
    ((1,), (1,), (0,)),
    ((69,), (23,), (5,)),
    ((15, 6), (5, 2), (0, 0)),
    ((2, 45), (1, 9), (7, 31)),
    ((6, 4, 9), (3, 2, 3), (10, 20, 30)),
    ((1, 1, 35), (1, 1, 7), (0, 3, 0)),
]
"""Global sizes, local sizes and offsets."""


def digits(axes: Sequence[int], beyond: int = 0) -> int:
    x, y, z = [*axes, beyond, beyond][:3]
    return x + 100 * y + 10000 * z


def points(size: Axes) -> list[Axes]:
    """Every position in a range, with x changing fastest."""
    return [point[::-1] for point in product(*map(range, size[::-1]))]


def shifted(point: Axes, offset: Axes) -> list[int]:
    return [a + b for a, b in zip(point, offset)]


def cases() -> Iterator[Case]:
    queries = Source("queries")
    for size, local, offset in RANGES:
        ids = [[digits(shifted(point, offset)), digits([p % n for p, n in zip(point, local)]),
                digits([p // n for p, n in zip(point, local)])] for point in points(size)]
        sizes = [len(size), digits(size, 1), digits(local, 1), digits([a // b for a, b in zip(size, local)], 1),
                 digits(offset)]
        case = queries("ids", size, local, ids=out(uints(ids)), sizes=out(uints(sizes)))
        yield case.but(offset=offset, variant="x".join(map(str, size)))

    for size, offset in (((1031,), (3,)), ((3, 67), (9, 1)), ((37, 5), (0, 0)), ((5, 3, 7), (1, 2, 3))):
        places = [shifted(point, offset) for point in points(size)]
        variant = "x".join(map(str, size))
        once = out(uints(UNTOUCHED + digits(place) for place in places))
        yield queries("once", size, out=once).but(offset=offset, variant=variant)
        if len(size) > 1:
            agreed = out(uints([*place, 0][place[0] % 3] + 1000 * [*size, 1][place[0] % 3] for place in places))
            yield queries("consistent", size, out=agreed).but(offset=offset, variant=variant)

    yield queries("once", (5, 0), out=out(uints([UNTOUCHED] * 5))).but(variant="empty")

    absent = uints([3, 4, 255, 2**31, 2**32 - 1, 7] * 4)
    yield Source("beyond")("beyond", (2, 2, 6), (2, 2, 3), dimensions=absent,
                           out=out(uints([1111, 0] * 24))).but(offset=(1, 2, 3))

    linear = uints(x % 3 + 3 * (y % 2) + 6 * (z % 5) + 5300 for x, y, z in points((6, 4, 5)))
    yield Source("linear")("linear", (6, 4, 5), (3, 2, 5), out=out(linear)).but(offset=(4, 1, 2))

    start = 2**31 - 11
    large = [[n, signed(n, 32), 5 * (n >= 2**31) + 2 * (n > 2**31 + 3)] for n in range(start, start + 29)]
    yield Source("large_ids")("large_ids", 29, out=out(array(int64, large))).but(offset=start)
