-- NULL for what is not an id.
CREATE OR REPLACE FUNCTION {{name sortid_read}}(id {{type}}) RETURNS bit varying
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
--if text
    digits text COLLATE "C" := translate(id COLLATE "C", '{{aliases}}', '{{meanings}}');
--end
    number numeric := 0;
    bits bit varying := B'';
BEGIN
--if text
--if unpadded
    IF length(digits) NOT BETWEEN 1 AND {{bits}} OR digits LIKE '0_%'
--else
    IF length(digits) <> {{width}}
--end
        OR ltrim(digits, '{{alphabet}}') <> '' THEN
        RETURN NULL;
    END IF;
    FOR place IN 1..length(digits) LOOP
        number := number * {{base}} + (strpos('{{alphabet}}', substr(digits, place, 1)) - 1);
    END LOOP;
--else
    number := id;
--end
    IF number < 0 OR number >= 2::numeric ^ {{bits}} OR number <> trunc(number) THEN
        RETURN NULL;
    END IF;
    WHILE length(bits) < {{bits}} LOOP
        bits := mod(number, 4294967296)::bigint::bit(32) || bits;
        number := div(number, 4294967296);
    END LOOP;
    RETURN substring(bits FROM length(bits) - {{bits}} + 1);
END
$$;

CREATE OR REPLACE FUNCTION {{name sortid_write}}(bits bit varying) RETURNS {{type}}
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    padded bit varying := 0::bit(32) || bits;
    number numeric := 0;
--if text
    digits text := '';
--end
BEGIN
    FOR place IN {{bits}} % 32 + 1..{{bits}} + 1 BY 32 LOOP
        number := number * 4294967296 + substring(padded FROM place FOR 32)::bigint;
    END LOOP;
--if text
    WHILE number > 0 OR length(digits) < greatest({{width}}, 1) LOOP
        digits := substr('{{alphabet}}', mod(number, {{base}})::int + 1, 1) || digits;
        number := div(number, {{base}});
    END LOOP;
    RETURN digits;
--else
    RETURN number;
--end
END
$$;

