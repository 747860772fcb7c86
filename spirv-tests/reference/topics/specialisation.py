"""Specialisation constants, left at their defaults, all set and partly set."""

from collections.abc import Iterator

from numpy import int64

from ..case import Case, Source, out
from ..numbers import array, signed

DEFAULTS: dict[int, float] = {1: 2, 2: 1.5, 3: False, 40: 7, 5: 3}
SETTINGS: dict[str, dict[int, float]] = {
    "default": {},
    "all": {1: 10, 2: -0.25, 3: True, 40: 2**40 + 1, 5: 200},
    "some": {1: 0, 40: 0},
}


def cases() -> Iterator[Case]:
    for variant, constants in SETTINGS.items():
        count, scale, negate, wide, narrow = (DEFAULTS | constants).values()
        rows = [[i % (count + 1) * i * (-1 if negate else 1), int(i * scale), wide, signed(int(narrow), 8)]
                for i in range(23)]
        case = Source("constants")("constants", 23, out=out(array(int64, rows)))
        yield case.but(constants=constants, variant=variant)
