"""The command line, and who may connect."""

import re
import shutil
import subprocess

import pytest
from servers import RELEASE, ROOT, eventually

TOKEN = "correct-horse-battery-staple"
LEASED = "ids=snowflake worker=lease"


def test_help_and_the_manual_name_the_same_options():
    def options(text):
        return set(re.findall(r"--[a-z][a-z-]+", text))

    manual = (ROOT / "docs/server.md").read_text()
    table = "".join(line for line in manual.splitlines() if line.startswith("| `--"))
    assert options(subprocess.check_output([RELEASE, "--help"], text=True)) == options(table)
    version = subprocess.check_output([RELEASE, "--version"], text=True).split()[1]
    assert f'"{version}"' in (ROOT / "csrc/include/sortid.h").read_text()


def test_wrong_command_lines_say_what_to_do(refusal):
    for arguments, complaint in [
        ([], "sortidd ids=ulid"),
        (["ulid"], "NAME=SPEC"),
        (["a/b=ulid"], "NAME=SPEC"),
        (["a=ulid", "a=xid"], "given twice"),
        (["ids=ulyd"], "ulyd"),
        (["ids=snowflake"], "worker"),
        (["ids=snowflake worker=1 backfill=yes"], "backfill"),
        (["ids=uuid5"], "namespace"),
        (["ids=uuid8"], "uuid8"),
        ([LEASED], "needs --lease"),
        (["--lease", "etcd://127.0.0.1:1", "ids=ulid"], "no spec has a leased field"),
        (["--lease", "etcd://127.0.0.1:1", f"{LEASED} tick=10s"], "at least 4 ticks"),
        (["--thrift", "127.0.0.1:0", "ids=ulid"], "needs a snowflake"),
        (["--thrift", "7609", "ids=snowflake worker=1"], "HOST:PORT"),
        (["--thrift", "127.0.0.1:65536", "ids=snowflake worker=1"], "HOST:PORT"),
        (["--idle-timeout", "5", "ids=ulid"], "with its unit"),
        (["--idle-timeout", "99ms", "ids=ulid"], "from 100ms to 24h"),
        (["--wait-timeout", "61m", "ids=ulid"], "from 100ms to 1h"),
        (["--max-connections=5s", "ids=ulid"], "from 1 to"),
        (["--max-connections=0", "ids=ulid"], "from 1 to"),
        (["ids=ulid", "--state"], "needs a value"),
        (["--port", "1", "ids=ulid"], "unknown option --port"),
        (["--max", "1", "ids=ulid"], "unknown option --max"),
        (["--help=me"], "unknown option --help"),
        (["--", "ids=ulid"], "unknown option --"),
        (["--state", "--help"], "needs a value"),
        (["--state=a", "ids=ulid", "--state", "b"], "--state is given twice"),
        (["--lease-schema", "ids", "ids=ulid"], "needs --lease"),
        (["--lease", "etcd://127.0.0.1:1", "--lease-schema", "ids", LEASED], "for PostgreSQL"),
        (["--lease", "postgres://127.0.0.1:1", "--lease-schema", "pg_temp", LEASED], "with pg_"),
    ]:
        assert complaint in refusal(*arguments), arguments


def test_what_cannot_be_opened_stops_the_start(start, refusal, tmp_path):
    taken = f"127.0.0.1:{start('ids=ulid').port()}"
    assert "cannot listen" in refusal("--listen", taken, "ids=ulid", listen=False, status=1)
    assert "token file" in refusal("--token-file", tmp_path / "none", "ids=ulid", status=1)
    assert "state" in refusal("--state", "/dev/null/x", "ids=snowflake worker=1", status=1)
    assert "state" in refusal("ids=ticket", env={"SORTID_STATE_DIR": None}, status=1)


def test_state_applies_only_where_a_spec_names_none(start, tmp_path):
    given, own = tmp_path / 'a "b" \\c', tmp_path / "own"
    specs = ["a=snowflake worker=1", f"b=snowflake worker=2 state={own}", "c=ulid"]
    start("--state", given, *specs).ready()
    assert len(list(given.iterdir())) == len(list(own.iterdir())) == 1


def test_a_users_text_is_escaped_in_logs_and_errors(start, refusal, tmp_path):
    assert r"unknown option --a\x1b[2J\xc2\x9b;" in refusal("--a\x1b[2J\x9b", "ids=ulid")
    assert refusal("--" + "\x1b" * 100, "ids=ulid").endswith("see sortidd --help\n")

    folder = tmp_path / "a\x9bb"
    server = start("--state", folder, "ids=snowflake worker=1").ready()
    server.logged(r"serving .*a\\xc2\\x9bb")
    shutil.rmtree(folder)
    folder.touch()
    eventually(lambda: server.get("/v1/ids/ids").status == 503)
    assert re.fullmatch(rb"[ -~]+", server.get("/v1/ids/ids").body)


def test_other_addresses_need_a_token_or_a_flag(start, refusal, tmp_path):
    (tmp_path / "token").write_text(TOKEN)
    token, scheme = ["--token-file", tmp_path / "token"], "ids=snowflake worker=1"
    for address in ["0.0.0.0:0", "[::]:0"]:
        assert "--token-file" in refusal("--listen", address, scheme, listen=False)
        assert "no authentication" in refusal("--thrift", address, *token, scheme)

    everywhere = ["--listen", "0.0.0.0:0", scheme]
    assert start(*everywhere, *token, listen=False).get("/v1/ids/ids", token=TOKEN).status == 200
    assert start(*everywhere, "--allow-unauthenticated", listen=False).ids()
    both = start("--thrift", "0.0.0.0:0", "--allow-unauthenticated", *token, scheme)
    assert both.port("thrift")
    assert both.get("/v1/ids/ids").status == 401
    assert start("--listen", "localhost:0", scheme, listen=False).ids()


@pytest.mark.parametrize("text", [f"{TOKEN}\n", f"\ufeff{TOKEN}\r\n"])
def test_the_token_guards_all_but_the_health_routes(start, tmp_path, text):
    (tmp_path / "token").write_bytes(text.encode())
    server = start("--token-file", tmp_path / "token", "ids=snowflake worker=1").ready()
    for target in ["/v1/ids/ids", "/v1/inspect/1", "/metrics"]:
        assert server.get(target, token=TOKEN).status == 200
        for wrong in [None, "", TOKEN[:-1], TOKEN + "x", TOKEN[:-1] + "E", "x" * 600]:
            assert server.get(target, token=wrong).error == (401, "unauthorized")
    assert server.get("/metrics", headers={"Authorization": f"bearer  {TOKEN}"}).status == 200
    assert server.get("/metrics", headers={"Authorization": f"Basic {TOKEN}"}).status == 401
    assert server.get("/healthz").status == 200

    server.faults.shift_clock(-3600)
    assert server.get("/readyz").message == "not ready"
    assert "clock" in server.get("/readyz", token=TOKEN).message
    assert TOKEN not in server.log


def test_a_weak_or_garbled_token_file_is_refused(refusal, tmp_path):
    texts = [b"", b"\n", b"short", f"{TOKEN}\n{TOKEN}".encode(), TOKEN.encode("utf-16"), b"x" * 513]
    for text in texts:
        (tmp_path / "token").write_bytes(text)
        assert "one word" in refusal("--token-file", tmp_path / "token", "ids=ulid")


def test_no_mistake_prints_a_password(refusal):
    good = "postgresql://me:s3cret@127.0.0.1:1/db"
    for arguments in [
        ["--lease", "postgresql://me:a@s3cret@127.0.0.1:1/db"],
        ["--lease", "postgresql://me:s3cret/a@127.0.0.1:1/db"],
        ["--lease", "postgresql://me:s3cret%zz@127.0.0.1:1/db"],
        ["--lease", "postgresql://127.0.0.1:s3cret/db"],
        ["--lease", "postgresql://127.0.0.1:1/db?password=a&s3cret"],
        ["--lease", "etcd://me:s3cret?a@127.0.0.1:1"],
        ["--lease", "etcd://127.0.0.1:s3cret"],
        ["--lease", "etcd://me:s3cret@127.0.0.1:1?cacert=without-tls"],
        ["--lease", "mysql://me:s3cret@127.0.0.1:1/db"],
        [f"--leas={good}"],
        [f"--lease{good}"],
        [f"lease={good}"],
        [good],
        ["--state", good],
    ]:
        log = refusal(*arguments, LEASED)
        assert " error " in log and "s3cret" not in log, arguments
