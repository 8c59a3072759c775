"""What an error tells the user to do is safe, and can be done."""

import errno
import struct

import pytest
from rig import LEASED, SNOWFLAKE, Refused, T, assert_rising, grant, overwrite, refused


def message_of(worker, *arguments):
    with pytest.raises(Refused) as refusal:
        worker.make(*arguments)
    return str(refusal.value)


@pytest.mark.parametrize("spec", ["ticket", SNOWFLAKE])
def test_a_file_that_cannot_be_read_is_not_called_damaged(machine, spec):
    ids = machine.make(spec)
    worker = machine.start(spec, read_error=errno.EIO)
    message = message_of(worker)
    assert "Input/output error" in message
    assert "damaged" not in message
    assert "remove" not in message
    worker.ask("read_error", 0)
    assert_rising(ids + worker.make())


def test_a_damaged_ticket_file_is_never_to_be_removed(machine):
    machine.make("ticket", 3)
    overwrite(machine.state_file(), bytes(512))
    message = message_of(machine.start("ticket"))
    assert "remove" not in message
    assert "new name= with an offset= above" in message
    assert machine.make("ticket name=second offset=4") == [4]


def test_nor_is_a_file_of_a_later_release(machine):
    machine.make(SNOWFLAKE)
    content = bytearray(machine.state_file().read_bytes())
    struct.pack_into("=I", content, 8, 2)
    overwrite(machine.state_file(), content)
    assert "remove" not in message_of(machine.start(SNOWFLAKE))


def test_tickets_are_not_sent_to_another_folder(machine):
    with refused("state", "Tickets start over in another folder"):
        machine.start("ticket", sync_error=errno.EIO).make()


def test_nor_is_a_backfill(machine):
    with refused("state", "A backfill starts over in another folder"):
        machine.start(f"{SNOWFLAKE} backfill=yes", sync_error=errno.EIO).make(1, T)


def test_a_lease_is_not_offered_what_it_refuses(machine):
    with pytest.raises(Refused) as refusal:
        grant(machine.start(LEASED, sync_error=errno.EIO), 7, T, T + 1000)
    assert "state=none" not in str(refusal.value)


@pytest.mark.parametrize("spec", [SNOWFLAKE, LEASED, f"{SNOWFLAKE} state=none"])
def test_a_clock_error_names_a_reset_only_where_one_works(machine, spec):
    grant(machine.start(LEASED), 7, T, T + 1000)
    worker = machine.start(spec)
    worker.make()
    worker.ask("wall", T - 60_000)
    names_reset = "--reset" in message_of(worker)
    machine.kill_all()
    try:
        machine.start(spec).ask("reset")
    except Refused:
        assert not names_reset
    else:
        assert names_reset
