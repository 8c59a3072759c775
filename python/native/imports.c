/* Imports. uuid and datetime take longer than all of sortid, so they wait until they are needed. */
#include <stdatomic.h>

static PyObject *import_name(const char *module_name, const char *name) {
    PyObject *module = PyImport_ImportModule(module_name);
    if (!module)
        return NULL;
    PyObject *value = PyObject_GetAttrString(module, name);
    Py_DECREF(module);
    return value;
}

static int call_by_name(const char *module_name, const char *name) {
    PyObject *function = import_name(module_name, name);
    if (!function)
        return -1;
    PyObject *result = PyObject_CallNoArgs(function);
    Py_DECREF(function);
    Py_XDECREF(result);
    return result ? 0 : -1;
}

/* An import lets other threads run, so several may load at once. All store the same values. */
static inline int load_on_first_use(atomic_bool *loaded, int (*load)(void)) {
    if (atomic_load_explicit(loaded, memory_order_acquire))
        return 0;
    if (load() < 0)
        return -1;
    atomic_store_explicit(loaded, 1, memory_order_release);
    return 0;
}
