/* The core's statuses as the exceptions of sortid._errors. */

static PyObject *error_classes; /* a tuple, indexed by status */

static int load_errors(void) {
    error_classes = import_name("sortid._errors", "BY_STATUS");
    return error_classes ? 0 : -1;
}

static PyObject *error_class(sortid_status status) {
    int known = (Py_ssize_t)status < PyTuple_GET_SIZE(error_classes);
    return PyTuple_GET_ITEM(error_classes, known ? status : 0);
}

PyObject *raise_failure(const sortid_error *why) {
    return PyErr_Format(error_class(why->status), "%s", why->message);
}

static PyObject *error_new(const sortid_error *why) {
    return PyObject_CallFunction(error_class(why->status), "s", why->message);
}
