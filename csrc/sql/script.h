/* A script in the making: the values that its templates may use, and how names are quoted. */
#pragma once

#include <string.h>

#include "../report/printf_like.h"
#include "sql.h"
#include "templates.inc"

/* Of the objects kept in users' databases. A script refuses to touch those of a later version. */
enum { SQL_TICKET_VERSION = 1, SQL_TIMED_VERSION = 2 };

enum { SQL_NAME_MAX = 63, SQL_VALUES_MAX = 96, SQL_VALUE_SIZE = 1024, SQL_MICROSECOND = 10 };

typedef struct sql_value {
    const char *key;
    char text[SQL_VALUE_SIZE];
} sql_value;

/* All zeros for a form that is not text of digits. */
typedef struct sql_digits {
    unsigned base, width;
    unsigned bits;  /* of one digit; 0 unless that is a whole number */
    unsigned above; /* zero bits that those digits have above the id's own */
    unsigned part;  /* how many digits fit a bigint */
    unsigned time;  /* how many of the first ones hold the time */
} sql_digits;

typedef struct sql_script {
    sql_job *job;
    sql_writer *write;
    const char *schema;            /* NULL for MySQL's current database */
    char suffix[SQL_NAME_MAX + 1]; /* ends every object's name: "_photos" for name=photos */
    bool is_shown; /* the values describe the form that id_encode shows, not the column's */
    bool is_prefixed;
    sql_digits digits;
    size_t count;
    sql_value values[SQL_VALUES_MAX];
} sql_script;

static inline bool sql_starts(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

static inline bool sql_has_option(const sortid_scheme *scheme, const char *name) {
    return sortid_spec_get(scheme, name, strlen(name), NULL, 0);
}

/* Adds to the job's refusal, and returns false. */
bool sql_refuse(sql_job *job, const char *format, ...) PRINTF_LIKE(2);

/* ---- template.c ---- */

/* A value is printed as it is, so it must hold no text of the user's but plain words. */
void sql_set(sql_script *script, const char *key, const char *format, ...) PRINTF_LIKE(3);
void sql_append(sql_script *script, const char *key, const char *format, ...) PRINTF_LIKE(3);
void sql_flag(sql_script *script, const char *key, bool on);
void sql_set_hex(sql_script *script, const char *key, const uint8_t *bytes, size_t len);
/* NULL if the value is not set. */
const char *sql_get(const sql_script *script, const char *key);
void sql_print(const sql_script *script, const char *format, ...) PRINTF_LIKE(2);
void sql_render(const sql_script *script, const char *const *lines);

/* ---- names.c ---- */

bool sql_check_name(sql_job *job, const char *what, const char *name, size_t room);
/* Prints the quoted name that a placeholder asks for; false if it asks for none. */
bool sql_print_name(const sql_script *script, const char *placeholder);

/* ---- forms.c ---- */

typedef enum sql_type { SQL_BIGINT, SQL_NUMERIC, SQL_UUID, SQL_TEXT, SQL_BYTEA } sql_type;

typedef struct sql_form {
    const sortid_info *info;
    sql_type type;
    bool has_digits, prefixed, reads_any_prefix;
    unsigned width; /* of the longest text, without its prefix */
} sql_form;

/* False unless a template reads and writes the scheme's form. */
bool sql_read_form(const sortid_scheme *scheme, sql_form *form);
/* Whether its bigint holds only the ids below 2^63. */
bool sql_form_is_unsigned(const sql_form *form);
const char *sql_type_name(const sql_form *form);
/* The same ids in another form. The caller frees the result. */
bool sql_new_scheme_as(const sortid_scheme *scheme, const char *form_name, sortid_scheme **out,
                       sortid_error *why);
/* The bounds of a tick, even if the scheme's form does not sort. False if its bytes do not. */
bool sql_find_bounds(const sortid_scheme *scheme, sortid_time time, sortid_id *lowest,
                     sortid_id *highest);
/* Sets the form's values, and returns the template that reads and writes it. */
const char *const *sql_describe_form(sql_script *script, const sql_form *form);

/* ---- digits.c ---- */

bool sql_digits_spell(const sql_form *form, const char *text, const sortid_id *id);
void sql_describe_digits(sql_script *script, const sql_form *form);
/* Lets id_time read only the time, where the form allows that. */
void sql_describe_time_digits(sql_script *script, unsigned time_bits);
/* Prints the expression that a placeholder asks for; false if it asks for none. */
bool sql_print_digits(const sql_script *script, const char *placeholder);

/* ---- generators.c: these return a template, or NULL if there is none ---- */

typedef struct sql_layout {
    const sortid_scheme *scheme;
    const sortid_info *info;
    sql_form form;
    sortid_field fields[SORTID_FIELDS_MAX]; /* the first is the time */
    size_t count;
    sortid_id lowest, highest; /* of the first tick */
    uint8_t constant_mask[sizeof(((sortid_id *)0)->bytes)];
    bool has_constants, is_uuid7;
} sql_layout;

/* Of next_id(); the job's warning says why there is none. */
const char *const *sql_describe_generator(sql_script *script, const sql_layout *layout);
/* Of id_at(). */
const char *const *sql_describe_backdating(sql_script *script, const sql_layout *layout);

/* ---- timed.c and tickets.c: these print the script, or refuse ---- */

/* With a `column_scheme`, the script also converts between the two. */
bool sql_print_timed(const sql_script *script, const sortid_scheme *scheme,
                     const sortid_scheme *column_scheme);
bool sql_print_tickets(sql_script *script, const sortid_scheme *scheme);
