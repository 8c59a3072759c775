/* A lease's handle, and its structs as Ruby values. The rest is in lib/sortid/lease. */

static VALUE lease_class;

static void lease_release(void *pointer) {
    sortid_lease_free(pointer);
}

static const rb_data_type_t lease_type = {
    .wrap_struct_name = "Sortid::Native::Lease",
    .function = {.dfree = lease_release},
    .flags = RUBY_TYPED_WB_PROTECTED,
};

VALUE native_lease_new(sortid_lease *core) {
    return TypedData_Wrap_Struct(lease_class, &lease_type, core);
}

sortid_lease *native_lease_of(VALUE lease) {
    return rb_check_typeddata(lease, &lease_type);
}

/* [step, seconds, text] */
VALUE native_task_new(const sortid_lease_task *task) {
    return rb_ary_new_from_args(3, INT2FIX(task->step), DBL2NUM((double)task->time / SORTID_SECOND),
                                rb_utf8_str_new_cstr(task->text));
}

static VALUE lease_error_new(const sortid_error *why) {
    return why->status ? error_new(why->status, rb_utf8_str_new_cstr(why->message)) : Qnil;
}

VALUE native_lease_status_new(const sortid_lease_status *status) {
    VALUE hash = rb_hash_new();
    put(hash, "is_open", status->is_open ? Qtrue : Qfalse);
    put(hash, "ceiling", status->grants ? native_time_new(status->ceiling) : Qnil);
    put(hash, "error", lease_error_new(&status->error));
    return hash;
}

/* [error, whether waiting is worthwhile] */
VALUE native_refusal_new(const sortid_error *why) {
    return rb_assoc_new(lease_error_new(why),
                        why->reason == SORTID_REASON_LEASE_DUE ? Qtrue : Qfalse);
}

static void define_lease(void) {
    lease_class = define_class(native_module, "Lease", rb_cObject);
}
