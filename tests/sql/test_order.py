"""Ids of 128 bits increase within a connection, whatever the session and the clock do."""

from datetime import timedelta

import pytest
from databases import START, column, draw, increasing, install, one, stand_at, use

# On PostgreSQL 18 the first is uuidv7(), and the second is not.
SPECS = ["uuid7", "uuid7 max_drift=20s", "ulid", "typeid prefix=user"]
SETTING = "sortid.last_0_989a68"  # of the default epoch and max_drift


@pytest.mark.parametrize("spec", SPECS)
def test_ten_thousand_calls(db, spec):
    install(db, spec)
    assert increasing(draw(db, 10_000))


@pytest.mark.parametrize("spec", SPECS)
def test_rollbacks_resets_and_read_only_transactions(db, spec):
    install(db, spec)
    schema = one(db, "SHOW search_path")
    ids = []
    for reset in ["RESET ALL", "DISCARD ALL", "SET default_transaction_read_only = on"] * 5:
        with db.transaction(force_rollback=True):
            ids += draw(db, 20)
            with db.transaction(force_rollback=True):
                ids += draw(db, 20)
            ids += draw(db, 20)
        db.execute(reset)
        ids += draw(use(db, schema), 20)
    assert increasing(ids)


@pytest.mark.parametrize("spec", SPECS)
def test_a_clock_that_stands_still_and_steps_back(clocked, spec):
    install(clocked, spec)
    stand_at(0)
    ids = draw(clocked, 1500)
    stand_at(-9_000)
    ids += draw(clocked, 10)
    with clocked.transaction(force_rollback=True):
        draw(clocked, 10)
    ids += draw(clocked, 10)
    stand_at(5)
    ids += draw(clocked, 10)
    assert increasing(ids)
    assert one(clocked, "SELECT id_time(%s)", ids[-1]) == START + timedelta(microseconds=4900)


@pytest.mark.parametrize("spec", SPECS[1:])
def test_a_step_beyond_max_drift_starts_the_order_afresh(clocked, spec):
    install(clocked, spec)
    stand_at(0)
    draw(clocked, 1)
    stand_at(-60_000)
    ids = draw(clocked, 10)
    assert increasing(ids)
    assert one(clocked, "SELECT id_time(%s)", ids[-1]) == START.replace(minute=7, microsecond=0)


@pytest.mark.parametrize("junk", ["", "junk", "-5", "9" * 16, "9" * 19, "9" * 400, "9e9", "٩" * 16])
def test_junk_in_the_setting_changes_no_id(db, junk):
    install(db, "ulid")
    ids = draw(db, 5)
    assert one(db, "SELECT current_setting(%s)", SETTING).isdigit()
    one(db, "SELECT set_config(%s, %s, false)", SETTING, junk)
    ids += draw(db, 5)
    assert increasing(ids)
    assert one(db, "SELECT id_time(%s) <= clock_timestamp()", ids[-1])


@pytest.mark.parametrize(
    ("spec", "is_parallel"), [*((spec, False) for spec in SPECS), ("uuid7 order=none", True)]
)
def test_only_unordered_ids_are_made_by_parallel_workers(db, spec, is_parallel):
    install(db, spec)
    db.execute("""CREATE TABLE many AS SELECT generate_series(1, 2000);
        SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
        SET min_parallel_table_scan_size = 0""")
    query = "SELECT next_id() FROM many"
    assert ("Gather" in "".join(column(db, f"EXPLAIN {query}"))) == is_parallel
    assert increasing(column(db, query)) != is_parallel
