/* Ids under a test clock that steers every scheme. A copy of the scheme makes them, in the clock's
 * own id spaces, so that the real ones stay as they were. */
#include "generators.h"
#include "../base/error.h"
#include "../format/time.h"
#include "../state/steering.h"
#include "request.h"

/* A full tick carries into the next, since a clock that stands would never end a wait. */
static sortid_status steered_numbered(request *call) {
    const sortid_scheme *scheme = call->scheme;
    steered_space *here = (steered_space *)space_of(scheme);
    uint64_t tick, capacity = low_ones(scheme->sequence.bits) + 1;
    TRY(request_unordered_tick(call, &tick));
    tick_use *use;
    while ((use = steering_tick(here, tick)) && use->count == capacity)
        if (tick++ == scheme->last_tick)
            return tick_refuse_last(scheme, call->why);
    if (!use)
        return OUT_OF_MEMORY(call->why);
    call->count = (size_t)least(call->count, capacity - use->count);
    for (size_t i = 0; i < call->count; i++)
        call->ids[i] = u192_of(scheme->base.low | tick << scheme->time.shift |
                               use->count++ << scheme->sequence.shift);
    return SORTID_OK;
}

static sortid_status steered_tickets(request *call) {
    space *here = space_of(call->scheme);
    for (size_t i = 0; i < call->count; i++) {
        uint64_t ticket = ticket_after(&call->scheme->info, here->next_live);
        if (ticket == 0)
            return FAIL(call->why, RANGE, "no tickets are left below 2^64");
        call->ids[i] = u192_of(here->next_live = ticket);
    }
    return SORTID_OK;
}

bool steered_needs_reading(const steering *clock, const sortid_scheme *scheme, sortid_time at) {
    return (clock->flags & SORTID_CLOCK_ASKS) && !clock->has_reading && at == SORTID_NOW &&
           scheme->time.bits && scheme->live;
}

sortid_status steered_start(steering *clock, request *call, sortid_scheme *copy) {
    const sortid_scheme *scheme = call->scheme;
    if (steered_needs_reading(clock, scheme, call->at))
        return SORTID_BUSY;
    clock->has_reading = false;
    steered_space *here = steering_space(clock, scheme);
    if (!here)
        return OUT_OF_MEMORY(call->why);
    if (!(clock->flags & SORTID_CLOCK_SEEDED))
        TRY(random_prepare(&clock->box.random, call->fork_stamp, call->why));
    /* Other threads may be changing the original's binding, which comes last. */
    memset(copy, 0, sizeof *copy);
    memcpy(copy, scheme, offsetof(sortid_scheme, own_binding));
    copy->binding = &copy->own_binding;
    atomic_store(&copy->binding->space, &here->space);
    copy->sandbox = &clock->box;
    /* Ids follow the test's clock wherever it goes. */
    copy->info.max_drift = 0;
    if (copy->live == narrow_shared)
        copy->live = narrow_live;
    if (copy->live == numbered_live)
        copy->live = steered_numbered;
    if (copy->given == numbered_backfill)
        copy->given = steered_numbered;
    if (copy->live == ticket_live)
        copy->live = steered_tickets;
    call->scheme = copy;
    call->random = &clock->box.random;
    return SORTID_OK;
}
