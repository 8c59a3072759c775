/* Ids for a given time, where the free bits are too few to leave to chance. They are a keyed
 * permutation of a counter, so they look random and do not repeat, in constant memory. */
#define SLOT_BITS 12
#define SLOTS_IN_GROUP 32
#define FEISTEL_ROUNDS 6
/* With fewer bits than this, coming back to a tick after its counter wrapped is refused. */
#define BITS_TO_WRAP 20

/* Ticks that hash to one slot share its counter. */
typedef struct given_slot {
    uint64_t counter;
    uint64_t tick, run; /* the last tick served, and how many ids in a row it got */
    uint64_t unseen;    /* no tick from this one on had an id before that run */
} given_slot;

/* When the last scheme of a space is freed, each group keeps only one slot that covers all. */
typedef struct given_group {
    given_slot *slots; /* SLOTS_IN_GROUP of them; while NULL, each is as `cover` */
    given_slot cover;
} given_group;

typedef struct given_table {
    uint64_t key; /* part of the key that the slots counted under */
    given_group groups[(1 << SLOT_BITS) / SLOTS_IN_GROUP];
} given_table;

typedef enum hash_purpose { FOR_LIVE_BIT, FOR_FIRST_ROUND } hash_purpose;

static uint64_t keyed_hash(const space *here, uint64_t purpose, uint64_t tick, uint64_t value) {
    return siphash(here->key, tick, purpose << 32 | value);
}

/* One bit has this value in a tick's live ids and the other in its given ones. */
static uint64_t live_bit(const space *here, uint64_t tick) {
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

/* The first tick from which the slot has served none. */
static uint64_t given_unserved(const given_slot *slot) {
    return slot->run ? greatest(slot->unseen, slot->tick + 1) : slot->unseen;
}

static void given_end_run(given_slot *slot) {
    slot->unseen = given_unserved(slot);
    slot->run = 0;
}

/* After a fork or a reseed, what the old key made is unknown: count all of it as used. */
static void given_rekey(given_table *table, uint64_t key, unsigned bits) {
    for (given_group *group = table->groups; group < table->groups + LENGTH_OF(table->groups);
         group++) {
        for (size_t i = 0; i < (group->slots ? SLOTS_IN_GROUP : 1); i++) {
            given_slot *slot = group->slots ? &group->slots[i] : &group->cover;
            if (slot->counter > 0 && bits < BITS_TO_WRAP)
                slot->counter = greatest(slot->counter, UINT64_C(1) << bits);
            given_end_run(slot);
        }
    }
    table->key = key;
}

/* NULL without memory. */
static given_slot *given_slot_of(space *here, uint64_t tick, unsigned bits) {
    if (!here->given && !(here->given = calloc(1, sizeof *here->given)))
        return NULL;
    if (here->given->key != here->key[0])
        given_rekey(here->given, here->key[0], bits);
    size_t index = (size_t)(tick * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS));
    given_group *group = &here->given->groups[index / SLOTS_IN_GROUP];
    if (!group->slots) {
        given_slot *slots = malloc(SLOTS_IN_GROUP * sizeof *slots);
        if (!slots)
            return NULL;
        for (size_t i = 0; i < SLOTS_IN_GROUP; i++)
            slots[i] = group->cover;
        /* A child that is forked meanwhile must find them filled in. */
        atomic_signal_fence(memory_order_seq_cst);
        group->slots = slots;
    }
    return &group->slots[index % SLOTS_IN_GROUP];
}

/* The slot that has counted furthest, knowing of every tick that the others have served. */
static given_slot given_cover(const given_slot *slots) {
    const given_slot *furthest = slots;
    for (size_t i = 1; i < SLOTS_IN_GROUP; i++)
        if (slots[i].counter > furthest->counter)
            furthest = &slots[i];
    given_slot cover = *furthest;
    for (size_t i = 0; i < SLOTS_IN_GROUP; i++)
        cover.unseen =
            greatest(cover.unseen,
                     slots[i].tick == cover.tick ? slots[i].unseen : given_unserved(&slots[i]));
    return cover;
}

static void given_shrink(space *here) {
    lock_take(&here->lock, lineage_now());
    for (size_t i = 0; here->given && i < LENGTH_OF(here->given->groups); i++) {
        given_group *group = &here->given->groups[i];
        given_slot *slots = group->slots;
        if (!slots)
            continue;
        group->cover = given_cover(slots);
        atomic_signal_fence(memory_order_seq_cst);
        group->slots = NULL;
        free(slots);
    }
    lock_release(&here->lock);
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
                    bits < BITS_TO_WRAP ? "leave node unset to have more" : "give another time");
    for (size_t i = 0; i < call->count; i++)
        call->ids[i].low = permute(here, tick, slot->counter++, bits);
    slot->run += call->count;
    return SORTID_OK;
}

/* Turns numbers in the ids' lowest words into ids of one tick. */
static void place_numbers(request *call, uint64_t tick) {
    wide fixed = wide_or(call->scheme->base, place_tick(call->scheme, tick));
    for (size_t i = 0; i < call->count; i++)
        call->ids[i] = wide_or(fixed, wide_of(place_free(call->scheme, call->ids[i].low)));
}

/* Given ids whose free bit number `position` is the opposite of `live`. */
static sortid_status given_apart(request *call, space *here, uint64_t tick, unsigned position,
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
    TRY(unordered_tick(call, &tick));
    TRY(draw_given(call, here, tick, call->scheme->free_bits));
    place_numbers(call, tick);
    return SORTID_OK;
}

MAKER(shuffled_ids)

static const generator shuffled = {.name = "shuffled", .live = shuffled_ids, .given = shuffled_ids};
