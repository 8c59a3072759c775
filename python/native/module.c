/* sortid._native: the shim's types and SWIG's functions in one module. */

/* The interpreter calls a method fastest on its exact type, so the methods that are written in
 * Python join these types instead of a subclass. */
static PyObject *add_attribute(PyObject *Py_UNUSED(module), PyObject *args) {
    PyTypeObject *type;
    PyObject *name, *value;
    if (!PyArg_ParseTuple(args, "O!UO", &PyType_Type, &type, &name, &value))
        return NULL;
    if (type != &SchemeType && type != &IdType)
        return PyErr_Format(PyExc_TypeError, "expected Scheme or Id");
    if (PyDict_SetItem(type->tp_dict, name, value) < 0)
        return NULL;
    PyType_Modified(type);
    Py_RETURN_NONE;
}

/* The clock that the core reads, which libraries that freeze Python's time do not move. */
static PyObject *system_time(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(ignored)) {
    struct timespec now;
    if (!timespec_get(&now, TIME_UTC))
        return PyLong_FromLongLong(SORTID_NOW);
    return PyLong_FromLongLong(now.tv_sec * SORTID_SECOND + now.tv_nsec / 100);
}

static int add_swig_calls(PyObject *module) {
    PyModuleDef *swig = (PyModuleDef *)PyInit_swig_calls();
    if (!swig || PyModule_AddFunctions(module, swig->m_methods) < 0)
        return -1;
    return PyModule_ExecDef(module, swig);
}

static int set_up_module(PyObject *module) {
    /* The types, the cached classes and SWIG's tables exist once per process. */
    if (PyInterpreterState_Get() != PyInterpreterState_Main()) {
        PyErr_SetString(PyExc_ImportError,
                        "sortid cannot be imported in a sub-interpreter; use threads or processes "
                        "(for mod_wsgi: WSGIApplicationGroup %{GLOBAL})");
        return -1;
    }
    if (load_errors() < 0 || prepare_objects() < 0 || PyModule_AddType(module, &SchemeType) < 0 ||
        PyModule_AddType(module, &IdType) < 0 || PyModule_AddType(module, &TimesType) < 0)
        return -1;
    return add_swig_calls(module);
}

static PyMethodDef module_functions[] = {
    {"add_attribute", add_attribute, METH_VARARGS, NULL},
    {"core_time", native_time, METH_VARARGS, NULL},
    {"system_time", system_time, METH_NOARGS, NULL},
    {"times_of_items", times_of_items, METH_VARARGS, NULL},
    {"times_of_buffer", times_of_buffer, METH_VARARGS, NULL},
    {"times_of_arrow", times_of_arrow, METH_VARARGS, NULL},
    {"list_of_times", list_of_times, METH_VARARGS, NULL},
    {"arrow_chunks", arrow_chunks, METH_O, NULL},
    {0},
};

static PyModuleDef_Slot module_slots[] = {
    {Py_mod_exec, (void *)set_up_module},
#if PY_VERSION_HEX >= 0x030C0000
    {Py_mod_multiple_interpreters, Py_MOD_MULTIPLE_INTERPRETERS_NOT_SUPPORTED},
#endif
#if PY_VERSION_HEX >= 0x030D0000
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0},
};

static PyModuleDef module_definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "sortid._native",
    .m_methods = module_functions,
    .m_slots = module_slots,
};

PyMODINIT_FUNC PyInit__native(void) {
    return PyModuleDef_Init(&module_definition);
}
