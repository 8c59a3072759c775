"""What find adds to the core's finder. The vector file says what is found."""

import gc
import pickle
from uuid import UUID

import pytest
from support import ULID, ULID_MS, UUID7, UUID7_MS

import sortid
from sortid import find, find_damaged, scheme


def test_a_match():
    (match,) = find(f"GET /orders/{UUID7} 200")
    assert (match.start, match.end, match.certain) == (12, 48, True)
    assert match.id == match.readings[0] == sortid.uuid7.parse(UUID7)
    assert (match.remarks[0], len(match.remarks)) == (None, len(match.readings))
    assert pickle.loads(pickle.dumps(match)) == match
    assert find("") == find_damaged("") == []


def test_a_reading_in_another_byte_order_has_a_remark():
    (match,) = find(str(UUID(bytes=UUID(UUID7).bytes_le)))
    place = [id.unix_ms for id in match.readings].index(UUID7_MS)
    assert ".NET" in match.remarks[place]


@pytest.mark.parametrize("filler", ["x", "é", "注文", "😀", "\ud83d", "\ud83d\ude00", "\0"])
@pytest.mark.parametrize("between", [" ", "\n"])
def test_offsets_are_indices_of_the_str(filler, between):
    line = f"{filler * 20} {ULID} {filler} {UUID7[:-1]}{between}"
    text, starts = line * 2000, range(0, len(line) * 2000, len(line))
    first, second = line.index(ULID), line.index(UUID7[:-1])
    assert [(m.start, m.end) for m in find(text)] == [(n + first, n + first + 26) for n in starts]
    damaged = [(each.start, each.end) for each in find_damaged(text)]
    assert damaged == [(n + second, n + second + 35) for n in starts]


def test_damage_says_what_is_wrong():
    (damage,) = find_damaged(f"{ULID},1.21209E+18")
    assert (damage.start, damage.end) == (27, 38)
    assert "spreadsheet" in damage.message


@pytest.mark.parametrize("given", [str, scheme])
def test_under_a_scheme_ids_have_its_form_and_outlive_it(given):
    (match,) = find(f"{UUID7} order_{ULID}", given("ulid prefix=order"))
    gc.collect()
    others = [scheme("ksuid") for _ in range(10)]
    assert (match.id.value, match.id.unix_ms) == (f"order_{ULID}", ULID_MS), others
    assert (match.readings, match.remarks) == ([match.id], [None])


@pytest.mark.parametrize("search", [find, find_damaged])
def test_bad_arguments(search):
    for arguments in ([ULID.encode()], [None], ["", 7]):
        with pytest.raises(TypeError, match="must be a str"):
            search(*arguments)
    with pytest.raises(sortid.SpecError):
        search("", "ulyd")
