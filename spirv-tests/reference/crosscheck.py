"""Checks the corpus's expected values on another OpenCL runtime, from the OpenCL C sources.

Run it from spirv-tests/ as `python3 -m reference.crosscheck [FILTER]`. It needs python3-pyopencl and, say, PoCL.
"""

import functools
import re
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl  # type: ignore[import-not-found, import-untyped, unused-ignore]

from .case import Argument, Buffer, Case, Image, Local, Sampler, Size, Value
from .jobs import topic_cases
from .numbers import Array

CHANNELS = {"unorm": "UNORM_INT", "snorm": "SNORM_INT", "uint": "UNSIGNED_INT", "sint": "SIGNED_INT",
            "half": "HALF_FLOAT", "float": "FLOAT"}


@functools.cache
def program(context: Any, source: Path) -> Any:
    text = source.read_text()
    return cl.Program(context, text).build([f"-cl-std={version}" for version in re.findall(r"// cl-std: (.+)", text)])


def upload(context: Any, value: Argument) -> Any:
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    match value:
        case Local():
            return cl.LocalMemory(value.size)
        case Value():
            padding = value.data.itemsize if value.data.size == 3 else 0
            return value.data.tobytes() + bytes(padding)
        case Sampler():
            addressing = getattr(cl.addressing_mode, value.addressing.upper().replace("-", "_"))
            return cl.Sampler(context, value.normalized, addressing, getattr(cl.filter_mode, value.filter.upper()))
        case Image():
            channel = re.sub("[a-z]+", lambda word: CHANNELS[word[0]], value.channel)
            layout = cl.ImageFormat(getattr(cl.channel_order, value.order.upper()), getattr(cl.channel_type, channel))
            pixels = value.pixels.initial
            return cl.Image(context, flags, layout, pixels.shape[-2::-1], hostbuf=pixels, is_array=value.is_array)
        case Buffer():
            return upload(context, value.initial)
        case np.ndarray():
            return cl.Buffer(context, flags, hostbuf=np.ascontiguousarray(value))
    return value


def differences(buffer: Buffer, actual: Array) -> list[str]:
    """Compares as a job's expectation does."""
    assert buffer.expected is not None
    expected, actual = buffer.expected.ravel(), actual.ravel()
    same = expected == actual
    if expected.dtype.kind == "f":
        same = (same & (np.signbit(expected) == np.signbit(actual))) | (np.isnan(expected) & np.isnan(actual))
        if buffer.tolerance:
            error = abs(expected - actual)
            same |= error <= buffer.tolerance.get("ulp", 0) * np.spacing(abs(expected))
            same |= error <= buffer.tolerance.get("relative", 0) * abs(expected)
            same |= error <= buffer.tolerance.get("absolute", 0)
    return [f"[{at}] is {actual[at]}, not {expected[at]}" for at in np.flatnonzero(~same)]


def run(queue: Any, source: Path, case: Case) -> list[str]:
    def axes(size: Size | None) -> tuple[int, ...] | None:
        return (size,) if isinstance(size, int) else size

    uploaded = {id(value): upload(queue.context, value) for value in case.args.values()}
    for name in [*case.first, case.kernel]:
        kernel = cl.Kernel(program(queue.context, source), name)
        kernel.set_args(*(uploaded[id(value)] for value in case.args.values()))
        cl.enqueue_nd_range_kernel(queue, kernel, axes(case.size), axes(case.local), axes(case.offset))
    problems = []
    for name, value in case.args.items():
        buffer = value.pixels if isinstance(value, Image) else value
        if isinstance(buffer, Buffer) and buffer.expected is not None:
            actual, memory = np.empty_like(buffer.expected), uploaded[id(value)]
            where = {"origin": (0, 0, 0), "region": actual.shape[-2::-1]} if isinstance(value, Image) else {}
            cl.enqueue_copy(queue, actual, memory, **where)
            problems += [name + difference for difference in differences(buffer, actual)]
    return problems


def main() -> None:
    warnings.simplefilter("ignore")
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    tally: Counter[str] = Counter()
    for topic in sorted((Path(__file__).parent.parent / "cases").iterdir()):
        for case in topic_cases(topic):
            name, source = f"{topic.name}/{case.name}", topic / f"{case.source}.cl"
            if sys.argv[1:] and not any(part in name for part in sys.argv[1:]):
                continue
            if not case.portable or case.expect or not source.exists():
                tally["not comparable"] += 1
                continue
            try:
                problems = run(queue, source, case)
            except cl.Error as error:
                print(f"{name}: refused: {' '.join(str(error).split())[:300]}", flush=True)
                tally["refused"] += 1
                continue
            if problems:
                print(f"{name}: {len(problems)} differ: {'; '.join(problems[:6])}", flush=True)
            tally["differ" if problems else "agree"] += 1
    print(", ".join(f"{count} {outcome}" for outcome, count in tally.items()))
    sys.exit(1 if tally["differ"] or not tally["agree"] else 0)


if __name__ == "__main__":
    main()
