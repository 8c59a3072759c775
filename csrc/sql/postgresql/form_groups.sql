-- Each character holds {{digit_bits}} bits. NULL for what is not an id.
CREATE OR REPLACE FUNCTION {{name sortid_read}}(id text) RETURNS bit varying
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    digits text COLLATE "C" := translate(id COLLATE "C", '{{aliases}}', '{{meanings}}');
    padded bit varying := B'';
    bits bit varying;
BEGIN
    IF length(digits) <> {{width}} OR ltrim(digits, '{{alphabet}}') <> '' THEN
        RETURN NULL;
    END IF;
    FOR place IN 1..{{width}} LOOP
        padded := padded
            || (strpos('{{alphabet}}', substr(digits, place, 1)) - 1)::bit({{digit_bits}});
    END LOOP;
    bits := substring(padded FROM length(B'{{padding_above}}') + 1 FOR {{bits}});
    RETURN CASE WHEN padded = B'{{padding_above}}' || bits || B'{{padding_below}}' THEN bits END;
END
$$;

CREATE OR REPLACE FUNCTION {{name sortid_write}}(bits bit varying) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    padded bit varying := B'{{padding_above}}' || bits || B'{{padding_below}}';
    digits text := '';
BEGIN
    FOR place IN 1..length(padded) BY {{digit_bits}} LOOP
        digits := digits
            || substr('{{alphabet}}', substring(padded FROM place FOR {{digit_bits}})::int + 1, 1);
    END LOOP;
    RETURN digits;
END
$$;

