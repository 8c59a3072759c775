/* The parts of annotate: finding ids in text, and the three kinds of input. */
#pragma once

#include "../io/input.h"

/* ---- marker.c ---- */

typedef struct cli_marker {
    const sortid_scheme *scheme; /* NULL: any id that is unmistakable */
    const sortid_info *info;
    sortid_time now;
    /* With a scheme, what tells its ids from other words and numbers. */
    size_t shortest;
    sortid_time earliest;
    sortid_time latest;
    bool in_word[256];
} cli_marker;

void cli_marker_start(cli_marker *marker, const sortid_scheme *scheme);
/* Whether the first reading of an id leaves no doubt about its time. */
bool cli_is_sure(const sortid_match *matches, size_t count);
/* Whether all of `word` is an id to mark. */
bool cli_marks_word(const cli_marker *marker, cli_text word, sortid_time *time);
/* Copies `text` to the output, with the time in brackets after each id. */
void cli_mark_text(const cli_marker *marker, cli_text text);
void cli_print_time(const char *before, sortid_time time, const char *after);

/* ---- annotate_ruined.c ---- */

/* Fills `why` if `line` holds a float of the size of the scheme's ids. */
bool cli_find_ruined(const cli_marker *marker, cli_text line, sortid_error *why);

/* ---- annotate_json.c ---- */

/* Room that is kept from line to line. Start with zeros, and free `names`. */
typedef struct cli_json_names {
    cli_text *names;
    size_t count;
    size_t cap;
} cli_json_names;

/* If `line` is JSON, copies it with times added so that it still is. Else writes nothing. */
bool cli_mark_json(const cli_marker *marker, cli_text line, cli_json_names *names);

/* ---- annotate_csv.c ---- */

/* Returns the exit status, but for a failure of `input`. */
int cli_annotate_csv(const cli_marker *marker, cli_input *input, const char *column);
