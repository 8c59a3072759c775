-- sortid sql: {{spec}}
-- For PostgreSQL 14 or later. One statement, which is safe to run again.
-- Column type: {{column}}
--if owns_number
--
-- {{own_number}} belongs to this schema of this database alone. The library's state files and
-- leases know nothing of it: a program, another schema or a restored copy that also uses it
-- will make the same ids.
--end
DO $script$
DECLARE
    readers_only constant pg_catalog.text := '{{format}}';
    wanted constant pg_catalog.text := '{{format}}{{generator}}';
    installed pg_catalog.text;
    taken pg_catalog.text;
--if timed
    is_upgrade boolean;
    older_functions pg_catalog.oid[];
    statement pg_catalog.text;
--end
    callers_path constant pg_catalog.text := pg_catalog.current_setting('search_path');
    callers_wait constant pg_catalog.text := pg_catalog.current_setting('lock_timeout');
BEGIN

-- A function whose body is a bare RETURN keeps the meaning that its names have now. The others
-- set search_path or, where that would slow every id, name the schema of all that they use.
SET LOCAL search_path = pg_catalog, pg_temp;
SET LOCAL lock_timeout = '10s';
PERFORM pg_advisory_xact_lock(x'736f7274'::int, 0);

-- CREATE SCHEMA IF NOT EXISTS would need a privilege even where there is nothing to create.
IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = {{schema_string}}) THEN
    CREATE SCHEMA {{schema}};
END IF;

IF to_regprocedure({{reference sortid_installed}} || '()') IS NOT NULL THEN
    installed := {{name sortid_installed}}();
END IF;
--if timed
-- Version 2 keeps all the objects of version 1, and adds to them.
is_upgrade := installed LIKE 'v1 %';
installed := regexp_replace(installed, '^v1 ', 'v2 ');
older_functions := ARRAY(SELECT oid FROM pg_proc
    WHERE pronamespace = to_regnamespace(quote_ident({{schema_string}})));
--end
IF installed NOT IN (readers_only, wanted) THEN
    RAISE EXCEPTION 'sortid: this schema is set up for other ids'
        USING ERRCODE = 'duplicate_object', HINT = 'Choose another schema with --schema.',
            DETAIL = format('It has "%s"; this script has "%s".', installed, wanted);
END IF;

SELECT proname INTO taken
FROM pg_proc JOIN pg_namespace ON pg_namespace.oid = pronamespace
WHERE nspname = {{schema_string}} AND CASE
--if generates
    WHEN proname = {{string next_id}} THEN installed IS DISTINCT FROM wanted
--end
--if timed
    WHEN proname IN ('id_time', 'min_for_time', 'max_for_time') THEN installed IS NULL
--end
--if backdates
    WHEN proname = 'id_at' THEN installed IS NULL OR is_upgrade
--end
--if converts
    WHEN proname IN ('id_encode', 'id_decode')
        THEN to_regprocedure({{reference sortid_shown}} || '()') IS NULL
--end
END;
IF FOUND THEN
    RAISE EXCEPTION 'sortid: this schema has a function % of its own', taken
        USING ERRCODE = 'duplicate_object',
            HINT = 'Rename that function, or choose another schema with --schema.';
END IF;

-- What is installed here. The first word is the version of the stored objects.
CREATE OR REPLACE FUNCTION {{name sortid_installed}}() RETURNS text
LANGUAGE sql STABLE AS $$ SELECT '{{format}}{{generator}}' $$;

