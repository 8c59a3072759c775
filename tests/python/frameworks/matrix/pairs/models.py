"""One model for each pair of form and column form, and one with Django's UUIDField."""

from functools import partial
from itertools import count, product
from uuid import UUID

from django.contrib.contenttypes.fields import GenericForeignKey, GenericRelation
from django.contrib.contenttypes.models import ContentType
from django.db import models

from sortid.django import IdField

NARROW = ["int", "signed", "shifted", "text", "base36", "bytes"]
WIDE = ["int", "uuid", "text", "bytes"]
PAIRS = [
    *product(["tsid"], NARROW, ["int", "signed", "shifted", "text", "bytes"]),
    *product(["ulid"], WIDE, ["uuid", "text", "bytes"]),
    *product(["uuid7 accept=any", "typeid prefix=user accept=any"], ["text"], WIDE[1:]),
    ("uuid6", "text", "bytes"),
    ("uuid7", "uuid", "uuid"),
    ("snowflake worker=1 state=none", "text", "int"),
    ("ulid prefix=order", "text", "text"),
    ("uuid7 prefix=order", "text", "uuid"),
    ("uuid7", "guid", "uuid"),
]
# The pairs whose column, read as text, is what the application prints.
LEGIBLE = {
    *product(["tsid"], ["int", "signed"], ["int", "signed"]),
    *(pair for pair in PAIRS if pair[1] == pair[2] != "bytes"),
    ("uuid7 accept=any", "text", "uuid"),
    ("snowflake worker=1 state=none", "text", "int"),
}


class Note(models.Model):
    content_type = models.ForeignKey(ContentType, models.CASCADE)
    object_id = models.CharField(max_length=64)
    subject = GenericForeignKey()


def model_for(name, field, pair, **key_options):
    fields = {
        "__module__": __name__,
        "pair": pair,
        "is_legible": pair is None or pair in LEGIBLE,
        "id": field(primary_key=True, **key_options),
        "name": models.CharField(max_length=20, blank=True),
        "other": field(null=True, blank=True),
        "parent": models.ForeignKey(
            "self", models.CASCADE, null=True, blank=True, related_name="children"
        ),
        "notes": GenericRelation(Note),
    }
    if pair is None or set(pair[1:]) not in ({"int", "shifted"}, {"signed", "shifted"}):
        fields["links"] = models.ManyToManyField("self", symmetrical=False, blank=True)
    globals()[name] = type(name, (models.Model,), fields)  # where pickle looks
    return globals()[name]


NUMBERS = count(0xABCDEF12_3456_4789_8ABC_DEF012345678, 0x1111_1111_1111)
Reference = model_for(
    "Reference", models.UUIDField, None, default=lambda: UUID(int=next(NUMBERS)), editable=False
)
MODELS = {
    pair: model_for(
        f"Pair{number}", partial(IdField, f"{pair[0]} form={pair[1]}", column_form=pair[2]), pair
    )
    for number, pair in enumerate(PAIRS)
}


class Label(models.Model):
    content_type = models.ForeignKey(ContentType, models.CASCADE)
    object_id = IdField("ulid", column_form="uuid")
    subject = GenericForeignKey()


class Parcel(models.Model):
    id = IdField("ulid", column_form="uuid", primary_key=True)
    labels = GenericRelation(Label)


class Legacy(models.Model):
    """Its ids are past 2**63, so what its column stores could be an id too."""

    id = IdField("druuid", column_form="shifted", primary_key=True)


class Plain(models.Model):
    """Built-in fields that hold ids."""

    text = models.CharField(max_length=64, null=True)
    int = models.BigIntegerField(null=True)
    uuid = models.UUIDField(null=True)
    bytes = models.BinaryField(null=True)


class Stamp(models.Model):
    content_type = models.ForeignKey(ContentType, models.CASCADE)
    object_id = models.BinaryField()
    subject = GenericForeignKey()


class Letter(models.Model):
    id = IdField("ulid form=bytes", primary_key=True)
    stamps = GenericRelation(Stamp)


class Account(models.Model):
    id = IdField("tsid form=int", primary_key=True)
    code = IdField("tsid form=int", generate=True, unique=True)


class Profile(models.Model):
    account = models.OneToOneField(Account, models.CASCADE, primary_key=True)
    payer = models.ForeignKey(Account, models.CASCADE, to_field="code", related_name="paid")
