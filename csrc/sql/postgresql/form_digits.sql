CREATE OR REPLACE FUNCTION {{side sortid_digits}}(id text) RETURNS bytea
LANGUAGE sql STABLE PARALLEL SAFE
--if prefixed
RETURN convert_to({{name sortid_body}}(id, {{width}}), 'SQL_ASCII');
--else
--if unpadded
RETURN CASE WHEN length(id) = 1 OR (length(id) BETWEEN 2 AND {{width}} AND ascii(id) <> {{zero}})
    THEN convert_to(lpad(id, {{width}}, chr({{zero}})), 'SQL_ASCII') END;
--else
RETURN convert_to(id, 'SQL_ASCII');
--end
--end

-- The value of each ASCII character as a digit.
CREATE OR REPLACE FUNCTION {{side sortid_worth}}() RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN decode('{{worth}}', 'hex');

CREATE OR REPLACE FUNCTION {{side sortid_are_digits}}(digits bytea) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN length(digits) = {{width}}
        AND ltrim(digits, decode('{{readable}}', 'hex')) = ''
--if padded_below
    THEN get_byte({{side sortid_worth}}(), get_byte(digits, {{width}} - 1)) % (1 << {{below}}) = 0
--else
    THEN true
--end
    ELSE false END;

-- NULL for what is not an id. A loop would cost ten times as much as a line for each digit.
-- Operators that name their schema all bind alike, so these sums run from left to right.
CREATE OR REPLACE FUNCTION {{side sortid_read}}(id text) RETURNS bit varying
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    digits pg_catalog.bytea := {{side sortid_digits}}(id);
--if groups
    padded bit varying;
--end
BEGIN
    IF NOT {{side sortid_are_digits}}(digits) THEN
--if reads_bare_uuid
        RETURN CASE WHEN {{name sortid_accepts_any}}() THEN {{name sortid_parse_uuid}}(id) END;
--else
        RETURN NULL;
--end
    END IF;
--if groups
    padded := {{digits read}};
    RETURN CASE WHEN substring(padded FROM 1 FOR {{above}})::int {{=}} 0
        THEN substring(padded FROM {{above}} {{+}} 1 FOR {{bits}}) END;
--else
    RETURN {{name sortid_bits}}({{digits read}});
--end
END
$$;

CREATE OR REPLACE FUNCTION {{side sortid_write}}(bits bit varying) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    alphabet pg_catalog.bytea := pg_catalog.decode('{{alphabet}}', 'hex');
--if groups
    padded bit varying := B'{{zeros_above}}' {{||}} bits {{||}} B'{{zeros_below}}';
--else
    number numeric := {{name sortid_number}}(bits);
--end
{{digits parts}}
    digits pg_catalog.text := pg_catalog.encode({{digits write}}, 'escape');
BEGIN
--if unpadded
    RETURN pg_catalog.ltrim(pg_catalog.left(digits, -1), pg_catalog.chr({{zero}}))
        {{||}} pg_catalog.right(digits, 1);
--else
    RETURN digits;
--end
END
$$;

