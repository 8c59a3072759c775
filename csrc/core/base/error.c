/* Statuses, messages, and the bounded text that they are built from. */

const char *sortid_status_name(sortid_status status) {
    static const char *const names[] = {"ok",    "spec",  "invalid", "range", "unsupported",
                                        "clock", "state", "system",  "busy"};
    return (size_t)status < LENGTH_OF(names) ? names[status] : "unknown";
}

const char *sortid_version(void) {
    return SORTID_VERSION;
}

PRINTS(2, 3) COLD void describe(sortid_error *why, const char *text, ...) {
    va_list arguments;
    va_start(arguments, text);
    (void)vsnprintf(why->message, sizeof why->message, text, arguments);
    va_end(arguments);
    for (char *c = why->message; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';
    why->reason = SORTID_REASON_OTHER;
    why->position = why->length = 0;
}

/* Adds a reason to a failure that has just been described, and passes its status on. */
static sortid_status with_reason(sortid_status status, enum sortid_reason reason, size_t position,
                                 size_t length, sortid_error *why) {
    if (why && (uint32_t)position == position) {
        why->reason = (uint16_t)reason;
        why->position = (uint32_t)position;
        why->length = (uint16_t)length;
    }
    return status;
}

/* A macro, so that a caller without `why` does not pay for the message's arguments. */
#define FAIL(why, code, ...)                                                                       \
    ((why) ? (describe(why, __VA_ARGS__), (why)->status = SORTID_ERR_##code) : SORTID_ERR_##code)

#define OUT_OF_MEMORY(why) FAIL(why, SYSTEM, "out of memory")

/* Text that is cut off, never overrun, when its buffer is full. */
typedef struct builder {
    char *text;
    size_t cap, len;
} builder;

#define BUILDER(array) ((array)[0] = '\0', (builder){array, sizeof(array), 0})

PRINTS(2, 3) static void append(builder *to, const char *text, ...) {
    va_list arguments;
    va_start(arguments, text);
    int added = vsnprintf(to->text + to->len, to->cap - to->len, text, arguments);
    va_end(arguments);
    if (added > 0)
        to->len = (size_t)least(to->len + (size_t)added, to->cap - 1);
}

static void append_item(builder *list, const char *item) {
    append(list, "%s%s", list->len ? ", " : "", item);
}

typedef struct excerpt {
    char text[104];
} excerpt;

/* Somebody's input, quoted for a message: escaped, and shortened if long. */
COLD excerpt quote(const char *text, size_t len) {
    excerpt result;
    builder out = BUILDER(result.text);
    size_t i = 0;
    append(&out, "\"");
    for (; i < len && out.len < sizeof result.text - 10; i++) {
        unsigned char c = (unsigned char)text[i];
        if (c < ' ' || c > '~')
            append(&out, "\\x%02x", c);
        else
            append(&out, "%s%c", c == '"' || c == '\\' ? "\\" : "", c);
    }
    append(&out, i < len ? "...\"" : "\"");
    return result;
}

static excerpt quote_string(const char *text) {
    return quote(text, strlen(text));
}

typedef struct path_excerpt {
    char text[224];
} path_excerpt;

/* A long path keeps its end, which names the file. */
static path_excerpt quote_path(const char *path) {
    path_excerpt result;
    builder out = BUILDER(result.text);
    size_t len = strlen(path), most = sizeof result.text - 8;
    append(&out, "\"%s%s\"", len > most ? "..." : "", path + (len > most ? len - most : 0));
    return result;
}

/* NULL without memory. */
static char *copy_of(const char *text) {
    char *copy = malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/* Hands text to a caller: whole if it fits, and otherwise only its length. */
static size_t deliver(const char *text, size_t len, char *out, size_t cap) {
    if (len < cap) {
        memcpy(out, text, len);
        out[len] = '\0';
    } else if (cap > 0) {
        out[0] = '\0';
    }
    return len;
}
