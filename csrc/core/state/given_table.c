#include "given_table.h"

/* The first tick from which the slot has served none. */
static uint64_t given_unserved(const given_slot *slot) {
    return slot->run ? greatest(slot->unseen, slot->tick + 1) : slot->unseen;
}

void given_end_run(given_slot *slot) {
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

given_slot *given_slot_of(space *here, uint64_t tick, unsigned bits) {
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

void given_shrink(space *here) {
    lock_take(&here->lock, fork_stamp_now());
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
