--if timed
-- Where functions are not for everyone, those who could call the old ones need the new helpers.
FOR statement IN
    SELECT format('GRANT EXECUTE ON FUNCTION %s TO %s', added.oid::regprocedure,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
    FROM pg_proc AS older, aclexplode(coalesce(older.proacl, acldefault('f', older.proowner))),
        pg_proc AS added
    WHERE older.oid = ANY (older_functions) AND older.proname = 'sortid_write'
        AND added.pronamespace = older.pronamespace AND added.oid <> ALL (older_functions)
        AND starts_with(added.proname, 'sortid_') AND added.proacl IS NOT NULL
LOOP
    EXECUTE statement;
END LOOP;

--end
PERFORM set_config('lock_timeout', callers_wait, true);
PERFORM set_config('search_path', callers_path, true);
END
$script$;
