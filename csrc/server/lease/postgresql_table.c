#include "lease/postgresql_table.h"

#include <inttypes.h>
#include <string.h>

#include "lease/record.h"
#include "report.h"

/* A commit that waits for a lost standby outlives its client, and no timeout ends it. It keeps this
 * lock, though: renewals share it and all other writes need it alone. So the next try times out, on
 * this lock or on the renewal's row, and leaves no second backend behind. The key spells "leas". */
#define WRITE_LOCK "(1818583411, 0)"

/* A temporary table is one session's own, and so never anyone's lease table. */
#define NAMESAKES                                                                                  \
    " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"                                 \
    " WHERE relname = 'sortid_leases' AND relkind IN ('r', 'p', 'v', 'm', 'f')"                    \
    " AND relpersistence <> 't'"

#define NAME_THE_SCHEMA                                                                            \
    "; give all servers whose ids must differ the same --lease-schema, once no other table is in " \
    "use for those ids"

static void add_doubling(buffer *sql, const char *text, const char *doubled) {
    for (; *text; text++) {
        if (strchr(doubled, *text))
            buffer_add(sql, text, 1);
        buffer_add(sql, text, 1);
    }
}

static void add_string(buffer *sql, const char *before, const char *text) {
    buffer_printf(sql, "%sE'", before);
    add_doubling(sql, text, "'\\");
    buffer_add_text(sql, "'");
}

static void add_table(buffer *sql, const char *before, const char *schema) {
    buffer_printf(sql, "%s\"", before);
    add_doubling(sql, schema, "\"");
    buffer_add_text(sql, "\".sortid_leases");
}

/* A commit that a crash can undo would give the same id time out twice. */
static void begin_write(buffer *sql, bool is_shared) {
    buffer_printf(sql,
                  "SELECT set_config('synchronous_commit', 'on', true)"
                  " WHERE current_setting('synchronous_commit') <> 'remote_apply';"
                  "SELECT pg_advisory_xact_lock%s" WRITE_LOCK ";",
                  is_shared ? "_shared" : "");
}

void sql_begin(buffer *sql, int timeout_ms) {
    buffer_printf(sql,
                  "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                  "SET LOCAL statement_timeout = %d; SET LOCAL lock_timeout = %d;"
                  "SET LOCAL role TO DEFAULT; SET LOCAL row_security = on;"
                  "SET LOCAL search_path = pg_catalog, pg_temp;"
                  "SET LOCAL client_min_messages = warning;",
                  timeout_ms, timeout_ms / 3);
}

void sql_find_tables(buffer *sql) {
    buffer_add_text(sql, "SELECT nspname, relkind IN ('r', 'p'), relpersistence = 'p',"
                         " has_schema_privilege(n.oid, 'USAGE')"
                         " AND has_any_column_privilege(c.oid, 'SELECT'),"
                         " row_security_active(c.oid)" NAMESAKES " ORDER BY 2 DESC, c.oid");
}

void sql_default_schema(buffer *sql) {
    buffer_add_text(sql, "SET LOCAL search_path TO DEFAULT; SELECT pg_catalog.current_schema()");
}

void sql_create_table(buffer *sql, const char *schema) {
    begin_write(sql, false);
    add_table(sql, "CREATE TABLE ", schema);
    buffer_add_text(sql, " (space text, worker numeric(20), record text NOT NULL,"
                         " PRIMARY KEY (space, worker));"
                         "DO $$ BEGIN IF (SELECT count(*)" NAMESAKES ") <> 1 THEN"
                         " RAISE 'it would be a temporary table, or a second one'; END IF; END $$");
}

void sql_read(buffer *sql, const char *schema, const char *space, const uint64_t *worker) {
    add_table(sql,
              "SELECT floor(extract(epoch FROM now) * 1000)::bigint, worker, record"
              " FROM clock_timestamp() AS now LEFT JOIN ",
              schema);
    add_string(sql, " ON space = ", space);
    if (worker)
        buffer_printf(sql, " AND worker = %" PRIu64, *worker);
}

void sql_swap(buffer *sql, const char *schema, const store_swap *change) {
    begin_write(sql, change->is_by_holder);
    if (change->expected) {
        add_table(sql, "UPDATE ", schema);
        add_string(sql, " SET record = ", change->record);
        add_string(sql, " WHERE space = ", change->space);
        add_string(sql, " AND record = ", change->expected);
        buffer_printf(sql, " AND worker = %" PRIu64, change->worker);
    } else {
        add_table(sql, "INSERT INTO ", schema);
        add_string(sql, " (space, record, worker) VALUES (", change->space);
        add_string(sql, ", ", change->record);
        /* Naming the key makes a table that lacks it an error. */
        buffer_printf(sql, ", %" PRIu64 ") ON CONFLICT (space, worker) DO NOTHING", change->worker);
    }
}

/* Rows that it hides do no harm here: the key still stops a second claim. */
static bool can_hold_leases(const lease_table *table, sortid_error *why) {
    if (!table->is_table)
        return fail(why, SORTID_ERR_STATE,
                    "%s.sortid_leases is a view or a foreign table; leases need a plain table",
                    table->schema);
    if (!table->is_readable)
        return fail(
            why, SORTID_ERR_STATE,
            "permission denied for the database's lease table, %s.sortid_leases; grant this "
            "role USAGE on that schema, and SELECT, INSERT and UPDATE on the table",
            table->schema);
    if (!table->is_logged)
        return fail(why, SORTID_ERR_STATE,
                    "%s.sortid_leases is unlogged, so a crash would empty it; use ALTER TABLE to "
                    "SET LOGGED",
                    table->schema);
    return true;
}

const lease_table *table_choose(const lease_table *tables, size_t count, const char *named,
                                sortid_error *why) {
    for (const lease_table *table = tables; table < tables + count; table++) {
        if (named && !strcmp(table->schema, named))
            return can_hold_leases(table, why) ? table : NULL;
        if (!named && count > 1 && (!table->is_table || !table->is_readable || table->hides_rows)) {
            describe(why, SORTID_ERR_STATE,
                     "the database has %zu of sortid_leases, and this role cannot tell whether "
                     "the one in %s is in use" NAME_THE_SCHEMA,
                     count, table->schema);
            return NULL;
        }
    }
    if (!named)
        return can_hold_leases(tables, why) ? tables : NULL;
    describe(why, SORTID_ERR_STATE,
             "--lease-schema names %s, but the database's lease table is in %s, and sortidd never "
             "creates a second one",
             named, tables->schema);
    return NULL;
}

bool table_is_idle(const lease_table *other, const lease_table *chosen, const store_rows *rows,
                   int64_t now, sortid_error *why) {
    for (size_t i = 0; i < rows->count; i++) {
        record held;
        if (!record_parse(rows->rows[i].record, &held) || held.ceiling > now ||
            held.ceiling > rows->earliest)
            return fail(why, SORTID_ERR_STATE,
                        "%s.sortid_leases has a running lease of these ids, but the oldest lease "
                        "table is in %s" NAME_THE_SCHEMA,
                        other->schema, chosen->schema);
    }
    return true;
}
