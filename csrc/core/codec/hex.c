/* Hex: plain, grouped as a UUID or an X-Ray trace id, and in the byte order of a GUID. */
#include "codec.h"

#define HEX "0123456789abcdef"

HOT size_t hex_one(const u192 *id, char *out, unsigned width) {
    return codec_spell_bits(*id, HEX, 4, out, width);
}

HOT size_t group_as_uuid(const char *hex, char *out) {
    memcpy(out, hex, 8);
    memcpy(out + 9, hex + 8, 4);
    memcpy(out + 14, hex + 12, 4);
    memcpy(out + 19, hex + 16, 4);
    memcpy(out + 24, hex + 20, 12);
    out[8] = out[13] = out[18] = out[23] = '-';
    return UUID_WIDTH;
}

HOT size_t uuid_one(const u192 *id, char *out, unsigned width) {
    (void)width;
    char hex[32];
    hex_one(id, hex, 32);
    return group_as_uuid(hex, out);
}

ENCODER(hex_encode, hex_one)
ENCODER(uuid_encode, uuid_one)

static bool hex_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                       u192 *out) {
    return len == width && codec_read_bits(digits, text, 4, width, out);
}

static bool has_urn_prefix(const char *text) {
    for (const char *c = "urn:uuid:"; *c; c++, text++)
        if (*text != *c && (*c == ':' || *text != *c - 0x20))
            return false;
    return true;
}

/* Finds the 36 characters within braces or after "urn:uuid:"; NULL if hyphens are amiss. */
HOT const char *unwrap_uuid(const char *text, size_t len) {
    if (RARELY(len != UUID_WIDTH)) {
        if (len == UUID_WIDTH + 2 && text[0] == '{' && text[len - 1] == '}')
            text += 1;
        else if (len == UUID_WIDTH + 9 && has_urn_prefix(text))
            text += 9;
        else
            return NULL;
    }
    return text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' ? text : NULL;
}

static bool uuid_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                        u192 *out) {
    (void)width;
    if (len == 32)
        return hex_decode(digits, text, len, 32, out);
    if (!(text = unwrap_uuid(text, len)))
        return false;
    char hex[32];
    for (size_t from = 0, to = 0; to < 32; from++)
        if (from != 8 && from != 13 && from != 18 && from != 23)
            hex[to++] = text[from];
    return hex_decode(digits, hex, 32, 32, out);
}

u192 guid_swap(u192 bits) {
    uint8_t bytes[8];
    store_be64(bytes, bits.middle);
    bits.middle = (uint64_t)load_le32(bytes) << 32 | rotate32(load_le32(bytes + 4), 16);
    return bits;
}

HOT size_t guid_one(const u192 *id, char *out, unsigned width) {
    return codec_spell_bits(guid_swap(*id), HEX, 4, out, width);
}

HOT size_t xray_one(const u192 *id, char *out, unsigned width) {
    hex_one(id, out + 3, 32);
    memmove(out + 2, out + 3, 8);
    out[0] = '1';
    out[1] = out[10] = '-';
    return width;
}

ENCODER(guid_encode, guid_one)
ENCODER(xray_encode, xray_one)

static bool guid_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                        u192 *out) {
    if (!hex_decode(digits, text, len, width, out))
        return false;
    *out = guid_swap(*out);
    return true;
}

static bool xray_decode(const uint8_t *digits, const char *text, size_t len, unsigned width,
                        u192 *out) {
    if (len != width || text[0] != '1' || text[1] != '-' || text[10] != '-')
        return false;
    char hex[32];
    memcpy(hex, text + 2, 8);
    memcpy(hex + 8, text + 11, 24);
    return hex_decode(digits, hex, 32, 32, out);
}

#ifdef HAS_128
/* The 16 nibbles of a word, a lane each, the highest first. */
HOT u8x16 nibbles_128(uint64_t word) {
    u8x16 bytes = (u8x16)(u64x2){__builtin_bswap64(word), 0};
    return (u8x16)ZIP_LOW(8, 16, (u16x8)bytes >> 4, bytes) & 15;
}

HOT u8x16 hex_digits_128(uint64_t word) {
    u8x16 nibbles = nibbles_128(word);
    return nibbles + '0' + (lanes_above(nibbles, 9) & ('a' - '9' - 1));
}

HOT size_t hex_one_128(const u192 *id, char *out, unsigned width) {
    if (width > 32)
        return hex_one(id, out, width);
    if (width > 16)
        store_128(out, hex_digits_128(id->middle << 4 * (32 - width)));
    store_128(out + width - 16, hex_digits_128(id->low));
    return width;
}

HOT size_t uuid_one_128(const u192 *id, char *out, unsigned width) {
    (void)width;
    char hex[32];
    store_128(hex, hex_digits_128(id->middle));
    store_128(hex + 16, hex_digits_128(id->low));
    return group_as_uuid(hex, out);
}

ENCODER(hex_encode_128, hex_one_128)
ENCODER(uuid_encode_128, uuid_one_128)

/* Each pair of characters as a byte in a 16-bit lane. Clears lanes of `valid` for strays. */
HOT u16x8 hex_pairs_128(u8x16 text, u8x16 *valid) {
    u8x16 letters = lanes_within(text | 0x20, 'a', 'f');
    *valid &= letters | lanes_within(text, '0', '9');
    u16x8 nibbles = (u16x8)((text & 15) + (letters & 9));
    return (nibbles << 4 | nibbles >> 8) & 0xff;
}

HOT bool read_hex_128(u8x16 first, u8x16 second, u192 *out) {
    u8x16 valid = ~(u8x16){0};
    u16x8 above = hex_pairs_128(first, &valid), below = hex_pairs_128(second, &valid);
    u64x2 words = (u64x2)NARROW(above, below);
    *out = (u192){__builtin_bswap64(words[1]), __builtin_bswap64(words[0]), 0};
    return lanes_all(valid);
}

static bool hex_decode_128(const uint8_t *digits, const char *text, size_t len, unsigned width,
                           u192 *out) {
    if (len != width || width <= 16 || width > 32)
        return hex_decode(digits, text, len, width, out);
    bool valid = read_hex_128(load_128(text), load_128(text + width - 16), out);
    out->middle >>= 4 * (32 - width);
    return valid;
}

static bool uuid_decode_128(const uint8_t *digits, const char *text, size_t len, unsigned width,
                            u192 *out) {
    (void)width;
    if (RARELY(len == 32))
        return hex_decode_128(digits, text, len, 32, out);
    const uint8_t *at = (const uint8_t *)unwrap_uuid(text, len);
    if (!at)
        return false;
    u64x2 first = {load_le64(at), load_le32(at + 9) | (uint64_t)load_le32(at + 14) << 32};
    u64x2 second = {load_le32(at + 19) | (uint64_t)load_le32(at + 24) << 32, load_le64(at + 28)};
    return read_hex_128((u8x16)first, (u8x16)second, out);
}
#endif

#ifdef HAS_AVX2
AVX2 size_t uuid_one_avx2(const u192 *id, char *out, unsigned width) {
    (void)width;
    const __m128i alphabet = (__m128i)load_128(HEX);
    __m128i first = _mm_shuffle_epi8(alphabet, (__m128i)nibbles_128(id->middle));
    __m128i second = _mm_shuffle_epi8(alphabet, (__m128i)nibbles_128(id->low));
    /* A shuffle writes zero for -1, where the hyphens then go. */
    const i8x16 head_order = {0, 1, 2, 3, 4, 5, 6, 7, -1, 8, 9, 10, 11, -1, 12, 13};
    const i8x16 body_order = {0, 1, -1, 2, 3, 4, 5, -1, 6, 7, 8, 9, 10, 11, 12, 13};
    __m128i head = _mm_shuffle_epi8(first, (__m128i)head_order);
    __m128i body = _mm_shuffle_epi8(_mm_alignr_epi8(second, first, 14), (__m128i)body_order);
    uint32_t tail = ((u32x4)second)[3];
    store_128(out, (u8x16)head | (u8x16)((head_order < 0) & '-'));
    store_128(out + 16, (u8x16)body | (u8x16)((body_order < 0) & '-'));
    memcpy(out + 32, &tail, 4);
    return UUID_WIDTH;
}

AVX2 ENCODER(uuid_encode_avx2, uuid_one_avx2)
#endif

INTERNAL_DATA const codec hex_codec = {.alphabet = HEX,
                                       .notation = SORTID_NOTATION_NUMBER,
                                       .shape = "hex digits",
                                       .any_case = true,
                                       .encode = {hex_encode, IF_128(hex_encode_128)},
                                       .decode = {hex_decode, IF_128(hex_decode_128)}};

INTERNAL_DATA const codec uuid_codec = {
    .alphabet = HEX,
    .notation = SORTID_NOTATION_UUID,
    .shape = "characters, hex digits grouped as 8-4-4-4-12",
    .marks = "-{}:urniURNI",
    .any_case = true,
    .width = UUID_WIDTH,
    .encode = {uuid_encode, IF_128(uuid_encode_128), IF_AVX2(uuid_encode_avx2)},
    .decode = {uuid_decode, IF_128(uuid_decode_128)}};

INTERNAL_DATA const codec guid_codec = {.alphabet = HEX,
                                        .shape = "hex digits",
                                        .any_case = true,
                                        .is_unsorted = true,
                                        .width = 32,
                                        .encode = {guid_encode},
                                        .decode = {guid_decode}};

INTERNAL_DATA const codec xray_codec = {.alphabet = HEX,
                                        .shape = "characters: 1-, 8 hex digits, - and 24 more",
                                        .marks = "-",
                                        .any_case = true,
                                        .width = XRAY_WIDTH,
                                        .encode = {xray_encode},
                                        .decode = {xray_decode}};
