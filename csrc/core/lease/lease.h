/* A lease as its holder drives it. A round claims, renews or gives back a worker: it finds the
 * table, reads it, and swaps one record. round.c decides what to do, and exchange.c words it as
 * tasks. */
#pragma once

#include "claim.h"
#include "holding.h"
#include "table.h"

#define LEASE_NOTES_MAX 6

typedef enum lease_stage {
    STAGE_RESTING,
    STAGE_PREPARING,
    STAGE_FINDING,
    STAGE_ASKING_SCHEMA,
    STAGE_CREATING,
    STAGE_READING_OTHER,
    STAGE_READING,
    STAGE_SWAPPING,
    STAGE_ENDED
} lease_stage;

typedef enum lease_goal { GOAL_CLAIM, GOAL_RENEW, GOAL_RELEASE } lease_goal;

typedef struct lease_note {
    sortid_lease_step step;
    sortid_error words;
} lease_note;

/* What one process knows of its lease. A fork or a reseed starts it afresh. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): grouped by meaning, and made once
typedef struct lease_life {
    uint64_t fork_stamp;
    claimant claimant;
    bool has_worker;   /* the store's record of `worker` may be ours */
    bool is_announced; /* and ids have been granted under it */
    uint64_t worker;
    bool has_failed_grant;
    sortid_time next_switch; /* the monotonic time from which an unusable worker may be left */
    size_t rows_seen;        /* in the last read of the whole space */
    int64_t lost_until;      /* by when the leases that the store has lost have all ended */
    sortid_time first_round; /* monotonic */
    unsigned releases;       /* rounds that tried to give the worker back */

    /* The last round, on both clocks, and the pause that follows it. */
    sortid_time ended_wall, ended_monotonic, pause;
    bool has_failed;

    /* The present round. */
    lease_stage stage;
    lease_goal goal;
    bool is_asked; /* its task is out, and awaits an answer */
    bool is_switching;
    unsigned conflicts;
    int64_t asked_at; /* Unix milliseconds */
    claim change;     /* `replaces` only tells whether there is an `expected` */
    char expected[LEASE_RECORD_SIZE], record[LEASE_RECORD_SIZE];

    /* Its search for the table. */
    size_t prepared;
    char schema[LEASE_SCHEMA_SIZE];    /* of the table last used; empty before that */
    char candidate[LEASE_SCHEMA_SIZE]; /* of the one to create, or to look into */
    bool has_created;
    sortid_error creation_failure;
    char *others; /* a copy of the tables found, while each is looked into */
    scanner others_left;

    lease_note notes[LEASE_NOTES_MAX];
    size_t note_count, notes_told;
} lease_life;

struct sortid_lease {
    const sortid_scheme *scheme;
    holding *holding;
    const dialect *sql;
    int64_t lease_ms;
    char named_schema[LEASE_SCHEMA_SIZE];
    char label[LEASE_HOLDER_SIZE - 40];
    lease_life life;
    sortid_lease_task task;
    char text[4096];
};

/* ---- round.c ---- */

PRINTS(3, 4)
INTERNAL void round_note(sortid_lease *lease, sortid_lease_step step, const char *text, ...);
/* Starts a round if one is due, and otherwise gives the time until then. */
INTERNAL sortid_time round_start_if_due(sortid_lease *lease);
INTERNAL sortid_status round_take_rows(sortid_lease *lease, const lease_rows *rows,
                                       sortid_error *why);
INTERNAL sortid_status round_take_swap(sortid_lease *lease, bool is_swapped, sortid_error *why);
/* Ends the round. `is_passing`: the store is only busy, so a first claim is worth waiting for. */
INTERNAL void round_fail(sortid_lease *lease, const sortid_error *failure, bool is_passing);
/* How long one task may take. */
INTERNAL sortid_time round_time_limit(const sortid_lease *lease);

/* ---- lease.c ---- */

INTERNAL size_t lease_worker_fields(const sortid_lease *lease, uint64_t worker, sortid_field *out);
