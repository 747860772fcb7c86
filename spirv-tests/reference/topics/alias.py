"""One buffer under several names, and pointers that outlive a launch."""

from collections.abc import Iterator

from numpy import int32, uint64, zeros

from ..case import Buffer, Case, Source, out
from ..numbers import ints


def cases() -> Iterator[Case]:
    aliases, n = Source("aliases"), 48

    def both(expected: list[int]) -> dict[str, Buffer]:
        buffer = Buffer(ints(range(len(expected))), ints(expected))
        return {"fixed": buffer, "changed": buffer}

    # A compiler may take `constant` at its word.
    reason = "LLVM assumes that constant memory does not change"
    changing = [
        aliases("reloaded", n, **both([(i + 1) * 10 for i in range(n)])),
        aliases("in_a_loop", n, **both([i * 8 + 4 for i in range(n)]), turns=int32(3)),
        aliases("between_stores", n, **both([x for i in range(0, 3 * n, 3) for x in (i, i + 1, 2 * i + 2)])),
    ]
    yield from (case.but(unoptimised_only=reason, portable=False) for case in changing)
    yield aliases("through_memory", n, **both([i + 5 for i in range(n)]), kept=Buffer(zeros(n, uint64), untyped=True))
    pool = Buffer(zeros(2 * n, uint64), untyped=True)
    yield aliases("walk", n, pool=pool, out=out(ints(100 + (i + 4) % n for i in range(n)))).but(first=["tie"])
