#include <ruby.h>

#include "floor.h"

static inline VALUE new_text(size_t length) {
    char text[UUID_LENGTH];
    write_text(text, length);
    return rb_usascii_str_new(text, (long)length);
}

static VALUE ulid(VALUE self) {
    (void)self;
    return new_text(ULID_LENGTH);
}

static VALUE uuid(VALUE self) {
    (void)self;
    return new_text(UUID_LENGTH);
}

void Init_bare(void) {
    VALUE bare = rb_define_module("Bare");
    rb_define_singleton_method(bare, "ulid", ulid, 0);
    rb_define_singleton_method(bare, "uuid", uuid, 0);
}
