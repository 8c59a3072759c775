-- With order=none, the ids of one tick come in random order.
CREATE OR REPLACE FUNCTION {{writer next_id}}() RETURNS {{type}}
LANGUAGE sql VOLATILE PARALLEL SAFE
RETURN {{writer id_at}}(clock_timestamp());

