#include "request.h"
#include "../format/time.h"

COLD void space_renew(space *here, request *call) {
    bool first = here->lineage == 0;
    bool forked = fork_number(here->lineage) != fork_number(call->lineage);
    /* A thread may arrive with the lineage from just before a reseed. */
    if (!forked && call->lineage < here->lineage)
        return;
    here->lineage = call->lineage;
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

sortid_status in_space(request *call, sortid_status (*work)(request *, space *)) {
    space *here = space_of(call->scheme);
    if (RARELY(!here))
        return refuse_space(call->why);
    lock_take(&here->lock, call->lineage);
    if (RARELY(here->lineage != call->lineage))
        space_renew(here, call);
    sortid_status status = work(call, here);
    lock_release(&here->lock);
    return status;
}

void widen_drift(space *here, const sortid_scheme *scheme) {
    if (RARELY(scheme->info.max_drift > here->widest_drift))
        here->widest_drift = scheme->info.max_drift;
}

sortid_status live_tick(request *call, space *here, uint64_t *tick) {
    sortid_time now;
    widen_drift(here, call->scheme);
    bool steady = timeline_read(call->scheme, &here->line, here->widest_drift, &now);
    TRY(tick_at(call->scheme, now, tick, call->why));
    if (RARELY(!steady)) {
        timeline_restart(&here->line, now);
        here->live.started = false;
        here->live.first_tick = 0;
    }
    return SORTID_OK;
}

sortid_status unordered_tick(const request *call, uint64_t *tick) {
    sortid_time at = call->at == SORTID_NOW ? scheme_clock(call->scheme) : call->at;
    return tick_at(call->scheme, at, tick, call->why);
}
