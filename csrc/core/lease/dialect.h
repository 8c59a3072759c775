/* The lease table's SQL, for each kind of database. Every result is one column of text. */
#pragma once

#include "../base/builder.h"

#define LEASE_SCHEMA_SIZE 256 /* 63 bytes in the database's encoding, as UTF-8 */

/* The value of each $NAME in a statement. */
typedef struct dialect_values {
    int timeout_ms;
    const char *schema, *space;
    bool is_for_one_worker, is_by_holder;
    uint64_t worker;
    const char *expected, *record;
} dialect_values;

typedef struct dialect {
    /* Run in turn on each new connection. Ends with NULL. */
    const char *const *prepare;
    /* Goes before each of the statements below. */
    const char *preamble;
    /* Gives a line for all that is called sortid_leases, the oldest table first: a letter for the
     * table's fault (table.c has them), and its schema. */
    const char *find;
    /* Gives the schema in which this role creates tables. NULL without schemas. */
    const char *default_schema;
    const char *create, *read, *insert, *update;
    bool has_backslash_escapes;
} dialect;

/* NULL for a store without SQL. */
INTERNAL const dialect *dialect_of(sortid_store store);
INTERNAL void dialect_write(const dialect *sql, const char *statement, const dialect_values *values,
                            builder *out);
