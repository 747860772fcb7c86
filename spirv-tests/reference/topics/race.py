"""The benchmark kernels at small sizes. Floating-point results are worked out in double precision."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy import float32, float64, int16, int32, uint8, uint32
from numpy.lib.stride_tricks import sliding_window_view

from ..case import UNTOUCHED, Argument, Buffer, Case, Local, Size, out
from ..numbers import Array, Kind, array, floats, ints, noise, small, uints


def race(name: str, size: Size, local: Size | None, /, **args: Argument) -> Case:
    return Case(name, name, size, args, local)


def near(expected: Array, absolute: float = 1e-5) -> Buffer:
    return out(floats(expected), relative=1e-5, absolute=absolute)


def escape_times(size: int, limit: int, kind: Kind) -> Array:
    across = 3 * array(kind, range(size)) / size
    cx, cy = np.meshgrid(across - 2, across - 1.5)
    x, y, steps, inside = np.zeros_like(cx), np.zeros_like(cx), np.zeros(cx.shape, int32), np.full(cx.shape, True)
    for _ in range(limit):
        inside &= x * x + y * y <= 4
        x, y = x * x - y * y + cx, 2 * x * y + cy
        steps += inside
    return steps


def normal_cdf(d: Array) -> Array:
    k = 1 / (1 + 0.2316419 * abs(d))
    series = np.polyval([1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.31938153, 0], k)
    tail = 0.39894228 * np.exp(-d * d / 2) * series
    return np.where(d > 0, 1 - tail, tail)


def chacha_block(start: list[int]) -> list[int]:
    s = list(start)
    columns = [(i, 4 + i, 8 + i, 12 + i) for i in range(4)]
    diagonals = [(i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4) for i in range(4)]
    for a, b, c, d in 10 * (columns + diagonals):
        for total, addend, mixed, by in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
            s[total] = (s[total] + s[addend]) % 2**32
            word = s[mixed] ^ s[total]
            s[mixed] = (word << by | word >> 32 - by) % 2**32
    return [word + first for word, first in zip(s, start)]


def dense() -> Iterator[Case]:
    x, y = noise(1, float32, 192), noise(2, float32, 192)
    result = np.where(np.arange(192) < 189, 2.5 * x.astype(float64) + y, UNTOUCHED)
    yield race("saxpy", 192, 64, a=float32(2.5), x=x, y=y, out=near(result), n=int32(189))

    for name, n, local in (("sgemm_naive", 15, (5, 3)), ("sgemm_tiled", 32, (16, 16))):
        a, b = (floats(small(seed, n * n, -9, 9)).reshape(n, n) for seed in (3, 4))
        yield race(name, (n, n), local, a=a, b=b, c=out(a @ b), n=int32(n))

    square = floats(range(32 * 32)).reshape(32, 32)
    yield race("transpose", (32, 32), (16, 16), input=square, out=out(square.T.copy()), n=int32(32))

    data = floats(small(5, 320))
    yield race("reduce", 320, 64, input=data, sums=out(data.reshape(5, 64).sum(axis=1)), scratch=Local(256))


def numerical() -> Iterator[Case]:
    steps = escape_times(21, 40, float32)
    assert (steps == escape_times(21, 40, float64)).all(), "at this size, fusing a multiply-add might change a count"
    yield race("mandelbrot", (21, 21), None, out=out(steps), size=int32(21), limit=int32(40))

    spot, strike, years = (noise(i, float32, 131, span) for i, span in enumerate([(5, 30), (1, 100), (0.25, 10)]))
    s, k, t = (values.astype(float64) for values in (spot, strike, years))
    d1 = (np.log(s / k) + (0.02 + 0.3**2 / 2) * t) / (0.3 * np.sqrt(t))
    call = s * normal_cdf(d1) - k * np.exp(-0.02 * t) * normal_cdf(d1 - 0.3 * np.sqrt(t))
    yield race("black_scholes", 131, None, spot=spot, strike=strike, years=years, call=near(call, 3e-5),
               rate=float32(0.02), sigma=float32(0.3))

    body = noise(6, float32, 4 * 51).reshape(51, 4)
    apart = body[None, :, :3].astype(float64) - body[:, None, :3]
    pull = (apart * (body[:, 3] * ((apart**2).sum(axis=2) + 0.01) ** -1.5)[..., None]).sum(axis=1)
    yield race("nbody", 51, 17, body=body, pull=near(np.pad(pull, ((0, 0), (0, 1))), 1e-4), n=int32(51))

    signal = noise(7, float32, 2 * 192)
    even, odd = signal.astype(float64).view(np.complex128).reshape(2, 6, 16)
    turned = odd * np.exp(-1j * np.pi * np.arange(16) / 16)
    spectrum = np.concatenate([even + turned, even - turned], axis=1).view(float64)
    yield race("fft_pass", 96, None, input=signal, out=near(spectrum), span=int32(16))


def stencils() -> Iterator[Case]:
    picture, weights = floats(small(8, 18 * 18)).reshape(18, 18), floats(small(9, 25, -5, 5)).reshape(5, 5)
    blurred = (sliding_window_view(np.pad(picture, 2, "edge"), (5, 5)) * weights).sum(axis=(2, 3))
    yield race("convolve", (18, 18), (6, 9), input=picture, weights=weights, out=out(floats(blurred)),
               size=int32(18), radius=int32(2))

    grey = noise(10, uint8, 23 * 23, (90, 200)).reshape(23, 23)
    windows, mask = sliding_window_view(grey.astype(int), (3, 3)), np.outer([1, 2, 1], [-1, 0, 1])
    edges = abs((windows * mask).sum(axis=(2, 3))) + abs((windows * mask.T).sum(axis=(2, 3)))
    framed = np.pad(edges.clip(0, 255), 1).astype(uint8)
    yield race("sobel", (23, 23), None, input=grey, out=out(framed), size=int32(23))

    grid = noise(11, float64, 14 * 14).reshape(14, 14)
    mean = 0.25 * (grid[1:-1, :-2] + grid[1:-1, 2:] + grid[:-2, 1:-1] + grid[2:, 1:-1])
    yield race("jacobi_f64", (14, 14), (7, 2), input=grid, out=out(np.pad(mean, 1, constant_values=UNTOUCHED)),
               n=int32(14))

    samples, taps = noise(12, int16, 203 + 16), noise(13, int16, 16, (-11000, 11000))
    sums = sliding_window_view(samples.astype(int), 16)[:203] @ taps.astype(int)
    assert abs(sums).max() < 2**31
    yield race("fir_q15", 203, None, samples=samples, taps=taps,
               out=out((sums >> 15).clip(-32768, 32767).astype(int16)), count=int32(16))


def irregular() -> Iterator[Case]:
    data = noise(14, uint8, 1301)
    bins = uints(np.bincount(data, minlength=256))
    yield race("histogram", 512, 256, data=data, bins=out(bins, fill=0), n=int32(1301))

    starts = ints(np.cumsum([0, *small(15, 63, 0, 9)]))
    columns, values, x = ints(small(16, starts[-1], 0, 62)), floats(small(17, starts[-1])), floats(small(18, 63))
    y = floats((values * x[columns])[start:end].sum() for start, end in pairwise(starts))
    yield race("spmv", 63, 21, starts=starts, columns=columns, values=values, x=x, y=out(y))

    seed = noise(19, uint32, 16).tolist()
    blocks = (chacha_block([*seed[:12], (seed[12] + block) % 2**32, *seed[13:]]) for block in range(37))
    yield race("chacha", 37, None, seed=uints(seed), out=out(uints(blocks)))


def cases() -> Iterator[Case]:
    for group in (dense, numerical, stencils, irregular):
        yield from group()
