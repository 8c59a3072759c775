/* One live id in the usual case: the tick goes on, and nothing needs seeding, renewing or carrying.
 * This saves a fifth of the cost. In any other case it declines, and the generator takes over. */
#include "generators.h"

/* Call with the space locked. `tick` is the one in progress. */
HOT bool tick_goes_on(const sortid_scheme *scheme, space *here, const random_stream *random,
                      uint64_t tick) {
    sortid_time wall = timeline_system_clock(scheme);
    timeline *line = &here->line;
    if (RARELY(here->fork_stamp != random->fork_stamp || !here->live.started || line->catching_up ||
               wall < line->highest ||
               wall >= scheme->origin + (sortid_time)(tick + 1) * scheme->info.tick ||
               (uint64_t)wall - (uint64_t)random->second >= SORTID_SECOND))
        return false;
    line->highest = line->wall = wall;
    return true;
}

HOT bool shortcut_gaps(const sortid_scheme *scheme, space *here, random_stream *random, u192 *id) {
    progress *live = &here->live;
    uint64_t gap = 1 + random_bits(random, GAP_BITS);
    if (!tick_goes_on(scheme, here, random, live->clock_tick) ||
        RARELY(gaps_would_carry(scheme, live->last_id, gap)))
        return false;
    *id = live->last_id;
    live->last_id.low = id->low += gap;
#ifdef SORTID_EXPRESS
    if (RARELY(!here->lane.left))
        express_open_lane(scheme, here, random);
#endif
    return true;
}

HOT bool shortcut_narrow(const sortid_scheme *scheme, space *here, random_stream *random,
                         u192 *id) {
    progress *live = &here->live;
    if (!tick_goes_on(scheme, here, random, live->clock_tick) || RARELY(live->reseeded))
        return false;
    narrow_step(live, live->clock_tick, scheme->free_bits - 1, random);
    *id = narrow_id(scheme, here, live);
    return narrow_is_marked(here, live->tick);
}

HOT bool shortcut_counter(const sortid_scheme *scheme, space *here, const random_stream *random,
                          u192 *id) {
    progress *live = &here->live;
    if (!tick_goes_on(scheme, here, random, live->tick) ||
        RARELY(live->reseeded || (live->number & COUNTER_MASK) == COUNTER_MASK))
        return false;
    *id = (u192){++live->number, live->tick, 0};
    return true;
}

bool shortcut_id(const sortid_scheme *scheme, u192 *id) {
    random_stream *random = random_of_thread();
    uint64_t fork_stamp = fork_stamp_now();
    if (RARELY(random->fork_stamp != fork_stamp))
        return false;
    if (scheme->shortcut == SHORTCUT_FRESH) {
        if (RARELY(random->second != clock_heartbeat()))
            return false;
        *id = fresh_bits(scheme, random, scheme->base);
        return true;
    }
    space *here = atomic_load_explicit(&scheme->binding->space, memory_order_acquire);
    if (RARELY(!here))
        return false;
    lock_take(&here->lock, fork_stamp);
    bool made = scheme->shortcut == SHORTCUT_GAPS     ? shortcut_gaps(scheme, here, random, id)
                : scheme->shortcut == SHORTCUT_NARROW ? shortcut_narrow(scheme, here, random, id)
                                                      : shortcut_counter(scheme, here, random, id);
    lock_release(&here->lock);
    return made;
}

shortcut shortcut_for(const sortid_scheme *scheme) {
    if (scheme->live == fresh_ids && !scheme->time.bits)
        return SHORTCUT_FRESH;
    if (scheme->live == gaps_live && scheme->order == ORDER_GAPS)
        return SHORTCUT_GAPS;
    /* A tick of 100 ns hardly ever goes on. */
    if (scheme->live == narrow_live && scheme->info.tick >= SORTID_MILLISECOND)
        return SHORTCUT_NARROW;
    return scheme->live == counter_live ? SHORTCUT_COUNTER : SHORTCUT_NONE;
}
