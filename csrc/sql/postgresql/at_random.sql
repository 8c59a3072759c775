-- An id of the first tick. gen_random_uuid() is PostgreSQL's only built-in strong randomness; its
-- three bytes that hold fixed bits are cut out.
CREATE OR REPLACE FUNCTION {{name sortid_noise}}() RETURNS bit varying
LANGUAGE sql VOLATILE PARALLEL SAFE
RETURN (('x{{noise_padding}}'
--if double_noise
    || encode(overlay(uuid_send(gen_random_uuid()) PLACING '' FROM 7 FOR 3), 'hex')
--end
    || encode(overlay(uuid_send(gen_random_uuid()) PLACING '' FROM 7 FOR 3), 'hex')
    )::bit({{bits}}) & X'{{highest}}') | X'{{lowest}}';

CREATE OR REPLACE FUNCTION {{writer id_at}}(t timestamptz) RETURNS {{type}}
LANGUAGE sql VOLATILE PARALLEL SAFE
RETURN {{name sortid_place}}(t, {{name sortid_noise}}());

