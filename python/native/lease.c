/* Leases as handles, and their structs as Python values. The loop is in _keeper.py. */

static const char lease_label[] = "sortid.lease";

static void lease_dealloc(PyObject *capsule) {
    sortid_lease_free(PyCapsule_GetPointer(capsule, lease_label));
}

PyObject *lease_wrap(sortid_lease *handle) {
    PyObject *capsule = PyCapsule_New(handle, lease_label, lease_dealloc);
    if (!capsule)
        sortid_lease_free(handle);
    return capsule;
}

sortid_lease *lease_argument(PyObject *argument) {
    return PyCapsule_GetPointer(argument, lease_label);
}

PyObject *task_to_tuple(const sortid_lease_task *task) {
    PyObject *text = PyUnicode_DecodeUTF8(task->text, (Py_ssize_t)strlen(task->text), "replace");
    return Py_BuildValue("(idN)", (int)task->step, (double)task->time / SORTID_SECOND, text);
}

PyObject *refusal_to_tuple(const sortid_error *why) {
    return Py_BuildValue("(NN)", error_new(why),
                         PyBool_FromLong(why->reason == SORTID_REASON_LEASE_DUE));
}

PyObject *lease_status_to_tuple(const sortid_lease_status *status) {
    return Py_BuildValue("(NN)",
                         status->grants ? datetime_from_time(status->ceiling) : Py_NewRef(Py_None),
                         status->error.status ? error_new(&status->error) : Py_NewRef(Py_None));
}
