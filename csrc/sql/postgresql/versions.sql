-- Whether UUIDs of other versions are read. Once so, always so: the tables may hold some.
--if accepts_any
CREATE OR REPLACE FUNCTION {{name sortid_accepts_any}}() RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN true;
--else
IF to_regprocedure({{reference sortid_accepts_any}} || '()') IS NULL THEN
    CREATE FUNCTION {{name sortid_accepts_any}}() RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN false;
END IF;
--end

