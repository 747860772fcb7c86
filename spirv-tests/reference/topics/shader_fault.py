"""Shaders that must end in a fault, or must not build."""

from collections.abc import Iterator
from pathlib import Path

from numpy import uint64

from ..case import Buffer, Case, Value, block, shader
from ..numbers import ints
from .fault import faults, room


def strays(values: Buffer, results: Buffer, *further: int) -> Case:
    return shader("strays", 1, values=values, table=block(room(8)), results=results, spare=room(8),
                  further=Value(ints(further)))


def line_of(text: str) -> int:
    source = (Path(__file__).parents[2] / "cases" / "shader_fault" / "strays.comp").read_text()
    return source.count("\n", 0, source.index(text)) + 1


def cases() -> Iterator[Case]:
    outside, values, results = "out-of-bounds", block(room(9)), Buffer(room(8))
    past_the_end = faults(strays(values, results, 3, 0, 0, 0), outside, 5, "storage")
    yield past_the_end
    yield past_the_end.but(variant="located", expect={**past_the_end.expect, "line": line_of("int sum")},
                           unoptimised_only="the other route keeps no lines")
    yield faults(strays(values, results, 0, 2, 0, 0), outside, 5, "uniform")
    yield faults(strays(values, results, 0, 0, -6, 0), outside, 5, "shared")
    yield faults(strays(values, results, 0, 0, 0, 2), outside, variant="descriptor")

    yield faults(shader("dangling", 1, target=room(3)), outside, 3)
    yield faults(shader("dangling", 1, target=uint64(0)), "null-pointer", variant="null")
    yield faults(shader("divergence", 1, values=ints(range(8))), "barrier-divergence")
    yield Case("fragment", "", 0, {}, expect={"build_error": "`main` is a fragment shader"})
