#include "holding.h"
#include "../base/error.h"
#include "../format/time.h"

#define GUARDED_ORIGIN "lease"

static _Atomic uint64_t holding_closings;

uint64_t holding_count_closings(void) {
    return atomic_load(&holding_closings);
}

/* A child waits until it is asked for an id. After a reseed, the process goes on as a new holder.
 */
COLD void holding_forget(holding *held, uint64_t stamp) {
    held->is_wanted &= fork_number(stamp) == fork_number(held->fork_stamp);
    held->is_wanted |= held->is_for_folder;
    held->fork_stamp = stamp;
    held->status = (sortid_lease_status){.is_open = held->status.is_open};
    held->file = (state_file){.record = &held->record, .is_leased = true, .home = held->here};
    record_start(&held->record, held->scheme, held->scheme->base.low);
    held->wanted_tick = 0;
    held->waiting_since = held->last_asked = held->failing_until = 0;
}

HOT void holding_refresh(holding *held) {
    uint64_t stamp = fork_stamp_now();
    if (RARELY(held->fork_stamp != stamp))
        holding_forget(held, stamp);
}

void holding_lock(holding *held) {
    lock_take(&held->here->lock, fork_stamp_now());
    holding_refresh(held);
}

void holding_unlock(holding *held) {
    lock_release(&held->here->lock);
}

sortid_status holding_open(const sortid_scheme *scheme, bool is_for_folder, holding **out,
                           sortid_error *why) {
    space *here = space_of(scheme);
    holding *held = here ? calloc(1, sizeof *held) : NULL;
    if (!held)
        return space_refuse(why);
    held->scheme = scheme;
    held->here = here;
    held->is_for_folder = is_for_folder;
    held->status.is_open = true;
    holding_lock(held);
    bool is_first = !scheme->binding->holding;
    holding **last = &here->holdings;
    while (*last)
        last = &(*last)->next;
    if (is_first)
        scheme->binding->holding = held;
    if (is_first && !is_for_folder)
        *last = held;
    if (is_first && !scheme->lease_mask && !*scheme->origin_name)
        memcpy(((sortid_scheme *)scheme)->origin_name, GUARDED_ORIGIN, sizeof GUARDED_ORIGIN);
    holding_unlock(held);
    if (!is_first) {
        free(held);
        return FAIL(why, SPEC, "this scheme has had a lease already; make a new one from its spec");
    }
    *out = held;
    return SORTID_OK;
}

void holding_close(holding *held) {
    holding_lock(held);
    held->status.is_open = false;
    for (holding **link = &held->here->holdings; *link; link = &(*link)->next) {
        if (*link == held) {
            *link = held->next;
            held->here->last_closing = atomic_fetch_add(&holding_closings, 1) + 1;
            break;
        }
    }
    holding_unlock(held);
}

sortid_status holding_rejoin(sortid_scheme *scheme, const char *origin, size_t len,
                             sortid_error *why) {
    if (len != strlen(GUARDED_ORIGIN) || memcmp(origin, GUARDED_ORIGIN, len) != 0)
        return SORTID_OK;
    space *here = space_of(scheme);
    if (!here)
        return space_refuse(why);
    memcpy(scheme->origin_name, GUARDED_ORIGIN, sizeof GUARDED_ORIGIN);
    lock_take(&here->lock, fork_stamp_now());
    bool is_guarded = here->holdings != NULL;
    lock_release(&here->lock);
    if (!is_guarded)
        scheme_strand(scheme);
    return SORTID_OK;
}

COLD sortid_status holding_refuse_closed(sortid_error *why) {
    return FAIL(why, STATE,
                "the lease is closed, and its worker may be another's; take a new lease");
}

/* One thread's lease may be unclaimed or overdue while another's can serve. */
COLD holding *holding_first_running(holding *first) {
    sortid_time now = clock_wall();
    for (holding *held = first; held; held = held->next) {
        holding_refresh(held);
        if (held->status.floor <= now && now < held->status.ceiling)
            return held;
    }
    return first;
}

sortid_status holding_for(const sortid_scheme *scheme, space *here, holding **out,
                          sortid_error *why) {
    holding *own = scheme->binding->holding;
    *out = own && !own->is_for_folder ? own : here->holdings;
    if (*out) {
        if (RARELY(*out != own && (*out)->next))
            *out = holding_first_running(*out);
        holding_refresh(*out);
        return (*out)->status.is_open ? SORTID_OK : holding_refuse_closed(why);
    }
    /* A fixed worker must not slip back to its state file while the next holder uses it. */
    bool was_guarded = !scheme->lease_mask && here->last_closing > scheme->binding->closings_before;
    return RARELY(was_guarded) ? holding_refuse_closed(why) : SORTID_OK;
}

void holding_grant(holding *held, space *home, sortid_time floor, sortid_time ceiling) {
    state_record *record = &held->record;
    /* The worker's space remembers its last id, so the record can start afresh. */
    record_start(record, held->scheme, home->worker);
    record_raise_limit(record, &record->floor, tick_from(held->scheme, floor));
    record_raise_limit(record, &record->ceiling, tick_from(held->scheme, ceiling));
    held->file.home = home;
    held->status.worker = home->worker;
    held->status.floor = floor;
    held->status.ceiling = ceiling;
    held->status.grants++;
    if (!holding_keeps_ids_waiting(held))
        held->last_asked = 0;
    /* A call that still waits asks again. One that read a wrong clock must not go on urging. */
    held->wanted_tick = 0;
}

bool holding_keeps_ids_waiting(const holding *held) {
    return held->is_wanted && held->wanted_tick >= record_limit(&held->record.ceiling);
}

int64_t holding_used_until(const holding *held) {
    uint64_t next = held->here->next_live;
    if (next == 0)
        return 0;
    sortid_time end = tick_start(held->scheme, ((next - 1) >> held->scheme->sequence.bits) + 1);
    return floor_divide(end + SORTID_MILLISECOND - 1, SORTID_MILLISECOND);
}

static sortid_status holding_mark_due(sortid_status status, bool is_due, sortid_error *why) {
    return is_due ? error_with_reason(status, SORTID_REASON_LEASE_DUE, 0, 0, why) : status;
}

sortid_status holding_refuse(holding *held, uint64_t tick, sortid_error *why) {
    const sortid_lease_status *status = &held->status;
    if (!status->is_open)
        return holding_refuse_closed(why);
    held->is_wanted = true;
    held->wanted_tick = tick;
    if (!holding_keeps_ids_waiting(held)) {
        uint64_t delay = time_between(tick_start(held->scheme, tick), status->floor);
        return holding_mark_due(
            FAIL(why, STATE, "the lease begins in %" PRIu64 " ms, where the worker's last one ends",
                 delay / SORTID_MILLISECOND),
            delay <= HOLDING_PATIENCE, why);
    }
    sortid_time now = clock_monotonic();
    if (held->last_asked == 0 || now - held->last_asked > SORTID_SECOND)
        held->waiting_since = now;
    held->last_asked = now;
    bool is_tired = now - held->waiting_since >= HOLDING_PATIENCE;
    /* By the wall clock, which also runs while a function's host is frozen. */
    uint64_t left = time_between(clock_wall(), held->failing_until);
    bool is_failing = left > 0 && left <= 2 * HOLDING_PATIENCE;

    const char *cause = status->error.status ? status->error.message
                        : is_tired           ? "the lease store has not answered for 10 s"
                        : status->grants     ? "it was not renewed in time"
                                             : "the first claim is not done";
    sortid_status code =
        status->error.status == SORTID_ERR_CLOCK ? SORTID_ERR_CLOCK : SORTID_ERR_STATE;
    if (why) {
        error_describe(why, "%s: %s",
                       status->grants ? "the lease has run out" : "no worker is leased yet", cause);
        why->status = code;
    }
    return holding_mark_due(code, !is_tired && !is_failing, why);
}
