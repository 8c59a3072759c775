/* What SWIG binds in every language: handles, constants and the cold calls.
 * Each language's file defines its typemaps, leaves out what its package does not call, and then
 * includes this one. scripts/generate-bindings --check holds them to that. */
%{
#include "sortid.h"
%}

/* The handwritten shims bind the hot calls. */
%ignore sortid_try_generate;
%ignore sortid_wait;
%ignore sortid_generate_named;
%ignore sortid_parse;
%ignore sortid_from_bytes;
%ignore sortid_from_word;
%ignore sortid_accept;
%ignore sortid_format;
%ignore sortid_format_as;
%ignore sortid_word;
%ignore sortid_time_of;
%ignore sortid_unix_ms_many;
%ignore sortid_compare;

/* Only Python's shim reads columns of text. */
%ignore sortid_times_of_cells;
%ignore SORTID_NO_TIME;

/* Only C programs, the command and the server make these calls. */
%ignore sortid_generate;
%ignore sortid_generate_text;
%ignore sortid_parse_time;
%ignore sortid_spec_get;
%ignore sortid_spec_options;
%ignore sortid_state_folder;
%ignore sortid_state_list;
%ignore sortid_state_reset;
%ignore sortid_lease_grant;
%ignore sortid_lease_check;

/* A handle frees its own scheme, and structs cross as plain values. */
%ignore sortid_constant_digit;
%ignore SORTID_CONSTANT_DIGITS_MAX;
%ignore sortid_scheme_free;
%rename("$ignore", %$isclass) "";

/* Each language says once how text goes in. */
%apply (const char *text, size_t len) {
    (const char *spec, size_t len), (const char *fields, size_t len),
    (const char *name, size_t name_len), (const char *value, size_t value_len),
    (const char *origin, size_t origin_len), (const char *schema, size_t schema_len),
    (const char *label, size_t label_len)
};
%typemap(in, numinputs=0) (char *out, size_t cap) (char text[SORTID_SPEC_SIZE]) {
    text[0] = 0;
    $1 = text;
    $2 = sizeof text;
}

%immutable;
%include "sortid.h"
