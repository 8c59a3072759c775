/* SQL for a scheme's ids. Whatever cannot be done right is refused, before anything is written. */
#pragma once

#include <stdbool.h>

#include "sortid.h"

enum { SQL_COLUMN_MAX = 255, SQL_CONDITION_SIZE = 6 * SQL_COLUMN_MAX + 2 * SORTID_TEXT_SIZE + 80 };

/* Start with zeros. A function that returns false has left its reason in `refusal`. */
typedef struct sql_job {
    bool mysql;
    char refusal[512];
    char warning[256]; /* what a script lacks, if anything */
} sql_job;

typedef void sql_writer(const void *bytes, size_t len);

/* A NULL `name` is PostgreSQL. */
bool sql_choose_dialect(sql_job *job, const char *name);
/* The script that makes and reads the scheme's ids in a database. `schema` and `column_form` may
 * be NULL. */
bool sql_write_script(sql_job *job, const sortid_scheme *scheme, const char *schema,
                      const char *column_form, sql_writer *write);
/* The condition that `column` lies from the id `from` up to `to`; with `wraps`, outside [to, from).
 */
bool sql_range_condition(sql_job *job, const char *column, sortid_form form, const char *from,
                         const char *to, bool wraps, char out[SQL_CONDITION_SIZE]);
