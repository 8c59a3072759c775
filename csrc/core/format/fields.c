#include "fields.h"
#include "forms.h"
#include "layout.h"

unsigned lost_bits(const sortid_scheme *scheme, const piece *part) {
    return part->role == SORTID_ROLE_TIME && has_quirk(scheme, TIME_IN_100NS)
               ? floor_log2((uint64_t)scheme->info.tick)
               : 0;
}

wide field_take(const sortid_scheme *scheme, const char *name, wide bits) {
    wide value = {0, 0, 0};
    EACH_PIECE (part, scheme)
        if (piece_is(part, name))
            value = wide_or(value, wide_left(piece_take(part, bits), lost_bits(scheme, part)));
    return value;
}

wide field_place(const sortid_scheme *scheme, const char *name, wide value) {
    wide bits = {0, 0, 0};
    EACH_PIECE (part, scheme)
        if (piece_is(part, name))
            bits = wide_or(bits, piece_place(part, wide_right(value, lost_bits(scheme, part))));
    return bits;
}

wide field_mask(const sortid_scheme *scheme, const char *name) {
    return field_place(scheme, name, wide_ones(160));
}

const piece *field_named(const sortid_scheme *scheme, const char *name) {
    EACH_PIECE (part, scheme)
        if (piece_is(part, name))
            return part;
    return NULL;
}

static void describe_field(const sortid_scheme *scheme, const piece *first, const wide *bits,
                           sortid_field *out) {
    wide value = bits ? field_take(scheme, first->name, *bits) : wide_of(first->value);
    *out = (sortid_field){
        .name = first->name,
        .role = (sortid_role)first->role,
        .setting =
            first->role == SORTID_ROLE_CONSTANT ? SORTID_FIXED : (sortid_setting)first->setting,
        .high = value.middle,
        .low = value.low,
    };
    EACH_PIECE (part, scheme) {
        if (piece_is(part, first->name)) {
            out->bits += part->bits + (part == first ? lost_bits(scheme, part) : 0);
            out->shift = part->shift;
        }
    }
    if (scheme->info.byte_size)
        wide_store(field_mask(scheme, first->name), out->mask, scheme->info.byte_size);
}

size_t sortid_fields(const sortid_scheme *scheme, const sortid_id *id, sortid_field *out) {
    wide bits = id ? id_load(scheme, id) : wide_of(0);
    if (id && has_quirk(scheme, HOLDS_ANY_UUID) && !(scheme = uuid_scheme(uuid_version(bits))))
        return 0;
    size_t count = 0;
    EACH_PIECE (part, scheme)
        if (part->name && field_named(scheme, part->name) == part)
            describe_field(scheme, part, id ? &bits : NULL, &out[count++]);
    return count;
}
