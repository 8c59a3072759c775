"""The leases of Django's fields: one for each spec and database, made at the first id."""

import os
import re
import sys
import traceback
from typing import Any
from urllib.parse import unquote, urlsplit

from django.apps import apps
from django.core.checks.registry import CheckRegistry
from django.db import DEFAULT_DB_ALIAS, connections, models, router
from django.db.utils import load_backend

from ._drivers import Session, SQLiteInMemory
from ._errors import SpecError
from ._lease import Lease
from ._stores import CONNECT_SECONDS, KINDS, MYSQL_TIMEOUTS, Store

_leases: dict[tuple[object, ...], Lease] = {}


def leased_id(spec: str, model: type[models.Model] | None, can_wait: bool) -> Any:
    """With `can_wait`, gives None rather than take a lease while Django is only starting."""
    alias = router.db_for_write(model) if model else DEFAULT_DB_ALIAS
    key = (spec, _database_of(alias))
    if key not in _leases:
        if can_wait and _is_starting():
            return None
        lease = Lease(spec, _store_for(alias))
        if _leases.setdefault(key, lease) is not lease:
            lease.close()
    return _leases[key].scheme()


def _is_starting() -> bool:
    """A system check makes instances of the user model, and Django has no flag that says so."""
    checking = CheckRegistry.run_checks.__code__
    frames = traceback.walk_stack(sys._getframe())
    return not apps.ready or any(frame.f_code is checking for frame, _ in frames)


def _database_of(alias: str) -> tuple[object, ...]:
    """Test runners change these settings in place."""
    settings = connections.settings[alias]
    service = settings["OPTIONS"].get("service")
    return settings["ENGINE"], settings["HOST"], settings["PORT"], settings["NAME"], service


class _ServerStore(Store):
    def __init__(self, alias: str, wrapper_class: Any) -> None:
        self._alias = alias
        self._wrapper_class = wrapper_class
        self._database = _database_of(alias)
        self._settings = dict(connections.settings[alias])
        super().__init__(KINDS[wrapper_class.vendor], self._new_connection)

    def is_in_use(self) -> bool:
        """False once a test runner has dropped its database."""
        return self._database == _database_of(self._alias)

    def _new_connection(self) -> object:
        if self.is_in_use():  # a password may have been rotated
            self._settings = dict(connections.settings[self._alias])
        options = {**self._settings["OPTIONS"]}
        options.pop("pool", None)
        wrapper = self._wrapper_class({**self._settings, "OPTIONS": options}, self._alias)
        parameters = wrapper.get_connection_params()
        self.hide(parameters.get(name) for name in ("password", "passwd", "sslpassword"))
        if wrapper.vendor == "mysql":
            return wrapper.get_new_connection(MYSQL_TIMEOUTS | parameters)
        # The core's SQL goes back to the role that the session started with.
        if role := options.get("assume_role"):
            escaped = re.sub(r"[\\\s]", r"\\\g<0>", role)
            parameters["options"] = f"{parameters.get('options', '')} -c role={escaped}"
        return wrapper.get_new_connection({"connect_timeout": CONNECT_SECONDS} | parameters)


class _MemoryStore(Store):
    """For a database in memory. Each process has its own, and so has its own lease table."""

    def __init__(self, sqlite3: Any) -> None:
        self._sqlite3 = sqlite3
        super().__init__(KINDS["sqlite"], self._new_connection)
        # The database lasts while a connection to it does.
        self._anchors: dict[int, object] = {}

    def open(self) -> Session:
        if os.getpid() not in self._anchors:
            self._anchors[os.getpid()] = self._new_connection()
        return SQLiteInMemory(self._new_connection())

    def _new_connection(self) -> object:
        name = f"file:sortid-leases-{os.getpid()}?mode=memory&cache=shared"
        return self._sqlite3.connect(name, uri=True, check_same_thread=False)


def _store_for(alias: str) -> Store:
    settings = connections.settings[alias]
    wrapper_class = load_backend(settings["ENGINE"]).DatabaseWrapper
    if wrapper_class.vendor not in KINDS:
        raise SpecError(
            f"lease=True needs PostgreSQL, MariaDB, MySQL or SQLite, and DATABASES[{alias!r}] has "
            f"the engine {settings['ENGINE']}"
        )
    if wrapper_class.vendor != "sqlite":
        return _ServerStore(alias, wrapper_class)
    name = os.fspath(settings["NAME"])
    if wrapper_class(settings, alias).is_in_memory_db():
        return _MemoryStore(wrapper_class.Database)
    if name.startswith("file:"):
        name = unquote(urlsplit(name).path)
    # SQLite has one writer for each file, and that may be the transaction that wants the id.
    path = os.path.realpath(name) + "-leases"
    return Store(KINDS["sqlite"], lambda: wrapper_class.Database.connect(path))
