--if listed_prefix
-- The prefixes that scripts have installed here, each with its underscore.
DECLARE
    prefixes pg_catalog.text[] := '{}';
BEGIN
    IF to_regprocedure({{reference sortid_prefixes}} || '()') IS NOT NULL THEN
        -- A plan would keep the list that it saw first.
        EXECUTE format('SELECT %s()', {{reference sortid_prefixes}}) INTO prefixes;
    END IF;
    IF '{{lead}}' <> ALL (prefixes) THEN
        SELECT pg_describe_object(object.classid, object.objid, object.objsubid) INTO taken
        FROM pg_depend AS caller JOIN pg_depend AS object
            ON (object.refclassid, object.refobjid) = (caller.classid, caller.objid)
        WHERE caller.refclassid = 'pg_proc'::regclass
            AND caller.refobjid = to_regprocedure({{reference sortid_lead}} || '()');
        IF FOUND THEN
            RAISE EXCEPTION 'sortid: % needs this schema to have only one prefix', taken
                USING ERRCODE = 'dependent_objects_still_exist', HINT = format(
                    'Give its call %L as the last argument, or choose another schema with --schema.',
                    left(prefixes[1], -1));
        ELSIF cardinality(prefixes) = 1 THEN
            RAISE WARNING 'sortid: this schema now has two prefixes'
                USING HINT = 'A function that writes a prefix now needs it as its last argument.';
        END IF;
        EXECUTE format('CREATE OR REPLACE FUNCTION %s() RETURNS text[]
            LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN %L::text[]',
            {{reference sortid_prefixes}}, prefixes || '{{lead}}'::text);
    END IF;
END;

--end
CREATE OR REPLACE FUNCTION {{name sortid_is_lead}}(lead text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
--if listed_prefix
RETURN lead COLLATE "C" = ANY ({{name sortid_prefixes}}());
--else
RETURN lead COLLATE "C" ~ '^([a-z]([a-z_]*[a-z])?_)?$' AND length(lead) <= 64;
--end

-- What follows the prefix; NULL after a wrong one.
CREATE OR REPLACE FUNCTION {{name sortid_body}}(id text, width int) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN {{name sortid_is_lead}}(left(id, -width)) THEN right(id, width) END;

-- What comes before the digits.
CREATE OR REPLACE FUNCTION {{name sortid_lead}}(prefix text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    lead text := CASE WHEN length(prefix) = 0 THEN '' ELSE prefix || '_' END;
BEGIN
    IF NOT {{name sortid_is_lead}}(lead) THEN
        RAISE EXCEPTION 'sortid: "%" is not a prefix of this schema', left(prefix, 100)
            USING ERRCODE = 'invalid_parameter_value',
--if listed_prefix
                HINT = 'Run `sortid sql` for a spec with that prefix.';
--else
                HINT = 'A prefix has up to 63 of a-z and _, and starts and ends with a letter.';
--end
    END IF;
    RETURN lead;
END
$$;

CREATE OR REPLACE FUNCTION {{name sortid_lead}}() RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
--if listed_prefix
    IF cardinality({{name sortid_prefixes}}()) > 1 THEN
        RAISE EXCEPTION 'sortid: this schema has several prefixes; give one as the last argument'
            USING ERRCODE = 'ambiguous_function';
    END IF;
    RETURN ({{name sortid_prefixes}}())[1];
--else
    RETURN '';
--end
END
$$;

-- The id, unless it has another of the schema's prefixes.
CREATE OR REPLACE FUNCTION {{name sortid_expect}}(id text, width int, lead text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF {{name sortid_body}}(id, width) IS NOT NULL AND left(id, -width) COLLATE "C" <> lead THEN
        RAISE EXCEPTION 'sortid: "%" has the wrong prefix; expected "%"', id, lead
            USING ERRCODE = 'invalid_parameter_value';
    END IF;
    RETURN id;
END
$$;

