import hashlib
import os
import re
import subprocess
import sys
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

import sortid

ROOT = Path(__file__).resolve().parents[2]
WORK = Path(os.environ["WORK"])
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs/schemes.md").read_text()
LAYOUTS = [
    [cell.strip() for cell in line.split("|")[1:-1]]
    for line in REFERENCE.split("## Layouts")[1].split("## Options")[0].splitlines()
    if line.startswith("| `")
]


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.parametrize(
    ("language", "command", "spec"),
    [
        ("python", [sys.executable, "-c"], "uuid7"),
        ("js", ["node", "--input-type=module", "-e"], "ulid"),
        ("ruby", ["ruby", "-e"], "typeid"),
    ],
)
def test_readme_examples_print_a_new_id_and_its_day(language, command, spec):
    made, time = output_of(*command, block("README.md", language), cwd=WORK / "node").split()[:2]
    made_at = sortid.scheme(spec).time(made)
    assert abs(datetime.now(timezone.utc) - made_at) < timedelta(minutes=5)
    assert time.startswith(made_at.date().isoformat())


def test_c_example(tmp_path):
    (tmp_path / "example.c").write_text(block("docs/c.md", "c"))
    library = WORK / "cmake/release/libsortid.a"
    flags = ["-Wall", "-Wextra", "-Werror", "-pthread", f"-I{ROOT}/csrc/include"]
    output_of("cc", *flags, "example.c", library, "-o", "example", cwd=tmp_path)
    made, *_, time = output_of(tmp_path / "example").split()
    assert sortid.ulid.time(made) == datetime.fromisoformat(time.replace("Z", "+00:00"))


def test_example_specs_are_valid():
    choices = re.findall(r"^\|[^|]+\| `([^`]+)`", (ROOT / "docs/choosing.md").read_text(), re.M)
    specs = block("docs/schemes.md", "spec").splitlines() + choices
    assert len(specs) > 15
    for spec in specs:
        assert sortid.scheme(spec).spec.split()[0] == spec.split()[0]


def test_reference_lists_every_scheme():
    with pytest.raises(sortid.SpecError) as refusal:
        sortid.scheme("?")
    names = str(refusal.value).split("one of ")[1].split(", ")
    assert {row[0].strip("`").split()[0] for row in LAYOUTS} == set(names)


@pytest.mark.parametrize("row", [row for row in LAYOUTS if re.search(r" \d+(,|$)", row[1])][:-1])
def test_reference_layouts(row):
    scheme = sortid.scheme(row[0].strip("`"))
    widths = {name: int(bits) for name, bits in map(str.split, row[1].split(", "))}
    highest = {name: 2**bits - 1 for name, bits in widths.items() if name != "version"}
    if row[0] == "`uuid2`":
        highest["timestamp"] -= 2**32 - 1
    last = scheme.parse(scheme.build(**highest))
    assert last.fields.keys() == widths.keys()
    with pytest.raises(sortid.OutOfRangeError):
        scheme.build(**{next(iter(highest)): 2 ** widths[next(iter(highest))]})
    if row[3]:
        # Mastodon's lowest ids are counters.
        early = scheme.build(timestamp=2**20) if row[0] == "`mastodon`" else scheme.build()
        assert scheme.time(early).isoformat().startswith(row[3].rstrip("Z"))
    if "-" in row[4]:
        assert last.time.date().isoformat() == row[4]


def test_state_file_name_is_as_documented(tmp_path):
    key = re.search(r"`(numbered epoch[^`]*)`", (ROOT / "docs/state-files.md").read_text())[1]
    sortid.scheme("snowflake", worker=1, state=tmp_path)()
    name = f"{hashlib.sha1(key.encode()).hexdigest()[:16]}-{1 << 12:016x}.sortid"
    assert [file.name for file in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_readme_and_index_list_every_page():
    readme, index = PAGES[0].read_text(), (ROOT / "docs/README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [page.name for page in PAGES[1:] if f"({page.name})" not in index] == ["README.md"]


RUNNERS = {
    "python": [sys.executable, "-c"],
    "js": ["node", "--input-type=module", "-e"],
    "ruby": ["ruby", "-e"],
}


@pytest.mark.parametrize("page", ["start.md", "choosing.md", "finding.md"])
def test_examples_print_what_their_comments_show(page):
    text = (ROOT / "docs" / page).read_text()
    examples = re.findall(r"```(python|js|ruby)\n(.*?)```", text, re.S)
    assert examples
    for language, code in examples:
        shown = re.findall(r"^(?:#|//) (.*)", code, re.M)
        assert output_of(*RUNNERS[language], code, cwd=WORK / "node").splitlines() == shown


def test_ids_are_found_as_the_guide_says():
    page = (ROOT / "docs/finding.md").read_text()
    rows = re.findall(r"^\| `([^`]+)` \| (\w+) \| (yes |no |)\|$", page, re.M)
    assert len(rows) == 10
    for text, name, certain in rows:
        found = [(match.id.scheme, match.certain) for match in sortid.find(text)]
        assert found == ([] if name == "nothing" else [(name, certain == "yes ")])
