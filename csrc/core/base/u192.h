/* The bits of an id, as an unsigned integer of 192 bits. */
#pragma once

#include "base.h"

typedef struct wide {
    uint64_t low, middle, top;
} wide;

HOT wide wide_of(uint64_t value) {
    return (wide){value, 0, 0};
}

HOT wide wide_and(wide a, wide b) {
    return (wide){a.low & b.low, a.middle & b.middle, a.top & b.top};
}

HOT wide wide_or(wide a, wide b) {
    return (wide){a.low | b.low, a.middle | b.middle, a.top | b.top};
}

HOT wide wide_without(wide a, wide mask) {
    return (wide){a.low & ~mask.low, a.middle & ~mask.middle, a.top & ~mask.top};
}

HOT bool wide_any(wide a) {
    return (a.low | a.middle | a.top) != 0;
}

HOT bool wide_equal(wide a, wide b) {
    return ((a.low ^ b.low) | (a.middle ^ b.middle) | (a.top ^ b.top)) == 0;
}

HOT bool wide_less(wide a, wide b) {
    if (a.top != b.top)
        return a.top < b.top;
    return a.middle != b.middle ? a.middle < b.middle : a.low < b.low;
}

HOT wide wide_plus(wide a, uint64_t amount) {
    a.low += amount;
    if (RARELY(a.low < amount) && ++a.middle == 0)
        a.top++;
    return a;
}

static inline wide wide_minus_one(wide a) {
    if (a.low-- == 0 && a.middle-- == 0)
        a.top--;
    return a;
}

static inline wide wide_left(wide a, unsigned bits) {
    for (; bits >= 64; bits -= 64)
        a = (wide){0, a.low, a.middle};
    if (bits == 0)
        return a;
    return (wide){a.low << bits, a.middle << bits | a.low >> (64 - bits),
                  a.top << bits | a.middle >> (64 - bits)};
}

static inline wide wide_right(wide a, unsigned bits) {
    for (; bits >= 64; bits -= 64)
        a = (wide){a.middle, a.top, 0};
    if (bits == 0)
        return a;
    return (wide){a.low >> bits | a.middle << (64 - bits), a.middle >> bits | a.top << (64 - bits),
                  a.top >> bits};
}

static inline wide wide_ones(unsigned bits) {
    return wide_minus_one(wide_left(wide_of(1), bits));
}

static inline uint64_t wide_extract(wide a, unsigned shift, unsigned bits) {
    return wide_right(a, shift).low & low_ones(bits);
}

/* Multiplies by a factor below 2^32 and adds. The caller keeps the result within 192 bits. */
static inline wide wide_scale(wide a, uint32_t factor, uint32_t addend) {
    uint64_t words[3] = {a.low, a.middle, a.top}, carry = addend;
    for (int i = 0; i < 3; i++) {
        uint64_t below = (words[i] & UINT32_MAX) * factor + carry;
        uint64_t above = (words[i] >> 32) * factor + (below >> 32);
        words[i] = above << 32 | (below & UINT32_MAX);
        carry = above >> 32;
    }
    return (wide){words[0], words[1], words[2]};
}

/* `size` is 8, 12, 15, 16 or 20 bytes. The words overlap where it is not a multiple of 8. */
HOT wide wide_load(const uint8_t *bytes, size_t size) {
    wide a = wide_of(load_be64(bytes + size - 8));
    if (size >= 16)
        a.middle = load_be64(bytes + size - 16);
    else if (size > 8)
        a.middle = load_be64(bytes) >> 8 * (16 - size);
    if (size > 16)
        a.top = load_be32(bytes);
    return a;
}

HOT void wide_store(wide a, uint8_t *bytes, size_t size) {
    if (size > 16)
        store_be32(bytes, (uint32_t)a.top);
    if (size >= 16)
        store_be64(bytes + size - 16, a.middle);
    else if (size > 8)
        store_be64(bytes, a.middle << 8 * (16 - size));
    store_be64(bytes + size - 8, a.low);
}
