"""A process changes its folder, user, environment or descriptors, and its state stays the same."""

import os
import tempfile
from pathlib import Path

import pytest
from rig import NOBODY, SNOWFLAKE, assert_rising, refused

RELATIVE = {"SORTID_STATE_DIR": "state"}


@pytest.mark.parametrize("new_scheme", [False, True])
def test_a_relative_folder_in_the_environment(machine, monkeypatch, new_scheme):
    monkeypatch.chdir(machine.root)
    worker = machine.start("ticket", environment=RELATIVE)
    worker.ask("fork")
    worker.ask("chdir", machine.disk)
    if new_scheme:
        worker.ask("scheme", "ticket")
    tickets = worker.make(3)
    worker.ask("exit")
    assert tickets + worker.make(3) == [1, 2, 3, 4, 5, 6]


def test_a_relative_folder_that_could_mean_another_series_is_refused(machine, monkeypatch):
    machine.make("ticket", 3)
    monkeypatch.chdir(machine.disk)
    worker = machine.start("ticket", environment=RELATIVE)
    worker.ask("chdir", machine.root)
    with refused("state", "relative.*full path"):
        worker.make()
    worker.ask("env", f"SORTID_STATE_DIR={machine.folder}")
    assert worker.make() == [4]


def test_a_relative_folder_under_a_deleted_one_is_refused(machine):
    gone = machine.root / "gone"
    gone.mkdir()
    worker = machine.start("ulid", environment=RELATIVE, chdir=gone)
    gone.rmdir()
    worker.ask("scheme", "ticket")
    with refused("state", "full path"):
        worker.make()
    with refused("state", "full path"):
        worker.ask("scheme", "ticket state=state")


def test_the_variable_may_be_set_after_the_scheme_is_made(machine):
    worker = machine.start("ticket", environment={})
    worker.ask("env", f"SORTID_STATE_DIR={machine.folder}")
    assert worker.make() + machine.make("ticket") == [1, 2]


def test_a_worker_keeps_its_folder_when_the_home_changes(machine):
    worker = machine.start(SNOWFLAKE, environment={"HOME": str(machine.root / "first")})
    ids = worker.make()
    worker.ask("fork")
    worker.ask("env", f"HOME={machine.root / 'second'}")
    worker.ask("scheme", SNOWFLAKE)
    ids += worker.make(3)
    worker.ask("exit")
    assert_rising(ids + worker.make(3))


@pytest.mark.parametrize("spec", ["ticket", SNOWFLAKE])
def test_a_daemon_closes_every_descriptor(machine, spec):
    worker = machine.start(spec)
    ids = worker.make()
    worker.ask("close_all")
    worker.ask("swap")
    worker.ask("scheme", spec)
    assert ids + worker.make() + machine.make(spec) == [ids[0], ids[0] + 1, ids[0] + 2]


@pytest.mark.parametrize("spec", ["ticket", SNOWFLAKE])
def test_a_child_loses_its_way_to_the_folder(machine, spec):
    with tempfile.TemporaryDirectory() as home:
        worker = machine.start(f"{spec} state={home}/state")
        ids = worker.make()
        worker.ask("fork")
        if os.geteuid() == 0:
            worker.ask("user", NOBODY)
        else:
            Path(home).chmod(0)
        try:
            for _ in range(3):
                worker.ask("pass", 5000)
                ids += worker.make(150_000 if spec == "ticket" else 10)
        finally:
            worker.ask("exit")
            Path(home).chmod(0o700)
        worker.ask("pass", 15_000)
        assert_rising(ids + worker.make())
