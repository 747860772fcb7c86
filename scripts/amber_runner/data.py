"""Amber's types of data, how they lie in a buffer, and how they are compared."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .outcome import Failed, NotRun

SCALARS = {"float16": "<f2", "float": "<f4", "double": "<f8", "int": "<i4", "uint": "<u4"} | {
    f"{sign}int{bits}": f"<{sign or 'i'}{bits // 8}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
ORDERINGS = {"LT": operator.lt, "LE": operator.le, "GT": operator.gt, "GE": operator.ge}


@dataclass(frozen=True)
class Element:
    """A scalar, a vector or a column-major matrix."""

    scalar: str
    rows: int = 1
    columns: int = 1
    padded: bool = False
    """Each column takes a multiple of 16 bytes, as arrays and matrices do in std140."""
    normalized: bool = False
    order: str = ""
    """The channels of a pixel, if they are not in the order of red, green, blue and alpha."""

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(SCALARS[self.scalar])

    @property
    def stride(self) -> int:
        """The bytes from one column to the next."""
        size = self.dtype.itemsize * (self.rows + (self.rows == 3))
        return size + -size % 16 if self.padded else size

    @property
    def size(self) -> int:
        return self.stride * self.columns

    def places(self, count: int) -> NDArray[Any]:
        """The offsets of the bytes of the first `count` numbers, a row for each."""
        column, row = np.divmod(np.arange(count), self.rows)
        return (column * self.stride + row * self.dtype.itemsize)[:, None] + np.arange(self.dtype.itemsize)

    def numbers(self, values: Sequence[float]) -> NDArray[Any]:
        """As Amber compares them, which is halves as floats."""
        if self.dtype.kind == "f":
            return np.array(values, np.promote_types(self.dtype, np.float32))
        return np.array([int(value) % 2**64 for value in values], np.uint64).astype(self.dtype)

    def stored(self, values: Sequence[float]) -> NDArray[Any]:
        """Amber makes a half by dropping a float's last bits, and some expected values count on that."""
        numbers = self.numbers(values)
        if self.scalar == "float16":
            numbers = (numbers.view(np.uint32) >> 13 << 13).view(np.float32)
        return numbers.astype(self.dtype).view(np.uint8)


def number(word: str) -> float:
    if re.fullmatch(r"-?0x[0-9a-fA-F]+", word):
        return int(word, 16)
    return int(word) if re.fullmatch(r"[-+]?\d+", word) else float(word)


def is_number(word: str) -> bool:
    return bool(re.match(r"[-+]?\.?\d", word))


def pixel_format(name: str) -> Element:
    """Reads a format whose channels are all alike, such as `R8G8B8A8_UNORM`."""
    found = re.fullmatch(r"[RGBA](8|16|32|64)(?:[RGBA]\1)*_(UNORM|SNORM|UINT|SINT|SFLOAT)", name)
    if not found:
        raise NotRun("an image of a packed format")
    bits, kind = found.groups()
    order = re.sub(r"\d|_.*", "", name).lower()
    scalar = {"16": "float16", "32": "float", "64": "double"}[bits] if kind == "SFLOAT" else (
        f"{'u' if kind[0] == 'U' else ''}int{bits}")
    return Element(scalar, len(order), normalized=kind.endswith("NORM"), order=order)


@dataclass(frozen=True)
class Tolerance:
    """Amber's default is a millionth of a percent."""

    amount: float = 1e-6
    is_percentage: bool = True

    @staticmethod
    def parse(word: str) -> "Tolerance":
        return Tolerance(float(word.removesuffix("%")), word.endswith("%"))

    def allows(self, actual: float, expected: float) -> bool:
        limit = self.amount * abs(expected) / 100 if self.is_percentage else self.amount
        return actual == expected or abs(actual - expected) <= limit or (np.isnan(actual) and np.isnan(expected))


@dataclass(eq=False)
class Buffer:
    name: str
    element: Element
    data: bytearray = field(default_factory=bytearray)
    shape: tuple[int, ...] = ()
    """An image's size, with the slowest axis first."""

    def grow(self, size: int) -> None:
        self.data += bytes(max(0, size - len(self.data)))

    def write(self, element: Element, offset: int, values: Sequence[float]) -> None:
        self.grow(offset + -(-len(values) // element.rows) * element.stride)
        places = offset + element.places(len(values))
        np.frombuffer(self.data, np.uint8)[places] = element.stored(values).reshape(places.shape)

    def expect(self, element: Element, offset: int, comparison: str, values: Sequence[float],
               tolerance: Tolerance | None = None) -> None:
        places = offset + element.places(len(values))
        if places.max() >= len(self.data):
            raise Failed(f"`{self.name}` is shorter than what is expected of it")
        found = np.frombuffer(self.data, np.uint8)[places].view(element.dtype).ravel().tolist()
        for place, actual, expected in zip(places[:, 0], found, element.numbers(values).tolist()):
            if comparison in ORDERINGS:
                holds = ORDERINGS[comparison](actual, expected)
            elif tolerance or element.dtype.kind == "f":
                holds = (tolerance or Tolerance()).allows(actual, expected) == (comparison == "EQ")
            else:
                holds = (actual == expected) == (comparison == "EQ")
            if not holds:
                raise Failed(f"`{self.name}` has {actual} at byte {place}, which is not {comparison} {expected}")

    def expect_same(self, other: "Buffer") -> None:
        if len(self.data) != len(other.data):
            raise Failed(f"`{self.name}` and `{other.name}` differ in size")
        if differing := [at for at, (ours, theirs) in enumerate(zip(self.data, other.data)) if ours != theirs]:
            raise Failed(f"`{self.name}` and `{other.name}` differ in {len(differing)} bytes, from {differing[0]}")
