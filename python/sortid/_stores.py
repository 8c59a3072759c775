"""Where a lease is kept: a URL, a SQLAlchemy engine or a function, as a way to connect."""

import importlib
import inspect
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Protocol
from urllib.parse import parse_qsl, unquote, urlsplit

from . import _native
from ._drivers import Session, session_of
from ._errors import SpecError

CONNECT_SECONDS = 5

KINDS = {
    "postgresql": _native.SORTID_STORE_POSTGRESQL,
    "postgres": _native.SORTID_STORE_POSTGRESQL,
    "mysql": _native.SORTID_STORE_MYSQL,
    "mariadb": _native.SORTID_STORE_MYSQL,
    "mysql2": _native.SORTID_STORE_MYSQL,
    "sqlite": _native.SORTID_STORE_SQLITE,
}
MYSQL_TIMEOUTS = {f"{name}_timeout": CONNECT_SECONDS for name in ("connect", "read", "write")}

_MYSQL_OPTIONS = ("unix_socket", "charset", "ssl_ca", "ssl_cert", "ssl_key")
# Anything looser lets a part of a password pass for a host or a name, which errors then quote.
_SERVER_URL = re.compile(r"([^/?#@\s]*@)?[^/?#@=\s]*(/[^?#@=\s]*)?(\?[^#@\s]*)?")
_LIKE_A_PASSWORD = re.compile(r"[^\s'\"]+(?=@)|(?<=password=)('[^']*'|\S+)", re.IGNORECASE)


class Engine(Protocol):
    @property
    def dialect(self) -> Any: ...
    @property
    def url(self) -> Any: ...
    @property
    def pool(self) -> Any: ...


class Store:
    def __init__(
        self, kind: int, connect: Callable[[], object], passwords: Iterable[object] = ()
    ) -> None:
        self.kind = kind
        self._connect = connect
        self.hide(passwords)

    def hide(self, passwords: Iterable[object]) -> None:
        self._passwords = [str(password) for password in passwords if password]

    def open(self) -> Session:
        return session_of(self._connect())

    def is_in_use(self) -> bool:
        """Whether its troubles are worth a warning."""
        return True

    def describe(self, error: BaseException) -> str:
        """The cause of a failure, without passwords."""
        text = str(error) or type(error).__name__
        # libpq quotes the part of a connection string that it cannot read.
        if type(error).__name__ == "ProgrammingError" and re.search(
            r'dsn|URI|info|"="|token', text
        ):
            return "its connection string is malformed"
        for password in sorted(self._passwords, key=len, reverse=True):
            text = text.replace(password, "***")
        return _LIKE_A_PASSWORD.sub("***", text)


def store_of(store: Any) -> Store:
    if isinstance(store, str):
        return _from_url(store)
    if hasattr(store, "dialect") and hasattr(store, "pool"):
        return _from_engine(store)
    # A sqlite3 connection is callable too.
    if callable(store) and not hasattr(store, "cursor") and not inspect.iscoroutinefunction(store):
        # The first connection tells the true kind.
        return Store(_native.SORTID_STORE_POSTGRESQL, store)
    raise TypeError(
        "a lease store must be a URL, a SQLAlchemy engine or a plain function that opens a new "
        f"connection, not {type(store).__name__}"
    )


def _from_engine(engine: Engine) -> Store:
    dialect = engine.dialect
    if dialect.is_async:
        raise SpecError(
            "a lease is renewed outside the event loop, so an async engine cannot serve it; pass "
            "engine.url.render_as_string(hide_password=False)"
        )
    if dialect.name not in KINDS or dialect.driver not in (*_DRIVERS, "pysqlite"):
        raise SpecError(
            f"a lease cannot use {dialect.name}+{dialect.driver}; it takes psycopg, psycopg2, "
            "mysqlclient, PyMySQL or sqlite3"
        )
    if dialect.name == "sqlite" and engine.url.database in (None, "", ":memory:"):
        raise SpecError("no other process can see an in-memory database; lease from a file")

    def connect() -> object:
        # An empty copy of the pool has the engine's arguments and listeners.
        pooled = engine.pool.recreate().connect()
        connection = pooled.dbapi_connection
        pooled.detach()
        return connection

    return Store(KINDS[dialect.name], connect, [engine.url.password])


# SQLAlchemy's name for each, and its module.
_DRIVERS = {
    "psycopg": "psycopg",
    "psycopg2": "psycopg2",
    "mysqldb": "MySQLdb",
    "pymysql": "pymysql",
}


def _import_driver(named: str, choices: tuple[str, str], packages: str) -> Any:
    for choice in sorted(choices, key=lambda choice: choice != named):
        with suppress(ImportError):
            return importlib.import_module(_DRIVERS[choice])
    raise SpecError(f"this lease store needs a driver: pip install {packages}")


def _from_url(url: str) -> Store:
    scheme, separator, rest = url.strip().partition("://")
    name, _, driver = scheme.lower().partition("+")
    if not separator or name not in KINDS:
        raise SpecError("a lease store's URL starts with postgresql://, mysql:// or sqlite:///")
    if KINDS[name] == _native.SORTID_STORE_SQLITE:
        return _from_sqlite_url(rest)
    is_mysql = KINDS[name] == _native.SORTID_STORE_MYSQL
    store = None
    if _SERVER_URL.fullmatch(rest):
        store = (_from_mysql_url if is_mysql else _from_postgresql_url)(driver, rest)
    if not store:
        raise SpecError(
            "the lease store's URL is malformed or has an unknown option; within a name or a "
            "password, percent-encode @ / ? # % & = and spaces"
        )
    return store


def _from_postgresql_url(named: str, rest: str) -> Store | None:
    driver = _import_driver(named, ("psycopg", "psycopg2"), "'psycopg[binary]' (or psycopg2)")
    is_new = driver.__name__ == "psycopg"
    parse = driver.conninfo.conninfo_to_dict if is_new else driver.extensions.parse_dsn
    try:
        options = {"connect_timeout": CONNECT_SECONDS, **parse(f"postgresql://{rest}")}
    except (driver.Error, ValueError):
        return None
    if not re.fullmatch(r"[\d,]*", options.get("port", "")):
        return None
    options["client_encoding"] = "UTF8"
    passwords = [options.get("password"), options.get("sslpassword")]
    return Store(_native.SORTID_STORE_POSTGRESQL, lambda: driver.connect(**options), passwords)


def _from_mysql_url(named: str, rest: str) -> Store | None:
    driver = _import_driver(named, ("mysqldb", "pymysql"), "mysqlclient (or PyMySQL)")
    try:
        url = urlsplit(f"//{rest}")
        port, query = url.port, dict(parse_qsl(url.query, strict_parsing=bool(url.query)))
    except ValueError:
        return None
    if not url.path[1:] or not set(query).issubset(_MYSQL_OPTIONS):
        raise SpecError(
            f"a MySQL URL needs a database, and takes the options {', '.join(_MYSQL_OPTIONS)}; "
            "for others, pass a function that connects"
        )
    parts = {"host": url.hostname, "user": url.username, "password": url.password}
    options: dict[str, Any] = {name: unquote(part) for name, part in parts.items() if part}
    options |= {"database": unquote(url.path[1:]), **MYSQL_TIMEOUTS}
    if port:
        options["port"] = port
    for name, value in query.items():
        if name.startswith("ssl_"):
            options.setdefault("ssl", {})[name.removeprefix("ssl_")] = value
        else:
            options[name] = value
    passwords = [options.get("password")]
    return Store(_native.SORTID_STORE_MYSQL, lambda: driver.connect(**options), passwords)


def _from_sqlite_url(rest: str) -> Store:
    import sqlite3

    if not re.fullmatch(r"/(?!:memory:$|file:)[^?]+", rest):
        raise SpecError(
            "a SQLite lease store is a file, without options: sqlite:///relative.db or "
            "sqlite:////absolute.db"
        )
    path = os.path.abspath(unquote(rest[1:]))
    return Store(_native.SORTID_STORE_SQLITE, lambda: sqlite3.connect(path))
