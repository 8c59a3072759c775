"""One connection of each database driver, as a lease uses it."""

import socket
import sys
from contextlib import suppress
from typing import Any

from . import _native
from ._errors import StateError

# The first column's values, and the count of changed rows.
Answer = tuple[list[object], int]

_MYSQL_IN_TRANSACTION = 1568


class InTransactionError(StateError):
    """The connection may be the application's, so it must be left as it is."""

    def __init__(self) -> None:
        super().__init__(
            "its connection is inside a transaction, which could undo a claim; open a new one for "
            "each call, and commit what sets it up"
        )


class Session:
    kind: int

    def __init__(self, connection: Any) -> None:
        self.connection = connection
        self._socket: socket.socket | None = None

    def start(self) -> None:
        """Puts the connection in autocommit."""
        raise NotImplementedError

    def run(self, sql: str, is_write: bool) -> Answer:
        raise NotImplementedError

    def interrupt(self) -> None:
        """Ends a call that another thread is stuck in."""
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        with suppress(Exception):
            self.connection.close()
        self.let_go()

    def let_go(self) -> None:
        if self._socket:
            self._socket.close()

    def _watch(self, descriptor: int) -> None:
        """Keeps a copy, since the driver may close its own and the number be used again."""
        self._socket = socket.socket(fileno=socket.dup(descriptor))


class _PostgreSQL(Session):
    kind = _native.SORTID_STORE_POSTGRESQL

    def start(self) -> None:
        if self.connection.info.transaction_status:
            raise InTransactionError
        self.connection.autocommit = True
        self._notices: list[str] = []
        self._listen()
        self._watch(self.connection.fileno())

    def run(self, sql: str, is_write: bool) -> Answer:
        self._notices.clear()
        cursor = self._execute(sql)
        # The core's SQL silences all that is less than a warning.
        if is_write and self._notices:
            raise StateError(self._notices[0])
        return _answer(cursor)

    def _listen(self) -> None:
        self.connection.notices = self._notices

    def _execute(self, sql: str) -> Any:
        cursor = self.connection.cursor(cursor_factory=sys.modules["psycopg2.extensions"].cursor)
        cursor.execute(sql)
        return cursor


class _Psycopg3(_PostgreSQL):
    def _listen(self) -> None:
        notices = self._notices
        self.connection.add_notice_handler(lambda notice: notices.append(notice.message_primary))

    def _execute(self, sql: str) -> Any:
        cursor = self.connection.cursor(row_factory=sys.modules["psycopg.rows"].tuple_row)
        cursor.execute(sql, prepare=False)
        while cursor.nextset():
            pass
        return cursor


class _Mysqlclient(Session):
    kind = _native.SORTID_STORE_MYSQL
    cursors = "MySQLdb.cursors"

    def start(self) -> None:
        """The core's first statements set autocommit, and fail inside a transaction."""
        self._watch(self.connection.fileno())

    def run(self, sql: str, is_write: bool) -> Answer:
        cursor = self.connection.cursor(sys.modules[self.cursors].Cursor)
        try:
            cursor.execute(sql)
        except Exception as error:
            if error.args[:1] == (_MYSQL_IN_TRANSACTION,):
                raise InTransactionError from None
            raise
        return _answer(cursor)


class _PyMySQL(_Mysqlclient):
    cursors = "pymysql.cursors"

    def start(self) -> None:
        self._watch(self.connection._sock.fileno())


class SQLiteInMemory(Session):
    kind = _native.SORTID_STORE_SQLITE

    def start(self) -> None:
        if self.connection.in_transaction:
            raise InTransactionError
        self.connection.isolation_level = None
        self.connection.row_factory = None

    def run(self, sql: str, is_write: bool) -> Answer:
        return _answer(self.connection.execute(sql))

    def interrupt(self) -> None:
        with suppress(Exception):
            self.connection.interrupt()


class _SQLite(SQLiteInMemory):
    def start(self) -> None:
        super().start()
        if not self.connection.execute("PRAGMA database_list").fetchall()[0][2]:
            raise StateError("no other process can see an in-memory database; use a file")


def _answer(cursor: Any) -> Answer:
    rows = cursor.fetchall() if cursor.description else []
    return [row[0] for row in rows if row[0] is not None], max(cursor.rowcount, 0)


# PyMySQL comes before MySQLdb, whose name it can take.
_SESSIONS: list[tuple[str, str, type[Session]]] = [
    ("psycopg", "Connection", _Psycopg3),
    ("psycopg2.extensions", "connection", _PostgreSQL),
    ("pymysql.connections", "Connection", _PyMySQL),
    ("MySQLdb.connections", "Connection", _Mysqlclient),
    ("sqlite3", "Connection", _SQLite),
]


def session_of(connection: object) -> Session:
    for module, name, session in _SESSIONS:
        if isinstance(connection, getattr(sys.modules.get(module), name, ())):
            return session(connection)
    raise StateError(
        "its function must return a connection of psycopg, psycopg2, mysqlclient, PyMySQL or "
        f"sqlite3, not {type(connection).__name__}"
    )
