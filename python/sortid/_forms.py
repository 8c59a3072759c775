"""The forms by name."""

from itertools import count, takewhile
from uuid import UUID

from . import _native
from ._native import Scheme

FORM_NAMES = tuple(map(str, takewhile(bool, map(_native.sortid_form_name, count()))))
INTEGER_FORMS = ("int", "signed", "shifted")
BINARY_FORMS = ("bytes", "guid")
SHORT_FORMS = ("base57", "base58flickr", "base62", "base64url")


def form_of(scheme: Scheme[object]) -> str:
    return FORM_NAMES[_native.sortid_scheme_info(scheme)["form"]]


def value_type(scheme: Scheme[object]) -> type:
    form = form_of(scheme)
    if form in BINARY_FORMS:
        return bytes
    return int if form in INTEGER_FORMS else UUID if form == "uuid" else str
