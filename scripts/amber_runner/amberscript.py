"""AmberScript, whose files start with `#!amber`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path

from .data import SCALARS, Buffer, Element, Tolerance, is_number, number, pixel_format
from .device import Device, Pipeline, Sampler, View
from .outcome import NotRun, require

ADDRESSING = {"repeat": "repeat", "mirrored_repeat": "mirrored-repeat", "clamp_to_edge": "clamp-to-edge",
              "clamp_to_border": "clamp"}


def has_compute(text: str) -> bool:
    return bool(re.search(r"^\s*PIPELINE\s+compute", text, re.MULTILINE))


def element(name: str, std140: bool) -> Element:
    is_array, name = name.endswith("[]"), name.removesuffix("[]")
    if found := re.fullmatch(r"vec(\d)<(\w+)>", name):
        return Element(found[2], int(found[1]), padded=std140 and is_array)
    if found := re.fullmatch(r"mat(\d)x(\d)<(\w+)>", name):
        return Element(found[3], int(found[2]), int(found[1]), padded=std140)
    return Element(name, padded=std140 and is_array) if name in SCALARS else pixel_format(name)


def after(words: list[str], key: str, default: str = "") -> str:
    return words[words.index(key) + 1] if key in words else default


def numbers_after(words: list[str], key: str) -> list[float]:
    return [*map(number, takewhile(is_number, words[words.index(key) + 1:]))] if key in words else []


def sampler(words: list[str]) -> Sampler:
    modes = {after(words, f"ADDRESS_MODE_{axis}", "repeat") for axis in "UVW"}
    if len(modes) > 1 or not modes <= ADDRESSING.keys() or {"BORDER_COLOR", "COMPARE"} & {*words}:
        raise NotRun("a sampler that a job cannot describe")
    return {"normalized": "UNNORMALIZED_COORDS" not in words, "addressing": ADDRESSING[modes.pop()],
            "filter": after(words, "MAG_FILTER", "nearest")}


def run(text: str, folder: Path, device: Device) -> None:
    if re.search(r"^\s*PIPELINE\s+(graphics|ray_tracing)", text, re.MULTILINE):
        raise NotRun("graphics stages")
    script = Script(text, folder, device)
    for words in script.statements():
        script.command(words)


class Script:
    def __init__(self, text: str, folder: Path, device: Device) -> None:
        self.lines, self.folder, self.device = iter(text.splitlines()), folder, device
        self.default_target = "spv1.4" if "VK_KHR_spirv_1_4" in text else "spv1.0"
        self.modules: dict[str, Path] = {}
        self.buffers: dict[str, Buffer] = {}
        self.samplers: dict[str, Sampler] = {}
        self.pipelines: dict[str, Pipeline] = {}

    def statements(self) -> Iterator[list[str]]:
        """The words of each line up to the next `END`, or to the end of the file."""
        words: list[str] = []
        for line in self.lines:
            line = line.partition("#")[0].rstrip()
            words += line.removesuffix("\\").split()
            if words == ["END"]:
                return
            if words and not line.endswith("\\"):
                yield words
                words = []

    def command(self, words: list[str]) -> None:
        match words:
            case ["DEVICE_FEATURE" | "DEVICE_EXTENSION" | "DEVICE_PROPERTY" | "INSTANCE_EXTENSION", feature]:
                require(feature)
            case ["SHADER", _, name, language, *rest]:
                self.modules[name] = self.shader(name, language, rest)
            case ["BUFFER" | "IMAGE", name, *rest]:
                self.buffers[name] = self.buffer(name, rest)
            case ["SAMPLER", name, *rest]:
                self.samplers[name] = sampler(rest)
            case ["PIPELINE", "compute", name]:
                self.pipelines[name] = self.pipeline(Pipeline())
            case ["DERIVE_PIPELINE", name, "FROM", parent]:
                base = self.pipelines[parent]
                self.pipelines[name] = self.pipeline(replace(base, views={**base.views}, samplers={**base.samplers}))
            case ["RUN", *_, name, x, y, z]:
                self.device.dispatch(self.pipelines[name], [int(x), int(y), int(z)])
            case ["REPEAT", count]:
                for repeated in int(count) * list(self.statements()):
                    self.command(repeated)
            case ["COPY", source, "TO", target]:
                self.buffers[target].data = self.buffers[source].data.copy()
            case ["EXPECT", name, *rest]:
                self.expect(self.buffers[name], rest)
            case ["SET", "ENGINE_DATA", *_]:
                pass
            case _:
                raise NotRun(f"the command `{words[0]}`")

    def shader(self, name: str, language: str, words: list[str]) -> Path:
        if language == "SPIRV-BIN":
            return self.folder / after(words, "FILE")
        if "FILE" in words:
            text = (self.folder / after(words, "FILE")).read_text()
        else:
            text = "\n".join([*takewhile(lambda line: line.strip() != "END", self.lines), ""])
        return self.device.compile(name, language, text, after(words, "TARGET_ENV", self.default_target))

    def buffer(self, name: str, words: list[str]) -> Buffer:
        if after(words, "SAMPLES", "1") != "1":
            raise NotRun("multisampled images")
        if after(words, "MIP_LEVELS", "1") != "1":
            raise NotRun("images with several levels")
        kind = element(after(words, "DATA_TYPE") or after(words, "FORMAT"), "STD140" in words)
        shape = tuple(int(after(words, axis)) for axis in ("DEPTH", "HEIGHT", "WIDTH") if axis in words)
        buffer = Buffer(name, kind, shape=shape)
        count = int(after(words, "SIZE", "1" if shape else "0"))
        for length in shape:
            count *= length
        buffer.grow(count * kind.size)
        if after(words, "FILE") == "BINARY":
            buffer.data = bytearray((self.folder / words[-1]).read_bytes())
        else:
            buffer.write(kind, 0, self.contents(words, count * kind.rows * kind.columns))
        return buffer

    def contents(self, words: list[str], count: int) -> list[float]:
        if "FILL" in words:
            return count * [number(after(words, "FILL"))]
        if "SERIES_FROM" in words:
            start, step = number(after(words, "SERIES_FROM")), number(after(words, "INC_BY"))
            return [start + index * step for index in range(count)]
        if after(words, "FILE") == "TEXT":
            return [*map(number, re.sub("#.*", "", (self.folder / words[-1]).read_text()).split())]
        if "FILE" in words:
            raise NotRun("a picture file")
        if "DATA" not in words:
            return []
        values = chain(words[words.index("DATA") + 1:], chain.from_iterable(self.statements()))
        return [*map(number, takewhile(lambda word: word != "END", values))]

    def pipeline(self, pipeline: Pipeline) -> Pipeline:
        for words in self.statements():
            match words:
                case ["ATTACH", shader, *rest]:
                    pipeline.module, pipeline.entry_point = self.modules[shader], after(rest, "ENTRY_POINT", "main")
                    pipeline.constants = pipeline.constants | {
                        int(key): float(value) if kind == "float" else number(value)
                        for key, kind, value in re.findall(r"SPECIALIZE (\d+) AS (\w+) (\S+)", " ".join(rest))}
                case ["SUBGROUP", _]:
                    size = after([*chain.from_iterable(self.statements())], "REQUIRED_SIZE", "0")
                    pipeline.sub_group_size = int({"MIN": "1", "MAX": "64"}.get(size, size)) or None
                case ["SHADER_OPTIMIZATION", shader]:
                    pipeline.module = self.device.optimise(self.modules[shader], [*chain(*self.statements())])
                case ["BIND", "BUFFER", name, "AS", "push_constant"]:
                    pipeline.push_constants = self.buffers[name]
                case ["BIND", *rest] if "BINDING" in rest:
                    self.bind(pipeline, rest)
                case _:
                    raise NotRun(f"the command `{words[0]}`")
        return pipeline

    def bind(self, pipeline: Pipeline, words: list[str]) -> None:
        binding = int(after(words, "DESCRIPTOR_SET")), int(after(words, "BINDING"))
        names = list(takewhile(lambda word: word not in ("AS", "DESCRIPTOR_SET"), words[1:]))
        if words[0].startswith("SAMPLER"):
            pipeline.samplers[binding] = [self.samplers[name] for name in names]
            return
        if "SAMPLER" in words:
            pipeline.samplers[binding] = len(names) * [self.samplers[after(words, "SAMPLER")]]
        is_image = "image" in after(words, "AS") or "texel" in after(words, "AS")
        dynamic, fixed, sizes = (numbers_after(words, key) or len(names) * [default] for key, default in
                                 (("OFFSET", 0), ("DESCRIPTOR_OFFSET", 0), ("DESCRIPTOR_RANGE", -1)))
        pipeline.views[binding] = [View(self.buffers[name], is_image, int(one + other), int(size) if size > 0 else None)
                                   for name, one, other, size in zip(names, dynamic, fixed, sizes)]

    def expect(self, buffer: Buffer, words: list[str]) -> None:
        match words:
            case ["EQ_BUFFER", other]:
                buffer.expect_same(self.buffers[other])
            case ["IDX", x, y, "SIZE", width, height, "EQ_RGB" | "EQ_RGBA", *colour]:
                channels = dict(zip("rgba", map(number, colour)))
                pixel = [channels[channel] for channel in buffer.element.order if channel in channels]
                for row in range(int(y), int(y) + int(height)):
                    for column in range(int(x), int(x) + int(width)):
                        at = (row * buffer.shape[-1] + column) * buffer.element.size
                        buffer.expect(buffer.element, at, "EQ", pixel)
            case ["IDX", offset, "TOLERANCE", tolerance, *rest]:
                buffer.expect(buffer.element, int(number(offset)), "EQ", numbers_after(rest, "EQ"),
                              Tolerance.parse(tolerance))
            case ["IDX", offset, comparison, *values]:
                buffer.expect(buffer.element, int(number(offset)), comparison, [*map(number, values)])
            case _:
                raise NotRun(f"the expectation `{words[0]}`")
