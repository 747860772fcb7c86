"""What a topic says about a launch: the kernel, its range, its arguments and what must come of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .numbers import Array

UNTOUCHED = 77
"""What an output holds before the launch, so that a store that is missing or too many shows."""


@dataclass(eq=False)
class Buffer:
    """Device memory. Given twice to one launch, it is the same memory."""

    initial: Array
    expected: Array | None = None
    tolerance: Mapping[str, float] = field(default_factory=dict)
    untyped: bool = False
    read_only: bool = False
    addresses: Mapping[int, "Buffer"] = field(default_factory=dict)
    """The buffers whose device addresses it holds, by the byte at which each is."""


def out(expected: Array, fill: int = UNTOUCHED, untyped: bool = False, **tolerance: float) -> Buffer:
    """A buffer that starts as `fill` everywhere and must end as `expected`."""
    return Buffer(np.full_like(expected, fill), expected, tolerance, untyped)


def block(initial: Array, expected: Array | None = None) -> Buffer:
    """A buffer for a shader's block that has more in it than an array of one type."""
    return Buffer(initial, expected, untyped=True)


def raw(data: Array) -> Array:
    """The bytes of an array of structs."""
    return np.frombuffer(data.tobytes(), np.uint8)


@dataclass
class Local:
    """Local memory for each work-group."""

    size: int


@dataclass
class Value:
    """A vector or a struct passed by value."""

    data: Array


@dataclass
class Image:
    """An image over a buffer whose last axis is the channels."""

    pixels: Buffer
    channel: str
    order: str
    is_array: bool = False


@dataclass
class Sampler:
    normalized: bool
    addressing: str
    filter: str


@dataclass
class Address:
    """A buffer's device address, as a push constant."""

    of: Buffer


Argument = Array | Buffer | np.generic | Local | Value | Image | Sampler | Address | None
"""An array is a buffer that is not checked afterwards, a NumPy scalar goes by value, and None is a null pointer."""

Size = int | tuple[int, ...]


@dataclass
class Case:
    """One job file."""

    source: str
    kernel: str
    size: Size
    args: Mapping[str, Argument]
    local: Size | None = None
    offset: Size | None = None
    budget: int | None = None
    variant: str = ""
    """Tells apart several cases of one kernel."""
    first: Sequence[str] = ()
    """Kernels that are launched before `kernel`, with the same range and arguments."""
    constants: Mapping[int, float] = field(default_factory=dict)
    expect: Mapping[str, Any] = field(default_factory=dict)
    """An expectation that is not about a buffer, with the keys of a job file."""
    unoptimised_only: str = ""
    """Why the case holds only for modules that a compiler has not optimised, if that is so."""
    portable: bool = True
    """False where OpenCL leaves the result open and the expectation is what Spirloom documents."""
    in_groups: bool = False
    """Whether `size` counts work-groups."""

    @property
    def name(self) -> str:
        parts = [self.source, "" if self.kernel in (self.source, "main") else self.kernel, self.variant]
        return ".".join(filter(None, parts))

    def but(self, **changes: Any) -> "Case":
        return replace(self, **changes)


@dataclass
class Source:
    """Makes the cases of one source file: `source(kernel, global size, local size, name=argument, ...)`."""

    name: str

    def __call__(self, kernel: str, size: Size, local: Size | None = None, /, **args: Argument) -> Case:
        return Case(self.name, kernel, size, args, local)


def shader(source: str, groups: Size, /, **args: Argument) -> Case:
    """A dispatch of a shader's `main`. The arguments are its bindings in order, and then its push constants."""
    return Case(source, "main", groups, args, in_groups=True)
