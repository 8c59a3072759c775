/* Reading the times of a column where it lies in memory. This needs no interpreter lock. */

/* As _arrays.py names them. The last two count microseconds, and keep nulls. */
typedef enum { AS_UNIX_MS, AS_TIMES, AS_TIMES_OR_NULL } column_mode;

typedef enum { HOLDS_NULLS, HOLDS_INTEGERS, HOLDS_TEXT, HOLDS_BYTES } column_content;

typedef enum {
    LAYOUT_FIXED,
    LAYOUT_PADDED,  /* the same, filled up with NULs */
    LAYOUT_OFFSETS, /* a slot and the next one bound a part of heaps[0] */
    LAYOUT_VIEWS    /* a slot is a string_view */
} column_layout;

typedef struct column {
    column_content content;
    column_layout layout;
    int is_signed;
    const char *slots;
    int64_t stride, width, count;
    const void *const *heaps;
    const char *heap_sizes; /* an int64_t each, for views */
    int64_t heap_count;
    const uint8_t *validity; /* if given, a bit a row from `first_bit` on: 0 is null */
    int64_t first_bit;
    const char *mask;            /* if given, a byte a row: 1 is null */
    const struct column *values; /* what the indexes point into */
} column;

/* Arrow's. Up to VIEW_INLINE bytes lie in place of the last three members. */
typedef struct {
    int32_t length, prefix, heap, start;
} string_view;

enum { BLOCK_ROWS = 256, VIEW_INLINE = 12, MICROSECONDS_PER_MS = 1000 };

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) (void)(address)
#endif

typedef enum { ROW_PRESENT, ROW_NULL, ROW_DAMAGED } row_state;

/* Tables have no type for wide ids but bytes, so those need no form=bytes. Eight bytes do: they
 * could as well be digits, or an integer in either byte order. */
static int reads_bytes(const SchemeObject *scheme, column_mode mode) {
    return scheme->kind == VALUE_BYTES || scheme->kind == VALUE_GUID ||
           (mode != AS_UNIX_MS && scheme->info->byte_size > sizeof(uint64_t));
}

static int reads_in_place(const SchemeObject *scheme, column_mode mode, const column *ids) {
    column_content content = (ids->values ? ids->values : ids)->content;
    if (content == HOLDS_INTEGERS)
        return holds_words(scheme);
    return content != HOLDS_BYTES || reads_bytes(scheme, mode);
}

static inline sortid_time unit_of(column_mode mode) {
    return mode == AS_UNIX_MS ? SORTID_MILLISECOND : MICROSECOND;
}

static inline int64_t time_in_unit(sortid_time time, column_mode mode) {
    return time == SORTID_NO_TIME ? time : floor_divide(time, unit_of(mode));
}

static inline int64_t integer_at(const column *ids, int64_t row) {
    const char *slot = ids->slots + row * ids->stride;
    int64_t wide;
    int32_t half;
    int16_t quarter;
    switch (ids->width) {
    case sizeof wide:
        memcpy(&wide, slot, sizeof wide);
        return wide;
    case sizeof half:
        memcpy(&half, slot, sizeof half);
        return ids->is_signed ? (int64_t)half : (int64_t)(uint32_t)half;
    case sizeof quarter:
        memcpy(&quarter, slot, sizeof quarter);
        return ids->is_signed ? (int64_t)quarter : (int64_t)(uint16_t)quarter;
    default:
        return ids->is_signed ? (int64_t)(int8_t)*slot : (int64_t)(uint8_t)*slot;
    }
}

static inline int is_null_at(const column *ids, int64_t row) {
    uint64_t bit = (uint64_t)(ids->first_bit + row);
    if (ids->validity)
        return !(ids->validity[bit / 8] >> bit % 8 & 1);
    return ids->mask ? ids->mask[row] : ids->content == HOLDS_NULLS;
}

static inline row_state view_at(const column *ids, const char *slot, sortid_cell *out) {
    string_view view;
    int64_t heap_size;
    memcpy(&view, slot, sizeof view);
    if (view.length >= 0 && view.length <= VIEW_INLINE) {
        *out = (sortid_cell){slot + sizeof view.length, (size_t)view.length};
        return ROW_PRESENT;
    }
    if ((view.length | view.heap | view.start) < 0 || view.heap >= ids->heap_count)
        return ROW_DAMAGED;
    memcpy(&heap_size, ids->heap_sizes + (size_t)view.heap * sizeof heap_size, sizeof heap_size);
    if ((int64_t)view.start + view.length > heap_size)
        return ROW_DAMAGED;
    *out = (sortid_cell){(const char *)ids->heaps[view.heap] + view.start, (size_t)view.length};
    return ROW_PRESENT;
}

static inline row_state span_at(const column *ids, int64_t row, sortid_cell *out) {
    int64_t start = integer_at(ids, row), end = integer_at(ids, row + 1);
    if (start < 0 || end < start || end > integer_at(ids, ids->count))
        return ROW_DAMAGED;
    if (end > start)
        *out = (sortid_cell){(const char *)ids->heaps[0] + start, (size_t)(end - start)};
    return ROW_PRESENT;
}

/* Follows an index into the dictionary, if there is one. */
static inline row_state find_value(const column **ids, int64_t *row) {
    if (is_null_at(*ids, *row))
        return ROW_NULL;
    if (!(*ids)->values)
        return ROW_PRESENT;
    *row = integer_at(*ids, *row);
    *ids = (*ids)->values;
    if (*row < 0 || *row >= (*ids)->count)
        return ROW_DAMAGED;
    return is_null_at(*ids, *row) ? ROW_NULL : ROW_PRESENT;
}

/* The cell is empty unless the row is present. */
static inline row_state cell_at(const column *ids, int64_t row, sortid_cell *out) {
    *out = (sortid_cell){"", 0};
    row_state state = find_value(&ids, &row);
    if (state != ROW_PRESENT)
        return state;
    const char *slot = ids->slots + row * ids->stride;
    if (ids->layout == LAYOUT_VIEWS)
        return view_at(ids, slot, out);
    if (ids->layout == LAYOUT_OFFSETS)
        return span_at(ids, row, out);
    *out = (sortid_cell){slot, (size_t)ids->width};
    while (ids->layout == LAYOUT_PADDED && out->len && !slot[out->len - 1])
        out->len--;
    return ROW_PRESENT;
}

/* One row, as the single calls read it. `why` is written if it is present and has no time. */
static row_state read_row(const SchemeObject *scheme, const column *ids, int64_t row,
                          sortid_time *time, sortid_error *why) {
    *time = SORTID_NO_TIME;
    row_state state = find_value(&ids, &row);
    sortid_cell cell = {"", 0};
    if (state == ROW_PRESENT && ids->content != HOLDS_INTEGERS)
        state = cell_at(ids, row, &cell);
    if (state != ROW_PRESENT)
        return state;
    sortid_id id;
    sortid_status status;
    if (ids->content == HOLDS_INTEGERS)
        status = sortid_from_word(scheme->handle, (uint64_t)integer_at(ids, row), ids->is_signed,
                                  &id, why);
    else if (ids->content == HOLDS_BYTES)
        status = from_form_bytes(scheme, cell.data, cell.len, &id, why);
    else
        status = sortid_parse(scheme->handle, cell.data, cell.len, &id, why);
    if (status != SORTID_OK || sortid_time_of(scheme->handle, &id, time, why) != SORTID_OK)
        *time = SORTID_NO_TIME;
    return ROW_PRESENT;
}

/* From 1 to BLOCK_ROWS rows. The functions that read one return how many have no time. */
typedef struct {
    const SchemeObject *scheme;
    const column *ids;
    column_mode mode;
    int64_t start;
    size_t count;
    int64_t *out;
} column_block;

static size_t read_cells(column_block block, int is_binary) {
    sortid_cell cells[BLOCK_ROWS];
    const column ids = *block.ids; /* a copy, which the compiler can keep in registers */
    size_t i = 0;
    /* Polars' usual column, in a loop that has less to decide. */
    if (ids.layout == LAYOUT_VIEWS && !ids.validity) {
        const char *views = ids.slots + block.start * ids.stride;
        while (i + 1 < block.count &&
               view_at(&ids, views + i * sizeof(string_view), &cells[i]) == ROW_PRESENT)
            i++;
    }
    do
        cell_at(&ids, block.start + (int64_t)i, &cells[i]);
    while (++i < block.count);
    return sortid_times_of_cells(block.scheme->handle, cells, is_binary, unit_of(block.mode),
                                 block.out, block.count);
}

static size_t read_rows(column_block block) {
    size_t missing = 0;
    for (size_t i = 0; i < block.count; i++) {
        sortid_time time;
        read_row(block.scheme, block.ids, block.start + (int64_t)i, &time, NULL);
        block.out[i] = time_in_unit(time, block.mode);
        missing += time == SORTID_NO_TIME;
    }
    return missing;
}

/* Memory would lie idle during this pass, so it fetches the next block's words and room. */
static void scale_to_microseconds(int64_t *times, size_t count, const uint64_t *words) {
    enum { LINE = 8 };
    size_t i = 0;
    for (; i + LINE <= count; i += LINE) {
        PREFETCH(words + count + i);
        PREFETCH(times + count + i);
        for (size_t k = 0; k < LINE; k++)
            times[i + k] *= MICROSECONDS_PER_MS;
    }
    for (; i < count; i++)
        times[i] *= MICROSECONDS_PER_MS;
}

static size_t read_words(column_block block) {
    const column *ids = block.ids;
    uint64_t copy[BLOCK_ROWS];
    const void *words = ids->slots + block.start * ids->stride;
    if (ids->width != sizeof *copy || ids->stride != ids->width ||
        (uintptr_t)words % sizeof *copy) {
        size_t i = 0;
        do
            copy[i] = (uint64_t)integer_at(ids, block.start + (int64_t)i);
        while (++i < block.count);
        words = copy;
    }
    if (sortid_unix_ms_many(block.scheme->handle, words, ids->is_signed, block.out, block.count,
                            NULL))
        return read_rows(block);
    if (block.mode != AS_UNIX_MS)
        scale_to_microseconds(block.out, block.count, words);
    size_t missing = 0;
    for (size_t i = 0; (ids->validity || ids->mask) && i < block.count; i++) {
        int is_null = is_null_at(ids, block.start + (int64_t)i) != 0;
        block.out[i] = is_null ? SORTID_NO_TIME : block.out[i];
        missing += (size_t)is_null;
    }
    return missing;
}

static size_t read_block(column_block block) {
    const column *values = block.ids->values ? block.ids->values : block.ids;
    if (values->content == HOLDS_BYTES && block.scheme->kind == VALUE_GUID)
        return read_rows(block);
    if (values->content != HOLDS_INTEGERS)
        return read_cells(block, values->content == HOLDS_BYTES);
    int needs_finer_than_ms =
        block.mode != AS_UNIX_MS && block.scheme->info->tick % SORTID_MILLISECOND != 0;
    return block.ids->values || needs_finer_than_ms ? read_rows(block) : read_words(block);
}

/* The first row of a block that has been read whose lack of a time is an error, or -1. */
static int64_t first_fault(column_block block) {
    for (size_t i = 0; block.mode != AS_TIMES_OR_NULL && i < block.count; i++) {
        const column *ids = block.ids;
        int64_t row = block.start + (int64_t)i;
        if (block.out[i] == SORTID_NO_TIME &&
            (block.mode == AS_UNIX_MS || find_value(&ids, &row) != ROW_NULL))
            return block.start + (int64_t)i;
    }
    return -1;
}

/* Fills `out` from row `start` on. Returns the row at fault, or -1. */
static int64_t read_column(const SchemeObject *scheme, const column *ids, column_mode mode,
                           int64_t start, int64_t count, int64_t *out, size_t *missing) {
    for (int64_t done = 0; done < count; done += BLOCK_ROWS) {
        column_block block = {
            scheme, ids, mode, start + done, (size_t)Py_MIN(BLOCK_ROWS, count - done), out + done};
        size_t timeless = read_block(block);
        int64_t fault = timeless ? first_fault(block) : -1;
        if (fault >= 0)
            return fault;
        *missing += timeless;
    }
    return -1;
}
