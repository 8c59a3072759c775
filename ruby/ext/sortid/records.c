/* The core's descriptive structs as Hashes and Arrays, for the cold calls. */

static void put(VALUE hash, const char *key, VALUE value) {
    rb_hash_aset(hash, ID2SYM(rb_intern(key)), value);
}

VALUE native_info_new(const sortid_info *info) {
    VALUE hash = rb_hash_new();
    put(hash, "spec", rb_utf8_str_new_cstr(info->spec));
    put(hash, "origin", rb_usascii_str_new_cstr(info->origin));
    put(hash, "form", INT2FIX(info->form));
    put(hash, "name", rb_usascii_str_new_cstr(info->name));
    put(hash, "bits", UINT2NUM(info->bits));
    put(hash, "traits", UINT2NUM(info->traits));
    put(hash, "epoch", native_time_new(info->epoch));
    put(hash, "offset", ULL2NUM(info->offset));
    return hash;
}

VALUE native_column_new(const sortid_column *column) {
    VALUE hash = rb_hash_new();
    put(hash, "fault", INT2FIX(column->fault));
    put(hash, "better_form", INT2FIX(column->better_form));
    put(hash, "width", UINT2NUM(column->width));
    put(hash, "least_width", UINT2NUM(column->least_width));
    put(hash, "needs_binary_collation", column->needs_binary_collation ? Qtrue : Qfalse);
    put(hash, "overflow_time", native_time_new(column->overflow_time));
    put(hash, "last_time", native_time_new(column->last_time));
    return hash;
}

static VALUE field_value(const sortid_field *field) {
    const int order = INTEGER_PACK_MSWORD_FIRST | INTEGER_PACK_NATIVE_BYTE_ORDER;
    const uint64_t words[] = {field->high, field->low};
    return rb_integer_unpack(words, 2, sizeof *words, 0, order);
}

VALUE native_fields_new(const sortid_field *fields, size_t count) {
    VALUE hash = rb_hash_new();
    for (size_t i = 0; i < count; i++) {
        VALUE name = rb_str_intern(rb_utf8_str_new_cstr(fields[i].name));
        rb_hash_aset(hash, name, field_value(&fields[i]));
    }
    return hash;
}

VALUE native_matches_new(const sortid_match *matches, size_t count) {
    VALUE ids = rb_ary_new_capa((long)count);
    for (size_t i = 0; i < count; i++) {
        VALUE scheme = wrap_scheme(scheme_class, matches[i].scheme, NULL);
        rb_ary_push(ids, native_id_new(scheme, &matches[i].id));
    }
    return ids;
}

/* A reading under the given scheme must keep that scheme alive. */
VALUE native_found_new(const sortid_found *found, VALUE given_scheme) {
    VALUE readings =
        NIL_P(given_scheme) || !found->count
            ? native_matches_new(found->readings, found->count)
            : rb_ary_new_from_args(1, native_id_new(given_scheme, &found->readings[0].id));
    VALUE remarks = rb_ary_new_capa((long)found->count);
    for (size_t i = 0; i < found->count; i++)
        rb_ary_push(remarks, found->remarks[i] ? rb_utf8_str_new_cstr(found->remarks[i]) : Qnil);
    VALUE damage = found->count ? Qnil : rb_utf8_str_new_cstr(found->damage.message);
    return rb_ary_new_from_args(6, SIZET2NUM(found->start), SIZET2NUM(found->end), readings,
                                remarks, found->certain ? Qtrue : Qfalse, damage);
}

/* An Array of [followed_by, values as a binary String], or nil where the form has no such digits.
 */
VALUE native_digits_new(const sortid_constant_digit *digits, int count) {
    VALUE pairs = count < 0 ? Qnil : rb_ary_new();
    for (int i = 0; i < count; i++)
        rb_ary_push(pairs,
                    rb_assoc_new(UINT2NUM(digits[i].followed_by),
                                 rb_str_new((const char *)digits[i].values, digits[i].count)));
    return pairs;
}
