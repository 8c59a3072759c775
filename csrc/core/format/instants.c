/* The time that an id holds, and the ids that bound a time. */
#include "../base/error.h"
#include "../codec/codec.h"
#include "../codec/iso8601.h"
#include "forms.h"
#include "layout.h"
#include "scheme.h"
#include "time.h"

sortid_status sortid_time_of(const sortid_scheme *scheme, const sortid_id *id, sortid_time *out,
                             sortid_error *why) {
    u192 bits = id_load(scheme, id);
    if (RARELY(scheme_has_quirk(scheme, HOLDS_ANY_UUID))) {
        /* A TypeID has a time only as a v7; a UUID has one in any version that holds it. */
        const sortid_scheme *reader =
            scheme->time.bits ? scheme : scheme_for_uuid(uuid_version(bits));
        if (!reader)
            return OUT_OF_MEMORY(why);
        if (!reader->time.bits || !bits_have_constants(reader, bits))
            return FAIL(why, UNSUPPORTED, "this %s holds no time; only %s", scheme->info.name,
                        scheme->time.bits ? "those of a UUID v7 do" : "versions 1, 2, 6 and 7 do");
        scheme = reader;
    }
    if (RARELY(!scheme->time.bits))
        return time_refuse_untimed(scheme, why);
    if (RARELY(scheme_has_quirk(scheme, BEGAN_AS_COUNTER)) && bits.low < COUNTERS_END)
        return FAIL(why, UNSUPPORTED, "this %s id holds no time; the early ones are plain counters",
                    scheme->info.name);
    uint64_t tick = layout_tick_of(scheme, bits);
    if (RARELY(tick > scheme->last_tick))
        return FAIL(why, RANGE, "the id's time lies after %s",
                    iso8601_show(scheme->info.last_time).text);
    *out = scheme->info.epoch + (sortid_time)tick * scheme->info.tick;
    return SORTID_OK;
}

/* How a column's words become milliseconds. A word is bad if it has a bit of `forbidden`. */
typedef struct column_rule {
    uint64_t flip, forbidden, time_mask, tick_ms, epoch_ms;
    unsigned time_shift;
} column_rule;

/* Gives the forbidden bits that it saw. */
HOT uint64_t column_pass(column_rule rule, const uint64_t *words, int64_t *out, size_t count) {
    uint64_t seen = 0;
    size_t i = 0;
#ifdef HAS_128
    u64x2 seen_lanes = {0, 0};
    for (; rule.tick_ms == 1 && i + 2 <= count; i += 2) {
        u64x2 bits = (u64x2)load_128(words + i) ^ rule.flip;
        seen_lanes |= bits;
        store_128(out + i, (u8x16)((bits >> rule.time_shift & rule.time_mask) + rule.epoch_ms));
    }
    seen = seen_lanes[0] | seen_lanes[1];
#endif
    for (; i < count; i++) {
        uint64_t bits = words[i] ^ rule.flip;
        seen |= bits;
        out[i] =
            (int64_t)((bits >> rule.time_shift & rule.time_mask) * rule.tick_ms + rule.epoch_ms);
    }
    return seen & rule.forbidden;
}

static sortid_status column_one_by_one(const sortid_scheme *scheme, const uint64_t *words,
                                       int is_signed, int64_t *out, size_t count,
                                       sortid_error *why) {
    for (size_t i = 0; i < count; i++) {
        sortid_id id;
        sortid_time time = 0;
        sortid_error cause;
        if (sortid_from_word(scheme, words[i], is_signed, &id, &cause) != SORTID_OK ||
            sortid_time_of(scheme, &id, &time, &cause) != SORTID_OK) {
            if (why) {
                error_describe(why, "at index %" PRIu64 ": %s", (uint64_t)i, cause.message);
                why->status = cause.status;
            }
            return error_with_reason(cause.status, SORTID_REASON_BAD_WORD, i, 0, why);
        }
        out[i] = floor_divide(time, SORTID_MILLISECOND);
    }
    return SORTID_OK;
}

sortid_status sortid_unix_ms_many(const sortid_scheme *scheme, const uint64_t *words, int is_signed,
                                  int64_t *out, size_t count, sortid_error *why) {
    if (scheme->info.byte_size != 8)
        return form_refuse_word(scheme, 0, false, why);
    if (!scheme->time.bits)
        return time_refuse_untimed(scheme, why);
    bool other_sign = (is_signed != 0) != form_is_signed(scheme);
    column_rule rule = {
        .flip = form_word_offset(scheme),
        .forbidden = ~scheme->all.low | (other_sign ? SIGN_BIT : 0),
        .time_mask = low_ones(scheme->time.bits),
        .tick_ms = (uint64_t)(scheme->info.tick / SORTID_MILLISECOND),
        .epoch_ms = (uint64_t)(scheme->info.epoch / SORTID_MILLISECOND),
        .time_shift = scheme->time.shift,
    };
    /* A mask cannot tell every bad word of these; nor can it say which word was bad. */
    bool irregular = (other_sign && rule.flip) || scheme->last_tick != rule.time_mask ||
                     rule.tick_ms == 0 || scheme_has_quirk(scheme, BEGAN_AS_COUNTER);
    if (irregular || column_pass(rule, words, out, count))
        return column_one_by_one(scheme, words, is_signed, out, count, why);
    return SORTID_OK;
}

sortid_status sortid_bound(const sortid_scheme *scheme, sortid_time time, int highest,
                           sortid_id *out, sortid_error *why) {
    if (!scheme_has_trait(scheme, SORTID_SORTED))
        return FAIL(why, UNSUPPORTED, "%s ids do not sort by time%s%s, so a time has no bounds",
                    scheme->info.name, scheme->bytes_sort ? " with form=" : "",
                    scheme->bytes_sort ? form_names[scheme->info.form] : "");
    uint64_t tick;
    TRY(tick_at(scheme, time, &tick, why));
    u192 bits = u192_or(scheme->constant_bits, layout_place_tick(scheme, tick));
    EACH_SEGMENT (part, scheme)
        if (highest && part->role != SORTID_ROLE_TIME && part->role != SORTID_ROLE_CONSTANT)
            bits = u192_or(bits, part->limit ? segment_place(part, u192_of(part->limit - 1))
                                             : segment_mask(part));
    id_store(scheme, bits, out);
    return SORTID_OK;
}
