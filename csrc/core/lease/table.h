/* The rule that picks one lease table for a database. */
#pragma once

#include "dialect.h"
#include "rows.h"

/* A line of a dialect's `find`. */
typedef struct lease_table {
    char fault;
    char schema[LEASE_SCHEMA_SIZE];
} lease_table;

/* Takes the next table of an answer. False at the end. */
INTERNAL bool lease_table_take(scanner *found, lease_table *out);
/* Whether this role sees all of its rows. */
INTERNAL bool lease_table_is_readable(const lease_table *table);
/* Picks from at least one. `named` is the schema that the user gave, or "", and `option` is how a
 * user gives one. Without one, no other table may have a running lease. */
INTERNAL sortid_status lease_table_choose(scanner found, const char *named, const char *option,
                                          lease_table *out, sortid_error *why);
/* Whether a row of another table holds a lease that reaches past `now`, or may. */
INTERNAL bool lease_table_row_runs(const lease_rows *rows, size_t index, int64_t now);
INTERNAL sortid_status lease_table_refuse_rival(const char *other, const char *chosen,
                                                const char *option, sortid_error *why);
