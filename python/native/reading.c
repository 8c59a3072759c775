/* Reading Python values as ids. */

/* Beside the core's statuses, whose message is in `why`. */
enum { READ_WRONG_TYPE = -1, READ_RAISED = -2 };

static inline int read_text(const SchemeObject *scheme, PyObject *text, sortid_id *id,
                            sortid_error *why) {
    text_view view;
    if (text_view_open(&view, text) < 0)
        return READ_RAISED;
    sortid_status status = sortid_parse(scheme->handle, view.data, view.size, id, why);
    text_view_close(&view);
    return (int)status;
}

/* Python refuses to print huge integers, and any over-long number is as wrong as another. */
static int read_decimal(const SchemeObject *scheme, PyObject *integer, int negative, sortid_id *id,
                        sortid_error *why) {
    uint8_t widest[2 * sizeof id->bytes];
    PyObject *magnitude = PyNumber_Absolute(integer);
    if (!magnitude)
        return READ_RAISED;
    int printable = integer_to_bytes(magnitude, widest, sizeof widest);
    Py_DECREF(magnitude);
    if (!printable) {
        char nines[120];
        memset(nines, '9', sizeof nines);
        nines[0] = negative ? '-' : '9';
        return (int)sortid_parse(scheme->handle, nines, sizeof nines, id, why);
    }
    PyObject *text = PyObject_Str(integer);
    if (!text)
        return READ_RAISED;
    int status = read_text(scheme, text, id, why);
    Py_DECREF(text);
    return status;
}

static int read_exact_integer(const SchemeObject *scheme, PyObject *integer, sortid_id *id,
                              sortid_error *why) {
    int overflow;
    long long word = PyLong_AsLongLongAndOverflow(integer, &overflow);
    if (holds_words(scheme)) {
        if (!overflow)
            return (int)sortid_from_word(scheme->handle, (uint64_t)word, 1, id, why);
        uint64_t large = PyLong_AsUnsignedLongLong(integer);
        if (large != UINT64_MAX || !PyErr_Occurred())
            return (int)sortid_from_word(scheme->handle, large, 0, id, why);
        PyErr_Clear();
    }
    return read_decimal(scheme, integer, overflow < 0, id, why);
}

static int read_integer(const SchemeObject *scheme, PyObject *value, sortid_id *id,
                        sortid_error *why) {
    PyObject *integer = PyNumber_Index(value);
    if (!integer)
        return READ_RAISED;
    int status = read_exact_integer(scheme, integer, id, why);
    Py_DECREF(integer);
    return status;
}

static int read_uuid(const SchemeObject *scheme, PyObject *uuid, sortid_id *id, sortid_error *why) {
    uint8_t bytes[UUID_SIZE];
    int fits = is_uuid(uuid);
    if (!fits)
        return READ_WRONG_TYPE;
    if (fits < 0 || uuid_to_bytes(uuid, bytes) < 0)
        return READ_RAISED;
    return (int)sortid_from_bytes(scheme->handle, bytes, sizeof bytes, id, why);
}

/* Reads bytes in the order of the scheme's form. */
static inline sortid_status from_form_bytes(const SchemeObject *scheme, const void *bytes,
                                            size_t size, sortid_id *id, sortid_error *why) {
    uint8_t swapped[UUID_SIZE];
    if (scheme->kind == VALUE_GUID && size == sizeof swapped) {
        bytes = memcpy(swapped, bytes, size);
        sortid_swap_bytes(scheme->handle, swapped, 1);
    }
    return sortid_from_bytes(scheme->handle, bytes, size, id, why);
}

static int read_bytes(const SchemeObject *scheme, PyObject *value, sortid_id *id,
                      sortid_error *why) {
    PyObject *bytes = PyBytes_FromObject(value);
    if (!bytes)
        return READ_RAISED;
    sortid_status status =
        from_form_bytes(scheme, PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes), id, why);
    Py_DECREF(bytes);
    return (int)status;
}

static int is_bytes(PyObject *value) {
    return PyBytes_Check(value) || PyByteArray_Check(value) || PyMemoryView_Check(value);
}

static int read_other(const SchemeObject *scheme, PyObject *value, sortid_id *id,
                      sortid_error *why) {
    if (Py_IS_TYPE(value, &IdType))
        return (int)sortid_accept(scheme->handle, id_unpack(value, id)->handle, id, why);
    switch (scheme->kind) {
    case VALUE_TEXT:
        return READ_WRONG_TYPE;
    case VALUE_UUID:
        return read_uuid(scheme, value, id, why);
    case VALUE_BYTES:
    case VALUE_GUID:
        return is_bytes(value) ? read_bytes(scheme, value, id, why) : READ_WRONG_TYPE;
    default:
        return is_integer(value) ? read_integer(scheme, value, id, why) : READ_WRONG_TYPE;
    }
}

static inline int try_read(const SchemeObject *scheme, PyObject *value, sortid_id *id,
                           sortid_error *why) {
    return PyUnicode_Check(value) ? read_text(scheme, value, id, why)
                                  : read_other(scheme, value, id, why);
}

static const char *advice_for_type(const sortid_info *info, PyObject *value) {
    if (PyFloat_Check(value))
        return "; a float cannot hold an id exactly";
    if (info->byte_size && is_bytes(value))
        return "; to read bytes, set form=bytes";
    if (info->byte_size && is_integer(value))
        return "; to read integers, set form=int";
    if (info->byte_size == UUID_SIZE && strcmp(Py_TYPE(value)->tp_name, "UUID") == 0)
        return "; to read UUIDs, set form=uuid";
    return "";
}

/* `place` starts the message: empty, or an index in a column. */
static PyObject *raise_unread(const SchemeObject *scheme, PyObject *value, int status,
                              const sortid_error *why, const char *place) {
    static const char *const native_type[] = {
        [VALUE_TEXT] = "",
        [VALUE_UUID] = "UUID, ",
        [VALUE_BYTES] = "bytes, ",
        [VALUE_GUID] = "bytes, ",
        [VALUE_UNSIGNED] = "int, ",
        [VALUE_SIGNED] = "int, ",
        [VALUE_WIDE_INTEGER] = "int, ",
    };
    if (status == READ_RAISED)
        return NULL;
    if (status != READ_WRONG_TYPE)
        return PyErr_Format(error_class(why->status), "%s%s", place, why->message);
    return PyErr_Format(PyExc_TypeError, "%s%s reads %sstr or Id, not %.100s%s", place,
                        scheme->info->name, native_type[scheme->kind], Py_TYPE(value)->tp_name,
                        advice_for_type(scheme->info, value));
}

static int try_read_time(const SchemeObject *scheme, PyObject *value, sortid_time *time,
                         sortid_error *why) {
    sortid_id id;
    int status = try_read(scheme, value, &id, why);
    return status == SORTID_OK ? (int)sortid_time_of(scheme->handle, &id, time, why) : status;
}

static PyObject *scheme_parse(PyObject *self, PyObject *value) {
    SchemeObject *scheme = (SchemeObject *)self;
    sortid_id id;
    sortid_error why;
    int status = try_read(scheme, value, &id, &why);
    return status == SORTID_OK ? id_new(scheme, &id)
                               : raise_unread(scheme, value, status, &why, "");
}

static PyObject *scheme_is_valid(PyObject *self, PyObject *value) {
    sortid_id id;
    int status = try_read((SchemeObject *)self, value, &id, NULL);
    if (status == READ_RAISED) {
        if (!PyErr_ExceptionMatches(PyExc_Exception))
            return NULL; /* such as Ctrl-C */
        PyErr_Clear();
    }
    return PyBool_FromLong(status == SORTID_OK);
}

static inline PyObject *time_as(PyObject *self, PyObject *value,
                                PyObject *(*convert)(sortid_time)) {
    const SchemeObject *scheme = (SchemeObject *)self;
    sortid_time time;
    sortid_error why;
    int status = try_read_time(scheme, value, &time, &why);
    return status == SORTID_OK ? convert(time) : raise_unread(scheme, value, status, &why, "");
}

static PyObject *scheme_time(PyObject *self, PyObject *value) {
    return time_as(self, value, datetime_from_time);
}

static PyObject *scheme_unix_ms(PyObject *self, PyObject *value) {
    return time_as(self, value, unix_ms_from_time);
}
