#include "claim.h"
#include "../base/error.h"
#include "../codec/iso8601.h"

/* When so many workers fail on this host, the fault is the folder's. */
#define UNSERVABLE_MAX 1024

/* From best to worst. */
typedef enum standing {
    STANDING_OWN,          /* the store took a claim whose answer got lost */
    STANDING_FREE,         /* never used, given back, or long expired */
    STANDING_JUST_EXPIRED, /* its holder may be about to renew it */
    STANDING_FREE_SOON,    /* given back, with its ceiling still ahead */
    STANDING_TAKEN,
    STANDING_UNREADABLE
} standing;

static int64_t later_of(int64_t one, int64_t other) {
    return one > other ? one : other;
}

/* A copy of this process, as in a cloned virtual machine, has the same name but other ceilings. */
static bool claim_is_own(const claimant *self, const lease_record *old) {
    return same_text(old->holder, self->holder) && old->ceiling <= self->highest_asked;
}

static standing claim_judge(const claimant *self, uint64_t worker, const lease_row *row,
                            int64_t now, claim *out) {
    lease_record old = {.floor = now, .ceiling = now};
    if (row && !lease_record_read(row->text, &old))
        return STANDING_UNREADABLE;
    bool is_renewal = claim_is_own(self, &old);
    *out = (claim){.worker = worker, .replaces = row, .is_by_holder = is_renewal};
    memcpy(out->record.holder, self->holder, LEASE_HOLDER_SIZE);
    out->record.floor = is_renewal ? old.floor : old.ceiling;
    /* MySQL would report a write that changes nothing as a conflict. */
    out->record.ceiling = later_of(old.ceiling + 1, now + self->lease_ms);

    if (is_renewal)
        return STANDING_OWN;
    if (old.ceiling <= now)
        return old.holder[0] && old.ceiling > now - self->lease_ms ? STANDING_JUST_EXPIRED
                                                                   : STANDING_FREE;
    return !old.holder[0] && old.ceiling < now + self->lease_ms ? STANDING_FREE_SOON
                                                                : STANDING_TAKEN;
}

bool claim_renewal(const claimant *self, const lease_row *row, int64_t now, claim *out) {
    return claim_judge(self, row->worker, row, now, out) == STANDING_OWN;
}

claim claim_restoration(const claimant *self, uint64_t worker, int64_t floor, int64_t now) {
    claim restored;
    claim_judge(self, worker, NULL, now, &restored);
    restored.record.floor = floor;
    restored.record.ceiling = later_of(restored.record.ceiling, self->highest_asked);
    restored.is_by_holder = true;
    return restored;
}

bool claim_is_overlapped(const claimant *self, const lease_row *row, int64_t ceiling) {
    lease_record other;
    return lease_record_read(row->text, &other) && !same_text(other.holder, self->holder) &&
           other.floor < ceiling;
}

bool claim_release(const claimant *self, const lease_row *row, int64_t used_until, claim *out) {
    *out = (claim){.worker = row->worker, .replaces = row, .is_by_holder = true};
    lease_record *record = &out->record;
    if (!lease_record_read(row->text, record) || !claim_is_own(self, record))
        return false;
    record->holder[0] = '\0';
    if (used_until < record->ceiling)
        record->ceiling = later_of(record->floor, used_until);
    return true;
}

static sortid_status claim_refuse_taken(const claimant *self, const lease_row *last, size_t workers,
                                        size_t unreadable, sortid_error *why) {
    lease_record holds;
    if (!self->scheme->lease_mask && last && lease_record_read(last->text, &holds))
        return FAIL(why, STATE,
                    "this spec's fixed worker is leased to %s, at least until %s; each process "
                    "needs a worker of its own, which worker=lease gives it",
                    error_quote_string(holds.holder).text,
                    iso8601_show(holds.ceiling * SORTID_MILLISECOND).text);
    if (unreadable)
        return FAIL(why, STATE,
                    "no worker is free: of %zu, %zu have records that are damaged or from a later "
                    "release, and the rest are leased",
                    workers, unreadable);
    return FAIL(
        why, STATE,
        "no worker is free: all %zu are leased; for more, lease another field too, as in "
        "datacenter=lease worker=lease, or stop a holder; the worker of one that was killed "
        "is free after its lease time",
        workers);
}

sortid_status claim_choose(const claimant *self, const lease_rows *rows, int64_t now,
                           size_t choices, random_stream *random, claim *out, sortid_error *why) {
    const uint64_t mask = self->scheme->lease_mask;
    const lease_row *row = NULL, *next = rows->rows, *end = rows->rows + rows->count;
    standing best = STANDING_TAKEN;
    size_t equals = 0, workers = 0, unreadable = 0, unservable = 0;
    sortid_error refusal = {0};
    uint64_t leased = 0;
    do {
        uint64_t worker = self->scheme->base.low | leased;
        while (next < end && next->worker < worker)
            next++;
        row = next < end && next->worker == worker ? next : NULL;
        claim candidate;
        standing rank = claim_judge(self, worker, row, now, &candidate);
        for (size_t i = 0; i < self->rival_count && rank < STANDING_TAKEN; i++)
            rank = self->rivals[i] == worker ? STANDING_TAKEN : rank;
        workers++;
        unreadable += rank == STANDING_UNREADABLE;
        bool is_equal = rank == best && rank != STANDING_TAKEN && equals < choices;
        bool is_taken = rank < best || (is_equal && random_below(random, ++equals) == 0);
        if (is_taken && self->is_for_folder &&
            sortid_lease_check(self->scheme, worker, unservable ? NULL : &refusal) != SORTID_OK) {
            unservable++;
        } else if (is_taken) {
            equals = rank < best ? 1 : equals;
            best = rank;
            *out = candidate;
        }
        /* A layout can have 2^40 workers: stop at the first that will do. */
        if (best == STANDING_OWN || (best == STANDING_FREE && equals == choices))
            break;
        leased = (leased - mask) & mask; /* counts within the mask */
    } while (leased && unservable < UNSERVABLE_MAX);

    if (best != STANDING_TAKEN)
        return SORTID_OK;
    if (unservable)
        return FAIL(why, STATE, "this host can use no free worker: %s", refusal.message);
    return claim_refuse_taken(self, row, workers, unreadable, why);
}
