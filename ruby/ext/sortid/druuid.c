/* The usual cases of Druuid.gen and Druuid.time. The rest is in lib/sortid/druuid_drop_in.rb. */

enum { RANDOM_BITS = 23, CACHED_EPOCHS = 64 };

static VALUE drop_in_module, default_druuid = Qnil, builtin_now = Qnil, builtin_entry = Qfalse;
static rb_ractor_local_key_t schemes_by_epoch;

#if RUBY_API_VERSION_CODE < 30200 && defined(__ELF__)
/* Making a Method to compare takes over half of Druuid.gen. Ruby 3.1, which is final, can give the
 * entry that a call would use instead; any new definition has another. No header of Ruby's declares
 * this, so a build may lack it. */
__attribute__((weak)) const struct rb_callable_method_entry_struct *
rb_callable_method_entry(VALUE class, ID name);

static inline VALUE entry_of_now(void) {
    if (!rb_callable_method_entry)
        return Qfalse;
    return (VALUE)rb_callable_method_entry(CLASS_OF(rb_cTime), rb_intern("now"));
}
#else
#define entry_of_now() Qfalse
#endif

/* Called once, as `require "druuid"` runs. `now` is Ruby's own Time.now, or nil if replaced. */
static VALUE drop_in_prepare(VALUE self, VALUE scheme, VALUE now) {
    (void)self;
    native_scheme_of(scheme);
    default_druuid = pinned(scheme);
    builtin_now = pinned(now);
    builtin_entry = NIL_P(now) ? Qfalse : pinned(entry_of_now());
    return Qnil;
}

/* Timecop, travel_to and stubs replace Time.now, and then ids must follow it. */
static inline bool clock_is_unsteered(void) {
    if (builtin_entry ? entry_of_now() == builtin_entry
                      : rb_method_basic_definition_p(CLASS_OF(rb_cTime), rb_intern("now")))
        return true;
    /* Older Rubies never say so above, nor does any once a stub has come and gone. */
    VALUE now = rb_obj_method(rb_cTime, ID2SYM(rb_intern("now")));
    return RTEST(rb_funcall(now, rb_intern("=="), 1, builtin_now)) ||
           RTEST(rb_funcall(drop_in_module, rb_intern("builtin?"), 1, now));
}

static bool test_clock_is_in_use(void) {
    VALUE clocks = rb_const_get(sortid_module, rb_intern("Clocks"));
    return RTEST(rb_funcall(clocks, rb_intern("in_use?"), 0));
}

/* The optional second argument, else Druuid.epoch, which may be stubbed too. */
static inline VALUE epoch_seconds(int argc, const VALUE *argv, VALUE self) {
    VALUE epoch = argc == 2 ? argv[1] : rb_funcall(self, rb_intern("epoch"), 0);
    if (NIL_P(epoch))
        return INT2FIX(0);
    return FIXNUM_P(epoch) ? epoch : rb_funcall(epoch, rb_intern("to_i"), 0);
}

/* nil if the core cannot count from there. Uniqueness lives in the core, not in this cache. */
static VALUE drop_in_scheme_for(VALUE self, VALUE seconds) {
    if (seconds == INT2FIX(0))
        return default_druuid;
    VALUE schemes = rb_ractor_local_storage_value(schemes_by_epoch);
    VALUE scheme = RTEST(schemes) ? rb_hash_lookup2(schemes, seconds, Qundef) : Qundef;
    if (scheme != Qundef)
        return scheme;
    if (!RTEST(schemes) || RHASH_SIZE(schemes) >= CACHED_EPOCHS) {
        schemes = rb_hash_new();
        rb_ractor_local_storage_value_set(schemes_by_epoch, schemes);
    }
    return rb_hash_aset(schemes, seconds, rb_funcall(self, rb_intern("new_scheme"), 1, seconds));
}

/* Qundef if the present lies outside the format. */
static inline VALUE try_live(VALUE seconds) {
    sortid_error why;
    VALUE scheme = drop_in_scheme_for(drop_in_module, seconds);
    if (NIL_P(scheme))
        return Qundef;
    VALUE id = try_one(scheme, SORTID_NOW, &why);
    if (RB_UNLIKELY(id == Qundef) && why.status != SORTID_ERR_RANGE)
        native_raise(&why);
    return id;
}

/*
 * call-seq:
 *   Druuid.gen(time = Time.now, epoch_offset = Druuid.epoch) -> Integer
 */
static VALUE drop_in_gen(int argc, VALUE *argv, VALUE self) {
    rb_check_arity(argc, 0, 2);
    VALUE seconds = epoch_seconds(argc, argv, self);
    if (argc == 0 && (clock_is_unsteered() || test_clock_is_in_use())) {
        VALUE id = try_live(seconds);
        if (RB_LIKELY(id != Qundef))
            return id;
    }
    VALUE time = argc ? argv[0] : rb_funcall(drop_in_module, rb_intern("now"), 0);
    return rb_funcall(drop_in_module, rb_intern("id_at"), 2, time, seconds);
}

/*
 * call-seq:
 *   Druuid.time(uuid, epoch_offset = Druuid.epoch) -> Time
 */
static VALUE drop_in_time(int argc, VALUE *argv, VALUE self) {
    uint64_t word;
    int is_negative;
    rb_check_arity(argc, 1, 2);
    VALUE seconds = epoch_seconds(argc, argv, self);
    if (FIXNUM_P(seconds) && RB_INTEGER_TYPE_P(argv[0]) &&
        word_from_integer(argv[0], &word, &is_negative) && !is_negative) {
        uint64_t ms = word >> RANDOM_BITS;
        return rb_time_nano_new((time_t)(ms / 1000) + FIX2LONG(seconds),
                                (long)(ms % 1000) * 1000000);
    }
    return rb_funcall(drop_in_module, rb_intern("time_of"), 2, argv[0], seconds);
}

static void define_druuid(void) {
    drop_in_module = pinned(rb_define_module_under(sortid_module, "DruuidDropIn"));
    schemes_by_epoch = rb_ractor_local_storage_value_newkey();
    rb_define_singleton_method(drop_in_module, "scheme_for", drop_in_scheme_for, 1);
    rb_define_singleton_method(drop_in_module, "prepare", drop_in_prepare, 2);
    rb_define_method(drop_in_module, "gen", drop_in_gen, -1);
    rb_define_method(drop_in_module, "time", drop_in_time, -1);
}
