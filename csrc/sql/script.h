/* A script in the making: the values that its templates may use, and how names are quoted. */
#pragma once

#include <string.h>

#include "../report/printf_like.h"
#include "sql.h"
#include "templates.inc"

/* Of the objects kept in users' databases. A script refuses to touch those of another version. */
#define SQL_OBJECTS_VERSION 1

enum { SQL_NAME_MAX = 63, SQL_VALUES_MAX = 48, SQL_VALUE_SIZE = 1024 };

typedef struct sql_value {
    const char *key;
    char text[SQL_VALUE_SIZE];
} sql_value;

typedef struct sql_script {
    sql_job *job;
    sql_writer *write;
    const char *schema;            /* NULL for MySQL's current database */
    char suffix[SQL_NAME_MAX + 1]; /* ends every object's name: "_photos" for name=photos */
    size_t count;
    sql_value values[SQL_VALUES_MAX];
} sql_script;

static inline bool sql_starts(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

/* Adds to the job's refusal, and returns false. */
bool sql_refuse(sql_job *job, const char *format, ...) PRINTF_LIKE(2);

/* ---- template.c ---- */

/* A value is printed as it is, so it must hold no text of the user's but plain words. */
void sql_set(sql_script *script, const char *key, const char *format, ...) PRINTF_LIKE(3);
void sql_append(sql_script *script, const char *key, const char *format, ...) PRINTF_LIKE(3);
void sql_flag(sql_script *script, const char *key, bool on);
void sql_render(const sql_script *script, const char *const *lines);

/* ---- names.c ---- */

bool sql_check_name(sql_job *job, const char *what, const char *name, size_t room);
/* Prints the quoted name that a placeholder asks for; false if it asks for none. */
bool sql_print_name(const sql_script *script, const char *placeholder);

/* ---- forms.c ---- */

typedef enum sql_type { SQL_BIGINT, SQL_NUMERIC, SQL_UUID, SQL_TEXT, SQL_BYTEA } sql_type;

/* Whether a template reads and writes the scheme's form. */
bool sql_knows_form(const sortid_info *info);
/* Sets the values of the scheme's column, and returns the template that reads and writes it. */
const char *const *sql_describe_form(sql_script *script, const sortid_info *info, sql_type *type);

/* ---- timed.c and tickets.c: these print the script, or refuse ---- */

bool sql_print_timed(sql_script *script, const sortid_scheme *scheme);
bool sql_print_tickets(sql_script *script, const sortid_scheme *scheme);
