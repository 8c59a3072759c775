/* The side of a lease that ids are drawn from: its worker and its time, in this process's memory.
 * The lock of the scheme's space guards all of it. */
#pragma once

#include "../state/file.h"

/* How long ids wait for a claim or a renewal. */
#define HOLDING_PATIENCE (10 * SORTID_SECOND)

typedef struct holding {
    const sortid_scheme *scheme;
    space *here;
    struct holding *next;
    bool is_for_folder; /* then ids come from the state folder, and this only keeps the status */

    uint64_t fork_stamp; /* all below belongs to this one */
    sortid_lease_status status;
    state_file file;
    state_record record;
    bool is_wanted;
    uint64_t wanted_tick;
    sortid_time waiting_since, last_asked; /* monotonic */
    /* Until this time on the wall clock, the last failure stands, and calls do not wait. */
    sortid_time failing_until;
} holding;

/* How many leases this process has closed. */
INTERNAL uint64_t holding_count_closings(void);
INTERNAL sortid_status holding_open(const sortid_scheme *scheme, bool is_for_folder, holding **out,
                                    sortid_error *why);
INTERNAL void holding_close(holding *held);
/* A copy of a lease's scheme with a fixed worker makes ids only where a lease guards that worker.
 */
INTERNAL sortid_status holding_rejoin(sortid_scheme *scheme, const char *origin, size_t len,
                                      sortid_error *why);

/* Takes the lock, and forgets a worker from before a fork or a reseed. */
INTERNAL void holding_lock(holding *held);
INTERNAL void holding_unlock(holding *held);

/* ---- With the lock taken ---- */

/* The holding that a scheme draws on, or NULL. Fails if the one that it needs is closed. */
INTERNAL_HOT sortid_status holding_for(const sortid_scheme *scheme, space *here, holding **out,
                                       sortid_error *why);
/* `home` is the worker's own space. */
INTERNAL void holding_grant(holding *held, space *home, sortid_time floor, sortid_time ceiling);
/* Says why there is no id for a tick outside the lease, and asks for a claim or a renewal. */
INTERNAL_COLD sortid_status holding_refuse(holding *held, uint64_t tick, sortid_error *why);
INTERNAL bool holding_keeps_ids_waiting(const holding *held);
/* Where the last id of this process ends, in Unix milliseconds; 0 if it has made none. */
INTERNAL int64_t holding_used_until(const holding *held);
