/* A codec turns the bits of an id into text and back. */
#pragma once

#include "../base/u192.h"
#include "../base/vector.h"

/* Writes `count` NUL-terminated texts, `stride` bytes apart, and returns the length of the last.
 * `width` is the number of characters where the codec serves more than one. */
typedef size_t (*encoder)(const u192 *ids, size_t count, char *out, size_t stride, unsigned width);
/* `digits` maps each character to its value, or to NOT_A_DIGIT. Bits above the format's width
 * are left for the caller to refuse. */
typedef bool (*decoder)(const uint8_t *digits, const char *text, size_t len, unsigned width,
                        u192 *out);

#define NOT_A_DIGIT SORTID_NOT_A_DIGIT

typedef struct codec {
    const char *alphabet;
    const char *shape;     /* for messages, after the width: "hex digits" */
    const char *marks;     /* other characters that its text may hold */
    bool any_case;         /* reads the alphabet in either case */
    bool reads_lookalikes; /* reads I and L as 1, and O as 0 */
    bool is_unsorted;      /* its texts do not sort as their ids do, under any collation */
    unsigned width;        /* 0 where it varies, or follows from the id's size */
    unsigned longest;      /* where the width varies */
    sortid_notation notation;
    unsigned padding_bits; /* as in sortid_info */
    encoder encode[LEVEL_COUNT];
    decoder decode[LEVEL_COUNT];
} codec;

/* Defines an encoder from a function for one id, which is inlined into the loop. */
#define ENCODER(name, one)                                                                         \
    static size_t name(const u192 *ids, size_t count, char *out, size_t stride, unsigned width) {  \
        size_t len = 0;                                                                            \
        for (size_t i = 0; i < count; i++, out += stride) {                                        \
            len = one(&ids[i], out, width);                                                        \
            out[len] = '\0';                                                                       \
        }                                                                                          \
        return len;                                                                                \
    }

#ifdef HAS_AVX2
/* Two of those, for callers that inline them. */
AVX2 INTERNAL_HOT size_t upper32_one_avx2(const u192 *id, char *out, unsigned width);
AVX2 INTERNAL_HOT size_t uuid_one_avx2(const u192 *id, char *out, unsigned width);
#endif

/* The plain way for any base that is a power of two: `bits` to a digit. */
HOT size_t codec_spell_bits(u192 id, const char *alphabet, unsigned bits, char *out,
                            unsigned width) {
    for (unsigned i = width; i-- > 0; id = u192_right(id, bits))
        out[i] = alphabet[id.low & low_ones(bits)];
    return width;
}

HOT bool codec_read_bits(const uint8_t *digits, const char *text, unsigned bits, unsigned width,
                         u192 *out) {
    u192 id = {0, 0, 0};
    unsigned seen = 0;
    for (unsigned i = 0; i < width; i++) {
        uint8_t digit = digits[(uint8_t)text[i]];
        seen |= digit;
        id = u192_left(id, bits);
        id.low |= digit;
    }
    *out = id;
    return seen != NOT_A_DIGIT;
}

/* Whether two digits differ only in their case. */
static inline bool codec_has_both_cases(const codec *which) {
    return strchr(which->alphabet, 'a') && strchr(which->alphabet, 'A');
}

/* ---- base32.c ---- */

#define ULID_WIDTH 26

INTERNAL const codec ulid_codec;
INTERNAL const codec typeid_codec;
INTERNAL const codec tsid_codec;
INTERNAL const codec xid_codec;
INTERNAL const codec tid_codec;

/* ---- base62.c ---- */

INTERNAL const codec ksuid_codec;
INTERNAL const codec base57_codec;
INTERNAL const codec base58flickr_codec;
INTERNAL const codec base62_codec;

/* ---- base64.c ---- */

#define PUSH64 "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"

INTERNAL const codec pushid_codec;
INTERNAL const codec base64url_codec;
INTERNAL const codec shortcode_codec;

/* ---- codec.c ---- */

INTERNAL encoder codec_encoder(const codec *which, vector_level level);
INTERNAL decoder codec_decoder(const codec *which, vector_level level);
INTERNAL void codec_digits(const codec *which, uint8_t digits[256]);
/* Reads one text where no scheme has the codec's digits ready. */
INTERNAL bool codec_read(const codec *which, const char *text, size_t len, unsigned width,
                         u192 *out);
/* Writes one text with its NUL, and gives its length. */
INTERNAL size_t codec_write(const codec *which, u192 bits, unsigned width, char *out);

/* ---- cuid.c ---- */

#define CUID_BLOCK UINT64_C(1679616) /* 36^4 */

INTERNAL const codec cuid_codec;
/* The bits of a cuid whose blocks have these values. */
INTERNAL u192 cuid_join(const uint64_t values[4]);

/* ---- hex.c ---- */

#define UUID_WIDTH 36
#define XRAY_WIDTH 35

INTERNAL const codec hex_codec;
INTERNAL const codec uuid_codec;
INTERNAL const codec guid_codec;
INTERNAL const codec xray_codec;
/* Between a UUID and its bytes as .NET has them, either way. */
INTERNAL u192 guid_swap(u192 bits);

/* ---- radix.c ---- */

#define BASE36 "0123456789abcdefghijklmnopqrstuvwxyz"
#define DECIMAL "0123456789"
#define SIGN_BIT (UINT64_C(1) << 63)
#define U192_DECIMAL_DIGITS 49

/* Spells a big-endian number of up to 64 bytes, which it uses up. */
INTERNAL size_t radix_spell_long(uint8_t *bytes, size_t size, unsigned base, char *out);
/* Pads with zeros to `width`. */
INTERNAL size_t radix_spell_base36(uint64_t value, char *out, unsigned width);
INTERNAL size_t radix_spell_decimal(uint64_t value, char *out);
INTERNAL size_t radix_spell_signed(uint64_t word, char *out);
/* Refuses an empty text, a leading zero, and more digits than any id has. */
INTERNAL bool radix_read_decimal(const char *text, size_t len, u192 *out);
INTERNAL bool radix_read_word(const char *text, size_t len, uint64_t *out);
/* At most 13 digits; leading zeros are the caller's concern. */
INTERNAL bool radix_read_base36(const uint8_t *digits, const char *text, size_t len, u192 *out);
INTERNAL const codec decimal_codec;
INTERNAL const codec signed_codec;
INTERNAL const codec shifted_codec;
INTERNAL const codec base36_codec;
