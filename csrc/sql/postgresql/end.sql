PERFORM set_config('lock_timeout', callers_wait, true);
PERFORM set_config('search_path', callers_path, true);
END
$script$;
