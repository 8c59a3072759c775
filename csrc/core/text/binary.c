/* An id's bytes as databases and languages print them: in hex or base 64, and maybe swapped. */
#include "search.h"
#include "../format/forms.h"

#define LONGEST_HEX 40
#define LONGEST_BASE64 27

typedef struct binary {
    span where;
    size_t size;
    u192 bits;
    bool is_marked; /* as bytes, and not only as some number or hash */
    bool is_wanted; /* as an id, by its label or by standing alone */
} binary;

/* Whether it is all that sortid_find_one was given, but for a mark such as 0x. */
static bool is_meant(const search *in, span where) {
    return where.start <= in->meant.start + 2 && where.end == in->meant.end;
}

static void add_reading(search *in, const char *spec, u192 bits, bool needs_time,
                        const char *remark) {
    sortid_found *out = in->out;
    sortid_match *match = &out->readings[out->count];
    if (out->count < SORTID_MATCHES_MAX && identify_bits(spec, bits, in->now, match) &&
        (!needs_time || match_is_dated(match)))
        out->remarks[out->count++] = remark;
}

void binary_add_swapped(search *in, u192 bits) {
    add_reading(in, NULL, guid_swap(bits), true,
                "with its bytes in the order of .NET and SQL Server");
    /* UUID_TO_BIN(uuid, 1) puts the third group first, and the first group third. */
    uint64_t word = bits.middle;
    bits.middle = word << 32 | (word >> 32 & 0xffff) << 16 | word >> 48;
    add_reading(in, NULL, bits, true, "with its bytes in MySQL's swapped order");
}

/* Gives whether the first reading is beyond doubt. */
static bool read_128_bits(search *in, const binary *found) {
    sortid_found *out = in->out;
    unsigned version = uuid_version(found->bits);
    add_reading(in, NULL, found->bits, true, NULL);
    bool is_dated_uuid = out->count > 0;
    if (version != 7)
        add_reading(in, "ulid", found->bits, true, NULL);
    if (!is_dated_uuid && (found->is_marked || found->is_wanted))
        binary_add_swapped(in, found->bits);
    size_t dated = out->count;
    /* One hash in eight has a version by chance. */
    if (!is_dated_uuid && (version == 4 || (found->is_wanted &&
                                            (found->is_marked || (version >= 1 && version <= 8)))))
        add_reading(in, NULL, found->bits, false, NULL);
    return found->is_marked && (is_dated_uuid || (is_meant(in, found->where) && dated == 1));
}

static verdict take_binary(search *in, const binary *found) {
    const sortid_scheme *scheme = in->scheme;
    sortid_found *out = in->out;
    if (scheme) {
        u192 bits = scheme->codec == &guid_codec ? guid_swap(found->bits) : found->bits;
        if (found->size != scheme->info.byte_size || !bits_fit(scheme, bits))
            return UNDECIDED;
        search_keep_one(in, scheme, bits);
        if (!expects_an_id(in) && !given_scheme_is_likely(in))
            return UNDECIDED;
        return search_take(in, found->where, found->size > 8 && found->is_marked);
    }
    bool certain = false;
    out->count = 0;
    if (found->size == 16) {
        certain = read_128_bits(in, found);
    } else if (found->size == 8 && found->is_wanted) {
        char text[24];
        out->count = sortid_identify(text, radix_spell_decimal(found->bits.low, text), in->now,
                                     out->readings);
        if (out->count && !out->readings->plausible && !is_meant(in, found->where))
            return UNDECIDED;
    } else if (found->size > 8 && found->is_wanted) {
        add_reading(in, found->size == 12 ? "objectid" : "ksuid", found->bits, true, NULL);
        /* A tenth of all SHA-1 sums have a likely time, so 20 bytes prove nothing. */
        certain = found->size == 12 && found->is_marked && is_meant(in, found->where);
    }
    return out->count ? search_take(in, found->where, certain) : UNDECIDED;
}

static bool is_id_size(size_t size) {
    return size == 8 || size == 12 || size == 16 || size == 20;
}

static verdict find_hex(search *in, span piece) {
    const char *text = in->text + piece.start;
    size_t len = span_length(piece), lead = 0;
    if (text[0] == 'x' && byte_at(in, piece.start - 1) == '\\')
        lead = 1;
    else if (text[0] == '0' && to_lower(text[1]) == 'x')
        lead = 2;
    len -= lead;
    binary found = {
        .where = {piece.start + lead, piece.end}, .size = len / 2, .is_marked = lead > 0};
    /* An ObjectId has this length too, and most show at a glance that no label marks them. */
    if (len % 2 || !is_id_size(found.size) ||
        (len == 24 && !lead && !is_one_of(label_glance(in, piece.start, 1), "xwamk")) ||
        !is_all_hex(in, found.where))
        return UNDECIDED;
    label key;
    label_before(in, piece.start, &key);
    bool is_uuid = found.size == 16 && (label_ends_in(&key, "uuid") || label_ends_in(&key, "guid"));
    found.is_marked |= is_uuid || same_text(key.name, "x") || label_ends_in(&key, "hex") ||
                       same_text(key.name, "hextoraw") || same_text(key.name, "hexdata");
    /* Without a mark, only a UUID is commonly written as bare hex; a scheme's own form comes later.
     */
    if (key.kind == LABEL_HASH || !(found.is_marked || (found.size == 16 && !in->scheme)))
        return UNDECIDED;
    found.is_wanted =
        stands_alone(in, piece) ||
        (found.is_marked && (key.kind == LABEL_ID || lead == 1 || is_meant(in, found.where)));
    (void)codec_read(&hex_codec, text + lead, len, (unsigned)len, &found.bits);
    /* A call such as UUID('…') leaves no doubt about any version. */
    if (is_uuid && !in->scheme && uuid_version(found.bits) == 4) {
        in->out->count = 0;
        add_reading(in, NULL, found.bits, false, NULL);
        return in->out->count ? search_take(in, found.where, true) : UNDECIDED;
    }
    return take_binary(in, &found);
}

static bool is_base64(int c) {
    return is_alphanumeric(c) || c == '+' || c == '/';
}

/* Twelve bytes need no padding, so they look like any word of 16 letters. */
static bool is_unpadded_base64(const search *in, span where) {
    if (!is_meant(in, where))
        return false;
    const char *text = in->text + where.start;
    text_shape shape = shape_of(text, span_length(where));
    return shape.lower && shape.upper && (in->scheme || !shape_is_wordy(text, shape.len));
}

static verdict find_base64(search *in, size_t start) {
    static const codec standard = {
        .alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"};
    size_t end = run_end(in, start, LONGEST_BASE64 + 1, is_base64), padding = 0;
    for (size_t i = 0; i < 2 && start > in->from && is_one_of(in->text[start - 1], "+/"); i++)
        start--;
    while (padding < 3 && byte_at(in, end + padding) == '=')
        padding++;
    size_t len = end - start;
    binary found = {.where = {start, end + padding}, .size = len * 6 / 8};
    if (len > LONGEST_BASE64 || (len + padding) % 4 || !is_id_size(found.size) ||
        is_base64(byte_at(in, start - 1)) || is_word_part(byte_at(in, found.where.end)))
        return UNDECIDED;
    if (!padding && !is_unpadded_base64(in, found.where))
        return UNDECIDED;
    uint8_t digits[256];
    codec_digits(&standard, digits);
    (void)codec_read_bits(digits, in->text + start, 6, (unsigned)len, &found.bits);
    label key;
    label_before(in, start, &key);
    if ((found.bits.low & low_ones(len * 6 % 8)) || key.kind == LABEL_HASH)
        return UNDECIDED;
    found.bits = u192_right(found.bits, len * 6 % 8);
    bool is_labelled = key.kind == LABEL_ID || strstr(key.name, "base64") ||
                       same_text(key.name, "bindata") || same_text(key.name, "binary");
    found.is_wanted = is_labelled || stands_alone(in, found.where);
    found.is_marked = is_labelled || (is_meant(in, found.where) && (padding || in->scheme));
    return take_binary(in, &found);
}

verdict binary_find(search *in, span piece) {
    size_t len = span_length(piece);
    if (len >= 16 && len <= LONGEST_HEX + 2)
        DECIDE(find_hex(in, piece));
    return len && piece.start == in->word && !wants_only_dated(in) ? find_base64(in, piece.start)
                                                                   : UNDECIDED;
}
