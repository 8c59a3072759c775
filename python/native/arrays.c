/* The times of whole columns. _arrays.py chooses among these. Those that fill `out` return how
 * many rows are null, or None if the scheme cannot read that type in place. `first` is the index
 * that their first element has in the caller's column. */

enum { SIGNAL_CHECK_INTERVAL = 4096 };

static PyObject *raise_at_index(const SchemeObject *scheme, PyObject *value, int status,
                                const sortid_error *why, Py_ssize_t index) {
    char place[32];
    PyOS_snprintf(place, sizeof place, "index %zd: ", index);
    return raise_unread(scheme, value, status, why, place);
}

/* ---- Python objects ---- */

/* pandas also writes a missing value as NaN, NA or NaT. */
static int is_missing(PyObject *value) {
    const char *type = Py_TYPE(value)->tp_name, *dot = strrchr(type, '.');
    type = dot ? dot + 1 : type;
    return value == Py_None || (PyFloat_Check(value) && isnan(PyFloat_AS_DOUBLE(value))) ||
           strcmp(type, "NAType") == 0 || strcmp(type, "NaTType") == 0;
}

static int try_read_item(const SchemeObject *scheme, column_mode mode, PyObject *value,
                         sortid_id *id, sortid_error *why) {
    int status = try_read(scheme, value, id, why);
    if (status != READ_WRONG_TYPE || mode == AS_UNIX_MS || !reads_bytes(scheme, mode))
        return status;
    if (is_bytes(value))
        return read_bytes(scheme, value, id, why);
    return scheme->info->byte_size == UUID_SIZE ? read_uuid(scheme, value, id, why) : status;
}

/* A null gives SORTID_NO_TIME. */
static int time_of_item(const SchemeObject *scheme, column_mode mode, PyObject *value,
                        Py_ssize_t index, sortid_time *time) {
    if (index % SIGNAL_CHECK_INTERVAL == 0 && PyErr_CheckSignals() < 0)
        return -1;
    sortid_id id;
    sortid_error cause, *why = mode == AS_TIMES_OR_NULL ? NULL : &cause;
    int status = try_read_item(scheme, mode, value, &id, why);
    if (status == SORTID_OK)
        status = (int)sortid_time_of(scheme->handle, &id, time, why);
    if (status == SORTID_OK)
        return 0;
    *time = SORTID_NO_TIME;
    if (status > 0 ? !why : status == READ_WRONG_TYPE && mode != AS_UNIX_MS && is_missing(value))
        return 0;
    raise_at_index(scheme, value, status, &cause, index);
    return -1;
}

static PyObject *object_for_item(const SchemeObject *scheme, column_mode mode, PyObject *value,
                                 Py_ssize_t index) {
    sortid_time time;
    if (time_of_item(scheme, mode, value, index, &time) < 0)
        return NULL;
    if (mode == AS_UNIX_MS)
        return unix_ms_from_time(time);
    if (time != SORTID_NO_TIME && fits_datetime(time))
        return datetime_from_time(time);
    if (time == SORTID_NO_TIME || mode == AS_TIMES_OR_NULL)
        Py_RETURN_NONE;
    return PyErr_Format(error_class(SORTID_ERR_RANGE), "index %zd: " BEYOND_DATETIME, index);
}

static PyObject *list_of_times(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *self, *items;
    int mode;
    if (!PyArg_ParseTuple(args, "OiO", &self, &mode, &items) || !scheme_argument(self))
        return NULL;
    PyObject *iterator = PyObject_GetIter(items);
    if (!iterator)
        return NULL;
    PyObject *times = PyList_New(0), *value;
    while (times && (value = PyIter_Next(iterator))) {
        PyObject *time =
            object_for_item((SchemeObject *)self, (column_mode)mode, value, PyList_GET_SIZE(times));
        if (!time || PyList_Append(times, time) < 0)
            Py_CLEAR(times);
        Py_XDECREF(time);
        Py_DECREF(value);
    }
    Py_DECREF(iterator);
    if (PyErr_Occurred())
        Py_CLEAR(times);
    return times;
}

/* ---- Filling a buffer ---- */

typedef struct {
    const SchemeObject *scheme;
    column_mode mode;
    int64_t *out;
    Py_ssize_t count, first;
} fill_order;

/* All take (scheme, mode, source, out, first); they differ in what `source` is. */
static PyObject *fill_with(PyObject *(*fill)(const fill_order *, PyObject *), PyObject *args) {
    PyObject *self, *source, *result = NULL;
    Py_buffer out;
    int mode;
    Py_ssize_t first;
    if (!PyArg_ParseTuple(args, "OiOw*n", &self, &mode, &source, &out, &first))
        return NULL;
    fill_order order = {scheme_argument(self), (column_mode)mode, out.buf,
                        out.len / (Py_ssize_t)sizeof(int64_t), first};
    if (order.scheme && order.count && (uintptr_t)out.buf % sizeof(int64_t))
        PyErr_SetString(PyExc_ValueError, "expected aligned room for times");
    else if (order.scheme)
        result = fill(&order, source);
    PyBuffer_Release(&out);
    return result;
}

/* `source` is a sequence. */
static PyObject *fill_from_items(const fill_order *order, PyObject *source) {
    size_t missing = 0;
    for (Py_ssize_t i = 0; i < order->count; i++) {
        sortid_time time;
        PyObject *value = PySequence_GetItem(source, i);
        int failed =
            !value || time_of_item(order->scheme, order->mode, value, order->first + i, &time) < 0;
        Py_XDECREF(value);
        if (failed)
            return NULL;
        missing += time == SORTID_NO_TIME;
        order->out[i] = time_in_unit(time, order->mode);
    }
    return PyLong_FromSize_t(missing);
}

static PyObject *raise_for_row(const SchemeObject *scheme, const column *ids, int64_t row,
                               Py_ssize_t index) {
    sortid_time time;
    sortid_error why = {SORTID_ERR_INVALID, "the column changed while it was read", 0, 0, 0};
    row_state state = read_row(scheme, ids, row, &time, &why);
    if (state == ROW_DAMAGED)
        return PyErr_Format(PyExc_ValueError, "index %zd: damaged offsets in the column", index);
    return raise_at_index(scheme, Py_None, state == ROW_NULL ? READ_WRONG_TYPE : (int)why.status,
                          &why, index);
}

static PyObject *fill_from_column(const fill_order *order, const column *ids, int64_t start) {
    if (!reads_in_place(order->scheme, order->mode, ids))
        Py_RETURN_NONE;
    if (start < 0 || order->count > ids->count - start)
        return PyErr_Format(PyExc_ValueError, "the column is shorter than it says");
    size_t missing = 0;
    PyThreadState *thread = PyEval_SaveThread();
    int64_t fault =
        read_column(order->scheme, ids, order->mode, start, order->count, order->out, &missing);
    PyEval_RestoreThread(thread);
    if (fault < 0)
        return PyLong_FromSize_t(missing);
    return raise_for_row(order->scheme, ids, fault, order->first + (Py_ssize_t)(fault - start));
}

/* `kind` is that of a NumPy dtype, whose S stands for both ASCII text and bytes. */
static column describe_buffer(const fill_order *order, const Py_buffer *view, int kind) {
    column ids = {.content = kind == 'i' || kind == 'u' ? HOLDS_INTEGERS : HOLDS_BYTES,
                  .is_signed = kind == 'i',
                  .slots = view->buf,
                  .stride = view->strides ? view->strides[0] : view->itemsize,
                  .width = view->itemsize,
                  .count = view->shape[0]};
    int is_one_id_wide =
        ids.width == order->scheme->info->byte_size && reads_bytes(order->scheme, order->mode);
    if (kind == 'S' && order->mode != AS_UNIX_MS && !is_one_id_wide) {
        ids.content = HOLDS_TEXT;
        ids.layout = LAYOUT_PADDED;
    }
    return ids;
}

/* `source` is (buffer, kind, mask, start), with an empty mask if no row is null. */
static PyObject *fill_from_buffer(const fill_order *order, PyObject *source) {
    PyObject *owner, *result = NULL;
    Py_buffer view, mask;
    int kind;
    long long start;
    if (!PyArg_ParseTuple(source, "OCy*L", &owner, &kind, &mask, &start))
        return NULL;
    if (PyObject_GetBuffer(owner, &view, PyBUF_STRIDED_RO) == 0) {
        if (view.ndim != 1 || (mask.len && mask.len != view.shape[0])) {
            PyErr_SetString(PyExc_ValueError, "expected one row of ids, and a mask as long");
        } else {
            column ids = describe_buffer(order, &view, kind);
            ids.mask = mask.len ? mask.buf : NULL;
            result = fill_from_column(order, &ids, start);
        }
        PyBuffer_Release(&view);
    }
    PyBuffer_Release(&mask);
    return result;
}

/* `source` is (schema, array, start), with two of Arrow's capsules. */
static PyObject *fill_from_arrow(const fill_order *order, PyObject *source) {
    PyObject *schema_capsule, *array_capsule;
    long long start;
    if (!PyArg_ParseTuple(source, "OOL", &schema_capsule, &array_capsule, &start))
        return NULL;
    const arrow_schema *schema = PyCapsule_GetPointer(schema_capsule, SCHEMA_CAPSULE);
    const arrow_array *array = schema ? PyCapsule_GetPointer(array_capsule, ARRAY_CAPSULE) : NULL;
    if (!array)
        return NULL;
    if (!schema->release || !array->release)
        return raise_spent();
    column ids, values;
    if (!describe_arrow(schema, array, &ids, &values))
        Py_RETURN_NONE;
    return fill_from_column(order, &ids, start);
}

static PyObject *times_of_items(PyObject *Py_UNUSED(module), PyObject *args) {
    return fill_with(fill_from_items, args);
}

static PyObject *times_of_buffer(PyObject *Py_UNUSED(module), PyObject *args) {
    return fill_with(fill_from_buffer, args);
}

static PyObject *times_of_arrow(PyObject *Py_UNUSED(module), PyObject *args) {
    return fill_with(fill_from_arrow, args);
}
