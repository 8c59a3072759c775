-- A role that makes ids needs USAGE and UPDATE on both sequences. Never give sortid_state a CACHE.
IF installed IS DISTINCT FROM wanted THEN
    CREATE SEQUENCE {{name sortid_state}} MINVALUE 0 START {{start}} INCREMENT {{step}};
    -- nextval does not always write to the log, and a commit waits for the disk only after a
    -- write. Setting this sequence is such a write, so a crash cannot undo a committed id.
    CREATE SEQUENCE {{name sortid_flush}};
ELSIF to_regclass({{reference sortid_state}}) IS NULL THEN
    RAISE EXCEPTION 'sortid: the sequence % is missing, and a new one could repeat ids',
        {{reference sortid_state}} USING ERRCODE = 'undefined_object';
END IF;

