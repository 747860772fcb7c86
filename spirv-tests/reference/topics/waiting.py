"""Work-items that wait in a loop for one another."""

from collections.abc import Iterator
from functools import reduce
from itertools import accumulate

from numpy import int32

from ..case import Buffer, Case, Source, out
from ..numbers import ints


def free(count: int = 1) -> Buffer:
    """Locks that must be free again at the end."""
    return out(ints([0] * count), fill=0)


def total(*values: int) -> Buffer:
    return out(ints(values), fill=0)


def cases() -> Iterator[Case]:
    locks, flags, n = Source("locks"), Source("flags"), 57
    yield locks("leaders", 7 * 16, 16, lock=free(), total=total(sum(range(1, 8))))
    for name, size, local, count in (("line", n, 19, n), ("column", (1, 70), (1, 70), 70)):
        squares = out(ints(i * i + 1 for i in range(count)))
        yield locks("everyone", size, local, lock=free(), total=total(sum(range(count))), out=squares).but(variant=name)
    sums = [sum(k + 1 for i in range(n) for k in range(2 + i % 3) if (i + k) % 5 == bucket) for bucket in range(5)]
    yield locks("buckets", n, 19, locks=free(5), sums=total(*sums), turns=int32(2))
    seen = sum(accumulate(sum(i for i in range(19) if i % 4 != k) for k in range(3)))
    yield locks("between_barriers", 38, 19, out=out(ints([seen] * 38)), turns=int32(3))
    yield locks("held_across_barriers", 48, 16, lock=free(), sums=total(*(3 * i + 48 for i in range(16))))
    served = reduce(lambda so_far, ticket: so_far * 3 % 1009 + ticket, range(n), 0)
    yield locks("tickets", n, 19, next=total(n), serving=total(n), total=total(served))
    yield locks("backing_off", 22, 11, locks=free(2), total=total(22))
    yield locks("semaphore", n, 19, permits=out(ints([3]), fill=3), total=total(n))
    yield locks("beside_a_barrier", n, 19, lock=free(), total=total(2 * n), locks=int32(1))

    yield flags("told", 80, 16, flags=total(2, 3, 4, 5, 6))
    slots = out(ints([1, 3 * i + 3] for i in range(n)), fill=0, untyped=True)
    yield flags("whole_struct", n, 19, slots=slots).but(portable=False)
    data = [i % 7 for i in range(80)]
    scan = list(accumulate(data))
    yield flags("chained", 80, 16, **{"in": ints(data)}, totals=total(*(x + 1 for x in scan[15::16])), out=out(ints(scan)))
    # OpenCL does not promise that a work-item runs while another of its group waits.
    within_a_group = [
        flags("backwards", 70, 35, cells=total(*[2 * (35 - i) for i in range(35)] * 2)),
        flags("rally", 38, 19, balls=total(10, 10), strokes=int32(5)),
        flags("indirect", 38, 19, flags=total(1, 1), out=out(ints(([5] * 18 + [7]) * 2)), slot=int32(2)),
    ]
    yield from (case.but(portable=False) for case in within_a_group)

    pairs = [[sum(range(i // 16 * 16, min(i // 16 * 16 + 16, 37))), sum(range(i + 1))] for i in range(37)]
    yield Source("collective")("after_a_lock", 37, 37, lock=free(), total=total(sum(range(37))), out=out(ints(pairs)))
