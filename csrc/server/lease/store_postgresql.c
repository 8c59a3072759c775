#include <stdlib.h>

#include "lease/postgresql_client.h"
#include "lease/store.h"
#include "report.h"

typedef struct postgresql {
    store base;
    postgresql_client *client;
} postgresql;

static bool run_sql(store *base, const sortid_lease_task *task, buffer *answer, int *changed,
                    sortid_error *why) {
    PGresult *result = postgresql_client_run(((postgresql *)base)->client, task, why);
    if (!result)
        return false;
    for (int row = 0; row < PQntuples(result); row++)
        buffer_printf(answer, "%s%s", row ? "\n" : "", PQgetvalue(result, row, 0));
    *changed = (int)strtol(PQcmdTuples(result), NULL, 10);
    PQclear(result);
    return true;
}

static void close_store(store *base) {
    postgresql_client_free(((postgresql *)base)->client);
    free(base);
}

store *store_open_postgresql(const store_settings *settings, sortid_error *why) {
    postgresql_client *client = postgresql_client_new(settings->url, why);
    if (!client)
        return NULL;
    postgresql *self = malloc(sizeof *self);
    if (!self) {
        postgresql_client_free(client);
        describe(why, SORTID_ERR_SYSTEM, "out of memory");
        return NULL;
    }
    *self = (postgresql){{SORTID_STORE_POSTGRESQL, run_sql, close_store}, client};
    return &self->base;
}
