#include "memory.h"
#include "../base/error.h"

#define RECORDS_IN_POOL 127

/* A mapping for each record would soon reach the system's limit. Parent and child both take
 * records from a pool, so its count is shared as well. */
typedef struct record_pool {
    state_record records[RECORDS_IN_POOL];
    shared_word taken;
} record_pool;

/* NULL without memory. */
static state_record *memory_new_record(void) {
    static record_pool *_Atomic newest;
    for (record_pool *pool = atomic_load(&newest);; atomic_store(&newest, pool)) {
        uint64_t index = pool ? atomic_fetch_add(&pool->taken, 1) : RECORDS_IN_POOL;
        if (index < RECORDS_IN_POOL)
            return &pool->records[index];
        if (!(pool = map_shared(sizeof *pool)))
            return NULL;
    }
}

state_file *memory_start(const sortid_scheme *scheme, space *here, state_record *record) {
    state_file *file = record ? calloc(1, sizeof *file) : NULL;
    if (file) {
        record_start(record, scheme, scheme->base.low);
        file->record = record;
        file->usable = UNIT_MAX;
        file->home = here;
    }
    return here->memory = file;
}

/* Tells this memory from that of any other process. Only making an id may fail for entropy. */
static uint64_t memory_new_origin(const state_file *file) {
    uint8_t random[8] = {0};
    (void)entropy_fill(random, sizeof random);
    return load_le64(random) ^ (uint64_t)clock_wall() ^ rotate64((uintptr_t)file, 32);
}

static void memory_spell_origin(const space *here, char out[17]) {
    codec_write(&hex_codec, u192_of(here->memory_origin), 16, out);
}

sortid_status memory_join(sortid_scheme *scheme, sortid_error *why) {
    space *here = space_of(scheme);
    if (!here)
        return space_refuse(why);
    lock_take(&here->lock, fork_stamp_now());
    if (!here->memory && memory_start(scheme, here, memory_new_record()))
        here->memory_origin = memory_new_origin(here->memory);
    scheme->binding->file = here->memory;
    memory_spell_origin(here, scheme->origin_name);
    lock_release(&here->lock);
    return scheme->binding->file ? SORTID_OK : OUT_OF_MEMORY(why);
}

sortid_status memory_rejoin(sortid_scheme *scheme, const char *origin, size_t len,
                            sortid_error *why) {
    char own[sizeof scheme->origin_name] = "";
    if (text_deliver(origin, len, scheme->origin_name, sizeof own) != sizeof own - 1)
        return FAIL(why, SPEC, "%s is not the origin of a scheme", error_quote(origin, len).text);
    space *here = space_of(scheme);
    if (!here)
        return space_refuse(why);
    lock_take(&here->lock, fork_stamp_now());
    if (here->memory)
        memory_spell_origin(here, own);
    lock_release(&here->lock);
    if (*own && same_text(own, scheme->origin_name))
        return memory_join(scheme, why);
    scheme_strand(scheme);
    return SORTID_OK;
}

sortid_status memory_claim(const sortid_scheme *scheme, state_record *record, sortid_error *why) {
    uint64_t kind = atomic_load(&record->memory_kind), mine = record_kind_for(scheme);
    if (kind == 0 && atomic_compare_exchange_strong(&record->memory_kind, &kind, mine))
        return SORTID_OK;
    return state_check_use(scheme, kind, "none", why);
}
