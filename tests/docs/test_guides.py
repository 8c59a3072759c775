"""The guides' examples that need no database server. The suites that have one run the others."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


def write_files(page: str, folder: Path) -> str:
    """Saves each example that starts with a file's name, and gives the page."""
    text = (DOCS / page).read_text(encoding="utf-8")
    for code, name in re.findall(r"```\w+\n(# (\S+)\n.*?)```", text, re.DOTALL):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(code)
    return text


@pytest.mark.parametrize(
    "page", ["containers", "guarantees", "state-files", "testing", "troubleshooting"]
)
def test_python_sessions(page: str, tmp_path: Path) -> None:
    text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    session = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    assert ">>>" in session
    (tmp_path / "session.txt").write_text(session)
    command = [sys.executable, "-m", "doctest", "-o", "ELLIPSIS", "session.txt"]
    subprocess.run(command, cwd=tmp_path, check=True)


def test_minitest(tmp_path: Path) -> None:
    write_files("testing.md", tmp_path)
    rails = ["minitest/autorun", "active_support", "active_support/time", "sortid"]
    command = ["ruby", *(f"-r{name}" for name in rails), "-Itest"]
    printed = subprocess.check_output([*command, "test/order_test.rb"], cwd=tmp_path, text=True)
    assert "1 runs, 1 assertions, 0 failures, 0 errors" in printed


def test_rspec(tmp_path: Path) -> None:
    write_files("testing.md", tmp_path)
    assert "1 example, 0 failures" in subprocess.check_output(["rspec"], cwd=tmp_path, text=True)


def test_each_process_of_puma_leases_a_worker(tmp_path: Path) -> None:
    [command] = re.findall(r"^puma .*", write_files("containers.md", tmp_path), re.MULTILINE)
    with subprocess.Popen(
        [*shlex.split(command), "--bind", "tcp://127.0.0.1:0"],
        cwd=tmp_path,
        env=os.environ | {"DATABASE_URL": "sqlite:///ids.db"},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            url = next(line.split()[-1] for line in server.stdout if "Listening on" in line)
            workers = set()
            for _ in range(20_000):
                with build_opener(ProxyHandler({})).open(url, timeout=60) as answer:
                    workers.add(int(answer.read()) >> 12 & 1023)
                if len(workers) > 1:
                    break
        finally:
            server.terminate()
            server.communicate()
    assert len(workers) == 2
