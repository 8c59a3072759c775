/* Decides which worker to take, and for what id time. The one rule that keeps ids apart is here: a
 * new holder's floor is the old ceiling, and a ceiling falls only to above its holder's last id. */
#pragma once

#include "../crypto/random.h"
#include "../format/scheme.h"
#include "rows.h"

typedef struct claimant {
    const sortid_scheme *scheme;
    char holder[LEASE_HOLDER_SIZE]; /* unique to this run of this process */
    int64_t lease_ms;
    int64_t highest_asked; /* the highest ceiling ever sent to the store */
    uint64_t *rivals;      /* workers that run in another lease table */
    size_t rival_count;
    bool is_for_folder; /* then a worker must also suit this host's state files */
} claimant;

typedef struct claim {
    uint64_t worker;
    const lease_row *replaces; /* NULL for a worker without a record */
    lease_record record;
    bool is_by_holder; /* a renewal or a giving back */
} claim;

/* The renewal of a row, if it is still the claimant's. */
INTERNAL bool claim_renewal(const claimant *self, const lease_row *row, int64_t now, claim *out);
/* Puts back the record of a lease that is still running, after the store has lost it. */
INTERNAL claim claim_restoration(const claimant *self, uint64_t worker, int64_t floor, int64_t now);
/* Whether another holder's row overlaps time that was granted up to `ceiling`. */
INTERNAL bool claim_is_overlapped(const claimant *self, const lease_row *row, int64_t ceiling);
/* The row without a holder and without the time after `used_until`, if it is the claimant's. */
INTERNAL bool claim_release(const claimant *self, const lease_row *row, int64_t used_until,
                            claim *out);
/* The best free worker: the lowest, or so that racing claimants stop colliding, any of the lowest
 * `choices` among its equals. */
INTERNAL sortid_status claim_choose(const claimant *self, const lease_rows *rows, int64_t now,
                                    size_t choices, random_stream *random, claim *out,
                                    sortid_error *why);
