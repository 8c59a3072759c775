/* The Id type. Its cold methods are in _methods.py. */

static PyTypeObject IdType;

PyObject *id_new(SchemeObject *scheme, const sortid_id *id) {
    size_t label_length = id->label[0] ? strlen(id->label) : 0;
    IdObject *self = PyObject_NewVar(IdObject, &IdType, (Py_ssize_t)label_length + 1);
    if (!self)
        return NULL;
    self->scheme = (SchemeObject *)Py_NewRef(scheme);
    memcpy(self->bytes, id->bytes, sizeof self->bytes);
    self->label[0] = 0;
    if (label_length)
        memcpy(self->label, id->label, label_length + 1);
    return (PyObject *)self;
}

static void id_dealloc(PyObject *self) {
    Py_DECREF(((IdObject *)self)->scheme);
    PyObject_Free(self);
}

static SchemeObject *id_unpack(PyObject *object, sortid_id *out) {
    IdObject *self = (IdObject *)object;
    memcpy(out->bytes, self->bytes, sizeof self->bytes);
    memcpy(out->label, self->label, (size_t)Py_SIZE(self));
    return self->scheme;
}

SchemeObject *id_argument(PyObject *argument, sortid_id *out) {
    if (Py_IS_TYPE(argument, &IdType))
        return id_unpack(argument, out);
    PyErr_Format(PyExc_TypeError, "expected an Id, not %.100s", Py_TYPE(argument)->tp_name);
    return NULL;
}

static PyObject *id_get_scheme(PyObject *self, void *Py_UNUSED(closure)) {
    return PyUnicode_FromString(((IdObject *)self)->scheme->info->name);
}

static PyObject *id_get_owner(PyObject *self, void *Py_UNUSED(closure)) {
    return Py_NewRef(((IdObject *)self)->scheme);
}

static PyObject *id_get_value(PyObject *self, void *Py_UNUSED(closure)) {
    sortid_id id;
    return value_from_id(id_unpack(self, &id), &id);
}

static PyObject *id_get_text(PyObject *self, void *Py_UNUSED(closure)) {
    sortid_id id;
    char text[SORTID_TEXT_SIZE];
    const sortid_scheme *handle = id_unpack(self, &id)->handle;
    return ascii_from(text, sortid_format_as(handle, &id, SORTID_FORM_TEXT, text, sizeof text));
}

static PyObject *id_get_bytes(PyObject *object, void *Py_UNUSED(closure)) {
    IdObject *self = (IdObject *)object;
    if (!self->scheme->info->byte_size)
        Py_RETURN_NONE;
    return PyBytes_FromStringAndSize((char *)self->bytes, self->scheme->info->byte_size);
}

static PyObject *id_get_int(PyObject *object, void *Py_UNUSED(closure)) {
    IdObject *self = (IdObject *)object;
    if (!self->scheme->info->byte_size)
        Py_RETURN_NONE;
    return integer_from_bytes(self->bytes, self->scheme->info->byte_size);
}

static PyObject *id_get_prefix(PyObject *object, void *Py_UNUSED(closure)) {
    IdObject *self = (IdObject *)object;
    const sortid_info *info = self->scheme->info;
    if (info->traits & SORTID_PREFIXED)
        return ascii_from(self->label, (size_t)Py_SIZE(self) - 1);
    return info->prefix[0] ? PyUnicode_FromString(info->prefix) : Py_NewRef(Py_None);
}

static PyObject *id_time_as(PyObject *self, PyObject *(*convert)(sortid_time)) {
    sortid_id id;
    sortid_time time;
    sortid_error why;
    sortid_status status = sortid_time_of(id_unpack(self, &id)->handle, &id, &time, &why);
    if (status == SORTID_ERR_UNSUPPORTED)
        Py_RETURN_NONE;
    return status == SORTID_OK ? convert(time) : raise_failure(&why);
}

static PyObject *id_get_time(PyObject *self, void *Py_UNUSED(closure)) {
    return id_time_as(self, datetime_from_time);
}

static PyObject *id_get_unix_ms(PyObject *self, void *Py_UNUSED(closure)) {
    return id_time_as(self, unix_ms_from_time);
}

static PyObject *id_str(PyObject *self) {
    sortid_id id;
    return spelling_of(id_unpack(self, &id), &id);
}

static PyObject *id_repr(PyObject *self) {
    return PyUnicode_FromFormat("<sortid.Id %S (%s)>", self,
                                ((IdObject *)self)->scheme->info->spec);
}

/* Ids come from outside, so they get the interpreter's keyed hash, as strings do. */
static Py_hash_t id_hash(PyObject *object) {
    IdObject *self = (IdObject *)object;
    char key[sizeof(sortid_id)];
    size_t byte_size = self->scheme->info->byte_size;
    memcpy(key, self->bytes, byte_size);
    memcpy(key + byte_size, self->label, (size_t)Py_SIZE(self));
    Py_hash_t hash = PyHash_GetFuncDef()->hash(key, (Py_ssize_t)byte_size + Py_SIZE(self));
    return hash == -1 ? -2 : hash;
}

static PyObject *id_compare(PyObject *self, PyObject *other, int operation) {
    if (!Py_IS_TYPE(other, &IdType))
        Py_RETURN_NOTIMPLEMENTED;
    sortid_id left, right;
    const sortid_scheme *left_scheme = id_unpack(self, &left)->handle;
    const sortid_scheme *right_scheme = id_unpack(other, &right)->handle;
    sortid_error why;
    int order;
    if (sortid_compare(left_scheme, &left, right_scheme, &right, &order, &why) == SORTID_OK)
        Py_RETURN_RICHCOMPARE(order, 0, operation);
    if (operation == Py_EQ || operation == Py_NE)
        return PyBool_FromLong(operation == Py_NE);
    return PyErr_Format(PyExc_TypeError, "%s", why.message);
}

static PyGetSetDef id_attributes[] = {
    {"scheme", id_get_scheme, NULL, "The name of its scheme, such as 'ulid'.", NULL},
    {"value", id_get_value, NULL, "The id as a plain value, in its scheme's form.", NULL},
    {"text", id_get_text, NULL, "The canonical text, whatever the form.", NULL},
    {"bytes", id_get_bytes, NULL, "The big-endian bytes; None without a binary form.", NULL},
    {"int", id_get_int, NULL, "The bits as an unsigned int; None without a binary form.", NULL},
    {"prefix", id_get_prefix, NULL, "Its prefix, which for a TypeID may be empty; or None.", NULL},
    {"time", id_get_time, NULL, "Its time as a UTC datetime; None if it holds none.", NULL},
    {"unix_ms", id_get_unix_ms, NULL, "Its time in Unix milliseconds; None if it holds none.",
     NULL},
    {"_owner", id_get_owner, NULL, NULL, NULL},
    {0},
};

static PyMethodDef id_methods[] = {
    {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, "Id[T] has values of type T."},
    {0},
};

static PyTypeObject IdType = {
    PyVarObject_HEAD_INIT(NULL, 0) /* the macro ends in a comma */
        .tp_name = "sortid.Id",
    .tp_doc = "An id taken apart, as Scheme.parse and identify give it.\n\n"
              "It is immutable, hashable and picklable. Two are equal when their format, epoch,\n"
              "prefix and bits are, and those of one format can be ordered. str() spells it in\n"
              "its scheme's form.",
    .tp_basicsize = offsetof(IdObject, label),
    .tp_itemsize = 1,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_dealloc = id_dealloc,
    .tp_repr = id_repr,
    .tp_str = id_str,
    .tp_hash = id_hash,
    .tp_richcompare = id_compare,
    .tp_getset = id_attributes,
    .tp_methods = id_methods,
};
