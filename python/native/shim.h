/* What the handwritten shim shares with SWIG's wrapper. */
#ifndef SORTID_PYTHON_SHIM_H
#define SORTID_PYTHON_SHIM_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "sortid.h"
#include "sortid_express.h"

typedef enum {
    ORIGIN_SPEC,
    ORIGIN_TESTING,
    ORIGIN_LIBRARY /* from sortid_identify or sortid_find; never freed */
} scheme_origin;

/* How a scheme's values cross from the core to Python. */
typedef enum {
    VALUE_TEXT,
    VALUE_UUID,
    VALUE_BYTES,
    VALUE_GUID,
    VALUE_UNSIGNED,
    VALUE_SIGNED,
    VALUE_WIDE_INTEGER
} value_kind;

/* Schemes and ids never change once made, so threads share them without a lock. */
typedef struct {
    PyObject ob_base;
    vectorcallfunc call;
    const sortid_scheme *handle;
    sortid_express express;
    const sortid_info *info;
    value_kind kind;
    scheme_origin origin;
} SchemeObject;

typedef struct {
    PyVarObject ob_base; /* its size is the label's, with the NUL */
    SchemeObject *scheme;
    uint8_t bytes[sizeof(((sortid_id *)0)->bytes)];
    char label[1];
} IdObject;

/* A str as UTF-8. */
typedef struct {
    const char *data;
    size_t size;
    PyObject *encoded;
} text_view;

int text_view_open(text_view *view, PyObject *text);
void text_view_close(text_view *view);

/* Sets the exception that matches the core's error, and returns NULL. */
PyObject *raise_failure(const sortid_error *why);

PyObject *scheme_wrap(const sortid_scheme *handle, scheme_origin origin);
SchemeObject *scheme_argument(PyObject *argument);

PyObject *id_new(SchemeObject *scheme, const sortid_id *id);
/* Unpacks an Id into `out` and returns its scheme. */
SchemeObject *id_argument(PyObject *argument, sortid_id *out);

PyObject *info_to_dict(const sortid_info *info);
PyObject *digits_to_list(const sortid_constant_digit *digits, int count);
PyObject *column_to_dict(const sortid_column *column);
PyObject *fields_to_dict(const sortid_field *fields, size_t count);
PyObject *matches_to_list(const sortid_match *matches, size_t count);
PyObject *found_to_tuple(const sortid_found *found, SchemeObject *given);

PyObject *lease_wrap(sortid_lease *handle);
sortid_lease *lease_argument(PyObject *argument);
PyObject *task_to_tuple(const sortid_lease_task *task);
PyObject *refusal_to_tuple(const sortid_error *why);
PyObject *lease_status_to_tuple(const sortid_lease_status *status);

PyObject *PyInit_swig_calls(void);

#endif
