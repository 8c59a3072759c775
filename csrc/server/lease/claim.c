#include "lease/claim.h"

#include <stdlib.h>
#include <string.h>

#include "report.h"

/* When so many workers fail on this host, the fault is the folder's. */
enum { UNSERVABLE_MAX = 1024 };

/* From best to worst. */
typedef enum standing {
    OWN,          /* the store took a claim whose answer got lost */
    FREE,         /* never used, given back, or long expired */
    JUST_EXPIRED, /* its holder may be about to renew it */
    FREE_SOON,    /* given back, with its ceiling still ahead */
    TAKEN,
    UNREADABLE
} standing;

static int64_t later(int64_t one, int64_t other) {
    return one > other ? one : other;
}

/* A copy of this process, as in a cloned virtual machine, has the same name but other ceilings. */
static bool is_own(const claimant *self, const record *old) {
    return !strcmp(old->holder, self->holder) && old->ceiling <= self->highest_asked;
}

static standing judge(const claimant *self, uint64_t worker, const store_row *row, int64_t now,
                      claim *out) {
    record old = {.floor = now, .ceiling = now};
    if (row && !record_parse(row->record, &old))
        return UNREADABLE;
    bool is_renewal = is_own(self, &old);
    *out =
        (claim){.worker = worker, .expected = row ? row->record : NULL, .is_by_holder = is_renewal};
    memcpy(out->record.holder, self->holder, HOLDER_SIZE);
    out->record.floor = is_renewal ? old.floor : old.ceiling;
    out->record.ceiling = later(old.ceiling, now + self->lease_ms);

    if (is_renewal)
        return OWN;
    if (old.ceiling <= now)
        return old.holder[0] && old.ceiling > now - self->lease_ms ? JUST_EXPIRED : FREE;
    return !old.holder[0] && old.ceiling < now + self->lease_ms ? FREE_SOON : TAKEN;
}

bool claim_renewal(const claimant *self, const store_row *row, int64_t now, claim *out) {
    return judge(self, row->worker, row, now, out) == OWN;
}

claim claim_restoration(const claimant *self, uint64_t worker, int64_t floor, int64_t now) {
    claim restored;
    judge(self, worker, NULL, now, &restored);
    restored.record.floor = floor;
    restored.record.ceiling = later(restored.record.ceiling, self->highest_asked);
    restored.is_by_holder = true;
    return restored;
}

bool claim_is_overlapped(const claimant *self, const store_row *row, int64_t ceiling) {
    record other;
    return record_parse(row->record, &other) && strcmp(other.holder, self->holder) != 0 &&
           other.floor < ceiling;
}

bool claim_release(const claimant *self, const store_row *row, claim *out) {
    *out = (claim){.worker = row->worker, .expected = row->record, .is_by_holder = true};
    if (!record_parse(row->record, &out->record) || !is_own(self, &out->record))
        return false;
    out->record.holder[0] = '\0';
    return true;
}

static int by_worker(const void *one, const void *other) {
    uint64_t a = ((const store_row *)one)->worker, b = ((const store_row *)other)->worker;
    return (a > b) - (a < b);
}

bool claim_choose(const claimant *self, store_rows *rows, int64_t now, size_t pass_over, claim *out,
                  sortid_error *why) {
    if (rows->count)
        qsort(rows->rows, rows->count, sizeof *rows->rows, by_worker);
    standing best = TAKEN;
    size_t passed = 0, workers = 0, unreadable = 0, unservable = 0, next_row = 0;
    uint64_t leased = 0;
    do {
        uint64_t worker = self->fixed_bits | leased;
        while (next_row < rows->count && rows->rows[next_row].worker < worker)
            next_row++;
        bool has_row = next_row < rows->count && rows->rows[next_row].worker == worker;
        claim candidate;
        standing rank =
            judge(self, worker, has_row ? &rows->rows[next_row] : NULL, now, &candidate);
        workers++;
        unreadable += rank == UNREADABLE;
        bool is_better = rank < best || (rank == best && rank != TAKEN && passed < pass_over);
        sortid_error later_reason;
        if (is_better && !self->can_serve(self->host, worker, unservable ? &later_reason : why)) {
            unservable++;
        } else if (is_better) {
            passed = rank < best ? 0 : passed + 1;
            best = rank;
            *out = candidate;
        }
        /* A layout can have 2^40 workers: stop at the first that will do. */
        if (best == OWN || (best == FREE && passed == pass_over))
            break;
        leased = (leased - self->leased_mask) & self->leased_mask; /* counts within the mask */
    } while (leased && unservable < UNSERVABLE_MAX);

    if (best != TAKEN)
        return true;
    if (unservable)
        return fail(why, SORTID_ERR_STATE, "this host can use no free worker: %s", why->message);
    if (unreadable)
        return fail(why, SORTID_ERR_STATE,
                    "no worker is free: of %zu, %zu have records that are damaged or from a later "
                    "release, and the rest are leased",
                    workers, unreadable);
    return fail(why, SORTID_ERR_STATE, "no worker is free: all %zu are leased", workers);
}
