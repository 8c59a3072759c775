/* One id against another: order, neighbours, and conversion between schemes. */
#include "../base/error.h"
#include "../codec/codec.h"
#include "../codec/iso8601.h"
#include "fields.h"
#include "forms.h"
#include "layout.h"
#include "scheme.h"
#include "time.h"

static bool same_identity(const sortid_scheme *a, const sortid_scheme *b) {
    return a == b || same_text(a->identity, b->identity);
}

static void copy_label(const sortid_id *from, size_t most, sortid_id *to) {
    size_t len = id_label_length(from, most);
    memmove(to->label, from->label, len);
    to->label[len] = '\0';
}

/* Stores new bits under the prefix that `id` has. `out` may be `id`. */
static void store_keeping_prefix(const sortid_scheme *scheme, const sortid_id *id, u192 bits,
                                 sortid_id *out) {
    u192_store(bits, out->bytes, scheme->info.byte_size);
    copy_label(id, PREFIX_MAX, out);
}

sortid_status sortid_compare(const sortid_scheme *scheme, const sortid_id *id,
                             const sortid_scheme *other_scheme, const sortid_id *other, int *order,
                             sortid_error *why) {
    if (!same_identity(scheme, other_scheme))
        return FAIL(why, UNSUPPORTED, "ids of %s and of %s have no order; convert one first",
                    error_quote_string(scheme->spec).text,
                    error_quote_string(other_scheme->spec).text);
    /* A cuid's text grows by a digit in 2059, so its bits decide. */
    int by_label =
        scheme->codec == &cuid_codec ? 0 : strncmp(id->label, other->label, SORTID_TEXT_SIZE);
    u192 a = id_load(scheme, id), b = id_load(other_scheme, other);
    *order = by_label ? (by_label > 0) - (by_label < 0) : u192_less(b, a) - u192_less(a, b);
    return SORTID_OK;
}

sortid_status sortid_step(const sortid_scheme *scheme, const sortid_id *id, int direction,
                          sortid_id *out, sortid_error *why) {
    if (scheme->info.byte_size == 0)
        return FAIL(why, UNSUPPORTED, "%s ids are not numbers, so they have no next or previous",
                    scheme->info.name);
    u192 bits = id_load(scheme, id);
    u192 skipped = scheme_has_quirk(scheme, HOLDS_ANY_UUID) ? u192_of(0) : scheme->constant_mask;
    u192 moved = direction < 0 ? u192_minus_one(u192_without(bits, skipped))
                               : u192_plus(u192_or(bits, skipped), 1);
    if (u192_any(u192_without(moved, scheme->all)) && !scheme_has_quirk(scheme, STEPS_WRAP))
        return FAIL(why, RANGE, "this is the %s %s id", direction < 0 ? "lowest" : "highest",
                    scheme->info.name);
    moved = u192_or(u192_without(u192_and(moved, scheme->all), skipped), u192_and(bits, skipped));
    store_keeping_prefix(scheme, id, moved, out);
    return SORTID_OK;
}

/* Outside a TypeID's own text, a prefix lives only in the spec. */
static sortid_status check_own_prefix(const sortid_scheme *scheme, const sortid_id *id,
                                      sortid_error *why) {
    size_t len = id_label_length(id, PREFIX_MAX);
    if (len && scheme->codec != &typeid_codec && !(scheme->options_given & OPTION_PREFIX))
        return FAIL(why, INVALID, "form=%s would lose the prefix; add prefix=%.*s to the spec",
                    form_names[scheme->info.form], (int)len, id->label);
    return prefix_check(scheme, id->label, len, why);
}

sortid_status sortid_accept(const sortid_scheme *scheme, const sortid_scheme *from,
                            const sortid_id *id, sortid_error *why) {
    if (scheme == from)
        return SORTID_OK;
    if (!same_identity(scheme, from))
        return FAIL(why, INVALID, "an id of %s is not one of %s; convert it first",
                    error_quote_string(from->spec).text, error_quote_string(scheme->spec).text);
    sortid_id copy;
    if (scheme->info.byte_size == 0)
        return sortid_parse(scheme, id->label, id_label_length(id, SORTID_TEXT_SIZE - 1), &copy,
                            why);
    TRY(sortid_from_bytes(scheme, id->bytes, scheme->info.byte_size, &copy, why));
    return check_own_prefix(scheme, id, why);
}

/* Versions 1 and 6 hold the same fields in two orders. */
static sortid_status reorder_gregorian(const sortid_scheme *to, u192 *bits, sortid_error *why) {
    unsigned version = uuid_version(*bits), wanted = uuid_version(to->constant_bits);
    if (!(version == 1 && wanted == 6) && !(version == 6 && wanted == 1))
        return SORTID_OK;
    const sortid_scheme *from = scheme_for_uuid(version);
    if (!from)
        return OUT_OF_MEMORY(why);
    u192 time = layout_place_tick(to, layout_tick_of(from, *bits));
    *bits = u192_or(u192_or(time, to->constant_bits), u192_of(bits->low));
    return SORTID_OK;
}

/* Keeps the time and every other bit under another epoch, tick or layout of one format. */
static sortid_status move_epoch(const sortid_scheme *from, const sortid_id *id,
                                const sortid_scheme *to, u192 *bits, sortid_error *why) {
    sortid_time time = 0;
    uint64_t tick;
    TRY(sortid_time_of(from, id, &time, why));
    TRY(tick_at(to, time, &tick, why));
    if (to->info.epoch + (sortid_time)tick * to->info.tick != time)
        return FAIL(why, RANGE, "the id's time, %s, falls between two ticks of %s",
                    iso8601_show(time).text, error_quote_string(to->spec).text);
    uint64_t rest = u192_without(*bits, field_mask(from, "timestamp")).low;
    bool sequence_moves =
        (to->format->options & OPTION_LAYOUT) && !u192_equal(from->free_mask, to->free_mask);
    if (from->time.shift != to->time.shift || sequence_moves ||
        (rest & ~u192_without(to->all, field_mask(to, "timestamp")).low))
        return FAIL(why, UNSUPPORTED,
                    "the layouts of %s and %s differ, so the id would not be kept whole",
                    error_quote_string(from->spec).text, error_quote_string(to->spec).text);
    *bits = u192_or(layout_place_tick(to, tick), u192_of(rest));
    return SORTID_OK;
}

sortid_status sortid_convert(const sortid_scheme *from, const sortid_id *id,
                             const sortid_scheme *to, sortid_id *out, sortid_error *why) {
    const char *family = from->format->family;
    bool same_format = same_text(from->info.name, to->info.name);
    if (!same_format && !(family && to->format->family && same_text(family, to->format->family)))
        return FAIL(why, UNSUPPORTED, "a %s id cannot be kept whole as a %s id", from->info.name,
                    to->info.name);
    if (to->info.byte_size == 0) {
        TRY(sortid_accept(to, from, id, why));
        copy_label(id, SORTID_TEXT_SIZE - 1, out);
        return SORTID_OK;
    }
    u192 bits = id_load(from, id);
    if (same_format && !same_identity(from, to))
        TRY(move_epoch(from, id, to, &bits, why));
    else if (from->format->codec == &uuid_codec)
        TRY(reorder_gregorian(to, &bits, why));
    if (!bits_fit(to, bits))
        return bits_refuse(to, bits, "the id", why);
    if (id->label[0] && scheme_has_trait(to, SORTID_PREFIXED)) {
        TRY(prefix_check(to, id->label, id_label_length(id, PREFIX_MAX), why));
        store_keeping_prefix(to, id, bits, out);
    } else {
        id_store(to, bits, out);
    }
    return SORTID_OK;
}
