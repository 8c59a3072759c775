/* Room for times that goes out as an Arrow column, without PyArrow and without a copy. */
#ifdef __linux__
#include <sys/mman.h>
#endif

/* The consumer releases a column on any thread, so the memory belongs to no Python object. */
typedef struct {
    atomic_size_t owners;
    size_t count, capacity;
    int64_t times[];
} shared_times;

typedef struct {
    PyObject ob_base;
    shared_times *shared;
} TimesObject;

typedef struct {
    shared_times *shared;
    const void *buffers[2];
    uint8_t validity[];
} exported_times;

enum { ARROW_NULLABLE = 2, HUGE_PAGE = 2 << 20, MOST_SPARE_TIMES = 32 << 20 };

/* Getting fresh pages takes as long as reading a column of integers does. So large room is made of
 * huge pages, and the last one is kept for the next call, while the kernel has no need of it. */
static shared_times *_Atomic spare_times;

/* False if the room has no whole huge page, or the system takes no such advice. */
static int advise_pages(shared_times *shared, int is_spare) {
#if defined(MADV_HUGEPAGE) && defined(MADV_FREE)
    char *start = (char *)shared->times;
    size_t size = shared->capacity * sizeof(int64_t), skipped = -(uintptr_t)start % HUGE_PAGE;
    return size >= skipped + HUGE_PAGE &&
           madvise(start + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE,
                   is_spare ? MADV_FREE : MADV_HUGEPAGE) == 0;
#else
    (void)shared;
    (void)is_spare;
    return 0;
#endif
}

static void leave_times(shared_times *shared) {
    if (atomic_fetch_sub(&shared->owners, 1) != 1)
        return;
    if (shared->capacity <= MOST_SPARE_TIMES && advise_pages(shared, 1))
        shared = atomic_exchange(&spare_times, shared);
    PyMem_RawFree(shared);
}

static shared_times *take_times(size_t count) {
    shared_times *shared = atomic_exchange(&spare_times, NULL);
    if (!shared || count > shared->capacity || count < shared->capacity / 4 * 3) {
        PyMem_RawFree(shared);
        if (count > PY_SSIZE_T_MAX / sizeof(int64_t) ||
            !(shared = PyMem_RawMalloc(sizeof *shared + count * sizeof(int64_t))))
            return NULL;
        shared->capacity = count;
        advise_pages(shared, 0);
    }
    atomic_init(&shared->owners, 1);
    shared->count = count;
    return shared;
}

static PyObject *times_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    Py_ssize_t count;
    if (!PyArg_ParseTuple(args, "n", &count))
        return NULL;
    shared_times *shared = take_times((size_t)count);
    TimesObject *self = shared ? PyObject_New(TimesObject, type) : NULL;
    if (!self) {
        PyMem_RawFree(shared);
        return PyErr_NoMemory();
    }
    self->shared = shared;
    return (PyObject *)self;
}

static void times_dealloc(PyObject *self) {
    leave_times(((TimesObject *)self)->shared);
    PyObject_Free(self);
}

static int times_get_buffer(PyObject *self, Py_buffer *view, int flags) {
    shared_times *shared = ((TimesObject *)self)->shared;
    return PyBuffer_FillInfo(view, self, shared->times,
                             (Py_ssize_t)(shared->count * sizeof(int64_t)), 0, flags);
}

static void release_times_schema(arrow_schema *schema) {
    schema->release = NULL;
}

static void release_times_array(arrow_array *array) {
    exported_times *exported = array->private_data;
    leave_times(exported->shared);
    PyMem_RawFree(exported);
    array->release = NULL;
}

static void mark_valid_times(const shared_times *shared, uint8_t *validity) {
    for (size_t i = 0; i < shared->count; i += 8) {
        unsigned bits = 0;
        for (size_t k = 0; k < 8 && i + k < shared->count; k++)
            bits |= (unsigned)(shared->times[i + k] != SORTID_NO_TIME) << k;
        validity[i / 8] = (uint8_t)bits;
    }
}

static int export_times(shared_times *shared, Py_ssize_t nulls, arrow_array *out) {
    exported_times *exported =
        PyMem_RawMalloc(sizeof *exported + (nulls ? (shared->count + 7) / 8 : 0));
    if (!exported) {
        PyErr_NoMemory();
        return -1;
    }
    if (nulls) {
        PyThreadState *thread = PyEval_SaveThread();
        mark_valid_times(shared, exported->validity);
        PyEval_RestoreThread(thread);
    }
    atomic_fetch_add(&shared->owners, 1);
    exported->shared = shared;
    exported->buffers[0] = nulls ? exported->validity : NULL;
    exported->buffers[1] = shared->times;
    *out = (arrow_array){.length = (int64_t)shared->count,
                         .null_count = nulls,
                         .n_buffers = 2,
                         .buffers = exported->buffers,
                         .release = release_times_array,
                         .private_data = exported};
    return 0;
}

static PyObject *times_export(PyObject *self, PyObject *args) {
    Py_ssize_t nulls;
    if (!PyArg_ParseTuple(args, "n", &nulls))
        return NULL;
    PyObject *schema = new_arrow_capsule(SCHEMA_CAPSULE, sizeof(arrow_schema)), *pair = NULL;
    PyObject *array = schema ? new_arrow_capsule(ARRAY_CAPSULE, sizeof(arrow_array)) : NULL;
    if (array && export_times(((TimesObject *)self)->shared, nulls,
                              PyCapsule_GetPointer(array, ARRAY_CAPSULE)) == 0) {
        *(arrow_schema *)PyCapsule_GetPointer(schema, SCHEMA_CAPSULE) =
            (arrow_schema){.format = "tsu:UTC",
                           .name = "",
                           .flags = ARROW_NULLABLE,
                           .release = release_times_schema};
        pair = PyTuple_Pack(2, schema, array);
    }
    Py_XDECREF(schema);
    Py_XDECREF(array);
    return pair;
}

static PyMethodDef times_methods[] = {{"export", times_export, METH_VARARGS, NULL}, {0}};
static PyBufferProcs times_buffer = {.bf_getbuffer = times_get_buffer};

static PyTypeObject TimesType = {
    PyVarObject_HEAD_INIT(NULL, 0) /* the macro ends in a comma */
        .tp_name = "sortid._native._Times",
    .tp_basicsize = sizeof(TimesObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = times_new,
    .tp_dealloc = times_dealloc,
    .tp_as_buffer = &times_buffer,
    .tp_methods = times_methods,
};
