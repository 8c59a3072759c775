CREATE OR REPLACE FUNCTION {{name sortid_read}}(id bigint) RETURNS bit varying
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT (id # {{flip}})::bit(64) $$;

CREATE OR REPLACE FUNCTION {{name sortid_write}}(bits bit varying) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT bits::bit(64)::bigint # {{flip}} $$;

