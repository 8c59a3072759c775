"""The formats that have SQL, and their forms, worked out without the library."""

import string
import uuid

WORD = ("int", "signed", "shifted", "text", "base36", "bytes")
WIDE = ("int", "text", "bytes")
CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
BASE36 = string.digits + string.ascii_lowercase

# name: bytes, forms (the default first)
FORMATS = {
    "druuid": (8, WORD),
    "snowflake": (8, WORD),
    "instagram": (8, WORD),
    "discord": (8, WORD),
    "sonyflake": (8, WORD),
    "mastodon": (8, ("int", "text", "bytes")),
    "tsid": (8, ("text", "int", "signed", "shifted", "base36", "bytes")),
    "uuid7": (16, ("uuid", *WIDE)),
    "typeid": (16, ("text", "uuid", "int", "bytes")),
    "ulid": (16, ("text", "uuid", "int", "bytes")),
    "ksuid": (20, ("text", "int", "bytes")),
    "objectid": (12, ("text", "int", "bytes")),
    "xid": (12, ("text", "int", "bytes")),
    "pushid": (15, ("text", "int", "bytes")),
}

# name: alphabet, width, spare bits at the bottom
TEXTS = {
    "tsid": (CROCKFORD, 13, 0),
    "ulid": (CROCKFORD, 26, 0),
    "typeid": (CROCKFORD.lower(), 26, 0),
    "ksuid": (string.digits + string.ascii_uppercase + string.ascii_lowercase, 27, 0),
    "objectid": (BASE36[:16], 24, 0),
    "xid": (BASE36[:32], 20, 4),
    "pushid": (f"-{string.digits}{string.ascii_uppercase}_{string.ascii_lowercase}", 20, 0),
}


def digits(number, alphabet, width):
    text = ""
    while number or len(text) < width:
        number, digit = divmod(number, len(alphabet))
        text = alphabet[digit] + text
    return text


def spell(name, form, number):
    if form == "uuid" or (name, form) == ("uuid7", "text"):
        return str(uuid.UUID(int=number))
    if form == "text" and name in TEXTS:
        alphabet, width, spare = TEXTS[name]
        return digits(number << spare, alphabet, width)
    if form == "bytes":
        return number.to_bytes(FORMATS[name][0], "big").hex()
    if form == "base36":
        return digits(number, BASE36, 1)
    if form == "shifted" or (form == "signed" and number >= 2**63):
        return str(number - (2**63 if form == "shifted" else 2**64))
    return str(number)


def spelling_of(value):
    return value.hex() if isinstance(value, bytes) else str(value)


def literal(form, spelling):
    return f"\\x{spelling}" if form == "bytes" else spelling


def split_form(spec):
    """The spec's scheme, the spec without its form, and that form."""
    name, *options = spec.split()
    forms = [option[5:] for option in options if option.startswith("form=")]
    rest = " ".join([name, *(option for option in options if not option.startswith("form="))])
    usual = "text" if "prefix=" in rest else FORMATS[name][1][0]
    return name, rest, forms[0] if forms else usual


def each_form(*specs):
    return [f"{spec} form={form}" for spec in specs for form in FORMATS[spec.split()[0]][1]]
