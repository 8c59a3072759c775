"""Forms and prefixes as Python values."""

import pickle
from uuid import UUID

import pytest
from support import ULID, UUID7

import sortid
from sortid import scheme

GUID = scheme("uuid7 form=guid")


def test_a_guid_is_bytes_in_the_order_of_dotnet():
    uuid = UUID(UUID7)
    for given in (uuid.bytes_le, bytearray(uuid.bytes_le), uuid.bytes_le.hex()):
        id = GUID.parse(given)
        assert (id.value, id.bytes, id.to("uuid7")) == (uuid.bytes_le, uuid.bytes, uuid)
    made = [UUID(bytes_le=value) for value in (GUID(), *GUID.many(600), GUID())]
    assert made == sorted(set(made))
    assert {each.version for each in made} == {7}
    for size in (0, 15, 17):
        with pytest.raises(sortid.InvalidIdError, match=f"{size} bytes"):
            GUID.parse(bytes(size))


@pytest.mark.parametrize(
    ("spec", "kind", "prefix"),
    [
        ("uuid7 prefix=order", str, "order"),
        ("uuid7 prefix=order form=uuid", UUID, "order"),
        ("uuid7 prefix=order form=guid", bytes, "order"),
        ("uuid4 prefix=order form=base57", str, "order"),
        ("ulid prefix=order form=int", int, "order"),
        ("tsid prefix=order form=int", int, "order"),
        ("nanoid prefix=order", str, "order"),
        ("uuid7 form=base64url", str, None),
        ("tsid form=shortcode", str, None),
        ("tid", str, None),
        ("xray", str, None),
    ],
)
def test_an_id_is_the_same_however_it_is_read(spec, kind, prefix):
    maker = pickle.loads(pickle.dumps(scheme(spec)))
    for value in (maker(), *maker.many(2)):
        id = maker.parse(value)
        copies = [id, maker.parse(str(id)), maker.parse(id), pickle.loads(pickle.dumps(id))]
        assert [(type(each.value), each.value, each.prefix) for each in copies] == [
            (kind, value, prefix)
        ] * 4
        assert len(set(copies)) == 1
        assert id.text.startswith("order_") == bool(prefix)


def test_a_prefix_tells_ids_apart():
    ids = [scheme("ulid", prefix=name).parse(f"{name}_{ULID}") for name in ("order", "user")]
    assert len({*ids, sortid.ulid.parse(ULID)}) == 3


def test_tids_keep_rising_when_they_must_wait_for_the_clock():
    made = [*sortid.tid.many(20_000), *(sortid.tid() for _ in range(2000))]
    assert made == sorted(set(made))
