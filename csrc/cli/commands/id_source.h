/* The ids of a command line, or without any those of standard input. */
#pragma once

#include "../io/input.h"
#include "../io/tally.h"
#include "command.h"

typedef struct cli_id_source {
    const cli_arguments *arguments;
    size_t taken;
    cli_input input;
    uint64_t line; /* of the last id taken */
    cli_tally tally;
} cli_id_source;

void cli_ids_open(cli_id_source *source, const cli_arguments *arguments);
/* A blank line of input is given too, but not counted as seen. */
bool cli_ids_next(cli_id_source *source, cli_text *text, bool *blank);
int cli_ids_close(cli_id_source *source);
