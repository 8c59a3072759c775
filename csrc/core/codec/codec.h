/* A codec turns the bits of an id into text and back. */

/* Writes `count` NUL-terminated texts, `stride` bytes apart, and returns the length of the last.
 * `width` is the number of characters where the codec serves more than one. */
typedef size_t (*encoder)(const wide *ids, size_t count, char *out, size_t stride, unsigned width);
/* `digits` maps each character to its value, or to NOT_A_DIGIT. Bits above the format's width
 * are left for the caller to refuse. */
typedef bool (*decoder)(const uint8_t *digits, const char *text, size_t len, unsigned width,
                        wide *out);

#define NOT_A_DIGIT SORTID_NOT_A_DIGIT

typedef struct codec {
    const char *alphabet;
    const char *shape;     /* for messages, after the width: "hex digits" */
    const char *marks;     /* other characters that its text may hold */
    bool any_case;         /* reads the alphabet in either case */
    bool reads_lookalikes; /* reads I and L as 1, and O as 0 */
    unsigned width;        /* 0 where it varies, or follows from the id's size */
    unsigned longest;      /* where the width varies */
    sortid_notation notation;
    unsigned padding_bits; /* as in sortid_info */
    encoder encode[LEVEL_COUNT];
    decoder decode[LEVEL_COUNT];
} codec;

/* Defines an encoder from a function for one id, which is inlined into the loop. */
#define ENCODER(name, one)                                                                         \
    static size_t name(const wide *ids, size_t count, char *out, size_t stride, unsigned width) {  \
        size_t len = 0;                                                                            \
        for (size_t i = 0; i < count; i++, out += stride) {                                        \
            len = one(&ids[i], out, width);                                                        \
            out[len] = '\0';                                                                       \
        }                                                                                          \
        return len;                                                                                \
    }

static encoder codec_encoder(const codec *which, vector_level level) {
    while (!which->encode[level])
        level--;
    return which->encode[level];
}

static decoder codec_decoder(const codec *which, vector_level level) {
    while (!which->decode[level])
        level--;
    return which->decode[level];
}

static void codec_digits(const codec *which, uint8_t digits[256]) {
    memset(digits, NOT_A_DIGIT, 256);
    for (uint8_t value = 0; which->alphabet[value]; value++) {
        uint8_t c = (uint8_t)which->alphabet[value];
        digits[c] = value;
        if (which->any_case && is_lower(c | 0x20))
            digits[c ^ 0x20] = value;
    }
    if (which->reads_lookalikes) {
        digits['I'] = digits['i'] = digits['L'] = digits['l'] = 1;
        digits['O'] = digits['o'] = 0;
    }
}

/* Reads one text where no scheme has the codec's digits ready. */
static bool codec_read(const codec *which, const char *text, size_t len, unsigned width,
                       wide *out) {
    uint8_t digits[256];
    codec_digits(which, digits);
    return which->decode[LEVEL_SCALAR](digits, text, len, width, out);
}

/* The plain way for any base that is a power of two: `bits` to a digit. */
HOT size_t spell_bits(wide id, const char *alphabet, unsigned bits, char *out, unsigned width) {
    for (unsigned i = width; i-- > 0; id = wide_right(id, bits))
        out[i] = alphabet[id.low & low_ones(bits)];
    return width;
}

HOT bool read_bits(const uint8_t *digits, const char *text, unsigned bits, unsigned width,
                   wide *out) {
    wide id = {0, 0, 0};
    unsigned seen = 0;
    for (unsigned i = 0; i < width; i++) {
        uint8_t digit = digits[(uint8_t)text[i]];
        seen |= digit;
        id = wide_left(id, bits);
        id.low |= digit;
    }
    *out = id;
    return seen != NOT_A_DIGIT;
}
