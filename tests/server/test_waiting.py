"""A request that waits for the clock or the disk must hold up nothing else."""

import socket

import pytest
from servers import Answer, eventually, read_answers, reset

SLOW = "ids=snowflake layout=timestamp:41,worker:1,sequence:2 worker=1 tick=100ms"


def send(server, target):
    client = server.client()
    client.request("POST", target)
    return client


def is_unanswered(client):
    client.sock.setblocking(False)
    try:
        client.sock.recv(1, socket.MSG_PEEK)
    except BlockingIOError:
        return True
    finally:
        client.sock.settimeout(60)
    return False


def stall_on_disk(server):
    """Returns a request that is stuck behind a sync."""
    server.faults.stall_disk(True)
    while True:
        client = send(server, "/v1/ids/ids?count=10000")
        eventually(lambda c=client: server.faults.stalled_syncs or not is_unanswered(c))
        if server.faults.stalled_syncs:
            return client
        client.close()


@pytest.mark.parametrize("spec", ["snowflake worker=1", "ticket"])
def test_a_stalled_disk(start, spec):
    server = start("--state", "{state}", "--wait-timeout", "10m", f"ids={spec}", "other=ulid")
    stuck = stall_on_disk(server.ready())
    reset(send(server, "/v1/ids/ids?count=5").sock)
    assert server.get("/healthz").status == 200
    assert len(server.ids(5, "other")) == 5
    eventually(lambda: not server.is_ready())
    assert server.get("/readyz").error == (503, "busy")
    assert is_unanswered(stuck)

    server.faults.stall_disk(False)
    assert len(set(Answer.of(stuck.getresponse()).json["ids"])) == 10000
    server.ready()


def test_a_batch_that_waits_for_the_clock_lets_single_ids_by(start):
    server = start("--wait-timeout", "10m", SLOW).ready()
    batch = send(server, "/v1/ids/ids?count=10000")
    assert len({server.ids()[0] for _ in range(3)}) == 3
    assert server.get("/healthz").status == 200
    assert is_unanswered(batch)
    server.kill()


def test_a_wait_has_a_limit_and_gives_no_ids(start):
    server = start("--wait-timeout", "200ms", SLOW).ready()
    assert server.get("/v1/ids/ids?count=10000").error == (503, "busy")
    assert server.metric("ids_total", name="ids") == 0


def test_a_wait_for_the_disk_has_a_limit_and_advice_that_applies(start):
    server = start("--state", "{state}", "--wait-timeout", "200ms", "ids=ticket").ready()
    batch = Answer.of(stall_on_disk(server).getresponse())
    single = server.get("/v1/ids/ids")
    assert batch.error == single.error == (503, "busy")
    assert "fewer" in batch.message
    assert "fewer" not in single.message


def test_clock_steps_are_ridden_out_or_refused_and_counted(start):
    server = start("ids=snowflake worker=1 max_drift=5s", "other=ulid").ready()
    first = int(server.ids()[0])
    server.faults.shift_clock(-1)
    second = int(server.ids()[0])
    assert second > first
    eventually(lambda: server.metric("clock_steps_total", direction="back") == 1)

    server.faults.shift_clock(-3600)
    assert server.get("/v1/ids/ids").error == (503, "clock")
    assert server.get("/readyz").error == (503, "clock")
    assert len(server.ids(1, "other")) == 1
    eventually(lambda: server.metric("clock_steps_total", direction="back") == 2)

    server.faults.shift_clock(0)
    assert int(server.ready().ids()[0]) > second
    eventually(lambda: server.metric("clock_steps_total", direction="forward") == 1)


def test_sigterm_finishes_requests_in_hand_and_closes_idle_connections(start):
    server = start("--wait-timeout", "10m", "ids=snowflake worker=1").ready()
    idle = server.connect()
    stuck = stall_on_disk(server)
    server.process.terminate()
    assert read_answers(idle) == []
    assert server.process.poll() is None

    server.faults.stall_disk(False)
    answer = Answer.of(stuck.getresponse())
    assert (len(answer.json["ids"]), answer.headers["Connection"]) == (10000, "close")
    assert server.exit_status() == 0
    assert server.log.endswith("info stopped\n")
