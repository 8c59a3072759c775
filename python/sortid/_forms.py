"""The forms by name."""

from itertools import count, takewhile
from uuid import UUID

from . import _native
from ._native import Scheme

FORM_NAMES = tuple(map(str, takewhile(bool, map(_native.sortid_form_name, count()))))
INTEGER_FORMS = ("int", "signed", "shifted")


def form_of(scheme: Scheme[object]) -> str:
    return FORM_NAMES[_native.sortid_scheme_info(scheme)["form"]]


def value_type(scheme: Scheme[object]) -> type:
    form = form_of(scheme)
    return int if form in INTEGER_FORMS else {"uuid": UUID, "bytes": bytes}.get(form, str)
