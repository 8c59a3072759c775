CREATE OR REPLACE FUNCTION {{side sortid_reject}}(id text) RETURNS void
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
--if listed_prefix
    RAISE EXCEPTION 'sortid: "%" is not a valid {{scheme}} id; expected "%" and then {{width}} characters',
        left(id, 100), array_to_string({{name sortid_prefixes}}(), '" or "')
--else
    RAISE EXCEPTION 'sortid: "%" is not a valid {{scheme}} id with form={{form}}', left(id, 100)
--end
        USING ERRCODE = 'invalid_parameter_value';
END
$$;

