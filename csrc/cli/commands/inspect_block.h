/* What inspect shows people. */
#pragma once

#include "command.h"

/* The likeliest reading in full, then any others. `guessed`: the user named no scheme. */
void cli_print_block(const sortid_match *matches, size_t count, sortid_time now, bool guessed);
