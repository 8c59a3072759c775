"""Prints the benchmark's rows, or writes the chief ones into docs/performance.md and its chart.

Each part of the benchmark gives tab-separated lines with the fields of `Row`.
"""

import html
import math
import sys
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parent.parent / "docs"
# The rows that a user chooses by: how the group, the case and the peer of each start.
HEADLINES = [
    ("Python", "uuid7() as uuid.UUID", "uuid-utils"),
    ("Python", "uuid7 as text", "uuid-utils"),
    ("Python", "ulid()", "python-ulid"),
    ("Node", "uuid4()", "crypto.randomUUID"),
    ("Node", "uuid7()", "uuidv7"),
    ("Node", "ulid()", "ulidx"),
    ("Ruby 4", "UUID7.gen", "SecureRandom"),
    ("Ruby 4", "Druuid.gen", "plain Ruby"),
    ("PostgreSQL", "next_id() for uuid7", "uuidv7()"),
    ("PostgreSQL", "8 clients, one row each", "Instagram"),
    ("Data frames", "time_many of 10 million ULID", "an expression"),
    ("server", "HTTP one id", "redis"),
]
WIDTH, LABELS, LINE = 900, 580, 22
LOWEST, HIGHEST = 0.25, 256


class Row(NamedTuple):
    group: str
    case: str
    unit: str
    ours: str
    peer: str
    theirs: str
    ratio: str
    target: str

    @property
    def missed(self) -> bool:
        return self.target != "-" and float(self.ratio) < float(self.target)

    def cells(self) -> list[str]:
        target = self.target + (" (missed)" if self.missed else "")
        return [self.case, self.unit, self.ours, self.peer, self.theirs, self.ratio, target]


HEADINGS = ["case", "unit", "sortid", "peer", "its figure", "ratio", "target"]


def table(grid: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    lines = [grid[0], ["-" * width for width in widths], *grid[1:]]
    return "".join("| " + " | ".join(map(str.ljust, cells, widths)) + " |\n" for cells in lines)


def table_by_group(rows: list[Row]) -> str:
    return "\n".join(
        f"### {group}\n\n" + table([HEADINGS] + [row.cells() for row in rows if row.group == group])
        for group in dict.fromkeys(row.group for row in rows)
    )


def mixed_table(rows: list[Row]) -> str:
    return table([["where", *HEADINGS]] + [[row.group, *row.cells()] for row in rows])


def headlines(rows: list[Row]) -> list[Row]:
    def starts_as(row: Row, start: tuple[str, str, str]) -> bool:
        return all(map(str.startswith, (row.group, row.case, row.peer), start))

    return [next(row for row in rows if starts_as(row, start)) for start in HEADLINES]


def position(ratio: float) -> float:
    share = math.log(min(max(ratio, LOWEST), HIGHEST) / LOWEST) / math.log(HIGHEST / LOWEST)
    return round(LABELS + share * (WIDTH - LABELS - 50), 1)


def bar(row: Row, top: int) -> str:
    left, right = sorted((position(1), position(float(row.ratio))))
    colour = "#1f6feb" if float(row.ratio) >= 1 else "#bf6a02"
    label = html.escape(f"{row.group}: {row.case} / {row.peer}")
    return (
        f'<text x="{LABELS - 8}" y="{top + 12}" text-anchor="end">{label}</text>'
        f'<rect x="{left}" y="{top + 2}" width="{right - left:.1f}" height="13" fill="{colour}"/>'
        f'<text x="{right + 4:.1f}" y="{top + 12}">{row.ratio}</text>'
    )


def chart(rows: list[Row]) -> str:
    """The ratios, on a logarithmic scale."""
    bottom = 34 + LINE * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 24}" role="img" '
        'font-family="sans-serif" font-size="11" fill="#1f2328">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="12" y="20" font-size="14">How many times as fast as the peer</text>',
    ]
    for mark in (1, 4, 16, 64, 256):
        x = position(mark)
        parts.append(f'<path d="M{x} 30V{bottom}" stroke="#d0d7de"/>')
        parts.append(f'<text x="{x}" y="{bottom + 14}" text-anchor="middle">{mark}</text>')
    parts += [bar(row, 32 + LINE * index) for index, row in enumerate(rows)]
    return "\n".join([*parts, "</svg>\n"])


def fill_in(page: str, name: str, text: str) -> str:
    start, end = f"<!-- bench/run --write puts {name} here -->\n", "<!-- end -->"
    before, rest = page.split(start)
    return f"{before}{start}\n{text}\n{rest[rest.index(end) :]}"


def write_page(rows: list[Row]) -> None:
    page, chief = DOCS / "performance.md", headlines(rows)
    text = fill_in(page.read_text(), "the chief rows", mixed_table(chief))
    page.write_text(fill_in(text, "the misses", mixed_table([row for row in rows if row.missed])))
    (DOCS / "performance.svg").write_text(chart(chief))


def main(arguments: list[str]) -> None:
    files = [Path(name) for name in arguments if name != "--write"]
    rows = [Row(*line.split("\t")) for file in files for line in file.read_text().splitlines()]
    if "--write" in arguments:
        write_page(rows)
    else:
        print(table_by_group(rows))
        print(f"A ratio above 1 is in our favour. Targets missed: {sum(r.missed for r in rows)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
