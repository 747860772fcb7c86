"""Images, by the addressing, filtering and conversion rules of the OpenCL C specification."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy import float16, float32, int8, int16, uint8, uint16, uint32

from ..case import UNTOUCHED, Buffer, Case, Image, Sampler, Source, out
from ..numbers import Array, Kind, floats, ints, limits, noise, small

ORDERS = {1: "r", 2: "rg", 4: "rgba"}


def image(pixels: Array | Buffer, channel: str, order: str = "", is_array: bool = False) -> Image:
    buffer = pixels if isinstance(pixels, Buffer) else Buffer(pixels)
    return Image(buffer, channel, order or ORDERS[buffer.initial.shape[-1]], is_array)


def taps(coordinate: float, size: int, sampler: Sampler) -> list[tuple[int, float]]:
    """The texels along one axis that a coordinate reads, with their weights."""
    if sampler.addressing == "repeat":
        coordinate -= math.floor(coordinate)
    elif sampler.addressing == "mirrored-repeat":
        coordinate = abs(coordinate - 2 * round(coordinate / 2))
    u = coordinate * size if sampler.normalized else coordinate
    first, share = math.floor(u - 0.5), (u - 0.5) % 1
    found = [(first, 1 - share), (first + 1, share)] if sampler.filter == "linear" else [(math.floor(u), 1.0)]
    if sampler.addressing == "clamp":
        return found
    return [(at % size if sampler.addressing == "repeat" else min(max(at, 0), size - 1), part) for at, part in found]


def sample(pixels: Array, sampler: Sampler, point: list[float]) -> Array:
    sizes, total = pixels.shape[-2::-1], np.zeros(4)
    for corner in product(*(taps(coordinate, size, sampler) for coordinate, size in zip(point, sizes))):
        place, weights = zip(*corner)
        if all(0 <= at < size for at, size in zip(place, sizes)):
            total += math.prod(weights) * pixels[place[::-1]]
    return total


def texels(*shape: int) -> Array:
    return floats(small(len(shape), math.prod(shape), 1, 99)).reshape(shape)


def sampling() -> Iterator[Case]:
    source = Source("sampling")

    def reads(kernel: str, pixels: Array, sampler: Sampler, width: int) -> Case:
        points = floats(small(1, 29 * width, -21, 37)).reshape(29, width) / (16 if sampler.normalized else 8)
        if kernel == "layers":
            colours = [sample(pixels[min(max(round(p[2]), 0), len(pixels) - 1)], sampler, p) for p in points.tolist()]
        else:
            colours = [sample(pixels, sampler, p) for p in points.tolist()]
        case = source(kernel, 29, image=image(pixels, "float", is_array=kernel == "layers"), sampler=sampler, at=points,
                      out=out(floats(colours), absolute=1e-4))
        return case.but(variant=f"{sampler.addressing}.{sampler.filter}".replace("-", "_"))

    for addressing, mode in product(("clamp-to-edge", "clamp", "repeat", "mirrored-repeat"), ("nearest", "linear")):
        yield reads("plane", texels(3, 5, 4), Sampler("repeat" in addressing, addressing, mode), 2)
    yield reads("volume", texels(2, 3, 5, 4), Sampler(True, "clamp", "linear"), 4)
    yield reads("line", texels(7, 4), Sampler(True, "repeat", "linear"), 1)
    yield reads("layers", texels(3, 2, 5, 4), Sampler(False, "clamp-to-edge", "linear"), 4)

    red = noise(2, int16, 15).reshape(3, 5, 1)
    framed = ints([value, 0, 0, 1] for value in np.pad(red[..., 0], 1).ravel())
    yield source("literal", (7, 5), image=image(red, "sint16"), out=out(framed))

    pixels, points = texels(3, 5, 4), floats(small(6, 4 * 11, -21, 37)).reshape(11, 4) / 16
    literals = [Sampler(True, "mirrored-repeat", "linear"), Sampler(True, "repeat", "nearest"),
                Sampler(False, "clamp", "linear"), Sampler(True, "clamp-to-edge", "nearest")]
    colours = floats([sample(pixels, sampler, point) for point in points.tolist() for sampler in literals])
    yield Source("every")("literals", 11, image=image(pixels, "float"), points=points, out=out(colours, absolute=1e-4))


def formats() -> Iterator[Case]:
    source, shape = Source("formats"), (3, 7, 4)
    reals = noise(3, float32, 84, (-1.2, 1.2)).reshape(shape)
    channels: dict[str, Kind] = {"unorm8": uint8, "snorm8": int8, "unorm16": uint16, "snorm16": int16}
    for channel, kind in channels.items():
        low, high = limits(kind)
        stored = np.rint(reals * float32(high)).clip(low, high).astype(kind)
        yield source("convert_real", (7, 3), source=image(reals, "float"), target=image(out(stored), channel)).but(
            variant=f"to_{channel}")
        widened = out((stored / high).clip(-1).astype(float32), ulp=2)
        yield source("convert_real", (7, 3), source=image(stored, channel), target=image(widened, "float")).but(
            variant=f"from_{channel}")

    colours = noise(4, uint8, 84).reshape(shape)
    yield source("convert_real", (7, 3), source=image(colours, "unorm8", "bgra"),
                 target=image(out(colours[..., [2, 1, 0, 3]].copy()), "unorm8")).but(variant="from_bgra")
    halves = reals.astype(float16)
    yield source("convert_real", (7, 3), source=image(halves, "half"),
                 target=image(out(halves[..., :2].astype(float32)), "float")).but(variant="from_half")

    counts = noise(5, uint32, 21, (0, 400)).reshape(3, 7, 1)
    saturated = np.dstack([counts.clip(0, 255), np.zeros((3, 7, 2)), np.ones((3, 7))]).astype(uint8)
    saturated[range(3), range(3)] = UNTOUCHED
    yield source("convert_unsigned", (7, 3), source=image(counts, "uint32"), target=image(out(saturated), "uint8"))

    yield source("queries", 1, plane=image(colours, "unorm8"), volume=image(texels(2, 3, 5, 1), "float"),
                 layers=image(texels(4, 6, 2, 1), "float", is_array=True),
                 out=out(ints([7, 3, 5, 3, 2, 0, 6, 4, 1])))


def orders() -> Iterator[Case]:
    """The orders whose channels are not simply the first of red, green, blue and alpha."""
    def convert(variant: str, source: Image, target: Image) -> Case:
        return Source("formats")("convert_real", (7, 3), source=source, target=target).but(variant=variant)

    grey, zero, one = noise(6, float32, 21, (0, 1)).reshape(3, 7, 1), np.zeros((3, 7)), np.ones((3, 7))
    for order, colour in (("a", [zero] * 3 + [grey]), ("luminance", [grey] * 3 + [one]), ("intensity", [grey] * 4)):
        yield convert(f"from_{order}", image(grey, "float", order), image(out(np.dstack(colour).astype(float32)), "float"))
    codes = noise(7, uint8, 84).reshape(3, 7, 4)
    for order, channels in (("intensity", [0]), ("ra", [0, 3]), ("argb", [3, 0, 1, 2])):
        yield convert(f"to_{order}", image(codes, "unorm8"), image(out(codes[..., channels].copy()), "unorm8", order))

    linear = codes / 255
    rgb = linear[..., :3]
    linear[..., :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    yield convert("from_srgba", image(codes, "unorm8", "srgba"), image(out(linear.astype(float32), ulp=2), "float"))
    yield convert("to_sbgra", image(linear.astype(float32), "float"),
                  image(out(codes[..., [2, 1, 0, 3]].copy()), "unorm8", "sbgra"))


def depths() -> Iterator[Case]:
    source, pixels, sampler = Source("depth"), texels(3, 5, 1), Sampler(False, "clamp", "linear")
    points = floats(small(1, 58, -21, 37)).reshape(29, 2) / 8
    yield source("sampled", 29, image=image(pixels, "float", "depth"), sampler=sampler, at=points,
                 out=out(floats([sample(pixels, sampler, point)[0] for point in points.tolist()]), absolute=1e-4))
    plane, layers = noise(8, uint16, 15).reshape(3, 5, 1), noise(9, uint16, 30).reshape(2, 3, 5, 1)
    yield source("nearer", (5, 3, 2), plane=image(plane, "unorm16", "depth"),
                 layers=image(Buffer(layers, np.minimum(layers, plane)), "unorm16", "depth", is_array=True),
                 out=out(ints([5, 3, 3, 2, 1])))


def cases() -> Iterator[Case]:
    yield from sampling()
    yield from formats()
    yield from orders()
    yield from depths()
