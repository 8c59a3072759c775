"""The core's finder, with its places as indices of a str."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from . import _native
from ._methods import as_scheme
from ._native import Id, Scheme

# No id crosses a line's end, so a long text goes to the core in pieces of whole lines. Between
# them, other threads and signal handlers run.
_PIECE = 1 << 16
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))

_Found = tuple[int, int, list[Id[Any]], list[str | None], bool, str]


@dataclass(frozen=True, slots=True)
class Match:
    """An id at text[start:end]. Each reading has a remark or None, at the same index."""

    start: int
    end: int
    id: Id[Any]
    readings: list[Id[Any]]
    remarks: list[str | None]
    certain: bool


@dataclass(frozen=True, slots=True)
class Damage:
    """What was once an id, at text[start:end]."""

    start: int
    end: int
    message: str


def matches(text: str, spec: str | Scheme[Any] | None) -> list[Match]:
    return [
        Match(start, end, readings[0], readings, remarks, certain)
        for start, end, readings, remarks, certain, _ in _search(text, spec, 0)
    ]


def damage(text: str, spec: str | Scheme[Any] | None) -> list[Damage]:
    return [
        Damage(start, end, message)
        for start, end, readings, _, _, message in _search(text, spec, _native.SORTID_FIND_DAMAGED)
        if not readings
    ]


def _search(text: str, spec: str | Scheme[Any] | None, flags: int) -> Iterator[_Found]:
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    scheme, now = None if spec is None else as_scheme(spec), _native.system_time()
    for index, piece in _pieces(text):
        place = 0  # in bytes, as `index` is in characters
        while found := _native.sortid_find((scheme, piece, place), now, flags):
            start = index + _characters(piece[place : found[0]])
            index, place = start + _characters(piece[found[0] : found[1]]), found[1]
            yield start, index, *found[2:]


def _pieces(text: str) -> Iterator[tuple[int, bytes]]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield start, text[start:end].encode("utf-8", "surrogatepass")
        start = end


def _characters(utf8: bytes) -> int:
    return len(utf8 if utf8.isascii() else utf8.translate(None, _CONTINUATION_BYTES))
