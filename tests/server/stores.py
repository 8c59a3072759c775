"""Real lease stores on loopback, and a proxy that can cut one client off from them."""

import asyncio
import base64
import contextlib
import http.client
import itertools
import json
import os
import random
import socket
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

from servers import ROOT, eventually


class ScriptedServer:
    """A server of tests/support/databases.sh."""

    kind: str

    def __init__(self, options: str = "") -> None:
        script = f"""source tests/support/databases.sh
            start_{self.kind} {self.kind} {options}
            python3 -c 'import json, os; print(json.dumps(dict(os.environ)))'
            read -r _ || true"""
        self.keeper = subprocess.Popen(
            ["bash", "-c", script], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.environment = json.loads(self.keeper.stdout.readline())

    def control(self, verb):
        script = self.environment["SORTID_DATABASES_SCRIPT"]
        subprocess.run([script, verb, self.kind], env=self.environment, check=True)

    def crash(self):
        self.control("kill")

    def recover(self):
        self.control("restart")

    def close(self):
        self.keeper.communicate()


class PostgreSQL(ScriptedServer):
    kind = "postgresql"

    def __init__(self):
        # The unsafe default shows whether a holder asks for durable commits itself.
        super().__init__("-c synchronous_commit=off -c wal_writer_delay=10s")
        self.data = Path(self.environment["SORTID_DATABASES"]) / "postgresql/data"
        self.ports = [int(self.environment["PGPORT"])]

    def url(self, ports=None, user="postgres", database="sortid"):
        return f"postgresql://{user}@127.0.0.1:{(ports or self.ports)[0]}/{database}"

    def sql(self, text, database="sortid"):
        command = ["psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-d", database, "-c", text]
        return subprocess.check_output(command, env=self.environment, text=True).strip()

    def records(self):
        rows = self.sql("SELECT space || '/' || worker, record FROM sortid_leases")
        return dict(row.split("|", 1) for row in rows.splitlines())

    def put(self, key, record):
        space, worker = key.split("/")
        self.sql(f"""SET synchronous_commit = on;
            INSERT INTO sortid_leases VALUES ('{space}', {worker}, '{record}')
            ON CONFLICT (space, worker) DO UPDATE SET record = excluded.record""")

    @contextlib.contextmanager
    def standby_gone(self) -> Iterator[None]:
        """Meanwhile every durable commit waits for a synchronous standby that never comes."""
        self.name_standby("gone")
        try:
            yield
        finally:
            self.name_standby("")

    def name_standby(self, name: str) -> None:
        self.sql(f"ALTER SYSTEM SET synchronous_standby_names = '{name}'")
        self.sql("SELECT pg_reload_conf()")
        eventually(lambda: self.sql("SHOW synchronous_standby_names") == name)

    def cancel_commits(self) -> int:
        """Ends each wait for the standby, as an operator would, and counts them."""
        query = "SELECT count(pg_cancel_backend(pid)) FROM pg_stat_activity"
        return int(self.sql(f"{query} WHERE wait_event = 'SyncRep'"))

    def forget(self, key: str) -> None:
        space, worker = key.split("/")
        self.sql(f"DELETE FROM sortid_leases WHERE space = '{space}' AND worker = {worker}")


class MariaDB(ScriptedServer):
    kind = "mariadb"

    def url(self, user: str = "root", database: str = "sortid") -> str:
        return f"mysql://{user}@127.0.0.1:{self.environment['MYSQL_TCP_PORT']}/{database}"

    def sql(self, text: str, database: str = "sortid") -> str:
        command = ["mariadb", "--no-defaults", "-NB", "-u", "root", "-e", text, database]
        command += ["-S", self.environment["MYSQL_UNIX_PORT"]]
        return subprocess.check_output(command, env=self.environment, text=True).strip()


def unused_port():
    """Below the ephemeral range, so that no client takes it while its member is down."""
    while True:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", random.SystemRandom().randrange(10000, 32000)))
            return probe.getsockname()[1]


class Database:
    """A new database with two roles. Each has its own schema, first on its default search_path."""

    numbers = itertools.count()

    def __init__(self, server: PostgreSQL) -> None:
        self.server, self.name = server, f"db{next(self.numbers)}"
        self.roles = [f"{self.name}_ann", f"{self.name}_bob"]
        server.sql(f"CREATE DATABASE {self.name}")
        for role in self.roles:
            self.sql(f"CREATE ROLE {role} LOGIN; CREATE SCHEMA AUTHORIZATION {role}")

    def url(self, role: str = "postgres", ports: list[int] | None = None) -> str:
        return self.server.url(ports, role, self.name)

    def sql(self, text: str) -> str:
        return self.server.sql(text, self.name)

    def share(self) -> None:
        """Lets each role use the tables that the other will create."""
        for owner, guest in itertools.permutations(self.roles):
            self.sql(f"""GRANT USAGE ON SCHEMA {owner} TO {guest};
                ALTER DEFAULT PRIVILEGES FOR ROLE {owner}
                GRANT SELECT, INSERT, UPDATE ON TABLES TO {guest}""")

    def lease_schemas(self) -> list[str]:
        return self.sql("""SELECT schemaname FROM pg_tables
            WHERE tablename = 'sortid_leases' AND schemaname !~ '^pg_temp' ORDER BY 1""").split()


class PgBouncer:
    """In transaction mode, before one database, with `size` connections for each role."""

    def __init__(self, database: Database, size: int) -> None:
        self.database, self.ports = database, [unused_port()]
        stem = database.server.data.parents[1] / f"pgbouncer-{database.name}"
        users, settings = stem.with_suffix(".users"), stem.with_suffix(".ini")
        users.write_text("".join(f'"{role}" ""\n' for role in ["postgres", *database.roles]))
        lines = [
            "[databases]",
            f"{database.name} = host=127.0.0.1 port={database.server.ports[0]}",
            "[pgbouncer]",
            "listen_addr = 127.0.0.1",
            f"listen_port = {self.ports[0]}",
            "unix_socket_dir =",
            "auth_type = trust",
            f"auth_file = {users}",
            "pool_mode = transaction",
            f"default_pool_size = {size}",
            "server_login_retry = 1",
            "user = nobody" if os.geteuid() == 0 else "",
        ]
        settings.write_text("\n".join(lines))
        with stem.with_suffix(".log").open("w") as log:
            self.process = subprocess.Popen(["/usr/sbin/pgbouncer", settings], stderr=log)
        try:
            eventually(lambda: self.try_sql("SELECT 1"), "PgBouncer")
        except BaseException:
            self.close()
            raise

    def url(self, ports: list[int] | None = None) -> str:
        return self.database.url(ports=ports or self.ports)

    def try_sql(self, text: str, role: str = "postgres") -> bool:
        """What this sets stays on the pooled connection, for its next client."""
        command = ["psql", "-X", "-d", self.database.url(role, self.ports), "-c", text]
        environment = self.database.server.environment
        done = subprocess.run(command, env=environment, capture_output=True, check=False)
        return done.returncode == 0

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


def encode(text):
    return base64.b64encode(text.encode()).decode()


class Etcd:
    kind = "etcd"

    def __init__(self, folder, size=3, options=(), tls=None):
        self.folder, self.options, self.tls = folder, options, tls
        ports = set()
        while len(ports) < 2 * size:
            ports.add(unused_port())
        self.ports = sorted(ports)[:size]
        self.peers = [f"http://127.0.0.1:{port}" for port in sorted(ports)[size:]]
        self.members = {}
        self.headers = {}
        try:
            self.recover()
        except BaseException:
            self.close()
            raise

    def url(self, ports=None):
        return "etcd://" + ",".join(f"127.0.0.1:{port}" for port in ports or self.ports)

    def start_member(self, index):
        clients = f"{'https' if self.tls else 'http'}://127.0.0.1:{self.ports[index]}"
        cluster = ",".join(f"m{number}={peer}" for number, peer in enumerate(self.peers))
        command = [
            os.environ.get("SORTID_ETCD", "etcd"),
            f"--name=m{index}",
            f"--data-dir={self.folder}/m{index}",
            f"--listen-client-urls={clients}",
            f"--advertise-client-urls={clients}",
            f"--listen-peer-urls={self.peers[index]}",
            f"--initial-advertise-peer-urls={self.peers[index]}",
            f"--initial-cluster={cluster}",
            "--heartbeat-interval=50",
            "--election-timeout=500",
            "--unsafe-no-fsync",
            *self.options,
        ]
        with (self.folder / f"m{index}.log").open("a") as log:
            self.members[index] = subprocess.Popen(command, stdout=log, stderr=log)

    def try_call(self, index, path, request):
        address = {"host": "127.0.0.1", "port": self.ports[index], "timeout": 3}
        if self.tls:
            client = http.client.HTTPSConnection(**address, context=self.tls)
        else:
            client = http.client.HTTPConnection(**address)
        with contextlib.closing(client), contextlib.suppress(OSError, http.client.HTTPException):
            client.request("POST", f"/v3/{path}", json.dumps(request), self.headers)
            response = client.getresponse()
            return response.status == 200 and json.load(response)

    def call(self, path, request, index=0):
        return eventually(lambda: self.try_call(index, path, request), f"etcd's {path}")

    def records(self):
        pairs = self.call("kv/range", {"key": encode("/sortid/"), "range_end": encode("/sortid0")})
        decoded = [
            [base64.b64decode(pair[part]).decode() for part in ("key", "value")]
            for pair in pairs.get("kvs", [])
        ]
        return {key.removeprefix("/sortid/"): value for key, value in decoded}

    def put(self, key, record):
        self.call("kv/put", {"key": encode(f"/sortid/{key}"), "value": encode(record)})

    def forget(self, key: str) -> None:
        self.call("kv/deleterange", {"key": encode(f"/sortid/{key}")})

    def kill_leader(self):
        def leaders():
            states = {index: self.call("maintenance/status", {}, index) for index in self.members}
            return [i for i, s in states.items() if s.get("leader") == s["header"]["member_id"]]

        self.kill_member(eventually(leaders, "a leader")[0])

    def kill_member(self, index):
        member = self.members.pop(index)
        member.kill()
        member.wait()

    def crash(self):
        for index in list(self.members):
            self.kill_member(index)

    def recover(self):
        for index in set(range(len(self.ports))) - set(self.members):
            self.start_member(index)
        for index in self.members:
            self.call("kv/range", {"key": encode("x")}, index)

    close = crash


class Proxy:
    """Forwards to each of a store's ports. When cut, it swallows bytes as a dead link would."""

    def __init__(self, store):
        self.store = store
        self.is_cut = False
        # Called with what a client sends; if true, that goes through but its answer is lost.
        self.loses_answer_to = lambda request: False
        self.loop = asyncio.new_event_loop()
        self.listeners = [self.loop.run_until_complete(self.listen(port)) for port in store.ports]
        self.url = store.url([each.sockets[0].getsockname()[1] for each in self.listeners])
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()

    async def listen(self, port):
        async def serve(from_client, to_client):
            is_deaf = False

            async def pump(reader, writer):
                nonlocal is_deaf
                with contextlib.closing(writer), contextlib.suppress(OSError):
                    while data := await reader.read(65536):
                        if reader is from_client and self.loses_answer_to(data):
                            is_deaf = True
                        if not self.is_cut and not (is_deaf and writer is to_client):
                            writer.write(data)

            with (
                contextlib.closing(to_client),
                contextlib.suppress(OSError, asyncio.CancelledError),
            ):
                from_store, to_store = await asyncio.open_connection("127.0.0.1", port)
                await asyncio.gather(pump(from_client, to_store), pump(from_store, to_client))

        return await asyncio.start_server(serve, "127.0.0.1", 0)

    def close(self):
        async def wind_up():
            for listener in self.listeners:
                listener.close()
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(wind_up(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()
