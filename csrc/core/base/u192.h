/* The bits of an id, as an unsigned integer of 192 bits. */
#pragma once

#include "base.h"

typedef struct u192 {
    uint64_t low, middle, top;
} u192;

HOT u192 u192_of(uint64_t value) {
    return (u192){value, 0, 0};
}

HOT u192 u192_and(u192 a, u192 b) {
    return (u192){a.low & b.low, a.middle & b.middle, a.top & b.top};
}

HOT u192 u192_or(u192 a, u192 b) {
    return (u192){a.low | b.low, a.middle | b.middle, a.top | b.top};
}

HOT u192 u192_without(u192 a, u192 mask) {
    return (u192){a.low & ~mask.low, a.middle & ~mask.middle, a.top & ~mask.top};
}

HOT bool u192_any(u192 a) {
    return (a.low | a.middle | a.top) != 0;
}

HOT bool u192_equal(u192 a, u192 b) {
    return ((a.low ^ b.low) | (a.middle ^ b.middle) | (a.top ^ b.top)) == 0;
}

HOT bool u192_less(u192 a, u192 b) {
    if (a.top != b.top)
        return a.top < b.top;
    return a.middle != b.middle ? a.middle < b.middle : a.low < b.low;
}

HOT u192 u192_plus(u192 a, uint64_t amount) {
    a.low += amount;
    if (RARELY(a.low < amount) && ++a.middle == 0)
        a.top++;
    return a;
}

static inline u192 u192_minus_one(u192 a) {
    if (a.low-- == 0 && a.middle-- == 0)
        a.top--;
    return a;
}

static inline u192 u192_left(u192 a, unsigned bits) {
    for (; bits >= 64; bits -= 64)
        a = (u192){0, a.low, a.middle};
    if (bits == 0)
        return a;
    return (u192){a.low << bits, a.middle << bits | a.low >> (64 - bits),
                  a.top << bits | a.middle >> (64 - bits)};
}

static inline u192 u192_right(u192 a, unsigned bits) {
    for (; bits >= 64; bits -= 64)
        a = (u192){a.middle, a.top, 0};
    if (bits == 0)
        return a;
    return (u192){a.low >> bits | a.middle << (64 - bits), a.middle >> bits | a.top << (64 - bits),
                  a.top >> bits};
}

static inline u192 u192_ones(unsigned bits) {
    return u192_minus_one(u192_left(u192_of(1), bits));
}

static inline uint64_t u192_extract(u192 a, unsigned shift, unsigned bits) {
    return u192_right(a, shift).low & low_ones(bits);
}

/* Multiplies by a factor below 2^32 and adds. The caller keeps the result within 192 bits. */
static inline u192 u192_scale(u192 a, uint32_t factor, uint32_t addend) {
    uint64_t words[3] = {a.low, a.middle, a.top}, carry = addend;
    for (int i = 0; i < 3; i++) {
        uint64_t below = (words[i] & UINT32_MAX) * factor + carry;
        uint64_t above = (words[i] >> 32) * factor + (below >> 32);
        words[i] = above << 32 | (below & UINT32_MAX);
        carry = above >> 32;
    }
    return (u192){words[0], words[1], words[2]};
}

/* `size` is 8, 12, 15, 16 or 20 bytes. The words overlap where it is not a multiple of 8. */
HOT u192 u192_load(const uint8_t *bytes, size_t size) {
    u192 a = u192_of(load_be64(bytes + size - 8));
    if (size >= 16)
        a.middle = load_be64(bytes + size - 16);
    else if (size > 8)
        a.middle = load_be64(bytes) >> 8 * (16 - size);
    if (size > 16)
        a.top = load_be32(bytes);
    return a;
}

HOT void u192_store(u192 a, uint8_t *bytes, size_t size) {
    if (size > 16)
        store_be32(bytes, (uint32_t)a.top);
    if (size >= 16)
        store_be64(bytes + size - 16, a.middle);
    else if (size > 8)
        store_be64(bytes, a.middle << 8 * (16 - size));
    store_be64(bytes + size - 8, a.low);
}
