/* The parts of annotate: finding ids in text, and the three kinds of input. */
#pragma once

#include "../io/input.h"

/* ---- marker.c ---- */

typedef struct cli_marker {
    const sortid_scheme *scheme; /* NULL: any id that is certain */
    sortid_time now;
    bool reads_numbers; /* its ids have 64 bits, so a float can have ruined them */
} cli_marker;

/* A search through one span of text. `at` starts as 0. */
typedef struct cli_id_search {
    const cli_marker *marker;
    cli_text text;
    sortid_error *ruined; /* if not NULL, ruined ids are found too, and it tells of the first */
    size_t at;
} cli_id_search;

typedef struct cli_dated_id {
    const char *start;
    const char *end;
    sortid_time time;
    bool is_ruined; /* and then it has no time */
} cli_dated_id;

/* The next id to mark. Logs and JSON get all their ids from here. */
bool cli_next_id(cli_id_search *search, cli_dated_id *id);
/* Whether all of `word` is an id to mark. */
bool cli_marks_word(const cli_marker *marker, cli_text word, sortid_time *time);
void cli_print_time(const char *before, sortid_time time, const char *after);

/* ---- annotate_log.c ---- */

/* Copies text and JSON. Returns the exit status, but for a failure of `input`. */
int cli_annotate_log(const cli_marker *marker, cli_input *input);

/* ---- annotate_csv.c ---- */

/* Returns the exit status, but for a failure of `input`. */
int cli_annotate_csv(const cli_marker *marker, cli_input *input, const char *column);
