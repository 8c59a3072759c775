/* Counts bad rows, and reports the first hundred. */
#pragma once

#include "ascii.h"
#include "sortid.h"

typedef struct cli_tally {
    uint64_t seen;
    uint64_t bad;
    bool checked_case;
} cli_tally;

/* A `line` of 0 is the command line. */
void cli_tally_bad(cli_tally *tally, uint64_t line, const char *reason);
/* Warns if an argument, or the first id of a file, seems to have lost its letter case. */
void cli_tally_case(cli_tally *tally, uint64_t line, const sortid_found *found, cli_text text);
/* Says that an id in `text` is not certain, and which option names its scheme. Returns the message.
 */
const char *cli_describe_doubt(const sortid_found *found, cli_text text, const char *option,
                               sortid_error *why);
/* Reports the count and returns the exit status. */
int cli_tally_finish(const cli_tally *tally, const char *things);
