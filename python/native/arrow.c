/* Columns that come in through Arrow's C data interface. Its specification fixes these structs:
 * https://arrow.apache.org/docs/format/CDataInterface.html */

typedef struct arrow_schema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct arrow_schema **children, *dictionary;
    void (*release)(struct arrow_schema *);
    void *private_data;
} arrow_schema;

typedef struct arrow_array {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct arrow_array **children, *dictionary;
    void (*release)(struct arrow_array *);
    void *private_data;
} arrow_array;

typedef struct arrow_stream {
    int (*get_schema)(struct arrow_stream *, arrow_schema *out);
    int (*get_next)(struct arrow_stream *, arrow_array *out);
    const char *(*get_last_error)(struct arrow_stream *);
    void (*release)(struct arrow_stream *);
    void *private_data;
} arrow_stream;

#define SCHEMA_CAPSULE "arrow_schema"
#define ARRAY_CAPSULE "arrow_array"
#define STREAM_CAPSULE "arrow_array_stream"

/* A producer's release may run Python code, which must not meet a pending exception. */
static void drop_arrow_capsule(PyObject *capsule) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    const char *name = PyCapsule_GetName(capsule);
    void *held = PyCapsule_GetPointer(capsule, name);
    if (strcmp(name, SCHEMA_CAPSULE) == 0) {
        arrow_schema *schema = held;
        if (schema->release)
            schema->release(schema);
    } else {
        arrow_array *array = held;
        if (array->release)
            array->release(array);
    }
    PyMem_RawFree(held);
    PyErr_Restore(type, value, traceback);
}

/* Owns an empty struct, for the caller to fill in. */
static PyObject *new_arrow_capsule(const char *name, size_t size) {
    void *held = PyMem_RawCalloc(1, size);
    if (!held)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(held, name, drop_arrow_capsule);
    if (!capsule)
        PyMem_RawFree(held);
    return capsule;
}

static PyObject *raise_spent(void) {
    return PyErr_Format(PyExc_ValueError, "this Arrow data has been released already");
}

/* The stream's schema, or else its next chunk. */
static PyObject *pull_from_stream(arrow_stream *stream, int wants_schema) {
    const char *name = wants_schema ? SCHEMA_CAPSULE : ARRAY_CAPSULE;
    PyObject *capsule =
        new_arrow_capsule(name, wants_schema ? sizeof(arrow_schema) : sizeof(arrow_array));
    if (!capsule)
        return NULL;
    void *held = PyCapsule_GetPointer(capsule, name);
    PyThreadState *thread = PyEval_SaveThread();
    int failed = wants_schema ? stream->get_schema(stream, held) : stream->get_next(stream, held);
    const char *cause = failed ? stream->get_last_error(stream) : NULL;
    PyEval_RestoreThread(thread);
    if (!failed)
        return capsule;
    Py_DECREF(capsule);
    return PyErr_Format(PyExc_OSError, "the Arrow stream failed: %s",
                        cause ? cause : "it gives no cause");
}

/* Returns a list of (schema, array, length), one for each chunk. */
static PyObject *arrow_chunks(PyObject *Py_UNUSED(module), PyObject *capsule) {
    arrow_stream *stream = PyCapsule_GetPointer(capsule, STREAM_CAPSULE);
    if (!stream || !stream->release)
        return stream ? raise_spent() : NULL;
    PyObject *schema = pull_from_stream(stream, 1), *chunk;
    PyObject *chunks = schema ? PyList_New(0) : NULL;
    while (chunks && (chunk = pull_from_stream(stream, 0))) {
        const arrow_array *array = PyCapsule_GetPointer(chunk, ARRAY_CAPSULE);
        PyObject *entry =
            array->release ? Py_BuildValue("OOL", schema, chunk, (long long)array->length) : NULL;
        int goes_on = entry && PyList_Append(chunks, entry) == 0;
        Py_XDECREF(entry);
        Py_DECREF(chunk);
        if (!goes_on)
            break;
    }
    Py_XDECREF(schema);
    if (PyErr_Occurred())
        Py_CLEAR(chunks);
    return chunks;
}

/* False for a type that holds no ids, or none that can be read in place. */
static int describe_arrow_type(const char *format, column *out) {
    static const char integers[] = "cCsSiIlL";
    int is_view = format[0] == 'v';
    char code = format[is_view];
    if (code == 'w' && format[1] == ':') {
        *out = (column){.content = HOLDS_BYTES, .width = strtol(format + 2, NULL, 10)};
        return out->width > 0;
    }
    if (!code || format[is_view + 1])
        return 0;
    const char *integer = strchr(integers, code);
    if (integer) {
        *out = (column){.content = HOLDS_INTEGERS,
                        .is_signed = (integer - integers) % 2 == 0,
                        .width = 1 << (integer - integers) / 2};
    } else if (strchr("uUzZ", code)) {
        int64_t offset_width = Py_ISUPPER(code) ? sizeof(int64_t) : sizeof(int32_t);
        *out = (column){.content = Py_TOLOWER(code) == 'u' ? HOLDS_TEXT : HOLDS_BYTES,
                        .layout = is_view ? LAYOUT_VIEWS : LAYOUT_OFFSETS,
                        .is_signed = 1,
                        .width = is_view ? (int64_t)sizeof(string_view) : offset_width};
    } else {
        *out = (column){.content = HOLDS_NULLS};
        return code == 'n';
    }
    return 1;
}

static int describe_arrow_array(const arrow_schema *schema, const arrow_array *array, column *out) {
    if (!describe_arrow_type(schema->format, out))
        return 0;
    out->count = array->length;
    if (out->content == HOLDS_NULLS || array->length == 0)
        return 1;
    if (array->n_buffers < (out->layout == LAYOUT_FIXED ? 2 : 3))
        return 0;
    out->stride = out->width;
    out->slots = (const char *)array->buffers[1] + array->offset * out->stride;
    out->validity = array->null_count ? array->buffers[0] : NULL;
    out->first_bit = array->offset;
    out->heaps = array->buffers + 2;
    out->heap_count = array->n_buffers - 3;
    out->heap_sizes = array->buffers[array->n_buffers - 1];
    return 1;
}

/* `values` is room for a dictionary. */
static int describe_arrow(const arrow_schema *schema, const arrow_array *array, column *out,
                          column *values) {
    if (!describe_arrow_array(schema, array, out))
        return 0;
    if (!schema->dictionary)
        return 1;
    out->values = values;
    return out->content == HOLDS_INTEGERS && array->dictionary && !schema->dictionary->dictionary &&
           describe_arrow_array(schema->dictionary, array->dictionary, values);
}
