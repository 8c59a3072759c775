"""The lease proof for sortidd: six servers on four workers."""

import contextlib
import itertools
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest
from fleet import (
    BATCH,
    LAYOUT,
    LEASE_SECONDS,
    LONG_RUN,
    SKEWS,
    SPEC,
    WORKERS,
    Fleet,
    Host,
    count_duplicates,
    count_handovers,
    worker_in,
)
from servers import RELEASE, WORK, Server, eventually
from stores import Database, PgBouncer, Proxy

LEFTOVERS = """SET search_path = pg_temp, public; SET client_min_messages = error;
    SET synchronous_commit = off"""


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

    began = time.monotonic()
    with contextlib.ExitStack() as stack:
        hosts = []
        for index, (url, skew) in enumerate(zip(urls, SKEWS, strict=True)):
            host = Host(launcher(f"host{index}", url), skew)
            hosts.append(stack.enter_context(contextlib.closing(host)))
            if index % 2 == 0:
                stack.enter_context(library_on(host, tmp_path / f"library{index}.ids"))

        survived = fleet_of(hosts).survive()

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
