#include "scheme.h"
#include "../base/error.h"
#include "../spec/read.h"
#include "../state/folder.h"
#include "../state/memory.h"
#include "../lease/holding.h"
#include "generators.h"

static const struct generators {
    maker live, given;
    speller spell; /* in their place, for a format that has only text */
} generators_of[METHOD_COUNT] = {
    [METHOD_RANDOM] = {.live = fresh_ids},
    [METHOD_GAPS] = {.live = gaps_live, .given = fresh_ids},
    [METHOD_NARROW] = {.live = narrow_live, .given = narrow_given},
    [METHOD_SHUFFLED] = {.live = shuffled_ids, .given = shuffled_ids},
    [METHOD_COUNTER] = {.live = counter_live, .given = counter_given},
    [METHOD_CUID] = {.live = cuid_live, .given = cuid_given},
    [METHOD_CUID2] = {.spell = cuid2_spell},
    [METHOD_SYMBOLS] = {.spell = nanoid_spell},
    [METHOD_NUMBERED] = {.live = numbered_live, .given = numbered_backfill},
    [METHOD_TICKET] = {.live = ticket_live},
    [METHOD_CLOCKED] = {.live = clocked_live, .given = clocked_given},
};

static void choose_generators(sortid_scheme *scheme) {
    method how = scheme->format->method;
    scheme->live = generators_of[how].live;
    scheme->given = generators_of[how].given;
    scheme->spell = generators_of[how].spell;
    if (scheme->order == ORDER_NONE)
        scheme->live = scheme->given = fresh_ids;
    else if (how == METHOD_NARROW && scheme->draws_positions)
        scheme->live = narrow_shared;
    else if (how == METHOD_NUMBERED && scheme->backfill)
        scheme->live = NULL;
    else if (how == METHOD_NUMBERED)
        scheme->given = NULL;
    scheme->shortcut = shortcut_for(scheme);
}

sortid_status scheme_keep_or_free(sortid_scheme **scheme, sortid_status status) {
    if (status != SORTID_OK) {
        sortid_scheme_free(*scheme);
        *scheme = NULL;
    }
    return status;
}

sortid_status scheme_create(const char *spec, size_t len, sortid_scheme **out, sortid_error *why) {
    if (!(*out = calloc(1, sizeof **out)))
        return OUT_OF_MEMORY(why);
    (*out)->binding = &(*out)->own_binding;
    (*out)->binding->closings_before = holding_count_closings();
    TRY(scheme_keep_or_free(out, spec_read(spec, len, *out, why)));
    if (scheme_has_trait(*out, SORTID_GENERATES))
        choose_generators(*out);
    return SORTID_OK;
}

sortid_status sortid_scheme_restore(const char *spec, size_t len, const char *origin,
                                    size_t origin_len, sortid_scheme **out, sortid_error *why) {
    TRY(scheme_create(spec, len, out, why));
    sortid_scheme *scheme = *out;
    if (!scheme->draws_positions || !scheme_has_trait(scheme, SORTID_GENERATES))
        return SORTID_OK;
    if (scheme->state == STATE_DEFAULT)
        folder_pin_chosen();
    if (scheme->state != STATE_NONE)
        return scheme_keep_or_free(out, holding_rejoin(scheme, origin, origin_len, why));
    return scheme_keep_or_free(out, origin_len ? memory_rejoin(scheme, origin, origin_len, why)
                                               : memory_join(scheme, why));
}

sortid_status sortid_scheme_new(const char *spec, size_t len, sortid_scheme **out,
                                sortid_error *why) {
    return sortid_scheme_restore(spec, len, "", 0, out, why);
}
