#include "dialect.h"

/* ---- PostgreSQL: each message is one transaction, so a client that stops holds no lock ---- */

/* A temporary table is one session's own, and so never anyone's lease table. */
#define PG_NAMESAKES                                                                               \
    " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"                                 \
    " WHERE relname = 'sortid_leases' AND relkind IN ('r', 'p', 'v', 'm', 'f')"                    \
    " AND relpersistence <> 't'"

/* A commit that a crash can undo would give the same id time out twice. One that waits for a lost
 * standby outlives its client, and no timeout ends it. It keeps this lock, though: renewals share
 * it and all other writes need it alone. So the next try times out, on this lock or on the
 * renewal's row, and leaves no second backend behind. The key spells "leas". */
#define PG_WRITE                                                                                   \
    "SELECT set_config('synchronous_commit', 'on', true)"                                          \
    " WHERE current_setting('synchronous_commit') <> 'remote_apply';"                              \
    "SELECT pg_advisory_xact_lock$SHARED(1818583411, 0);"

static const dialect postgresql_dialect = {
    .prepare = (const char *const[]){NULL},
    /* It overrides what a role, a URL or a pooler's last client has set. */
    .preamble = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                "SET LOCAL statement_timeout = $MILLISECONDS; SET LOCAL lock_timeout = $THIRD;"
                "SET LOCAL role TO DEFAULT; SET LOCAL row_security = on;"
                "SET LOCAL search_path = pg_catalog, pg_temp;"
                "SET LOCAL client_min_messages = warning;",
    .find = "SELECT CASE WHEN relkind NOT IN ('r', 'p') THEN 'v'"
            " WHEN NOT (has_schema_privilege(n.oid, 'USAGE')"
            " AND has_any_column_privilege(c.oid, 'SELECT')) THEN 'p'"
            " WHEN relpersistence <> 'p' THEN 'u' WHEN row_security_active(c.oid) THEN 'h'"
            " ELSE '+' END || replace(nspname, chr(10), '?')" PG_NAMESAKES
            " ORDER BY relkind IN ('r', 'p') DESC, c.oid",
    .default_schema = "SET LOCAL search_path TO DEFAULT; SELECT pg_catalog.current_schema()",
    .create = PG_WRITE "CREATE TABLE $TABLE (space text, worker numeric(20), record text NOT NULL,"
                       " PRIMARY KEY (space, worker));"
                       "DO $$ BEGIN IF (SELECT count(*)" PG_NAMESAKES ") <> 1 THEN"
                       " RAISE 'it would be a temporary table, or a second one'; END IF; END $$",
    .read = "SELECT concat('time ', floor(extract(epoch FROM clock_timestamp()) * 1000), chr(10),"
            " string_agg(concat(worker, ' ', replace(record, chr(10), '?')), chr(10)))"
            " FROM $TABLE WHERE space = $SPACE$AND_WORKER",
    /* Naming the key makes a table that lacks it an error. */
    .insert =
        PG_WRITE "INSERT INTO $TABLE (space, worker, record) VALUES ($SPACE, $WORKER, $RECORD)"
                 " ON CONFLICT (space, worker) DO NOTHING",
    .update = PG_WRITE "UPDATE $TABLE SET record = $RECORD"
                       " WHERE space = $SPACE$AND_WORKER AND record = $EXPECTED",
    .has_backslash_escapes = true,
};

/* ---- MySQL and MariaDB ---- */

#define MYSQL_OURS " WHERE table_schema = DATABASE() AND table_name = 'sortid_leases'"

static const dialect mysql_dialect = {
    /* The first fails inside a transaction, which the second would commit. */
    .prepare = (const char *const[]){"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
                                     "SET SESSION autocommit = 1, time_zone = '+00:00',"
                                     " sql_mode = 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES,"
                                     "NO_ENGINE_SUBSTITUTION', group_concat_max_len = 16777216,"
                                     " lock_wait_timeout = 1, innodb_lock_wait_timeout = 1",
                                     NULL},
    .preamble = "",
    /* read_only does not stop a privileged user from writing to a replica. */
    .find = "SELECT CONCAT(CASE WHEN CONCAT(@@read_only) NOT IN ('0', 'OFF') THEN 'r'"
            " WHEN table_type <> 'BASE TABLE' THEN 'v' WHEN engine <> 'InnoDB' THEN 'e'"
            " WHEN (SELECT COUNT(*) FROM information_schema.statistics" MYSQL_OURS
            " AND index_name = 'PRIMARY' AND column_name IN ('space', 'worker')) <> 2 THEN 'k'"
            " ELSE '+' END, REPLACE(DATABASE(), CHAR(10 USING ascii), '?'))"
            " FROM information_schema.tables" MYSQL_OURS,
    .create = "CREATE TABLE IF NOT EXISTS sortid_leases (space char(16), worker decimal(20),"
              " record text NOT NULL, PRIMARY KEY (space, worker))"
              " ENGINE = InnoDB CHARACTER SET ascii COLLATE ascii_bin",
    .read = "SELECT CONCAT_WS('\n', CONCAT('time ', FLOOR(UNIX_TIMESTAMP(NOW(3)) * 1000)),"
            " GROUP_CONCAT(worker, ' ', REPLACE(record, '\n', '?') SEPARATOR '\n'))"
            " FROM sortid_leases WHERE space = $SPACE$AND_WORKER",
    /* Under most drivers' flags, ON DUPLICATE KEY would count a row that it only found. */
    .insert = "INSERT IGNORE INTO sortid_leases (space, worker, record)"
              " VALUES ($SPACE, $WORKER, $RECORD)",
    .update = "UPDATE sortid_leases SET record = $RECORD"
              " WHERE space = $SPACE$AND_WORKER AND record = $EXPECTED",
};

/* ---- SQLite: its clock is this host's, and its integers end at 2^63 ---- */

static const dialect sqlite_dialect = {
    .prepare =
        (const char *const[]){"PRAGMA busy_timeout = $THIRD", "PRAGMA synchronous = EXTRA", NULL},
    .preamble = "",
    .find = "SELECT CASE WHEN type <> 'table' THEN 'v' ELSE '+' END || 'main'"
            " FROM main.sqlite_master WHERE name = 'sortid_leases' AND type IN ('table', 'view')",
    .create = "CREATE TABLE IF NOT EXISTS main.sortid_leases (space text, worker text,"
              " record text NOT NULL, PRIMARY KEY (space, worker))",
    .read = "SELECT group_concat(worker || ' ' || replace(record, char(10), '?'), char(10))"
            " FROM main.sortid_leases WHERE space = $SPACE$AND_WORKER",
    .insert = "INSERT INTO main.sortid_leases (space, worker, record)"
              " VALUES ($SPACE, $WORKER, $RECORD) ON CONFLICT (space, worker) DO NOTHING",
    .update = "UPDATE main.sortid_leases SET record = $RECORD"
              " WHERE space = $SPACE$AND_WORKER AND record = $EXPECTED",
};

const dialect *dialect_of(sortid_store store) {
    return store == SORTID_STORE_POSTGRESQL ? &postgresql_dialect
           : store == SORTID_STORE_MYSQL    ? &mysql_dialect
           : store == SORTID_STORE_SQLITE   ? &sqlite_dialect
                                            : NULL;
}

/* `marks` is the quote, and whatever else is escaped by doubling it. */
static void dialect_quote(builder *out, const char *text, const char *marks) {
    builder_append(out, "%c", *marks);
    while (*text) {
        int plain = (int)strcspn(text, marks);
        builder_append(out, "%.*s%.1s%.1s", plain, text, text + plain, text + plain);
        text += plain + (text[plain] != '\0');
    }
    builder_append(out, "%c", *marks);
}

static void dialect_string(const dialect *sql, const char *text, builder *out) {
    builder_append(out, "%s", sql->has_backslash_escapes ? "E" : "");
    dialect_quote(out, text, sql->has_backslash_escapes ? "'\\" : "'");
}

static bool dialect_take(const char **at, const char *name) {
    bool is_there = strncmp(*at, name, strlen(name)) == 0;
    *at += is_there ? strlen(name) : 0;
    return is_there;
}

void dialect_write(const dialect *sql, const char *statement, const dialect_values *values,
                   builder *out) {
    /* The worker is a bare number wherever its column holds numbers. */
    const char *mark = sql == &sqlite_dialect ? "'" : "";
    for (const char *at = statement; *at;) {
        if (dialect_take(&at, "$MILLISECONDS")) {
            builder_append(out, "%d", values->timeout_ms);
        } else if (dialect_take(&at, "$THIRD")) {
            builder_append(out, "%d", values->timeout_ms / 3);
        } else if (dialect_take(&at, "$SHARED")) {
            builder_append(out, "%s", values->is_by_holder ? "_shared" : "");
        } else if (dialect_take(&at, "$TABLE")) {
            dialect_quote(out, values->schema, "\"");
            builder_append(out, ".sortid_leases");
        } else if (dialect_take(&at, "$SPACE")) {
            dialect_string(sql, values->space, out);
        } else if (dialect_take(&at, "$RECORD")) {
            dialect_string(sql, values->record, out);
        } else if (dialect_take(&at, "$EXPECTED")) {
            dialect_string(sql, values->expected, out);
        } else if (dialect_take(&at, "$WORKER")) {
            builder_append(out, "%s%" PRIu64 "%s", mark, values->worker, mark);
        } else if (dialect_take(&at, "$AND_WORKER")) {
            if (values->is_for_one_worker)
                builder_append(out, " AND worker = %s%" PRIu64 "%s", mark, values->worker, mark);
        } else {
            int plain = 1 + (int)strcspn(at + 1, "$");
            builder_append(out, "%.*s", plain, at);
            at += plain;
        }
    }
}
