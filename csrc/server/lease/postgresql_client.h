/* One connection through libpq, on which every wait ends. */
#ifndef SORTIDD_POSTGRESQL_CLIENT_H
#define SORTIDD_POSTGRESQL_CLIENT_H

#include <libpq-fe.h>
#include <stdbool.h>

#include "sortid.h"

typedef struct postgresql_client postgresql_client;

/* The URL must outlive the client, which connects when first used. */
postgresql_client *postgresql_client_new(const char *url, sortid_error *why);
void postgresql_client_free(postgresql_client *self);
/* Runs the task's statements as one transaction, and gives the last one's result once it is
 * committed. A write fails if PostgreSQL warns. */
PGresult *postgresql_client_run(postgresql_client *self, const sortid_lease_task *task,
                                sortid_error *why);

#endif
