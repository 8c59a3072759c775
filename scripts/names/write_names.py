"""Rewrites the marked lines of the packages' files from list_schemes.c's output on stdin."""

import json
import re
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

MARKED = re.compile(
    r"^(?P<indent> *)(?:#|//) Begin: written by scripts/generate-names\.\n"
    r"(?P<lines>.*?)^ *(?:#|//) End: written by scripts/generate-names\.$",
    re.MULTILINE | re.DOTALL,
)

# The type of an id, for each kind of value.
PYTHON = {"int": "int", "text": "str", "uuid": "UUID", "bytes": "bytes"}
TYPESCRIPT = {"int": "bigint", "text": "string", "uuid": "string", "bytes": "Uint8Array"}
RUBY = {"int": "Integer", "text": "String", "uuid": "String", "bytes": "String"}


class Scheme(NamedTuple):
    name: str
    kind: str
    needs: str
    summary: str


def wrapped(text: str, indent: int = 0) -> list[str]:
    return textwrap.wrap(text, 96, initial_indent=" " * indent, subsequent_indent=" " * indent)


def quoted(schemes: list[Scheme], separator: str, *kinds: str) -> str:
    """The names, or only those of some kinds, as string literals."""
    return separator.join(json.dumps(s.name) for s in schemes if s.kind in kinds or not kinds)


def python_stub(schemes: list[Scheme]) -> list[str]:
    lines = ["__all__ += [  # noqa: RUF022", *wrapped(quoted(schemes, ", "), 4), "]  # fmt: skip"]
    for alias, kind in ("_IntName", "int"), ("_TextName", "text"), ("_UUIDName", "uuid"):
        names = wrapped(quoted(schemes, ", ", kind), 4)
        lines += [f"{alias}: TypeAlias = Literal[", *names, "]  # fmt: skip"]
    return lines + [f"{s.name}: Scheme[{PYTHON[s.kind]}]" for s in schemes]


def typescript_declarations(schemes: list[Scheme]) -> list[str]:
    lines = []
    for alias, *kinds in ("IntegerScheme", "int"), ("TextScheme", "text", "uuid"):
        names = wrapped(quoted(schemes, " | ", *kinds) + ";", 2)
        lines += ["// prettier-ignore", f"type {alias} =", *names]
    for name, kind, needs, summary in schemes:
        options = ", ".join(needs.split())
        hint = f' To make ids, use `scheme("{name}", {{ {options} }})`.' if options else ""
        hint += " That is for one host." if options and options != "namespace" else ""
        lines.append(f"/** {summary}.{hint} */")
        lines.append(f"export declare const {name}: Scheme<{TYPESCRIPT[kind]}, string, true>;")
    return lines


def javascript_exports(schemes: list[Scheme]) -> list[str]:
    return wrapped(" ".join(f"{s.name}," for s in schemes))


def javascript_strings(schemes: list[Scheme]) -> list[str]:
    return wrapped(quoted(schemes, ", ") + ",")


def ruby_signatures(schemes: list[Scheme]) -> list[str]:
    lines = [f"type integer_name = {quoted(schemes, ' | ', 'int')}"]
    return lines + [f"{s.name.upper()}: Scheme[{RUBY[s.kind]}]" for s in schemes]


WRITERS: dict[str, Callable[[list[Scheme]], list[str]]] = {
    "python/sortid/__init__.pyi": python_stub,
    "node/index.d.ts": typescript_declarations,
    "node/index.mjs": javascript_exports,
    "node/wasm/entries/index.mjs": javascript_exports,
    "node/lib/api.js": javascript_strings,
    "sig/sortid.rbs": ruby_signatures,
}


def main() -> None:
    schemes = [Scheme(*line.rstrip("\n").split("\t")) for line in sys.stdin]
    for name, writer in WRITERS.items():
        old = Path(name).read_text(encoding="utf-8")
        marked = MARKED.search(old) or sys.exit(f"error: {name} has lost its marked lines")
        lines = "".join(f"{marked['indent']}{line}\n" for line in writer(schemes))
        if lines == marked["lines"]:
            continue
        if "--check" in sys.argv:
            sys.exit(f"error: {name} has drifted from the table; run scripts/generate-names")
        start, end = marked.span("lines")
        Path(name).write_text(old[:start] + lines + old[end:], encoding="utf-8")


if __name__ == "__main__":
    main()
