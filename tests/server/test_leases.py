import itertools
import json
import re
import signal
import subprocess
from pathlib import Path

import pytest
from servers import COMMAND, WORK, eventually, now_ms
from test_thrift import THRIFT, client_of

RECORD = json.loads((Path(__file__).parent / "fixtures/lease-record-v1.json").read_text())
EPOCHS = itertools.count(1_600_000_000_000)


class Fleet:
    """Servers that share two workers, in an id space that no other test uses."""

    def __init__(self, start, store):
        self.start_server, self.store, self.epoch = start, store, next(EPOCHS)
        layout = "timestamp:41,datacenter:2,worker:1,sequence:12"
        self.spec = f"snowflake epoch={self.epoch}ms layout={layout} datacenter=2 worker=lease"

    def start(self, *arguments, lease="1h", url=None, more="", **options):
        settings = ["--lease", url or self.store.url(), "--lease-time", lease, "--state", "{state}"]
        return self.start_server(*settings, f"ids={self.spec}{more}", *arguments, **options)

    def key(self, server, worker):
        return f"{server.logged(r'in the space ([0-9a-f]{16})')[1]}/{2 << 13 | worker << 12}"

    def record(self, server, worker):
        return json.loads(self.store.records()[self.key(server, worker)])

    def time(self, id):
        return (int(id) >> 15) + self.epoch


def next_id(server):
    return int(eventually(lambda: server.get("/v1/ids/ids").json.get("ids"), "an id")[0])


def worker_of(server):
    id = next_id(server)
    assert id >> 13 & 3 == 2
    return id >> 12 & 1


@pytest.fixture
def fleet(store, proxies, start):
    return Fleet(start, store)


def test_servers_get_their_own_workers_and_say_when_none_is_free(fleet):
    servers = [fleet.start(*THRIFT) for _ in range(2)]
    workers = [worker_of(server) for server in servers]
    assert sorted(workers) == [0, 1]
    for server, worker in zip(servers, workers, strict=True):
        with client_of(server) as client:
            assert (client.get_datacenter_id(), client.get_worker_id()) == (2, worker)
        assert 3000 < server.metric("lease_remaining_seconds", name="ids") <= 3600
        record = fleet.record(server, worker)
        assert list(record) == list(RECORD) and record["version"] == 1
        assert f"/{server.process.pid}/" in record["holder"]

    third = fleet.start("other=ulid")
    third.logged("warning ids: no worker is free: all 2 are leased")
    eventually(lambda: "no worker is free" in third.get("/v1/ids/ids").message)
    assert third.get("/readyz").error == (503, "state")
    assert third.get("/healthz").status == 200
    assert third.ids(1, "other")


def test_a_clean_stop_hands_over_at_the_ceiling(fleet):
    assert worker_of(fleet.start()) == 0
    first = fleet.start(lease="2s")
    assert worker_of(first) == 1
    eventually(lambda: first.metric("lease_attempts_total", name="ids", result="granted") >= 2)
    held = fleet.record(first, 1)
    assert held["ceiling"] - held["floor"] > 2000
    second = fleet.start()
    second.logged("no worker is free")
    first.stop()
    assert "gave back datacenter=2 worker=1" in first.log

    id = next_id(second)
    assert fleet.time(id) >= fleet.record(second, 1)["floor"] >= held["ceiling"]


def test_giving_back_keeps_the_ceiling(fleet):
    server = fleet.start().ready()
    held = fleet.record(server, 0)
    server.stop()
    assert fleet.record(server, 0) == {**held, "holder": ""}
    assert worker_of(fleet.start()) == 1
    waiting = fleet.start()
    eventually(lambda: "the lease begins in" in waiting.get("/v1/ids/ids").message)
    assert not waiting.is_ready()


def test_stored_records_are_honoured_and_unknown_ones_left_alone(fleet):
    first = fleet.start().ready()
    first.stop()
    later_version = json.dumps({**RECORD, "version": 2})
    fleet.store.put(fleet.key(first, 0), later_version)
    fleet.store.put(fleet.key(first, 1), "{damaged")
    server = fleet.start(lease="2s")
    server.logged("no worker is free: of 2, 2 have records that are damaged or from a later")

    fleet.store.put(fleet.key(first, 1), json.dumps(RECORD))
    assert worker_of(server) == 1
    assert fleet.record(server, 1)["floor"] == RECORD["ceiling"]
    assert fleet.store.records()[fleet.key(first, 0)] == later_version


def test_cut_off_it_issues_up_to_the_ceiling_and_then_recovers(fleet, proxies):
    proxy = proxies()
    server = fleet.start(url=proxy.url, lease="3s")
    worker, last = worker_of(server), next_id(server)
    proxy.is_cut = True
    granted_until = now_ms() + 1000 * server.metric("lease_remaining_seconds", name="ids")
    while (answer := server.get("/v1/ids/ids?count=50")).status == 200:
        last = answer.json["ids"][-1]
    assert now_ms() >= round(granted_until)
    assert answer.error == (503, "state")
    assert fleet.time(last) < fleet.record(server, worker)["ceiling"]
    assert server.get("/readyz").error == (503, "state")
    assert server.get("/healthz").status == 200
    eventually(lambda: server.metric("lease_remaining_seconds", name="ids") == 0)

    proxy.is_cut = False
    assert next_id(server.ready()) > int(last)
    assert worker_of(server) == worker


def test_a_claim_whose_answer_is_lost_is_taken_up_again(fleet, proxies):
    proxy, losses = proxies(), iter([True])
    proxy.loses_answer_to = lambda sent: re.search(b"INSERT|/kv/txn", sent) and next(losses, False)
    server = fleet.start(url=proxy.url, lease="10s")
    assert worker_of(server) == 0
    assert next(losses, "used") == "used"
    assert fleet.key(server, 1) not in fleet.store.records()


def test_a_paused_server_finds_its_worker_gone(fleet):
    assert worker_of(fleet.start()) == 0
    paused = fleet.start(lease="1s").ready()
    paused.process.send_signal(signal.SIGSTOP)
    assert worker_of(fleet.start(lease="10s")) == 1
    paused.process.send_signal(signal.SIGCONT)
    assert paused.get("/v1/ids/ids").error == (503, "state")
    paused.logged("lost datacenter=2 worker=1")


def test_it_starts_without_the_store_and_outlives_its_crash(fleet):
    first = fleet.start().ready()
    held = fleet.record(first, 0)
    fleet.store.crash()
    try:
        second = fleet.start(lease="2s")
        second.logged("the lease store cannot be read")
        assert not second.is_ready()
        assert worker_of(first) == 0
    finally:
        fleet.store.recover()
    assert worker_of(second) == 1
    assert fleet.record(first, 0) == held


def test_a_wrong_clock_stops_the_start_and_later_the_renewals(fleet):
    for clock, word in [(60, "ahead of"), (-60, "behind")]:
        server = fleet.start(clock=clock)
        assert server.exit_status() == 1
        assert f"error ids: this clock is more than max_drift (10000 ms) {word}" in server.log
    assert fleet.key(server, 0) not in fleet.store.records()

    server = fleet.start(clock=60, lease="1s", more=" max_drift=120s")
    assert worker_of(server) == 0
    server.process.send_signal(signal.SIGSTOP)
    eventually(lambda: Path(f"/proc/{server.process.pid}/stat").read_text().split()[2] == "T")
    server.faults.shift_clock(86400)
    server.process.send_signal(signal.SIGCONT)
    server.logged("warning ids: this clock is more than max_drift")
    assert server.get("/v1/ids/ids").error == (503, "state")
    assert fleet.record(server, 0)["ceiling"] < now_ms() + 120_000
    server.faults.shift_clock(60)
    assert worker_of(server) == 0


def test_a_deleted_state_file_is_made_again_above_the_old_ceiling(fleet):
    server = fleet.start(lease="3s").ready()
    ceiling = fleet.record(server, 0)["ceiling"]
    server.state.rename(server.state.with_name("deleted"))
    command = [COMMAND, "gen", f"{fleet.spec} state={server.state}"]
    id = eventually(lambda: subprocess.run(command, capture_output=True, check=False).stdout)
    assert fleet.time(id) >= ceiling
    assert next_id(server) > int(id)


def test_a_worker_with_a_fixed_state_file_on_this_host_is_passed_over(fleet, tmp_path):
    fixed = fleet.spec.replace("worker=lease", "worker=0")
    subprocess.run([COMMAND, "gen", f"{fixed} state={tmp_path}/moved/state"], check=True)
    server = fleet.start(host="moved")
    assert server.logged(r"leased datacenter=2 worker=(\d)|warning.*")[1] == "1"
    assert worker_of(server) == 1
    assert fleet.key(server, 0) not in fleet.store.records()


def failures_of(server):
    return server.metric("lease_attempts_total", name="ids", result="failed")


def test_a_folder_that_takes_no_file_costs_one_worker_at_most(fleet, tmp_path):
    server = fleet.start(lease="2s").ready()
    server.process.send_signal(signal.SIGSTOP)
    # No file can be made in /proc, even by root, and none is in the way there.
    (tmp_path / "full").symlink_to("/proc/self/fdinfo")
    server.state.rename(tmp_path / "aside")
    (tmp_path / "full").rename(server.state)
    server.process.send_signal(signal.SIGCONT)
    eventually(lambda: failures_of(server) >= 5)
    assert fleet.key(server, 1) not in fleet.store.records()


def test_a_holder_puts_its_lost_record_back(fleet):
    server = fleet.start(lease="6s").ready()
    key, held = fleet.key(server, 0), fleet.record(server, 0)
    fleet.store.forget(key)
    eventually(lambda: key in fleet.store.records())
    assert fleet.record(server, 0)["floor"] == held["floor"]
    assert "the lease store has lost records" in server.log


def test_a_waiting_server_does_not_take_a_worker_whose_record_is_lost(fleet):
    holders = [fleet.start().ready() for _ in range(2)]
    waiting = fleet.start(lease="2s")
    waiting.logged("no worker is free")
    key = fleet.key(waiting, worker_of(holders[0]))
    fleet.store.forget(key)
    assert waiting.logged("leased datacenter|waiting until their leases")[0].startswith("waiting")
    assert key not in fleet.store.records()


def test_a_name_lookup_that_hangs_is_an_error_and_then_passes(fleet):
    url = fleet.store.url(fleet.store.ports[:1]).replace("127.0.0.1", "slow.invalid")
    server = fleet.start(url=url, lease="2s")
    try:
        server.logged("cannot be read: .*(did not answer in time|Timeout)")
    finally:
        server.faults.answer_lookups()
    assert worker_of(server) == 0


# Each prints an id, or an error's code, for every line that it reads.
LIBRARIES = {
    "python": """
import sys, sortid
ids = sortid.scheme(sys.argv[1])
for _ in sys.stdin:
    try: print(ids(), flush=True)
    except sortid.StateError as error: print(error.code, flush=True)""",
    "node": """
const ids = require("sortid").scheme(process.argv[1]);
require("readline").createInterface({ input: process.stdin }).on("line", () => {
  try { console.log(String(ids())); } catch (error) { console.log(error.code); }
});""",
    "ruby": """
require "sortid"
$stdout.sync = true
ids = Sortid.scheme(ARGV.shift)
$stdin.each_line do
  puts ids.gen
rescue Sortid::StateError => e
  puts e.code
end""",
}


def test_libraries_use_the_lease_until_its_ceiling_and_then_the_next_one(fleet):
    server = fleet.start(lease="3s", host="shared").ready()
    environment = {
        **server.environment,
        "NODE_PATH": str(WORK / "node/node_modules"),
        "GEM_PATH": f"{WORK / 'gems'}:",
    }
    programs = {
        "python": [WORK / "venv/sortid/bin/python", "-c"],
        "node": ["node", "-e"],
        "ruby": ["/usr/bin/ruby", "-e"],
    }
    libraries = [
        subprocess.Popen(
            [*programs[language], source, f"{fleet.spec} state={server.state}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            text=True,
        )
        for language, source in LIBRARIES.items()
    ]

    def ask_each(count=1):
        for library in libraries:
            print("\n" * count, end="", file=library.stdin, flush=True)
        return [library.stdout.readline().strip() for library in libraries for _ in range(count)]

    try:
        ids = ask_each(2000) + server.ids(2000)
        assert len(set(ids)) == 8000
        assert {int(id) >> 12 & 7 for id in ids} == {2 << 1}

        server.kill()
        while (answers := ask_each()) != ["state"] * 3:
            ids = [id for id in answers if id != "state"]
            assert all(fleet.time(id) < fleet.record(server, 0)["ceiling"] for id in ids)

        assert worker_of(fleet.start(host="shared")) == 1
        assert [int(id) >> 12 & 1 for id in ask_each()] == [1, 1, 1]
    finally:
        for library in libraries:
            library.communicate()
