"""printf. The texts follow from C99's rules and OpenCL C's vector specifier."""

import math
from collections.abc import Iterator

from numpy import float32, float64, int32, int64

from ..case import UNTOUCHED, Case, Source, Value, out
from ..numbers import floats, ints


def prints(case: Case, *lines: str) -> Case:
    return case.but(expect={"printf": "".join(f"{line}\n" for line in lines)})


def cases() -> Iterator[Case]:
    source = Source("scalars")
    yield prints(source("integers", 1, x=int32(-42), wide=int64(-(2**40))),
                 "-42 42 4294967254 ffffffd6 FF 10 k 100%",
                 "[   -42] [-42   ] [-00042] [+42] [ 42] [-0042] [0x2a] [-38] [65494]",
                 f"{-(2**40)} {2**64 - 2**40} ffffff0000000000")
    yield prints(source("reals", 1, x=float32(12.625), precise=float64(0.1), endless=float32(math.inf)),
                 "12.625000 12.62 13 [    12.625] [+12.6    ] 1.262500e+01 1.262E+01 12.625 1.32383e+07",
                 f"{0.1:.17g} {0.1:.20f} inf -INF -0.000000")
    yield prints(Source("vectors")("vectors", 1, whole=Value(ints([1, -2, 300, 4])), real=Value(floats([0.5, -8]))),
                 "1,-2,300,4 0x1,0xfe,0x2c,0x4 0.5,-8.0 4,300,-2",
                 "plain [   right] [lef     ]")
    lines = [f"item {i} turn {turn}" for i in range(35) for turn in range(i % 3)] + ["the same for all"] * 4
    status = out(ints(0 if i % 3 else UNTOUCHED for i in range(35)))
    yield Source("divergent")("divergent", 35, 7, status=status).but(expect={"printf_lines": lines})
