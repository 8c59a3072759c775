#include "layout.h"

/* A random UUID node has this bit set, so that it is never a real MAC address. */
#define MULTICAST_BIT (UINT64_C(1) << 40)

u192 segment_mask(const segment *part) {
    return u192_left(u192_ones(part->bits), part->shift);
}

u192 segment_place(const segment *part, u192 field) {
    return u192_left(u192_and(u192_right(field, part->offset), u192_ones(part->bits)), part->shift);
}

u192 segment_take(const segment *part, u192 id) {
    return u192_left(u192_and(u192_right(id, part->shift), u192_ones(part->bits)), part->offset);
}

bool segment_is(const segment *part, const char *name) {
    return part->name && same_text(part->name, name);
}

static void lay_out_segment(sortid_scheme *scheme, const segment *part) {
    u192 mask = segment_mask(part), value = segment_place(part, u192_of(part->value));
    if (part->role == SORTID_ROLE_TIME) {
        scheme->time_is_split = scheme->time.bits > 0;
        scheme->time = (bit_run){part->shift, (uint8_t)(scheme->time.bits + part->bits)};
        scheme->last_tick = part->limit ? part->limit - 1 : low_ones(scheme->time.bits);
    } else if (part->role == SORTID_ROLE_CONSTANT) {
        scheme->constant_mask = u192_or(scheme->constant_mask, mask);
        scheme->constant_bits = u192_or(scheme->constant_bits, value);
    } else if (part->setting == SORTID_LEASED) {
        scheme->lease_mask |= mask.low;
    } else if (part->role != SORTID_ROLE_NODE) {
        scheme->free_mask = u192_or(scheme->free_mask, mask);
    } else if (part->setting == SORTID_UNSET && part->fallback == DRAWN_IF_UNSET) {
        scheme->free_mask.low |= mask.low & ~MULTICAST_BIT;
        value = u192_of(MULTICAST_BIT);
    }
    if (part->role == SORTID_ROLE_SEQUENCE)
        scheme->sequence = (bit_run){part->shift, part->bits};
    scheme->base = u192_or(scheme->base, value);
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

void layout_settle(sortid_scheme *scheme) {
    unsigned bits = 0;
    for (size_t i = scheme->segment_count; i-- > 0; bits += scheme->segments[i].bits)
        scheme->segments[i].shift = (uint8_t)bits;
    scheme->all = u192_ones(bits);
    EACH_SEGMENT (part, scheme)
        lay_out_segment(scheme, part);
    find_free_runs(scheme);
    if (bits > 0 && scheme->format->codec != &cuid_codec) {
        scheme->info.bits = bits;
        scheme->info.byte_size = bits <= 64 ? 8 : bits / 8;
    }
}

static u192 place_tick_anywhere(const sortid_scheme *scheme, uint64_t tick) {
    u192 id = {0, 0, 0};
    EACH_SEGMENT (part, scheme)
        if (part->role == SORTID_ROLE_TIME)
            id = u192_or(id, segment_place(part, u192_of(tick)));
    return id;
}

u192 layout_place_tick(const sortid_scheme *scheme, uint64_t tick) {
    if (scheme->info.byte_size == 8)
        return u192_of(tick << scheme->time.shift);
    return place_tick_anywhere(scheme, tick);
}

uint64_t layout_tick_of(const sortid_scheme *scheme, u192 id) {
    if (!scheme->time_is_split)
        return u192_extract(id, scheme->time.shift, scheme->time.bits);
    uint64_t tick = 0;
    EACH_SEGMENT (part, scheme)
        if (part->role == SORTID_ROLE_TIME)
            tick |= segment_take(part, id).low;
    return tick;
}

uint64_t layout_place_free(const sortid_scheme *scheme, uint64_t number) {
    if (scheme->free_runs[1].bits == 0)
        return number << scheme->free_runs[0].shift;
    uint64_t placed = 0;
    for (const bit_run *run = scheme->free_runs; run < scheme->free_runs + 3; run++) {
        placed |= (number & low_ones(run->bits)) << run->shift;
        number >>= run->bits;
    }
    return placed;
}

void id_store(const sortid_scheme *scheme, u192 bits, sortid_id *out) {
    if (RARELY(scheme->info.byte_size == 0)) {
        codec_write(&cuid_codec, bits, 0, out->label);
        return;
    }
    u192_store(bits, out->bytes, scheme->info.byte_size);
    if (scheme->prefix_len)
        memcpy(out->label, scheme->prefix, sizeof scheme->prefix);
    else
        out->label[0] = '\0';
}

size_t id_label_length(const sortid_id *id, size_t most) {
    size_t len = 0;
    while (len < most && id->label[len])
        len++;
    return len;
}

u192 id_load(const sortid_scheme *scheme, const sortid_id *id) {
    if (scheme->info.byte_size)
        return u192_load(id->bytes, scheme->info.byte_size);
    u192 bits = {0, 0, 0};
    if (scheme->codec)
        (void)scheme->decode(scheme->digits, id->label, id_label_length(id, 27), 0, &bits);
    return bits;
}
