"""Integer operators and built-ins, in Python's exact integers."""

from collections.abc import Callable, Iterator

from numpy import int32, int64, uint32, uint64

from ..case import Case, Source, out
from ..numbers import (
    INTEGERS,
    Kind,
    array,
    bits,
    element,
    integer_pairs,
    ints,
    planes,
    quotient,
    remainder,
    saturate,
    signed,
    wrap,
)

Results = Callable[[int, int, Kind, int], list[int]]


def table(source: str, spelling: str, results: Results, defined: Callable[[int, int], bool] | None = None) -> Case:
    """Runs a kernel over the edge pairs; where `defined` refuses a pair, a harmless one takes its place."""
    kind, length = element(spelling)
    pairs = [pair if not defined or defined(*pair) else (-9, 4) for pair in zip(*integer_pairs(kind, 60))]
    left, right = (array(kind, side) for side in zip(*pairs))
    expected = planes(kind, (results(a, b, kind, length) for a, b in pairs))
    return Source(source)(f"on_{spelling}", 60 // length, left=left, right=right, out=out(expected))


def arithmetic(a: int, b: int, kind: Kind, length: int) -> list[int]:
    ua, ub = a % 2 ** bits(kind), b % 2 ** bits(kind)
    by, true = (b % max(32, bits(kind)), 1) if length == 1 else (b % bits(kind), -1)
    return [a + b, a - b, a * b, (a & ~b) ^ (b | 5), a << by, a >> by, ua >> by, true * (a < b), true * (ua <= ub),
            (a + b) % 2 ** bits(kind) >> 1]


def division(a: int, b: int, kind: Kind, _length: int) -> list[int]:
    ua, ub = a % 2 ** bits(kind), b % 2 ** bits(kind)
    return [quotient(a, b), remainder(b, a), quotient(ua, ub), remainder(ub, ua)]


def builtins(a: int, b: int, kind: Kind, _length: int) -> list[int]:
    width, c = bits(kind), wrap(~a, kind)
    ua, by = a % 2**width, b % width
    return [abs(a), abs(a - b), saturate(a + b, kind), saturate(a - b, kind), a + b >> 1, a + b + 1 >> 1,
            sorted([a, b, c])[1], a * b >> width, (a * b >> width) + c, saturate(a * b + c, kind),
            ua << by | ua >> width - by, width - (b % 2**width).bit_length(),
            (a & -a).bit_length() - 1 if a else width, ua.bit_count()]


def tables() -> Iterator[Case]:
    for spelling in ("char", "char4", "short2", "int", "long"):
        yield table("arithmetic", spelling, arithmetic)
    for spelling in ("char4", "short2", "int", "long"):
        yield table("division", spelling, division, lambda a, b: 0 not in (a, b) and (-1 not in (a, b) or a * b < 99))
        yield table("division", spelling, division).but(variant="undefined", portable=False)
    for name in INTEGERS:
        yield table("builtins", {"char": "char4", "ushort": "ushort2"}.get(name, name), builtins)


def cases() -> Iterator[Case]:
    yield from tables()
    left, right = integer_pairs(int32)
    pairs = [(a, b, a % 2**32, b % 2**32) for a, b in zip(left, right)]
    operands = {"left": ints(left), "right": ints(right)}

    for d in (7, -64, 1, -(2**31), 2**31 - 1, 0, -1):
        rows = [[quotient(a, d), remainder(b, d), quotient(ua, d % 2**32), remainder(ub, d % 2**32)]
                for a, b, ua, ub in pairs]
        case = Source("divisors")("by_uniform", 61, **operands, out=out(planes(int32, rows)), divisor=int32(d))
        yield case.but(variant=str(d).replace("-", "minus_"), portable=d not in (0, -1))
    rows = [[quotient(a, 8), remainder(b, 8), quotient(a, -7), remainder(b, 3), quotient(a, -(2**31)), ua // 7, ub % 16,
             ua // 0x80000001, quotient(a * b, 1000003) >> 11] for a, b, ua, ub in pairs]
    yield Source("divisors")("by_constant", 61, **operands, out=out(planes(int32, rows)))

    rows = [[signed(a, 8) << 8 | b % 256, a % 65536 << 16 | b % 65536, a << 32 | ub, signed((a >> 8) * (b >> 24), 32),
             ((ua >> 8) * (ub >> 8) + ua) % 2**32, a * b, ua * ub, signed(a, 8) + b % 65536, signed(a, 16) % 2**32]
            for a, b, ua, ub in pairs]
    yield Source("widths")("joined", 61, **operands, out=out(planes(int64, rows)))
    start, stride = 2**32 - 17, 0x1_2345_6789
    rows = [[(start + i) % 2**32, signed(start + i + 2**31, 32), start + i, i * stride, i * stride >> 32, 9 <= i < 29,
             i < 29, signed(9 * i, 8), i << 31] for i in range(37)]
    yield Source("widths")("wide_indices", 37, out=out(planes(uint64, rows)), start=uint32(start),
                           stride=uint64(stride))

    rows = [[a << b % 32, ua >> b % 32, a >> b % 32, a % (b | 1), -a, ~a, ua.bit_count(), a] for a, b, ua, _ in pairs]
    yield Source("raw_operations")("raw_operations", 61, **operands, out=out(ints(rows)))

    left, right = (side[37:] for side in integer_pairs(int64, 68))
    outputs = {f"out{w}": out(array(int64, ([(a + b) % 2**w, quotient(signed(a + b, w), 3), a * b % 2**w >> 1,
                                             min(signed(a + b, w), signed(a * b, w))] for a, b in zip(left, right))))
               for w in (3, 24, 33)}
    yield Source("odd_widths")("odd_widths", 31, left=array(int64, left), right=array(int64, right), **outputs)
