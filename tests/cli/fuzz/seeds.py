"""Writes a fuzz target's first inputs. Usage: seeds.py TARGET FOLDER"""

import sys
from pathlib import Path

TIMES = [
    "now",
    "1h 30m ago",
    "2026-03-04",
    "'2026-03-04 09:30'",
    "2026-03-04T09:30:00.1234567-08:00",
    "2026-03-04 09:30:00,5 +0100 CET",
    "2026-03-04 09:30 UTC",
    "+010889-08-02T05:31:50.655Z",
    "1700000000s",
    "1700000000000ms",
    "03/04/2026",
]
TEXTS = [
    'Title\r\n\r\nname; ID \r\n"a\nb ""c""";"11142943683383068069"\r\n;1,11429E+19\r\nx\r\n',
    'a\t"n°, ""id"""\n1\t01ARZ3NDEKTSV4RRFFQ69G5FAV\textra\n\t\n"open',
    'ObjectId("507f1f77bcf86cd799439011"),\n{"$oid": "507F1F77BCF86CD799439011"}\n',
    '{"id":11142943683383068069,"id_time":[],"a":["\\u0041 01ARZ3NDEKTSV4RRFFQ69G5FAV",-1e5]}\n',
    '{\r\n "a": [\r\n  [11142943683383068069, 1]\r\n ],\r\n "a_tim\\u0065": 0\r\n}',
    '[{"r":{"$ref":"c","$id":{"$oid":"507f1f77bcf86cd799439011"}},"$scope":{"a":[]}}]',
    '{"u":{"$binary":{"base64":"AX8i4nmwfMOYxNwMDAc5jw==","subType":"04"}},\n"v":1\n}',
    '["<a href=\\"https:\\/\\/a.io/11142943683383068069\\u0026\\">", "a.io/1"]',
    "[a](/11142943683383068069 'b') <http://a/01ARZ3NDEKTSV4RRFFQ69G5FAV?c[]=1>,{}\n",
    "got 1.11429E+19 and -11142943683383068069.0\n",
]


def annotate_seeds():
    samples = Path(__file__).parent.parent / "samples"
    texts = TEXTS + [path.read_text(encoding="utf-8")[:280] for path in sorted(samples.iterdir())]
    for text in texts:
        for command in range(6):
            for encoding in ("utf-8", "utf-16"):
                yield bytes([command, command]) + text.encode(encoding)


target, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
seeds = annotate_seeds() if target == "annotate" else map(str.encode, TIMES)
for number, seed in enumerate(seeds):
    (folder / f"seed-{number}").write_bytes(seed)
