#include "forms.h"
#include "../base/builder.h"
#include "../base/error.h"
#include "layout.h"

INTERNAL_DATA const char *const form_names[FORM_COUNT] = {
    "int",    "uuid",         "text",   "bytes",     "base36", "signed",   "shifted",
    "base57", "base58flickr", "base62", "base64url", "guid",   "shortcode"};

static const struct form_rule {
    const codec *codec;
    uint8_t byte_size; /* of the formats that have it; 0 for any */
    bool shows_prefix;
} form_rules[FORM_COUNT] = {
    [SORTID_FORM_INT] = {&decimal_codec, 0, false},
    [SORTID_FORM_UUID] = {&uuid_codec, 16, false},
    [SORTID_FORM_TEXT] = {NULL, 0, true},
    [SORTID_FORM_BYTES] = {&hex_codec, 0, false},
    [SORTID_FORM_BASE36] = {&base36_codec, 8, false},
    [SORTID_FORM_SIGNED] = {&signed_codec, 8, false},
    [SORTID_FORM_SHIFTED] = {&shifted_codec, 8, false},
    [SORTID_FORM_BASE57] = {&base57_codec, 16, true},
    [SORTID_FORM_BASE58FLICKR] = {&base58flickr_codec, 16, true},
    [SORTID_FORM_BASE62] = {&base62_codec, 16, true},
    [SORTID_FORM_BASE64URL] = {&base64url_codec, 16, true},
    [SORTID_FORM_GUID] = {&guid_codec, 16, false},
    [SORTID_FORM_SHORTCODE] = {&shortcode_codec, 8, false},
};

const codec *form_codec(const sortid_scheme *scheme, sortid_form form) {
    if (form == SORTID_FORM_TEXT)
        return scheme->format->codec;
    size_t size = scheme->info.byte_size;
    if ((size_t)form >= FORM_COUNT || size == 0)
        return NULL;
    const struct form_rule *rule = &form_rules[form];
    return rule->byte_size == 0 || rule->byte_size == size ? rule->codec : NULL;
}

bool form_applies(const sortid_scheme *scheme, sortid_form form) {
    return form == SORTID_FORM_TEXT || form_codec(scheme, form);
}

unsigned form_width(const sortid_scheme *scheme, const codec *which) {
    return which == &hex_codec ? 2 * scheme->info.byte_size : which->width;
}

unsigned form_longest(const sortid_scheme *scheme, const codec *which) {
    if (which == &decimal_codec && scheme->info.byte_size > 8)
        return U192_DECIMAL_DIGITS;
    return form_width(scheme, which) ? form_width(scheme, which) : which->longest;
}

unsigned form_prefix_width(const sortid_scheme *scheme, sortid_form form) {
    return form_rules[form].shows_prefix && scheme->prefix_len ? scheme->prefix_len + 1 : 0;
}

sortid_form form_by_default(const sortid_scheme *scheme) {
    return scheme->prefix_len ? SORTID_FORM_TEXT : scheme->format->form;
}

bool format_takes_prefix(const format *row) {
    return !row->codec || row->codec->width || row->codec == &hex_codec;
}

const char *sortid_form_name(sortid_form form) {
    return (size_t)form < FORM_COUNT ? form_names[form] : NULL;
}

uint64_t form_word_offset(const sortid_scheme *scheme) {
    return scheme->info.form == SORTID_FORM_SHIFTED ? SIGN_BIT : 0;
}

bool form_is_signed(const sortid_scheme *scheme) {
    return scheme->info.form == SORTID_FORM_SIGNED || scheme->info.form == SORTID_FORM_SHIFTED;
}

/* ---- Writing ---- */

size_t sortid_format_as(const sortid_scheme *scheme, const sortid_id *id, sortid_form form,
                        char *out, size_t cap) {
    if (scheme->info.byte_size == 0 && form == SORTID_FORM_TEXT)
        return text_deliver(id->label, id_label_length(id, SORTID_TEXT_SIZE - 1), out, cap);
    bool own = form == scheme->info.form;
    const codec *which = own ? scheme->codec : form_codec(scheme, form);
    if (!which)
        return text_deliver("", 0, out, cap);
    char spare[PREFIX_MAX + 1 + U192_DECIMAL_DIGITS + 1], *text = cap >= sizeof spare ? out : spare;
    bool has_prefix = which == &typeid_codec || form_prefix_width(scheme, form);
    size_t len = has_prefix ? id_label_length(id, PREFIX_MAX) : 0;
    if (len) {
        memcpy(text, id->label, len);
        text[len++] = '_';
    }
    u192 bits = id_load(scheme, id);
    len += own ? scheme->encode(&bits, 1, text + len, 0, scheme->width)
               : codec_encoder(which, vector_best_level())(&bits, 1, text + len, 0,
                                                           form_width(scheme, which));
    return text == out ? len : text_deliver(text, len, out, cap);
}

size_t sortid_format(const sortid_scheme *scheme, const sortid_id *id, char *out, size_t cap) {
    return sortid_format_as(scheme, id, scheme->info.form, out, cap);
}

void sortid_swap_bytes(const sortid_scheme *scheme, uint8_t *bytes, size_t count) {
    for (size_t i = 0; scheme->info.form == SORTID_FORM_GUID && i < count; i++, bytes += 16)
        u192_store(guid_swap(u192_load(bytes, 16)), bytes, 16);
}

uint64_t sortid_word(const sortid_scheme *scheme, const sortid_id *id) {
    return scheme->info.byte_size == 8 ? load_be64(id->bytes) ^ form_word_offset(scheme) : 0;
}

/* ---- Checking bits ---- */

unsigned uuid_version(u192 bits) {
    return bits.low >> 62 == 2 ? (unsigned)(bits.middle >> 12 & 15) : 0;
}

bool bits_have_constants(const sortid_scheme *scheme, u192 bits) {
    return u192_equal(u192_and(bits, scheme->constant_mask), scheme->constant_bits);
}

bool bits_fit(const sortid_scheme *scheme, u192 bits) {
    return !u192_any(u192_without(bits, scheme->all)) &&
           (bits_have_constants(scheme, bits) || scheme_has_quirk(scheme, HOLDS_ANY_UUID));
}

sortid_status bits_refuse(const sortid_scheme *scheme, u192 bits, const char *what,
                          sortid_error *why) {
    const char *name = scheme->info.name;
    if (u192_any(u192_without(bits, scheme->all)))
        return FAIL(why, INVALID, "%s is not a valid %s: it does not fit in %u bits", what, name,
                    (unsigned)scheme->info.bits);
    if (uuid_version(bits) == 0)
        return FAIL(why, INVALID,
                    "%s is not a valid %s: it has no version; the scheme uuid reads it", what,
                    name);
    return FAIL(why, INVALID, "%s is not a valid %s: it is version %u; the scheme uuid reads any",
                what, name, uuid_version(bits));
}

/* ---- Reading text ---- */

/* Another form in which the text would be an id of this scheme, or NULL. */
static const char *form_that_reads(const sortid_scheme *scheme, const char *text, size_t len) {
    static const sortid_form likeliest_first[] = {SORTID_FORM_TEXT,  SORTID_FORM_UUID,
                                                  SORTID_FORM_INT,   SORTID_FORM_SIGNED,
                                                  SORTID_FORM_BYTES, SORTID_FORM_BASE36};
    /* Most short texts are some number in base 36, or in decimal. */
    for (size_t i = 0; len >= 10 && i < LENGTH_OF(likeliest_first); i++) {
        const codec *which = form_codec(scheme, likeliest_first[i]);
        u192 bits;
        if (!which || (which == &decimal_codec && scheme->info.byte_size > 8))
            continue;
        if (codec_read(which, text, len, form_width(scheme, which), &bits) &&
            bits_fit(scheme, bits))
            return form_names[likeliest_first[i]];
    }
    return NULL;
}

/* `body` is where the part that the codec reads starts. */
COLD sortid_status refuse_text(const sortid_scheme *scheme, const char *text, size_t len,
                               size_t body, sortid_error *why) {
    char reason[256];
    builder out = BUILDER(reason);
    const codec *which = scheme->codec;
    const char *marks = which && which->marks ? which->marks : "";
    size_t stray = body;
    while (stray < len && stray < SORTID_TEXT_SIZE &&
           (scheme->digits[(uint8_t)text[stray]] != NOT_A_DIGIT ||
            (text[stray] && strchr(marks, text[stray]))))
        stray++;
    if (len == 0)
        builder_append(&out, "it is empty");
    else if (stray < len && stray < SORTID_TEXT_SIZE)
        builder_append(&out, "%s at position %u is not allowed", error_quote(text + stray, 1).text,
                       (unsigned)stray + 1);
    else
        builder_append(&out, "it has %" PRIu64 " character%s", (uint64_t)(len - body),
                       len - body == 1 ? "" : "s");

    builder_append(&out, "; expected ");
    if (which && scheme->width)
        builder_append(&out, "%u %s", scheme->width, which->shape);
    else if (which)
        builder_append(&out, "%s", which->shape);
    else if (scheme->options_given & OPTION_LENGTH)
        builder_append(&out, "%u of %s", scheme->length, scheme->alphabet);
    else
        builder_append(&out, "%u to %u of %s", scheme->format->shortest, scheme->format->longest,
                       scheme->alphabet);
    if (which && !scheme->width && scheme->info.bits)
        builder_append(&out, ", of at most %u bits", (unsigned)scheme->info.bits);
    if (scheme_has_quirk(scheme, STARTS_WITH_LETTER))
        builder_append(&out, ", the first a letter");
    const char *other_form = scheme->info.byte_size ? form_that_reads(scheme, text, len) : NULL;
    if (other_form)
        builder_append(&out, "; form=%s reads it", other_form);
    return FAIL(why, INVALID, "%s is not a valid %s: %s", error_quote(text, len).text,
                scheme->info.name, reason);
}

bool prefix_is_valid(const char *text, size_t len) {
    if (len == 0 || len > PREFIX_MAX || text[0] == '_' || text[len - 1] == '_')
        return false;
    for (size_t i = 0; i < len; i++)
        if (!is_lower(text[i]) && text[i] != '_')
            return false;
    return true;
}

#define PREFIX_RULE "a prefix has up to 63 of a-z and _, and starts and ends with a letter"

sortid_status prefix_check(const sortid_scheme *scheme, const char *prefix, size_t len,
                           sortid_error *why) {
    if ((scheme->options_given & OPTION_PREFIX) &&
        (len != scheme->prefix_len || memcmp(prefix, scheme->prefix, len) != 0))
        return FAIL(why, INVALID, "the %s has the prefix %s; expected %s", scheme->info.name,
                    error_quote(prefix, len).text, error_quote_string(scheme->prefix).text);
    return SORTID_OK;
}

/* Reads the text from `body` on. */
HOT sortid_status parse_bits(const sortid_scheme *scheme, const char *text, size_t len, size_t body,
                             sortid_id *out, sortid_error *why) {
    u192 bits;
    if (RARELY(!scheme->decode(scheme->digits, text + body, len - body, scheme->width, &bits)))
        return why ? refuse_text(scheme, text, len, body, why) : SORTID_ERR_INVALID;
    if (RARELY(!bits_fit(scheme, bits)))
        return why ? bits_refuse(scheme, bits, error_quote(text, len).text, why)
                   : SORTID_ERR_INVALID;
    id_store(scheme, bits, out);
    return SORTID_OK;
}

static sortid_status parse_any_prefix(const sortid_scheme *scheme, const char *text, size_t len,
                                      sortid_id *out, sortid_error *why) {
    size_t body = (size_t)least(len, SORTID_TEXT_SIZE);
    while (body > 0 && text[body - 1] != '_')
        body--;
    size_t prefix_len = body ? body - 1 : 0;
    if (body && !prefix_is_valid(text, prefix_len))
        return FAIL(why, INVALID, "%s is not a valid typeid: " PREFIX_RULE,
                    error_quote(text, len).text);
    TRY(parse_bits(scheme, text, len, body, out, why));
    TRY(prefix_check(scheme, text, prefix_len, why));
    text_deliver(text, prefix_len, out->label, sizeof out->label);
    return SORTID_OK;
}

static sortid_status parse_symbols(const sortid_scheme *scheme, const char *text, size_t len,
                                   size_t body, sortid_id *out, sortid_error *why) {
    const format *row = scheme->format;
    bool valid =
        scheme->options_given & OPTION_LENGTH
            ? len - body == scheme->length
            : len - body >= row->shortest && len - body <= row->longest && len < sizeof out->label;
    for (size_t i = body; valid && i < len; i++)
        valid = scheme->digits[(uint8_t)text[i]] != NOT_A_DIGIT;
    if (!valid || (scheme_has_quirk(scheme, STARTS_WITH_LETTER) && !is_lower(text[body])))
        return why ? refuse_text(scheme, text, len, body, why) : SORTID_ERR_INVALID;
    text_deliver(text, len, out->label, sizeof out->label);
    return SORTID_OK;
}

static sortid_status parse_prefixed(const sortid_scheme *scheme, const char *text, size_t len,
                                    sortid_id *out, sortid_error *why) {
    u192 uuid;
    /* Old links hold the plain UUID. No prefixed id reads as one, since it has an underscore. */
    if ((scheme->options_given & OPTION_ACCEPT) && len >= 32 && !memchr(text, '_', len) &&
        codec_read(&uuid_codec, text, len, UUID_WIDTH, &uuid)) {
        id_store(scheme, uuid, out);
        return SORTID_OK;
    }
    if (scheme->codec == &typeid_codec)
        return parse_any_prefix(scheme, text, len, out, why);
    size_t body = scheme->info.prefix_width;
    if (len <= scheme->prefix_len || memcmp(text, scheme->prefix, scheme->prefix_len) != 0 ||
        text[scheme->prefix_len] != '_')
        return FAIL(why, INVALID, "%s is not a valid %s: expected the prefix %s_",
                    error_quote(text, len).text, scheme->info.name, scheme->prefix);
    return scheme->codec ? parse_bits(scheme, text, len, body, out, why)
                         : parse_symbols(scheme, text, len, body, out, why);
}

sortid_status sortid_parse(const sortid_scheme *scheme, const char *text, size_t len,
                           sortid_id *out, sortid_error *why) {
    if (RARELY(len == 0))
        text = "";
    if (RARELY(scheme->info.prefix_width || scheme->codec == &typeid_codec))
        return parse_prefixed(scheme, text, len, out, why);
    if (RARELY(!scheme->codec))
        return parse_symbols(scheme, text, len, 0, out, why);
    return parse_bits(scheme, text, len, 0, out, why);
}

/* ---- Reading bytes and words ---- */

sortid_status sortid_from_bytes(const sortid_scheme *scheme, const uint8_t *bytes, size_t len,
                                sortid_id *out, sortid_error *why) {
    if (RARELY(scheme->info.byte_size == 0))
        return FAIL(why, UNSUPPORTED, "%s ids have no binary form", scheme->info.name);
    if (RARELY(len != scheme->info.byte_size))
        return FAIL(why, INVALID,
                    "the value is not a valid %s: it has %" PRIu64 " bytes; expected %u",
                    scheme->info.name, (uint64_t)len, (unsigned)scheme->info.byte_size);
    u192 bits = u192_load(bytes, len);
    if (RARELY(!bits_fit(scheme, bits))) {
        char text[41];
        codec_write(len == 16 ? &uuid_codec : &hex_codec, bits, 2 * (unsigned)len, text);
        return bits_refuse(scheme, bits, text, why);
    }
    id_store(scheme, bits, out);
    return SORTID_OK;
}

sortid_status form_refuse_word(const sortid_scheme *scheme, uint64_t word, bool is_signed,
                               sortid_error *why) {
    const char *name = scheme->info.name;
    if (scheme->info.byte_size != 8)
        return FAIL(why, UNSUPPORTED, "%s ids are not 64-bit integers", name);
    char text[24];
    text[is_signed ? radix_spell_signed(word, text) : radix_spell_decimal(word, text)] = '\0';
    if (!(word & SIGN_BIT) || is_signed == form_is_signed(scheme))
        return bits_refuse(scheme, u192_of(word ^ form_word_offset(scheme)), text, why);
    return FAIL(why, INVALID, "%s is not a valid %s: %s", text, name,
                is_signed ? "it is negative; form=signed and form=shifted read signed columns"
                          : "it does not fit in a signed 64-bit integer, as this form needs");
}

sortid_status sortid_from_word(const sortid_scheme *scheme, uint64_t word, int is_signed,
                               sortid_id *out, sortid_error *why) {
    uint64_t bits = word ^ form_word_offset(scheme);
    if (RARELY(scheme->info.byte_size != 8 || bits > scheme->all.low ||
               ((word & SIGN_BIT) && (is_signed != 0) != form_is_signed(scheme))))
        return form_refuse_word(scheme, word, is_signed != 0, why);
    store_be64(out->bytes, bits);
    out->label[0] = '\0';
    if (RARELY(scheme->prefix_len))
        memcpy(out->label, scheme->prefix, sizeof scheme->prefix);
    return SORTID_OK;
}
