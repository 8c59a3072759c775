/* The Scheme type. Its cold methods are in _methods.py. */

static PyTypeObject SchemeType;

static void release_handle(const sortid_scheme *handle, scheme_origin origin) {
    if (origin != ORIGIN_LIBRARY)
        sortid_scheme_free((sortid_scheme *)handle);
}

PyObject *scheme_wrap(const sortid_scheme *handle, scheme_origin origin) {
    SchemeObject *self = PyObject_New(SchemeObject, &SchemeType);
    if (!self) {
        release_handle(handle, origin);
        return NULL;
    }
    self->handle = handle;
    self->express = sortid_express_for(handle);
    self->info = sortid_scheme_info(handle);
    self->kind = value_kind_of(self->info);
    self->origin = origin;
    self->call = call_for(self);
    return (PyObject *)self;
}

static void scheme_dealloc(PyObject *object) {
    SchemeObject *self = (SchemeObject *)object;
    release_handle(self->handle, self->origin);
    PyObject_Free(self);
}

SchemeObject *scheme_argument(PyObject *argument) {
    if (Py_IS_TYPE(argument, &SchemeType))
        return (SchemeObject *)argument;
    PyErr_Format(PyExc_TypeError, "expected a Scheme, not %.100s", Py_TYPE(argument)->tp_name);
    return NULL;
}

static PyObject *scheme_get_spec(PyObject *self, void *Py_UNUSED(closure)) {
    const char *spec = ((SchemeObject *)self)->info->spec;
    return PyUnicode_DecodeUTF8(spec, (Py_ssize_t)strlen(spec), "surrogatepass");
}

static PyObject *scheme_get_is_testing(PyObject *self, void *Py_UNUSED(closure)) {
    return PyBool_FromLong(((SchemeObject *)self)->origin == ORIGIN_TESTING);
}

static PyObject *scheme_repr(PyObject *self) {
    PyObject *spec = scheme_get_spec(self, NULL);
    if (!spec)
        return NULL;
    int is_testing = ((SchemeObject *)self)->origin == ORIGIN_TESTING;
    PyObject *text =
        PyUnicode_FromFormat(is_testing ? "<sortid.testing.scheme %R>" : "sortid.scheme(%R)", spec);
    Py_DECREF(spec);
    return text;
}

static PyGetSetDef scheme_attributes[] = {
    {"spec", scheme_get_spec, NULL, "The canonical spec, which means the same in every language.",
     NULL},
    {"_is_testing", scheme_get_is_testing, NULL, NULL, NULL},
    {0},
};

#define WITH_KEYWORDS(function)                                                                    \
    (PyCFunction)(void (*)(void))(function), METH_FASTCALL | METH_KEYWORDS

static PyMethodDef scheme_methods[] = {
    {"at", WITH_KEYWORDS(scheme_at),
     "at($self, /, t=None, *, unix_ms=None)\n--\n\n"
     "Return a new id for a given time: an aware datetime, or Unix milliseconds."},
    {"many", WITH_KEYWORDS(scheme_many),
     "many($self, /, n, at=None, *, unix_ms=None)\n--\n\n"
     "Return a list of n new ids: live ones, or all for the given time."},
    {"parse", scheme_parse, METH_O,
     "parse($self, id, /)\n--\n\n"
     "Take an id apart, as an Id.\n\n"
     "It may be a value of this scheme, that value as a string, or an Id."},
    {"is_valid", scheme_is_valid, METH_O,
     "is_valid($self, id, /)\n--\n\n"
     "Say whether parse would accept this. A wrong type is simply false."},
    {"time", scheme_time, METH_O, "time($self, id, /)\n--\n\nReturn an id's time, in UTC."},
    {"unix_ms", scheme_unix_ms, METH_O,
     "unix_ms($self, id, /)\n--\n\nReturn an id's time in Unix milliseconds, rounded down."},
    {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, "Scheme[T] makes ids of type T."},
    {0},
};

static PyTypeObject SchemeType = {
    PyVarObject_HEAD_INIT(NULL, 0) /* the macro ends in a comma */
        .tp_name = "sortid.Scheme",
    .tp_doc = "A kind of id plus its settings, as sortid.scheme gives it.\n\n"
              "Call it for a new id: ulid(). For uuid3 and uuid5, pass the name as str or bytes.\n"
              "Ids are plain int, str, bytes or uuid.UUID values, as the scheme's form says.\n"
              "A scheme can be shared between threads and across fork.",
    .tp_basicsize = sizeof(SchemeObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_vectorcall_offset = offsetof(SchemeObject, call),
    .tp_call = PyVectorcall_Call,
    .tp_dealloc = scheme_dealloc,
    .tp_repr = scheme_repr,
    .tp_getset = scheme_attributes,
    .tp_methods = scheme_methods,
};
