/* Ids as people bring them: quoted, wrapped, in the other case, or ruined on the way. */
#pragma once

#include "ascii.h"
#include "sortid.h"

/* Trims white space, also the no-break and zero-width kinds. */
cli_text cli_trim_spaces(cli_text text);
/* Trims that, quotes, a trailing comma, brackets and wrappers such as ObjectId(...). */
cli_text cli_trim_pasted(cli_text text);

/* Fills `why` if `text` is a number as a spreadsheet or a float prints it. */
bool cli_is_ruined(cli_text text, sortid_error *why);

/* Fills `out` (SORTID_MATCHES_MAX entries) with the reading of `text` under `scheme`, or without
 * one with all its readings. Returns how many; for 0, `why` gives the cause. Trims `text`. */
size_t cli_read_pasted(const sortid_scheme *scheme, cli_text *text, sortid_time now,
                       sortid_match *out, sortid_error *why);

/* Whether an id whose letter case matters has so many letters in one case that it was likely
 * changed, which makes it another id. */
bool cli_has_lost_case(const sortid_scheme *scheme, cli_text text);
