/* Making ids: one, many, for a time, from a name. */

#ifdef __GNUC__
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

/* Lets other threads and signal handlers run while the core waits for the clock or the disk. */
static int wait_for_core(const SchemeObject *scheme, sortid_time at) {
    sortid_error why;
    PyThreadState *thread = PyEval_SaveThread();
    sortid_status status = sortid_wait(scheme->handle, at, &why);
    PyEval_RestoreThread(thread);
    if (status == SORTID_OK)
        return PyErr_CheckSignals();
    if (why.reason == SORTID_REASON_LEASE_DUE)
        return call_by_name("sortid._lease", "serve_all");
    if (why.reason == SORTID_REASON_CLOCK_DUE)
        return call_by_name("sortid.testing", "_tell_time");
    raise_failure(&why);
    return -1;
}

/* Writes up to `count` ids, at least one unless none is asked for. Returns how many, or -1. */
static inline Py_ssize_t generate_some(const SchemeObject *scheme, sortid_time at,
                                       sortid_output output, void *out, size_t count) {
    for (;;) {
        sortid_error why;
        size_t made;
        sortid_status status =
            sortid_try_generate(scheme->handle, at, output, out, count, &made, &why);
        if (status == SORTID_OK)
            return (Py_ssize_t)count;
        if (status != SORTID_BUSY) {
            raise_failure(&why);
            return -1;
        }
        if (made)
            return (Py_ssize_t)made;
        if (wait_for_core(scheme, at) < 0)
            return -1;
    }
}

static PyObject *generate_one(const SchemeObject *scheme, sortid_time at) {
    uint64_t output[SORTID_TEXT_SIZE / sizeof(uint64_t)];
    if (generate_some(scheme, at, output_of(scheme), output, 1) < 0)
        return NULL;
    return value_from_output(scheme, output);
}

static PyObject *refuse_unencodable_name(void) {
    if (!PyErr_ExceptionMatches(PyExc_UnicodeEncodeError))
        return NULL;
    PyErr_Clear();
    return PyErr_Format(error_class(SORTID_ERR_INVALID),
                        "the name has a lone surrogate, which UTF-8 cannot hold; pass it as bytes");
}

static PyObject *generate_named(const SchemeObject *scheme, PyObject *name) {
    const char *data;
    Py_ssize_t size;
    if (PyBytes_Check(name)) {
        data = PyBytes_AS_STRING(name);
        size = PyBytes_GET_SIZE(name);
    } else if (PyUnicode_Check(name)) {
        data = PyUnicode_AsUTF8AndSize(name, &size);
        if (!data)
            return refuse_unencodable_name();
    } else if (scheme->info->traits & SORTID_NAMED) {
        return PyErr_Format(PyExc_TypeError, "a name must be str or bytes, not %.100s",
                            Py_TYPE(name)->tp_name);
    } else {
        return PyErr_Format(PyExc_TypeError,
                            "%s() takes no argument; use at() for a time and many() for a count",
                            scheme->info->name);
    }
    sortid_id id;
    sortid_error why;
    if (sortid_generate_named(scheme->handle, data, (size_t)size, &id, &why) != SORTID_OK)
        return raise_failure(&why);
    return value_from_id(scheme, &id);
}

static PyObject *call_with_arguments(const SchemeObject *scheme, PyObject *const *args,
                                     Py_ssize_t given, PyObject *keywords) {
    const signature expected = {scheme->info->name, 1, 1, {"name"}};
    PyObject *name;
    if (unpack_arguments(&expected, args, given, keywords, &name) < 0)
        return NULL;
    return name ? generate_named(scheme, name) : generate_one(scheme, SORTID_NOW);
}

static OUT_OF_LINE PyObject *scheme_call(PyObject *self, PyObject *const *args,
                                         size_t flagged_count, PyObject *keywords) {
    Py_ssize_t given = PyVectorcall_NARGS(flagged_count);
    if (given || keywords)
        return call_with_arguments((SchemeObject *)self, args, given, keywords);
    return generate_one((SchemeObject *)self, SORTID_NOW);
}

static OUT_OF_LINE PyObject *fill_text(const SchemeObject *scheme, PyObject *text) {
    size_t made;
    sortid_error why;
    sortid_status status = sortid_try_generate(scheme->handle, SORTID_NOW, SORTID_OUTPUT_TEXT,
                                               ascii_data(text), 1, &made, &why);
    if (status == SORTID_OK)
        return text;
    Py_DECREF(text);
    return status == SORTID_BUSY ? generate_one(scheme, SORTID_NOW) : raise_failure(&why);
}

/* The commonest call, without a detour: the core writes straight into the new string. */
#define CALL_FOR_TEXT(name, width)                                                                 \
    static PyObject *name(PyObject *self, PyObject *const *args, size_t flagged_count,             \
                          PyObject *keywords) {                                                    \
        if (PyVectorcall_NARGS(flagged_count) || keywords)                                         \
            return scheme_call(self, args, flagged_count, keywords);                               \
        const SchemeObject *scheme = (SchemeObject *)self;                                         \
        PyObject *text = ascii_new(width);                                                         \
        if (!text || scheme->express(scheme->handle, ascii_data(text)))                            \
            return text;                                                                           \
        return fill_text(scheme, text);                                                            \
    }

CALL_FOR_TEXT(call_for_ulid_width, 26)
CALL_FOR_TEXT(call_for_uuid_width, 36)
CALL_FOR_TEXT(call_for_fixed_width, scheme->info->text_width)

static vectorcallfunc call_for(const SchemeObject *scheme) {
    size_t width = scheme->info->text_width;
    if (scheme->kind != VALUE_TEXT || scheme->info->text_size != width + 1)
        return scheme_call;
    return width == 26   ? call_for_ulid_width
           : width == 36 ? call_for_uuid_width
                         : call_for_fixed_width;
}

static PyObject *scheme_at(PyObject *self, PyObject *const *args, Py_ssize_t given,
                           PyObject *keywords) {
    static const signature expected = {"at", 1, 2, {"t", "unix_ms"}};
    PyObject *argument[2];
    sortid_time at;
    if (unpack_arguments(&expected, args, given, keywords, argument) < 0 ||
        time_argument(argument[0], argument[1], &at) < 0)
        return NULL;
    return generate_one((SchemeObject *)self, at);
}

/* The list has room for `count`, and at every moment holds only finished values. */
static int fill_list(const SchemeObject *scheme, sortid_time at, PyObject *list, size_t count) {
    uint64_t chunk[1024];
    sortid_output output = output_of(scheme);
    size_t stride =
        output == SORTID_OUTPUT_TEXT ? scheme->info->text_size : scheme->info->byte_size;
    size_t room = sizeof chunk / stride;
    size_t filled = 0;
    do {
        Py_ssize_t made = generate_some(scheme, at, output, chunk, Py_MIN(room, count - filled));
        if (made < 0)
            return -1;
        for (Py_ssize_t i = 0; i < made; i++) {
            PyObject *value = value_from_output(scheme, (char *)chunk + (size_t)i * stride);
            if (!value)
                return -1;
            Py_SET_SIZE(list, (Py_ssize_t)++filled);
            PyList_SET_ITEM(list, (Py_ssize_t)filled - 1, value);
        }
        if (PyErr_CheckSignals() < 0)
            return -1;
    } while (filled < count);
    return 0;
}

static PyObject *refuse_count(const SchemeObject *scheme, sortid_time at, int64_t count) {
    if (count < 0)
        return PyErr_Format(error_class(SORTID_ERR_RANGE), "a count of ids cannot be negative");
    /* The core words this error before it touches its output. */
    generate_some(scheme, at, output_of(scheme), NULL, (size_t)count);
    return NULL;
}

static PyObject *scheme_many(PyObject *self, PyObject *const *args, Py_ssize_t given,
                             PyObject *keywords) {
    static const signature expected = {"many", 2, 3, {"n", "at", "unix_ms"}};
    const SchemeObject *scheme = (SchemeObject *)self;
    PyObject *argument[3];
    if (unpack_arguments(&expected, args, given, keywords, argument) < 0)
        return NULL;
    if (!argument[0])
        return PyErr_Format(PyExc_TypeError, "many() needs n, the number of ids");
    int64_t count;
    if (clamped_integer(argument[0], "n", PY_SSIZE_T_MAX, &count) < 0)
        return NULL;
    sortid_time at = SORTID_NOW;
    if ((is_given(argument[1]) || is_given(argument[2])) &&
        time_argument(argument[1], argument[2], &at) < 0)
        return NULL;
    if (count < 0 || count > SORTID_COUNT_MAX)
        return refuse_count(scheme, at, count);

    PyObject *list = PyList_New((Py_ssize_t)count);
    if (!list)
        return NULL;
    Py_SET_SIZE(list, 0);
    /* Signal handlers and other threads run meanwhile; they must not find it through gc. */
    PyObject_GC_UnTrack(list);
    int failed = fill_list(scheme, at, list, (size_t)count);
    PyObject_GC_Track(list);
    if (failed)
        Py_CLEAR(list);
    return list;
}
