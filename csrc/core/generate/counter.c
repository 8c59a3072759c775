/* ObjectId and xid: 40 random bits for the process, then a counter of 24. The lowest of the 40
 * tells live ids from given ones. */
#include "generators.h"
#include "../format/time.h"
#include "request.h"

#define PROCESS_STEP_MOST (UINT64_C(1) << 20)

static uint64_t with_live_bit(const space *here, uint64_t low) {
    return (low & ~(UINT64_C(1) << COUNTER_BITS)) | given_live_bit(here, 0) << COUNTER_BITS;
}

/* Raises the process's bits by a random step, which keeps the order within a second. */
COLD sortid_status raise_process_bits(request *call, space *here, uint64_t counter) {
    progress *live = &here->live;
    const unsigned shift = COUNTER_BITS + 1;
    uint64_t room = ~live->number >> shift, low;
    if (room > 0) {
        uint64_t step = 1 + random_below(call->random, least(room - room / 2, PROCESS_STEP_MOST));
        low = ((live->number >> shift) + step) << shift;
    } else if (live->tick < call->scheme->last_tick) {
        live->tick++;
        low = random_bits(call->random, 64 - shift) << shift;
    } else {
        return tick_refuse_last(call->scheme, call->why);
    }
    live->number = with_live_bit(here, low | counter);
    return SORTID_OK;
}

/* Leaves the first id of a later second in `number`. */
COLD void start_second(request *call, space *here, uint64_t tick) {
    progress *live = &here->live;
    bool redraw = !live->started || live->reseeded || here->owes_redraw;
    /* A restored machine wakes after a pause; a new counter parts it from its copies. */
    bool paused = tick > live->tick + 1;
    uint64_t counter = paused ? random_bits(call->random, COUNTER_BITS) : live->number + 1;
    live->number = redraw ? with_live_bit(here, random_bits(call->random, 64))
                          : (live->number & ~COUNTER_MASK) | (counter & COUNTER_MASK);
    live->tick = tick;
    live->started = true;
    live->reseeded = here->owes_redraw = false;
}

static inline sortid_status counter_live_locked(request *call, space *here) {
    progress *live = &here->live;
    uint64_t tick;
    TRY(request_live_tick(call, here, &tick));
    for (size_t i = 0, count = call->count; i < count; i++) {
        if (RARELY(!live->started || tick > live->tick)) {
            start_second(call, here, tick);
        } else if (RARELY(live->reseeded)) {
            TRY(raise_process_bits(call, here, random_bits(call->random, COUNTER_BITS)));
            live->reseeded = false;
            here->owes_redraw = true;
        } else if (RARELY((live->number & COUNTER_MASK) == COUNTER_MASK)) {
            TRY(raise_process_bits(call, here, 0));
        } else {
            live->number++;
        }
        call->ids[i] = (u192){live->number, live->tick, 0};
    }
    return SORTID_OK;
}

static sortid_status counter_given_locked(request *call, space *here) {
    uint64_t tick;
    TRY(request_unordered_tick(call, &tick));
    return given_apart(call, here, tick, COUNTER_BITS, given_live_bit(here, 0));
}

MAKER(counter_live)
MAKER(counter_given)
