/* The C side of Sortid::Scheme and Sortid::Id. Both are frozen, so Ractors can share them. */

/* How a scheme's form looks in Ruby. */
typedef enum {
    SHAPE_TEXT,
    SHAPE_BYTES,
    SHAPE_GUID,
    SHAPE_UNSIGNED,
    SHAPE_SIGNED,
    SHAPE_WIDE_INTEGER
} value_shape;

typedef struct {
    const sortid_scheme *core;
    const sortid_info *info;
    sortid_scheme *owned; /* NULL for the library's own schemes */
    value_shape shape;
    sortid_express express;
} scheme_data;

typedef struct {
    VALUE scheme;
    sortid_id id;
} id_data;

static VALUE scheme_class, testing_scheme_class, id_class;

#define SHAREABLE_FLAGS                                                                            \
    (RUBY_TYPED_FREE_IMMEDIATELY | RUBY_TYPED_WB_PROTECTED | RUBY_TYPED_FROZEN_SHAREABLE)

static void scheme_release(void *pointer) {
    scheme_data *data = pointer;
    if (data->owned)
        sortid_scheme_free(data->owned);
    ruby_xfree(data);
}

static const rb_data_type_t scheme_type = {
    .wrap_struct_name = "Sortid::Scheme",
    .function = {.dfree = scheme_release},
    .flags = SHAREABLE_FLAGS,
};

static void id_mark(void *pointer) {
    rb_gc_mark_movable(((id_data *)pointer)->scheme);
}

static void id_compact(void *pointer) {
    id_data *data = pointer;
    data->scheme = rb_gc_location(data->scheme);
}

static size_t id_size(const void *pointer) {
    (void)pointer;
    return sizeof(id_data);
}

static const rb_data_type_t id_type = {
    .wrap_struct_name = "Sortid::Id",
    .function = {.dmark = id_mark,
                 .dfree = RUBY_TYPED_DEFAULT_FREE,
                 .dsize = id_size,
                 .dcompact = id_compact},
    .flags = SHAREABLE_FLAGS,
};

static value_shape shape_of(const sortid_info *info) {
    switch (info->form) {
    case SORTID_FORM_INT:
        return info->byte_size == sizeof(uint64_t) ? SHAPE_UNSIGNED : SHAPE_WIDE_INTEGER;
    case SORTID_FORM_SIGNED:
    case SORTID_FORM_SHIFTED:
        return SHAPE_SIGNED;
    case SORTID_FORM_BYTES:
        return SHAPE_BYTES;
    case SORTID_FORM_GUID:
        return SHAPE_GUID;
    default:
        return SHAPE_TEXT;
    }
}

static VALUE wrap_scheme(VALUE class, const sortid_scheme *core, sortid_scheme *owned) {
    scheme_data *data;
    VALUE scheme = TypedData_Make_Struct(class, scheme_data, &scheme_type, data);
    const sortid_info *info = sortid_scheme_info(core);
    *data = (scheme_data){core, info, owned, shape_of(info), sortid_express_for(core)};
    return rb_obj_freeze(scheme);
}

VALUE native_scheme_new(sortid_scheme *core) {
    return wrap_scheme(scheme_class, core, core);
}

VALUE native_testing_scheme_new(sortid_scheme *core) {
    return wrap_scheme(testing_scheme_class, core, core);
}

/* Unchecked: only for a method's receiver, and neither class can be allocated from Ruby. */
static inline const scheme_data *scheme_in(VALUE scheme) {
    return RTYPEDDATA_DATA(scheme);
}

static inline const id_data *id_in(VALUE id) {
    return RTYPEDDATA_DATA(id);
}

static inline bool is_id(VALUE object) {
    return rb_typeddata_is_kind_of(object, &id_type);
}

const sortid_scheme *native_scheme_of(VALUE scheme) {
    return ((const scheme_data *)rb_check_typeddata(scheme, &scheme_type))->core;
}

VALUE native_id_new(VALUE scheme, const sortid_id *id) {
    id_data *data;
    VALUE object = TypedData_Make_Struct(id_class, id_data, &id_type, data);
    data->id = *id;
    RB_OBJ_WRITE(object, &data->scheme, scheme);
    return rb_obj_freeze(object);
}

const sortid_id *native_id_of(VALUE id) {
    return &((const id_data *)rb_check_typeddata(id, &id_type))->id;
}

static VALUE define_class(VALUE outer, const char *name, VALUE parent) {
    VALUE class = pinned(rb_define_class_under(outer, name, parent));
    rb_undef_alloc_func(class);
    rb_undef_method(CLASS_OF(class), "new");
    return class;
}

static void define_objects(void) {
    scheme_class = define_class(sortid_module, "Scheme", rb_cObject);
    testing_scheme_class = define_class(sortid_module, "TestingScheme", scheme_class);
    id_class = define_class(sortid_module, "Id", rb_cObject);
}
