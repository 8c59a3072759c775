CREATE OR REPLACE FUNCTION {{side sortid_read}}(id bigint) RETURNS bit varying
LANGUAGE sql IMMUTABLE PARALLEL SAFE
--if unsigned
RETURN CASE WHEN id >= 0 THEN id::bit(64) END;
--else
RETURN (id # {{flip}})::bit(64);
--end

CREATE OR REPLACE FUNCTION {{side sortid_write}}(bits bit varying) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN bits::bit(64)::bigint # {{flip}};

