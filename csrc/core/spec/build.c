/* Putting an id together from fields, which are spelled as the options of a spec are. */
#include "../base/builder.h"
#include "../base/error.h"
#include "../codec/codec.h"
#include "../format/fields.h"
#include "../format/layout.h"
#include "../format/scheme.h"
#include "../format/time.h"
#include "options.h"
#include "tokens.h"

COLD sortid_status refuse_field_name(const sortid_scheme *scheme, const char *name,
                                     const char *fault, sortid_error *why) {
    char valid[SORTID_FIELDS_MAX * (FIELD_NAME_SIZE + 2)];
    builder list = BUILDER(valid);
    EACH_SEGMENT (part, scheme)
        if (part->name && field_named(scheme, part->name) == part)
            builder_append_item(&list, part->name);
    return FAIL(why, SPEC, "the field %s %s %s; its fields are %s", error_quote_string(name).text,
                fault, scheme->info.name, valid);
}

static bool is_integer_text(const char *text) {
    text += *text == '-';
    return *text && strspn(text, DECIMAL) == strlen(text);
}

static sortid_status read_field(const sortid_scheme *scheme, const segment *first, const char *text,
                                u192 *value, sortid_error *why) {
    if (first->role == SORTID_ROLE_TIME && !is_integer_text(text)) {
        sortid_time time = 0;
        uint64_t tick;
        TRY(sortid_parse_time(text, strlen(text), &time, why));
        TRY(tick_at(scheme, time, &tick, why));
        *value = u192_left(u192_of(tick), field_lost_bits(scheme, first));
        return SORTID_OK;
    }
    if (!is_integer_text(text))
        return FAIL(why, SPEC, "%s=%s is not a whole number", first->name,
                    error_quote_string(text).text);
    bool constant = first->role == SORTID_ROLE_CONSTANT;
    u192 highest = constant       ? u192_of(first->value)
                   : first->limit ? u192_of(first->limit - 1)
                                  : field_take(scheme, first->name, scheme->all);
    if (radix_read_decimal(text, strlen(text), value) && !u192_less(highest, *value) &&
        (!constant || value->low == first->value) &&
        !(value->low & low_ones(field_lost_bits(scheme, first))))
        return SORTID_OK;
    char most[U192_DECIMAL_DIGITS + 1];
    codec_write(&decimal_codec, highest, 0, most);
    return FAIL(why, RANGE, "%s=%s does not fit in a %s; expected %s%s%s", first->name,
                error_quote_string(text).text, scheme->info.name, constant ? "" : "0 to ", most,
                field_lost_bits(scheme, first) ? ", with the lowest 32 bits zero" : "");
}

static sortid_status build_bits(const sortid_scheme *scheme, const pair_list *fields, u192 *bits,
                                sortid_error *why) {
    *bits = scheme->constant_bits;
    EACH_SEGMENT (part, scheme)
        if (part->setting == SORTID_FIXED)
            *bits = u192_or(*bits, segment_place(part, u192_of(part->value)));
    for (const pair *field = fields->pairs; field < fields->pairs + fields->count; field++) {
        const segment *first = field_named(scheme, field->key);
        if (!first || pairs_is_repeat(fields, field))
            return refuse_field_name(scheme, field->key,
                                     first ? "is repeated for" : "is unknown to", why);
        u192 value = {0, 0, 0};
        TRY(read_field(scheme, first, field->value, &value, why));
        *bits = u192_or(u192_without(*bits, field_mask(scheme, field->key)),
                        field_place(scheme, field->key, value));
    }
    return SORTID_OK;
}

sortid_status sortid_build(const sortid_scheme *scheme, const char *fields, size_t len,
                           sortid_id *out, sortid_error *why) {
    if (scheme->segment_count == 0)
        return FAIL(why, UNSUPPORTED, "%s ids have no fields", scheme->info.name);
    pair_list list;
    TRY(pairs_split(fields, len, false, &list, why));
    const sortid_scheme *layout = scheme;
    const char *version = pairs_value(&list, "version");
    if (scheme_has_quirk(scheme, HOLDS_ANY_UUID) && (version || pairs_value(&list, "value"))) {
        uint64_t number = 0;
        if (version && !option_read_within(version, 1, 8, &number))
            return FAIL(why, RANGE, "version=%s is not valid; expected 1 to 8",
                        error_quote_string(version).text);
        if (!(layout = scheme_for_uuid(number)))
            return OUT_OF_MEMORY(why);
    }
    u192 bits;
    TRY(build_bits(layout, &list, &bits, why));
    id_store(scheme, bits, out);
    return SORTID_OK;
}
