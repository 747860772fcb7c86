"""Eight of the benchmark kernels in GLSL, with the data of their twins in OpenCL C."""

from collections.abc import Iterator

import numpy as np

from ..case import Case, Local
from . import race

GROUP_SIZES = {"saxpy": [64], "sgemm_tiled": [], "mandelbrot": [7, 3], "black_scholes": [131], "nbody": [17],
               "convolve": [6, 9], "reduce": [64], "spmv": [21]}
"""They are specialisation constants, since the sizes here are odd."""


def cases() -> Iterator[Case]:
    for twin in race.cases():
        if twin.source in GROUP_SIZES:
            kept = [(name, value) for name, value in twin.args.items() if not isinstance(value, Local)]
            args = dict(sorted(kept, key=lambda argument: isinstance(argument[1], np.generic)))
            yield Case(twin.source, "main", twin.size, args, constants=dict(enumerate(GROUP_SIZES[twin.source])))
