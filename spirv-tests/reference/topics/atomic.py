"""Atomics whose results do not depend on their order."""

from collections.abc import Iterator
from functools import reduce
from math import prod
from operator import and_, or_, xor

from numpy import int32, int64, uint64

from ..case import UNTOUCHED, Buffer, Case, Source, out
from ..numbers import Array, array, bits, floats, ints, noise, uints

START = [5, 5, 5, 5, 5, 5, -1, 5, -1, 1, 5]


def updated(data: Array) -> list[int]:
    values = [x for x in data.tolist() if x % 3]
    unsigned = [x % 2 ** bits(data.dtype.type) for x in values]
    return [5 + sum(values), 5 - sum(values), 5 + len(values), 5 - len(values), min(5, *values), max(5, *values),
            min(unsigned), max(5, *unsigned), reduce(and_, (x | 0x45 for x in values)),
            reduce(or_, (x & 0x1234 for x in values), 1), reduce(xor, values, 5)]


def cases() -> Iterator[Case]:
    classic, results, c11, n = Source("classic"), Source("results"), Source("c11"), 91
    for name, data in (("int", noise(1, int32, n)), ("long", noise(2, int64, n))):
        kind = data.dtype.type
        yield classic(f"global_{name}", n, 13, input=data, cells=Buffer(array(kind, START), array(kind, updated(data))))
    data = noise(3, int32, n).reshape(7, 13)
    yield classic("local_int", n, 13, input=data, out=Buffer(ints(START * 7), ints(map(updated, data))))

    yield results("tickets", n, 7, counter=out(uints([n, 4 * n]), fill=0), taken=out(ints([UNTOUCHED + 1] * n)))
    yield results("drained", n, 7, cells=out(ints([0] * 3), fill=1), real=out(floats([0]), fill=2),
                  total=out(ints([5 + 2 * sum(range(n))]), fill=0)).but(first=["exchanged"])
    products = uints(prod(2 * i + 1 for i in range(first, n, 2)) for first in (0, 1))
    wide = array(uint64, [sum(range(n)) << 30])
    yield results("retried", n, 7, products=out(products, fill=1), wide=out(wide, fill=0))
    yield results("work_queue", n, 13, done=out(ints([range(30)] * 7), fill=0), jobs=int32(30))

    yield c11("fetches", n, 13, cells=out(ints([sum(range(n - 13, n)), 6 - n])),
              wide=out(array(uint64, [-sum(range(n)) << 31]), fill=0),
              own=out(ints([-10, 100, -8][i % 3] for i in range(n))))
    yield c11("flags", n, 13, flags=ints([0] * 6), winners=out(ints([105]), fill=0))
    narrow, wide = noise(4, int32, n), noise(5, int64, 4)
    yield c11("loads", n, 13, narrow=Buffer(narrow, read_only=True), wide=Buffer(wide, read_only=True),
              out=out(array(int64, [x + int(wide[3]) for x in narrow.tolist()])))
