"""Exact integers, edge values and seeded data, for the topics to share."""

import itertools
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Kind = type[Any]
"""A NumPy scalar type."""

INTEGERS: dict[str, Kind] = {
    "char": np.int8, "uchar": np.uint8, "short": np.int16, "ushort": np.uint16,
    "int": np.int32, "uint": np.uint32, "long": np.int64, "ulong": np.uint64,
}
FLOATS: dict[str, Kind] = {"float": np.float32, "double": np.float64}
TYPES: dict[str, Kind] = INTEGERS | FLOATS | {"half": np.float16}

ROUNDINGS: dict[str, Callable[[Fraction], int]] = {"rte": round, "rtz": math.trunc, "rtp": math.ceil, "rtn": math.floor}


def bits(kind: Kind) -> int:
    return 8 * np.dtype(kind).itemsize


def limits(kind: Kind) -> tuple[int, int]:
    low = -(1 << bits(kind) - 1) if np.dtype(kind).kind == "i" else 0
    return low, low + (1 << bits(kind)) - 1


def signed(value: int, width: int) -> int:
    """Reads the low `width` bits as two's complement."""
    half = 1 << width - 1
    return (value + half) % (2 * half) - half


def wrap(value: int, kind: Kind) -> int:
    low, _ = limits(kind)
    return (value - low) % (1 << bits(kind)) + low


def saturate(value: int, kind: Kind) -> int:
    low, high = limits(kind)
    return max(low, min(high, value))


def quotient(a: int, b: int) -> int:
    """C's division, with Spirloom's result for a zero divisor."""
    return math.trunc(Fraction(a, b)) if b else -1


def remainder(a: int, b: int) -> int:
    """C's remainder, with Spirloom's result for a zero divisor."""
    return a - quotient(a, b) * b


def flatten(values: Iterable[Any]) -> list[Any]:
    return [leaf for value in values for leaf in (flatten(value) if isinstance(value, Iterable) else [value])]


def array(kind: Kind, values: Iterable[Any]) -> Array:
    """A flat array of nested values. Integers wrap to fit."""
    if np.dtype(kind).kind == "f":
        return np.array(flatten(values), kind)
    return np.array([wrap(int(value), kind) for value in flatten(values)], kind)


def ints(values: Iterable[Any]) -> Array:
    return array(np.int32, values)


def uints(values: Iterable[Any]) -> Array:
    return array(np.uint32, values)


def floats(values: Iterable[Any]) -> Array:
    return array(np.float32, values)


def noise(seed: int, kind: Kind, count: int, span: tuple[float, float] | None = None) -> Array:
    """Seeded values between the ends of `span` inclusive; by default any integer, or 0 to 1."""
    generator = np.random.RandomState(seed)  # NumPy promises never to change this generator's output.
    if np.dtype(kind).kind == "f":
        start, end = span or (0, 1)
        return generator.uniform(start, end, count).astype(kind)
    low, high = map(int, span or limits(kind))
    return array(kind, (low + int.from_bytes(generator.bytes(9), "little") % (high - low + 1) for _ in range(count)))


def small(seed: int, count: int, low: int = -99, high: int = 99) -> list[int]:
    """Seeded integers that are short to read, and exact in any floating-point type."""
    return [int(value) for value in noise(seed, np.int64, count, (low, high))]


def integer_pairs(kind: Kind, count: int = 61) -> tuple[list[int], list[int]]:
    """Every pair of seven edge values, then random pairs of mixed magnitudes."""
    top = 1 << bits(kind) - 1
    edges = [wrap(value, kind) for value in (0, 1, -1, top, top - 1, 7, -bits(kind))]
    left, right = noise(1, kind, count).tolist(), noise(2, kind, count).tolist()
    mixed = [(a, b >> 5 * i % bits(kind)) for i, (a, b) in enumerate(zip(left, right))]
    pairs = [*itertools.product(edges, edges), *mixed][:count]
    return [a for a, _ in pairs], [b for _, b in pairs]


def float_pairs(kind: Kind, count: int = 75) -> tuple[Array, Array]:
    """Every pair of eight special values, then random pairs."""
    info = np.finfo(kind)
    edges = [0.0, -0.0, 1.5, math.inf, -math.inf, math.nan, -info.max, 3 * info.smallest_subnormal]
    mixed = zip(noise(3, kind, count, (-9, 9)), noise(4, kind, count, (-9, 9)))
    pairs = [*itertools.product(edges, edges), *mixed][:count]
    return array(kind, (a for a, _ in pairs)), array(kind, (b for _, b in pairs))


def to_float(value: Fraction | float, kind: Kind, mode: str = "rte") -> float:
    """Rounds an exact value once to a floating-point type."""
    if value == 0 or (isinstance(value, float) and not math.isfinite(value)):
        return float(value)
    exact, info = Fraction(value), np.finfo(kind)
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    step = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    size, sign = abs(ROUNDINGS[mode](exact / step)) * step, 1.0 if exact > 0 else -1.0
    if size > Fraction(float(info.max)):
        return sign * (math.inf if mode in ("rte", "rtp" if exact > 0 else "rtn") else float(info.max))
    return sign * float(size)


def to_integer(value: float, kind: Kind, mode: str = "rtz") -> int:
    """A saturating conversion, in which NaN gives 0."""
    if math.isnan(value):
        return 0
    return limits(kind)[int(value > 0)] if math.isinf(value) else saturate(ROUNDINGS[mode](Fraction(value)), kind)


def planes(kind: Kind, rows: Iterable[Iterable[Any]]) -> Array:
    """Lays out each element's results as the kernels' PUT does: every element's first, then every second, and so on."""
    return array(kind, zip(*rows, strict=True))


def element(spelling: str) -> tuple[Kind, int]:
    """The scalar type and the length of an OpenCL type such as `short4`."""
    name = spelling.rstrip("0123456789")
    return TYPES[name], int(spelling[len(name):] or 1)


def mask(flags: Iterable[Any]) -> int:
    """Packs truth values into an integer, the first in bit 0."""
    return sum(bool(flag) << at for at, flag in enumerate(flags))


def next_multiple_of_4(value: int) -> int:
    """Repeats `5 * value + 1` in 32 bits, one to four times."""
    value = (value * 5 + 1) % 2**32
    return next_multiple_of_4(value) if value % 4 else value
