CREATE OR REPLACE FUNCTION {{side sortid_read}}(id numeric) RETURNS bit varying
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN {{name sortid_bits}}(id);

CREATE OR REPLACE FUNCTION {{side sortid_write}}(bits bit varying) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN {{name sortid_number}}(bits);

