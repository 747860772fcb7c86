"""Address shapes, pointers and address spaces."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy import int8, int16, int32, int64, uint8, uint32

from ..case import UNTOUCHED, Buffer, Case, Local, Source, out
from ..numbers import array, floats, ints, noise, planes, signed, small, uints


def shapes() -> Iterator[Case]:
    source, n = Source("shapes"), 47
    data = array(int16, range(1000, 1000 + 7 * 141, 7))
    picks = [[i + 1, 3 * i, n - 1 - i, 100 - 2 * i, n, min(max(i - 5, 0), 40), (i + 30) % n, i ^ 1, i // 2, i | 2,
              {20: 21, 21: 20}.get(i, i), int(i == 33), data[i] & 63] for i in range(n)]
    yield source("loads", n, input=data, out=out(data[planes(int32, picks)]), step=int32(-2))

    strided = array(int64, ([UNTOUCHED, -i, UNTOUCHED] for i in range(n)))[:-1]
    backwards = array(uint8, (i if i % 4 != 1 else UNTOUCHED for i in reversed(range(n))))
    yield source("stores", n, strided=out(strided), reversed=out(backwards),
                 scattered=out(floats(np.argsort(np.arange(n) * 17 % n))), step=int32(3))

    picks = [[i, (i + 230) % 256, 128 + signed(i + 100, 8), i, i - 9 if 9 <= i < 18 else 0, 51 - i, 60 - i,
              255 * (i < 9)] for i in range(n)]
    yield source("wrapping", n, input=ints(range(256)), out=out(planes(int32, picks)), nearly=uint32(2**32 - 9),
                 huge=uint32(2**31))

    for width, height in ((5, 13), (1, 23), (19, 3)):
        table = small(1, width * height)
        grid = [[table[x * height + y] + 100 * table[y] + 10000 * table[x] + table[x + y] for x in range(width)]
                + [UNTOUCHED] * 2 for y in range(height)]
        case = source("rows", (width, height), input=ints(table), out=out(ints(grid)), pitch=int32(width + 2))
        yield case.but(variant=f"{width}x{height}")


def strides() -> Iterator[Case]:
    source, values, items = Source("strides"), small(7, 8 * 29), range(29)
    data = array(int16, values)
    sums = [sum(3 ** (3 - turn) * (values[i << turn] + values[3 + turn * i] + values[turn * i]) for turn in range(4))
            for i in items]
    yield source("growing", 29, input=data, out=out(ints(sums)), turns=int32(4))

    for mode in (0, 1):
        sums = [(1 + values[i + 2] if i % 7 == 3 else UNTOUCHED * (1 - mode) + values[i])
                + values[2 * i if mode else 90 - i] * 1000 + values[i * i % 61] for i in items]
        yield source("merged", 29, input=data, out=out(ints(sums)), mode=int32(mode)).but(variant=str(mode))

    stops = [next(at for at in range(i, 105, 5) if values[at] <= -40 or at >= 100) for i in items]
    yield source("abandoned", 29, input=data, out=out(ints(values[at + 1] * 1000 + at for at in stops)))

    for width, height in ((3, 1), (4, 5)):
        places = product(range(6), range(height), range(width))
        sums = [values[x] + 3 * values[group] + 9 * values[group % 3 * width + y] + 27 * values[at]
                for at, (group, y, x) in enumerate(places)]
        case = source("by_group", (3 * width, 2 * height), (width, height), input=data, out=out(ints(sums)))
        yield case.but(variant=f"{width}x{height}")


def pointers() -> Iterator[Case]:
    source, n = Source("pointers"), 52
    a, b = small(2, 72), small(3, 72)

    def advanced(i: int) -> int:
        end = i + 3 * (i % 7)
        return sum(a[i:end:3]) * 100 + max(at for at in range(end + 1) if at == 0 or a[at] <= 0)

    yield source("advanced", n, input=ints(a), out=out(ints(map(advanced, range(n)))))

    after, results = [list(a), list(b)], []
    for i in range(n):
        origin = int(i % 3 == 0)
        for _ in range(2 + (i & 1)):
            after[1 - origin][i] += 2 * after[origin][i]
            origin = 1 - origin
        results.append((after[0][i] if i & 4 else -1) * 2 + (origin == 0))
    yield source("selected", n, a=Buffer(ints(a), ints(after[0])), b=Buffer(ints(b), ints(after[1])),
                 out=out(ints(results)), flip=int32(2))

    sliced = ints((a if i & 1 else b)[i + i % 4] for i in range(n)).reshape(4, 13)
    yield source("in_memory", n, 13, a=ints(a), b=ints(b), out=out(ints(sliced[:, ::-1])))
    yield source("through_integers", n, 26, input=ints(a), out=out(ints(a[i ^ 1] * 1000 + 4 * i for i in range(n))),
                 shared=Local(104))
    yield source("out_and_back", n, input=ints(a), out=out(ints(a[:n])), far=int32(10**8))


def aliasing() -> Iterator[Case]:
    source, data = Source("aliasing"), ints(small(4, 41))
    both = Buffer(data, (data + 1) * 8 + data + 1)
    yield source("twice", 41, a=both, b=both)

    words = noise(5, uint32, 41)
    parts = (words + uint32(0x01020304)).view(uint8).reshape(41, 4)
    parts[:, 1] = [parts[i, i % 4] for i in range(41)]
    both = Buffer(words, parts.view(uint32).ravel(), untyped=True)
    yield source("as_bytes", 41, words=both, bytes=both, out=out(uints(parts.view(uint32))))

    narrow = [signed(9 * i, 8) if i % 3 else 1 for i in range(41)]
    yield source("forwarded", 41, narrow=out(array(int8, narrow)),
                 out=out(ints(signed(9 * i, 8) + 1000 * narrow[i] for i in range(41))))


def spaces() -> Iterator[Case]:
    squares = [k * k for k in range(11)]
    tables = [squares, list(b"irloom"), squares[5:]]
    rows = [[squares[i % 11] + 49000 - 7 * (i & 1 and i % 9 == 2), 1 if i & 1 else 2**40 + 1, tables[i % 3][i % 5]]
            for i in range(31)]
    yield Source("constants")("constants", 31, out=out(array(int64, rows)), uniform=int32(7))

    data = small(6, 44)
    bumped = [[data[i] + i, 1000 + i, 2001 + i][i % 3] + 10000 * (3001 + (i if i % 3 else 0)) for i in range(44)]
    after = ints(data[i] + (0 if i % 3 else i) for i in range(44))
    yield Source("generic")("mixed", 44, 11, data=Buffer(ints(data), after), out=out(ints(bumped)))
    yield Source("generic")("told_apart", 44, 11, data=ints(data),
                            out=out(ints([data[i], 200, 3000][i % 3] for i in range(44))))

    totals = [2 * (i + 10 * (i % 3 + 1)) for i in range(21)]
    reported = out(ints(100 * totals[20 - i] + (2 if i else 7) for i in range(21)))
    yield Source("program_scope")("report", 21, out=reported).but(first=["accumulate", "report", "accumulate"])

    places = [(i // 15, i % 15, i // 15 * 15) for i in range(75)]
    packed = [(base + 14 - me << 32) + (group << 24) + (base + me // 8 + me % 8 * 2 << 8) + 2 * (base + 14 - me)
              for group, me, base in places]
    yield Source("local")("side_by_side", 75, 15, out=out(array(int64, packed)), bytes=Local(15), pairs=Local(240))
    written = ints((base + me) * ((me + group) % 3 == 0) for group, me, base in places).reshape(5, 15)
    yield Source("local")("never_written", 75, 15, out=out(written[:, ::-1] + 1000 * written),
                          given=Local(60)).but(portable=False)


def cases() -> Iterator[Case]:
    for group in (shapes, strides, pointers, aliasing, spaces):
        yield from group()
