#include <Python.h>

#include "floor.h"

static inline PyObject *new_text(size_t length) {
    PyObject *text = PyUnicode_New((Py_ssize_t)length, 127);
    if (text)
        write_text((char *)PyUnicode_1BYTE_DATA(text), length);
    return text;
}

static PyObject *ulid(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module, (void)args, (void)count;
    return new_text(ULID_LENGTH);
}

static PyObject *uuid(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module, (void)args, (void)count;
    return new_text(UUID_LENGTH);
}

/* The interpreter has a quicker path for METH_FASTCALL than for METH_NOARGS. */
static PyMethodDef functions[] = {
    {"ulid", (PyCFunction)(void (*)(void))ulid, METH_FASTCALL, NULL},
    {"uuid", (PyCFunction)(void (*)(void))uuid, METH_FASTCALL, NULL},
    {NULL, NULL, 0, NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "bare", .m_methods = functions};

PyMODINIT_FUNC PyInit_bare(void) {
    return PyModuleDef_Init(&definition);
}
