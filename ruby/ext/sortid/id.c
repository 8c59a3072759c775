/* Sortid::Id: its views, equality and order. */

static inline const scheme_data *scheme_of_id(VALUE id) {
    return scheme_in(id_in(id)->scheme);
}

static VALUE id_reader(VALUE self) {
    return id_in(self)->scheme;
}

/* The name of the scheme that read it: "ulid". */
static VALUE id_scheme(VALUE self) {
    return rb_usascii_str_new_cstr(scheme_of_id(self)->info->name);
}

/* The id in its scheme's form. */
static VALUE id_value(VALUE self) {
    return value_of(scheme_of_id(self), &id_in(self)->id);
}

/* The value spelled as a String, which its scheme reads back. */
static VALUE id_to_s(VALUE self) {
    return spelling_of(scheme_of_id(self), &id_in(self)->id);
}

/* The canonical text, whatever the form. */
static VALUE id_text(VALUE self) {
    char text[SORTID_TEXT_SIZE];
    return ascii_new(text, sortid_format_as(scheme_of_id(self)->core, &id_in(self)->id,
                                            SORTID_FORM_TEXT, text, sizeof text));
}

/* A big-endian binary String, or nil if the format has none. */
static VALUE id_bytes(VALUE self) {
    uint32_t size = scheme_of_id(self)->info->byte_size;
    return size ? rb_str_new((const char *)id_in(self)->id.bytes, size) : Qnil;
}

/* The bytes as an unsigned Integer, or nil. */
static VALUE id_int(VALUE self) {
    uint32_t size = scheme_of_id(self)->info->byte_size;
    return size ? integer_from_bytes(id_in(self)->id.bytes, size) : Qnil;
}

/* Its prefix, which for a TypeID may be empty; or nil. */
static VALUE id_prefix(VALUE self) {
    const sortid_info *info = scheme_of_id(self)->info;
    if (info->traits & SORTID_PREFIXED)
        return rb_usascii_str_new_cstr(id_in(self)->id.label);
    return info->prefix[0] ? rb_usascii_str_new_cstr(info->prefix) : Qnil;
}

static bool time_of_id(VALUE self, sortid_time *time) {
    sortid_error why;
    sortid_status status = sortid_time_of(scheme_of_id(self)->core, &id_in(self)->id, time, &why);
    if (status != SORTID_ERR_UNSUPPORTED)
        check(status, &why);
    return status == SORTID_OK;
}

/* The Time that it holds, in UTC, or nil. */
static VALUE id_time(VALUE self) {
    sortid_time time;
    return time_of_id(self, &time) ? native_time_new(time) : Qnil;
}

/* Its time in whole milliseconds since 1970, or nil. */
static VALUE id_unix_ms(VALUE self) {
    sortid_time time;
    return time_of_id(self, &time) ? unix_ms_new(time) : Qnil;
}

static sortid_status compare_ids(VALUE self, VALUE other, int *order, sortid_error *why) {
    return sortid_compare(scheme_of_id(self)->core, &id_in(self)->id, scheme_of_id(other)->core,
                          &id_in(other)->id, order, why);
}

/* Orders ids of one format and epoch. Raises TypeError for ids of different ones. */
static VALUE id_compare(VALUE self, VALUE other) {
    int order;
    sortid_error why;
    if (!is_id(other))
        return Qnil;
    if (compare_ids(self, other, &order, &why) != SORTID_OK)
        rb_raise(rb_eTypeError, "%s", why.message);
    return INT2FIX(order);
}

/* True when format, epoch, prefix and bits are the same. */
static VALUE id_equals(VALUE self, VALUE other) {
    int order;
    bool same = is_id(other) && compare_ids(self, other, &order, NULL) == SORTID_OK && order == 0;
    return same ? Qtrue : Qfalse;
}

static VALUE id_hash(VALUE self) {
    const sortid_id *id = &id_in(self)->id;
    uint32_t size = scheme_of_id(self)->info->byte_size;
    return ST2FIX(size ? rb_memhash(id->bytes, size)
                       : rb_memhash(id->label, (long)strlen(id->label)));
}

static void define_id(void) {
    rb_define_private_method(id_class, "reader", id_reader, 0);
    rb_define_method(id_class, "scheme", id_scheme, 0);
    rb_define_method(id_class, "value", id_value, 0);
    rb_define_method(id_class, "to_s", id_to_s, 0);
    rb_define_method(id_class, "text", id_text, 0);
    rb_define_method(id_class, "bytes", id_bytes, 0);
    rb_define_method(id_class, "int", id_int, 0);
    rb_define_method(id_class, "prefix", id_prefix, 0);
    rb_define_method(id_class, "time", id_time, 0);
    rb_define_method(id_class, "unix_ms", id_unix_ms, 0);
    rb_define_method(id_class, "<=>", id_compare, 1);
    rb_define_method(id_class, "==", id_equals, 1);
    rb_define_method(id_class, "eql?", id_equals, 1);
    rb_define_method(id_class, "hash", id_hash, 0);
}
