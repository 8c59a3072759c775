"""time_many on lists, NumPy and Arrow. frameworks/test_data_frames.py has pandas and Polars."""

import gc
import json
import random
import sys
import tracemalloc
from array import array
from datetime import timedelta
from uuid import UUID

import numpy
import pyarrow
import pytest
from support import ROOT, ULID, ULID_MS, UNIX_EPOCH, UUID7, UUID7_MS, moment, run_python

import sortid
from sortid import _native, scheme, snowflake, ulid, uuid7
from sortid._forms import FORM_NAMES

TWITTER_EPOCH = 1288834974657
# Short numbers lie inside a string view, and long ones outside it.
IDS = [None if n % 7 == 3 else random.Random(n).getrandbits(n % 63 + 1) for n in range(700)]
TIMES = [None if id is None else moment((id >> 22) + TWITTER_EPOCH) for id in IDS]
TIMESTAMP = pyarrow.timestamp("us", "UTC")
UUID4 = "919108f7-52d1-4320-9bac-f847db4148a8"


def microseconds(times):
    return times.cast("int64").to_pylist()


def from_numpy(times):
    assert times.dtype == "datetime64[us]"
    return [time and time.replace(tzinfo=UNIX_EPOCH.tzinfo) for time in times.tolist()]


def as_list(times):
    if isinstance(times, numpy.ndarray):
        return from_numpy(times)
    return times if isinstance(times, list) else times.to_pylist()


def test_iterables_give_lists():
    for ids in (IDS, tuple(IDS), iter(IDS)):
        assert snowflake.time_many(ids) == TIMES
    assert snowflake.time_many(array("q", IDS[:3])) == TIMES[:3]
    assert ulid.time_many([ulid.parse(ULID), float("nan")]) == [moment(ULID_MS), None]


@pytest.mark.parametrize("kind", ["int64", "uint64", "string", "large_string", "string_view"])
@pytest.mark.parametrize("as_dictionary", [False, True])
def test_arrow_gives_arrow(kind, as_dictionary):
    values = IDS if "int" in kind else [id if id is None else str(id) for id in IDS]
    whole = pyarrow.array(values, kind)
    if as_dictionary:
        # Nulls lie both among the indexes and among the values, and the values are a slice.
        indexes = pyarrow.array([None if n == 3 else n for n in range(len(IDS))], "int16")
        whole = pyarrow.DictionaryArray.from_arrays(
            indexes, pyarrow.array([None, *values], kind)[1:]
        )
    for part in (slice(None), slice(5, 600), slice(3, 4), slice(9, 9)):
        times = snowflake.time_many(whole[part])
        times.validate(full=True)
        assert times.equals(pyarrow.array(TIMES[part], TIMESTAMP))
    chunked = pyarrow.chunked_array([whole[:11], whole[11:11], whole[11:]])
    assert snowflake.time_many(chunked).equals(pyarrow.chunked_array([TIMES], TIMESTAMP))


@pytest.mark.parametrize(
    "kind", ["binary", "large_binary", "binary_view", pyarrow.binary(16), pyarrow.uuid()], ids=str
)
@pytest.mark.parametrize("spec", ["uuid7", "uuid", "ulid", "typeid prefix=user", "ulid form=bytes"])
def test_wide_ids_are_read_from_binary_in_any_form(spec, kind):
    ids = pyarrow.array([bytes(16), None, UUID(UUID7).bytes], kind)[1:]
    assert scheme(spec).time_many(ids).to_pylist() == [None, moment(UUID7_MS)]
    assert scheme(spec).time_many(ids.to_pylist()) == [None, moment(UUID7_MS)]


def test_arrow_without_values():
    assert ulid.time_many(pyarrow.nulls(3)).equals(pyarrow.nulls(3, TIMESTAMP))
    empty = ulid.time_many(pyarrow.chunked_array([], "string"))
    assert (len(empty), empty.type) == (0, TIMESTAMP)


@pytest.mark.parametrize("kind", ["int8", "uint8", "int16", "uint16", "int32", "uint32"])
def test_narrow_integers_keep_their_sign(kind):
    ids = numpy.array([-1]).astype(kind)
    time = None if kind[0] == "i" else moment((int(ids[0]) >> 22) + TWITTER_EPOCH)
    assert from_numpy(snowflake.time_many(ids, "null")) == [time]
    assert snowflake.time_many(pyarrow.array(ids), "null").to_pylist() == [time]


@pytest.mark.parametrize("kind", ["int64", "uint64", ">i8", object, "U", "S", "T"])
@pytest.mark.parametrize("part", [slice(None), slice(None, None, -2), slice(0)])
def test_numpy_gives_numpy_and_keeps_a_mask(kind, part):
    # What lies under the mask is no id.
    data = numpy.array([-1 if id is None else id for id in IDS]).astype(kind)
    times = snowflake.time_many(numpy.ma.array(data, mask=[id is None for id in IDS])[part])
    assert from_numpy(times) == TIMES[part]
    assert times.mask.tolist() == [time is None for time in TIMES[part]]
    plain = snowflake.time_many(data[part], errors="null")
    assert (type(plain), from_numpy(plain)) == (numpy.ndarray, TIMES[part])


def test_numpy_bytes_are_text_unless_they_are_as_wide_as_an_id():
    binary = ULID_MS.to_bytes(6, "big") + bytes(10)
    for ids in ([ULID.encode()], [binary], numpy.array([binary], "V16")):
        assert from_numpy(ulid.time_many(numpy.array(ids))) == [moment(ULID_MS)]
    assert from_numpy(snowflake.time_many(numpy.array([b"41943040"]))) == [
        moment(TWITTER_EPOCH + 10)
    ]


@pytest.mark.parametrize("kind", [list, pyarrow.array])
def test_each_fault_is_an_error_or_a_null(kind):
    for reader, good, bad, error in [
        (uuid7, UUID7, UUID4, sortid.InvalidIdError),
        (uuid7, UUID7, "", sortid.InvalidIdError),
        (uuid7, UUID(UUID7).bytes, b"short", sortid.InvalidIdError),
        (scheme("uuid"), UUID7, UUID4, sortid.UnsupportedError),
        (snowflake, UUID7_MS - TWITTER_EPOCH << 22, -1, sortid.InvalidIdError),
    ]:
        ids = kind([good] * 300 + [None, bad, bad])
        with pytest.raises(error, match=r"^index 301: "):
            reader.time_many(ids)
        times = pyarrow.array(reader.time_many(ids, errors="null"))
        assert times.to_pylist() == [moment(UUID7_MS)] * 300 + [None] * 3


@pytest.mark.parametrize("errors", ["raise", "null"])
@pytest.mark.parametrize(
    ("reader", "column", "cause"),
    [
        (snowflake, [None, 1.0], "index 1: .*float"),
        (snowflake, numpy.array([numpy.nan, 1], "float32"), "index 1: .*float"),
        (snowflake, pyarrow.chunked_array([[None], [1.0]], "double"), "index 1: .*float"),
        (snowflake, pyarrow.array([moment(0)]), "index 0: .*datetime"),
        (snowflake, pyarrow.array([b"12345678"]), "index 0: .*form=bytes"),
        (ulid, pyarrow.array([1]), "index 0: .*form=int"),
        (ulid, pyarrow.table({"id": [ULID]}), "one column of a Table"),
        (ulid, numpy.array([[ULID]]), "time_many needs an array of one dimension"),
        (ulid, ULID, "time_many needs a list or array of ids, not str"),
    ],
)
def test_what_is_no_column_of_ids(reader, column, cause, errors):
    with pytest.raises(TypeError, match=cause):
        reader.time_many(column, errors=errors)


def test_an_unknown_way_to_handle_errors_is_refused():
    with pytest.raises(ValueError, match='"raise" or "null", not \'coerce\''):
        ulid.time_many([], errors="coerce")


def test_only_a_list_cannot_hold_the_last_ulid():
    last = "7" + "Z" * 25
    assert microseconds(ulid.time_many(pyarrow.array([last]))) == [(2**48 - 1) * 1000]
    assert ulid.time_many([last], errors="null") == [None]
    with pytest.raises(sortid.OutOfRangeError, match=r"^index 1: .*9999"):
        ulid.time_many([ULID, last])


def test_fine_times_before_1970_round_down():
    """The second step of 100 ns after the start of the Gregorian calendar."""
    ids = pyarrow.array(["00000001-0000-1000-8000-000000000000"])
    assert microseconds(scheme("uuid1").time_many(ids)) == [-12219292800 * 10**6]


def test_offsets_that_point_outside_are_refused():
    offsets = array("i", [0, 26, 26])
    buffers = [None, pyarrow.py_buffer(offsets), pyarrow.py_buffer(ULID.encode())]
    strings = pyarrow.Array.from_buffers(pyarrow.string(), 2, buffers)
    offsets[1] = 10**9
    indexed = pyarrow.DictionaryArray.from_arrays([1], [ULID], safe=False)
    for column in (strings, indexed):
        with pytest.raises(ValueError, match="index 0: damaged"):
            ulid.time_many(column)


def specs_of_the_vectors(node):
    if isinstance(node, dict) and isinstance(node.get("spec"), str) and "unix_ms" in node:
        yield node["spec"]
    for child in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        yield from specs_of_the_vectors(child)


def every_reader():
    specs = {*specs_of_the_vectors(json.loads((ROOT / "tests/vectors.json").read_bytes()))}
    names = [name for name in sortid.__all__ if isinstance(getattr(sortid, name), sortid.Scheme)]
    options = ["", "prefix=user", "accept=any", "prefix=user accept=any"]
    for form in FORM_NAMES:
        specs |= {f"{name} form={form} {option}" for name in names for option in options}
    for spec in sorted(specs):
        try:
            reader = scheme(spec)
            yield reader, reader.parse(reader.build(timestamp=moment(UUID7_MS)))
        except sortid.Error:  # not every format has each form, option or a time
            continue


def time_or_none(reader, id):
    try:
        return (reader.time(id) - UNIX_EPOCH) // timedelta(microseconds=1)
    except sortid.OutOfRangeError:
        return reader.unix_ms(id) * 1000 if reader.is_valid(id) else None
    except sortid.Error:
        return None


def test_a_column_is_read_as_single_ids_are():
    """Columns take a shorter path through the core, which must accept no more and no less."""
    readers = list(every_reader())
    assert len(readers) > 50
    for reader, id in readers:
        text = str(id)
        ids = [text, text[1:], text + "0", text.swapcase(), id.text, f"user_{text}", text[-26:]]
        ids += [text[:at] + c + text[at + 1 :] for at in range(len(text)) for c in "08fzZU_-é"]
        times = microseconds(reader.time_many(pyarrow.array(ids), "null"))
        assert times == [time_or_none(reader, each) for each in ids], reader.spec
        assert times[0] is not None
        if isinstance(id.value, bytes):
            raw = id.value
            ids = [raw, raw[1:], *(raw[:at] + b"\xff" + raw[at + 1 :] for at in range(len(raw)))]
            times = microseconds(reader.time_many(pyarrow.array(ids), "null"))
            assert times == [time_or_none(reader, each) for each in ids], reader.spec


def test_threads_fill_a_long_column_and_name_its_first_bad_row():
    ids = numpy.arange(2**21 + 5) << 22
    expected = (numpy.arange(len(ids)) + TWITTER_EPOCH).astype("datetime64[ms]")
    column = pyarrow.chunked_array([ids[:1001], ids[1001:]])
    assert numpy.array_equal(snowflake.time_many(column).to_numpy(), expected)
    ids[[2**19 - 1, 2**19, -1]] = -1
    assert snowflake.time_many(pyarrow.array(ids), "null").null_count == 3
    with pytest.raises(sortid.InvalidIdError, match=rf"^index {2**19 - 1}: "):
        snowflake.time_many(ids)


def test_memory_is_used_again_only_when_no_column_holds_it():
    columns = [pyarrow.repeat(tick << 22, 10**6) for tick in range(3)]
    held = snowflake.time_many(columns[0])[1:]
    for tick in (1, 2):
        assert microseconds(snowflake.time_many(columns[tick]).unique()) == [
            (TWITTER_EPOCH + tick) * 1000
        ]
    assert held.unique().to_pylist() == [moment(TWITTER_EPOCH)]


def test_a_long_column_is_read_when_no_thread_can_start():
    source = """
        import array, atexit, sortid
        ids = array.array("q", [1 << 22]) * 2**21
        atexit.register(lambda: print(sortid.snowflake.unix_ms_many(ids)[-1]))
    """
    assert run_python(source) == f"{TWITTER_EPOCH + 1}\n"


def test_a_stream_that_fails_gives_its_cause():
    def batches():
        yield pyarrow.record_batch({"id": [1]})
        raise RuntimeError("the disk is gone")

    stream = pyarrow.RecordBatchReader.from_batches(pyarrow.schema({"id": "int64"}), batches())
    with pytest.raises(OSError, match="the disk is gone"):
        _native.arrow_chunks(stream.__arrow_c_stream__())


def test_nothing_is_kept_of_a_column_or_its_times():
    def work():
        ids = pyarrow.array([ULID] * 500 + [None, "bad"])
        for column in (ids, pyarrow.chunked_array([ids, ids]), ids.dictionary_encode()):
            assert ulid.time_many(column, errors="null")[0].as_py() == moment(ULID_MS)
            with pytest.raises(sortid.InvalidIdError):
                ulid.time_many(column)

    def memory_after(rounds):
        for _ in range(rounds):
            work()
        gc.collect()
        # The interpreter's cache of attributes holds thousands of the names that PyArrow makes.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        return tracemalloc.get_traced_memory()[0] + pyarrow.total_allocated_bytes()

    tracemalloc.start()
    try:
        before = memory_after(20)
        assert memory_after(200) - before < 200 * 40
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("kind", [list, numpy.array, pyarrow.array])
def test_a_tid_keeps_its_microseconds(kind):
    numbers = [(UUID7_MS * 1000 + n) << 10 | 7 for n in range(300)]
    expected = [moment(UUID7_MS) + timedelta(microseconds=n) for n in range(300)]
    as_int = scheme("tid form=int")
    texts = [as_int.parse(number).text for number in numbers]
    assert as_list(as_int.time_many(kind(numbers))) == expected
    assert as_list(sortid.tid.time_many(kind(texts))) == expected
    assert list(as_int.unix_ms_many(numpy.array(numbers))) == [UUID7_MS] * 300


@pytest.mark.parametrize("kind", [list, numpy.array, pyarrow.array])
@pytest.mark.parametrize("spell", [int, str])
def test_an_early_mastodon_id_has_no_time(kind, spell):
    ids = kind([spell(UUID7_MS << 16), spell(1234)])
    assert as_list(sortid.mastodon.time_many(ids, "null")) == [moment(UUID7_MS), None]
    with pytest.raises(sortid.UnsupportedError, match="index 1"):
        sortid.mastodon.time_many(ids)


@pytest.mark.parametrize("spec", ["uuid7 form=guid", "ulid form=guid"])
def test_under_guid_bytes_are_swapped_and_uuids_are_not(spec):
    uuid = UUID(UUID7)
    for ids in (
        [uuid.bytes_le],
        numpy.array([uuid.bytes_le]),
        pyarrow.array([uuid.bytes_le]),
        pyarrow.array([uuid.bytes_le], pyarrow.binary(16)),
        [uuid],
        pyarrow.array([uuid.bytes], pyarrow.uuid()),
        pyarrow.DictionaryArray.from_arrays([0], pyarrow.array([uuid.bytes], pyarrow.uuid())),
    ):
        assert as_list(scheme(spec).time_many(ids)) == [moment(UUID7_MS)]
