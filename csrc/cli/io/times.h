/* Times as people type and read them. */
#pragma once

#include "ascii.h"
#include "sortid.h"

#define CLI_DAY (86400 * SORTID_SECOND)
#define CLI_YEAR (31556952 * SORTID_SECOND)

/* Reads what the library does, and also "now", "2h ago" and a trailing "UTC". */
bool cli_parse_time(cli_text text, sortid_time now, sortid_time *out, sortid_error *why);

/* A short phrase, by value so that it can be used within one printf. */
typedef struct cli_phrase {
    char text[128];
} cli_phrase;

cli_phrase cli_utc_time(sortid_time time);
/* "2017-10-10 06:00:47.000 +0200 CEST"; without `fraction`, as Go prints a whole second. */
cli_phrase cli_local_time(sortid_time time, bool fraction);
/* "3 days ago", "in 2 years" */
cli_phrase cli_age(sortid_time time, sortid_time now);
/* A scheme's tick: "10 ms" */
cli_phrase cli_tick_length(sortid_time tick);
