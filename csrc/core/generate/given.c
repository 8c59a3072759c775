/* Ids for a given time, where the free bits are too few to leave to chance. They are a keyed
 * permutation of a counter, so they look random and do not repeat, in constant memory. */
#include "generators.h"
#include "../base/error.h"
#include "../format/layout.h"
#include "../state/given_table.h"
#include "request.h"

#define FEISTEL_ROUNDS 6

typedef enum hash_purpose { FOR_LIVE_BIT, FOR_FIRST_ROUND } hash_purpose;

static uint64_t keyed_hash(const space *here, uint64_t purpose, uint64_t tick, uint64_t value) {
    return siphash(here->key, tick, purpose << 32 | value);
}

uint64_t given_live_bit(const space *here, uint64_t tick) {
    return keyed_hash(here, FOR_LIVE_BIT, tick, 0) & 1;
}

static uint64_t permute(const space *here, uint64_t tick, uint64_t value, unsigned bits) {
    const unsigned widths[2] = {bits / 2, bits - bits / 2};
    uint64_t halves[2] = {value & low_ones(widths[0]), value >> widths[0] & low_ones(widths[1])};
    for (unsigned round = 0; round < FEISTEL_ROUNDS; round++)
        halves[round & 1] ^= keyed_hash(here, FOR_FIRST_ROUND + round, tick, halves[~round & 1]) &
                             low_ones(widths[round & 1]);
    return halves[1] << widths[0] | halves[0];
}

/* Leaves a new number of `bits` bits in each id's lowest word, for the caller to place. */
static sortid_status draw_given(request *call, space *here, uint64_t tick, unsigned bits) {
    given_slot *slot = given_slot_of(here, tick, bits);
    if (!slot)
        return OUT_OF_MEMORY(call->why);
    uint64_t capacity = UINT64_C(1) << bits;
    if (slot->tick != tick) {
        given_end_run(slot);
        slot->tick = tick;
    }
    uint64_t used = bits >= BITS_TO_WRAP || tick >= slot->unseen ? slot->run : slot->counter;
    if (used + call->count > capacity)
        return FAIL(call->why, RANGE, "the %" PRIu64 " %s ids for this time are used up; %s",
                    capacity, call->scheme->info.name,
                    bits < BITS_TO_WRAP && call->scheme->info.bits > 64
                        ? "leave node unset to have more"
                        : "give another time");
    for (size_t i = 0; i < call->count; i++)
        call->ids[i].low = permute(here, tick, slot->counter++, bits);
    slot->run += call->count;
    return SORTID_OK;
}

/* Turns numbers in the ids' lowest words into ids of one tick. */
static void place_numbers(request *call, uint64_t tick) {
    u192 fixed = u192_or(call->scheme->base, layout_place_tick(call->scheme, tick));
    for (size_t i = 0; i < call->count; i++)
        call->ids[i] = u192_or(fixed, u192_of(layout_place_free(call->scheme, call->ids[i].low)));
}

sortid_status given_apart(request *call, space *here, uint64_t tick, unsigned position,
                          uint64_t live) {
    TRY(draw_given(call, here, tick, call->scheme->free_bits - 1));
    for (size_t i = 0; i < call->count; i++) {
        uint64_t number = call->ids[i].low;
        call->ids[i].low =
            ((number >> position << 1) | (live ^ 1)) << position | (number & low_ones(position));
    }
    place_numbers(call, tick);
    return SORTID_OK;
}

/* UUID v2 has no order to keep, so its live and given ids come from one counter. */
static sortid_status shuffled_ids_locked(request *call, space *here) {
    uint64_t tick;
    TRY(request_unordered_tick(call, &tick));
    TRY(draw_given(call, here, tick, call->scheme->free_bits));
    place_numbers(call, tick);
    return SORTID_OK;
}

MAKER(shuffled_ids)
