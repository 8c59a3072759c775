CREATE TABLE sample AS
SELECT ulid.next_id() AS ulid, ksuid.next_id() AS ksuid FROM generate_series(1, 2000);

-- Nanoseconds a row for two expressions over `sample`, scan included: the best of rounds in turn.
CREATE FUNCTION race(our_call text, their_call text, OUT ours float8, OUT theirs float8)
LANGUAGE plpgsql AS $$
DECLARE
    calls constant text[] := ARRAY[our_call, their_call];
    best float8[];
    started timestamptz;
BEGIN
    FOR round IN 1..30 LOOP
        FOR side IN 1..2 LOOP
            started := clock_timestamp();
            EXECUTE format('SELECT count(%s) FROM sample', calls[side]);
            best[side] := least(best[side], date_part('epoch', clock_timestamp() - started));
        END LOOP;
    END LOOP;
    SELECT best[1] * 1e9 / count(*), best[2] * 1e9 / count(*) INTO ours, theirs FROM sample;
END
$$;

-- The least that SQL can do for a UUID of a time and strong random bits. It remembers nothing.
CREATE FUNCTION unordered_uuid() RETURNS uuid LANGUAGE sql VOLATILE
RETURN encode(int8send((date_part('epoch', clock_timestamp()) * 65536000)::bigint)
    || substr(uuid_send(gen_random_uuid()), 9), 'hex')::uuid;
