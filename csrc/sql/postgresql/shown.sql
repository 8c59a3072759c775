-- The form that id_encode writes and id_decode reads.
IF to_regprocedure({{reference sortid_shown}} || '()') IS NULL THEN
    CREATE FUNCTION {{name sortid_shown}}() RETURNS text
    LANGUAGE sql STABLE RETURN '{{spelling}}';
ELSIF {{name sortid_shown}}() <> '{{spelling}}' THEN
    RAISE EXCEPTION 'sortid: this schema shows its ids in another form'
        USING ERRCODE = 'duplicate_object', HINT = 'Choose another schema with --schema.',
            DETAIL = format('It has "%s"; this script has "{{spelling}}".', {{name sortid_shown}}());
END IF;

