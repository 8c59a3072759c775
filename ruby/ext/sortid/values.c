/* Ids to and from the Integers and Strings that applications hold. */

/* Beside the core's statuses: the object is of a class that this scheme does not read. */
#define WRONG_TYPE ((sortid_status)-1)

enum { GUID_SIZE = 16 };

static inline bool holds_bytes(const scheme_data *scheme) {
    return scheme->shape == SHAPE_BYTES || scheme->shape == SHAPE_GUID;
}

static inline VALUE ascii_new(const char *text, size_t length) {
    VALUE string = rb_usascii_str_new(text, (long)length);
    RB_ENC_CODERANGE_SET(string, RUBY_ENC_CODERANGE_7BIT);
    return string;
}

static VALUE integer_from_bytes(const void *bytes, size_t size) {
    return rb_integer_unpack(bytes, size, 1, 0, INTEGER_PACK_BIG_ENDIAN);
}

static inline VALUE integer_from_word(const scheme_data *scheme, uint64_t word) {
    return scheme->shape == SHAPE_SIGNED ? LL2NUM((int64_t)word) : ULL2NUM(word);
}

static VALUE spelling_of(const scheme_data *scheme, const sortid_id *id) {
    char text[SORTID_TEXT_SIZE];
    return ascii_new(text, sortid_format(scheme->core, id, text, sizeof text));
}

static VALUE guid_from_bytes(const scheme_data *scheme, const void *bytes) {
    VALUE guid = rb_str_new(bytes, GUID_SIZE);
    sortid_swap_bytes(scheme->core, (uint8_t *)RSTRING_PTR(guid), 1);
    return guid;
}

static VALUE value_of(const scheme_data *scheme, const sortid_id *id) {
    switch (scheme->shape) {
    case SHAPE_TEXT:
        return spelling_of(scheme, id);
    case SHAPE_BYTES:
        return rb_str_new((const char *)id->bytes, scheme->info->byte_size);
    case SHAPE_GUID:
        return guid_from_bytes(scheme, id->bytes);
    case SHAPE_WIDE_INTEGER:
        return integer_from_bytes(id->bytes, scheme->info->byte_size);
    default:
        return integer_from_word(scheme, sortid_word(scheme->core, id));
    }
}

/* False if the Integer fits neither int64_t nor uint64_t. */
static inline bool word_from_integer(VALUE integer, uint64_t *word, int *is_negative) {
    if (FIXNUM_P(integer)) {
        *word = (uint64_t)FIX2LONG(integer);
        *is_negative = FIX2LONG(integer) < 0;
        return true;
    }
    const int order = INTEGER_PACK_LSWORD_FIRST | INTEGER_PACK_NATIVE_BYTE_ORDER;
    int sign = rb_integer_pack(integer, word, 1, sizeof *word, 0, order);
    *is_negative = sign < 0;
    if (sign == -1 && *word <= UINT64_C(1) << 63) {
        *word = -*word;
        return true;
    }
    return sign == 0 || sign == 1;
}

static inline bool is_binary(VALUE string) {
    return RB_ENCODING_GET_INLINED(string) == rb_ascii8bit_encindex();
}

/* The same characters in UTF-8; binary or broken text stays as it is. */
static inline VALUE as_utf8(VALUE string) {
    if (RB_ENC_CODERANGE(string) == RUBY_ENC_CODERANGE_7BIT ||
        RB_ENCODING_GET_INLINED(string) == rb_utf8_encindex() || is_binary(string))
        return string;
    return rb_str_conv_enc(string, NULL, rb_utf8_encoding());
}

static sortid_status read_text(const scheme_data *scheme, VALUE string, sortid_id *id,
                               sortid_error *why) {
    string = as_utf8(string);
    sortid_status status =
        sortid_parse(scheme->core, RSTRING_PTR(string), (size_t)RSTRING_LEN(string), id, why);
    RB_GC_GUARD(string);
    return status;
}

static sortid_status read_bytes(const scheme_data *scheme, VALUE string, sortid_id *id,
                                sortid_error *why) {
    const void *bytes = RSTRING_PTR(string);
    size_t size = (size_t)RSTRING_LEN(string);
    uint8_t swapped[GUID_SIZE];
    if (scheme->shape == SHAPE_GUID && size == sizeof swapped) {
        bytes = memcpy(swapped, bytes, size);
        sortid_swap_bytes(scheme->core, swapped, 1);
    }
    return sortid_from_bytes(scheme->core, bytes, size, id, why);
}

static sortid_status read_integer(const scheme_data *scheme, VALUE integer, sortid_id *id,
                                  sortid_error *why) {
    uint64_t word;
    int is_negative;
    if (scheme->shape == SHAPE_TEXT || holds_bytes(scheme))
        return WRONG_TYPE;
    if (scheme->shape != SHAPE_WIDE_INTEGER && word_from_integer(integer, &word, &is_negative))
        return sortid_from_word(scheme->core, word, is_negative, id, why);
    /* Spelling a huge number takes long, and any number that is too wide gets the same answer. */
    if (rb_absint_size(integer, NULL) > 2 * sizeof id->bytes)
        integer = rb_int_positive_pow(10, 80);
    return read_text(scheme, rb_obj_as_string(integer), id, why);
}

static inline sortid_status read_value(const scheme_data *scheme, VALUE value, sortid_id *id,
                                       sortid_error *why) {
    if (RB_TYPE_P(value, T_STRING)) {
        if (!holds_bytes(scheme) || !is_binary(value))
            return read_text(scheme, value, id, why);
        return read_bytes(scheme, value, id, why);
    }
    if (RB_INTEGER_TYPE_P(value))
        return read_integer(scheme, value, id, why);
    if (!is_id(value))
        return WRONG_TYPE;
    *id = id_in(value)->id;
    return sortid_accept(scheme->core, scheme_in(id_in(value)->scheme)->core, id, why);
}

/* `place` starts the message: "" or "index 3: ". */
NORETURN(static void raise_unread(const scheme_data *scheme, VALUE value, sortid_status status,
                                  const sortid_error *why, VALUE place));
static void raise_unread(const scheme_data *scheme, VALUE value, sortid_status status,
                         const sortid_error *why, VALUE place) {
    if (status != WRONG_TYPE)
        raise_status(status, rb_str_cat_cstr(place, why->message));
    bool reads_integers = scheme->shape != SHAPE_TEXT && !holds_bytes(scheme);
    rb_raise(rb_eTypeError, "%" PRIsVALUE "%s reads %sa String or a Sortid::Id, not %s", place,
             scheme->info->name, reads_integers ? "an Integer, " : "",
             NIL_P(value) ? "nil" : rb_obj_classname(value));
}

static inline void read_or_raise(const scheme_data *scheme, VALUE value, sortid_id *id) {
    sortid_error why;
    sortid_status status = read_value(scheme, value, id, &why);
    if (RB_UNLIKELY(status != SORTID_OK))
        raise_unread(scheme, value, status, &why, rb_utf8_str_new_cstr(""));
}
