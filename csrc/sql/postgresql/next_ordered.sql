-- The microsecond to use when the clock has not passed the setting, which anyone may have changed.
CREATE OR REPLACE FUNCTION {{name sortid_after}}(clock bigint, setting text) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN setting COLLATE "C" !~ '^[0-9]+$' OR length(setting) > 18 THEN clock
    WHEN setting::bigint - clock BETWEEN 0 AND {{drift}} THEN setting::bigint + 1
    ELSE clock END;

-- Weaker order than the library's: these ids increase within a connection, but not across two.
-- The {{fraction_bits}} bits after the tick hold the microsecond, so the clock alone keeps the order while it runs
-- forward. A setting of the session remembers the last one, for when the clock steps back.
CREATE OR REPLACE FUNCTION {{writer next_id}}() RETURNS {{type}}
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE AS $$
DECLARE
    micros bigint := (pg_catalog.date_part('epoch', pg_catalog.clock_timestamp())
        {{*}} 1000000)::bigint {{-}} {{tick_origin}};
    setting pg_catalog.text COLLATE pg_catalog."C" :=
        pg_catalog.current_setting('sortid.last_{{order_key}}', true);
BEGIN
    -- Comparing text is quick, and no text makes it fail.
    IF pg_catalog.set_config('sortid.last_{{order_key}}', micros::pg_catalog.text, false)
        {{<=}} setting THEN
        micros := {{name sortid_after}}(micros, setting);
        setting := pg_catalog.set_config('sortid.last_{{order_key}}', micros::pg_catalog.text, false);
    END IF;
    IF micros {{<}} 0 OR micros {{/}} {{tick}} {{>}} {{last_tick}} THEN
        PERFORM {{name sortid_out_of_range}}(pg_catalog.clock_timestamp());
    END IF;
--if plain_uuid7
    -- The second half of a random UUID has the variant, and 62 random bits.
    RETURN pg_catalog.encode(pg_catalog.int8send(micros {{/}} 1000 {{<<}} 16
            {{|}} x'7000'::int {{|}} (micros {{%}} 1000 {{<<}} 12 {{/}} 1000))
        {{||}} pg_catalog.substr(pg_catalog.uuid_send(pg_catalog.gen_random_uuid()), 9),
        'hex')::pg_catalog.uuid;
--else
    RETURN {{side sortid_write}}(overlay(overlay({{name sortid_noise}}()
        PLACING (micros {{/}} {{tick}})::bit({{time_bits}}) FROM {{time_place}})
        PLACING (micros {{%}} {{tick}} {{<<}} {{fraction_bits}} {{/}} {{tick}})::bit({{fraction_bits}})
        FROM {{fraction_place}}));
--end
END
$$;

--if may_be_builtin
-- PostgreSQL 18 makes the same ids, and remembers the last one itself.
IF to_regprocedure('pg_catalog.uuidv7()') IS NOT NULL THEN
    CREATE OR REPLACE FUNCTION {{writer next_id}}() RETURNS uuid
    LANGUAGE sql VOLATILE PARALLEL UNSAFE
    RETURN uuidv7();
END IF;

--end
