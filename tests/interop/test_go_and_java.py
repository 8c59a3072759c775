"""docs/go-and-java.md: its tables are the cases here, and its programs and commands are run."""

import json
import os
import re
import shlex
import subprocess
import time
from datetime import datetime
from pathlib import Path

import pytest

import sortid
import sortid.testing

HERE = Path(__file__).parent
PAGE = (HERE.parents[1] / "docs/go-and-java.md").read_text()
PEERS = Path(os.environ["PEERS"])
WITH_LIBRARY = {**os.environ, "LD_LIBRARY_PATH": str(PEERS / "prefix/lib")}
LANGUAGES = ["Go", "Java"]
SOURCES = {"Go": "go/speaker/main.go", "Java": "java/Speaker.java"}
# From 2025 to 2039, which every format here holds.
TIMES = range(1_750_000_000_000, 2_190_000_000_000, 4_400_000_123)
TWITTER = "snowflake 1288834974657 10 12"
NAMES = ["", "example.com", "é中\U0001f600", "a" * 200]


def section(heading):
    return re.split(r"\n##+ ", PAGE.split(f"# {heading}\n")[1])[0]


def table(heading, index=0):
    rows = re.findall(r"(?:^\|.*\n)+", section(heading), re.M)[index].splitlines()[2:]
    return [[cell.strip().replace("`", "") for cell in row.split("|")[1:-1]] for row in rows]


def block(heading, language):
    return re.search(rf"```{language}\n(.*?)```", section(heading), re.DOTALL)[1]


LIBRARIES = [(language, *row) for language in LANGUAGES for row in table(language)]
NUMBERED = [
    (language, spec.removesuffix(" with a node"), *settings)
    for spec, *settings, languages in table("Settings for other 64-bit specs")
    for language in languages.split(", ")
]
ARITHMETIC = table("Specs without a tested library")
UNTESTED = [
    (language, name)
    for language, names in table("Specs without a tested library", 1)
    for name in names.split(", ")
]
DATACENTERS = {owner: int(number) for number, owner in table("64-bit ids that cannot collide", 1)}


class Peer:
    """One process of go/speaker or java/Speaker.java."""

    def __init__(self, language):
        self.language = language
        self.source = (HERE / SOURCES[language]).read_text()
        classes = f"{PEERS}/java/classes:{PEERS}/jars/*"
        java = ["java", "-XX:TieredStopAtLevel=1", "-cp", classes, "Speaker"]
        self.process = subprocess.Popen(
            java if language == "Java" else [PEERS / "bin/speaker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=WITH_LIBRARY,
        )

    def ask(self, verb, subject, texts):
        print(verb, subject, *texts, sep="\t", file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, f"the {self.language} speaker ended"
        answers = line.rstrip("\n").split("\t")
        assert len(answers) == len(texts)
        return answers

    def run(self, program, argument=""):
        """What one of the page's programs prints, or "failed: " and why."""
        if self.language == "Java":
            name = "NativeId" if program == "native" else program.title()
            return self.ask("run", name, [argument])[0]
        command = [PEERS / "bin" / program, argument]
        done = subprocess.run(command, capture_output=True, text=True, env=WITH_LIBRARY)
        return f"failed: {done.stderr}" if done.returncode else done.stdout.strip()


@pytest.fixture(scope="module")
def peers():
    started = {language: Peer(language) for language in LANGUAGES}
    yield started
    for peer in started.values():
        peer.process.communicate()


@pytest.fixture(params=LANGUAGES)
def peer(request, peers):
    return peers[request.param]


def is_recent(unix_ms):
    return abs(unix_ms - time.time() * 1000) < 600_000


def reading(scheme, text):
    id_ = scheme.parse(text)
    return f"{id_.value} {id_.bytes.hex()} {id_.unix_ms}"


def test_first_program(peer):
    new, printed = peer.run("first").split()
    assert is_recent(sortid.uuid7.unix_ms(new))
    text, promised = re.search(
        r'"([0-9a-f-]{36})".*?// (\S+)', block("Go and Java", peer.language.lower()), re.DOTALL
    ).groups()
    assert printed == promised
    assert sortid.uuid7.time(text) == datetime.fromisoformat(printed)


@pytest.mark.parametrize("row", LIBRARIES, ids=lambda row: f"{row[0]} {row[1]}")
def test_libraries_both_ways(peers, row):
    language, spec, _, make, read = row
    peer, scheme, name = peers[language], sortid.scheme(spec), spec.split()[0]
    assert re.search(rf'case "{name}"(:\s+return| ->) (must\()?{re.escape(make)}', peer.source)
    assert read in peer.source

    if "namespace" in spec:
        theirs = peer.ask("make", name, NAMES)
        ours = [str(scheme(each)) for each in NAMES]
        assert ours == theirs
    else:
        theirs = peer.ask("make", name, [""] * 200)
        ours = [str(scheme()) for _ in range(200)]
        if name != "uuid4":
            assert all(is_recent(scheme.unix_ms(text)) for text in theirs)
            ours += [str(scheme.at(unix_ms=each)) for each in TIMES]
    texts = ours + theirs
    assert peer.ask("read", name, texts) == [reading(scheme, text) for text in texts]


def test_google_uuid_still_disagrees_on_version_6(peers):
    # RFC 9562, appendix A.5.
    example, unix_ms = "1ec9414c-232a-6b00-b3c8-9f6bdeced846", 1645557742000
    two_centuries = 200 * 365 * 86_400_000
    assert sortid.uuid6.unix_ms(example) == unix_ms
    (theirs,) = peers["Go"].ask("read", "uuid6", [example])
    assert abs(int(theirs.split()[-1]) - unix_ms) > two_centuries
    (made,) = peers["Go"].ask("make", "uuid6", [""])
    assert abs(sortid.uuid6.unix_ms(made) - time.time() * 1000) > two_centuries


def fields_of(node, formula):
    """Undoes the page's "high * 32 + low", or its single name."""
    if parts := re.fullmatch(r"(\w+) \* (\d+) \+ (\w+)", formula):
        return dict(zip(parts.group(1, 3), divmod(node, int(parts[2])), strict=True))
    return {formula: node}


@pytest.mark.parametrize("row", NUMBERED, ids=lambda row: f"{row[0]} {row[1]}")
def test_every_node_number_both_ways(peers, row):
    language, spec, epoch, bits, step_bits, formula = row
    peer, settings = peers[language], f"{spec.split()[0]} {epoch} {bits} {step_bits}"
    nodes = range(2 ** int(bits))
    ours, expected = [], []
    for node, theirs in zip(nodes, peer.ask("make-numbered", settings, nodes), strict=True):
        fields, now = fields_of(node, formula), TIMES[node % len(TIMES)]
        options = " ".join(f"{name}={value}" for name, value in fields.items())
        scheme = sortid.testing.scheme(f"{spec} {options}", unix_ms=now)
        id_ = scheme.parse(theirs)
        assert fields.items() <= id_.fields.items()
        assert is_recent(id_.unix_ms)
        ours += scheme.many(2)
        expected += [f"{now} {node} 0", f"{now} {node} 1"]
    assert peer.ask("read-numbered", settings, ours) == expected


def test_node_1_repeats_the_id_of_worker_1(peers):
    (theirs,) = peers["Go"].ask("make-numbered", TWITTER, [1])
    now = sortid.scheme("snowflake").unix_ms(theirs)
    assert sortid.testing.scheme("snowflake worker=1", unix_ms=now)() == int(theirs)


def test_the_programs_stay_in_their_datacenters(peer):
    datacenter = DATACENTERS[f"the {peer.language} service"]
    for worker in range(32):
        id_ = sortid.scheme("snowflake").parse(peer.run("datacenter", str(worker)))
        assert (id_.fields["datacenter"], id_.fields["worker"]) == (datacenter, worker)
        assert is_recent(id_.unix_ms)
    for worker in ("32", "-1", ""):
        assert peer.run("datacenter", worker).startswith("failed: ")


def shell(command, **options):
    return subprocess.check_output(["bash", "-o", "pipefail", "-c", command], text=True, **options)


def assert_in_datacenter(peers, ids, datacenter):
    for peer in peers.values():
        for answer in peer.ask("read-numbered", TWITTER, ids):
            unix_ms, node, _ = map(int, answer.split())
            assert is_recent(unix_ms)
            assert node // 32 == datacenter


def test_column_default(peers):
    shell(block("A column default", "sh"))
    (id_,) = shell("psql -XAtq -v ON_ERROR_STOP=1", input=block("A column default", "sql")).split()
    assert_in_datacenter(peers, [id_], DATACENTERS["the column default"])


def test_id_server(peers):
    serve, ask, shown = block("The id server", "console").replace("$ ", "").splitlines()
    serve = serve.removesuffix(" &").replace("$DATABASE_URL", os.environ["SORTID_POSTGRESQL_URL"])
    command = [*shlex.split(serve), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            addresses = (
                re.search(r"listening.*(127\.0\.0\.1:\d+)", line) for line in server.stderr
            )
            address = next(filter(None, addresses))[1]
            shell(f"curl -fs --retry 60 --retry-delay 1 http://{address}/readyz")
            ids = json.loads(shell(ask.replace("127.0.0.1:7608", address)))["ids"]
        finally:
            server.terminate()
    assert len(set(ids)) == len(json.loads(shown)["ids"])
    (datacenter,) = (number for owner, number in DATACENTERS.items() if "sortidd" in owner)
    assert_in_datacenter(peers, ids, datacenter)


@pytest.mark.parametrize("row", ARITHMETIC, ids=lambda row: row[0])
def test_times_by_arithmetic(peer, row):
    name, expression = row[0], row[1 + LANGUAGES.index(peer.language)]
    assert re.search(rf'"{name}"(: +| -> ){re.escape(expression)}[,;]', peer.source)
    spec = name + {"druuid": "", "sonyflake": " machine=65535", "instagram": " shard=8191"}[name]
    times = [each - each % 10 for each in TIMES]
    ids = [sortid.testing.scheme(spec, unix_ms=each)() for each in times]
    assert peer.ask("arithmetic", name, ids) == list(map(str, times))


@pytest.mark.parametrize(
    "spec",
    ["ulid", "druuid", "nanoid length=255"]
    + [name for _, name in UNTESTED if name not in ("uuid8", "mastodon")],
)
def test_c_library(peer, spec):
    first, second = peer.run("native", spec), peer.run("native", spec)
    assert first != second
    assert str(sortid.scheme(spec).parse(first).value) == first


@pytest.mark.parametrize("spec", ["ulid colour=red", "snowflake"], ids=["spec", "generating"])
def test_c_library_errors_arrive_whole(peer, spec):
    with pytest.raises(sortid.SpecError) as refusal:
        sortid.scheme(spec)()
    assert re.fullmatch(
        rf"failed: .*[: ]{re.escape(str(refusal.value))}\n?", peer.run("native", spec)
    )


def test_c_library_counts_with_python_in_one_state_file(peers, tmp_path):
    # A tick of an hour, so that programs counting alone would all start at the same id.
    spec = f'snowflake worker=7 tick=1h state="{tmp_path}/état"'
    scheme, ids = sortid.scheme(spec), []
    for _ in range(3):
        ids += [scheme(), *(int(peer.run("native", spec)) for peer in peers.values())]
    assert ids == sorted(set(ids))
    assert len(list(tmp_path.glob("*/*"))) == 1


def test_java_constants_are_the_headers():
    values = dict(re.findall(r"(\w+) = (\d+)", block("From Java", "java")))
    source = f"""#include <sortid.h>
        _Static_assert(SORTID_NOW == INT64_MIN && SORTID_TEXT_SIZE == {values["TEXT_SIZE"]}
            && sizeof(sortid_error) == {values["ERROR_SIZE"]}
            && offsetof(sortid_error, message) == {values["MESSAGE_OFFSET"]}, "");"""
    shell("cc $(pkg-config --cflags sortid) -fsyntax-only -xc -", input=source)


def test_the_page_names_the_versions_that_are_tested():
    modules = re.findall(r"^\t(\S+) (v\S+)$", (HERE / "go/go.mod").read_text(), re.M)
    jars = re.findall(r'name="(\S+)" rev="(\S+)"', (HERE / "java/ivy.xml").read_text())
    assert set(re.findall(r"([\w./]+)@(v[\d.]+)`", PAGE)) == set(modules)
    assert set(re.findall(r"([\w-]+):(\d[\d.]+)`", PAGE)) == set(jars)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_page_covers_every_scheme(language):
    specs = [row[1] for row in LIBRARIES + NUMBERED if row[0] == language]
    specs += [row[0] for row in ARITHMETIC]
    specs += [name for untested_in, name in UNTESTED if untested_in in ("both", language)]
    with pytest.raises(sortid.SpecError) as refusal:
        sortid.scheme("?")
    # `uuid` is no format of its own: it reads the others.
    schemes = set(str(refusal.value).split("one of ")[1].split(", ")) - {"uuid"}
    assert {spec.split()[0] for spec in specs} == schemes
