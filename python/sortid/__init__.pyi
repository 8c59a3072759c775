from collections.abc import Callable
from datetime import date, timedelta
from os import PathLike
from typing import Any, Literal, SupportsIndex, TypeAlias, overload
from uuid import UUID

from ._errors import (
    ClockError,
    Error,
    InvalidIdError,
    OutOfRangeError,
    PlatformError,
    SpecError,
    StateError,
    UnsupportedError,
)
from ._find import Damage, Match
from ._lease import Lease
from ._native import Id, Scheme
from ._stores import Engine

__all__ = [
    "ClockError",
    "Error",
    "Id",
    "InvalidIdError",
    "OutOfRangeError",
    "PlatformError",
    "Scheme",
    "SpecError",
    "StateError",
    "UnsupportedError",
    "find",
    "find_damaged",
    "identify",
    "lease",
    "reseed",
    "scheme",
]

__version__: str

# Begin: written by scripts/generate-names.
__all__ += [  # noqa: RUF022
    "druuid", "snowflake", "instagram", "discord", "sonyflake", "tsid", "ticket", "ulid",
    "ksuid", "objectid", "xid", "pushid", "cuid", "cuid2", "nanoid", "typeid", "uuid1", "uuid2",
    "uuid3", "uuid4", "uuid5", "uuid6", "uuid7", "uuid8", "uuid", "mastodon", "tid", "xray"
]  # fmt: skip
_IntName: TypeAlias = Literal[
    "druuid", "snowflake", "instagram", "discord", "sonyflake", "ticket", "mastodon"
]  # fmt: skip
_TextName: TypeAlias = Literal[
    "tsid", "ulid", "ksuid", "objectid", "xid", "pushid", "cuid", "cuid2", "nanoid", "typeid",
    "tid", "xray"
]  # fmt: skip
_UUIDName: TypeAlias = Literal[
    "uuid1", "uuid2", "uuid3", "uuid4", "uuid5", "uuid6", "uuid7", "uuid8", "uuid"
]  # fmt: skip
druuid: Scheme[int]
snowflake: Scheme[int]
instagram: Scheme[int]
discord: Scheme[int]
sonyflake: Scheme[int]
tsid: Scheme[str]
ticket: Scheme[int]
ulid: Scheme[str]
ksuid: Scheme[str]
objectid: Scheme[str]
xid: Scheme[str]
pushid: Scheme[str]
cuid: Scheme[str]
cuid2: Scheme[str]
nanoid: Scheme[str]
typeid: Scheme[str]
uuid1: Scheme[UUID]
uuid2: Scheme[UUID]
uuid3: Scheme[UUID]
uuid4: Scheme[UUID]
uuid5: Scheme[UUID]
uuid6: Scheme[UUID]
uuid7: Scheme[UUID]
uuid8: Scheme[UUID]
uuid: Scheme[UUID]
mastodon: Scheme[int]
tid: Scheme[str]
xray: Scheme[str]
# End: written by scripts/generate-names.

_Option: TypeAlias = str | SupportsIndex | UUID | PathLike[str] | date | timedelta | None
_TextForm: TypeAlias = Literal[
    "text", "base36", "base57", "base58flickr", "base62", "base64url", "shortcode"
]

@overload
def scheme(
    spec: str, /, *, form: Literal["int", "signed", "shifted"], **options: _Option
) -> Scheme[int]: ...
@overload
def scheme(spec: str, /, *, form: _TextForm, **options: _Option) -> Scheme[str]: ...
@overload
def scheme(spec: str, /, *, form: Literal["uuid"], **options: _Option) -> Scheme[UUID]: ...
@overload
def scheme(
    spec: str, /, *, form: Literal["bytes", "guid"], **options: _Option
) -> Scheme[bytes]: ...
@overload
def scheme(  # type: ignore[overload-overlap]
    spec: str, /, *, prefix: str, form: None = None, **options: _Option
) -> Scheme[str]: ...
@overload
def scheme(spec: _IntName, /, *, form: None = None, **options: _Option) -> Scheme[int]: ...
@overload
def scheme(spec: _TextName, /, *, form: None = None, **options: _Option) -> Scheme[str]: ...
@overload
def scheme(spec: _UUIDName, /, *, form: None = None, **options: _Option) -> Scheme[UUID]: ...
@overload
def scheme(spec: str, /, **options: _Option) -> Scheme[Any]: ...
def _restore_scheme(spec: str, origin: str, /) -> Scheme[Any]: ...
def identify(text: str, /) -> list[Id[Any]]: ...
def find(text: str, scheme: str | Scheme[object] | None = None) -> list[Match]: ...
def find_damaged(text: str, scheme: str | Scheme[object] | None = None) -> list[Damage]: ...
def lease(
    spec: str,
    store: str | Engine | Callable[[], object],
    lease_time: str | float | timedelta | None = None,
    schema: str | None = None,
) -> Lease: ...
def reseed() -> None: ...
