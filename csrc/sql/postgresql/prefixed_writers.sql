-- Each function that writes an id takes its prefix last, and may leave out the schema's only one.
CREATE OR REPLACE FUNCTION {{name min_for_time}}(t timestamptz) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN {{name sortid_lead}}() || {{writer min_for_time}}(t);

CREATE OR REPLACE FUNCTION {{name min_for_time}}(t timestamptz, prefix text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN {{name sortid_lead}}(prefix) || {{writer min_for_time}}(t);

CREATE OR REPLACE FUNCTION {{name max_for_time}}(t timestamptz) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN {{name sortid_lead}}() || {{writer max_for_time}}(t);

CREATE OR REPLACE FUNCTION {{name max_for_time}}(t timestamptz, prefix text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN {{name sortid_lead}}(prefix) || {{writer max_for_time}}(t);

--if backdates
CREATE OR REPLACE FUNCTION {{name id_at}}(t timestamptz) RETURNS text
LANGUAGE sql VOLATILE
RETURN {{name sortid_lead}}() || {{writer id_at}}(t);

CREATE OR REPLACE FUNCTION {{name id_at}}(t timestamptz, prefix text) RETURNS text
LANGUAGE sql VOLATILE
RETURN {{name sortid_lead}}(prefix) || {{writer id_at}}(t);

--end
--if generates
CREATE OR REPLACE FUNCTION {{name next_id}}() RETURNS text
LANGUAGE sql VOLATILE
RETURN {{name sortid_lead}}() || {{writer next_id}}();

CREATE OR REPLACE FUNCTION {{name next_id}}(prefix text) RETURNS text
LANGUAGE sql VOLATILE
RETURN {{name sortid_lead}}(prefix) || {{writer next_id}}();

--end
