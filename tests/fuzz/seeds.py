"""Writes a starting corpus for each target from the vector file: seeds.py FOLDER."""

import json
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]
vectors = json.loads((TESTS / "vectors.json").read_text(encoding="utf-8"))
del vectors["sources"]
rows = [row for section in vectors.values() for row in section]


def last_line(row):
    fields = " ".join(f"{name}={value}" for name, value in row.get("fields", {}).items())
    return row.get("input", row.get("name", fields))


corpora = {
    "spec": [row["spec"] for row in rows if "spec" in row],
    "parse": [f"{r['spec']}\n{r.get('to', '')}\n{last_line(r)}" for r in rows if "spec" in r],
    "identify": [row["input"] for row in rows if "input" in row],
    "find": [row["input"] for row in vectors["find"] + vectors["identify"]],
    "time": ["2024-02-29", "1969-12-31T23:59:59.9999999+01:30", "+010889-08-02 05:31Z", "-17ms"],
}
seeds = {target: {text.encode() for text in texts} for target, texts in corpora.items()}
seeds["state"] = {path.read_bytes() for path in (TESTS / "faults/fixtures").glob("*/*")}

# A digit for the store, and then its answers; see lease.c.
record = (TESTS / "server/fixtures/lease-record-v1.json").read_text().strip()
rows_read = f"time \1\n0 {record}\n4096 {record.replace('host-a', '')}"
conversations = [
    ["0", "", "public", "", "+public\nuother", rows_read, rows_read, "=", "+public", rows_read],
    ["1", "", "", "+ids", rows_read, "", rows_read, "!too many connections"],
    ["2", "", "", "+main", f"0 {record}", "=", "", "", "+main", "0 \2", "="],
    ["3", rows_read, "", f"0 {record}", "=", "0 \2", "="],
]
seeds["lease"] = {"\0".join(answers).encode() for answers in conversations}

for target, inputs in seeds.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, content in enumerate(sorted(inputs)):
        (folder / f"seed-{number}").write_bytes(content)
