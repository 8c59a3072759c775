-- An interval is multiplied in floating point, so beyond 2^53 it is exact only in two parts.
CREATE OR REPLACE FUNCTION {{name sortid_moment}}(micros bigint) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN timestamptz 'epoch' + CASE WHEN abs(micros) <= 9007199254740992
    THEN micros * interval '1 microsecond'
    ELSE micros / 3600000000 * interval '1 hour' + micros % 3600000000 * interval '1 microsecond'
END;

CREATE OR REPLACE FUNCTION {{name id_time}}(id {{type}}) RETURNS timestamptz
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
--if digits_give_time
    digits pg_catalog.bytea := {{side sortid_digits}}(id);
    tick bigint := CASE WHEN {{side sortid_are_digits}}(digits) THEN
--if groups
        {{digits time}} {{>>}} {{time_spare}}
--else
        pg_catalog.div({{digits read}},
            pg_catalog.trunc(2::numeric {{^}} {{time_shift}}::numeric))::bigint
--end
    END;
--else
    bits bit varying := {{side sortid_read}}(id);
    tick bigint := CASE WHEN (bits {{&}} X'{{constant_mask}}') {{=}} X'{{lowest}}'
        THEN substring(bits FROM {{time_place}} FOR {{time_bits}})::bigint END;
--end
BEGIN
--if last_counter
    -- The earliest ids are plain counters.
    IF bits {{<=}} X'{{last_counter}}' THEN
        RETURN NULL;
    END IF;
--end
    IF tick {{<=}} {{last_tick}} THEN
        RETURN {{name sortid_moment}}(tick {{*}} {{tick}} {{+}} {{epoch}});
--if versioned
    ELSIF tick IS NULL AND bits IS NOT NULL AND {{name sortid_accepts_any}}() THEN
        RETURN NULL;
--if holds_any_uuid
    ELSIF bits IS NOT NULL THEN
        RAISE EXCEPTION 'sortid: "%" holds no UUID of version 7', id
            USING ERRCODE = 'invalid_parameter_value', HINT = 'With accept=any its time is null.';
--end
--end
    END IF;
    PERFORM {{side sortid_reject}}(id::pg_catalog.text);
END
$$;

CREATE OR REPLACE FUNCTION {{name sortid_out_of_range}}(t timestamptz) RETURNS void
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RAISE EXCEPTION 'sortid: % is outside the range of these ids', t
        USING ERRCODE = 'numeric_value_out_of_range', HINT = '{{range_hint}}';
END
$$;

-- The id that has the tick of t and is otherwise `rest`.
CREATE OR REPLACE FUNCTION {{name sortid_place}}(t timestamptz, rest bit varying) RETURNS {{type}}
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    elapsed numeric := extract(epoch FROM t) {{*}} 1000000 {{-}} {{tick_origin}};
BEGIN
    IF elapsed {{<}} 0
        OR elapsed {{>=}} ({{last_tick}}::numeric {{+}} 1 {{*}} {{tick}}) THEN
        PERFORM {{name sortid_out_of_range}}(t);
    END IF;
    RETURN {{side sortid_write}}(overlay(rest
        PLACING (elapsed::bigint {{/}} {{tick}})::bit({{time_bits}}) FROM {{time_place}}));
END
$$;

-- The lowest and the highest id of the tick that holds t. For the rows of a period:
--     WHERE id >= min_for_time(first) AND id < min_for_time(after_last)
--if unpadded
-- Text without padding sorts only among ids of one length, so that holds only for a table whose
-- ids are all as long as both bounds.
--end
--if wraps
-- Signed ids turn negative at {{sign_change}}, so that holds only for a period that lies on
-- one side of it. form=shifted keeps the order.
--end
CREATE OR REPLACE FUNCTION {{writer min_for_time}}(t timestamptz) RETURNS {{type}}
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT {{name sortid_place}}(t, X'{{lowest}}') $$;

CREATE OR REPLACE FUNCTION {{writer max_for_time}}(t timestamptz) RETURNS {{type}}
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT {{name sortid_place}}(t, X'{{highest}}') $$;

