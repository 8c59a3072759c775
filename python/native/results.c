/* The core's structs as Python values, for SWIG's typemaps. */

PyObject *info_to_dict(const sortid_info *info) {
    return Py_BuildValue("{ss si sI sI sL sL ss ss}", "name", info->name, "form", (int)info->form,
                         "traits", info->traits, "byte_size", info->byte_size, "epoch",
                         (long long)info->epoch, "last_time", (long long)info->last_time, "origin",
                         info->origin, "prefix", info->prefix);
}

/* A list of (followed_by, values as bytes), or None where the form has no such digits. */
PyObject *digits_to_list(const sortid_constant_digit *digits, int count) {
    if (count < 0)
        Py_RETURN_NONE;
    PyObject *list = PyList_New(count);
    for (int i = 0; list && i < count; i++) {
        PyObject *pair = Py_BuildValue("Iy#", digits[i].followed_by, digits[i].values,
                                       (Py_ssize_t)digits[i].count);
        if (!pair || PyList_SetItem(list, i, pair) < 0)
            Py_CLEAR(list);
    }
    return list;
}

PyObject *column_to_dict(const sortid_column *column) {
    return Py_BuildValue("{si si sI sI sL}", "fault", (int)column->fault, "better_form",
                         (int)column->better_form, "forms", column->forms, "width", column->width,
                         "overflow_time", (long long)column->overflow_time);
}

PyObject *fields_to_dict(const sortid_field *fields, size_t count) {
    PyObject *dict = PyDict_New();
    for (size_t i = 0; dict && i < count; i++) {
        PyObject *value = integer_from_words(fields[i].high, fields[i].low);
        if (!value || PyDict_SetItemString(dict, fields[i].name, value) < 0)
            Py_CLEAR(dict);
        Py_XDECREF(value);
    }
    return dict;
}

static PyObject *match_to_id(const sortid_match *match) {
    PyObject *scheme = scheme_wrap(match->scheme, ORIGIN_LIBRARY);
    if (!scheme)
        return NULL;
    PyObject *id = id_new((SchemeObject *)scheme, &match->id);
    Py_DECREF(scheme);
    return id;
}

PyObject *matches_to_list(const sortid_match *matches, size_t count) {
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *id = match_to_id(&matches[i]);
        if (id)
            PyList_SET_ITEM(list, (Py_ssize_t)i, id);
        else
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *remarks_to_list(const sortid_found *found) {
    PyObject *list = PyList_New((Py_ssize_t)found->count);
    for (size_t i = 0; list && i < found->count; i++) {
        PyObject *remark = Py_BuildValue("z", found->remarks[i]);
        if (remark)
            PyList_SET_ITEM(list, (Py_ssize_t)i, remark);
        else
            Py_CLEAR(list);
    }
    return list;
}

/* A reading under the `given` scheme must keep that scheme alive. */
PyObject *found_to_tuple(const sortid_found *found, SchemeObject *given) {
    PyObject *remarks = remarks_to_list(found);
    if (!remarks)
        return NULL;
    PyObject *readings = given && found->count
                             ? Py_BuildValue("[N]", id_new(given, &found->readings[0].id))
                             : matches_to_list(found->readings, found->count);
    return Py_BuildValue("nnNNOz", (Py_ssize_t)found->start, (Py_ssize_t)found->end, readings,
                         remarks, found->certain ? Py_True : Py_False,
                         found->count ? NULL : found->damage.message);
}
