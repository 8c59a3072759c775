/* Ordered ids with few random bits. Order must not raise the odds that two processes collide, so
 * a tick starts at a uniform value and the gaps are random too: 1/32 of the range at first, and
 * half as long each time the number of ids doubles. The lowest bit tells live ids from given. */
#include "generators.h"
#include "../format/layout.h"
#include "../format/time.h"
#include "request.h"

#define FIRST_GAP_SHARE_BITS 5

void narrow_step(progress *live, uint64_t tick, unsigned bits, random_stream *random) {
    if (RARELY(!live->started || tick > live->clock_tick)) {
        uint64_t start = random_bits(random, bits);
        bool ahead =
            !live->started || tick > live->tick || (tick == live->tick && start > live->number);
        live->started = true;
        live->clock_tick = tick;
        live->run = 0;
        if (ahead) {
            live->tick = greatest(tick, live->first_tick);
            live->number = start;
            return;
        }
    }
    live->run += live->run < low_ones(RUN_BITS);
    unsigned shrink = FIRST_GAP_SHARE_BITS + floor_log2(live->run);
    live->number += 1 + (shrink < bits ? random_bits(random, bits - shrink) : 0);
    if (RARELY(live->number >> bits)) {
        live->number &= low_ones(bits);
        live->tick++;
    }
}

bool narrow_is_marked(const space *here, uint64_t tick) {
    return here->marked.valid && here->marked.tick == tick;
}

u192 narrow_id(const sortid_scheme *scheme, const space *here, const progress *live) {
    return u192_or(here->marked.bits, u192_of(layout_place_free(scheme, live->number << 1)));
}

sortid_status narrow_walk(request *call, space *here, progress *live, uint64_t tick) {
    const sortid_scheme *scheme = call->scheme;
    if (RARELY(live->reseeded)) {
        live->reseeded = false;
        live->run = 0;
    }
    for (size_t i = 0, count = call->count; i < count; i++) {
        narrow_step(live, tick, scheme->free_bits - 1, call->random);
        if (RARELY(!narrow_is_marked(here, live->tick))) {
            if (live->tick > scheme->last_tick)
                return tick_refuse_last(scheme, call->why);
            u192 fixed = u192_or(scheme->base, layout_place_tick(scheme, live->tick));
            fixed.low |= layout_place_free(scheme, given_live_bit(here, live->tick));
            here->marked = (marked_tick){true, live->tick, fixed};
        }
        call->ids[i] = narrow_id(scheme, here, live);
    }
    return SORTID_OK;
}

static inline sortid_status narrow_live_locked(request *call, space *here) {
    uint64_t tick;
    TRY(request_live_tick(call, here, &tick));
    return narrow_walk(call, here, &here->live, tick);
}

static sortid_status narrow_given_locked(request *call, space *here) {
    uint64_t tick;
    TRY(request_unordered_tick(call, &tick));
    return given_apart(call, here, tick, 0, given_live_bit(here, tick));
}

MAKER(narrow_live)
MAKER(narrow_given)
