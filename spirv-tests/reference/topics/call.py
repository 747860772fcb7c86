"""Function calls."""

from collections.abc import Iterator

import numpy as np

from ..case import UNTOUCHED, Case, Local, Source, out
from ..numbers import ints, small


def cases() -> Iterator[Case]:
    calls, data = Source("calls"), small(1, 84)

    def first_above(start: int, bound: int) -> int:
        return next((k for k in range(start, start + 6) if data[k] > bound), -1)

    found = [first_above(2, 50) + (100 * first_above(i, 0 if first_above(i + 1, 70) < 0 else 60) if i % 3 else 0)
             for i in range(77)]
    yield calls("returns", 77, input=ints(data), out=out(ints(found)))

    ordered = [sorted(data[i:i + 3]) for i in range(77)]
    swapped = [(c, b, a) if i & 1 else (b, a, c) for i, (a, b, c) in enumerate(ordered)]
    yield calls("by_pointer", 77, input=ints(data), out=out(ints(a * 40000 + b * 200 + c for a, b, c in swapped)))

    groups = ints(data[:77]).reshape(7, 11)
    expected = UNTOUCHED + np.roll(groups, -1, axis=1) + 2 * np.roll(groups, -2, axis=1)
    yield calls("outer", 77, 11, input=groups, out=out(expected), shared=Local(44))
