/* Ruby's typemaps. Handles are the shim's own objects, which Ractors can share; SWIG's are not. */
%module "Sortid::Native"

%begin %{
/* The shim's entry point calls SWIG's, so only that one is exported. */
#define SWIGEXPORT
%}
%{
#include "native.h"
%}
%include <stdint.i>

%rename("%(strip:[sortid_])s", %$isfunction) "";
%rename("%(strip:[SORTID_])s", %$isenumitem) "";

/* The package has no use for these. */
%ignore sortid_spec_portable;
%ignore sortid_find_one;

/* The shim calls it. */
%ignore sortid_swap_bytes;

/* ---- A status becomes an exception ---- */

%typemap(in, numinputs=0) sortid_error *why (sortid_error _global_why) "$1 = &_global_why;"
%typemap(out) sortid_status {
    if ($1 != SORTID_OK)
        native_raise(&_global_why);
}

/* ---- Text and time ---- */

%typemap(in) (const char *text, size_t len) {
    Check_Type($input, T_STRING);
    $1 = RSTRING_PTR($input);
    $2 = (size_t)RSTRING_LEN($input);
}

%typemap(argout) (char *out, size_t cap) "$result = rb_utf8_str_new_cstr($1);"

%typemap(in) sortid_time "$1 = native_time_from($input);"
%typemap(in) sortid_time now "$1 = NIL_P($input) ? SORTID_NOW : native_time_from($input);"

/* ---- Schemes. A new id belongs to `scheme`, or in a conversion to `to`. ---- */

%typemap(in) const sortid_scheme * "$1 = ($1_ltype)native_scheme_of($input);"
%typemap(in) const sortid_scheme *scheme (VALUE _global_owner),
             const sortid_scheme *to (VALUE _global_owner) {
    $1 = ($1_ltype)native_scheme_of($input);
    _global_owner = $input;
    (void)_global_owner;
}
%typemap(in, numinputs=0) sortid_scheme **out (sortid_scheme *made) "$1 = &made;"
%typemap(argout) sortid_scheme **out "$result = native_scheme_new(*$1);"
%typemap(argout) (uint64_t seed, sortid_scheme **out) "$result = native_testing_scheme_new(*$2);"
%typemap(out) const sortid_info * "$result = native_info_new($1);"
%typemap(in, numinputs=0) sortid_column *out (sortid_column column) "$1 = &column;"
%typemap(argout) sortid_column *out "$result = native_column_new($1);"
%typemap(in, numinputs=0) sortid_constant_digit *out
        (sortid_constant_digit digits[SORTID_CONSTANT_DIGITS_MAX]) "$1 = digits;"
%typemap(argout) sortid_constant_digit *out "$result = native_digits_new($1, result);"

/* ---- Ids ---- */

%typemap(in) const sortid_id * "$1 = ($1_ltype)native_id_of($input);"
%typemap(in, numinputs=0) sortid_id *out (sortid_id id) "$1 = &id;"
%typemap(argout) sortid_id *out "$result = native_id_new(_global_owner, $1);"

%typemap(in, numinputs=0) sortid_field *out (sortid_field fields[SORTID_FIELDS_MAX]) "$1 = fields;"
%typemap(argout) sortid_field *out "$result = native_fields_new($1, result);"

%typemap(in, numinputs=0) sortid_match *out (sortid_match matches[SORTID_MATCHES_MAX]) {
    $1 = matches;
}
%typemap(argout) sortid_match *out "$result = native_matches_new($1, result);"

/* ---- Finding: the scheme may be nil ---- */

%typemap(in) (const sortid_scheme *scheme, const char *text, size_t len, size_t from)
        (VALUE _global_owner) {
    Check_Type($input, T_ARRAY);
    VALUE text = rb_ary_entry($input, 1);
    Check_Type(text, T_STRING);
    _global_owner = rb_ary_entry($input, 0);
    $1 = NIL_P(_global_owner) ? NULL : ($1_ltype)native_scheme_of(_global_owner);
    $4 = NUM2SIZET(rb_ary_entry($input, 2));
    $2 = RSTRING_PTR(text);
    $3 = (size_t)RSTRING_LEN(text);
}
%typemap(in, numinputs=0) sortid_found *out (sortid_found found) "$1 = &found;"
%typemap(argout) sortid_found *out "$result = result ? native_found_new($1, _global_owner) : Qnil;"

/* ---- Leases ---- */

%ignore sortid_lease_free;
%typemap(in) sortid_lease * "$1 = native_lease_of($input);"
%typemap(in, numinputs=0) sortid_lease **out (sortid_lease *made) "$1 = &made;"
%typemap(argout) sortid_lease **out "$result = native_lease_new(*$1);"
%typemap(out) const sortid_lease_task * "$result = native_task_new($1);"
%typemap(in, numinputs=0) sortid_lease_status *out (sortid_lease_status status) "$1 = &status;"
%typemap(argout) sortid_lease_status *out "$result = native_lease_status_new($1);"
%typemap(out) sortid_status sortid_lease_ready {
    $result = $1 == SORTID_OK ? Qnil : native_refusal_new(&_global_why);
}

/* Durations cross as counts of steps. */
%typemap(in) sortid_time lease_time "$1 = NUM2LL($input);"
%typemap(in, numinputs=0) sortid_time *out (sortid_time duration) "$1 = &duration;"
%typemap(argout) sortid_time *out "$result = LL2NUM(*$1);"

/* ---- A test's clock ---- */

%typemap(in, numinputs=0) uint64_t *token (uint64_t token) "$1 = &token;"
%typemap(argout) uint64_t *token "$result = ULL2NUM(*$1);"

%include "sortid.i"
