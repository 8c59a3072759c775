CREATE OR REPLACE FUNCTION {{side sortid_read}}(id {{type}}) RETURNS bit varying
LANGUAGE sql IMMUTABLE PARALLEL SAFE
--if text
--if prefixed
RETURN {{name sortid_parse_uuid}}(coalesce({{name sortid_body}}(id, {{body_width}}),
--if reads_bare_uuid
    CASE WHEN {{name sortid_accepts_any}}() THEN id END));
--else
    NULL));
--end
--else
RETURN {{name sortid_parse_uuid}}(id);
--end
--else
RETURN ('x' || encode(uuid_send(id), 'hex'))::bit(128);
--end

CREATE OR REPLACE FUNCTION {{side sortid_write}}(bits bit varying) RETURNS {{type}}
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN encode(substr(varbit_send(bits), 5), 'hex')::uuid::{{type}};

