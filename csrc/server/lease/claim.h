/* Decides which worker to take, and for what id time. It has no effects: the one rule that keeps
 * ids apart is here, that a new holder's floor is the old ceiling and no ceiling ever falls. */
#ifndef SORTIDD_CLAIM_H
#define SORTIDD_CLAIM_H

#include "lease/record.h"
#include "lease/store.h"

/* A worker is an id with only its node fields filled in. */
typedef struct claimant {
    char holder[HOLDER_SIZE]; /* unique to this run of this process */
    uint64_t fixed_bits;      /* the node fields that the spec sets */
    uint64_t leased_mask;     /* the bits that it leaves to the lease */
    int64_t lease_ms;
    int64_t highest_asked; /* the highest ceiling ever sent to the store */
    /* Whether this host could use a worker, asked with `host`. */
    bool (*can_serve)(const void *host, uint64_t worker, sortid_error *why);
    const void *host;
} claimant;

typedef struct claim {
    uint64_t worker;
    const char *expected; /* points into the rows; NULL for a worker without a record */
    record record;
    bool is_by_holder;
} claim;

/* The renewal of a row, if it is still the claimant's. */
bool claim_renewal(const claimant *self, const store_row *row, int64_t now, claim *out);
/* Puts back the record of a lease that is still running, after the store has lost it. */
claim claim_restoration(const claimant *self, uint64_t worker, int64_t floor, int64_t now);
/* Whether another holder's row overlaps time that was granted up to `ceiling`. */
bool claim_is_overlapped(const claimant *self, const store_row *row, int64_t ceiling);
/* The same row without a holder, if it is still the claimant's. */
bool claim_release(const claimant *self, const store_row *row, claim *out);
/* The best free worker that this host can serve, or with `pass_over` one that many places down
 * among its equals, so that servers that start together stop colliding. Sorts the rows. */
bool claim_choose(const claimant *self, store_rows *rows, int64_t now, size_t pass_over, claim *out,
                  sortid_error *why);

#endif
