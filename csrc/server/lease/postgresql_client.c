#include "lease/postgresql_client.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clock.h"
#include "report.h"

#define LOCK_NOT_AVAILABLE "55P03"
#define STANDBY_HINT "a lock is held for long, or a synchronous standby does not answer"

enum { CONNECT_WAIT_MS = 5000 };

struct postgresql_client {
    const char *url;
    long url_connect_seconds; /* 0 if the URL sets none */
    char connect_seconds[24]; /* for each address */
    PGconn *connection;
    sortid_error warning; /* of the present message */

    /* libpq puts no limit on a name lookup, so a thread connects. It writes to the pipe when it is
     * done, and no second one starts before that. */
    bool is_connecting;
    pthread_t connector;
    int done_pipe[2];
};

static bool await_file(int file, short events, int64_t deadline) {
    struct pollfd wanted = {file, events, 0};
    for (;;) {
        int64_t left = deadline - clock_monotonic();
        int ready = poll(&wanted, 1, left > 0 ? (int)left : 0);
        if (ready >= 0 || errno != EINTR)
            return ready > 0;
    }
}

static void note_warning(void *argument, const PGresult *notice) {
    const char *severity = PQresultErrorField(notice, PG_DIAG_SEVERITY_NONLOCALIZED);
    if (!severity || !strcmp(severity, "WARNING"))
        describe(&((postgresql_client *)argument)->warning, SORTID_ERR_STATE,
                 "the commit may not last: %s", PQresultErrorMessage(notice));
}

/* A new connection also finds the new primary after a failover. */
static bool hang_up(postgresql_client *self, const char *reason, sortid_error *why) {
    describe(why, SORTID_ERR_STATE, "%s", reason ? reason : PQerrorMessage(self->connection));
    PQfinish(self->connection);
    self->connection = NULL;
    return false;
}

static void *connect_and_tell(void *argument) {
    postgresql_client *self = argument;
    /* The URL overrides what comes before it. */
    const char *const keys[] = {"target_session_attrs", "fallback_application_name", "dbname",
                                "connect_timeout",      "client_encoding",           NULL};
    const char *const values[] = {"read-write",          "sortidd", self->url,
                                  self->connect_seconds, "UTF8",    NULL};
    PGconn *connection = PQconnectdbParams(keys, values, 1);
    while (write(self->done_pipe[1], "", 1) < 0 && errno == EINTR)
        continue;
    return connection;
}

static void join_connector(postgresql_client *self) {
    void *connection = NULL;
    pthread_join(self->connector, &connection);
    self->connection = connection;
    self->is_connecting = false;
}

static bool connect_once(postgresql_client *self, sortid_time limit, sortid_error *why) {
    if (self->connection)
        return true;
    long seconds = (long)((limit + SORTID_SECOND - 1) / SORTID_SECOND);
    if (!self->is_connecting)
        snprintf(self->connect_seconds, sizeof self->connect_seconds, "%ld",
                 self->url_connect_seconds ? self->url_connect_seconds : seconds);
    if (!self->is_connecting && pthread_create(&self->connector, NULL, connect_and_tell, self) != 0)
        return fail(why, SORTID_ERR_SYSTEM, "cannot start a thread");
    self->is_connecting = true;
    char done;
    if (!await_file(self->done_pipe[0], POLLIN, clock_monotonic() + CONNECT_WAIT_MS) ||
        read(self->done_pipe[0], &done, 1) != 1)
        return fail(why, SORTID_ERR_STATE,
                    "PostgreSQL, or the lookup of its name, did not answer in time");
    join_connector(self);
    if (PQstatus(self->connection) != CONNECTION_OK || PQsetnonblocking(self->connection, 1) != 0)
        return hang_up(self, NULL, why);
    PQsetNoticeReceiver(self->connection, note_warning, self);
    return true;
}

/* libpq's own blocking calls would wait for ever on a connection that has gone silent. */
static bool await_result(postgresql_client *self, int64_t deadline, sortid_error *why) {
    for (;;) {
        int unsent = PQflush(self->connection);
        if (unsent < 0)
            return hang_up(self, NULL, why);
        if (!PQisBusy(self->connection))
            return true;
        if (!await_file(PQsocket(self->connection), unsent ? POLLIN | POLLOUT : POLLIN, deadline))
            return hang_up(self, "PostgreSQL did not answer in time", why);
        if (!PQconsumeInput(self->connection))
            return hang_up(self, NULL, why);
    }
}

static bool is_success(postgresql_client *self, const PGresult *result, sortid_error *why) {
    if (PQresultStatus(result) == PGRES_TUPLES_OK || PQresultStatus(result) == PGRES_COMMAND_OK)
        return true;
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    bool is_locked = state && !strcmp(state, LOCK_NOT_AVAILABLE);
    return hang_up(
        self, is_locked ? STANDBY_HINT : PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY), why);
}

PGresult *postgresql_client_run(postgresql_client *self, const sortid_lease_task *task,
                                sortid_error *why) {
    bool is_write = task->step == SORTID_LEASE_WRITE;
    if (!connect_once(self, task->time, why))
        return NULL;
    self->warning.status = SORTID_OK;
    if (!PQsendQuery(self->connection, task->text)) {
        hang_up(self, NULL, why);
        return NULL;
    }
    int64_t deadline = clock_monotonic() + task->time / SORTID_MILLISECOND;
    PGresult *result = NULL;
    while (await_result(self, deadline, why)) {
        PGresult *next = PQgetResult(self->connection);
        /* A cancelled wait for a standby ends in success, with only a warning. */
        if (!next && is_write && self->warning.status != SORTID_OK) {
            *why = self->warning;
            break;
        }
        if (!next)
            return result;
        PQclear(result);
        result = next;
        if (!is_success(self, result, why))
            break;
    }
    PQclear(result);
    return NULL;
}

/* libpq's complaints quote the URL, or take a password without a host for a port. */
static bool read_url(const char *url, long *connect_seconds) {
    PQconninfoOption *parts = PQconninfoParse(url, NULL);
    bool is_good = parts != NULL;
    for (const PQconninfoOption *part = parts; is_good && part->keyword; part++) {
        if (part->val && !strcmp(part->keyword, "port"))
            is_good = !part->val[strspn(part->val, "0123456789,")];
        /* To libpq, 0 means for ever. */
        if (part->val && !strcmp(part->keyword, "connect_timeout") &&
            strtol(part->val, NULL, 10) > 0)
            *connect_seconds = strtol(part->val, NULL, 10);
    }
    PQconninfoFree(parts);
    return is_good;
}

postgresql_client *postgresql_client_new(const char *url, sortid_error *why) {
    long connect_seconds = 0;
    if (!read_url(url, &connect_seconds)) {
        describe(why, SORTID_ERR_SPEC,
                 "the lease URL must look like postgresql://USER@HOST:PORT/DATABASE, with only "
                 "libpq's parameters after a ?, and %% written as %%25");
        return NULL;
    }
    postgresql_client *self = calloc(1, sizeof *self);
    if (!self || pipe(self->done_pipe) != 0) {
        describe(why, SORTID_ERR_SYSTEM, "out of memory or files");
        free(self);
        return NULL;
    }
    self->url = url;
    self->url_connect_seconds = connect_seconds;
    return self;
}

/* The server's own limit on stopping ends the wait for a connector. */
void postgresql_client_free(postgresql_client *self) {
    if (self->is_connecting)
        join_connector(self);
    PQfinish(self->connection);
    close(self->done_pipe[0]);
    close(self->done_pipe[1]);
    free(self);
}
