"""Reaches the servers of tests/support/databases.sh, directly or through a relay that can fail."""

import json
import select
import socket
import socketserver
import threading
import uuid
from contextlib import closing, contextmanager, suppress

import psycopg
import pymysql
from columns import server


class Database:
    """A new, empty one."""

    def __init__(self, kind):
        self.kind, self.server = kind, server(kind)
        self.name = "sortid"
        name = f"lease_{uuid.uuid4().hex}"
        self.query(f"CREATE DATABASE {name}")
        self.name = name

    def url(self, driver="", port=None):
        scheme = self.server.scheme + (driver and f"+{driver}")
        return f"{scheme}://{self.server.username}@127.0.0.1:{port or self.server.port}/{self.name}"

    def options(self):
        where = {"host": "127.0.0.1", "port": self.server.port, "user": self.server.username}
        return where | {"dbname" if self.kind == "postgresql" else "database": self.name}

    def query(self, sql):
        driver = psycopg if self.kind == "postgresql" else pymysql
        with closing(driver.connect(**self.options(), autocommit=True)) as connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            return [row[0] for row in cursor.fetchall()] if cursor.description else None

    def holders(self):
        records = self.query("SELECT record FROM sortid_leases ORDER BY worker")
        return [json.loads(record)["holder"] for record in records]


class _Passage(socketserver.BaseRequestHandler):
    def handle(self):
        relay = self.server
        relay.open.add(self)
        with suppress(OSError), socket.create_connection(("127.0.0.1", relay.target)) as far:
            while relay.fault != "down":
                source = select.select([self.request, far], [], [])[0][0]
                if not (data := source.recv(65536)):
                    break
                if relay.fault != "stuck" or b"sortid_leases" not in data:
                    (far if source is self.request else self.request).sendall(data)
        relay.open.remove(self)


@contextmanager
def relay_to(database):
    """Set its `fault` to "down", or to "stuck" to swallow queries. `open` has its connections."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Passage) as relay:
        relay.target, relay.fault, relay.open = database.server.port, None, set()
        relay.port, relay.daemon_threads = relay.server_address[1], True
        threading.Thread(target=relay.serve_forever, args=[0.02]).start()
        try:
            yield relay
        finally:
            relay.shutdown()
