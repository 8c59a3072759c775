-- So few random bits would collide among the rows of one tick. An odd multiple of a count takes
-- every value once before it repeats. A role that calls id_at needs USAGE on this sequence.
IF to_regclass({{reference sortid_given}}) IS NULL THEN
    CREATE SEQUENCE {{name sortid_given}} MINVALUE 0 MAXVALUE {{given_last}} CYCLE;
    PERFORM setval({{reference sortid_given}},
        ('x' || encode(uuid_send(gen_random_uuid()), 'hex'))::bit(48)::bigint & {{given_last}});
END IF;

CREATE OR REPLACE FUNCTION {{writer id_at}}(t timestamptz) RETURNS {{type}}
LANGUAGE sql VOLATILE
RETURN {{name sortid_place}}(t,
    (nextval({{reference sortid_given}}) * 1296769 & {{given_last}})::bit(64));

