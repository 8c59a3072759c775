-- NULL for a number that does not fit.
CREATE OR REPLACE FUNCTION {{name sortid_bits}}(number numeric) RETURNS bit varying
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    bits bit varying := B'';
BEGIN
    IF number {{<>}} pg_catalog.abs(pg_catalog.trunc(number))
        OR number {{>=}} (2::numeric {{^}} {{bits}}::numeric) THEN
        RETURN NULL;
    END IF;
    FOR place IN 1..{{bits}} BY 56 LOOP
        bits := pg_catalog.mod(number, 72057594037927936)::bigint::bit(56) {{||}} bits;
        number := pg_catalog.div(number, 72057594037927936);
    END LOOP;
    RETURN substring(bits FROM pg_catalog.length(bits) {{-}} {{bits}} {{+}} 1);
END
$$;

CREATE OR REPLACE FUNCTION {{name sortid_number}}(bits bit varying) RETURNS numeric
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    number numeric := substring(bits FROM 1 FOR {{bits}} {{%}} 56)::bigint;
BEGIN
    FOR place IN {{bits}} {{%}} 56 {{+}} 1..{{bits}} BY 56 LOOP
        number := number {{*}} 72057594037927936
            {{+}} substring(bits FROM place FOR 56)::bigint;
    END LOOP;
    RETURN number;
END
$$;

