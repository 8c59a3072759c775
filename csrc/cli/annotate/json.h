/* Finds the JSON in a log and adds times to it so that it stays JSON. It reads a line at a time,
 * once, and a document may go on over any number of lines. */
#pragma once

#include "annotate.h"
#include "edits.h"

enum { CLI_JSON_DEPTH_MAX = 100000, CLI_JSON_NOTES_MAX = 64 * CLI_MEBIBYTE, CLI_UUID_DIGITS = 32 };

/* ---- json_names.c: what a member's name means ---- */

/* What may happen to the ids in a value. A value is as strict as the strictest one around it. */
typedef enum cli_json_rule {
    CLI_JSON_OPEN,
    CLI_JSON_WRAPPED, /* the object that holds it stands for the id */
    CLI_JSON_SEALED,  /* they get no time */
    CLI_JSON_NO_ID    /* they only look like ids */
} cli_json_rule;

typedef enum cli_json_role {
    CLI_JSON_PLAIN,
    CLI_JSON_REF,
    CLI_JSON_REF_ID,
    CLI_JSON_UUID,
    CLI_JSON_BASE64,
    CLI_JSON_SUBTYPE
} cli_json_role;

typedef struct cli_json_meaning {
    cli_json_rule rule;
    cli_json_role role;
} cli_json_meaning;

/* A name of the form STEM_time and any underscores. Stems with one hash count as one, which at
 * worst costs a new name an underscore. */
typedef struct cli_json_time_name {
    uint64_t stem_hash;
    size_t underscores;
} cli_json_time_name;

/* Replaces `*name` with its spelling without escapes, kept in `room`. False without memory. */
bool cli_json_unescape(cli_text *name, cli_pile *room);
/* What MongoDB's Extended JSON makes of a name in an object that is under `rule`. */
cli_json_meaning cli_json_meaning_of(cli_text name, cli_json_rule rule);
/* Whether a wrapper's UUID is an id to mark, in spellings that alone would not show a UUID. */
bool cli_json_marks_hex(const cli_marker *marker, const char hex[CLI_UUID_DIGITS],
                        sortid_time *time);
bool cli_json_marks_bytes(const cli_marker *marker, cli_text base64, sortid_time *time);
bool cli_json_is_time_name(cli_text name, cli_json_time_name *parts);
void cli_json_sort_names(cli_json_time_name *names, size_t count);
/* How many underscores set `name` apart from all of the sorted `names`. */
size_t cli_json_underscores_for(cli_text name, const cli_json_time_name *names, size_t count);

/* ---- json_members.c: the members that are added ---- */

/* An open object or list. */
typedef struct cli_json_level {
    char closing;
    bool is_fragment; /* an object without braces: one line cut out of indented JSON */
    bool has_name;    /* a list that is a member's value, or in such a list */
    bool has_items;
    bool has_time; /* a wrapper, in `time`, or a list, among its items */
    bool has_wrapper;
    bool has_ref;
    bool has_base64;
    bool has_uuid_subtype;
    cli_json_rule rule;
    cli_json_meaning value; /* of the member or item being read */
    sortid_time time;
    size_t name_start, name_end; /* of that member's neighbour, in the draft */
    size_t draft_start, promises_start, names_start;
} cli_json_level;

typedef enum cli_json_expect {
    CLI_JSON_VALUE,
    CLI_JSON_NAME,
    CLI_JSON_COLON,
    CLI_JSON_COMMA
} cli_json_expect;

/* Set `marker`, and the rest to zeros. */
typedef struct cli_json {
    const cli_marker *marker;
    cli_edits edits;
    uint64_t line;     /* its number */
    cli_text text;     /* the line, or the piece of it, that is being read */
    uint64_t place;    /* of that text in the input */
    char ending[3];    /* of the line before; empty in the middle of a line */
    const char *first; /* the end of the text's indentation */

    cli_json_level *level; /* the innermost, or NULL outside JSON */
    size_t objects;        /* how many of the levels are objects */
    cli_json_expect expect;
    cli_text name; /* the last, with its quotes, until it is in the draft */
    uint64_t value_end;

    cli_pile levels;
    cli_pile draft;    /* for each level, the member that it would gain */
    cli_pile promises; /* edits that wait for the end of an object */
    size_t promised_bytes;
    cli_pile names; /* the time names of the open objects */
    cli_pile unescaped;

    uint64_t unmarked;    /* ids that had no safe place for their time */
    sortid_error ruined;  /* the first id of the text that a float has ruined */
    const char *obstacle; /* the limit that ended all marking */
} cli_json;

static inline uint64_t cli_json_place(const cli_json *json, const char *at) {
    return json->place + (uint64_t)(at - json->text.start);
}

/* The walk reports what it meets. `at` is the token's first byte, and `end` is just after it. */
void cli_json_open(cli_json *json, const char *at, char closing);
void cli_json_close(cli_json *json, const char *end);
void cli_json_name(cli_json *json, cli_text quoted, bool has_escapes);
void cli_json_start_value(cli_json *json, const char *at);
/* `time` is NULL unless the value is an id. */
void cli_json_end_value(cli_json *json, const char *end, const sortid_time *time);
/* Call this before the text that holds the last name goes away. */
void cli_json_keep_name(cli_json *json);

/* Puts a time in brackets at `at`. */
void cli_json_mark(cli_json *json, const char *at, sortid_time time);
/* The same, but only if the text around it turns out not to be JSON. */
void cli_json_mark_if_broken(cli_json *json, const char *at, sortid_time time);
void cli_json_leave_unmarked(cli_json *json);
/* Forgets the open levels, which were not JSON. */
void cli_json_break_off(cli_json *json);
/* Drops what waits outside any object, or after an obstacle all that waits. */
void cli_json_drop_promises(cli_json *json);
void cli_json_free(cli_json *json);

/* ---- json_walk.c ---- */

/* Adds the edits for json->text. If `is_cut`, the line goes on beyond it, and the walk ends at a
 * comma of its second half. Returns how many bytes were read, or 0 if there is no such comma. */
size_t cli_json_walk(cli_json *json, bool is_cut);
