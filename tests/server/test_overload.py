"""More is asked than a format can make. The ids themselves show how many were wasted."""

import asyncio
import itertools
import re
import socket

import pytest
from servers import eventually, read_answers
from test_waiting import SLOW, is_unanswered, send

SECONDS = 8
# 1,280 ids a second, in ticks too long for a busy machine to miss.
SMALL = "snowflake layout=timestamp:41,worker:1,sequence:7 worker=1 tick=100ms"


def sonyflake_place(id):
    return id >> 24, id >> 16 & 255


def small_place(id):
    return id >> 8, id & 127


async def ask(port, delay, count, repeats, patience):
    """The ids, and how many were asked for by requests that timed out or hung up."""
    await asyncio.sleep(delay)
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"POST /v1/ids/ids?count={count} HTTP/1.1\r\nHost: a\r\n".encode()
    writer.write((head + b"\r\n") * (repeats - 1) + head + b"Connection: close\r\n\r\n")
    try:
        answers = await asyncio.wait_for(reader.read(), patience)
    except asyncio.TimeoutError:
        return [], count * repeats
    finally:
        writer.close()
    assert answers.count(b'{"ids"') + answers.count(b'"code":"busy"') == repeats
    ids = [int(id) for id in re.findall(rb'"(\d+)"', answers)]
    return ids, count * answers.count(b"not ready within")


def offer(server, streams, patience=None):
    """Each stream is (ids a second, sizes of its requests), and slows down for nothing."""
    plan = []
    for rate, sizes in streams:
        delay = 0
        for count in itertools.cycle(sizes):
            repeats = 20 if count == 1 else 1
            plan.append((delay, count, repeats))
            delay += count * repeats / rate
            if delay > SECONDS:
                break

    async def ask_all(port):
        return await asyncio.gather(*(ask(port, *request, patience) for request in plan))

    outcomes = asyncio.run(ask_all(server.port()))
    ids = [id for some, _ in outcomes for id in some]
    return [*ids, int(server.ids()[0])], sum(lost for _, lost in outcomes)


def share_delivered(ids, lost, place, per_tick):
    """Of the ids consumed. The waste is at most the gaps in the sequence, and at most what the lost
    requests asked for; a busy machine adds gaps of its own, where it left ticks unused."""
    assert len(set(ids)) == len(ids)
    gaps = 0
    for (tick, step), (next_tick, next_step) in itertools.pairwise(map(place, sorted(ids))):
        if (step, next_step) != (per_tick - 1, 0):
            gaps += (next_tick - tick) * per_tick + next_step - step - 1
    return len(ids) / (len(ids) + min(gaps, lost))


def test_sonyflake_batches_at_one_and_a_half_times_the_top_rate(start):
    server = start("--wait-timeout", "2s", "ids=sonyflake machine=1").ready()
    assert share_delivered(*offer(server, [(1.5 * 25600, [5000])]), sonyflake_place, 256) >= 0.9
    assert server.metric("errors_total", code="busy") > 0


@pytest.mark.parametrize(
    ("streams", "wait", "patience"),
    [
        pytest.param([(3840, [3, 251, 37, 173])], "2s", None, id="mixed sizes"),
        pytest.param([(2560, [151]), (400, [1])], "2s", None, id="singles beside batches"),
        pytest.param([(2560, [151])], "1m", 2, id="clients that hang up"),
    ],
)
def test_other_overloads(start, streams, wait, patience):
    server = start("--wait-timeout", wait, f"ids={SMALL}").ready()
    assert share_delivered(*offer(server, streams, patience), small_place, 128) >= 0.9
    assert server.metric("errors_total", code="busy") > 0


def test_the_excess_is_refused_without_waiting_and_a_burst_that_fits_is_not(start):
    server = start("--wait-timeout", "10m", SLOW).ready()  # 24,000 ids in ten minutes
    admitted = [send(server, "/v1/ids/ids?count=5000") for _ in range(4)]
    eventually(lambda: server.metric("connections") == 5)
    excess = server.get("/v1/ids/ids?count=10000")
    assert excess.error == (503, "busy")
    assert "try again later" in excess.message
    assert server.ids()
    assert all(is_unanswered(client) for client in admitted)
    server.kill()


def test_a_batch_that_can_never_fit_is_told_so(start):
    server = start("--wait-timeout", "1s", SLOW).ready()
    assert "at most 44 ids" in server.get("/v1/ids/ids?count=45").message  # 4 in each of 11 ticks


def test_a_client_that_hangs_up_leaves_the_queue_and_one_that_only_stops_sending_stays(start):
    server = start("--wait-timeout", "10m", SLOW).ready()
    gone = send(server, "/v1/ids/ids?count=10000")
    with server.connect() as staying:
        staying.sendall(b"POST /v1/ids/ids?count=9 HTTP/1.1\r\nHost: a\r\n\r\n" * 2)
        staying.shutdown(socket.SHUT_WR)
        gone.close()
        assert [len(answer.json["ids"]) for answer in read_answers(staying)] == [9, 9]
