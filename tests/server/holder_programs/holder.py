"""See ../holders.py."""

import contextlib
import os
import signal
import sys
import time
from array import array
from typing import Any
from urllib.parse import urlsplit

import sortid

spec, url, lease_time, batch = sys.argv[1:]
signals: set[int] = set()
for number in signal.SIGTERM, signal.SIGUSR2:
    signal.signal(number, lambda number, _: signals.add(number))

if url.startswith("mysql"):
    import pymysql as driver

    where = urlsplit(url)
    settings: dict[str, Any] = {"host": where.hostname, "port": where.port, "user": where.username}
    settings["database"] = where.path[1:]
else:
    import psycopg as driver

    settings = {"conninfo": url}


def emit(*words: int) -> None:
    os.write(1, array("Q", words))


def make_ids(scheme: sortid.Scheme[int]) -> None:
    until = time.monotonic() + 0.4
    while time.monotonic() < until:
        try:
            emit(*scheme.many(int(batch)))
        except (sortid.StateError, sortid.ClockError):
            emit(0)
            time.sleep(0.02)


with sortid.lease(spec, url, lease_time=lease_time) as held:
    while signal.SIGTERM not in signals:
        try:
            with contextlib.closing(driver.connect(**settings)) as application:
                application.cursor().execute("INSERT INTO orders VALUES (1)")
                make_ids(held.scheme)
                application.rollback()
                emit(1)
        except driver.Error:
            make_ids(held.scheme)
        if signal.SIGUSR2 in signals:
            signals.remove(signal.SIGUSR2)
            if os.fork():
                signals.add(signal.SIGTERM)
            make_ids(held.scheme)
