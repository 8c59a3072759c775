/* Numbers without padding: decimal, with or without a sign, and base 36. */
#include "codec.h"

size_t radix_spell_long(uint8_t *bytes, size_t size, unsigned base, char *out) {
    char reversed[160];
    size_t len = 0, first = 0;
    uint64_t group = (uint64_t)base * base * base * base * base * base * base * base;
    do {
        uint64_t rest = 0;
        for (size_t i = first; i < size; i++) {
            rest = rest << 8 | bytes[i];
            bytes[i] = (uint8_t)(rest / group);
            rest %= group;
        }
        for (int i = 0; i < 8; i++, rest /= base)
            reversed[len++] = BASE36[rest % base];
        while (first < size && bytes[first] == 0)
            first++;
    } while (first < size);
    while (len > 1 && reversed[len - 1] == '0')
        len--;
    for (size_t i = 0; i < len; i++)
        out[i] = reversed[len - 1 - i];
    return len;
}

size_t radix_spell_base36(uint64_t value, char *out, unsigned width) {
    size_t len = 1;
    for (uint64_t rest = value; rest >= 36; rest /= 36)
        len++;
    len = (size_t)greatest(len, width);
    for (size_t i = len; i-- > 0; value /= 36)
        out[i] = BASE36[value % 36];
    return len;
}

/* Eight digits at once, each in a byte of the result, the first in the highest. */
HOT uint64_t eight_digits(uint32_t value) {
    uint64_t fours = (uint64_t)(value / 10000) << 32 | value % 10000;
    uint64_t hundreds = (fours * 5243 >> 19) & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds << 16 | (fours - hundreds * 100);
    uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return (tens << 8 | (twos - tens * 10)) + UINT64_C(0x3030303030303030);
}

size_t radix_spell_decimal(uint64_t value, char *out) {
    uint8_t padded[24];
    uint64_t above = value / 100000000;
    store_be64(padded, eight_digits((uint32_t)(above / 100000000)));
    store_be64(padded + 8, eight_digits((uint32_t)(above % 100000000)));
    store_be64(padded + 16, eight_digits((uint32_t)(value % 100000000)));
    size_t first = 4;
    while (first < 23 && padded[first] == '0')
        first++;
    memcpy(out, padded + first, 24 - first);
    return 24 - first;
}

size_t radix_spell_signed(uint64_t word, char *out) {
    if (!(word & SIGN_BIT))
        return radix_spell_decimal(word, out);
    *out = '-';
    return 1 + radix_spell_decimal(0 - word, out + 1);
}

/* The reverse of eight_digits, with the first in the lowest byte. False if one is no digit. */
HOT bool read_eight_digits(uint64_t text, uint64_t *out) {
    const uint64_t each = UINT64_C(0x0101010101010101), ones = text ^ '0' * each;
    uint64_t twos = (ones * 10 + (ones >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    uint64_t fours = (twos * 100 + (twos >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *out = (uint32_t)(fours * 10000 + (fours >> 32));
    return !((ones | (ones + 6 * each)) & 0xf0 * each);
}

bool radix_read_decimal(const char *text, size_t len, u192 *out) {
    if (len == 0 || len > U192_DECIMAL_DIGITS || (len > 1 && text[0] == '0'))
        return false;
    u192 value = {0, 0, 0};
    size_t i = 0;
    /* One word holds 19 digits. */
    for (uint64_t eight; TAKES_SHORTCUTS && i < 16 && len - i >= 8; i += 8) {
        if (!read_eight_digits(load_le64((const uint8_t *)text + i), &eight))
            return false;
        value.low = value.low * 100000000 + eight;
    }
    for (size_t end = (size_t)least(len, 19); i < end; i++) {
        uint64_t digit = (uint64_t)(uint8_t)text[i] - '0';
        if (digit > 9)
            return false;
        value.low = value.low * 10 + digit;
    }
    for (; i < len; i++) {
        if (!is_digit(text[i]))
            return false;
        uint32_t digit = (uint32_t)(text[i] - '0');
        if (i == 19 && value.low < UINT64_MAX / 10)
            value.low = value.low * 10 + digit;
        else
            value = u192_scale(value, 10, digit);
    }
    *out = value;
    return true;
}

bool radix_read_word(const char *text, size_t len, uint64_t *out) {
    u192 value;
    if (!radix_read_decimal(text, len, &value) || value.middle || value.top)
        return false;
    *out = value.low;
    return true;
}

bool radix_read_base36(const uint8_t *digits, const char *text, size_t len, u192 *out) {
    *out = u192_of(0);
    for (size_t i = 0; i < len; i++) {
        if (digits[(uint8_t)text[i]] == NOT_A_DIGIT)
            return false;
        *out = u192_scale(*out, 36, digits[(uint8_t)text[i]]);
    }
    return true;
}

HOT size_t decimal_one(const u192 *id, char *out, unsigned width) {
    (void)width;
    if (!id->middle && !id->top)
        return radix_spell_decimal(id->low, out);
    uint8_t bytes[20];
    u192_store(*id, bytes, sizeof bytes);
    return radix_spell_long(bytes, sizeof bytes, 10, out);
}

HOT size_t signed_one(const u192 *id, char *out, unsigned width) {
    (void)width;
    return radix_spell_signed(id->low, out);
}

HOT size_t shifted_one(const u192 *id, char *out, unsigned width) {
    (void)width;
    return radix_spell_signed(id->low ^ SIGN_BIT, out);
}

HOT size_t base36_one(const u192 *id, char *out, unsigned width) {
    return radix_spell_base36(id->low, out, width);
}

ENCODER(decimal_encode, decimal_one)
ENCODER(signed_encode, signed_one)
ENCODER(shifted_encode, shifted_one)
ENCODER(base36_encode, base36_one)

static bool decimal_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                           u192 *out) {
    (void)digits, (void)width;
    return radix_read_decimal(text, len, out);
}

static bool signed_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                          u192 *out) {
    (void)digits, (void)width;
    size_t negative = len > 0 && text[0] == '-';
    uint64_t size;
    if (!radix_read_word(text + negative, len - negative, &size) || (negative && size == 0))
        return false;
    *out = (u192){negative ? 0 - size : size, size - negative >= SIGN_BIT, 0};
    return true;
}

static bool shifted_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                           u192 *out) {
    if (!signed_decode(digits, text, len, width, out))
        return false;
    out->low ^= SIGN_BIT;
    return true;
}

static bool base36_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                          u192 *out) {
    (void)width;
    return len > 0 && len <= 13 && (len == 1 || text[0] != '0') &&
           radix_read_base36(digits, text, len, out);
}

#define INTEGER_CODEC(name, how, what, signs, most)                                                \
    INTERNAL_DATA const codec name##_codec = {.alphabet = DECIMAL,                                 \
                                              .shape = (what),                                     \
                                              .notation = SORTID_NOTATION_##how,                   \
                                              .marks = (signs),                                    \
                                              .longest = (most),                                   \
                                              .encode = {name##_encode},                           \
                                              .decode = {name##_decode}}

INTEGER_CODEC(decimal, NUMBER, "an unsigned decimal number without leading zeros", NULL, 20);
INTEGER_CODEC(signed, OTHER, "a signed decimal number without leading zeros", "-", 20);
INTEGER_CODEC(shifted, OTHER, "a signed decimal number without leading zeros", "-", 20);

INTERNAL_DATA const codec base36_codec = {.alphabet = BASE36,
                                          .notation = SORTID_NOTATION_NUMBER,
                                          .shape = "a base 36 number without leading zeros",
                                          .any_case = true,
                                          .longest = 13,
                                          .encode = {base36_encode},
                                          .decode = {base36_decode}};
