"""Conversions, rounded in exact fractions."""

import math
from collections.abc import Iterator

import numpy as np
from numpy import float32, int16, int32, int64, uint8, uint16, uint32, uint64

from ..case import Case, Source, out
from ..numbers import (
    FLOATS,
    INTEGERS,
    ROUNDINGS,
    Array,
    Kind,
    array,
    element,
    noise,
    planes,
    saturate,
    signed,
    to_float,
    to_integer,
)

LIMITS = [sign * 2**power - step for power in (7, 8, 15, 16, 31, 32, 63) for sign in (1, -1) for step in (0, 1)]


def awkward_floats(kind: Kind) -> Array:
    limits = array(kind, [2.0**31, -(2.0**31), 2.0**32, 2.0**63, -(2.0**63), 2.0**64, 0.5])
    ties = [0.0, -0.5, 1.5, 2.5, -2.5, -0.7, 127.5, -128.5, 254.5, 255.5, 65534.2, 8388607.5, 2147483646.5, 1e-40]
    return array(kind, [ties, math.inf, -math.inf, math.nan, limits, np.nextafter(limits, kind(0))])


def inexact(kind: Kind) -> Array:
    """Values on, just beside and half way between those that a narrower significand holds."""
    if np.dtype(kind).kind == "f":
        near = [1 + 2**-24, 1 + 3 * 2**-24, 1 + 2**-24 + 2**-50, 1e39, 3.4028235e38, 1e-46, 2**-150, 1e-40, 0.0, 0.1]
        return array(kind, [near, np.negative(near), math.inf, math.nan])
    ties = [2**top + (odd << top - kept) + nudge for top, kept in ((24, 24), (30, 24), (62, 24), (63, 24), (63, 53))
            for odd, nudge in ((1, 0), (3, 0), (1, 1))]
    return array(kind, [ties, [-tie for tie in ties], 0, -1, 2**31 - 1, 2**63 - 1, 2**63, 2**31])


def regrouped(x: int) -> list[int]:
    def whole(parts: Array) -> int:
        return int.from_bytes(parts.tobytes(), "little")

    word = array(uint64, [x])
    both = array(uint64, [x, ~x]).view(uint8)
    return [x >> 32, signed(x >> 40, 8), whole(word.view(uint16)[::-1]), whole(word.view(uint8) + uint8(0x90)),
            whole((word.view(int32) >> 4).view(int16) >> 4), whole(np.roll(word.view(uint8)[:4], -1)), x ^ 2**63,
            x & 0x7FFFFFFF_7FFFFFFF, whole(both[::2])]


def cases() -> Iterator[Case]:
    for name in ("short", "uint", "long", "ulong"):
        x = array(INTEGERS[name], [*LIMITS, 0, -1, 5])
        expected = planes(int64, ([saturate(value, kind) for kind in INTEGERS.values()] for value in x.tolist()))
        yield Source("saturate")(f"from_{name}", len(x), input=x, out=out(expected))

    targets = [*((int32, mode) for mode in ("rtz", "rte", "rtp", "rtn")), (uint32, "rte"), (np.int8, "rtn"),
               (uint8, "rte"), (uint16, "rtp"), (int64, "rte"), (uint64, "rtz")]
    for name, kind in FLOATS.items():
        x = awkward_floats(kind)
        expected = planes(int64, ([to_integer(value, to, mode) for to, mode in targets] for value in x.tolist()))
        yield Source("to_integer")(f"from_{name}", len(x), input=x, out=out(expected))
    x = awkward_floats(float32)
    expected = planes(int64, ([to_integer(v, to) for to in (int32, uint32, int16, int64, uint64)] for v in x.tolist()))
    yield Source("to_integer")("casts", len(x), input=x, out=out(expected)).but(portable=False)

    for kernel in ("int_to_float", "uint2_to_float2", "long_to_float", "ulong_to_float", "ulong_to_double",
                   "double_to_float"):
        (kind, length), (to, _) = map(element, kernel.split("_to_"))
        x = inexact(kind)
        expected = planes(to, ([to_float(value, to, mode) for mode in ROUNDINGS] for value in x.tolist()))
        yield Source("to_float")(kernel, len(x) // length, input=x, out=out(expected))

    x = noise(1, uint64, 23) & uint64(0xBFFFFFFF_BFFFFFFF)  # No NaNs, whose bits need not survive.
    yield Source("bit_casts")("bit_casts", 23, input=x, out=out(planes(uint64, map(regrouped, x.tolist()))))
