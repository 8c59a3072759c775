"""time_many on pandas and Polars. test_time_many.py has lists, NumPy and Arrow."""

from uuid import UUID

import duckdb
import pandas
import polars
import pyarrow
import pytest
from support import DRUUID, DRUUID_MS, ULID, ULID_MS, UUID7, UUID7_MS, moment, run_page, run_python

import sortid
from sortid import druuid, snowflake, ulid, uuid7

# As a float, this id would round up into the next millisecond.
TWEET = (300_000_000_000 << 22) - 1
TWEET_MS = 1288834974657 + 300_000_000_000 - 1
ARROW_TIME = pandas.ArrowDtype(pyarrow.timestamp("us", "UTC"))
POLARS_TIME = polars.Datetime("us", "UTC")


@pytest.mark.parametrize(
    ("scheme", "id", "unix_ms", "dtype"),
    [
        *(
            (ulid, ULID, ULID_MS, dtype)
            for dtype in (object, str, "string[python]", "string[pyarrow]", "category")
        ),
        (ulid, ULID, ULID_MS, pandas.ArrowDtype(pyarrow.string())),
        *((snowflake, TWEET, TWEET_MS, dtype) for dtype in (object, "Int64", "int64[pyarrow]")),
        (snowflake, TWEET, TWEET_MS, pandas.CategoricalDtype([-1, TWEET])),
        (snowflake, 1 << 22, 1288834974658, "Int32"),
        (druuid, DRUUID, DRUUID_MS, "UInt64"),
        (uuid7, UUID(UUID7), UUID7_MS, object),
        (uuid7, UUID(UUID7).bytes, UUID7_MS, object),
        (uuid7, UUID(UUID7).bytes, UUID7_MS, pandas.ArrowDtype(pyarrow.binary(16))),
    ],
    ids=str,
)
def test_pandas_keeps_nulls_index_and_name(scheme, id, unix_ms, dtype):
    labels = {"index": ["columns", "b", "b"], "name": "id"}
    ids = pandas.Series([id, None, id], dtype=object, **labels).astype(dtype)
    kind = ARROW_TIME if isinstance(ids.dtype, pandas.ArrowDtype) else "datetime64[us, UTC]"
    times = pandas.Series([moment(unix_ms), None, moment(unix_ms)], dtype=kind, **labels)
    for part in (slice(None), slice(1, None), slice(None, None, -2), slice(1, 2), slice(0)):
        pandas.testing.assert_series_equal(scheme.time_many(ids.iloc[part]), times.iloc[part])
    pandas.testing.assert_index_equal(scheme.time_many(pandas.Index(ids)), pandas.Index(times))
    pandas.testing.assert_extension_array_equal(scheme.time_many(ids.array), times.array)
    assert scheme.time_many(ids.tolist()) == [moment(unix_ms), None, moment(unix_ms)]


def test_plain_pandas_integers_give_a_column_that_can_be_changed():
    times = snowflake.time_many(pandas.Series([TWEET, TWEET]))
    times[1] = pandas.NaT
    assert times.tolist() == [moment(TWEET_MS), pandas.NaT]
    assert snowflake.time_many(pandas.RangeIndex(1)).tolist() == [moment(1288834974657)]


def test_a_column_that_pandas_found_empty_is_all_null():
    assert ulid.time_many(pandas.Series([float("nan")] * 2)).isna().tolist() == [True, True]


@pytest.mark.parametrize(
    ("scheme", "id", "unix_ms", "dtype"),
    [
        (ulid, ULID, ULID_MS, polars.String),
        (ulid, ULID, ULID_MS, polars.Categorical),
        (ulid, ULID, ULID_MS, polars.Enum(["unused", ULID])),
        (snowflake, str(1 << 22), 1288834974658, polars.String),
        (snowflake, TWEET, TWEET_MS, polars.Int64),
        (snowflake, TWEET, TWEET_MS, polars.Int128),
        (druuid, DRUUID, DRUUID_MS, polars.UInt64),
        (uuid7, UUID(UUID7).bytes, UUID7_MS, polars.Binary),
        (uuid7, UUID(UUID7), UUID7_MS, polars.Object),
        (sortid.scheme("druuid form=bytes"), DRUUID.to_bytes(8, "big"), DRUUID_MS, polars.Object),
    ],
    ids=str,
)
def test_polars_keeps_nulls_and_name(scheme, id, unix_ms, dtype):
    chunk = polars.Series("id", [id, None, id], dtype)
    ids = polars.concat([chunk, chunk], rechunk=False)
    expected = [moment(unix_ms), None, moment(unix_ms)] * 2
    for part in (slice(None), slice(1, 5), slice(1, 2), slice(0)):
        times = scheme.time_many(ids[part])
        assert (times.name, times.dtype, times.to_list()) == ("id", POLARS_TIME, expected[part])
        assert times.null_count() == expected[part].count(None)


def test_polars_column_of_no_type():
    assert ulid.time_many(polars.Series([None, None])).to_list() == [None, None]


BAD = [ULID, None, "n/a"]


@pytest.mark.parametrize(
    "column",
    [
        *(pandas.Series(BAD, [7, 8, 9], dtype) for dtype in (object, str, "category")),
        *(polars.Series(BAD, dtype=dtype) for dtype in (polars.String, polars.Categorical)),
    ],
)
def test_a_bad_id_is_an_error_or_a_null(column):
    with pytest.raises(sortid.InvalidIdError, match=r'^index 2: "n/a" is not a valid ulid'):
        ulid.time_many(column)
    first, *rest = ulid.time_many(column, errors="null")
    assert first == moment(ULID_MS)
    assert pandas.isna(rest).tolist() == [True, True]


@pytest.mark.parametrize("errors", ["raise", "null"])
@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (pandas.Series([None, TWEET]), "index 1: .*a float cannot hold an id"),
        (pandas.Series([None, TWEET], dtype="Float64"), "index 1: .*float"),
        (polars.Series([None, float(TWEET)]), "index 1: .*float"),
        (pandas.Series([moment(0)]), "index 0: .*Timestamp"),
        (polars.Series([moment(0)]), "index 0: .*datetime"),
        (polars.Series([True]), "index 0: .*bool"),
        (pandas.DataFrame({"id": [1]}), "one column of a DataFrame"),
        (polars.DataFrame({"id": [1]}), "one column of a DataFrame"),
        (pandas.MultiIndex.from_tuples([(1, 2)]), "one level"),
        (polars.col("id"), "not Expr"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_what_is_no_column_of_ids(column, cause, errors):
    with pytest.raises(TypeError, match=cause):
        snowflake.time_many(column, errors)


def test_unix_ms_many_gives_plain_arrays_for_frames():
    objects = polars.Series([DRUUID.to_bytes(8, "big")], dtype=polars.Object)
    assert sortid.scheme("druuid form=bytes").unix_ms_many(objects).to_pylist() == [DRUUID_MS]
    assert snowflake.unix_ms_many(polars.Series([TWEET])).equals(pyarrow.array([TWEET_MS]))
    assert ulid.unix_ms_many(pandas.Series([ULID], dtype=str)).equals(pyarrow.array([ULID_MS]))
    assert snowflake.unix_ms_many(pandas.Series([TWEET])).tobytes() == TWEET_MS.to_bytes(
        8, "little"
    )


@pytest.mark.parametrize(("library", "absent"), [("pandas", "polars"), ("polars", "numpy")])
def test_no_other_library_is_needed(library, absent):
    source = f"""
        import sys
        sys.modules["pyarrow"] = sys.modules["{absent}"] = None
        import sortid, {library}
        times = sortid.ulid.time_many({library}.Series(["{ULID}", None]))
        print(type(times) is {library}.Series, times[0].isoformat(), times[1])
    """
    null = "NaT" if library == "pandas" else "None"
    assert run_python(source).split() == ["True", moment(ULID_MS).isoformat(), null]


@pytest.mark.parametrize("lossless", ["true", "false"])
def test_both_ways_in_which_duckdb_passes_uuids(lossless):
    with duckdb.connect(config={"arrow_lossless_conversion": lossless}) as db:
        ids = db.sql(f"SELECT '{UUID7}'::UUID AS id").to_arrow_table()["id"]
    assert (ids.type == pyarrow.uuid()) == (lossless == "true")
    assert uuid7.time_many(ids).to_pylist() == [moment(UUID7_MS)]


@pytest.mark.parametrize("kind", ["HUGEINT", "UHUGEINT"])
def test_duckdbs_wide_integers_do_not_pass_for_binary_ids(kind):
    numbers = sortid.scheme("ulid form=int")
    with duckdb.connect(config={"arrow_lossless_conversion": "true"}) as db:
        query = f"SELECT id, id::VARCHAR AS digits FROM (SELECT {ULID_MS << 80}::{kind} AS id)"
        table = db.sql(query).to_arrow_table()
    for frame in (table, polars.DataFrame(table), table.to_pandas(types_mapper=pandas.ArrowDtype)):
        with pytest.raises(TypeError, match="cast it to VARCHAR"):
            numbers.time_many(frame["id"], errors="null")
        assert pyarrow.array(numbers.time_many(frame["digits"])).to_pylist() == [moment(ULID_MS)]


def test_the_examples_of_the_page(tmp_path):
    run_page("data-frames.md", cwd=tmp_path)


def test_readers_skip_parquet_files_outside_the_bounds(tmp_path):
    """The other days' rows are wiped out, so a reader that opens them fails."""
    day = 86_400_000
    for number in range(3):
        file = tmp_path / f"{number}.parquet"
        polars.DataFrame({"id": ulid.many(100, unix_ms=ULID_MS + number * day)}).write_parquet(file)
        if number != 1:
            data = file.read_bytes()
            footer = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
            file.write_bytes(data[:4] + b"\xff" * (footer - 4) + data[footer:])
    files = str(tmp_path / "*.parquet")
    low, high = (ulid.min_for_time(unix_ms=ULID_MS + number * day) for number in (1, 2))
    id = polars.col("id")
    assert len(polars.scan_parquet(files).filter(id >= low, id < high).collect()) == 100
    with pytest.raises(polars.exceptions.PolarsError):
        polars.read_parquet(files)
    with duckdb.connect() as db:
        every_row = "SELECT id FROM read_parquet(?)"
        rows = db.execute(f"{every_row} WHERE id >= ? AND id < ?", [files, low, high]).fetchall()
        assert len(rows) == 100
        with pytest.raises(duckdb.Error):
            db.execute(every_row, [files]).fetchall()
