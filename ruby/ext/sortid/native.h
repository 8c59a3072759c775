/* What the shim offers to SWIG's typemaps: conversions between C values and Ruby objects. */
#ifndef SORTID_RUBY_NATIVE_H
#define SORTID_RUBY_NATIVE_H

#include <ruby.h>

#include "sortid.h"

NORETURN(void native_raise(const sortid_error *why));

sortid_time native_time_from(VALUE time);
VALUE native_time_new(sortid_time time);

/* These two take ownership of the scheme. */
VALUE native_scheme_new(sortid_scheme *core);
VALUE native_testing_scheme_new(sortid_scheme *core);
const sortid_scheme *native_scheme_of(VALUE scheme);

VALUE native_id_new(VALUE scheme, const sortid_id *id);
const sortid_id *native_id_of(VALUE id);

VALUE native_info_new(const sortid_info *info);
VALUE native_column_new(const sortid_column *column);
VALUE native_fields_new(const sortid_field *fields, size_t count);
VALUE native_digits_new(const sortid_constant_digit *digits, int count);
VALUE native_matches_new(const sortid_match *matches, size_t count);
VALUE native_found_new(const sortid_found *found, VALUE given_scheme);

/* Takes ownership of the lease. */
VALUE native_lease_new(sortid_lease *core);
sortid_lease *native_lease_of(VALUE lease);
VALUE native_task_new(const sortid_lease_task *task);
VALUE native_lease_status_new(const sortid_lease_status *status);
VALUE native_refusal_new(const sortid_error *why);

/* SWIG's entry point. */
void Init_Native(void);

#endif
