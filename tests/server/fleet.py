"""Hosts that fight over four workers while faults go on. Every id is kept.

They ask faster than the layout allows, so each holder uses as many ticks of its lease as it
can, and each tick's sequence starts at 0: a tick that two holders both used shows as duplicates.
"""

import collections
import contextlib
import http.client
import itertools
import os
import random
import signal
import threading
import time

import numpy
from servers import eventually

LONG_RUN = int(os.environ.get("SORTID_PROOF_IDS", "0"))
WANTED = LONG_RUN or 200_000
SEQUENCE_BITS = 8 if LONG_RUN else 4
BATCH = 20 << SEQUENCE_BITS
WORKERS = {0, 1, 2, 3}
LAYOUT = f"snowflake layout=timestamp:41,worker:2,sequence:{SEQUENCE_BITS}"
SPEC = f"{LAYOUT} worker=lease"
LEASE_SECONDS = 1.5
SKEWS = [0, 0, 0.3, -0.3, 0.6, -0.6]


def count_duplicates(batches):
    ids = numpy.concatenate(batches)
    ids.sort()
    return int(numpy.count_nonzero(ids[1:] == ids[:-1]))


def worker_in(id):
    return int(id) >> SEQUENCE_BITS & 3


def count_handovers(hosts):
    """How often, in id time, a worker passed from one host to another."""
    uses = sorted(
        (worker_in(batch[-1]), int(batch[-1]), index)
        for index, host in enumerate(hosts)
        for batch in host.batches
    )
    return sum(a[0] == b[0] and a[2] != b[2] for a, b in itertools.pairwise(uses))


class Host:
    """A server that can be replaced, and a client that never stops asking it."""

    def __init__(self, launch, skew=0):
        self.launch, self.skew = launch, skew
        self.batches = []
        self.latest = (0, None)  # when its last answered request was sent, and the worker in it
        self.is_done = False
        self.restart()
        self.thread = threading.Thread(target=self.ask_for_ever)
        self.thread.start()

    def restart(self):
        server = self.launch(self.skew)
        server.port()
        self.server = server

    def ask_for_ever(self):
        while not self.is_done:
            client = self.server.client()
            with (
                contextlib.closing(client),
                contextlib.suppress(OSError, http.client.HTTPException),
            ):
                while not self.is_done:
                    self.ask(client)
            time.sleep(0.02)

    def ask(self, client):
        sent = time.monotonic()
        client.request("POST", f"/v1/ids/ids?count={BATCH}")
        response = client.getresponse()
        body = response.read()
        if response.status != 200:
            assert response.status == 503, body
            time.sleep(0.02)
            return
        ids = numpy.fromstring(body[9:-3].replace(b'"', b""), numpy.uint64, sep=",")
        assert len(ids) == BATCH and str(ids[-1]).encode() + b'"]}' == body.rpartition(b',"')[2]
        self.batches.append(ids)
        self.latest = (sent, worker_in(ids[-1]))

    def check(self) -> None:
        assert self.thread.is_alive()

    def close(self):
        self.is_done = True
        self.server.send_signal(signal.SIGCONT)
        self.thread.join()


class Fleet:
    def __init__(self, hosts, proxies, store):
        self.hosts, self.store = hosts, store
        self.proxies = dict(zip(hosts, proxies, strict=False))
        self.random = random.Random(7)

    def await_flow(self, without=None):
        """Waits until new ids come from every worker, and returns the hosts that gave them."""
        since = time.monotonic()

        def holders():
            for host in self.hosts:
                host.check()
            found = {h.latest[1]: h for h in self.hosts if h.latest[0] > since and h is not without}
            return set(found) == WORKERS and list(found.values())

        return eventually(holders, "ids from every worker")

    def victim(self):
        return self.random.choice(self.await_flow())

    def kill_9(self):
        host = self.victim()
        host.server.kill()
        self.await_flow(without=host)
        host.restart()

    def clean_stop(self):
        host = self.victim()
        host.server.stop()
        host.restart()

    def pause_past_the_lease(self):
        host = self.victim()
        host.server.send_signal(signal.SIGSTOP)
        time.sleep(LEASE_SECONDS)
        self.await_flow(without=host)
        host.server.send_signal(signal.SIGCONT)

    def step_clocks(self):
        for host, step in zip(self.await_flow(), [-2, 2], strict=False):
            host.server.faults.shift_clock(host.skew + step)
        time.sleep(LEASE_SECONDS)
        for host in self.hosts:
            host.server.faults.shift_clock(host.skew)

    def cut_one_off(self):
        host = self.victim()
        self.proxies[host].is_cut = True
        self.await_flow(without=host)
        self.proxies[host].is_cut = False

    def crash_the_store(self):
        self.store.crash()
        time.sleep(LEASE_SECONDS)
        self.store.recover()

    def kill_the_leader(self):
        self.store.kill_leader()
        time.sleep(LEASE_SECONDS)
        self.await_flow()
        self.store.recover()

    def faults(self):
        common = [self.kill_9, self.pause_past_the_lease, self.step_clocks, self.cut_one_off]
        common += [self.clean_stop, self.crash_the_store]
        return common + ([self.kill_the_leader] if self.store.kind == "etcd" else [])

    def survive(self) -> collections.Counter[str]:
        """Applies each fault in turn, until there are enough ids. Counts the faults."""
        survived: collections.Counter[str] = collections.Counter()
        while not survived or sum(len(b) for host in self.hosts for b in host.batches) < WANTED:
            for fault in self.faults():
                fault()
                self.await_flow()
                survived[fault.__name__] += 1
        return survived
