-- NULL for what is not an id.
CREATE OR REPLACE FUNCTION {{side sortid_read}}(id bytea) RETURNS bit varying
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN bit_length(id) = {{bits}} THEN ('x' || encode(id, 'hex'))::bit({{bits}}) END;

CREATE OR REPLACE FUNCTION {{side sortid_write}}(bits bit varying) RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN substr(varbit_send(bits), 5);

