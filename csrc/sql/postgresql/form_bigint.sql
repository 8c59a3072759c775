CREATE OR REPLACE FUNCTION {{name sortid_read}}(id bigint) RETURNS bit varying
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (id # {{flip}})::bit(64);

CREATE OR REPLACE FUNCTION {{name sortid_write}}(bits bit varying) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN bits::bit(64)::bigint # {{flip}};

