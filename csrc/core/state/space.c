#include "space.h"
#include "../base/error.h"

static space *_Atomic space_tree;
static _Atomic size_t space_count;

space *space_new(uint64_t layout_key, uint64_t worker, uint64_t lease_mask) {
    space *fresh = calloc(1, sizeof *fresh);
    if (fresh) {
        fresh->layout_key = layout_key;
        fresh->worker = worker;
        fresh->lease_mask = lease_mask;
    }
    return fresh;
}

space *space_find(uint64_t layout_key, uint64_t worker, uint64_t lease_mask) {
    uint64_t path = siphash((const uint64_t[]){layout_key, 0}, worker, lease_mask);
    space *fresh = NULL;
    for (space *_Atomic *link = &space_tree;; path = rotate64(path, 2)) {
        space *known = atomic_load(link);
        if (!known && !fresh && atomic_load(&space_count) < SORTID_SPACES_MAX)
            fresh = space_new(layout_key, worker, lease_mask);
        if (!known && (!fresh || atomic_compare_exchange_strong(link, &known, fresh))) {
            atomic_fetch_add(&space_count, fresh != NULL);
            return fresh;
        }
        if (known->layout_key == layout_key && known->worker == worker &&
            known->lease_mask == lease_mask) {
            free(fresh);
            return known;
        }
        link = &known->branches[path & 3];
    }
}

sortid_status space_refuse(sortid_error *why) {
    if (atomic_load(&space_count) < SORTID_SPACES_MAX)
        return OUT_OF_MEMORY(why);
    return FAIL(why, RANGE,
                "this process has reached the limit of %d id spaces: it remembers each epoch, "
                "layout, worker and ticket name, so that no id repeats; use fewer in one process",
                SORTID_SPACES_MAX);
}

#ifdef SORTID_EXPRESS
static bool space_provide_lane(space *here) {
    uint8_t *gaps = atomic_load(&here->lane.gaps);
    if (gaps)
        return true;
    uint8_t *fresh = calloc(1, LANE_BYTES);
    if (!atomic_compare_exchange_strong(&here->lane.gaps, &gaps, fresh))
        free(fresh);
    return atomic_load(&here->lane.gaps) != NULL;
}
#endif

COLD space *space_attach(const sortid_scheme *scheme) {
    space *found = space_find(scheme->layout_key, scheme->base.low, scheme->lease_mask),
          *none = NULL;
#ifdef SORTID_EXPRESS
    if (found && scheme->shortcut == SHORTCUT_GAPS && !space_provide_lane(found))
        return NULL;
#endif
    if (found && atomic_compare_exchange_strong(&scheme->binding->space, &none, found))
        atomic_fetch_add(&found->schemes, 1);
    return found;
}

space *space_of(const sortid_scheme *scheme) {
    space *found = atomic_load_explicit(&scheme->binding->space, memory_order_acquire);
    return RARELY(!found) ? space_attach(scheme) : found;
}
