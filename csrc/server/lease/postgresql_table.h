/* The lease table in PostgreSQL: every statement, and the rule that picks one table for a database.
 * Nothing here does I/O. Each sql_ function adds to one message, which PostgreSQL runs as one
 * transaction, so a client that stops half way holds no lock. */
#ifndef SORTIDD_POSTGRESQL_TABLE_H
#define SORTIDD_POSTGRESQL_TABLE_H

#include "buffer.h"
#include "lease/store.h"

/* A row of sql_find_tables. */
typedef struct lease_table {
    const char *schema;
    bool is_table; /* not a view or a foreign table */
    bool is_logged, is_readable;
    bool hides_rows; /* row security applies to this role */
} lease_table;

/* Starts every message: it overrides what a role, a URL or a pooler's last client has set. */
void sql_begin(buffer *sql, int timeout_ms);
/* Gives a lease_table for all that is called sortid_leases, the oldest table first. */
void sql_find_tables(buffer *sql);
/* Gives the schema in which this role creates tables, or NULL. */
void sql_default_schema(buffer *sql);
/* Fails, and creates nothing, if that would make a second table. */
void sql_create_table(buffer *sql, const char *schema);
/* Gives (Unix milliseconds, worker, record); one row with only the time if there is no record. */
void sql_read(buffer *sql, const char *schema, const char *space, const uint64_t *worker);
/* Changes one row, or none on a conflict. A warning means that the commit may not last. */
void sql_swap(buffer *sql, const char *schema, const store_swap *change);

/* Picks from what sql_find_tables found, which is at least one. `named` is the schema that the user
 * gave, or NULL; without one, each other table must then pass table_is_idle. */
const lease_table *table_choose(const lease_table *tables, size_t count, const char *named,
                                sortid_error *why);
/* Whether `rows`, read from `other`, hold no lease that reaches past `now`. */
bool table_is_idle(const lease_table *other, const lease_table *chosen, const store_rows *rows,
                   int64_t now, sortid_error *why);

#endif
