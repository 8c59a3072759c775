/* Holders on skewed clocks share four workers over a network that delays, loses and fails messages.
 * Each millisecond of each worker has one owner at most, and every id lies in its maker's time. */
#include "rig.h"

enum { HOLDERS = 7, STEPS = 40000, EARLIEST = -10000, SPAN_MS = 600000, STRAYS = 8 };

typedef struct {
    holder held;
    uint16_t name;
    int64_t skew, last_id_ms, paused_until;
    enum { IDLE, SENT, SERVED } stage;
    message mail;
} member;

static uint64_t seed;
static uint16_t owners[WORKERS][SPAN_MS], names;
static message strays[STRAYS]; /* writes that were reported as failed, and may yet arrive */
static unsigned ids_made, handovers;

static int64_t below(int64_t limit) {
    return (int64_t)(draw(&seed) % (uint64_t)limit);
}

static uint16_t *owner_of(uint64_t worker, int64_t ms) {
    int64_t index = ms - START_MS - EARLIEST;
    EXPECT(index >= 0 && index < SPAN_MS, "%" PRId64 " is outside the run", ms);
    return &owners[worker][index];
}

static void join(member *self) {
    *self = (member){.name = ++names, .skew = below(4000) - 2000};
    skew_ms = self->skew;
    self->held = hold_apart(below(8) ? LEASED : FOUR_WORKERS " worker=1", "same-label");
}

static void note_grant(const member *self) {
    sortid_lease_status status = status_of(&self->held);
    int64_t floor = status.floor / SORTID_MILLISECOND;
    handovers += *owner_of(status.worker >> 12, floor) == 0;
    for (int64_t ms = floor; ms < status.ceiling / SORTID_MILLISECOND; ms++) {
        uint16_t *owner = owner_of(status.worker >> 12, ms);
        EXPECT(!*owner || *owner == self->name, "holders %d and %d overlap", *owner, self->name);
        *owner = self->name;
    }
}

/* From now on it can make no id, so it needs none of the time after its last. */
static void close_lease(member *self) {
    sortid_lease_close(self->held.lease);
    for (int worker = 0; worker < WORKERS; worker++)
        for (int64_t ms = START_MS + EARLIEST; ms < true_ms + 20000; ms++)
            if (ms > self->last_id_ms && *owner_of((uint64_t)worker, ms) == self->name)
                *owner_of((uint64_t)worker, ms) = 0;
}

static void make_id(member *self) {
    attempt made = try_id(&self->held);
    if (made.why.status != SORTID_OK) {
        (void)sortid_lease_ready(self->held.lease, NULL); /* hastens the next round */
        return;
    }
    EXPECT(*owner_of(made.worker, made.ms) == self->name, "an id outside its holder's time");
    self->last_id_ms = made.ms;
    ids_made++;
}

static void talk(member *self) {
    if (self->stage == IDLE) {
        const sortid_lease_task *task = next_task(&self->held);
        if (task->step == SORTID_LEASE_END) {
            drop(&self->held);
            join(self);
        } else if (task->step != SORTID_LEASE_REST) {
            self->mail = message_of(task);
            self->stage = SENT;
        }
    } else if (below(10) == 0) {
        if (self->stage == SENT)
            strays[below(STRAYS)] = self->mail;
        sortid_lease_fail(self->held.lease, "timed out", strlen("timed out"));
        self->stage = IDLE;
    } else if (self->stage == SENT) {
        store_serve(&self->mail);
        self->stage = SERVED;
    } else {
        uint64_t grants = status_of(&self->held).grants;
        deliver(&self->held, &self->mail);
        sortid_lease_status status = status_of(&self->held);
        if (status.grants > grants && status.is_open)
            note_grant(self);
        self->stage = IDLE;
    }
}

static void act(member *self) {
    int64_t choice = below(1000);
    skew_ms = self->skew;
    if (choice < 1) {
        drop(&self->held); /* killed */
        join(self);
    } else if (choice < 4) {
        close_lease(self);
    } else if (choice < 6) {
        self->paused_until = true_ms + below(3 * (int64_t)LEASE_MS);
    } else if (choice < 9) {
        self->skew = below(4000) - 2000;
    } else if (choice < 30) {
        store_serve(&strays[below(STRAYS)]);
    } else if (choice < 400) {
        make_id(self);
    } else {
        talk(self);
    }
}

START_TEST(no_two_holders_are_granted_the_same_time) {
    member members[HOLDERS];
    seed = (uint64_t)_i;
    for (int i = 0; i < HOLDERS; i++)
        join(&members[i]);
    for (int step = 0; step < STEPS; step++) {
        true_ms += below(12);
        member *self = &members[below(HOLDERS)];
        if (true_ms >= self->paused_until)
            act(self);
    }
    ck_assert_uint_gt(ids_made, 1000);
    ck_assert_uint_gt(handovers, 30);
    for (int i = 0; i < HOLDERS; i++)
        drop(&members[i].held);
}
END_TEST

void add_overlap_tests(Suite *suite) {
    tcase_add_loop_test(add_case(suite, "overlap"), no_two_holders_are_granted_the_same_time, 0,
                        SLOWDOWN == 1 ? 12 : 1);
}
