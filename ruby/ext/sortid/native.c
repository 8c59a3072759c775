/* The handwritten half of the extension, as one unit so that the hot calls inline. */
#include "native.h"

#include <ruby/encoding.h>
#include <ruby/ractor.h>
#include <ruby/thread.h>
#include <ruby/util.h>
#include <ruby/version.h>

#include <limits.h>
#include <stdbool.h>
#include <string.h>

#include "cli.h"
#include "sortid_express.h"

static VALUE sortid_module, native_module;

/* Holds a global for good, and keeps the compacting collector from moving it. */
static VALUE pinned(VALUE object) {
    rb_gc_register_mark_object(object);
    return object;
}

#include "errors.c"
#include "times.c"
#include "objects.c"
#include "values.c"
#include "records.c"
#include "lease.c"
#include "generate.c"
#include "read.c"
#include "id.c"
#include "druuid.c"
#include "command.c"

RUBY_FUNC_EXPORTED void Init_native(void) {
    rb_ext_ractor_safe(true);
    sortid_module = pinned(rb_define_module("Sortid"));
    native_module = pinned(rb_define_module_under(sortid_module, "Native"));
    Init_Native();
    define_objects();
    define_lease();
    define_generate();
    define_read();
    define_id();
    define_druuid();
    define_command();
}
