"""VkScript, the older of Amber's languages: a file of `[sections]` with one shader and a list of commands."""

import re

from .data import Buffer, Element, Tolerance, number
from .device import Device, Pipeline, View
from .outcome import NotRun, require

COMPARISONS = {"==": "EQ", "~=": "EQ", "!=": "NE", "<": "LT", "<=": "LE", ">": "GT", ">=": "GE"}
LANGUAGES = {"compute shader": "GLSL", "compute shader spirv": "SPIRV-ASM"}


def has_compute(text: str) -> bool:
    return "[compute shader" in text


def element(name: str, std140: bool) -> Element:
    found = re.fullmatch(r"([iud]?)(\d*)(vec|mat)(\d)(?:x(\d))?", name)
    if not found:
        return Element(name.removesuffix("_t"))
    prefix, bits, shape, first, second = found.groups()
    scalar = {"": "float", "d": "double", "i": f"int{bits}", "u": f"uint{bits}"}[prefix]
    if shape == "vec":
        return Element(scalar, int(first))
    return Element(scalar, int(second or first), int(first), padded=std140)


def lines(section: str) -> list[list[str]]:
    return [words for line in section.replace("\\\n", " ").splitlines() if (words := line.partition("#")[0].split())]


def run(text: str, device: Device) -> None:
    _, *parts = re.split(r"^\[(.+)\]\s*$", text, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2]))
    if any(name.startswith(("vertex", "fragment")) for name in sections):
        raise NotRun("graphics stages")
    features = [words[0] for words in lines(sections.get("require", ""))]
    for feature in features:
        require(feature)
    name = next(name for name in sections if name.startswith("compute shader"))
    target = "spv1.4" if "VK_KHR_spirv_1_4" in features else "spv1.0"
    test = Test(device, Pipeline(device.compile("shader", LANGUAGES.get(name, name), sections[name], target)))
    commands = lines(sections["test"])
    for words in commands:
        test.look_ahead(words)
    for words in commands:
        test.command(words)


class Test:
    def __init__(self, device: Device, pipeline: Pipeline) -> None:
        self.device, self.pipeline = device, pipeline
        self.tolerance = Tolerance()

    def buffer(self, binding: str) -> Buffer:
        descriptor_set, _, index = binding.rpartition(":")
        new = [View(Buffer("buffer", Element("int8")))]
        return self.pipeline.views.setdefault((int(descriptor_set or 0), int(index)), new)[0].buffer

    def look_ahead(self, words: list[str]) -> None:
        """Amber reads ahead for the type of the elements that a buffer's size counts, and for all that it must hold."""
        match words:
            case ["ssbo", binding, "subdata", kind, offset, *values]:
                self.buffer(binding).element = element(kind, False)
                self.write(self.buffer(binding), element(kind, False), offset, len(values) * ["0"])
            case ["probe", "ssbo", kind, binding, *_]:
                self.buffer(binding).element = element(kind, False)

    def command(self, words: list[str]) -> None:
        match words:
            case ["ssbo", binding, "subdata", kind, offset, *values]:
                self.write(self.buffer(binding), element(kind, False), offset, values)
            case ["uniform", "ubo", binding, kind, offset, *values]:
                self.write(self.buffer(binding), element(kind, True), offset, values)
            case ["uniform", kind, offset, *values]:
                self.pipeline.push_constants = self.pipeline.push_constants or Buffer("push", Element("int8"))
                self.write(self.pipeline.push_constants, element(kind, False), offset, values)
            case ["ssbo", binding, count]:
                buffer = self.buffer(binding)
                buffer.grow(int(count) * buffer.element.size)
            case ["compute", "entrypoint", name]:
                self.pipeline.entry_point = name
            case ["compute", *groups]:
                self.device.dispatch(self.pipeline, [int(count) for count in groups])
            case ["tolerance", first, *_]:
                self.tolerance = Tolerance.parse(first.rstrip(","))
            case ["probe", "ssbo", kind, binding, offset, comparison, *values]:
                self.buffer(binding).expect(element(kind, False), int(offset), COMPARISONS[comparison],
                                            [*map(number, values)], self.tolerance if comparison == "~=" else None)
            case _:
                raise NotRun(f"the command `{words[0]}`")

    @staticmethod
    def write(buffer: Buffer, kind: Element, offset: str, values: list[str]) -> None:
        buffer.write(kind, int(offset), [*map(number, values)])
