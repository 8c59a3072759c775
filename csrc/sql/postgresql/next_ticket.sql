CREATE OR REPLACE FUNCTION {{name next_id}}() RETURNS bigint
LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET lock_timeout = '10s' AS $$
BEGIN
    -- No clock protects a ticket, so its transaction must reach the disk and any synchronous standby.
    IF current_setting('synchronous_commit') IN ('off', 'local') THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    PERFORM setval({{reference sortid_flush}}, 1);
    RETURN nextval({{reference sortid_state}});
END
$$;

