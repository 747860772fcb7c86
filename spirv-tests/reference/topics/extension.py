"""Extensions, built-ins that compilers leave as imports, and what Spirloom adds to the rules of printf."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from operator import xor

from numpy import float64, int32, int64, uint32

from ..case import Buffer, Case, Source, out
from ..numbers import array, integer_pairs, ints, planes, saturate, signed, small, to_float, uints

REFUSED = {
    "misprint": ["more conversions than arguments", '"%f" does not suit the type of its argument 1',
                 '"%v4hld" does not suit', "conversion that OpenCL C lacks", "above 4095"],
    "out_of_scope": ["a pipe is not supported", "device-side enqueue is not supported"],
}


def dot(x: int, y: int, signs: str, bits: int = 8) -> int:
    def part(value: int, at: int, sign: str) -> int:
        return signed(value >> at, bits) if sign == "s" else (value >> at) % 2**bits

    return sum(part(x, at, signs[0]) * part(y, at, signs[1]) for at in range(0, 32, bits))


def products(x: int, y: int) -> list[int]:
    return [dot(x, y, "uu"), dot(x, y, "ss"), dot(x, y, "us"), saturate(dot(x, y, "su") + signed(x, 32), int32),
            saturate(dot(x, y, "uu") + y, uint32), dot(x, y, "su"), saturate(dot(x, y, "ss") + signed(x, 32), int32)]


def uniform_arithmetic(group: list[int]) -> list[list[int]]:
    return [[math.prod(group[:at]), math.prod(2 if x > 0 else -1 for x in group), reduce(xor, group[:at + 1]),
             all(x < 80 for x in group[:at])] for at in range(len(group))]


def printing() -> Iterator[Case]:
    source, text = Source("printing"), ""
    for top, left in ((0, 0), (0, 3), (2, 0), (2, 3)):
        for y, word in enumerate(("high", "low"), top):
            text += f"{left},{y} {left + 1},{y} {word} {left + 2},{y} "
        text += "abcabc"
    yield source("order", (6, 4), (3, 2)).but(expect={"printf": text}, portable=False)
    yield Source("flood")("flood", 2).but(expect={"printf": f"{0:63}\n{1:63}\n"}, portable=False)
    yield source("merged", 3).but(expect={"printf": "even 000\nodd 1\neven 002\n"}, portable=False)


def cases() -> Iterator[Case]:
    xs, ys = integer_pairs(uint32)
    yield Source("dot")("products", len(xs), a=uints(xs), b=uints(ys), out=out(planes(uint32, map(products, xs, ys))))
    x, y = 0xF0_07_C5_11, 0x80_01_7F_FE
    wide = array(int64, [dot(x, y, "ss", 16), dot(x, y, "uu", 16), dot(x, y, "su"), 32767])
    yield Source("wide_dot")("wide_dot", 1, x=uint32(x), y=uint32(y), out=out(wide))

    source, data = Source("imports"), small(8, 57)
    yield source("fences", 5, out=out(ints([102, 111, 102, 111, 102]))).but(portable=False)
    extremes = ints([min(data), min(x % 2**32 for x in data), max(data)])
    yield source("extremes", 57, input=ints(data), out=Buffer(ints([0, -1, 0]), extremes))
    x = 2**60 + 129
    exact = ((x, "rtn"), (-x, "rtn"), (2**64 - x, "rtp"))
    rounded = [to_float(Fraction(value), float64, mode) for value, mode in exact]
    yield source("widened", 1, x=int64(x), out=out(array(float64, [*rounded, -127])))

    rows = [row for first in range(0, 57, 19) for row in uniform_arithmetic(data[first:first + 19])]
    yield Source("uniform_arithmetic")("uniform_arithmetic", 57, 19, input=ints(data), out=out(planes(int32, rows)))

    yield from printing()
    for name, texts in REFUSED.items():
        yield Case(name, kernel="", size=0, args={}, expect={"build_error": texts})
