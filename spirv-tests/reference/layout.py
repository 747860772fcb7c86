"""Where GLSL's three layouts put each number of a block.

A type is a `Vector`, a `Matrix`, a `Repeated` or a tuple, which is a struct. Every scalar takes one word.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .case import UNTOUCHED
from .numbers import Array, flatten


@dataclass
class Vector:
    length: int


@dataclass
class Matrix:
    columns: int
    rows: int
    row_major: bool = False


@dataclass
class Repeated:
    element: "Type"
    length: int


Type = Vector | Matrix | Repeated | tuple[Any, ...]
FLOAT = Vector(1)


def round_up(size: int, alignment: int) -> int:
    return size + -size % alignment


def place(kind: Type, layout: str) -> tuple[list[int], int, int]:
    """The offset of each number, with a matrix's a column at a time; the size; and the alignment. All are in words."""
    least = 4 if layout == "std140" else 1
    match kind:
        case Vector(length):
            return list(range(length)), length, 1 if layout == "scalar" else length + (length == 3)
        case Matrix(columns, rows, False):
            return place(Repeated(Vector(rows), columns), layout)
        case Matrix(columns, rows):
            offsets, size, alignment = place(Repeated(Vector(columns), rows), layout)
            return np.reshape(offsets, (rows, columns)).T.ravel().tolist(), size, alignment
        case Repeated(element, length):
            offsets, size, alignment = place(element, layout)
            stride = round_up(size, max(alignment, least))
            return [k * stride + at for k in range(length) for at in offsets], length * stride, max(alignment, least)
    offsets, end = [], 0
    for member in kind:
        inner, size, alignment = place(member, layout)
        start, least = round_up(end, alignment), max(least, alignment)
        offsets, end = offsets + [start + at for at in inner], start + size
    return offsets, round_up(end, least), least


def laid_out(kind: Type, layout: str, values: Any) -> Array:
    """The floats of a block with these numbers, whose padding is `UNTOUCHED`."""
    offsets, size, _ = place(kind, layout)
    words = np.full(size, UNTOUCHED, np.float32)
    words[offsets] = flatten(values)
    return words
