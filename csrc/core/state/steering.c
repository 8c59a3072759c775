#include "steering.h"
#include "../base/error.h"
#include "given_table.h"

static steering *_Atomic steering_latest;
static spin_lock steering_guard;

bool steering_is_on(void) {
    return atomic_load_explicit(&steering_latest, memory_order_relaxed) != NULL;
}

steering *steering_lock(void) {
    lock_take(&steering_guard, fork_stamp_now());
    return atomic_load(&steering_latest);
}

void steering_unlock(void) {
    lock_release(&steering_guard);
}

steered_space *steering_space(steering *clock, const sortid_scheme *scheme) {
    steered_space *here = clock->spaces;
    while (here &&
           (here->space.layout_key != scheme->layout_key || here->space.worker != scheme->base.low))
        here = here->next;
    if (here || !(here = calloc(1, sizeof *here)))
        return here;
    here->space.layout_key = scheme->layout_key;
    here->space.worker = scheme->base.low;
    here->next = clock->spaces;
    return clock->spaces = here;
}

/* The ticks are kept in order, and the array doubles whenever its size reaches a power of two. */
tick_use *steering_tick(steered_space *here, uint64_t tick) {
    size_t low = 0, count = here->use_count;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (here->uses[middle].tick < tick)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < count && here->uses[low].tick == tick)
        return &here->uses[low];
    if ((count & (count - 1)) == 0) {
        tick_use *uses = realloc(here->uses, (count ? 2 * count : 1) * sizeof *uses);
        if (!uses)
            return NULL;
        here->uses = uses;
    }
    memmove(here->uses + low + 1, here->uses + low, (count - low) * sizeof *here->uses);
    here->use_count++;
    here->uses[low] = (tick_use){tick, 0};
    return &here->uses[low];
}

void sandbox_start(sandbox *box, sortid_time now, uint64_t seed) {
    box->now = now;
    store_be64(box->random.buffer, seed);
    random_start(&box->random);
}

sortid_status steering_check_time(sortid_time now, sortid_error *why) {
    if (now <= INT64_MIN + 1 || now == INT64_MAX)
        return FAIL(why, RANGE, "the clock must be set within 29,000 years of 1970");
    return SORTID_OK;
}

sortid_status sortid_testing_use_clock(sortid_time now, uint64_t seed, unsigned flags,
                                       uint64_t *token, sortid_error *why) {
    static _Atomic uint64_t tokens;
    if (!(flags & SORTID_CLOCK_ASKS))
        TRY(steering_check_time(now, why));
    steering *clock = calloc(1, sizeof *clock);
    if (!clock)
        return OUT_OF_MEMORY(why);
    sandbox_start(&clock->box, now, seed);
    clock->flags = flags;
    *token = clock->token = atomic_fetch_add(&tokens, 1) + 1;
    clock->outer = steering_lock();
    atomic_store(&steering_latest, clock);
    steering_unlock();
    return SORTID_OK;
}

sortid_status sortid_testing_tell_time(sortid_time now, sortid_error *why) {
    TRY(steering_check_time(now, why));
    steering *clock = steering_lock();
    if (clock && (clock->flags & SORTID_CLOCK_ASKS)) {
        clock->box.now = now;
        clock->has_reading = true;
    }
    steering_unlock();
    return SORTID_OK;
}

void sortid_testing_end_clock(uint64_t token) {
    steering *clock = steering_lock(), *inner = NULL;
    for (; clock && clock->token != token; clock = clock->outer)
        inner = clock;
    if (clock && inner)
        inner->outer = clock->outer;
    else if (clock)
        atomic_store(&steering_latest, clock->outer);
    steering_unlock();
    for (steered_space *here; clock && (here = clock->spaces);) {
        clock->spaces = here->next;
        given_shrink(&here->space);
        free(here->space.given);
        free(here->uses);
        free(here);
    }
    free(clock);
}
