/* Schemes for users' tests: the real generators, on a private clock, seed and state. */
#include "generators.h"
#include "../base/error.h"
#include "../state/memory.h"
#include "../state/record.h"
#include "../state/steering.h"
#include "scheme.h"

/* One block, which the scheme frees. */
typedef struct testing_state {
    sandbox box;
    state_record record;
} testing_state;

static sortid_status attach_sandbox(sortid_scheme *scheme, sortid_time now, uint64_t seed,
                                    sortid_error *why) {
    testing_state *state = calloc(1, sizeof *state);
    if (!state)
        return OUT_OF_MEMORY(why);
    scheme->sandbox = &state->box;
    scheme->shortcut = SHORTCUT_NONE;
    scheme->info.traits &= ~(uint32_t)SORTID_SHARES_STATE;
    sandbox_start(&state->box, now, seed);
    space *own = space_new(scheme->layout_key, scheme->base.low, scheme->lease_mask);
    atomic_store(&scheme->binding->space, own);
    if (!own)
        return OUT_OF_MEMORY(why);
    atomic_store(&own->schemes, 1);
    if (scheme->draws_positions &&
        !(scheme->binding->file = memory_start(scheme, own, &state->record)))
        return OUT_OF_MEMORY(why);
    return SORTID_OK;
}

sortid_status sortid_testing_new(const char *spec, size_t len, sortid_time now, uint64_t seed,
                                 sortid_scheme **out, sortid_error *why) {
    *out = NULL;
    TRY(steering_check_time(now, why));
    TRY(scheme_create(spec, len, out, why));
    return scheme_keep_or_free(out, attach_sandbox(*out, now, seed, why));
}

sortid_status sortid_testing_set_clock(const sortid_scheme *scheme, sortid_time now,
                                       sortid_error *why) {
    if (!scheme->sandbox)
        return FAIL(why, UNSUPPORTED, "only a scheme from the testing module has a clock to set");
    TRY(steering_check_time(now, why));
    lock_take(&scheme->sandbox->lock, fork_stamp_now());
    scheme->sandbox->now = now;
    lock_release(&scheme->sandbox->lock);
    return SORTID_OK;
}
