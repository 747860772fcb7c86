"""Control flow: each kernel again as a Python function of one work-item."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import accumulate
from operator import xor
from typing import Any

from numpy import int32, uint8

from ..case import UNTOUCHED, Buffer, Case, Source, out
from ..numbers import ints, noise, small

ITEMS = 83
TABLE = small(1, 97, -45, 45)
TEXT = noise(2, uint8, 97)


def each(work_item: Callable[[int], Any], fill: int = UNTOUCHED) -> Buffer:
    return out(ints(map(work_item, range(ITEMS))), fill)


def collatz(i: int) -> int:
    path = [i + 1]
    while path[-1] != 1:
        path.append(3 * path[-1] + 1 if path[-1] & 1 else path[-1] // 2)
    return max(path[1:], default=0) << 8 | len(path) - 1


def leaving(i: int) -> list[int]:
    k = i % 13 + 1
    return [k, TABLE[2 * k - 2] * 3 + k - 1, TABLE[2 * k] + TABLE[k]]


def nested(i: int) -> int:
    digest = 0
    for turn in range(5):
        for k in range(9):
            if (i + k) % 3 == 0:
                continue
            if TABLE[i % 17 + k] > 20 * turn:
                break
            digest = (digest * 31 + k) % 2**32
        else:
            continue
        digest = (digest + turn * sum(range(k))) % 2**32
        if digest % 7 == 3:
            break
    return digest


def swapped(i: int) -> list[int]:
    a, b, c, previous, current = 1, 2, i, 0, 5
    for _ in range(i % 11):
        a, b, c, previous, current = b, c, a, current, current + b
    return [a << 20 | b << 10 | c, previous << 16 | current]


def early_return(i: int) -> int:
    last = UNTOUCHED
    for row in range(4):
        for column in range(row + i % 3 + 1):
            if i % 5 == 4 or TABLE[row * 6 + column] == i - 40:
                return last
            last = row * 10 + column
    return -1


def uniform_arms(i: int) -> int:
    pick = TABLE[3] if i % 7 < 2 else TABLE[6] if i & 8 else 6
    return TABLE[pick & 15] + pick


def switched(i: int) -> int:
    arms = {-2: (i + 100) * 3, 0: i * 3, 1: -i, 2: -i, 7: -i, 4: i + 2000}
    return UNTOUCHED if i % 12 == 7 else arms.get(i % 12 - 2, (i ^ 64) + 2000) + [5, 0, 7, -9, 0][i % 5]


def short_circuit(i: int) -> int:
    trace = []

    def noted(digit: str, result: int) -> bool:
        trace.append(digit)
        return bool(result)

    result = (noted("1", i & 1) and noted("2", i & 2)) or (not noted("3", i & 4) and noted("4", i & 8))
    return int("".join(trace)) * (-1 if result != (i > 15) else 1)


def flags(i: int) -> int:
    odd, seen = 0, int(i > 60)
    for rest in (i >> by for by in range(i.bit_length())):
        odd ^= rest & 1
        if rest & 7 == 5:
            seen = 1 - odd
    return odd + 2 * seen


def guarded_loads(i: int) -> int:
    return (TABLE[i % 50] if i % 50 < 4 else 0) + (TABLE[i // 32] if i % 16 == 0 else 0)


def irreducible(i: int) -> int:
    x, fuel, skip = i, i % 9, i & 1
    while True:
        if not skip:
            x, fuel = (x * 3 + 1) % 2**32, fuel - 1
            if fuel < 0:
                return x + fuel
        x, skip = x ^ x >> 2, 0
        if not (x & 4 or fuel > 3):
            return x + fuel


def state_machine(i: int) -> int:
    digest = 0
    for turn in range(3):
        state, at = 1 if (i + turn) & 1 else 2 * (i % 3 == turn), turn
        while True:
            digest, at = digest * 5 + state + 1, at + 1
            if at > i % 10:
                break
            state = (state + (2 if TEXT[at + i] & 1 else 1)) % 3
        digest += at
    return digest


def long_exits(i: int) -> int:
    for a in range(1, 6):
        for b, c in ((b, c) for b in range(1, 5) for c in range(4)):
            if a * b * b + c == i:
                return a * 100 + b * 10 + c
            if a * b + c > i % 16 + 3:
                break
        else:
            b, c = 5, 4
    return 600 + b * 10 + c


def cases() -> Iterator[Case]:
    loops, branches, masked, jumps = map(Source, ("loops", "branches", "masked", "jumps"))
    table = ints(TABLE)
    yield loops("collatz", ITEMS, out=each(collatz))
    yield loops("leaving", ITEMS, table=table, out=each(leaving))
    yield loops("nested", ITEMS, table=table, out=each(nested), rounds=int32(5))
    yield loops("swapped", ITEMS, out=each(swapped))
    yield loops("early_return", ITEMS, table=table, out=each(early_return))

    yield branches("uniform_arms", ITEMS, table=table, out=each(uniform_arms), a=int32(3), b=int32(6))
    yield branches("switched", ITEMS, out=each(switched), mode=int32(2))
    yield branches("short_circuit", ITEMS, out=each(short_circuit, fill=0))
    yield branches("flags", ITEMS, out=each(flags))

    yield masked("guarded_loads", ITEMS, four=table[:4], nothing=None, out=each(guarded_loads), far=int32(10**6))
    yield masked("guarded_stores", ITEMS, out=out(ints(range(0, ITEMS, 4))), single=out(ints([41, UNTOUCHED, 5])))
    yield masked("finished_early", ITEMS, input=table, out=each(lambda i: reduce(xor, TABLE[i::-11], sum(TABLE[i::7]))),
                 n=int32(97))

    yield jumps("irreducible", ITEMS, out=each(irreducible))
    yield jumps("state_machine", ITEMS, text=TEXT, out=each(state_machine))
    yield jumps("long_exits", ITEMS, out=each(long_exits))
    yield jumps("past_a_join", ITEMS, table=table, out=each(lambda i: 2 * TABLE[i + 1] if i % 3 else 7, fill=0),
                mode=int32(1))

    long_loops, letters = Source("long_loops"), [int(letter) for letter in TEXT]
    yield long_loops("filter", ITEMS, table=table, text=TEXT, out=each(
        lambda i: sum(TABLE[i + k] * TABLE[14 - k] for k in range(14)) ^ sum(letters[i + 1:i + 15])), n=int32(14))
    terms = [3 * entry + letter for entry, letter in zip(TABLE, reversed(letters), strict=True)]
    yield long_loops("alone", 1, table=table, text=TEXT, out=out(ints(total - max(terms) for total in accumulate(terms))),
                     n=int32(97))

    yield Source("repeated_edges")("repeated_edges", ITEMS, out=each(lambda i: 100 if i % 5 in (0, 3) else i * i))
    yield Source("block_order")("block_order", ITEMS, out=each(lambda i: 1 + i * (i + 1)))
