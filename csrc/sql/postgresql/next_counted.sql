-- sortid_state holds a tick, and in its low {{count_bits}} bits a count, of which only values below {{count_limit}}
-- make ids. The rest is slack, so that nextval never carries into the tick. Only sortid_advance
-- changes the tick, under a lock, so its setval cannot hand out again what nextval just did.

-- Ticks go in periods of 2^{{period_bits}}. A session waits for the disk only for its first id of a period, so
-- after a crash the rest of the stored period may have been used. A crash or a failover empties
-- an unlogged sequence, which is how it is noticed. PostgreSQL 14 has none, and always waits.
IF to_regclass({{reference sortid_running}}) IS NULL THEN
    EXECUTE format('CREATE %s SEQUENCE %s',
        CASE WHEN current_setting('server_version_num')::int >= 150000 THEN 'UNLOGGED' END,
        {{reference sortid_running}});
    IF is_upgrade OR installed IS DISTINCT FROM wanted THEN
        PERFORM setval({{reference sortid_running}}, 1);
    END IF;
END IF;
GRANT SELECT ON SEQUENCE {{name sortid_running}} TO PUBLIC;

-- Runs with its owner's rights, so that no other role needs the right to hide a crash.
CREATE OR REPLACE FUNCTION {{name sortid_recover}}() RETURNS void
LANGUAGE plpgsql VOLATILE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET lock_timeout = {{lock_wait}} AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(x'736f7274'::int, {{reference sortid_state}}::regclass::int);
    IF pg_sequence_last_value({{reference sortid_running}}) IS NULL THEN
        PERFORM setval({{reference sortid_state}},
            ((nextval({{reference sortid_state}}) >> {{period_shift}}) + 1) << {{period_shift}}, false);
        PERFORM setval({{reference sortid_running}}, 1);
    END IF;
    RAISE SQLSTATE 'SRT00'; -- frees the lock, as in sortid_advance
EXCEPTION WHEN SQLSTATE 'SRT00' THEN
END
$$;

-- Makes the commit wait for the disk. The setting outlives the transaction only if that commits.
CREATE OR REPLACE FUNCTION {{name sortid_save}}(period text) RETURNS void
LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM setval({{reference sortid_flush}}, 1);
    PERFORM set_config('sortid.saved', period, false) FROM pg_class
    WHERE oid = {{reference sortid_running}}::regclass AND relpersistence = 'u';
END
$$;

-- Microseconds since the first tick began.
CREATE OR REPLACE FUNCTION {{name sortid_clock}}() RETURNS bigint
LANGUAGE sql VOLATILE
RETURN (date_part('epoch', clock_timestamp()) * 1000000)::bigint - {{tick_origin}};

--if random
CREATE OR REPLACE FUNCTION {{name sortid_random}}() RETURNS bigint
LANGUAGE sql VOLATILE
RETURN ('x' || encode(uuid_send(gen_random_uuid()), 'hex'))::bit(48)::bigint;

--end
-- A state that nobody has had, when the stored tick is full or is not the clock's. Other sessions
-- may fill the new tick first.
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
            PERFORM {{name sortid_out_of_range}}(clock_timestamp());
        END IF;
--if random
        state := setval({{reference sortid_state}},
            (tick << {{count_bits}}) | ({{name sortid_random}}() % {{count_limit}}), false);
--else
        state := setval({{reference sortid_state}}, tick << {{count_bits}}, false);
--end
        -- The first nextval after a setval writes to the log. This transaction has written already.
        state := nextval({{reference sortid_state}});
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
CREATE OR REPLACE FUNCTION {{writer next_id}}() RETURNS {{type}}
LANGUAGE plpgsql VOLATILE AS $$
DECLARE
    state bigint;
    period pg_catalog.text;
BEGIN
    IF pg_catalog.pg_sequence_last_value({{reference sortid_running}}) IS NULL THEN
        PERFORM {{name sortid_recover}}();
    END IF;
    state := pg_catalog.nextval({{reference sortid_state}});
    IF (state {{&}} {{count_mask}}) {{>=}} {{count_limit}}
        OR (state {{>>}} {{count_bits}})
            {{<>}} ({{name sortid_clock}}() {{/}} {{tick}}) THEN
        LOOP
            state := {{name sortid_advance}}();
            EXIT WHEN (state {{&}} {{count_mask}}) {{<}} {{count_limit}};
        END LOOP;
    END IF;
    IF pg_catalog.pg_current_xact_id_if_assigned() IS NULL THEN
        period := pg_catalog.concat(
            {{reference sortid_state}}::pg_catalog.regclass::pg_catalog.oid,
            pg_catalog.current_setting('synchronous_commit'), state {{>>}} {{period_shift}});
        IF (period {{=}} pg_catalog.current_setting('sortid.saved', true)) IS NOT TRUE THEN
            PERFORM {{name sortid_save}}(period);
        END IF;
    END IF;
--if bigint
    RETURN {{flip}} {{#}} (
--else
    RETURN {{name sortid_write}}((
--end
        ((state {{>>}} {{count_bits}}) {{<<}} {{time_shift}})
        {{|}}
        ((state {{&}} {{count_mask}}) {{<<}} {{sequence_shift}})
        {{|}}
--if random
        ({{name sortid_random}}() {{%}} (1 {{<<}} {{sequence_shift}}))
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

