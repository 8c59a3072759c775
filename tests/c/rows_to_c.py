"""Writes the vector file as C data: rows_to_c.py OUTPUT VECTORS [TYPEID_SPEC]."""

import json
import sys
from pathlib import Path


def literal(text):
    plain = set(range(32, 127)) - set(b'"\\?')
    return '"' + "".join(chr(b) if b in plain else f"\\{b:03o}" for b in text.encode()) + '"'


def spelled(value):
    if isinstance(value, dict):
        return " ".join(f"{name}={item}" for name, item in value.items())
    return " ".join(value) if isinstance(value, list) else str(value)


def cells(row):
    steps = row.get("steps", row.get("matches", []))
    inputs = {f"made_from.{key}": value for key, value in row.get("made_from", {}).items()}
    for key, value in {**row, **inputs, "matches": None, "steps": len(steps)}.items():
        if value is None:
            yield f'{{"{key}", NULL, 0}}'
        else:
            text = spelled(value)
            yield f'{{"{key}", {literal(text)}, {len(text.encode())}}}'
    yield "{NULL, NULL, 0}"
    for step in steps:
        yield from cells(step)


def vector_rows(path):
    sections = json.loads(path.read_text(encoding="utf-8"))
    del sections["sources"]
    for section, rows in sections.items():
        for index, row in enumerate(rows):
            yield {
                "section": section,
                "where": f"{section}[{index}] {row.get('spec')!r:.80}",
                **row,
            }


def typeid_rows(path):
    cases = json.loads(path.read_text(encoding="utf-8"))
    for section in ("valid", "invalid"):
        for case in cases[section]:
            text = case["text"]
            row = {"section": section, "where": f"TypeID {text!r}", "spec": "typeid", "input": text}
            if section == "invalid":
                yield {**row, "error": "invalid"}
                continue
            yield {
                **row,
                "form": "text",
                "value": text,
                "text": text,
                "hex": case["hex"],
                "int": int(case["hex"], 16),
                "prefix": case["fields"]["prefix"],
                # These cases give a time only for version 7, and no fields.
                "unix_ms": case.get("unix_ms"),
            }


def main(output, vectors, typeid_spec=None):
    rows = [*vector_rows(vectors), *(typeid_rows(typeid_spec) if typeid_spec else [])]
    lines = ['#include "rows.h"']
    lines += [f"static const cell r{i}[] = {{{', '.join(cells(r))}}};" for i, r in enumerate(rows)]
    names = ", ".join(f"r{i}" for i in range(len(rows)))
    lines += [f"const cell *const vector_rows[] = {{{names}}};"]
    lines += [f"const int vector_row_count = {len(rows)};"]
    output.write_text("\n".join(lines) + "\n", encoding="ascii")


main(*map(Path, sys.argv[1:]))
