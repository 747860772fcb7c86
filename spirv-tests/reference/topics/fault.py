"""Launches that must end in a fault, which names the work-item and, where the module has them, the line and object."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from numpy import int32, int64

from ..case import UNTOUCHED, Buffer, Case, Local, Source, out
from ..numbers import Array, ints

ITEMS, GROUP = 45, 15


def room(count: int = ITEMS) -> Array:
    return ints([UNTOUCHED] * count)


def faults(case: Case, kind: str, item: int | None = None, variant: str = "") -> Case:
    return case.but(variant=variant, expect={"fault": kind, "work_item": None if item is None else [item, 0, 0]})


def located(case: Case, name: str | None = None) -> Case:
    """The same fault, with the line that the kernel marks and the name of the object."""
    text = (Path(__file__).parents[2] / "cases" / "fault" / f"{case.source}.cl").read_text()
    line = text.count("\n", 0, text.index("// faults", text.index(f"void {case.kernel}("))) + 1
    expect: dict[str, Any] = {**case.expect, "line": line, "contains": name and f"`{name}`"}
    return case.but(variant="located", expect=expect, unoptimised_only="the other routes keep no lines or names")


def bounds() -> Iterator[Case]:
    source, outside = Source("bounds"), "out-of-bounds"

    def read(length: int, scale: int, shift: int) -> Case:
        return source("read_global", ITEMS, input=room(length), output=room(), scale=int32(scale), shift=int32(shift))

    def write(output: Buffer | Array | None, wild: int) -> Case:
        return source("write_global", ITEMS, output=output, bystander=out(room()), wild=int64(wild))

    named = [
        (faults(read(ITEMS, 1, 1), outside, 44), "input"),
        (faults(write(room(), ITEMS), outside, 29), "output"),
        (faults(source("straddling", ITEMS, input=room(ITEMS + 2), output=room(4 * ITEMS)), outside, 44), "input"),
        (faults(source("read_constant", ITEMS, output=room()), outside, 29), "primes"),
        (faults(source("write_local", ITEMS, GROUP, output=room(), scratch=Local(4 * GROUP)), outside, 29), "scratch"),
        (faults(source("write_private", ITEMS, output=room(), wild=int32(4)), outside, 29), None),
        (faults(source("atomic", ITEMS, output=Buffer(room(), untyped=True), bytes=int32(4 * ITEMS)), outside, 29),
         "output"),
        (faults(source("either", ITEMS, input=room(29), longer=room(), output=room()), outside, 29), "input"),
    ]
    for case, name in named:
        yield from (case, located(case, name))

    yield faults(read(ITEMS, 1, -1), outside, 0, "before_start")
    yield faults(read(ITEMS, -1, ITEMS - 2), outside, 44, "reversed")
    yield faults(read(3 * 44, 3, 0), outside, 44, "strided")
    yield faults(read(ITEMS, 0, ITEMS), outside, variant="uniform")
    for power in (30, 32, 48):
        case = source("beyond_32_bits", 2, input=room(), output=room(), power=int32(power))
        yield faults(case, outside, 1, str(power))
    yield faults(write(room(), -1), outside, 29, "before_start")
    yield faults(write(room(), 2**28), outside, 29, "far")
    yield faults(write(None, 0), "null-pointer", variant="null")
    yield faults(write(Buffer(room(), room(), read_only=True), 0), "read-only", variant="read_only")
    yield faults(source("write_private", ITEMS, output=room(), wild=int32(-1)), outside, 29, "before_start")
    yield faults(source("atomic", ITEMS, output=Buffer(room(), untyped=True), bytes=int32(2)), "misaligned", 29,
                 "misaligned")


def cases() -> Iterator[Case]:
    yield from bounds()

    def launch(kernel: str) -> Case:
        return Source("control")(kernel, ITEMS, GROUP, output=room())

    for kernel in ("skipped_barrier", "extra_barrier"):
        case = faults(launch(kernel), "barrier-divergence")
        yield from (case, located(case))
    yield faults(launch("different_barriers"), "barrier-divergence")
    yield located(faults(launch("unreachable"), "unreachable", 29)).but(unoptimised_only="LLVM removes the branch")
    yield faults(launch("one_spins"), "budget-spent", 29).but(budget=50_000)
    for kernel in ("empty_loop", "barrier_loop", "irreducible_loop"):
        yield faults(launch(kernel), "budget-spent").but(budget=50_000)
