/* Runs the statements of postgresql_table.h. Every read looks for the table afresh. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "lease/postgresql_client.h"
#include "lease/postgresql_table.h"
#include "lease/store.h"
#include "report.h"

enum { SCHEMA_SIZE = 256 }; /* 63 bytes in the database's encoding, as UTF-8 */

typedef struct postgresql {
    store base;
    store_settings settings;
    postgresql_client *client;
    buffer sql;
    char schema[SCHEMA_SIZE]; /* of the table last read; empty before that */
} postgresql;

static buffer *new_message(postgresql *self) {
    buffer_free(&self->sql);
    sql_begin(&self->sql, self->settings.timeout_ms);
    return &self->sql;
}

static PGresult *send_message(postgresql *self, bool is_write, sortid_error *why) {
    buffer_add(&self->sql, "", 1);
    if (!self->sql.failed)
        return postgresql_client_run(self->client, self->sql.data, is_write, why);
    describe(why, SORTID_ERR_SYSTEM, "out of memory");
    return NULL;
}

static bool create_table_in(postgresql *self, const char *schema, sortid_error *why) {
    if (!*schema)
        return fail(why, SORTID_ERR_STATE,
                    "there is no lease table, and this role's search_path has no schema to create "
                    "it in; name one with --lease-schema");
    sql_create_table(new_message(self), schema);
    PGresult *created = send_message(self, true, why);
    bool is_created = created != NULL;
    PQclear(created);
    return is_created || fail(why, SORTID_ERR_STATE, "%s.sortid_leases cannot be created: %s",
                              schema, why->message);
}

static bool create_table(postgresql *self, sortid_error *why) {
    const char *known = self->settings.schema ? self->settings.schema : self->schema;
    if (*known)
        return create_table_in(self, known, why);
    sql_default_schema(new_message(self));
    PGresult *found = send_message(self, false, why);
    bool is_created = found && create_table_in(self, PQgetvalue(found, 0, 0), why);
    PQclear(found);
    return is_created;
}

/* Gives at least one row. */
static PGresult *find_or_create(postgresql *self, sortid_error *why) {
    sql_find_tables(new_message(self));
    PGresult *found = send_message(self, false, why);
    if (!found || PQntuples(found))
        return found;
    PQclear(found);
    if (create_table(self, why))
        describe(why, SORTID_ERR_STATE, "the lease table was dropped as soon as it was created");

    /* After a failure too, since another server may have been first. */
    sortid_error second;
    sql_find_tables(new_message(self));
    found = send_message(self, false, &second);
    if (found && PQntuples(found))
        return found;
    if (!found)
        *why = second;
    PQclear(found);
    return NULL;
}

static bool read_table(postgresql *self, const char *schema, const char *space,
                       const uint64_t *worker, store_rows *out, sortid_error *why) {
    sql_read(new_message(self), schema, space, worker);
    PGresult *result = send_message(self, false, why);
    bool is_read = result != NULL;
    for (int row = 0; is_read && row < PQntuples(result); row++) {
        out->tells_time = true;
        out->earliest = strtoll(PQgetvalue(result, row, 0), NULL, 10);
        out->latest = out->earliest + 1;
        if (!PQgetisnull(result, row, 1))
            is_read =
                store_rows_add(out, PQgetvalue(result, row, 1), PQgetvalue(result, row, 2), why);
    }
    PQclear(result);
    return is_read;
}

static bool settle_on_one(postgresql *self, const lease_table *tables, size_t count,
                          const char *space, sortid_error *why) {
    const lease_table *chosen = table_choose(tables, count, self->settings.schema, why);
    bool is_settled = chosen != NULL;
    for (size_t i = 0; is_settled && !self->settings.schema && i < count; i++) {
        if (&tables[i] == chosen)
            continue;
        store_rows rows = {0};
        is_settled = read_table(self, tables[i].schema, space, NULL, &rows, why)
                         ? table_is_idle(&tables[i], chosen, &rows, clock_wall(), why)
                         : fail(why, why->status, "a second lease table, in %s: %s",
                                tables[i].schema, why->message);
        store_rows_free(&rows);
    }
    if (is_settled && strcmp(self->schema, chosen->schema) != 0) {
        snprintf(self->schema, sizeof self->schema, "%s", chosen->schema);
        log_info("the lease table is %s.sortid_leases", self->schema);
    }
    return is_settled;
}

static bool is_true(const PGresult *result, int row, int column) {
    return *PQgetvalue(result, row, column) == 't';
}

static bool read_rows(store *base, const char *space, const uint64_t *worker, store_rows *out,
                      sortid_error *why) {
    postgresql *self = (postgresql *)base;
    PGresult *found = find_or_create(self, why);
    if (!found)
        return false;
    int count = PQntuples(found);
    lease_table *tables = calloc((size_t)count, sizeof *tables);
    for (int row = 0; tables && row < count; row++)
        tables[row] =
            (lease_table){PQgetvalue(found, row, 0), is_true(found, row, 1), is_true(found, row, 2),
                          is_true(found, row, 3), is_true(found, row, 4)};
    bool is_settled = tables ? settle_on_one(self, tables, (size_t)count, space, why)
                             : fail(why, SORTID_ERR_SYSTEM, "out of memory");
    free(tables);
    PQclear(found);
    return is_settled && read_table(self, self->schema, space, worker, out, why);
}

static store_result swap_row(store *base, const store_swap *change, sortid_error *why) {
    postgresql *self = (postgresql *)base;
    sql_swap(new_message(self), self->schema, change);
    PGresult *result = send_message(self, true, why);
    if (!result)
        return STORE_FAILED;
    bool is_swapped = !strcmp(PQcmdTuples(result), "1");
    PQclear(result);
    return is_swapped ? STORE_SWAPPED : STORE_CONFLICT;
}

static void close_store(store *base) {
    postgresql *self = (postgresql *)base;
    postgresql_client_free(self->client);
    buffer_free(&self->sql);
    free(self);
}

store *store_open_postgresql(const store_settings *settings, sortid_error *why) {
    /* PostgreSQL would cut a longer name short, and keeps pg_ for its own and temporary schemas. */
    if (settings->schema &&
        (strlen(settings->schema) > 63 || !strncmp(settings->schema, "pg_", 3))) {
        describe(why, SORTID_ERR_SPEC,
                 "--lease-schema takes a name of up to 63 bytes that does not start with pg_");
        return NULL;
    }
    postgresql_client *client = postgresql_client_new(settings->url, settings->timeout_ms, why);
    if (!client)
        return NULL;
    postgresql *self = malloc(sizeof *self);
    if (!self) {
        postgresql_client_free(client);
        describe(why, SORTID_ERR_SYSTEM, "out of memory");
        return NULL;
    }
    *self = (postgresql){
        .base = {read_rows, swap_row, close_store}, .settings = *settings, .client = client};
    return &self->base;
}
