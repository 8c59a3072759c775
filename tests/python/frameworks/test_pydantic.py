import json
import re
from typing import Annotated
from uuid import UUID

import pytest
from pydantic import BaseModel, TypeAdapter, ValidationError
from support import DRUUID, ULID, UUID7

import sortid
from sortid.pydantic import IdType


class Invoice(BaseModel):
    id: Annotated[int, IdType(sortid.druuid)]
    replaces: Annotated[int, IdType("druuid")] | None = None


@pytest.mark.parametrize(
    ("spec", "value", "text"),
    [
        ("druuid", DRUUID, str(DRUUID)),
        ("druuid form=signed", DRUUID - 2**64, str(DRUUID - 2**64)),
        ("druuid form=base36", "2cnpvvfkm56ed", "2cnpvvfkm56ed"),
        ("druuid form=bytes", DRUUID.to_bytes(8, "big"), f"{DRUUID:x}"),
        ("ulid", ULID, ULID),
        ("uuid7", UUID(UUID7), UUID7),
        ("uuid7 form=guid", UUID(UUID7).bytes_le, UUID(UUID7).bytes_le.hex()),
    ],
)
def test_native_in_python_and_a_string_in_json_and_its_schema(spec, value, text):
    adapter = TypeAdapter(Annotated[type(value), IdType(spec)])
    for given in (value, text.upper(), sortid.scheme(spec).parse(value)):
        assert adapter.validate_python(given) == value
    assert adapter.dump_python(value) == value
    assert adapter.dump_json(value).decode() == f'"{text}"'
    assert adapter.validate_json(f'"{text}"') == value
    for mode in ("validation", "serialization"):
        schema = adapter.json_schema(mode=mode)
        assert schema["type"] == "string"
        assert re.search(schema.get("pattern", ""), text)


def test_a_uuid_with_a_prefix_is_a_string():
    adapter = TypeAdapter(Annotated[str, IdType("uuid7 prefix=order")])
    assert adapter.validate_json(f'"order_{UUID7}"') == f"order_{UUID7}"
    assert adapter.json_schema() == {"type": "string"}


def test_in_a_model():
    invoice = Invoice(id=DRUUID, replaces=None)
    assert json.loads(invoice.model_dump_json()) == {"id": str(DRUUID), "replaces": None}
    assert Invoice.model_validate_json(invoice.model_dump_json()) == invoice
    assert Invoice(id=1, replaces=DRUUID).model_dump(mode="json")["replaces"] == str(DRUUID)
    assert Invoice.model_json_schema()["properties"]["id"]["type"] == "string"


@pytest.mark.parametrize("value", ["2cnpvvfkm56ed", "{reason}", -1, 1.1e19, None, True])
def test_a_bad_id_is_a_validation_error(value):
    with pytest.raises(ValidationError) as failure:
        Invoice(id=value)
    assert [(e["loc"], e["type"]) for e in failure.value.errors()] == [(("id",), "invalid_id")]


def test_a_json_number_is_refused():
    with pytest.raises(ValidationError, match="string"):
        Invoice.model_validate_json('{"id": 11142943683383069000}')


@pytest.mark.parametrize("spec", ["snowflake form=text", "druuid form=text", "tsid"])
def test_a_text_form_refuses_a_number_after_json_loads_as_in_fastapi(spec):
    with pytest.raises(ValidationError):
        TypeAdapter(Annotated[str, IdType(spec)]).validate_python(json.loads("653247040368672800"))


def test_the_declared_type_must_be_the_forms():
    with pytest.raises(TypeError, match="int values"):
        TypeAdapter(Annotated[str, IdType("druuid")])
