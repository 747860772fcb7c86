"""Compiles shaders, and turns each dispatch into a job."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .data import Buffer
from .outcome import Failed, NotRun

JOB_TYPES = {"float16": "f16", "float": "f32", "double": "f64", "int": "i32", "uint": "u32"}


@dataclass
class View:
    """A buffer as a descriptor sees it."""

    buffer: Buffer
    is_image: bool = False
    offset: int = 0
    size: int | None = None

    @property
    def span(self) -> slice:
        return slice(self.offset, len(self.buffer.data) if self.size is None else self.offset + self.size)


Sampler = dict[str, Any]
"""As a job gives one."""


@dataclass
class Pipeline:
    module: Path | None = None
    entry_point: str = "main"
    constants: dict[int, float] = field(default_factory=dict)
    views: dict[tuple[int, int], Sequence[View]] = field(default_factory=dict)
    samplers: dict[tuple[int, int], Sequence[Sampler]] = field(default_factory=dict)
    push_constants: Buffer | None = None
    sub_group_size: int | None = None


def toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f'"{key}" = {toml(item)}' for key, item in value.items() if item is not None) + " }"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list | tuple) else json.dumps(value)


def complaint(run: subprocess.CompletedProcess[str]) -> str:
    return " ".join((run.stderr or run.stdout).split())[:400] or f"exit status {run.returncode}"


@dataclass
class Device:
    """Runs the dispatches of one script, and keeps their files in `folder`."""

    command: Sequence[str]
    """`spirloom run` and its flags."""
    folder: Path
    dispatches: int = 0

    def compile(self, name: str, language: str, text: str, target: str) -> Path:
        source, module = self.folder / f"{name}.{language.lower()}", self.folder / f"{name}.spv"
        if language == "GLSL":
            environment = ["--target-env", target.replace("spv", "spirv")]
            tool = ["glslangValidator", "-V", "-S", "comp", *environment]
        elif language == "SPIRV-ASM":
            tool = ["spirv-as", "--target-env", target]
        else:
            raise NotRun(f"a shader in {language}")
        source.write_text(text)
        return self.make([*tool, str(source)], module)

    def optimise(self, module: Path, passes: Sequence[str]) -> Path:
        return self.make(["spirv-opt", *passes, str(module)], self.folder / f"{module.stem}.optimised.spv")

    @staticmethod
    def make(tool: Sequence[str], module: Path) -> Path:
        run = subprocess.run([*tool, "-o", str(module)], capture_output=True, text=True, check=False)
        if run.returncode:
            raise NotRun(f"{tool[0]} refuses a shader: {complaint(run)}")
        return module

    def dispatch(self, pipeline: Pipeline, groups: Sequence[int]) -> None:
        self.dispatches += 1
        views: dict[str, View] = {}
        args = self.arguments(pipeline, views)
        job = {"module": str(pipeline.module), "sub_group_size": pipeline.sub_group_size,
               "constants": pipeline.constants,
               "buffers": {name: self.upload(name, view) for name, view in views.items()},
               "launch": [{"kernel": pipeline.entry_point, "groups": groups, "args": args}],
               "output": [{"buffer": name, "file": self.file(name, "out").name} for name in views]}
        path = self.folder / f"{self.dispatches}.toml"
        path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in job.items() if value))
        self.call([*self.command, str(path)])
        # Views may overlap, so only the bytes that changed go back.
        for name, view in views.items():
            before, after = (np.fromfile(self.file(name, stage), np.uint8) for stage in ("in", "out"))
            np.copyto(np.frombuffer(view.buffer.data, np.uint8)[view.span], after, where=before != after)

    def arguments(self, pipeline: Pipeline, views: dict[str, View]) -> dict[str, Any]:
        """Gives each parameter what is at its set and binding, and adds the buffers that they name to `views`."""
        report = json.loads(self.call([self.command[0], "inspect", str(pipeline.module), "--json"]))
        entry_point = next(kernel for kernel in report["kernels"] if kernel["name"] == pipeline.entry_point)
        args: dict[str, Any] = {}
        for parameter in entry_point["params"]:
            binding, index = (parameter.get("set"), parameter.get("binding")), parameter.get("element") or 0
            if parameter["kind"] == "sampler":
                for sampler in pipeline.samplers.get(binding, ())[index:index + 1]:
                    args[parameter["name"]] = {"sampler": sampler}
            else:
                for view in pipeline.views.get(binding, ())[index:index + 1]:
                    args[parameter["name"]] = self.argument(view, views)
        if pipeline.push_constants:
            args["push_constants"] = {"hex": pipeline.push_constants.data.hex()}
        return args

    @staticmethod
    def argument(view: View, views: dict[str, View]) -> Any:
        name = next((name for name, known in views.items() if known == view), f"{view.buffer.name}_{len(views)}")
        views[name] = view
        if not view.is_image:
            return name
        element = view.buffer.element
        if element.dtype.kind == "f":
            channel = "half" if element.scalar == "float16" else element.scalar
        else:
            sign = "u" if element.dtype.kind == "u" else "s"
            channel = f"{sign}{'norm' if element.normalized else 'int'}{8 * element.dtype.itemsize}"
        return {"image": name, "channel": channel, "order": element.order or None}

    def upload(self, name: str, view: View) -> dict[str, Any]:
        file, element = self.file(name, "in"), view.buffer.element
        file.write_bytes(view.buffer.data[view.span])
        if not view.is_image:
            return {"type": "bytes", "file": file.name}
        scalar = JOB_TYPES.get(element.scalar, f"{element.dtype.kind}{8 * element.dtype.itemsize}")
        return {"type": f"{scalar}x{element.rows}".removesuffix("x1"), "file": file.name,
                "shape": view.buffer.shape or None}

    def file(self, name: str, stage: str) -> Path:
        return self.folder / f"{self.dispatches}.{name}.{stage}.bin"

    @staticmethod
    def call(command: Sequence[str]) -> str:
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if run.returncode:
            raise Failed(complaint(run))
        return run.stdout
