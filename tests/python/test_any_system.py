"""State files and leases, with nothing that only POSIX has, so that these also run on Windows."""

from concurrent.futures import ThreadPoolExecutor

from support import run_python

import sortid


def test_threads_and_processes_share_a_state_file():
    spec = "snowflake worker=7"
    source = f"import sortid; print(*sortid.scheme({spec!r}).many(20_000))"
    with ThreadPoolExecutor(4) as pool:
        printed = [pool.submit(run_python, source) for _ in range(2)]
        made = [pool.submit(sortid.scheme(spec).many, 20_000) for _ in range(2)]
    ids = {int(word) for task in printed for word in task.result().split()}
    assert len(ids.union(*(task.result() for task in made))) == 80_000


def test_two_leases_hold_different_workers(tmp_path):
    spec, store = "snowflake datacenter=lease worker=lease", f"sqlite:///{tmp_path / 'leases.db'}"
    with sortid.lease(spec, store) as first, sortid.lease(spec, store) as second:
        workers = {held.scheme() >> 12 & 1023 for held in (first, second)}
    assert len(workers) == 2
