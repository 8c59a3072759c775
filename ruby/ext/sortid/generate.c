/* Making ids: Scheme#gen, #at and #many. */

enum { CHUNK_IDS = 256, CHUNK_WORDS = 1280 };

typedef struct {
    const sortid_scheme *core;
    sortid_time at;
    sortid_error *why;
    sortid_status status;
} wait_call;

static void *wait_unlocked(void *pointer) {
    wait_call *call = pointer;
    call->status = sortid_wait(call->core, call->at, call->why);
    return NULL;
}

/* Other threads run meanwhile. A wait is short, and Ruby handles signals as it returns. */
static sortid_status wait_for(const scheme_data *scheme, sortid_time at, sortid_error *why) {
    wait_call call = {scheme->core, at, why, SORTID_OK};
    rb_thread_call_without_gvl(wait_unlocked, &call, NULL, NULL);
    if (call.status == SORTID_OK)
        return SORTID_OK;
    if (why->reason == SORTID_REASON_LEASE_DUE)
        rb_funcall(rb_const_get(sortid_module, rb_intern("Keepers")), rb_intern("serve"), 0);
    else if (why->reason == SORTID_REASON_CLOCK_DUE)
        rb_funcall(rb_const_get(sortid_module, rb_intern("Clocks")), rb_intern("tell"), 0);
    else
        return call.status;
    return SORTID_OK;
}

static inline sortid_output output_for(const scheme_data *scheme) {
    switch (scheme->shape) {
    case SHAPE_TEXT:
        return SORTID_OUTPUT_TEXT;
    case SHAPE_UNSIGNED:
    case SHAPE_SIGNED:
        return SORTID_OUTPUT_WORDS;
    default:
        return SORTID_OUTPUT_BYTES;
    }
}

static size_t output_size(const scheme_data *scheme) {
    return scheme->shape == SHAPE_TEXT ? scheme->info->text_size : scheme->info->byte_size;
}

static inline VALUE text_from_output(const scheme_data *scheme, const char *text) {
    return ascii_new(text, scheme->info->text_width ? scheme->info->text_width : strlen(text));
}

static inline VALUE value_from_output(const scheme_data *scheme, const char *output) {
    const sortid_info *info = scheme->info;
    uint64_t word;
    switch (scheme->shape) {
    case SHAPE_TEXT:
        return text_from_output(scheme, output);
    case SHAPE_BYTES:
        return rb_str_new(output, info->byte_size);
    case SHAPE_GUID:
        return guid_from_bytes(scheme, output);
    case SHAPE_WIDE_INTEGER:
        return integer_from_bytes(output, info->byte_size);
    default:
        memcpy(&word, output, sizeof word);
        return integer_from_word(scheme, word);
    }
}

/* Qundef if it fails. */
static inline VALUE try_one(VALUE self, sortid_time at, sortid_error *why) {
    const scheme_data *scheme = scheme_in(self);
    uint64_t output[SORTID_TEXT_SIZE / sizeof(uint64_t)];
    size_t made;
    sortid_status status;
    do
        status = sortid_try_generate(scheme->core, at, output_for(scheme), output, 1, &made, why);
    while (RB_UNLIKELY(status == SORTID_BUSY) && wait_for(scheme, at, why) == SORTID_OK);
    VALUE value = status == SORTID_OK ? value_from_output(scheme, (const char *)output) : Qundef;
    RB_GC_GUARD(self);
    return value;
}

NOINLINE(static VALUE make_one(VALUE self, sortid_time at));
static VALUE make_one(VALUE self, sortid_time at) {
    sortid_error why;
    VALUE value = try_one(self, at, &why);
    if (RB_UNLIKELY(value == Qundef))
        native_raise(&why);
    return value;
}

static inline VALUE make_live(VALUE self) {
    const scheme_data *scheme = scheme_in(self);
    char text[SORTID_TEXT_SIZE];
    if (scheme->shape == SHAPE_TEXT && scheme->express(scheme->core, text))
        return text_from_output(scheme, text);
    return make_one(self, SORTID_NOW);
}

NOINLINE(static VALUE make_named(const scheme_data *scheme, VALUE name));
static VALUE make_named(const scheme_data *scheme, VALUE name) {
    sortid_id id;
    sortid_error why;
    if (!RB_TYPE_P(name, T_STRING))
        rb_raise(rb_eTypeError, "a name must be a String, not %s%s", rb_obj_classname(name),
                 rb_obj_is_kind_of(name, rb_cTime) ? "; for a given time, call at" : "");
    name = as_utf8(name);
    if (is_binary(name))
        name = rb_enc_associate(rb_str_dup(name), rb_utf8_encoding());
    if (!rb_enc_str_asciionly_p(name) && (RB_ENCODING_GET(name) != rb_utf8_encindex() ||
                                          rb_enc_str_coderange(name) == RUBY_ENC_CODERANGE_BROKEN))
        raise_status(SORTID_ERR_INVALID,
                     rb_utf8_str_new_cstr("a name must be text that can be encoded as UTF-8"));
    check(sortid_generate_named(scheme->core, RSTRING_PTR(name), (size_t)RSTRING_LEN(name), &id,
                                &why),
          &why);
    RB_GC_GUARD(name);
    return value_of(scheme, &id);
}

/*
 * call-seq:
 *   scheme.gen -> value
 *   scheme.gen(name) -> value
 *
 * A new id; under uuid3 and uuid5, the id of +name+.
 */
static VALUE scheme_gen(int argc, VALUE *argv, VALUE self) {
    if (RB_LIKELY(argc == 0))
        return make_live(self);
    rb_check_arity(argc, 0, 1);
    return make_named(scheme_in(self), argv[0]);
}

/* A new id that holds the given Time. */
static VALUE scheme_at(VALUE self, VALUE time) {
    return make_one(self, native_time_from(time));
}

static size_t count_from(VALUE count) {
    if (!RB_INTEGER_TYPE_P(count))
        rb_raise(rb_eTypeError, "a count must be an Integer, not %s", rb_obj_classname(count));
    if (RTEST(rb_funcall(count, '<', 1, INT2FIX(0))))
        raise_status(SORTID_ERR_RANGE, rb_utf8_str_new_cstr("a count cannot be negative"));
    return FIXNUM_P(count) ? (size_t)FIX2LONG(count) : SIZE_MAX;
}

static VALUE scheme_generate_many(VALUE self, VALUE count, VALUE time) {
    const scheme_data *scheme = scheme_in(self);
    size_t left = count_from(count), size = output_size(scheme), made = 0;
    sortid_time at = NIL_P(time) ? SORTID_NOW : native_time_from(time);
    sortid_error why;
    if (left > SORTID_COUNT_MAX)
        check(sortid_try_generate(scheme->core, at, output_for(scheme), NULL, left, &made, &why),
              &why);

    uint64_t output[CHUNK_WORDS];
    size_t room = sizeof output / size < CHUNK_IDS ? sizeof output / size : CHUNK_IDS;
    VALUE ids = rb_ary_new_capa((long)left);
    do {
        size_t wanted = left < room ? left : room;
        sortid_status status =
            sortid_try_generate(scheme->core, at, output_for(scheme), output, wanted, &made, &why);
        if (status != SORTID_BUSY)
            check(status, &why);
        for (size_t i = 0; i < made; i++)
            rb_ary_push(ids, value_from_output(scheme, (const char *)output + i * size));
        left -= made;
        if (status == SORTID_BUSY)
            check(wait_for(scheme, at, &why), &why);
        rb_thread_check_ints();
    } while (left > 0);
    return ids;
}

static void define_generate(void) {
    rb_define_method(scheme_class, "gen", scheme_gen, -1);
    rb_define_method(scheme_class, "at", scheme_at, 1);
    rb_define_private_method(scheme_class, "generate_many", scheme_generate_many, 2);
}
