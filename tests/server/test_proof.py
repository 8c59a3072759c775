"""Six servers fight over four workers while faults go on, and every id is kept.

Clients ask faster than the layout allows, so each holder uses as many ticks of its lease as it
can, and each tick's sequence starts at 0: a tick that two holders both used shows as duplicates.
"""

import collections
import contextlib
import http.client
import itertools
import os
import random
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest
from servers import RELEASE, WORK, Server, eventually
from stores import Database, PgBouncer, Proxy

LONG_RUN = int(os.environ.get("SORTID_PROOF_IDS", "0"))
WANTED = LONG_RUN or 200_000
SEQUENCE_BITS = 8 if LONG_RUN else 4
BATCH = 20 << SEQUENCE_BITS
WORKERS = {0, 1, 2, 3}
LAYOUT = f"snowflake layout=timestamp:41,worker:2,sequence:{SEQUENCE_BITS}"
SPEC = f"{LAYOUT} worker=lease"
LEASE_SECONDS = 1.5
SKEWS = [0, 0, 0.3, -0.3, 0.6, -0.6]
LEFTOVERS = """SET search_path = pg_temp, public; SET client_min_messages = error;
    SET synchronous_commit = off"""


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

    def close(self):
        self.is_done = True
        self.server.process.send_signal(signal.SIGCONT)
        self.thread.join()


class Fleet:
    def __init__(self, hosts, proxies, store):
        self.hosts, self.store = hosts, store
        self.proxies = dict(zip(hosts, proxies, strict=True))
        self.random = random.Random(7)

    def await_flow(self, without=None):
        """Waits until new ids come from every worker, and returns the hosts that gave them."""
        since = time.monotonic()

        def holders():
            assert all(host.thread.is_alive() for host in self.hosts)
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
        host.server.process.send_signal(signal.SIGSTOP)
        time.sleep(LEASE_SECONDS)
        self.await_flow(without=host)
        host.server.process.send_signal(signal.SIGCONT)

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


class PooledFleet(Fleet):
    """Under two roles, behind PgBouncer. `store` is the PostgreSQL server."""

    def __init__(self, pooler, hosts, proxies):
        super().__init__(hosts, proxies, pooler.database.server)
        self.pooler = pooler

    def leave_settings_in_the_pool(self):
        for role in self.pooler.database.roles * 3:
            eventually(lambda role=role: self.pooler.try_sql(LEFTOVERS, role))
        time.sleep(LEASE_SECONDS)

    def stall_the_standby(self):
        with self.store.standby_gone():
            eventually(self.store.cancel_commits, "a commit that waits")
            time.sleep(LEASE_SECONDS)
            self.store.cancel_commits()

    def faults(self):
        others = super().faults() if LONG_RUN else [self.kill_9, self.pause_past_the_lease]
        return [self.leave_settings_in_the_pool, self.stall_the_standby, *others, self.kill_9]


@contextlib.contextmanager
def library_on(host, path):
    script = Path(__file__).with_name("library_client.py")
    command = [WORK / "venv/sortid/bin/python", script, f"{SPEC} state={host.server.state}", path]
    process = subprocess.Popen(command, env=host.server.environment)
    try:
        yield
        assert process.poll() is None
    finally:
        process.kill()
        process.wait()


def prove(title, urls, fleet_of, start, tmp_path):
    def launcher(name, url):
        arguments = ["--lease", url, "--lease-time", f"{LEASE_SECONDS * 1000:.0f}ms"]
        arguments += ["--state", "{state}", f"ids={SPEC}"]
        return lambda skew: start(*arguments, host=name, clock=skew, program=RELEASE)

    began, survived = time.monotonic(), collections.Counter()
    with contextlib.ExitStack() as stack:
        hosts = []
        for index, (url, skew) in enumerate(zip(urls, SKEWS, strict=True)):
            host = Host(launcher(f"host{index}", url), skew)
            hosts.append(stack.enter_context(contextlib.closing(host)))
            if index % 2 == 0:
                stack.enter_context(library_on(host, tmp_path / f"library{index}.ids"))

        fleet = fleet_of(hosts)
        while not survived or sum(len(host.batches) for host in hosts) * BATCH < WANTED:
            for fault in fleet.faults():
                fault()
                fleet.await_flow()
                survived[fault.__name__] += 1

    served = [batch for host in hosts for batch in host.batches]
    made = [numpy.fromfile(path, numpy.uint64) for path in tmp_path.glob("library*.ids")]
    duplicates = count_duplicates(served + made)
    handovers = count_handovers(hosts)
    print(
        f"\n{title}: {len(served) * BATCH:,} ids from servers,",
        f"{sum(map(len, made)):,} from libraries, {duplicates} duplicates,",
        f"{handovers} handovers, {time.monotonic() - began:.0f} s,",
        f"faults: {dict(survived)}",
    )
    assert duplicates == 0
    assert handovers >= 3
    assert sum(map(len, made)) > 0


def test_no_duplicate_through_every_fault(store, proxies, start, tmp_path):
    links = [proxies() for _ in SKEWS]
    urls = [link.url for link in links]
    prove(store.kind, urls, lambda hosts: Fleet(hosts, links, store), start, tmp_path)


@pytest.fixture
def pooled(postgresql):
    """A pooler, and a proxy before it for each host."""
    database = Database(postgresql)
    database.share()
    with contextlib.ExitStack() as stack:
        pooler = stack.enter_context(contextlib.closing(PgBouncer(database, size=3)))
        yield pooler, [stack.enter_context(contextlib.closing(Proxy(pooler))) for _ in SKEWS]


def test_no_duplicate_with_two_roles_pgbouncer_and_a_stalled_standby(pooled, start, tmp_path):
    pooler, links = pooled
    roles = itertools.cycle(pooler.database.roles)
    urls = [link.url.replace("postgres@", f"{next(roles)}@") for link in links]
    prove("pgbouncer", urls, lambda hosts: PooledFleet(pooler, hosts, links), start, tmp_path)
    assert len(pooler.database.lease_schemas()) == 1


def test_a_long_lived_holder_keeps_its_worker_while_others_restart(store, start, tmp_path):
    spec = f"ids={SPEC} epoch=2020-01-01"
    holder = start("--lease", store.url(), "--lease-time", "10s", spec, program=RELEASE).ready()
    kept = worker_in(holder.ids()[0])

    def come_and_go(number):
        arguments = ["--lease", store.url(), "--lease-time", "1s", spec]
        server = Server(tmp_path / f"passing{number}", *arguments, program=RELEASE)
        try:
            worker = int(server.logged(r"leased worker=(\d)")[1])
            if number % 50:
                server.stop()
            return worker
        finally:
            server.kill()

    with ThreadPoolExecutor(3) as pool:
        taken = set(pool.map(come_and_go, range(2000 if LONG_RUN else 15)))
    assert taken == WORKERS - {kept}
    assert worker_in(holder.ids()[0]) == kept and "lost" not in holder.log


def test_the_proof_notices_two_holders_of_one_worker(start):
    def launch(skew):
        return start(f"ids={LAYOUT} worker=1", program=RELEASE)

    with contextlib.closing(Host(launch)) as one, contextlib.closing(Host(launch)) as other:
        eventually(lambda: other.batches and count_duplicates(one.batches + other.batches))
