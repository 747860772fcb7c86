"""Kernels for which the engine has a faster way, with the cases in which it must not take it."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np
from numpy import int8, int16, int32, uint8, uint32, uint64

from ..case import UNTOUCHED, Buffer, Case, Source, out
from ..numbers import array, ints, quotient, signed, small, uints

WORD = 2**32


def bundles() -> Iterator[Case]:
    source = Source("bundles")
    for n in (64, 37):
        fours, twos = ints(small(1, 4 * n)).reshape(n, 4), ints(small(2, 2 * n)).reshape(n, 2)
        yield source("vectors", n, fours=fours, twos=twos, out=out(fours[:, ::-1] + np.tile(twos, 2)),
                     pairs=out(twos[:, ::-1] - fours[:, [0, 2]])).but(variant=str(n))

    # One element to spare lets the last work-item's triple be read as four.
    for n, spare in ((48, 1), (48, 0)):
        words, octets = ints(small(3, 3 * n + spare)), array(uint8, (7 * i % 256 for i in range(3 * n + spare)))
        by_word, by_byte = words[:3 * n].reshape(n, 3), octets[:3 * n].reshape(n, 3)
        yield source("triples", n, words=words, bytes=octets, out=out(by_word[:, [2, 0, 1]] + by_byte),
                     narrow=out(by_byte[:, [1, 2, 0]])).but(variant=f"spare{spare}")

    n = 48
    halves = array(int16, (signed(4099 * i, 16) for i in range(3 * n + 1)))
    octets, triples = array(uint8, (11 * i % 256 for i in range(4 * n))).reshape(n, 4), halves[:-1].reshape(n, 3)
    shifted = np.stack([triples[:, 2] >> 1, triples[:, 0] >> 2, triples[:, 1] >> 3, octets[:, 3]], axis=1)
    yield source("shorts", n, input=halves, bytes=octets, out=out(shifted.astype(int16)),
                 sums=out(octets[:, :2] + octets[:, 2:]))

    records, order = ints(small(4, 4 * n)).reshape(n, 4), ints(i * 29 % n for i in range(n))
    for skipped in (-1, 20):
        moved = np.full_like(records, UNTOUCHED)
        for i in set(range(n)) - {skipped}:
            moved[order[i]] = np.roll(records[order[order[i]]], -1)
        case = source("picked", n, input=records, order=order, out=out(moved), skipped=int32(skipped))
        yield case.but(variant="all" if skipped < 0 else "some")

    for gap in (0, 1):
        swapped = np.full_like(records, UNTOUCHED)
        swapped[:, 0] = records[:, gap]
        swapped[:, gap] = records[:, 0] + 1000
        yield source("maybe", n, input=records, out=out(swapped), gap=int32(gap)).but(variant=str(gap))

    yield source("viewed", 20, input=ints(300 * i for i in range(20)),
                 out=out(ints(300 * i + 300 * i // 256 for i in range(20))))

    yield source("wrapped", 64, input=ints(range(300)),
                 out=out(ints(5 * i % 256 + 1000 * ((5 * i + 1) % 256) for i in range(64))))


def streams() -> Iterator[Case]:
    source = Source("streams")
    for n, width in ((19, 70), (33, 3)):
        words, halves = small(5, n * width), [signed(4099 * i, 16) for i in range(n * width)]
        octets = [13 * i % 256 for i in range(n * width)]
        hashes = [sum(3 ** (width - 1 - k) * (words[at] + halves[at] * octets[at])
                      for k, at in enumerate(range(i * width, (i + 1) * width))) % WORD for i in range(n)]
        yield source("rows", n, words=ints(words), shorts=array(int16, halves), bytes=array(uint8, octets),
                     out=out(uints(hashes)), width=int32(width)).but(variant=str(width))

    n = 35
    starts = [0, *accumulate(i * 37 % 90 for i in range(n))]
    values = small(6, starts[-1])

    def ragged(i: int) -> int:
        result = 0
        for row in (i, n - 1 - i):
            for value in values[starts[row]:starts[row + 1]]:
                result = (result * 5 + value if (result + i) % WORD % 3 else result + 1) % WORD
        return result

    yield source("ragged", n, starts=ints(starts), input=array(int8, values), out=out(uints(map(ragged, range(n)))))

    table = ints(small(7, 20 * 24 + 16))
    summed = np.concatenate([(table[:-16:24, None] + np.cumsum(range(24))).ravel(), table[-16:]])
    both = Buffer(table, summed.astype(int32))
    yield source("running", 20, input=both, out=both, width=int32(24))


def stragglers() -> Iterator[Case]:
    source, n = Source("stragglers"), 70
    turns = [{3: 150, 17: 40, 18: 90, 69: 60, 40: 9}.get(i, i % 4) for i in range(n)]
    for seed in (8, 9, 10):
        table, marks = small(seed, 16), [UNTOUCHED] * n

        def uneven(i: int, table: list[int] = table, marks: list[int] = marks) -> int:
            result, total, k = i, 0, 0
            while k < turns[i]:
                if result % 5 == 0:
                    marks[i] = k
                result = (result * 7 + table[(result + k) % 16]) % WORD
                total += result
                if result % 97 == 0:
                    return 1000000 + k
                if result % 89 == 0:
                    break
                k += 1
            return (result + (total >> 32) + k) % WORD

        results = uints([uneven(i) for i in range(n)])
        yield source("uneven", n, turns=ints(turns), table=array(int16, table), out=out(results),
                     marks=out(ints(marks))).but(variant=str(seed))

    sums = [UNTOUCHED + (i % 16 == 5) * (30000 + sum(k for k in range(30) if (k + i) % 3 == 0)) for i in range(50)]
    yield source("together", 50, out=out(ints(sums)), turns=int32(900))

    def nested(i: int) -> int:
        result = i
        for step in range(3):
            for k in range(turns[(i + step) % n]):
                result = (result * 3 + turns[k % 64] + step) % WORD
        return result

    yield source("nested", n, turns=ints(turns), out=out(uints(map(nested, range(n)))), rounds=int32(3))


def arithmetic() -> Iterator[Case]:
    source, divisors = Source("arithmetic"), (3, 7, 255, 641, 2**31 - 1, 2**31 + 1)
    # The largest multiples of a divisor, and their neighbours, are where a reciprocal's error shows first.
    values = [(top // n * n + near) % WORD for n in divisors for top in (WORD - 1, 2**31 - 1) for near in (-1, 0)]
    values += [0, 0xFFFF, 2**31, WORD - 1]
    results = [[a // n, a % n, (a >> 1) // n, (a & 0xFFFF) // n, quotient(signed(a, 32), signed(n, 32)) % WORD]
               for a in values for n in divisors]
    yield source("by_constants", len(values), input=uints(values), out=out(uints(results)))

    for bound in (0, 15, 16, 37, -1):
        tests = [(i < bound, i <= bound, i == bound, i != bound, i > bound % WORD, i >= bound % WORD) for i in range(45)]
        counts = ints(UNTOUCHED + sum(10**place * held for place, held in enumerate(row)) for row in tests)
        yield source("bounded", 45, out=out(counts), bound=int32(bound)).but(variant=str(bound % 100))

    a, b, c = WORD - 3, 7, 2**40
    yield source("widened", 1, out=out(array(uint64, (a * b % WORD + c, 2 * a % WORD + c))), a=uint32(a), b=uint32(b),
                 c=uint64(c))


def cases() -> Iterator[Case]:
    for group in (bundles, streams, stragglers, arithmetic):
        yield from group()
