/* Ids as the plain Python values of a scheme's form. */

static value_kind value_kind_of(const sortid_info *info) {
    switch (info->form) {
    case SORTID_FORM_INT:
        return info->byte_size == sizeof(uint64_t) ? VALUE_UNSIGNED : VALUE_WIDE_INTEGER;
    case SORTID_FORM_SIGNED:
    case SORTID_FORM_SHIFTED:
        return VALUE_SIGNED;
    case SORTID_FORM_UUID:
        return VALUE_UUID;
    case SORTID_FORM_BYTES:
        return VALUE_BYTES;
    case SORTID_FORM_GUID:
        return VALUE_GUID;
    default:
        return VALUE_TEXT;
    }
}

static int holds_words(const SchemeObject *scheme) {
    return scheme->kind == VALUE_UNSIGNED || scheme->kind == VALUE_SIGNED;
}

static sortid_output output_of(const SchemeObject *scheme) {
    if (scheme->kind == VALUE_TEXT)
        return SORTID_OUTPUT_TEXT;
    return holds_words(scheme) ? SORTID_OUTPUT_WORDS : SORTID_OUTPUT_BYTES;
}

static PyObject *guid_from_bytes(const SchemeObject *scheme, const void *bytes) {
    uint8_t guid[UUID_SIZE];
    memcpy(guid, bytes, sizeof guid);
    sortid_swap_bytes(scheme->handle, guid, 1);
    return PyBytes_FromStringAndSize((char *)guid, sizeof guid);
}

/* `output` is one id as output_of describes it. */
static inline PyObject *value_from_output(const SchemeObject *scheme, const void *output) {
    switch (scheme->kind) {
    case VALUE_TEXT:
        return ascii_from(output,
                          scheme->info->text_width ? scheme->info->text_width : strlen(output));
    case VALUE_UUID:
        return uuid_from_bytes(output);
    case VALUE_BYTES:
        return PyBytes_FromStringAndSize(output, scheme->info->byte_size);
    case VALUE_GUID:
        return guid_from_bytes(scheme, output);
    case VALUE_UNSIGNED:
        return PyLong_FromUnsignedLongLong(*(const uint64_t *)output);
    case VALUE_SIGNED:
        return PyLong_FromLongLong(*(const int64_t *)output);
    default:
        return integer_from_bytes(output, scheme->info->byte_size);
    }
}

static PyObject *spelling_of(const SchemeObject *scheme, const sortid_id *id) {
    char text[SORTID_TEXT_SIZE];
    return ascii_from(text, sortid_format(scheme->handle, id, text, sizeof text));
}

static PyObject *value_from_id(const SchemeObject *scheme, const sortid_id *id) {
    if (scheme->kind == VALUE_TEXT)
        return spelling_of(scheme, id);
    if (!holds_words(scheme))
        return value_from_output(scheme, id->bytes);
    uint64_t word = sortid_word(scheme->handle, id);
    return value_from_output(scheme, &word);
}
