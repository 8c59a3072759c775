#include "layout.h"

/* A random UUID node has this bit set, so that it is never a real MAC address. */
#define MULTICAST_BIT (UINT64_C(1) << 40)

wide piece_mask(const piece *part) {
    return wide_left(wide_ones(part->bits), part->shift);
}

wide piece_place(const piece *part, wide field) {
    return wide_left(wide_and(wide_right(field, part->offset), wide_ones(part->bits)), part->shift);
}

wide piece_take(const piece *part, wide id) {
    return wide_left(wide_and(wide_right(id, part->shift), wide_ones(part->bits)), part->offset);
}

bool piece_is(const piece *part, const char *name) {
    return part->name && same_text(part->name, name);
}

static void lay_out_piece(sortid_scheme *scheme, const piece *part) {
    wide mask = piece_mask(part), value = piece_place(part, wide_of(part->value));
    if (part->role == SORTID_ROLE_TIME) {
        scheme->time_in_pieces = scheme->time.bits > 0;
        scheme->time = (bit_run){part->shift, (uint8_t)(scheme->time.bits + part->bits)};
        scheme->last_tick = part->limit ? part->limit - 1 : low_ones(scheme->time.bits);
    } else if (part->role == SORTID_ROLE_CONSTANT) {
        scheme->constant_mask = wide_or(scheme->constant_mask, mask);
        scheme->constant_bits = wide_or(scheme->constant_bits, value);
    } else if (part->setting == SORTID_LEASED) {
        scheme->lease_mask |= mask.low;
    } else if (part->role != SORTID_ROLE_NODE) {
        scheme->free_mask = wide_or(scheme->free_mask, mask);
    } else if (part->setting == SORTID_UNSET && part->fallback == DRAWN_IF_UNSET) {
        scheme->free_mask.low |= mask.low & ~MULTICAST_BIT;
        value = wide_of(MULTICAST_BIT);
    }
    if (part->role == SORTID_ROLE_SEQUENCE)
        scheme->sequence = (bit_run){part->shift, part->bits};
    scheme->base = wide_or(scheme->base, value);
}

static void find_free_runs(sortid_scheme *scheme) {
    bit_run *run = scheme->free_runs;
    for (uint8_t bit = 0; bit < 64; bit++) {
        if (!(scheme->free_mask.low >> bit & 1))
            continue;
        if (run->bits && run->shift + run->bits != bit)
            run++;
        if (run->bits++ == 0)
            run->shift = bit;
        scheme->free_bits++;
    }
}

void lay_out(sortid_scheme *scheme) {
    unsigned bits = 0;
    for (size_t i = scheme->piece_count; i-- > 0; bits += scheme->pieces[i].bits)
        scheme->pieces[i].shift = (uint8_t)bits;
    scheme->all = wide_ones(bits);
    EACH_PIECE (part, scheme)
        lay_out_piece(scheme, part);
    find_free_runs(scheme);
    if (bits > 0 && scheme->format->codec != &cuid_codec) {
        scheme->info.bits = bits;
        scheme->info.byte_size = bits <= 64 ? 8 : bits / 8;
    }
}

static wide place_tick_anywhere(const sortid_scheme *scheme, uint64_t tick) {
    wide id = {0, 0, 0};
    EACH_PIECE (part, scheme)
        if (part->role == SORTID_ROLE_TIME)
            id = wide_or(id, piece_place(part, wide_of(tick)));
    return id;
}

wide place_tick(const sortid_scheme *scheme, uint64_t tick) {
    if (scheme->info.byte_size == 8)
        return wide_of(tick << scheme->time.shift);
    return place_tick_anywhere(scheme, tick);
}

uint64_t tick_within(const sortid_scheme *scheme, wide id) {
    if (!scheme->time_in_pieces)
        return wide_extract(id, scheme->time.shift, scheme->time.bits);
    uint64_t tick = 0;
    EACH_PIECE (part, scheme)
        if (part->role == SORTID_ROLE_TIME)
            tick |= piece_take(part, id).low;
    return tick;
}

uint64_t place_free(const sortid_scheme *scheme, uint64_t number) {
    if (scheme->free_runs[1].bits == 0)
        return number << scheme->free_runs[0].shift;
    uint64_t placed = 0;
    for (const bit_run *run = scheme->free_runs; run < scheme->free_runs + 3; run++) {
        placed |= (number & low_ones(run->bits)) << run->shift;
        number >>= run->bits;
    }
    return placed;
}

void id_store(const sortid_scheme *scheme, wide bits, sortid_id *out) {
    if (RARELY(scheme->info.byte_size == 0)) {
        codec_write(&cuid_codec, bits, 0, out->label);
        return;
    }
    wide_store(bits, out->bytes, scheme->info.byte_size);
    if (scheme->prefix_len)
        memcpy(out->label, scheme->prefix, sizeof scheme->prefix);
    else
        out->label[0] = '\0';
}

size_t label_length(const sortid_id *id, size_t most) {
    size_t len = 0;
    while (len < most && id->label[len])
        len++;
    return len;
}

wide id_load(const sortid_scheme *scheme, const sortid_id *id) {
    if (scheme->info.byte_size)
        return wide_load(id->bytes, scheme->info.byte_size);
    wide bits = {0, 0, 0};
    if (scheme->codec)
        (void)scheme->decode(scheme->digits, id->label, label_length(id, 27), 0, &bits);
    return bits;
}
