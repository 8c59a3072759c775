/* The commonest call, one live id as text, compiled apart for the commonest schemes. Only the
 * native packages have it: see sortid_express.h.
 *
 * For ids with gaps, the shortcut opens a lane once it has found that a tick goes on. An id then
 * needs no random stream and few checks. It keeps the shortcut's promises:
 * - The lane is used only under the space's lock, and the clock is read there for every id.
 * - Apart from the clock and the fork stamp, only a generator changes what the shortcut checked,
 *   and request_in_space closes the lane before it runs one.
 * - After a fork or a reseed, the space has an old fork stamp until request_in_space renews it. So
 *   nobody uses the copied gaps, or a lane that another thread was filling at the fork.
 * - Each gap is used once, and only within the second in which its stream was seeded. */
#include "generators.h"
#include "sortid_express.h"

#ifdef SORTID_EXPRESS
/* A gap is read as a whole word, which reaches beyond it. */
enum { GAP_BYTES = GAP_BITS / 8, WORD_OVERHANG = 8 - GAP_BYTES, FIRST_GAP_BYTES = 8 * GAP_BYTES };

void express_open_lane(const sortid_scheme *scheme, space *here, random_stream *random) {
    sortid_time tick_end =
        scheme->origin + (sortid_time)(here->live.clock_tick + 1) * scheme->info.tick;
    sortid_time second_end = random->second + SORTID_SECOND;
    sortid_time until = tick_end < second_end ? tick_end : second_end;
    /* Most ticks have few ids, and what they leave is lost. */
    size_t wanted = until == here->lane.until ? LANE_BYTES - WORD_OVERHANG : FIRST_GAP_BYTES;
    uint8_t *gaps = atomic_load_explicit(&here->lane.gaps, memory_order_relaxed);
    here->lane.left = random_take(random, gaps, wanted) / GAP_BYTES * GAP_BYTES;
    here->lane.until = until;
}

HOT bool lane_step(const sortid_scheme *scheme, space *here, bool is_precise, u192 *id) {
    sortid_time wall = is_precise ? clock_wall() : timeline_system_clock(scheme);
    if (RARELY(wall < here->line.highest || wall >= here->lane.until))
        return false;
    here->line.highest = wall;
    const uint8_t *gaps = atomic_load_explicit(&here->lane.gaps, memory_order_relaxed);
    uint64_t gap = 1 + (load_le64(gaps + (here->lane.left -= GAP_BYTES)) & low_ones(GAP_BITS));
    u192 *last = &here->live.last_id;
    if (RARELY(gaps_would_carry(scheme, *last, gap)))
        return false;
    last->low += gap;
    *id = (u192){last->low, last->middle, last->top};
    return true;
}

HOT bool express_gaps(const sortid_scheme *scheme, bool is_precise, u192 *id) {
    space *here = atomic_load_explicit(&scheme->own_binding.space, memory_order_acquire);
    if (RARELY(!here))
        return false;
    uint64_t fork_stamp = fork_stamp_now();
    lock_take(&here->lock, fork_stamp);
    bool made = !RARELY(here->fork_stamp != fork_stamp || !here->lane.left) &&
                lane_step(scheme, here, is_precise, id);
    lock_release(&here->lock);
    return made;
}

#define EXPRESS(name, make, write)                                                                 \
    static bool name(const sortid_scheme *scheme, char *out) {                                     \
        u192 id;                                                                                   \
        if (RARELY(steering_is_on() || !(make)))                                                   \
            return false;                                                                          \
        (write);                                                                                   \
        return true;                                                                               \
    }

// clang-format off
EXPRESS(gaps_text, express_gaps(scheme, false, &id), scheme->encode(&id, 1, out, 0, scheme->width))
EXPRESS(other_text, shortcut_id(scheme, &id), scheme->encode(&id, 1, out, 0, scheme->width))

#ifdef HAS_AVX2
AVX2 EXPRESS(gaps_ulid, express_gaps(scheme, true, &id), out[upper32_one_avx2(&id, out, 0)] = 0)
AVX2 EXPRESS(gaps_uuid, express_gaps(scheme, true, &id), out[uuid_one_avx2(&id, out, 0)] = 0)
AVX2 EXPRESS(other_uuid, shortcut_id(scheme, &id), out[uuid_one_avx2(&id, out, 0)] = 0)
#endif

static bool no_express(const sortid_scheme *scheme, char *out) { // NOLINT(*-non-const-parameter)
    (void)scheme, (void)out;
    return false;
}
// clang-format on

sortid_express sortid_express_for(const sortid_scheme *scheme) {
    bool has_gaps = scheme->shortcut == SHORTCUT_GAPS;
    if (scheme->prefix_len || scheme->shortcut == SHORTCUT_NONE)
        return no_express;
#ifdef HAS_AVX2
    if (scheme->format->tick != SORTID_SECOND) {
        if (scheme->encode == uuid_codec.encode[LEVEL_AVX2])
            return has_gaps ? gaps_uuid : other_uuid;
        if (scheme->encode == ulid_codec.encode[LEVEL_AVX2] && has_gaps)
            return gaps_ulid;
    }
#endif
    return has_gaps ? gaps_text : other_text;
}
#endif
