#include "error.h"
#include "builder.h"

const char *sortid_status_name(sortid_status status) {
    static const char *const names[] = {"ok",    "spec",  "invalid", "range", "unsupported",
                                        "clock", "state", "system",  "busy"};
    return (size_t)status < LENGTH_OF(names) ? names[status] : "unknown";
}

const char *sortid_version(void) {
    return SORTID_VERSION;
}

void error_describe(sortid_error *why, const char *text, ...) {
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

sortid_status error_with_reason(sortid_status status, enum sortid_reason reason, size_t position,
                                size_t length, sortid_error *why) {
    if (why && (uint32_t)position == position) {
        why->reason = (uint16_t)reason;
        why->position = (uint32_t)position;
        why->length = (uint16_t)length;
    }
    return status;
}

excerpt error_quote(const char *text, size_t len) {
    excerpt result;
    builder out = BUILDER(result.text);
    size_t i = 0;
    builder_append(&out, "\"");
    for (; i < len && out.len < sizeof result.text - 10; i++) {
        unsigned char c = (unsigned char)text[i];
        if (c < ' ' || c > '~')
            builder_append(&out, "\\x%02x", c);
        else
            builder_append(&out, "%s%c", c == '"' || c == '\\' ? "\\" : "", c);
    }
    builder_append(&out, i < len ? "...\"" : "\"");
    return result;
}

excerpt error_quote_string(const char *text) {
    return error_quote(text, strlen(text));
}

path_excerpt error_quote_path(const char *path) {
    path_excerpt result;
    builder out = BUILDER(result.text);
    size_t len = strlen(path), most = sizeof result.text - 8;
    builder_append(&out, "\"%s%s\"", len > most ? "..." : "", path + (len > most ? len - most : 0));
    return result;
}
