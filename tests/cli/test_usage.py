"""Help, suggestions, the man page and the completions."""

import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, COMMANDS, ROOT, SAMPLES, ULID, VECTORS, ok, read_terminal, refused, run

SHARE = ROOT / "csrc/cli/share"


@pytest.fixture(autouse=True)
def command_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(COMMAND).parent}:{os.environ['PATH']}")


def options_of(command):
    return re.findall(r"^  (-[-a-z]+)", ok(command, "--help").out, re.M)


def test_version():
    version = re.search(r'SORTID_VERSION "(.*)"', (ROOT / "csrc/include/sortid.h").read_text())[1]
    assert ok("--version").lines == [f"sortid {version}"]


def test_the_overview_lists_every_command():
    assert re.findall(r"^  (\w+)  +[A-Z]", ok("--help").out, re.M) == COMMANDS


@pytest.mark.parametrize("topic", [[], *([command] for command in COMMANDS)], ids=str)
def test_help_has_examples_that_work(topic):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    ok("snowflake worker=7")
    text = ok(*topic, "--help").out
    assert ok("help", *topic).out == text
    examples = text.split("Examples:\n")[1]
    assert "sortid" in examples
    result = run(program=["bash", "-e", "-o", "pipefail", "-c", examples])
    assert result.status == 0, result.err


@pytest.mark.parametrize(
    ("advice", "arguments"),
    [
        ("did you mean inspect?", ["insepct"]),
        ("did you mean gen?", ["generate"]),
        ("did you mean ulid?", ["ULID"]),
        ("did you mean snowflake?", ["snowflak worker=1"]),
        ("did you mean --version?", ["version"]),
        ("did you mean objectid?", ["gen", "objetid"]),
        ("did you mean druuid?", ["inspect", "--scheme", "druid", "1"]),
        ("did you mean worker?", ["gen", "snowflake wroker=1"]),
        ("did you mean --scheme?", ["inspect", "--shceme=ulid"]),
        ("did you mean --json?", ["inspect", "-json"]),
        ("did you mean --column?", ["annotate", "--col", "id"]),
        (f"sortid inspect {ULID}", [ULID]),
        ("sortid gen --help", ["gen", "ulid", "--zebra"]),
        ("put it in quotes", ["gen", "snowflake", "worker=7"]),
        ("needs a spec", ["gen"]),
        ("needs a value", ["gen", "ulid", "-n"]),
        ("given twice", ["gen", "ulid", "-n", "1", "-n", "2"]),
        ("takes no value", ["inspect", "--json=yes"]),
        ("unexpected", ["schemes", "all"]),
        ("sortid --help", []),
        ("sortid --help", [""]),
        ("sortid --help", ["x" * 1000]),
    ],
)
def test_wrong_usage_gets_advice(advice, arguments):
    refused(2, advice, *arguments)


def test_the_table_of_schemes():
    table = ok("schemes").out
    assert re.search(r"^sonyflake +63 +10 ms +yes ", table, re.M)
    assert re.search(r"^uuid1 +128 +100 ns +no ", table, re.M)
    assert re.search(r"^nanoid +- +- +no ", table, re.M)


@pytest.mark.plain
def test_the_man_page_covers_every_command_and_option():
    page = re.sub(
        ".\b", "", ok("-Tascii", "-Owidth=200", SHARE / "sortid.1", program=["mandoc"]).out
    )
    for command in COMMANDS:
        (synopsis,) = re.findall(rf"^ +{command}\b.*", page.split("COMMANDS")[1], re.M)
        assert re.findall(r"(?<=[ \[])-[-a-z]+", synopsis) == options_of(command)


@pytest.mark.plain
def test_the_man_page_and_the_completions_name_every_form():
    header = (ROOT / "csrc/include/sortid.h").read_text()
    forms = {name.lower() for name in re.findall(r"SORTID_FORM_(\w+) =", header)}
    listed = re.search(r"^takes (.*?),\nas far", (SHARE / "sortid.1").read_text(), re.M | re.S)[1]
    assert set(re.findall(r"\w+", listed)) - {"or"} == forms
    offered = bash_completes("sql", "ulid", "--column-form", "")
    assert f"form:({' '.join(offered)})" in (SHARE / "sortid.zsh").read_text()
    specs = ["uuid7", "druuid", "instagram"]
    served = {
        form
        for form in forms
        if any(run("sql", spec, "--column-form", form).status == 0 for spec in specs)
    }
    assert set(offered) == served


@pytest.mark.plain
def test_completion_offers_every_scheme():
    names = {row["spec"].split()[0] for row in VECTORS["valid"]}
    assert set(bash_completes("gen", "")) == names


def bash_completes(*words):
    script = 'source "$0"; COMP_WORDS=(sortid "$@"); COMP_CWORD=$#; _sortid; echo "${COMPREPLY[*]}"'
    return ok(*words, program=["bash", "-c", script, SHARE / "sortid.bash"]).out.split()


@pytest.mark.plain
def test_bash_completion():
    Path("app.log").touch()
    assert set(COMMANDS) < set(bash_completes(""))
    for command in COMMANDS:
        assert bash_completes(command, "-") == [*options_of(command), "--help"]
    assert bash_completes("gen", "sno") == ["snowflake"]
    assert bash_completes("convert", "--to", "obj") == ["objectid"]
    assert bash_completes("sql", "ulid", "--dialect", "") == ["postgresql", "mysql"]
    assert bash_completes("annotate", "ap") == ["app.log"]


@pytest.mark.plain
def test_zsh_completion():
    shutil.copy(SHARE / "sortid.zsh", "_sortid")
    Path("app.log").touch()
    Path(".zshrc").write_text(
        "fpath=($PWD $fpath); autoload -U compinit; compinit -u -D; bindkey -e\n"
        'show() { print -r -- "$BUFFER" >>completed; BUFFER= }; zle -N show; bindkey "^T" show\n'
        "PS1=ready\n"
    )
    cases = {"insp": "inspect", "sonyf": "sonyflake", "gen sno": "gen snowflake"}
    cases |= {"convert --to obj": "convert --to objectid", "annotate ap": "annotate app.log"}
    cases |= {"ksuid -f pay": "ksuid -f payload"}
    for command in COMMANDS:
        cases |= {
            f"{command} {o[:-1]}": f"{command} {o}" for o in options_of(command) if o[1] == "-"
        }
    ours, theirs = pty.openpty()
    environment = {**os.environ, "ZDOTDIR": os.getcwd(), "TERM": "xterm"}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with subprocess.Popen(["zsh", "-d", "-i"], env=environment, start_new_session=True, **streams):
        os.close(theirs)
        read_terminal(ours, until=b"\033[?2004h")
        os.write(ours, "".join(f"sortid {typed}\t\x14" for typed in cases).encode() + b"exit\n")
        read_terminal(ours)
    os.close(ours)
    completed = [line.strip() for line in Path("completed").read_text().splitlines()]
    assert completed == [f"sortid {line}" for line in cases.values()]
