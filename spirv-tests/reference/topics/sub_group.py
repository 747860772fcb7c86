"""Sub-groups, which Spirloom documents as runs of 16 linear local ids, unless a kernel requires another size."""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import product
from operator import and_, xor

import numpy as np
from numpy import float32, int32, uint8, uint32

from ..case import UNTOUCHED, Buffer, Case, Image, Source, out
from ..numbers import ints, mask, next_multiple_of_4, noise, planes, signed, small, uints

SIZE = 16
GROUP, ITEMS = 37, 111
ALL = (1 << SIZE) - 1

Lanes = dict[int, int]
"""The values of a sub-group's active work-items, by their ids."""


def each(data: list[int], results: Callable[[Lanes, int], list[int]], branch: bool = False) -> list[list[int]]:
    """Every work-item's results. With `branch`, those whose value is a multiple of 3 take no part."""
    rows = []
    for group in range(0, len(data), GROUP):
        for first in range(group, group + GROUP, SIZE):
            values = data[first:min(first + SIZE, group + GROUP)]
            lanes = {lane: x for lane, x in enumerate(values) if x % 3 or not branch}
            rows += [results(lanes, lane) if lane in lanes else [] for lane in range(len(values))]
    return [row or [UNTOUCHED] * max(map(len, rows)) for row in rows]


def before(lanes: Lanes, me: int) -> list[int]:
    return [x for lane, x in lanes.items() if lane < me]


def integers(lanes: Lanes, me: int) -> list[int]:
    xs = list(lanes.values())
    return [sum(xs), min(xs), max(x % 2**32 for x in xs), sum(xs[:me + 1]), max(xs[:me], default=-(2**31)), me,
            min(xs) > -90, max(xs) > 90, xs[-1]]


def ballots(lanes: Lanes, me: int) -> list[int]:
    votes = [lanes.get(lane, 0) > 0 for lane in range(SIZE)]
    against = [lane for lane in range(SIZE) if not votes[lane]]
    masks = [1 << me, ALL << me & ALL, ALL << me + 1 & ALL, (2 << me) - 1, (1 << me) - 1]
    return [mask(votes), me == min(lanes), lanes[min(lanes)], 1, max(lanes.values()) > 90,
            len({math.trunc(x / 90) for x in lanes.values()}) == 1, votes[me], votes[2], len(against),
            sum(votes[:me + 1]), sum(votes[:me]), against[0], against[-1], *masks]


def arithmetic(lanes: Lanes, me: int) -> list[int]:
    xs, earlier = list(lanes.values()), before(lanes, me)
    return [signed(sum(xs), 8), math.prod(earlier), min(earlier, default=127), reduce(and_, earlier, 0xffff),
            reduce(xor, earlier, lanes[me]), sum(x > 0 for x in xs) % 2, max(xs),
            sum(x for lane, x in lanes.items() if lane // 4 == me // 4)]


def shuffles(lanes: Lanes, me: int) -> list[int]:
    sources = [lanes[me] & 31, me ^ 5, me - 2, me + 3, 1, (me + 3) % SIZE, me // 4 * 4 + (me + 1) % 4]
    return [lanes.get(lane, 0) for lane in sources]


def stragglers(lanes: Lanes, me: int) -> list[int]:
    return [1000 * sum(x & 3 > turn for turn in range(lanes[me] & 3) for x in lanes.values()) + len(lanes)]


def inner_loop_first(lanes: Lanes, me: int) -> list[int]:
    values, total = list(lanes.values()), 0
    while total < 1000000:
        values = [next_multiple_of_4(value) for value in values]
        total = sum(values) % 2**32
        values = [value // 4 + total % 7 for value in values]
    return [values[me]]


def ids(size: tuple[int, int, int], local: tuple[int, int, int], offset: tuple[int, int, int]) -> Iterator[list[int]]:
    items = math.prod(local)
    for z, y, x in product(*map(range, reversed(size))):
        group, lane = divmod(x % local[0] + local[0] * (y % local[1] + local[1] * (z % local[2])), SIZE)
        place = x + offset[0] + 100 * (y + offset[1]) + 10000 * (z + offset[2])
        yield [group, lane, min(SIZE, items - group * SIZE), SIZE, *[math.ceil(items / SIZE)] * 2, place]


def intel(block: list[int]) -> list[int]:
    low, high = block[:SIZE], block[SIZE:]
    return [*(low[x % SIZE] for x in high), *(high[me ^ 6] for me in range(SIZE)), *block[5:][:SIZE],
            *block[SIZE - 5:][:SIZE]]


def image_blocks(order: str, width: int, corners: list[tuple[int, int]]) -> Iterator[Case]:
    """Reads repeat the pixels at the edges, and writes beyond them are dropped."""
    source, depth, height, items = Source("image_blocks"), len(order), 5, SIZE * len(corners)
    pixels = noise(8, uint8, height * width * depth).reshape(height, width, depth)
    margin = 4 * SIZE
    framed = np.pad(pixels, ((margin,), (margin,), (0,)), "edge").reshape(height + 2 * margin, -1)
    read = [framed[margin + y:, margin * depth + x + 4 * lane:][:4, :4].copy().view("<u4")
            for x, y in corners for lane in range(SIZE)]
    yield source("reads", items, SIZE, image=Image(Buffer(pixels), "uint8", order), at=ints(corners),
                 out=out(uints(read))).but(variant=order)

    aligned, data = [(x // 4 * 4, y) for x, y in corners], noise(9, uint32, 2 * items).reshape(-1, SIZE, 2)
    rows = pixels.reshape(height, -1).copy()
    for (x, y), block in zip(aligned, data):
        for row in range(2):
            for at, byte in enumerate(block[:, row].astype("<u4").tobytes(), x):
                if 0 <= y + row < height and 0 <= at < width * depth:
                    rows[y + row, at] = byte
    written = Image(Buffer(pixels, rows.reshape(pixels.shape)), "uint8", order)
    yield source("writes", items, SIZE, image=written, at=ints(aligned), input=data).but(variant=order)


def sized(size: int, data: list[int]) -> Iterator[list[int]]:
    """The results of `lanes` in sizes.cl, for one work-group."""
    def words(bits: int) -> list[int]:
        return [bits % 2**32, bits >> 32]

    for item, x in enumerate(data):
        group, me = divmod(item, size)
        values = data[group * size:][:size]
        row = [me + 100 * len(values) + 10000 * group + 1000000 * math.ceil(len(data) / size), sum(values[:me + 1]),
               values[-1]]
        lanes = {lane: value for lane, value in enumerate(values) if value % 3}
        votes = [lanes.get(lane, 0) > 0 for lane in range(size)]
        rest = [*words(mask(votes)), *words(mask([lane > me for lane in range(size)])), *words(2**me - 1),
                votes.count(False) + 100 * sum(votes[:me + 1]), 101 * me,
                votes[me] + 2 * votes[-2] + 4 * (me == min(lanes, default=0)), sum(lanes.values()),
                sum(value for lane, value in lanes.items() if lane // 8 == me // 8),
                *(lanes.get(lane, 0) for lane in (me ^ size // 2, me + 5, (me + 3) % size))]
        yield row + (rest if x % 3 else [UNTOUCHED] * len(rest))


def sizes() -> Iterator[Case]:
    source, items = Source("sizes"), 75
    data = small(3, items)
    for size in (8, 32, 64):
        yield source(f"lanes_{size}", items, items, input=ints(data), out=out(planes(int32, sized(size, data))))
    for size in (1, 8, 64):
        groups = [list(range(items))[first:first + size] for first in range(0, items, size)]
        turned = [1000 * len(group) + item for group in groups for item in [*group[1:], group[0]]]
        yield source(f"relay_{size}", 2 * items, items, out=out(ints(2 * turned)))


def all_cases() -> Iterator[Case]:
    source, data = Source("uniform"), small(5, ITEMS)
    for size, local in (((10, 6, 3), (5, 3, 3)), ((3, 1, 1), (1, 1, 1))):
        case = source("ids", size, local, out=out(planes(int32, ids(size, local, (7, 1, 2)))))
        yield case.but(offset=(7, 1, 2), variant="x".join(map(str, local)))
    yield source("integers", ITEMS, GROUP, input=ints(data), out=out(planes(int32, each(data, integers))))

    reals = noise(6, float32, ITEMS, (-9, 9)).reshape(-1, GROUP)
    scans = [row[first:first + SIZE].cumsum() for row in reals for first in range(0, GROUP, SIZE)]
    totals = reals.cumsum(axis=1)[:, -1].repeat(GROUP)
    yield source("sums", ITEMS, GROUP, input=reals, out=out(np.concatenate([*scans, totals])))

    passed = each(list(range(ITEMS)), lambda lanes, me: [lanes[(me + lanes[0] % GROUP // SIZE + 1) % len(lanes)]])
    yield source("relay", ITEMS, GROUP, out=out(ints(passed)))
    tickets = ints(100 * (2 - i % GROUP // SIZE) + i % GROUP for i in range(ITEMS))
    yield source("last_goes_first", ITEMS, GROUP, out=out(tickets))
    fault = {"fault": "out-of-bounds", "work_item": [8, 3, 0]}
    yield source("stray", (10, 7), (5, 7), out=ints([0])).but(expect=fault)

    for results in (ballots, arithmetic, shuffles, stragglers):
        expected = planes(int32, each(data, results, branch=results is not stragglers))
        yield Source("divergent")(results.__name__, ITEMS, GROUP, input=ints(data), out=out(expected))

    starts = small(4, ITEMS, 0)
    yield Source("nested")("inner_loop_first", ITEMS, GROUP, input=uints(starts), out=out(uints(each(starts, inner_loop_first))))

    blocks = uints(small(7, 128, 0)).reshape(-1, 2 * SIZE)
    yield Source("intel")("intel", 64, 32, input=blocks, out=out(uints(map(intel, blocks.tolist()))))
    for order, width in (("rgba", 19), ("r", 75)):
        yield from image_blocks(order, width, [(5, 1), (-10, -1), (31, 4)])
    yield from sizes()
    yield Case("other_size", kernel="", size=0, args={}, expect={"build_error": "requires sub-groups of 24"})


def cases() -> Iterator[Case]:
    return (case.but(portable=False) for case in all_cases())
