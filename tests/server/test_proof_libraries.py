"""The lease proof for the libraries: Python, Node, Ruby and the first sortidd, on four workers."""

import collections
import contextlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from fleet import LEASE_SECONDS, SKEWS, SPEC, Fleet, Host, count_duplicates, count_handovers
from holders import Holder
from servers import PATIENCE, Server
from stores import Database, MariaDB, PgBouncer, PostgreSQL

FIRST_SORTIDD = os.environ["SORTID_FIRST_SORTIDD"]
LANGUAGES = ["python", "ruby", "node", "python", "ruby"]


class MixedFleet(Fleet):
    def bring_in(self, host: Host | Holder) -> None:
        """Lets others go until this host has a worker."""
        deadline = time.monotonic() + PATIENCE
        away = []
        while host not in (flowing := self.await_flow()):
            assert time.monotonic() < deadline
            away.append(self.random.choice(flowing))
            away[-1].server.stop()
        for other in away:
            other.restart()

    def fork(self) -> None:
        for host in self.hosts[:2]:
            self.bring_in(host)
            if host.process.returncode is not None:
                host.stop()
                host.restart()
                self.bring_in(host)
            host.fork()
            self.bring_in(host)

    def give_each_a_turn(self) -> None:
        for host in self.hosts:
            if not host.batches:
                self.bring_in(host)

    def faults(self) -> list[Callable[[], None]]:
        signals = [self.clean_stop, self.kill_9, self.pause_past_the_lease]
        return [self.give_each_a_turn, self.fork, *signals, self.step_clocks, self.crash_the_store]


@pytest.fixture
def place(request: pytest.FixtureRequest) -> Iterator[tuple[PostgreSQL | MariaDB, str, Callable]]:
    """A server, the URL of an empty database on it, and a way to run SQL there."""
    if request.param == "mariadb":
        server = request.getfixturevalue("mariadb")
        yield server, server.url(), server.sql
        return
    database = Database(request.getfixturevalue("postgresql"))
    if request.param == "postgresql":
        yield database.server, database.url(), database.sql
        return
    with contextlib.closing(PgBouncer(database, size=10)) as pooler:
        yield database.server, pooler.url(), database.sql


@pytest.mark.parametrize("place", ["postgresql", "pgbouncer", "mariadb"], indirect=True)
def test_no_duplicate_among_the_libraries(
    place: tuple, start: Callable[..., Server], tmp_path: Path, request: pytest.FixtureRequest
) -> None:
    server, url, sql = place
    sql("CREATE TABLE orders (id bigint)")
    if server.kind == "postgresql":
        server.sql("CHECKPOINT")
    arguments = ["--lease", url, "--lease-time", f"{LEASE_SECONDS * 1000:.0f}ms"]
    arguments += ["--state", "{state}", f"ids={SPEC}"]

    def launch(skew: float) -> Server:
        return start(*arguments, host="sortidd", clock=skew, program=FIRST_SORTIDD)

    began = time.monotonic()
    with contextlib.ExitStack() as stack:
        hosts: list[Host | Holder] = []
        for language, skew in zip(LANGUAGES, reversed(SKEWS), strict=False):
            hosts.append(Holder(language, url, tmp_path / f"{language}{len(hosts)}", skew))
            stack.callback(hosts[-1].close)
        holders = list(hosts)
        if server.kind == "postgresql" and FIRST_SORTIDD:
            hosts.append(stack.enter_context(contextlib.closing(Host(launch))))
        survived = MixedFleet(hosts, [], server).survive()

    made: collections.Counter[str] = collections.Counter()
    for name, host in zip([*LANGUAGES, "sortidd"], hosts, strict=False):
        made[name] += sum(map(len, host.batches))
    duplicates = count_duplicates([batch for host in hosts for batch in host.batches])
    handovers = count_handovers(hosts)
    print(
        f"\n{request.node.callspec.id}: {made.total():,} ids, {dict(made)},",
        f"{duplicates} duplicates, {handovers} handovers,",
        f"{sum(holder.rollbacks for holder in holders)} rollbacks,",
        f"{time.monotonic() - began:.0f} s, faults: {dict(survived)}",
    )
    assert duplicates == 0
    assert handovers >= 3
    assert all(holder.rollbacks for holder in holders)
    assert sql("SELECT count(*) FROM orders") == "0"
