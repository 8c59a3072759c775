"""What a lease costs its holder and its store."""

import contextlib
import json
import multiprocessing
import os
import statistics
import sys
import time
import timeit
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import psycopg
import pymysql  # type: ignore[import-untyped, unused-ignore]

import sortid

T = TypeVar("T")
SPEC = "snowflake datacenter=lease worker=lease"
FORKS = multiprocessing.get_context("fork")


class Store(NamedTuple):
    name: str
    connect: Callable[[], Any]

    def sql(self, text: str) -> Any:
        """The first row, on a connection of its own."""
        with contextlib.closing(self.connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(text)
            return cursor.description and cursor.fetchone()

    def empty(self) -> None:
        with sortid.lease(SPEC, self.connect) as held:
            held.ready()
        self.sql("TRUNCATE sortid_leases")


POSTGRESQL = Store("PostgreSQL", lambda: psycopg.connect(autocommit=True))
MARIADB = Store(
    "MariaDB",
    lambda: pymysql.connect(
        host="127.0.0.1",
        port=int(os.environ["MYSQL_TCP_PORT"]),
        user="root",
        database="sortid",
        autocommit=True,
        ssl_disabled=True,  # or loading certificates would outweigh all the rest
    ),
)


def report(case: str, unit: str, ours: float, peer: str, theirs: float, target: float) -> None:
    cells = [case, unit, f"{ours:.1f}", peer, f"{theirs:.1f}", f"{theirs / ours:.2f}", target]
    print("leases", *cells, sep="\t", flush=True)


def in_processes(count: int, work: Callable[[Callable[[], object]], T]) -> list[T]:
    """Runs `work` in so many forks. It gets a function that waits until all have called it."""
    barrier, results = FORKS.Barrier(count, timeout=60), FORKS.SimpleQueue()

    def run() -> None:
        try:
            results.put(work(barrier.wait))
        except BaseException as error:
            barrier.abort()
            results.put(RuntimeError(repr(error)))

    processes = [FORKS.Process(target=run) for _ in range(count)]
    for process in processes:
        process.start()
    found = [results.get() for _ in processes]
    for process in processes:
        process.join()
    if failures := {str(each) for each in found if isinstance(each, RuntimeError)}:
        sys.exit("\n".join(failures))
    return found


def one_id() -> None:
    # With Twitter's 12 bits of sequence, both would wait for the next tick.
    layout = "snowflake layout=timestamp:41,worker:2,sequence:20"
    fixed = sortid.scheme(f"{layout} worker=1 epoch=2020-01-01")
    with sortid.lease(f"{layout} worker=lease", POSTGRESQL.connect) as held:
        schemes = held.scheme, fixed
        rounds = [[timeit.timeit(each, number=20_000) for each in schemes] for _ in range(200)]
    ours, theirs = (min(column) / 20_000 * 1e9 for column in zip(*rounds, strict=True))
    report("a leased id in Python", "ns", ours, "a fixed worker on a state file", theirs, 1)


def first_id(store: Store) -> None:
    store.empty()
    with sortid.lease(SPEC, store.connect) as held:
        held.ready()
    [space] = store.sql("SELECT space FROM sortid_leases")
    store.sql("TRUNCATE sortid_leases")
    now = time.time_ns() // 1_000_000
    running = {"version": 1, "holder": f"web-7d4b9c/1/{0:032}", "floor": now, "ceiling": now * 2}
    record = json.dumps(running, separators=(",", ":"))
    rows = ",".join(f"('{space}', {worker << 12}, '{record}')" for worker in range(1000))
    store.sql(f"INSERT INTO sortid_leases VALUES {rows}")

    ours, theirs = [], []
    for _ in range(41):
        began = time.perf_counter()
        with sortid.lease(SPEC, store.connect) as held:
            held.scheme()
            ours.append(time.perf_counter() - began)
        time.sleep(0.005)  # for the last connection's server process to end
        theirs.append(timeit.timeit(lambda: store.sql("SELECT 1"), number=1))
        time.sleep(0.005)
    case = f"the first id, with 1,000 running leases in {store.name}"
    lease_ms, bare_ms = (statistics.median(times) * 1000 for times in (ours, theirs))
    report(case, "ms", lease_ms, "connect and SELECT 1", bare_ms, 0.33)


def crowd(store: Store) -> None:
    def claim(meet: Callable[[], object]) -> tuple[float, float, int]:
        with sortid.lease(SPEC, store.connect) as held:
            meet()
            began = time.monotonic()
            worker = held.scheme() >> 12 & 1023
            ended = time.monotonic()
            meet()
        return began, ended, worker

    store.empty()
    starts, ends, workers = zip(*in_processes(200, claim), strict=True)
    if len(set(workers)) != 200:
        sys.exit("two processes held one worker")
    case = f"200 processes claim at once, on 100 connections to {store.name}"
    report(case, "s", max(ends) - min(starts), "the budget", 10, 1)


def turns(store: Store) -> None:
    def come_and_go(_: object) -> float:
        spec = "snowflake layout=timestamp:41,worker:2,sequence:20 worker=lease"
        with sortid.lease(spec, store.connect) as held:
            return timeit.timeit(held.scheme, number=1)

    store.empty()
    slowest = max(in_processes(1, come_and_go)[0] for _ in range(500))
    case = f"the slowest first id of 500 processes in turn, on 4 workers in {store.name}"
    report(case, "ms", slowest * 1000, "the shortest possible lease", 1000, 1)


def load() -> None:
    holders, lease_seconds = 10, 3

    def hold(_: object) -> float:
        with sortid.lease(SPEC, POSTGRESQL.connect, lease_time=lease_seconds) as held:
            held.scheme()
            began = time.monotonic()
            while time.monotonic() < began + 2.1 * lease_seconds:
                held.scheme()
                time.sleep(0.01)
            return time.monotonic() - began

    def totals() -> Any:
        time.sleep(0.3)  # a server process reports as it ends
        return POSTGRESQL.sql("""SELECT n_tup_ins + n_tup_upd, session_time
            FROM pg_stat_user_tables, pg_stat_database
            WHERE relname = 'sortid_leases' AND datname = current_database()""")

    POSTGRESQL.empty()
    before = totals()
    seconds = sum(in_processes(holders, hold))
    writes, connected_ms = (new - old for new, old in zip(totals(), before, strict=True))
    renewals = (writes - 2 * holders) / seconds * lease_seconds
    report("a holder's renewals in a lease time", "writes", renewals, "the budget", 3, 1)
    share = connected_ms / 10 / seconds
    report("a holder's time connected, with 3 s leases", "%", share, "the budget", 10, 1)


def main(wanted: list[str]) -> None:
    rows: list[tuple[Any, ...]] = [(one_id,)]
    rows += [(row, store) for row in (first_id, crowd) for store in (POSTGRESQL, MARIADB)]
    for row, *arguments in [*rows, (turns, POSTGRESQL), (load,)]:
        if not wanted or row.__name__ in wanted:
            row(*arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
