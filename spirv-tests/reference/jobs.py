"""Writes cases as job files."""

import importlib
import io
import json
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from .case import Address, Argument, Buffer, Case, Image, Local, Sampler, Value
from .numbers import TYPES, Array

LONGEST_LIST = 3000
"""Numbers that take more characters than this go into a .npy file."""
PLAIN_ROUTES = {".cl": "clang15-O0-64", ".spvasm": "spirv-as", ".comp": "glslang", ".wgsl": "naga", ".slang": "slang"}
"""The module that a job names, by the ending of its source."""


def topic_cases(topic: Path) -> list[Case]:
    with np.errstate(all="ignore"):
        return list(importlib.import_module(f"reference.topics.{topic.name}").cases())


def topic_files(topic: Path) -> dict[Path, bytes]:
    """Returns the job and data files of a folder of cases."""
    files: dict[Path, bytes] = {}
    for case in topic_cases(topic):
        for name, content in JobWriter(topic, case).write().items():
            assert topic / name not in files, f"two cases write {name}"
            files[topic / name] = content
    return files


def toml(value: Any) -> str:
    if isinstance(value, bool | str):
        return json.dumps(value)
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, Sequence):
        return "[" + ", ".join(map(toml, value)) + "]"
    if isinstance(value, np.float16):
        return repr(float(value))
    return f'"{value}"' if isinstance(value, np.uint64) and int(value) >= 1 << 63 else str(value)


def settings(values: Mapping[Any, Any]) -> list[str]:
    return [f"{key} = {toml(value)}" for key, value in values.items() if value is not None]


class JobWriter:
    def __init__(self, topic: Path, case: Case) -> None:
        self.topic, self.case = topic, case
        self.files: dict[str, bytes] = {}
        self.names: dict[int, str] = {}
        self.buffers: list[str] = []
        self.expectations: list[str] = []

    def write(self) -> dict[str, bytes]:
        case = self.case
        route = next(route for ending, route in PLAIN_ROUTES.items() if (self.topic / (case.source + ending)).exists())
        args = [self.argument(name, value) for name, value in case.args.items()]
        lines = [f"# Written by scripts/regenerate from reference/topics/{self.topic.name}.py.",
                 f'module = "spv/{case.source}.{route}.spv"']
        if case.unoptimised_only:
            lines.insert(1, f"# unoptimised only: {case.unoptimised_only}")
        if case.constants:
            lines += ["", "[constants]", *settings(case.constants)]
        lines += self.buffers
        for kernel in filter(None, [*case.first, case.kernel]):
            launch = {"kernel": kernel, "groups" if case.in_groups else "global": case.size, "local": case.local,
                      "offset": case.offset, "budget": case.budget, "args": args}
            lines += ["", "[[launch]]", *settings(launch)]
        if case.expect:
            lines += ["", "[[expect]]", *settings(case.expect)]
        assert case.expect or self.expectations, f"{case.name} expects nothing"
        return self.files | {f"{case.name}.toml": "\n".join([*lines, *self.expectations, ""]).encode()}

    def argument(self, name: str, value: Argument) -> Any:
        match value:
            case None:
                return {"null": True}
            case Local():
                return {"local": value.size}
            case Value():
                return {"hex": value.data.tobytes().hex()} if value.data.dtype.names else list(value.data)
            case Sampler():
                return {"sampler": asdict(value)}
            case Address():
                return {"address": self.argument(name, value.of)}
            case Image():
                return {"image": self.buffer(name, value.pixels, True), "channel": value.channel, "order": value.order}
            case Buffer():
                if id(value) not in self.names:
                    self.names[id(value)] = self.buffer(name, value)
                return self.names[id(value)]
            case np.ndarray():
                return self.buffer(name, Buffer(value))
        return value

    def buffer(self, name: str, buffer: Buffer, is_image: bool = False) -> str:
        data = buffer.initial
        element = next(spelling for spelling, kind in TYPES.items() if data.dtype == kind)
        form: dict[str, Any] = {"type": element, "len": data.size}
        if is_image:
            channels = data.shape[-1]
            form = {"type": f"{element}{channels if channels > 1 else ''}", "shape": data.shape[:-1]}
        addresses = [{"at": at, "of": self.argument(f"{name}_{at}", other)} for at, other in buffer.addresses.items()]
        flags = {"untyped": buffer.untyped or None, "read_only": buffer.read_only or None,
                 "addresses": addresses or None}
        self.buffers += ["", f"[buffers.{name}]", *settings(form | flags), self.contents(name, data, is_image)]
        if buffer.expected is not None:
            assert (buffer.expected.dtype, buffer.expected.size) == (data.dtype, data.size), self.case.name
            self.expectations += ["", "[[expect]]", *settings({"buffer": name, "tolerance": buffer.tolerance or None}),
                                  self.contents(f"{name}.expected", buffer.expected, is_image)]
        return name

    def contents(self, name: str, data: Array, is_image: bool) -> str:
        """The shortest of the ways to state an array."""
        numbers = [toml(number) for number in data.ravel()]
        if len(set(numbers)) == 1:
            return f"fill = {numbers[0]}"
        if data.dtype.kind in "iu" and data.size > 3:
            start, second = data.ravel().tolist()[:2]
            if numbers == [str(start + i * (second - start)) for i in range(data.size)]:
                return f"range = {toml({'start': start, 'step': second - start})}"
        text = ", ".join(numbers)
        if len(text) <= 108:
            return f"values = [{text}]"
        if len(text) <= LONGEST_LIST or is_image:
            return "values = [\n" + textwrap.indent(textwrap.fill(text + ",", 116), "    ") + "\n]"
        path, content = f"data/{self.case.name}.{name}.npy", io.BytesIO()
        np.save(content, data.ravel())
        self.files[path] = content.getvalue()
        return f'file = "{path}"'
