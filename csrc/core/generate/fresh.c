/* Ids whose free bits are all drawn afresh. They share no state, so threads never meet. */
#include "generators.h"
#include "../format/layout.h"
#include "request.h"

u192 fresh_bits(const sortid_scheme *scheme, random_stream *random, u192 fixed) {
    fixed.low |= random_bits(random, 64) & scheme->free_mask.low;
    if (scheme->free_mask.middle)
        fixed.middle |= random_bits(random, 64) & scheme->free_mask.middle;
    return fixed;
}

sortid_status fresh_ids(request *call) {
    const sortid_scheme *scheme = call->scheme;
    u192 fixed = scheme->base;
    if (scheme->time.bits) {
        uint64_t tick;
        TRY(request_unordered_tick(call, &tick));
        fixed = u192_or(fixed, layout_place_tick(scheme, tick));
    }
    for (size_t i = 0, count = call->count; i < count; i++)
        call->ids[i] = fresh_bits(scheme, call->random, fixed);
    return SORTID_OK;
}
