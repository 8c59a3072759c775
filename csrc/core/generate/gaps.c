/* Ids with many random bits. Each tick starts at a uniform value and each further id adds a random
 * gap, so ids are in order and still cannot be guessed. An overflow carries into the time. */
#include "generators.h"
#include "../base/error.h"
#include "../format/layout.h"
#include "../format/time.h"
#include "request.h"

/* With the version and variant bits set, a carry passes straight through them. */
HOT u192 add_to_free_bits(const sortid_scheme *scheme, u192 id, uint64_t amount) {
    u192 sum = u192_plus(u192_or(id, scheme->constant_mask), amount);
    return u192_or(u192_without(sum, scheme->constant_mask), scheme->constant_bits);
}

bool gaps_would_carry(const sortid_scheme *scheme, u192 id, uint64_t gap) {
    return gap > (~id.low & scheme->free_mask.low);
}

/* True if the tick's first id is now `last_id`; false if a carry has already passed that value. */
static bool start_tick(request *call, progress *live, uint64_t tick) {
    const sortid_scheme *scheme = call->scheme;
    u192 first =
        fresh_bits(scheme, call->random, u192_or(scheme->base, layout_place_tick(scheme, tick)));
    bool ahead = !live->started || u192_less(live->last_id, first);
    if (ahead)
        live->last_id = first;
    live->started = true;
    live->clock_tick = tick;
    return ahead;
}

/* The ULID specification's rule. */
static sortid_status add_ones(request *call, progress *live, size_t from) {
    const sortid_scheme *scheme = call->scheme;
    u192 id = live->last_id, tick_part = u192_without(id, scheme->free_mask);
    for (size_t i = from; i < call->count; i++) {
        /* Two copies of a restored machine must not count on from the same id. */
        bool jump = live->reseeded && i == 0;
        id = add_to_free_bits(scheme, id, 1 + (jump ? random_bits(call->random, GAP_BITS) : 0));
        if (!u192_equal(u192_without(id, scheme->free_mask), tick_part))
            return FAIL(call->why, RANGE,
                        "the random part overflowed within one tick; try again in the next, or "
                        "leave out order=plus1");
        call->ids[i] = id;
    }
    live->last_id = id;
    live->reseeded = false;
    return SORTID_OK;
}

static inline sortid_status gaps_live_locked(request *call, space *here) {
    const sortid_scheme *scheme = call->scheme;
    progress *live = &here->live;
    uint64_t tick;
    size_t i = 0;
    TRY(request_live_tick(call, here, &tick));
    if (RARELY(!live->started || tick > live->clock_tick) && start_tick(call, live, tick))
        call->ids[i++] = live->last_id;
    if (RARELY(scheme->order == ORDER_PLUS1))
        return add_ones(call, live, i);

    u192 id = live->last_id, *ids = call->ids;
    random_stream *random = call->random;
    for (size_t count = call->count; i < count; i++) {
        uint64_t gap = 1 + random_bits(random, GAP_BITS);
        if (RARELY(gaps_would_carry(scheme, id, gap))) {
            id = add_to_free_bits(scheme, id, gap);
            if (u192_any(u192_without(id, scheme->all)))
                return tick_refuse_last(scheme, call->why);
        } else {
            id.low += gap;
        }
        ids[i] = id;
    }
    live->last_id = id;
    return SORTID_OK;
}

MAKER(gaps_live)
