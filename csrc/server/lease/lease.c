#include "lease/lease.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lease/store.h"
#include "report.h"

struct lease {
    const char *name;
    const char *space;
    sortid_lease *core;
    store *store; /* only the thread uses it */
    int stop_pipe[2];
    bool started;
    atomic_bool ended;
};

static void run_task(lease *self, const sortid_lease_task *task) {
    buffer answer = {0};
    int changed = 0;
    sortid_error why;
    if (self->store->run(self->store, task, &answer, &changed, &why) &&
        (!answer.failed || fail(&why, SORTID_ERR_SYSTEM, "out of memory")))
        sortid_lease_answer(self->core, answer.data, answer.len, changed);
    else
        sortid_lease_fail(self->core, why.message, strlen(why.message));
    buffer_free(&answer);
}

/* A clock that is wrong from the start ends the server. Later, the lease waits for it. */
static void warn(lease *self, const char *text) {
    sortid_lease_status status = lease_look(self);
    bool is_fatal = status.error.status == SORTID_ERR_CLOCK && !status.has_had_good_clock;
    report(is_fatal ? "error" : "warning", "%s: %s", self->name, text);
    if (is_fatal)
        sortid_lease_close(self->core);
}

static void *keep_lease(void *argument) {
    lease *self = argument;
    for (const sortid_lease_task *task;
         (task = sortid_lease_next(self->core))->step != SORTID_LEASE_END;) {
        if (task->step == SORTID_LEASE_NOTE)
            log_info("%s: %s", self->name, task->text);
        else if (task->step == SORTID_LEASE_WARN)
            warn(self, task->text);
        else if (task->step != SORTID_LEASE_REST)
            run_task(self, task);
        else if (poll(&(struct pollfd){self->stop_pipe[0], POLLIN, 0}, 1,
                      (int)(task->time / SORTID_MILLISECOND) + 1) > 0)
            sortid_lease_close(self->core);
    }
    self->store->close(self->store);
    self->ended = true;
    return NULL;
}

bool lease_is_wanted(const sortid_scheme *scheme) {
    sortid_field fields[SORTID_FIELDS_MAX];
    for (size_t i = sortid_fields(scheme, NULL, fields); i-- > 0;)
        if (fields[i].setting == SORTID_LEASED)
            return true;
    return false;
}

lease *lease_new(const char *name, const sortid_scheme *scheme, const options *settings,
                 sortid_error *why) {
    const char *schema = settings->lease_schema ? settings->lease_schema : "";
    store_settings where = {settings->lease, sortid_scheme_info(scheme)->space};
    store *opened = store_open(&where, why);
    if (!opened)
        return NULL;
    lease *self = calloc(1, sizeof *self);
    if (!self || pipe(self->stop_pipe) != 0) {
        describe(why, SORTID_ERR_SYSTEM, "out of memory or files");
    } else if (sortid_lease_new(scheme, opened->kind, settings->lease_ms * SORTID_MILLISECOND,
                                schema, strlen(schema), "", 0, SORTID_LEASE_TO_FOLDER, &self->core,
                                why) == SORTID_OK) {
        self->name = name;
        self->space = where.space;
        self->store = opened;
        return self;
    }
    opened->close(opened);
    free(self);
    return NULL;
}

bool lease_start(lease *self, sortid_error *why) {
    if (self->started)
        return true;
    log_info("%s: looking for a worker in the space %s", self->name, self->space);
    pthread_t thread;
    if (pthread_create(&thread, NULL, keep_lease, self) != 0)
        return fail(why, SORTID_ERR_SYSTEM, "cannot start a thread");
    pthread_detach(thread);
    self->started = true;
    return true;
}

void lease_stop(lease *self) {
    if (self->stop_pipe[1] >= 0)
        close(self->stop_pipe[1]);
    self->stop_pipe[1] = -1;
}

bool lease_has_ended(lease *self) {
    return self->ended;
}

sortid_lease_status lease_look(lease *self) {
    sortid_lease_status status;
    sortid_lease_look(self->core, &status);
    return status;
}

uint64_t lease_field(lease *self, const char *name) {
    sortid_field fields[SORTID_FIELDS_MAX];
    for (size_t i = sortid_lease_fields(self->core, fields); i-- > 0;)
        if (!strcmp(fields[i].name, name))
            return fields[i].low;
    return 0;
}

bool lease_is_current(lease *self, sortid_error *why) {
    if (sortid_lease_ready(self->core, why) == SORTID_OK)
        return true;
    /* To a client, the lease is missing whatever the cause. */
    why->status = SORTID_ERR_STATE;
    return false;
}
