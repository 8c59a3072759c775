/* The core's errors as exceptions. Their classes are in lib/sortid/errors.rb. */

static VALUE error_new(sortid_status status, VALUE message) {
    VALUE errors = rb_const_get(sortid_module, rb_intern("Errors"));
    return rb_funcall(errors, rb_intern("build"), 2, INT2FIX(status), message);
}

NORETURN(static void raise_status(sortid_status status, VALUE message));
static void raise_status(sortid_status status, VALUE message) {
    rb_exc_raise(error_new(status, message));
}

void native_raise(const sortid_error *why) {
    raise_status(why->status, rb_utf8_str_new_cstr(why->message));
}

static inline void check(sortid_status status, const sortid_error *why) {
    if (RB_UNLIKELY(status != SORTID_OK))
        native_raise(why);
}
