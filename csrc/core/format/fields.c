#include "fields.h"
#include "forms.h"
#include "layout.h"

unsigned field_lost_bits(const sortid_scheme *scheme, const segment *part) {
    return part->role == SORTID_ROLE_TIME && scheme_has_quirk(scheme, TIME_IN_100NS)
               ? floor_log2((uint64_t)scheme->info.tick)
               : 0;
}

u192 field_take(const sortid_scheme *scheme, const char *name, u192 bits) {
    u192 value = {0, 0, 0};
    EACH_SEGMENT (part, scheme)
        if (segment_is(part, name))
            value =
                u192_or(value, u192_left(segment_take(part, bits), field_lost_bits(scheme, part)));
    return value;
}

u192 field_place(const sortid_scheme *scheme, const char *name, u192 value) {
    u192 bits = {0, 0, 0};
    EACH_SEGMENT (part, scheme)
        if (segment_is(part, name))
            bits = u192_or(bits,
                           segment_place(part, u192_right(value, field_lost_bits(scheme, part))));
    return bits;
}

u192 field_mask(const sortid_scheme *scheme, const char *name) {
    return field_place(scheme, name, u192_ones(160));
}

const segment *field_named(const sortid_scheme *scheme, const char *name) {
    EACH_SEGMENT (part, scheme)
        if (segment_is(part, name))
            return part;
    return NULL;
}

static void describe_field(const sortid_scheme *scheme, const segment *first, const u192 *bits,
                           sortid_field *out) {
    u192 value = bits ? field_take(scheme, first->name, *bits) : u192_of(first->value);
    *out = (sortid_field){
        .name = first->name,
        .role = (sortid_role)first->role,
        .setting =
            first->role == SORTID_ROLE_CONSTANT ? SORTID_FIXED : (sortid_setting)first->setting,
        .high = value.middle,
        .low = value.low,
    };
    EACH_SEGMENT (part, scheme) {
        if (segment_is(part, first->name)) {
            out->bits += part->bits + (part == first ? field_lost_bits(scheme, part) : 0);
            out->shift = part->shift;
        }
    }
    if (scheme->info.byte_size)
        u192_store(field_mask(scheme, first->name), out->mask, scheme->info.byte_size);
}

size_t sortid_fields(const sortid_scheme *scheme, const sortid_id *id, sortid_field *out) {
    u192 bits = id ? id_load(scheme, id) : u192_of(0);
    if (id && scheme_has_quirk(scheme, HOLDS_ANY_UUID) &&
        !(scheme = scheme_for_uuid(uuid_version(bits))))
        return 0;
    size_t count = 0;
    EACH_SEGMENT (part, scheme)
        if (part->name && field_named(scheme, part->name) == part)
            describe_field(scheme, part, id ? &bits : NULL, &out[count++]);
    return count;
}
