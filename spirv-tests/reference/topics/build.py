"""Modules that must not build, and what the log must name."""

from collections.abc import Iterator

from ..case import Case

NAMED = {
    "undefined": ["missing_filter", "missing_sink", "missing_table"],
    "recursive": ["fibonacci", "recurs"],
    "mutually_recursive": ["recurs"],
    "graphics": ["shader"],
}


def cases() -> Iterator[Case]:
    for source, texts in NAMED.items():
        yield Case(source, kernel="", size=0, args={}, expect={"build_error": texts})
