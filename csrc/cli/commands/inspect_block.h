/* What inspect shows people. */
#ifndef SORTID_CLI_INSPECT_BLOCK_H
#define SORTID_CLI_INSPECT_BLOCK_H

#include "command.h"

/* The likeliest reading in full, then any others. `guessed`: the user named no scheme. */
void cli_print_block(const sortid_match *matches, size_t count, sortid_time now, bool guessed);

#endif
