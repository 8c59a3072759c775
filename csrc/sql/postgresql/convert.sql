CREATE OR REPLACE FUNCTION {{side sortid_convert}}(id {{type}}) RETURNS {{other_type}}
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    bits bit varying := {{side sortid_read}}(id);
BEGIN
    IF bits IS NULL
--if checks_constants
        OR (bits {{&}} X'{{constant_mask}}') {{<>}} X'{{lowest}}'
--if versioned
            AND NOT {{name sortid_accepts_any}}()
--end
--end
    THEN
        PERFORM {{side sortid_reject}}(id::pg_catalog.text);
--if other_unsigned
    ELSIF pg_catalog.get_bit(bits, 0) {{=}} 1 THEN
        RAISE EXCEPTION 'sortid: the id % does not fit a bigint', id
            USING ERRCODE = 'numeric_value_out_of_range', HINT = 'It fits with form=shifted.';
--end
    END IF;
    RETURN {{other sortid_write}}(bits);
END
$$;

--if other_prefixed
--if prefixed
CREATE OR REPLACE FUNCTION {{name sortid_lead_of}}(id text, width int) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF {{name sortid_body}}(id, width) IS NOT NULL THEN
        RETURN left(id, -width);
    END IF;
    PERFORM {{side sortid_convert}}(id); -- raises, unless it is a bare UUID
    RETURN {{name sortid_lead}}();
END
$$;

--end
--end
CREATE OR REPLACE FUNCTION {{converter}}(id {{type}}) RETURNS {{other_type}}
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN
--if other_prefixed
--if prefixed
    {{name sortid_lead_of}}(id, {{body_width}}) ||
--else
    {{name sortid_lead}}() ||
--end
--end
    {{side sortid_convert}}(id);

--if has_prefixes
CREATE OR REPLACE FUNCTION {{converter}}(id {{type}}, prefix text) RETURNS {{other_type}}
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN
--if other_prefixed
    {{name sortid_lead}}(prefix) ||
--end
--if prefixed
    {{side sortid_convert}}({{name sortid_expect}}(id, {{body_width}}, {{name sortid_lead}}(prefix)));
--else
    {{side sortid_convert}}(id);
--end

--end
