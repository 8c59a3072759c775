"""The columns that both frameworks are tested with."""

import os
from datetime import datetime, timedelta, timezone
from urllib.parse import urlsplit

import sqlalchemy as sa

import sortid

DATABASES = ["sqlite", "postgresql", "mariadb"]
DAYS = [datetime(2025, 3, 1, tzinfo=timezone.utc) + timedelta(days=n) for n in range(4)]

# Spec, column form, and the type that PostgreSQL and MariaDB should report.
CASES = [
    ("druuid", "shifted", "bigint", "bigint"),
    ("druuid form=base36", "shifted", "bigint", "bigint"),
    ("druuid epoch=2024-01-01", None, "bigint", "bigint"),
    ("druuid epoch=2024-01-01", "signed", "bigint", "bigint"),
    ("tsid", "int", "bigint", "bigint"),
    ("ulid", None, "character varying", "varchar"),
    ("ulid", "uuid", "uuid", "char"),
    ("ulid form=int", "bytes", "bytea", "binary"),
    ("uuid7", None, "uuid", "char"),
    ("ksuid", None, "character varying", "varchar"),
    ("pushid", None, "character varying", "varchar"),
    ("objectid", "bytes", "bytea", "binary"),
    ("typeid prefix=user", "uuid", "uuid", "char"),
    ("uuid7 form=base64url", "uuid", "uuid", "char"),
    ("uuid7 prefix=order form=base62", None, "character varying", "varchar"),
]

# Spec, column form, and the remedy that the error must offer.
REFUSED = [
    ("druuid", None, "column_form='shifted', or for a new table the spec 'druuid epoch=20"),
    ("druuid", "signed", "column_form='shifted'"),
    ("druuid", "text", "column_form='shifted'"),
    ("snowflake form=text", None, "column_form='int'"),
    ("druuid epoch=2024-01-01 form=base36", None, "column_form='int'"),
    ("ticket offset=9223372036854775808", None, "column_form='shifted'"),
    ("ulid", "int", "column_form='text', 'uuid' or 'bytes'"),
    ("ksuid", "uuid", "column_form='text' or 'bytes'"),
    ("uuid7 form=base64url", None, "does not sort by time as base64url; use column_form='uuid'"),
    ("uuid7", "guid", "column_form='uuid'"),
    ("nanoid", "bytes", "column_form='text'"),
    ("ulid", "varchar", "column_form='text', 'uuid' or 'bytes'"),
]

TYPE_QUERY = (
    "SELECT data_type, collation_name FROM information_schema.columns "
    "WHERE table_name = '{}' AND column_name = '{}'"
)


def server(database):
    """Set by tests/support/databases.sh."""
    return urlsplit(os.environ[f"SORTID_{database.upper()}_URL"])


def alchemy_engine(database):
    drivers = {"postgresql": "postgresql+psycopg", "mariadb": "mysql+pymysql"}
    url = "sqlite://"
    if database in drivers:
        url = server(database)._replace(scheme=drivers[database]).geturl()
    return sa.create_engine(url, logging_name=database)


def expected_type(case, database):
    name = case[DATABASES.index(database) + 1]
    collation = {"postgresql": "C", "mariadb": "ascii_bin"}[database] if "char" in name else None
    return name, collation


def ids_by_day(scheme):
    """Each day's lowest id, some at random, and its highest, in order."""
    plain = sortid.scheme(scheme.spec.replace("form=base64url", ""))  # that form has no bounds
    days = (
        [plain.min_for_time(day), *plain.many(30, day), plain.max_for_time(day)] for day in DAYS
    )
    return [[id.to(scheme) for id in sorted(map(plain.parse, ids))] for ids in days]
