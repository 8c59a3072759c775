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

/* A search through one span of text. Set `marker` and `text`, and the rest to zeros. */
typedef struct cli_id_search {
    const cli_marker *marker;
    cli_text text;
    size_t at;
    cli_text word; /* whose pieces are being tried */
    size_t piece;
} cli_id_search;

typedef struct cli_dated_id {
    const char *start;
    const char *end;
    sortid_time time;
} cli_dated_id;

/* The next id to mark. Logs and JSON get all their ids from here. */
bool cli_next_id(cli_id_search *search, cli_dated_id *id);
/* Whether all of `word` is an id to mark. */
bool cli_marks_word(const cli_marker *marker, cli_text word, sortid_time *time);
void cli_print_time(const char *before, sortid_time time, const char *after);

/* ---- annotate_ruined.c ---- */

/* Fills `why` if `line` holds a float of the size of the scheme's ids. */
bool cli_find_ruined(const cli_marker *marker, cli_text line, sortid_error *why);

/* ---- annotate_log.c ---- */

/* Copies text and JSON. Returns the exit status, but for a failure of `input`. */
int cli_annotate_log(const cli_marker *marker, cli_input *input);

/* ---- annotate_csv.c ---- */

/* Returns the exit status, but for a failure of `input`. */
int cli_annotate_csv(const cli_marker *marker, cli_input *input, const char *column);
