import contextlib
import itertools
import re
import signal

import pytest
from servers import Server
from stores import Etcd, MariaDB, PostgreSQL, Proxy


@pytest.fixture
def start(tmp_path):
    """Starts servers. At the end each must stop cleanly, with nothing but whole log lines."""
    servers, numbers = [], itertools.count()

    def start_server(*arguments, host=None, **options):
        servers.append(Server(tmp_path / (host or f"host{next(numbers)}"), *arguments, **options))
        return servers[-1]

    yield start_server
    running = [server for server in servers if server.process.returncode is None]
    try:
        for server in running:
            server.port()
            server.faults.stall_disk(False)
            server.process.send_signal(signal.SIGCONT)
            server.process.terminate()
        for server in running:
            assert server.exit_status() == 0, server.log
    finally:
        for server in running:
            server.kill()
    for line in "".join(server.log for server in servers).splitlines():
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]{12}Z (info|warning|error) [ -~]+", line)


@pytest.fixture
def refusal(start):
    """The log of a server that must refuse to start."""

    def refused_log(*arguments, status=2, **options):
        server = start(*arguments, **options)
        assert server.exit_status() == status, server.log
        return server.log

    return refused_log


@pytest.fixture(scope="session")
def postgresql():
    with contextlib.closing(PostgreSQL()) as store:
        yield store


@pytest.fixture(scope="session")
def mariadb():
    with contextlib.closing(MariaDB()) as store:
        yield store


@pytest.fixture(scope="session")
def etcd(tmp_path_factory):
    with contextlib.closing(Etcd(tmp_path_factory.mktemp("etcd"))) as store:
        yield store


@pytest.fixture
def store(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def proxies(store):
    """Makes proxies. Ask for it before `start`, so that they outlast the servers."""
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(contextlib.closing(Proxy(store)))


def pytest_generate_tests(metafunc):
    """Runs a test on both stores. A file's tests of one store share a process, and that store."""
    if "store" in metafunc.fixturenames:
        group = metafunc.module.__name__
        stores = [
            pytest.param(kind, marks=pytest.mark.xdist_group(f"{group}-{kind[0]}"))
            for kind in ("postgresql", "etcd")
        ]
        metafunc.parametrize("store", stores, indirect=True)
