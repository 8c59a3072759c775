/* Python typemaps. Schemes and ids cross as the shim's own objects, and a failed status raises. */
%module swig_calls

%begin %{
#define SWIGEXPORT /* the shim's module is the extension's only export */
#define SWIGPYTHON_NOGIL
#include "shim.h"
%}

%include <stdint.i>

/* The package has no use for these. */
%ignore sortid_status_name;
%ignore sortid_find_one;

/* The shim calls it. */
%ignore sortid_swap_bytes;

/* ---- Errors ---- */

%typemap(in, numinputs=0) sortid_error *why (sortid_error _global_why) "$1 = &_global_why;"
%typemap(out) sortid_status {
    if ($1 != SORTID_OK) {
        raise_failure(&_global_why);
        SWIG_fail;
    }
    $result = SWIG_Py_Void();
}

/* ---- Arguments ---- */

%typemap(in) (const char *text, size_t len) (text_view view = {0}) {
    if (text_view_open(&view, $input) < 0) SWIG_fail;
    $1 = (char *)view.data;
    $2 = view.size;
}
%typemap(freearg) (const char *text, size_t len) "text_view_close(&view$argnum);"

/* An id that comes out belongs to the last scheme that went in. */
%typemap(in) const sortid_scheme * (SchemeObject *_global_owner) {
    _global_owner = scheme_argument($input);
    if (!_global_owner) SWIG_fail;
    $1 = (sortid_scheme *)_global_owner->handle;
}
%typemap(in) (const sortid_scheme *scheme, const sortid_id *id)
        (SchemeObject *_global_owner, sortid_id id) {
    _global_owner = id_argument($input, &id);
    if (!_global_owner) SWIG_fail;
    $1 = (sortid_scheme *)_global_owner->handle;
    $2 = &id;
}
%apply (const sortid_scheme *scheme, const sortid_id *id) {
    (const sortid_scheme *from, const sortid_id *id)
};

/* ---- Results ---- */

%define %returns(EXPRESSION)
{
    Py_SETREF($result, EXPRESSION);
    if (!$result) SWIG_fail;
}
%enddef

%typemap(out) const sortid_info * "$result = info_to_dict($1);"

%typemap(in, numinputs=0) sortid_scheme **out (sortid_scheme *handle) "$1 = &handle;"
%typemap(argout) sortid_scheme **out %returns(scheme_wrap(*$1, ORIGIN_SPEC))
%typemap(argout) (uint64_t seed, sortid_scheme **out) %returns(scheme_wrap(*$2, ORIGIN_TESTING))

%typemap(in, numinputs=0) sortid_column *out (sortid_column column) "$1 = &column;"
%typemap(argout) sortid_column *out %returns(column_to_dict($1))

%typemap(in, numinputs=0) sortid_constant_digit *out
        (sortid_constant_digit digits[SORTID_CONSTANT_DIGITS_MAX]) "$1 = digits;"
%typemap(argout) sortid_constant_digit *out %returns(digits_to_list($1, result))

%typemap(in, numinputs=0) sortid_id *out (sortid_id made) "$1 = &made;"
%typemap(argout) sortid_id *out %returns(id_new(_global_owner, $1))

%typemap(in, numinputs=0) sortid_field *out (sortid_field fields[SORTID_FIELDS_MAX]) "$1 = fields;"
%typemap(argout) sortid_field *out %returns(fields_to_dict($1, result))

%typemap(in, numinputs=0) sortid_match *out (sortid_match matches[SORTID_MATCHES_MAX]) "$1 = matches;"
%typemap(argout) sortid_match *out %returns(matches_to_list($1, result))

%typemap(argout) (char *out, size_t cap)
    %returns(PyUnicode_DecodeUTF8($1, (Py_ssize_t)strlen($1), "surrogatepass"))

%typemap(in, numinputs=0) sortid_time *out (sortid_time duration) "$1 = &duration;"
%typemap(argout) sortid_time *out %returns(PyLong_FromLongLong(*$1))

%typemap(in, numinputs=0) uint64_t *token (uint64_t token) "$1 = &token;"
%typemap(argout) uint64_t *token %returns(PyLong_FromUnsignedLongLong(*$1))

/* ---- Finding: the scheme may be None, and the text is bytes, so that it is encoded once ---- */

%typemap(in) (const sortid_scheme *scheme, const char *text, size_t len, size_t from)
        (SchemeObject *_global_owner) {
    PyObject *scheme;
    Py_ssize_t size, from;
    if (!PyArg_ParseTuple($input, "Oy#n", &scheme, &$2, &size, &from)) SWIG_fail;
    _global_owner = scheme == Py_None ? NULL : scheme_argument(scheme);
    if (!_global_owner && scheme != Py_None) SWIG_fail;
    $1 = _global_owner ? (sortid_scheme *)_global_owner->handle : NULL;
    $3 = (size_t)size;
    $4 = (size_t)from;
}
%typemap(in, numinputs=0) sortid_found *out (sortid_found found) "$1 = &found;"
%typemap(argout) sortid_found *out
    %returns(result ? found_to_tuple($1, _global_owner) : SWIG_Py_Void())

/* ---- Leases ---- */

%ignore sortid_lease_free; /* a handle frees its own lease */

%typemap(in) sortid_lease * {
    $1 = lease_argument($input);
    if (!$1) SWIG_fail;
}
%typemap(in, numinputs=0) sortid_lease **out (sortid_lease *handle) "$1 = &handle;"
%typemap(argout) sortid_lease **out %returns(lease_wrap(*$1))

%typemap(out) const sortid_lease_task * "$result = task_to_tuple($1);"

%typemap(in, numinputs=0) sortid_lease_status *out (sortid_lease_status status) "$1 = &status;"
%typemap(argout) sortid_lease_status *out %returns(lease_status_to_tuple($1))

/* Its caller decides whether to wait or to raise. */
%typemap(out) sortid_status sortid_lease_ready
    "$result = $1 == SORTID_OK ? SWIG_Py_Void() : refusal_to_tuple(&_global_why);"

%constant int64_t SECOND = SORTID_SECOND;
%constant int64_t NOW = SORTID_NOW;

%include "sortid.i"
