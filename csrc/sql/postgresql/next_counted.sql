-- sortid_state holds a tick, and in its low {{count_bits}} bits a count, of which only values below {{count_limit}}
-- make ids. The rest is slack, so that nextval never carries into the tick. Only sortid_advance
-- changes the tick, under a lock, so its setval cannot hand out again what nextval just did.

-- Microseconds since the first tick began.
CREATE OR REPLACE FUNCTION {{name sortid_clock}}() RETURNS bigint
LANGUAGE sql VOLATILE
RETURN (date_part('epoch', clock_timestamp()) * 1000000)::bigint - {{tick_origin}};

--if random
CREATE OR REPLACE FUNCTION {{name sortid_random}}() RETURNS bigint
LANGUAGE sql VOLATILE
RETURN ('x' || encode(uuid_send(gen_random_uuid()), 'hex'))::bit(48)::bigint;

--end
-- A state that nobody has had, when the stored tick is full or is not the clock's.
CREATE OR REPLACE FUNCTION {{name sortid_advance}}() RETURNS bigint
LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET lock_timeout = {{lock_wait}} AS $$
DECLARE
    state bigint;
    stored bigint;
    used bigint;
    elapsed bigint;
    tick bigint;
    waited boolean := false;
    ignored boolean; -- assigning to this is much cheaper than PERFORM
BEGIN
    -- Leaving this block by an error frees the lock, so it is not held until the commit, and
    -- unlike a session's lock it cannot outlive a cancelled statement. Sequences never roll back.
    BEGIN
        ignored := pg_advisory_xact_lock(
            x'736f7274'::int, {{reference sortid_state}}::regclass::int) IS NULL;
        state := nextval({{reference sortid_state}});
        stored := state >> {{count_bits}};
        used := state & {{count_mask}};
        IF used > {{count_mask}} / 2 THEN
            -- Refused calls count too: win the slack back.
            PERFORM setval({{reference sortid_state}}, (stored << {{count_bits}}) | {{count_limit}});
        END IF;

        LOOP
            elapsed := {{name sortid_clock}}();
            tick := elapsed / {{tick}};
            EXIT WHEN tick > stored OR elapsed < 0;
--if random
            EXIT WHEN stored - tick > {{drift_ticks}};
--else
            IF stored - tick > {{drift_ticks}} THEN
                RAISE EXCEPTION 'sortid: the clock is % behind the last id, more than max_drift',
                    (stored - tick) * {{tick}} * interval '1 microsecond'
                    USING ERRCODE = 'object_not_in_prerequisite_state',
                        HINT = 'Ids resume when the clock catches up.';
            END IF;
--end
            IF used < {{count_limit}} THEN
                RAISE SQLSTATE 'SRT00';
            ELSIF waited THEN
                tick := stored + 1;
                EXIT;
            ELSIF tick < stored THEN
                -- The clock stepped back. One tick on for each tick slept never widens the lead.
                PERFORM pg_sleep({{tick}} / 1000000.0);
                waited := true;
            ELSE
                -- pg_sleep rounds up to whole milliseconds, so spin through the last one.
                PERFORM pg_sleep(({{tick}} - elapsed % {{tick}} - 1) / 1000 / 1000.0);
            END IF;
        END LOOP;

        IF elapsed < 0 OR tick > least({{last_tick}}, 9223372036854775807 >> {{count_bits}}) THEN
            RAISE EXCEPTION 'sortid: % is outside the range of these ids', clock_timestamp()
                USING ERRCODE = 'numeric_value_out_of_range', HINT = '{{range_hint}}';
        END IF;
--if random
        state := setval({{reference sortid_state}},
            (tick << {{count_bits}}) | ({{name sortid_random}}() % {{count_limit}}));
--else
        state := setval({{reference sortid_state}}, tick << {{count_bits}});
--end
        RAISE SQLSTATE 'SRT00';
    EXCEPTION WHEN SQLSTATE 'SRT00' THEN
        RETURN state;
    END;
END
$$;

--if random
-- Weaker order than the library's: these ids increase and do not repeat among themselves, but
-- within a tick they are in no order with ids made elsewhere, and may meet one by chance. A clock
-- step beyond max_drift starts the order afresh. The count starts at random in each tick, and
-- {{sequence_shift}} fresh random bits lie below it.
--end
-- Setting search_path would slow every id, so this function names the schema of all that it uses.
CREATE OR REPLACE FUNCTION {{name next_id}}() RETURNS {{type}}
LANGUAGE plpgsql VOLATILE AS $$
DECLARE
    state bigint := pg_catalog.nextval({{reference sortid_state}});
    ignored bigint;
BEGIN
    IF (state OPERATOR(pg_catalog.&) {{count_mask}}) OPERATOR(pg_catalog.>=) {{count_limit}}
        OR (state OPERATOR(pg_catalog.>>) {{count_bits}})
            OPERATOR(pg_catalog.<>) ({{name sortid_clock}}() OPERATOR(pg_catalog./) {{tick}}) THEN
        state := {{name sortid_advance}}();
    END IF;
    IF pg_catalog.pg_current_xact_id_if_assigned() IS NULL THEN
        ignored := pg_catalog.setval({{reference sortid_flush}}, 1);
    END IF;
--if bigint
    RETURN {{flip}} OPERATOR(pg_catalog.#) (
--else
    RETURN {{name sortid_write}}((
--end
        ((state OPERATOR(pg_catalog.>>) {{count_bits}}) OPERATOR(pg_catalog.<<) {{time_shift}})
        OPERATOR(pg_catalog.|)
        ((state OPERATOR(pg_catalog.&) {{count_mask}}) OPERATOR(pg_catalog.<<) {{sequence_shift}})
        OPERATOR(pg_catalog.|)
--if random
        ({{name sortid_random}}() OPERATOR(pg_catalog.%) (1 OPERATOR(pg_catalog.<<) {{sequence_shift}}))
--else
        {{node_bits}}
--end
--if bigint
    );
--else
    )::bit(64));
--end
END
$$;

