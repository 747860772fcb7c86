"""Vulkan compute shaders: their blocks, constants and variables, and what their invocations do together."""

import math
import operator
from collections.abc import Iterator
from functools import reduce
from itertools import product

import numpy as np
from numpy import float16, float32, float64, int8, int16, int64, uint8, uint16, uint32

from ..case import UNTOUCHED, Address, Buffer, Case, Image, Sampler, Value, block, out, shader
from ..layout import FLOAT, Matrix, Repeated, Type, Vector, laid_out
from ..numbers import Array, array, floats, ints, mask, noise, quotient, remainder, signed, small, uints, wrap

SUB_GROUP = 16


def written(kind: Type, layout: str, values: object) -> Buffer:
    return out(laid_out(kind, layout, values), untyped=True)


def layouts() -> Iterator[Case]:
    record = (FLOAT, Vector(3), FLOAT, Repeated(FLOAT, 3), Repeated((Vector(2), FLOAT), 2), Repeated(Vector(3), 2))
    headed, wide = (FLOAT, Repeated(record, 5)), np.arange(100, 200).reshape(5, 20)
    middle = wide.copy()
    for i in range(5):
        middle[i, 5 + i % 3] *= 3
    tight = middle.copy()
    for i in range(5):
        tight[i, 9 + 3 * (i % 2)] = wide[4 - i, 14 + 3 * (i % 2) + i % 3]
    yield shader("layouts", 1, wide=block(laid_out(headed, "std140", [3, wide])),
                 middle=written(headed, "std430", [UNTOUCHED, middle]),
                 tight=written(Repeated(record, 5), "scalar", tight))

    members = (Repeated(Matrix(2, 3), 3), Repeated(Matrix(2, 3, True), 3), Repeated((Matrix(3, 2, True),), 3))
    columns, rows = np.arange(100, 136).reshape(2, 3, 2, 3)
    boxed = np.arange(200, 218).reshape(3, 3, 2)
    added, last_rows, last_boxed = columns.copy(), rows.copy(), boxed.copy()
    for i in range(3):
        added[i, i % 2] += rows[2 - i, 1]
        last_rows[i, 1, i] = rows[i, i % 2, 2 - i]
        last_boxed[i, i, 1] = columns[1, i % 2, 2]
    yield shader("matrix_layouts", 1, wide=block(laid_out(members, "std140", [columns, rows, boxed])),
                 middle=written(members, "std430", [rows, added, boxed]),
                 tight=written(members, "scalar", [added, last_rows, last_boxed]))


def bindings() -> Iterator[Case]:
    # The last triple lacks its padding, so it does not count.
    plain, headed = range(31), range(1000, 1000 + 4 + 4 * 3 + 3)
    sums = uints(value + headed[0] + headed[4 + 4 * (value % 3) + 2] for value in plain)
    yield shader("lengths", 2, plain=Buffer(uints(plain), sums), headed=block(uints(headed)),
                 lengths=out(ints([31, 3, 4, UNTOUCHED])))

    lists, scales = [small(1, 1), small(2, 4), small(3, 22)], [3, -5]
    results = [lists[i % 3][-1] * scales[i // 11] + lists[2][i] for i in range(22)]
    yield shader("buffer_arrays", 2, **{f"list{k}": ints(lists[k]) for k in range(3)},
                 **{f"scale{k}": block(ints([scales[k]])) for k in range(2)},
                 even=out(ints(results[::2])), odd=out(ints(results[1::2])))

    before = noise(4, uint32, 4 * 18).reshape(18, 4)
    after = before.copy()
    after.view(uint8)[:, 5] = range(18)
    after[:, 3] = before[:, 1] ^ after[:, 1]
    yield shader("aliases", 2, words=block(before, after), sums=out(after[:, 3] + after[:, 0]))

    nodes = [ints([0, 0, *small(seed, 14, 0, 9)]) for seed in (5, 6, 7)]
    head = Buffer(nodes[0], addresses={0: Buffer(nodes[1], addresses={0: Buffer(nodes[2])})})
    digits = (100 * nodes[0] + 10 * nodes[1] + nodes[2])[2:]
    yield shader("addresses", 2, head=Address(head), results=Address(out(ints([UNTOUCHED, digits]))))
    # Here every buffer is an argument, which is all that a board can reach.
    last, digits = block(nodes[1]), (10 * nodes[0] + nodes[1])[2:9] - nodes[1][2]
    yield shader("linked", 1, head=Buffer(nodes[0], untyped=True, addresses={0: last}), last=last,
                 results=out(ints([UNTOUCHED, digits])))

    yield shader("undecorated", 1, first=ints([3]), second=out(ints([3])))
    yield shader("shared_pointer", 1, results=out(ints([1, 4, 9])))

    even, odd = small(8, 6), small(9, 6)
    pairs = ((sum(chosen[:i + 1]) * (i + 1), chosen[i]) for i, chosen in enumerate(3 * [even, odd]))
    yield shader("pointers", 1, even=ints(even), odd=ints(odd), sums=out(ints(pairs)))


def constants() -> Iterator[Case]:
    yield shader("two_pushed", 1, result=out(ints([7])), pushed=np.int32(7))

    turn, shift, weights = np.array([[1, 2], [-3, 5]]), [0.5, -8], [10, 20, 30]
    turned = [[i, weights[i % 3]] @ turn + shift + turn[i % 2, 0] if i < 11 else 2 * [UNTOUCHED] for i in range(12)]
    yield shader("push_constants", 2, results=out(floats(turned)), count=uint32(11), shift=Value(floats(shift)),
                 turn=Value(floats(turn)), weights=Value(floats(weights)))

    def specialised(width: int, terms: int, scale: float, negate: bool) -> Case:
        group, ends = 2 * width, (terms % 4, -terms if negate else 2 * terms)
        results = [scale * (((me + me % (terms + 1)) % group) ** 2 + ends[me & 1]) for me in range(group)]
        return shader("constants", 2, results=out(floats(2 * results)))

    yield specialised(4, 3, 0.5, False)
    yield specialised(9, 6, -1.25, True).but(variant="given", constants={0: 9, 1: 6, 2: -1.25, 7: True})

    ids = ((x % 3 + 10 * (y % 2) + 100 * (z % 2), x // 3 + 10 * (y // 2) + 100 * (z // 2), 466,
            x % 3 + 3 * (y % 2) + 6 * (z % 2)) for z, y, x in product(range(4), range(6), range(6)))
    yield shader("ids", (6, 6, 4), results=out(uints(ids))).but(in_groups=False, constants={4: 2})


def first_factor(n: int) -> int:
    return next((k for k in range(2, math.isqrt(n) + 1) if n % k == 0), n)


def controlled(n: int) -> int:
    if n % 11 == 0:
        return n
    total = 0
    while n > 0:
        if n % 5 == 1:
            n //= 2
            continue
        total = {0: 2 * (total + 7), 3: 2 * total}.get(n % 5, total + first_factor(n))
        if total > 500 or (n > 50 and first_factor(n) == n):
            break
        n -= 9
    return total


def invocations() -> Iterator[Case]:
    values = [[(2, 3, 5, 7, 11)[(i + k) % 5] * (k + 1) for k in range(i % 6 + 1)] for i in range(20)]
    widths = [[max(seen[:k + 1]) - min(seen[:k + 1]) for k in range(len(seen))] for seen in values]
    results = ((mine[-1], 100 + len(mine), [-1, *mine[i % 4::4]][-1], max(values[i // 10 * 10 + (i + 1) % 10]))
               for i, mine in enumerate(widths))
    yield shader("variables", 2, results=out(ints(results)))

    starts = small(10, 46, 1, 300)
    yield shader("control", 2, values=Buffer(ints(starts), ints(map(controlled, starts))))

    triples, shorts, longs = noise(11, int8, 4 * 26).reshape(26, 4), noise(12, uint16, 26), noise(13, int64, 26)
    shifted, wide = triples.copy(), -0x1_2345_6789
    shifted[:, :3] = abs(triples[:, [2, 0, 1]] + int8(-100)) >> 2
    new_longs = array(int64, (quotient(max(wrap(long * wide, int64), x), 7) + (long > 0) - (long < 0)
                              for long, x in zip(longs.tolist(), triples[:, 0].tolist())))
    new_shorts = np.minimum(shorts * uint16(1001), triples.view(uint16)[:, 0]) + triples[:, 2].astype(uint16)
    yield shader("widths", 2, bytes=Buffer(triples, shifted), shorts=Buffer(shorts, new_shorts),
                 longs=Buffer(longs, new_longs), small=block(array(int8, [2, -100, 0, 0])), narrow=uint16(1001),
                 wide=int64(wide))

    lines = "0: 0 fa 1.50 (1.500000, 1.000000)\n2: -2 fc -0.25 (-0.250000, 1.000000)\n"
    yield shader("printing", 1, values=floats([1.5, 9, -0.25])).but(expect={"printf": lines})


def cooperation() -> Iterator[Case]:
    values = small(14, 57)
    words, by_group = uints(values).tolist(), np.reshape(values, (3, 19)).sum(axis=1)
    totals = [sum(values), min(values), max(values), math.prod(value | 1 for value in values), by_group]
    bits = [reduce(operator.and_, (word | 0xf0 for word in words)), reduce(operator.or_, words) & 0xf0f,
            reduce(operator.xor, words), max(words), 5]
    yield shader("atomics", 3, values=ints(values), signed=block(ints([0, 0, 0, 1, 0, 0, 0]), ints(totals)),
                 unsigned=block(uints([-1, 0, 0, 0, 0]), uints(bits)),
                 long=block(array(int64, [0, 0]), array(int64, [sum(values) << 30, min(values) << 33])))
    yield shader("float_atomics", 3, values=floats(values),
                 single=block(floats(7 * [0]), floats([*totals[:3], 2.5, by_group])),
                 double=block(array(float64, [0]), array(float64, [sum(values) * (2**32 + 1)])))

    rows = ints(small(15, 74)).reshape(2, 37)
    scanned = rows.cumsum(axis=1, dtype=rows.dtype)
    yield shader("barriers", 2, values=Buffer(rows, scanned), mirrored=out(scanned[:, ::-1]))

    rows = ints(small(16, 60)).reshape(5, 12)
    yield shader("memory_model", 5, values=rows, sums=block(ints(7 * [0]), ints([5, rows.sum(), rows.sum(axis=1)])))

    staged = [[*range(first, first + 8), *(me * me for me in range(8))] for first in (0, 8)]
    overlaid = (100 * mine[2 + 2 * (me % 7)] + mine[3 + 2 * (me % 7)] for mine in staged for me in range(8))
    yield shader("shared_blocks", 2, results=out(uints(overlaid)))

    for mistake, variant in enumerate(("none", "shared", "buffer", "between_groups")):
        case = shader("races", 2, values=ints(40 * [1]), results=out(ints(40 * [1])))
        yield case.but(variant=variant, constants={0: mistake})


def in_sub_group(xs: list[int], me: int, index: int) -> list[int]:
    size, x, quad = len(xs), xs[me], me & ~3
    odd, negative = ([k for k in range(size) if test(xs[k])] for test in (lambda x: x & 1, lambda x: x < 0))
    divergent = [me == negative[0], xs[negative[0]], sum(xs[k] for k in negative if k <= me),
                 mask(x < 0 for x in xs)] if x < 0 else 4 * [UNTOUCHED]
    return [size + 100 * (32 // size) + 10000 * index, (1 << me) - 1 ^ 1 << me + 16, sum(xs), max(xs[:me + 1]),
            sum(xs[:me]), min(xs[quad:quad + 4]), sum(x > 0 for x in xs) % 2, mask([min(xs) > -90, max(xs) > 90, True]),
            xs[3], xs[me * 3 % size], xs[me ^ 5], [*xs, 0][me + 1], [0, 0, *xs][me], xs[quad + 2],
            xs[me ^ 1] + 2 * xs[me ^ 2] + 4 * xs[me ^ 3], mask(x & 1 for x in xs),
            len(odd) + 100 * sum(k < me for k in odd), odd[0] + 100 * odd[-1], mask([me in odd, 1 in odd]), xs[me ^ 1],
            *divergent]


def sub_groups() -> Iterator[Case]:
    rows = ints(small(17, 64)).reshape(-1, SUB_GROUP)
    results = (in_sub_group(xs, me, index % (32 // SUB_GROUP))
               for index, xs in enumerate(rows.tolist()) for me in range(SUB_GROUP))
    yield shader("sub_groups", 2, values=rows, results=out(ints(results)))

    turns = ints(small(32, 32, 0, 4)).reshape(-1, SUB_GROUP)
    ballots = ([mask(row == turn), 2**SUB_GROUP - 1] for row in turns for turn in row)
    yield shader("leaving", 1, turns=turns, results=out(uints(ballots)))

    pairs = uints(small(18, 128, 0, 99)).reshape(-1, SUB_GROUP, 2)
    xs, ys = pairs[..., 0], pairs[..., 1]
    kept = (xs < 30).reshape(2, 32).sum(axis=1).repeat(32).reshape(xs.shape)
    quads = np.stack(np.broadcast_arrays(kept, ys.cumsum(axis=1) - ys, xs[:, 2:3], ys.max(axis=1)[:, None]), axis=2)
    output = out(uints([UNTOUCHED, (xs * ys).max(), UNTOUCHED, UNTOUCHED, quads]))
    yield shader("waves", 2, input=pairs, output=output).but(constants={3: 30})


def leaving_and_waiting() -> Iterator[Case]:
    keys = ints(small(25, 2 * SUB_GROUP, 0, 4)).reshape(-1, SUB_GROUP)
    places = ([row[:me].count(key), row.count(key)] for row in keys.tolist() for me, key in enumerate(row))
    yield shader("serving", 2, keys=keys, results=out(ints(places)))

    yield shader("polling", 1, bound=out(ints([1, 4]), fill=0),
                 texels=Image(out(ints([3]).reshape(1, 1), fill=0), "sint32", "r"), pointed=out(ints([2]), fill=0))
    yield shader("polling_in_model", 1, bound=out(ints([1, 2]), fill=0))


def images() -> Iterator[Case]:
    picture, volume = noise(19, uint8, 120).reshape(6, 5, 4), array(int16, small(20, 120)).reshape(2, 3, 5, 4)
    turned = picture[::-1, ::-1].astype(float32)
    layers = np.stack([turned[..., :2], np.full((6, 5, 2), UNTOUCHED, float32), turned[..., 2:]])
    counts = uints(np.bincount(picture[..., 0].ravel() % 7, minlength=7)).reshape(7, 1)
    yield shader("storage_images", (1, 2), picture=Image(Buffer(picture), "unorm8", "rgba"),
                 layers=Image(out(layers), "float", "rg"),
                 volume=Image(Buffer(volume, volume[..., ::-1] - array(int16, [5, 3, 2, 2])), "sint16", "rgba"),
                 counts=Image(out(counts, fill=0), "uint32", "r"))

    halves, texels = array(float16, small(21, 8, 0, 99)).reshape(4, 2), noise(22, uint8, 36, (0, 99)).reshape(9, 4)
    added = array(uint8, (texels[i] + [*halves[i % 4], 0, 1] + 9 for i in range(9))).reshape(9, 4)
    yield shader("texel_buffers", 1, halves=Image(Buffer(halves), "half", "rg"),
                 bytes=Image(Buffer(texels, added), "uint8", "rgba"))

    def grey(pixels: Array) -> Image:
        return Image(Buffer(pixels[..., None]), "float", "r")

    first, second = (floats(small(seed, 16)).reshape(4, 4) for seed in (23, 24))
    edged, linear = np.pad(first, (0, 1), "edge"), Sampler(True, "clamp-to-edge", "linear")
    across = (edged[:, :-1] + edged[:, 1:]) / 2
    samples = [0.75 * across[:-1] + 0.25 * across[1:], np.roll(second, (5, -2), (0, 1)), first.T,
               np.roll(second, (-2, 1), (0, 1)), np.ones((4, 4))]
    yield shader("sampling", 1, combined=grey(first), its_sampler=linear, separate=grey(second),
                 repeating=Sampler(True, "repeat", "nearest"), results=out(floats(np.stack(samples, axis=2))))

    # For each face: the axis that picks it, and those along its columns and rows. Each is 1 more than its index.
    faces, cube = [(1, -3, -2), (-1, 3, -2), (2, 1, 3), (-2, 1, -3), (3, 1, -2), (-3, -1, -2)], floats(range(24))
    directions = np.zeros((24, 4))
    for direction, (axes, t, s) in zip(directions, product(faces, (-1, 1), (-1, 1))):
        direction[np.abs(axes) - 1] = np.sign(axes) * [3, s, t]
    looked_up = ([first[y + 1, x], first[y + 1, x + 1], first[y, x + 1], first[y, x], i, 10 * i - 99 <= second[y, x],
                  cube[4 * min(i // 2, 5) + 1], 0] for i in range(24) for y, x in [(i // 3 % 3, i % 3)])
    nearest = Sampler(True, "clamp-to-edge", "nearest")
    yield shader("lookups", 1, directions=floats(directions), nearest=nearest, plain=grey(first), depths=grey(second),
                 cube=grey(cube.reshape(6, 2, 2)), layers=grey(cube.reshape(6, 2, 2)), results=out(floats(looked_up)))

    halved = np.stack([first.reshape(2, 2, 2, 2).mean(axis=(1, 3)), first[:1:-1, :1:-1]], axis=2)
    yield shader("textures", 1, picture=grey(first), smoothly=linear, halved=Image(out(halved), "float", "rg"))


def defined(a: int, b: int) -> list[int]:
    total, calls = 0, 3
    for k in range((b & 7) + 1):
        if (a + k) % 2 == 0:
            total, calls = total + k * calls, calls + 1
        total -= (a + k) % 4 == 3
    word, rest = a % 2**32, remainder(a, 100)
    return [quotient(a, b) if b else a, remainder(a, b) if b else 0, 32 - word.bit_length(),
            (word & -word).bit_length() - 1 if a else 32, max(b, ~b).bit_length() - 1, a >> 28,
            sum(signed(a >> k, 8) * signed(b >> k, 8) for k in range(0, 32, 8)), 3 * a + b * b, total,
            remainder(rest, 8) + 100 * quotient(rest, 8)]


def other_languages() -> Iterator[Case]:
    particles, world = Repeated((Vector(3), FLOAT, Vector(2)), 13), (Matrix(3, 3), Matrix(2, 2), FLOAT)
    before = np.reshape(small(25, 78), (13, 6))
    turn, skew = np.reshape(small(26, 9), (3, 3)), np.reshape(small(27, 4), (2, 2))
    speed, heavier = before[:, 4:] @ skew, before.copy()
    moved = np.hstack([before[:, :3] @ turn + np.pad(speed / 4, ((0, 0), (0, 1))), before[:, 3:4], speed])
    heavier[:5, 3] *= 5
    start, settings = laid_out(particles, "std430", before), block(laid_out(world, "std430", [turn, skew, 0.25]))
    yield shader("particles", 2, particles=block(start, laid_out(particles, "std430", moved)),
                 world=settings).but(kernel="advance")
    yield shader("particles", 5, particles=block(start, laid_out(particles, "std430", heavier))).but(kernel="weigh")

    words = noise(28, uint32, 48).reshape(3, 16)
    octets = (words ^ words[:, :1]).ravel().view(uint8)
    yield shader("tally", 3, words=words, bins=out(uints([np.bincount(octets % 8), octets[::4].sum()]), fill=0))

    pairs = [(7, 0), (-2**31, -1), (0, 5), (-77, 10), (77, -10), *noise(29, np.int32, 18).reshape(9, 2).tolist()]
    yield shader("defined", 2, pairs=ints(pairs), results=out(ints(defined(a, b) for a, b in pairs)))

    shapes, mix, weights = np.reshape(small(30, 44, 1, 9), (11, 4)), np.reshape(small(31, 6, -9, 9), (2, 3)), [2, -3]
    mixed = [mix @ [a * b * weights[i % 2], c * d / 2 * weights[1 - i % 2], 7] for i, (a, b, c, d) in enumerate(shapes)]
    yield shader("generics", 2, pairs=block(floats(shapes)),
                 settings=block(laid_out((Matrix(2, 3), Repeated(FLOAT, 2)), "std140", [mix, weights])),
                 results=out(floats([mixed, UNTOUCHED, UNTOUCHED])), bias=float32(7))


def cases() -> Iterator[Case]:
    for group in (layouts, bindings, constants, invocations, cooperation, sub_groups, leaving_and_waiting, images,
                  other_languages):
        yield from group()
