"""time_many on ten million ids in Polars, without PyArrow. The peers check no id."""

import sys
from collections.abc import Callable
from functools import partial
from time import perf_counter, process_time
from typing import Any

import polars

import sortid

COUNT = 10**7
CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
TWITTER_EPOCH = 1288834974657
TIMESTAMP = polars.Datetime("ms", "UTC")
ID = polars.col("id")


def ulid_by_lookup(digits: int) -> Any:
    """Sums table look-ups of `digits` characters each.

    str.to_integer and casts to an Enum are slower.
    """
    total = polars.lit(0, polars.Int64)
    for start in range(0, 10, digits):
        table = [0] * 256**digits
        for value in range(32**digits):
            text = (CROCKFORD[value // 32] + CROCKFORD[value % 32])[-digits:]
            table[int.from_bytes(text.encode(), "little")] = value * 32 ** (10 - digits - start)
        raw = ID.cast(polars.Binary).bin
        key = (
            raw.get(start)
            if digits == 1
            else raw.slice(start, digits).bin.reinterpret(dtype=polars.UInt16)
        )
        total += polars.lit(polars.Series(table)).gather(key)
    return total.cast(TIMESTAMP)


def snowflake_by_shift() -> Any:
    """Polars has no shift operator. It divides unsigned numbers faster than signed ones."""
    ticks = ID.reinterpret(signed=False) // 2**22
    return (ticks + TWITTER_EPOCH).reinterpret(signed=True).cast(TIMESTAMP)


def milliseconds(call: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = perf_counter(), process_time()
    call()
    return (perf_counter() - wall) * 1e3, (process_time() - cpu) * 1e3


def compare(
    case: str,
    scheme: sortid.Scheme[Any],
    ids: Any,
    expressions: list[Any],
    rounds: int,
    target: int,
) -> None:
    """The peer's figure is that of its fastest expression on its faster engine."""
    print(f"frames: {case}", file=sys.stderr)
    frame = polars.LazyFrame({"id": ids})
    peers = [
        partial(frame.select(expression).collect, engine=engine)
        for expression in expressions
        for engine in ("in-memory", "streaming")
    ]
    times = scheme.time_many(ids).cast(TIMESTAMP)
    assert all(peer().to_series().equals(times) for peer in peers)
    calls = [partial(scheme.time_many, ids), *peers]
    results = [[milliseconds(call) for call in calls] for _ in range(rounds)]
    for clock, unit in enumerate(("ms", "ms of CPU")):
        ours, *others = (min(trial[clock] for trial in each) for each in zip(*results, strict=True))
        cells = [
            *("Data frames", f"time_many of 10 million {case}", unit, f"{ours:.1f}"),
            *(f"an expression of polars {polars.__version__}", f"{min(others):.1f}"),
            *(f"{min(others) / ours:.2f}", target if unit == "ms" else "-"),
        ]
        print(*cells, sep="\t", flush=True)


def main() -> None:
    hours = [1_700_000_000_000 + 3_600_000 * hour for hour in range(1000)]
    batches = [polars.Series(sortid.ulid.many(COUNT // len(hours), unix_ms=ms)) for ms in hours]
    ulids = polars.concat(batches, rechunk=True)
    compare("ULID strings", sortid.ulid, ulids, [ulid_by_lookup(1), ulid_by_lookup(2)], 4, 5)
    snowflakes = polars.int_range(COUNT, eager=True) * 170_000_000_011
    compare("snowflakes", sortid.snowflake, snowflakes, [snowflake_by_shift()], 30, 1)


if __name__ == "__main__":
    main()
