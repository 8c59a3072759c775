#include "request.h"
#include "../format/time.h"

COLD void space_renew(space *here, request *call) {
    bool first = here->fork_stamp == 0;
    bool forked = fork_number(here->fork_stamp) != fork_number(call->fork_stamp);
    /* A thread may arrive with the fork stamp from just before a reseed. */
    if (!forked && call->fork_stamp < here->fork_stamp)
        return;
    here->fork_stamp = call->fork_stamp;
    if (call->scheme->sandbox && !first)
        return;
    if (first)
        timeline_restart(&here->line, INT64_MIN);
    if (forked) {
        const progress *parent = &here->live;
        here->live =
            (progress){.first_tick = parent->started ? parent->tick + 1 : parent->first_tick};
    }
    here->live.reseeded = true;
    here->marked.valid = false;
    here->key[0] = random_bits(call->random, 64);
    here->key[1] = random_bits(call->random, 64);
}

sortid_status request_in_space(request *call, sortid_status (*work)(request *, space *)) {
    space *here = space_of(call->scheme);
    if (RARELY(!here))
        return space_refuse(call->why);
    lock_take(&here->lock, call->fork_stamp);
#ifdef SORTID_EXPRESS
    here->lane.left = 0;
#endif
    if (RARELY(here->fork_stamp != call->fork_stamp))
        space_renew(here, call);
    sortid_status status = work(call, here);
    lock_release(&here->lock);
    return status;
}

void request_widen_drift(space *here, const sortid_scheme *scheme) {
    if (RARELY(scheme->info.max_drift > here->widest_drift))
        here->widest_drift = scheme->info.max_drift;
}

sortid_status request_live_tick(request *call, space *here, uint64_t *tick) {
    sortid_time now;
    request_widen_drift(here, call->scheme);
    bool steady = timeline_read(call->scheme, &here->line, here->widest_drift, &now);
    TRY(tick_at(call->scheme, now, tick, call->why));
    if (RARELY(!steady)) {
        timeline_restart(&here->line, now);
        here->live.started = false;
        here->live.first_tick = 0;
    }
    return SORTID_OK;
}

sortid_status request_unordered_tick(const request *call, uint64_t *tick) {
    sortid_time at = call->at == SORTID_NOW ? timeline_clock(call->scheme) : call->at;
    return tick_at(call->scheme, at, tick, call->why);
}
