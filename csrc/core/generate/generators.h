/* The ways of making ids. Each has a file, which says how it works. */
#pragma once

#include "../state/steering.h"

/* ---- clocked.c ---- */

INTERNAL sortid_status clocked_live(request *call);
INTERNAL sortid_status clocked_given(request *call);

/* ---- counter.c ---- */

#define COUNTER_BITS 24
#define COUNTER_MASK ((UINT64_C(1) << COUNTER_BITS) - 1)

INTERNAL sortid_status counter_live(request *call);
INTERNAL sortid_status counter_given(request *call);

/* ---- cuid.c ---- */

INTERNAL sortid_status cuid_live(request *call);
INTERNAL sortid_status cuid_given(request *call);
INTERNAL sortid_status cuid2_spell(request *call, char *out);

/* ---- express.c ---- */

#ifdef SORTID_EXPRESS
/* Call with the space locked, once the shortcut has made an id from `random`. */
INTERNAL void express_open_lane(const sortid_scheme *scheme, space *here, random_stream *random);
#endif

/* ---- fresh.c ---- */

INTERNAL_HOT u192 fresh_bits(const sortid_scheme *scheme, random_stream *random, u192 fixed);
INTERNAL sortid_status fresh_ids(request *call);

/* ---- gaps.c ---- */

#define GAP_BITS 48

/* Whether a gap would change more than the free bits at the bottom of the lowest word. */
INTERNAL_HOT bool gaps_would_carry(const sortid_scheme *scheme, u192 id, uint64_t gap);
INTERNAL sortid_status gaps_live(request *call);

/* ---- given.c ---- */

/* One bit has this value in a tick's live ids and the other in its given ones. */
INTERNAL uint64_t given_live_bit(const space *here, uint64_t tick);
/* Given ids whose free bit number `position` is the opposite of `live`. */
INTERNAL sortid_status given_apart(request *call, space *here, uint64_t tick, unsigned position,
                                   uint64_t live);
INTERNAL sortid_status shuffled_ids(request *call);

/* ---- nanoid.c ---- */

INTERNAL sortid_status nanoid_spell(request *call, char *out);

/* ---- narrow.c ---- */

#define RUN_BITS 24

/* Moves `live` on by one id; its number, without the lowest bit, is live->number. */
INTERNAL_HOT void narrow_step(progress *live, uint64_t tick, unsigned bits, random_stream *random);
INTERNAL_HOT bool narrow_is_marked(const space *here, uint64_t tick);
INTERNAL_HOT u192 narrow_id(const sortid_scheme *scheme, const space *here, const progress *live);
INTERNAL_HOT sortid_status narrow_walk(request *call, space *here, progress *live, uint64_t tick);
INTERNAL sortid_status narrow_live(request *call);
INTERNAL sortid_status narrow_given(request *call);

/* ---- sequence.c ---- */

INTERNAL sortid_status numbered_live(request *call);
INTERNAL sortid_status numbered_backfill(request *call);
/* The lowest ticket of the scheme's series above `last`, or 0 if none is left. */
INTERNAL uint64_t ticket_after(const sortid_info *info, uint64_t last);
INTERNAL sortid_status ticket_live(request *call);
INTERNAL sortid_status narrow_shared(request *call);

/* ---- shortcut.c ---- */

INTERNAL_HOT bool shortcut_id(const sortid_scheme *scheme, u192 *id);
INTERNAL shortcut shortcut_for(const sortid_scheme *scheme);

/* ---- steered.c ---- */

INTERNAL bool steered_needs_reading(const steering *clock, const sortid_scheme *scheme,
                                    sortid_time at);
/* Turns the request to `copy`, which it fills in. SORTID_BUSY while the clock needs a reading. */
INTERNAL sortid_status steered_start(steering *clock, request *call, sortid_scheme *copy);

/* ---- wait.c ---- */

INTERNAL sortid_status wait_for_need(const request *call);
