END
$script$;
