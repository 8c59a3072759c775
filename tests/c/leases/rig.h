/* A lease store in memory, and a clock that only the tests move. */
#pragma once

#include "../support.h"

#define FOUR_WORKERS "snowflake layout=timestamp:41,worker:2,sequence:12"
#define LEASED FOUR_WORKERS " worker=lease"
#define START_MS INT64_C(1700000000000)

enum { WORKERS = 4, LEASE_MS = 3000, RECORD_SIZE = 400 };

/* The store's time in Unix milliseconds, and how far this process's wall clock is ahead of it. */
extern _Atomic int64_t true_ms, skew_ms;

/* It ignores the space, so that holders with different epochs meet in it. */
extern char stored[WORKERS][RECORD_SIZE];

typedef struct {
    char holder[200];
    int64_t floor, ceiling;
} record;

record stored_record(uint64_t worker);
void store_record(uint64_t worker, const char *holder, int64_t floor, int64_t ceiling);

/* A task on its way to the store, and then its answer on the way back. */
typedef struct {
    bool writes, is_for_one_worker, changed;
    uint64_t worker;
    char expected[RECORD_SIZE], record[RECORD_SIZE], answer[(WORKERS + 1) * (RECORD_SIZE + 4)];
} message;

message message_of(const sortid_lease_task *task);
void store_serve(message *sent);

typedef struct {
    sortid_scheme *scheme;
    sortid_lease *lease;
} holder;

/* Its label is `name`, and it has asked for a worker. */
holder hold(const char *spec, const char *name);
/* The same in an id space of its own, so that it shares no memory of ids with other holders, as in
 * another process. Compare its ids by worker and time. */
holder hold_apart(const char *spec, const char *name);
void drop(holder *self);

/* The next task that is not a note or a warning. */
const sortid_lease_task *next_task(const holder *self);
void deliver(const holder *self, const message *served);
/* Does tasks up to a rest or the end, and returns that. */
const sortid_lease_task *run_round(const holder *self);
/* Does a round's reads, and returns its write without sending it. */
message run_to_write(const holder *self);
sortid_lease_status status_of(const holder *self);

typedef struct {
    sortid_error why;
    sortid_id id;
    uint64_t worker;
    int64_t ms;
} attempt;

/* Never waits: `why.status` may be SORTID_BUSY. */
attempt try_id(const holder *self);

void add_protocol_tests(Suite *suite);
void add_lease_process_tests(Suite *suite);
void add_overlap_tests(Suite *suite);
