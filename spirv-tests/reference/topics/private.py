"""Private arrays, and pointers to private variables."""

from collections.abc import Iterator

from numpy import int8, int32, uint8, uint32

from ..case import Case, Source, out
from ..numbers import Array, array, ints, noise, small, uints

ITEMS = 53
DATA = small(1, ITEMS + 11)
WORDS = noise(2, uint32, ITEMS + 1)


def constant_index(i: int) -> int:
    grid = DATA[i:i + 12]
    if i & 1:
        grid[6] = grid[9]
    return sum(value * 3**at for at, value in enumerate(reversed(grid[10:] + grid[5:8] + grid[:4])))


def walk(i: int) -> int:
    digest, pending = 0, [1]
    while pending:
        node = pending.pop()
        digest = digest * 7 + node + node.bit_length() - 1
        pending += [child for child in (2 * node, 2 * node + 1) if child <= i]
    return digest


def as_bytes(i: int) -> Array:
    parts = WORDS[i:i + 2].copy().view(uint8)
    parts[i % 8] = parts[(i + 3) % 8]
    parts[2] ^= 0xFF
    return parts.view(uint32)


def ping_pong(i: int) -> int:
    states = [[i, 1, 2]]
    for _ in range(i % 6):
        a, b, c = states[-1]
        states.append([a + b, b + c, c + a])
    return states[-1][0] * 100 + states[::2][-1][1]


def cases() -> Iterator[Case]:
    arrays, addresses, items, data = Source("arrays"), Source("addresses"), range(ITEMS), ints(DATA)
    yield arrays("constant_index", ITEMS, input=data, out=out(ints(map(constant_index, items))))
    running = [(-i if i % 3 else sum(DATA[i:i + 5])) * 1000 + sum(DATA[i:i + 9]) for i in items]
    yield arrays("uniform_index", ITEMS, input=data, out=out(ints(running)), n=int32(9), pick=int32(4))
    yield arrays("insertion_sort", ITEMS, input=data, out=out(array(int8, (sorted(DATA[i:i + 7]) for i in items))))
    yield arrays("stack", ITEMS, out=out(uints(map(walk, items))))

    yield addresses("chosen", ITEMS, out=out(ints(12345 + 4 * [10000, 1000, 100 // 10 ** (i // 4 % 3)][i % 3]
                                                  for i in items)))
    yield addresses("as_bytes", ITEMS, input=WORDS, out=out(uints(map(as_bytes, items))))
    yield addresses("ping_pong", ITEMS, out=out(ints(map(ping_pong, items))))
    zeroed = out(ints(i * (i % 5 == i // 4 % 5) for i in items))
    yield addresses("never_written", ITEMS, out=zeroed).but(
        portable=False, unoptimised_only="LLVM gives an unset variable whatever value suits it")
