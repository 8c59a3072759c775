-- NULL for what is not a UUID.
CREATE OR REPLACE FUNCTION {{name sortid_parse_uuid}}(id text) RETURNS bit varying
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    id := regexp_replace(lower(id COLLATE "C"), '^(?:urn:uuid:(.{36})|[{](.{36})[}])$', E'\\1\\2');
    IF id COLLATE "C" !~ '^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32})$' THEN
        RETURN NULL;
    END IF;
    RETURN ('x' || encode(uuid_send(id::uuid), 'hex'))::bit(128);
END
$$;

