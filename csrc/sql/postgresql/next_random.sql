-- Weaker order than the library's: the ids of one tick come in random order, and ids follow the
-- clock when it steps back.
CREATE OR REPLACE FUNCTION {{name next_id}}() RETURNS {{type}}
LANGUAGE plpgsql VOLATILE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- The hash spreads out the fixed bits of PostgreSQL's only built-in strong randomness.
    noise bytea := sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));
BEGIN
    RETURN {{name sortid_place}}(clock_timestamp(),
        (('x' || encode(noise, 'hex'))::bit({{bits}}) & X'{{highest}}') | X'{{lowest}}');
END
$$;

