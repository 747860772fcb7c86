"""One module for each version of SPIR-V, with something that the version added."""

from collections.abc import Iterator

from ..case import Case, Source, out
from ..numbers import signed, uints


def cases() -> Iterator[Case]:
    rows = [[min(i * i, 255), 4 * i, i % 3, 3 * i, 100 if i == 3 else 3 * i, 4 * i,
             sum(signed(i * step, 8) * weight for step, weight in ((1, 2), (2, -1), (3, 3), (4, 1)))]
            for i in range(39)]
    for minor, results in enumerate(zip(*rows)):
        yield Source(f"spirv_1_{minor}")("main", 39, 3, out=out(uints(results)))
