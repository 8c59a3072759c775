/* The lease tests. Check gives each its own process, and so a fresh store and clock. */
#define _GNU_SOURCE
#include "leases/rig.h"

#include <time.h>

_Atomic int64_t true_ms = START_MS, skew_ms;
char stored[WORKERS][RECORD_SIZE];

/* The core is linked into this program, and so calls this instead of libc's. */
int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    bool is_wall = clock_id == CLOCK_REALTIME || clock_id == CLOCK_REALTIME_COARSE;
    int64_t ms = true_ms + (is_wall ? skew_ms : 1000000 - START_MS);
    *tp = (struct timespec){.tv_sec = (time_t)(ms / 1000), .tv_nsec = (long)(ms % 1000 * 1000000)};
    return 0;
}

static int64_t number_after(const char *text, const char *key) {
    const char *at = strstr(text, key);
    EXPECT(at, "no %s in '%s'", key, text);
    return strtoll(at + strlen(key), NULL, 10);
}

record stored_record(uint64_t worker) {
    record out = {.floor = number_after(stored[worker], "\"floor\":"),
                  .ceiling = number_after(stored[worker], "\"ceiling\":")};
    const char *name = strstr(stored[worker], "\"holder\":\"") + strlen("\"holder\":\"");
    memcpy(out.holder, name, strcspn(name, "\""));
    return out;
}

void store_record(uint64_t worker, const char *holder, int64_t floor, int64_t ceiling) {
    snprintf(stored[worker], RECORD_SIZE,
             "{\"version\":1,\"holder\":\"%s\",\"floor\":%" PRId64 ",\"ceiling\":%" PRId64 "}",
             holder, floor, ceiling);
}

/* In these layouts the worker lies above 12 bits of sequence. */
message message_of(const sortid_lease_task *task) {
    EXPECT(task->step == SORTID_LEASE_READ || task->step == SORTID_LEASE_WRITE, "step %d",
           task->step);
    message out = {.writes = task->step == SORTID_LEASE_WRITE,
                   .is_for_one_worker = task->is_for_one_worker,
                   .worker = task->worker >> 12};
    EXPECT(out.worker < WORKERS, "worker %" PRIu64, task->worker);
    snprintf(out.expected, RECORD_SIZE, "%s", task->expected ? task->expected : "");
    snprintf(out.record, RECORD_SIZE, "%s", task->record ? task->record : "");
    return out;
}

void store_serve(message *sent) {
    if (sent->writes) {
        sent->changed = strcmp(stored[sent->worker], sent->expected) == 0;
        if (sent->changed)
            memcpy(stored[sent->worker], sent->record, RECORD_SIZE);
        return;
    }
    int64_t now = true_ms;
    char *end = sent->answer + sprintf(sent->answer, "time %" PRId64 " %" PRId64, now, now + 1);
    for (unsigned worker = WORKERS; worker-- > 0;)
        if (*stored[worker] && (!sent->is_for_one_worker || worker == sent->worker))
            end += sprintf(end, "\n%u %.*s", worker << 12, RECORD_SIZE - 1, stored[worker]);
}

holder hold(const char *spec, const char *name) {
    holder self = {.scheme = live_scheme(spec)};
    sortid_error why;
    EXPECT(!sortid_lease_new(self.scheme, SORTID_STORE_RECORDS, MS(LEASE_MS), "", 0, name,
                             strlen(name), 0, &self.lease, &why),
           "%s: %s", spec, why.message);
    EXPECT(sortid_lease_ready(self.lease, &why) && why.reason == SORTID_REASON_LEASE_DUE,
           "ready before any claim");
    return self;
}

holder hold_apart(const char *spec, const char *name) {
    static int count;
    char own[200];
    count++;
    snprintf(own, sizeof own, "%s epoch=2020-01-01T%02d:%02d:%02dZ", spec, count / 3600,
             count / 60 % 60, count % 60);
    return hold(own, name);
}

void drop(holder *self) {
    sortid_lease_free(self->lease);
    sortid_scheme_free(self->scheme);
}

const sortid_lease_task *next_task(const holder *self) {
    for (;;) {
        const sortid_lease_task *task = sortid_lease_next(self->lease);
        if (task->step != SORTID_LEASE_NOTE && task->step != SORTID_LEASE_WARN)
            return task;
    }
}

void deliver(const holder *self, const message *served) {
    sortid_lease_answer(self->lease, served->answer, strlen(served->answer), served->changed);
}

const sortid_lease_task *run_round(const holder *self) {
    for (;;) {
        const sortid_lease_task *task = next_task(self);
        if (task->step == SORTID_LEASE_REST || task->step == SORTID_LEASE_END)
            return task;
        message sent = message_of(task);
        store_serve(&sent);
        deliver(self, &sent);
    }
}

message run_to_write(const holder *self) {
    for (;;) {
        message sent = message_of(next_task(self));
        if (sent.writes)
            return sent;
        store_serve(&sent);
        deliver(self, &sent);
    }
}

sortid_lease_status status_of(const holder *self) {
    sortid_lease_status status;
    sortid_lease_look(self->lease, &status);
    return status;
}

attempt try_id(const holder *self) {
    attempt out = {0};
    size_t made;
    out.why.status = sortid_try_generate(self->scheme, SORTID_NOW, SORTID_OUTPUT_IDS, &out.id, 1,
                                         &made, &out.why);
    if (out.why.status == SORTID_OK) {
        out.worker = field_of(self->scheme, &out.id, "worker").low;
        out.ms = time_of_id(self->scheme, &out.id) / SORTID_MILLISECOND;
    }
    return out;
}

void add_tests(Suite *suite) {
    add_protocol_tests(suite);
    add_lease_process_tests(suite);
    add_overlap_tests(suite);
}
