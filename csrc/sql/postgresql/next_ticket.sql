CREATE OR REPLACE FUNCTION {{name next_id}}() RETURNS bigint
LANGUAGE plpgsql VOLATILE AS $$
BEGIN
    PERFORM setval({{reference sortid_flush}}, 1);
    RETURN nextval({{reference sortid_state}});
END
$$;

