/* TIDs: a microsecond for each id, under a clock id that is random for the process. Two processes
 * with different clock ids never collide. Its lowest bit tells live ids from given ones. */
#include "generators.h"
#include "../format/layout.h"
#include "../format/time.h"
#include "request.h"

/* How many ticks a burst may run ahead of the clock before it waits. */
#define LONGEST_LEAD 1000

/* Never the last one again, whose ids a parent or an earlier run of the clock may have made. */
COLD void draw_clock_id(request *call, space *here) {
    uint64_t choices = UINT64_C(1) << (call->scheme->free_bits - 1);
    uint64_t step = 1 + random_below(call->random, choices - 1);
    here->clock_id =
        (uint16_t)(((here->clock_id >> 1) + step) % choices << 1 | given_live_bit(here, 0));
}

static sortid_status clocked_live_locked(request *call, space *here) {
    const sortid_scheme *scheme = call->scheme;
    progress *live = &here->live;
    uint64_t now;
    TRY(request_live_tick(call, here, &now));
    uint64_t tick = greatest(now, live->started ? live->tick + 1 : live->first_tick);
    /* A test's clock may stand still for good. */
    if (!scheme->sandbox) {
        if (tick - now >= LONGEST_LEAD) {
            call->need = NEED_TIME;
            call->delay = (tick - now - LONGEST_LEAD / 2) * (uint64_t)scheme->info.tick;
            return SORTID_BUSY;
        }
        call->count = (size_t)least(call->count, LONGEST_LEAD - (tick - now));
    }
    if (call->count == 0)
        return SORTID_OK;
    if (tick + call->count - 1 > scheme->last_tick)
        return tick_refuse_last(scheme, call->why);
    if (RARELY(!live->started || live->reseeded))
        draw_clock_id(call, here);
    for (size_t i = 0; i < call->count; i++)
        call->ids[i] = u192_of((tick + i) << scheme->time.shift | here->clock_id);
    *live = (progress){.started = true, .tick = tick + call->count - 1};
    return SORTID_OK;
}

static sortid_status clocked_given_locked(request *call, space *here) {
    uint64_t tick;
    TRY(request_unordered_tick(call, &tick));
    return given_apart(call, here, tick, 0, given_live_bit(here, 0));
}

MAKER(clocked_live)
MAKER(clocked_given)
