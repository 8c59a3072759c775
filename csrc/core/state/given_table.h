/* How many ids a space has made for each given time, in bounded memory. */
#pragma once

#include "space.h"

#define SLOT_BITS 12
#define SLOTS_IN_GROUP 32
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

INTERNAL void given_end_run(given_slot *slot);
/* NULL without memory. */
INTERNAL given_slot *given_slot_of(space *here, uint64_t tick, unsigned bits);
INTERNAL void given_shrink(space *here);
