"""Checked by mypy, never run. An ignore comment marks a line that must be refused."""

from array import array
from datetime import datetime
from uuid import UUID

import numpy
from typing_extensions import assert_type

import sortid
from sortid import Id, Scheme, druuid, scheme, ulid, uuid7


def value_types_follow_scheme_and_form(now: datetime, spec: str) -> None:
    assert_type(ulid(), str)
    assert_type(druuid.at(now), int)
    assert_type(uuid7.many(3, at=now), list[UUID])
    assert_type(uuid7.parse("").next(), Id[UUID])
    assert_type(ulid.parse("").to(uuid7), UUID)
    assert_type(scheme("snowflake", worker=7, epoch=now), Scheme[int])
    assert_type(scheme("snowflake", form="text"), Scheme[str])
    assert_type(scheme(spec, form="uuid").min_for_time(unix_ms=0), UUID)
    assert_type(scheme("ulid", form="bytes").build(timestamp=now), bytes)
    assert_type(druuid.unix_ms_many([1, "2"]), list[int])
    assert_type(druuid.unix_ms_many(array("q")), array[int])
    assert_type(ulid.time_many(["", None], errors="null"), list[datetime | None])
    assert_type(sortid.identify("")[0].time, datetime | None)
    assert_type(scheme("uuid7", form="guid")(), bytes)
    assert_type(scheme("uuid7", form="base62")(), str)
    assert_type(scheme("uuid7", prefix="order")(), str)
    assert_type(sortid.find("", ulid)[0].remarks, list[str | None])
    assert_type(sortid.find_damaged("", spec)[0].message, str)
    druuid.unix_ms_many(numpy.arange(3)).sum()


def mistakes_are_caught() -> None:
    ulid.at(5)  # type: ignore[arg-type]
    ulid.time_many([""], errors="coerce")  # type: ignore[call-overload]
    ulid.parse(5)  # type: ignore[arg-type]
    druuid.time(1.5)  # type: ignore[arg-type]
    ulid.parse("").value = ""  # type: ignore[misc]
