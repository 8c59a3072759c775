CREATE OR REPLACE FUNCTION {{name id_time}}(id {{type}}) RETURNS timestamptz
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    bits bit varying := {{name sortid_read}}(id);
    tick bigint := substring(bits FROM {{time_place}} FOR {{time_bits}})::bigint;
    micros bigint;
BEGIN
    IF bits IS NULL OR (bits & X'{{constant_mask}}') <> X'{{lowest}}' OR tick > {{last_tick}} THEN
        RAISE EXCEPTION 'sortid: "%" is not a valid {{scheme}} id with form={{form}}',
            left(id::text, 100) USING ERRCODE = 'invalid_parameter_value';
    END IF;
    -- An interval is multiplied in floating point, which is exact only in two parts.
    micros := tick * {{tick}} + {{epoch}};
    RETURN (timestamp 'epoch' + micros / 3600000000 * interval '1 hour'
        + micros % 3600000000 * interval '1 microsecond') AT TIME ZONE 'UTC';
END
$$;

-- The id that has the tick of t and is otherwise `rest`.
CREATE OR REPLACE FUNCTION {{name sortid_place}}(t timestamptz, rest bit varying) RETURNS {{type}}
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    elapsed numeric := extract(epoch FROM t) * 1000000 - {{tick_origin}};
BEGIN
    IF elapsed < 0 OR elapsed >= ({{last_tick}}::numeric + 1) * {{tick}} THEN
        RAISE EXCEPTION 'sortid: % is outside the range of these ids', t
            USING ERRCODE = 'numeric_value_out_of_range', HINT = '{{range_hint}}';
    END IF;
    RETURN {{name sortid_write}}(overlay(
        rest PLACING (elapsed::bigint / {{tick}})::bit({{time_bits}}) FROM {{time_place}}));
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
CREATE OR REPLACE FUNCTION {{name min_for_time}}(t timestamptz) RETURNS {{type}}
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT {{name sortid_place}}(t, X'{{lowest}}') $$;

CREATE OR REPLACE FUNCTION {{name max_for_time}}(t timestamptz) RETURNS {{type}}
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT {{name sortid_place}}(t, X'{{highest}}') $$;

