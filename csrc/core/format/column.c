/* How a scheme's ids would lie in a database column. */
#include "../platform/platform.h"
#include "../codec/codec.h"
#include "../codec/iso8601.h"
#include "forms.h"
#include "scheme.h"

#define OVERFLOW_WARNING_YEARS 10

static bool is_integer_form(sortid_form form) {
    return form == SORTID_FORM_INT || form == SORTID_FORM_SIGNED || form == SORTID_FORM_SHIFTED;
}

static bool column_can_hold(const sortid_scheme *scheme, sortid_form form) {
    return form_applies(scheme, form) && (!is_integer_form(form) || scheme->info.byte_size == 8);
}

static bool reads_any_prefix(const sortid_scheme *scheme) {
    return scheme->format->codec == &typeid_codec && !(scheme->options_given & OPTION_PREFIX);
}

/* When ids reach 2^63. Only a time at the top of 64 bits gets there by itself. */
static sortid_time sign_bit_time(const sortid_scheme *scheme) {
    if (scheme->info.bits != 64 || !scheme->bytes_sort)
        return SORTID_NEVER;
    uint64_t tick = SIGN_BIT >> scheme->time.shift;
    return tick > scheme->last_tick ? SORTID_NEVER
                                    : scheme->info.epoch + (sortid_time)tick * scheme->info.tick;
}

static int64_t year_of(sortid_time time) {
    return iso8601_date_of_day(floor_divide(time, ONE_DAY)).year;
}

static sortid_column_fault sign_bit_fault(const sortid_scheme *scheme, sortid_time now) {
    sortid_time overflow = sign_bit_time(scheme);
    if (scheme->info.offset & SIGN_BIT)
        return SORTID_COLUMN_STARTS_TOO_HIGH;
    if (scheme->info.bits == 64 && !scheme->bytes_sort && !scheme_has_trait(scheme, SORTID_COUNTED))
        return SORTID_COLUMN_MAY_OVERFLOW;
    if (overflow == SORTID_NEVER || year_of(overflow) - year_of(now) >= OVERFLOW_WARNING_YEARS)
        return SORTID_COLUMN_SOUND;
    return overflow <= now ? SORTID_COLUMN_OVERFLOWED : SORTID_COLUMN_OVERFLOWS_SOON;
}

static sortid_column_fault column_fault(const sortid_scheme *scheme, sortid_form form,
                                        sortid_time now) {
    if (!column_can_hold(scheme, form))
        return SORTID_COLUMN_CANNOT_HOLD;
    if (is_integer_form(form))
        return form == SORTID_FORM_SHIFTED ? SORTID_COLUMN_SOUND : sign_bit_fault(scheme, now);
    if (scheme->bytes_sort && form_codec(scheme, form)->is_unsorted)
        return SORTID_COLUMN_UNSORTED;
    if (scheme->info.byte_size && !form_width(scheme, form_codec(scheme, form)))
        return SORTID_COLUMN_VARIES;
    if (reads_any_prefix(scheme) && scheme->info.form == SORTID_FORM_TEXT &&
        form != SORTID_FORM_TEXT)
        return SORTID_COLUMN_LOSES_PREFIX;
    return SORTID_COLUMN_SOUND;
}

/* The most compact of the usual forms that has no fault. Text suits all that the others do not. */
static sortid_form sound_form(const sortid_scheme *scheme, sortid_time now) {
    static const sortid_form best_first[] = {SORTID_FORM_INT, SORTID_FORM_SHIFTED,
                                             SORTID_FORM_UUID};
    for (size_t i = 0; i < LENGTH_OF(best_first); i++)
        if (column_fault(scheme, best_first[i], now) == SORTID_COLUMN_SOUND)
            return best_first[i];
    return SORTID_FORM_TEXT;
}

static unsigned column_least_width(const sortid_scheme *scheme, sortid_form form) {
    if (form == SORTID_FORM_BYTES || form == SORTID_FORM_GUID)
        return scheme->info.byte_size;
    unsigned prefix_width = form_prefix_width(scheme, form);
    const codec *which = form_codec(scheme, form);
    return prefix_width + (which ? form_longest(scheme, which) : scheme->length);
}

void sortid_column_advice(const sortid_scheme *scheme, sortid_form form, sortid_time now,
                          sortid_column *out) {
    if (now == SORTID_NOW)
        now = clock_wall();
    *out = (sortid_column){.fault = column_fault(scheme, form, now),
                           .overflow_time = SORTID_NEVER,
                           .last_time = scheme->info.last_time};
    out->better_form = out->fault == SORTID_COLUMN_SOUND ? form : sound_form(scheme, now);
    for (unsigned each = 0; each < FORM_COUNT; each++)
        out->forms |= (uint32_t)column_can_hold(scheme, (sortid_form)each) << each;
    if (out->fault == SORTID_COLUMN_CANNOT_HOLD)
        return;
    out->width = out->least_width = column_least_width(scheme, form);
    if (form == SORTID_FORM_TEXT && reads_any_prefix(scheme))
        out->width += PREFIX_MAX + 1;
    const codec *which = form_codec(scheme, form);
    out->needs_binary_collation = which && codec_has_both_cases(which);
    if (form == SORTID_FORM_INT || form == SORTID_FORM_SIGNED)
        out->overflow_time = sign_bit_time(scheme);
    if (out->overflow_time != SORTID_NEVER)
        out->last_time = out->overflow_time - scheme->info.tick;
}

/* Of a form whose last digit holds the lowest bits, and each digit bits of its own. Otherwise 0. */
static unsigned bits_in_each_digit(const sortid_scheme *scheme) {
    if (scheme->info.form == SORTID_FORM_BYTES)
        return 8;
    size_t base = strlen(scheme->codec->alphabet);
    return scheme->codec->is_unsorted ? 0 : base == 16 ? 4 : base == 32 ? 5 : 0;
}

int sortid_constant_digits(const sortid_scheme *scheme, sortid_constant_digit *out) {
    u192 mask = scheme->constant_mask, bits = scheme->constant_bits;
    if (!u192_any(mask))
        return 0;
    unsigned step = bits_in_each_digit(scheme);
    if (!step)
        return scheme->options_given & OPTION_ACCEPT ? -1 : 0;
    const char *alphabet = step == 8 ? NULL : scheme->codec->alphabet;
    char zeros[SORTID_TEXT_SIZE];
    size_t len = alphabet ? codec_write(scheme->codec, u192_of(0), scheme->width, zeros)
                          : scheme->info.byte_size;
    int count = 0;
    for (size_t after = 0; after < len && count < SORTID_CONSTANT_DIGITS_MAX; after++) {
        if (alphabet && zeros[len - 1 - after] != alphabet[0])
            continue; /* a hyphen */
        uint64_t fixed = mask.low & low_ones(step);
        if (fixed) {
            sortid_constant_digit *digit = &out[count++];
            *digit = (sortid_constant_digit){.followed_by = (uint32_t)after};
            for (unsigned value = 0; value < 1U << step; value++)
                if ((value & fixed) == (bits.low & fixed))
                    digit->values[digit->count++] =
                        (uint8_t)(alphabet ? (unsigned)alphabet[value] : value);
        }
        mask = u192_right(mask, step), bits = u192_right(bits, step);
    }
    return count;
}
