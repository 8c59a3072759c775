#include <stdarg.h>
#include <string.h>

#include "../../report/inspect_json.h"
#include "output.h"
#include "system.h"

enum { MESSAGE_SIZE = 2048, EXCERPT_BYTES = 96 };

/* Copies whole characters up to `limit` bytes. `out` needs 4 bytes for each. */
static char *escape_controls(char *out, const char *text, size_t len, size_t limit) {
    for (size_t at = 0; at < len;) {
        unsigned char byte = (unsigned char)text[at];
        size_t size = cli_utf8_length(text + at, len - at);
        bool control = size == 0 || byte < ' ' || byte == 0x7f ||
                       (byte == 0xc2 && (unsigned char)text[at + 1] < 0xa0);
        size = control ? 1 : size;
        if (at + size > limit)
            break;
        if (control) {
            out += snprintf(out, 5, "\\x%02x", byte);
        } else {
            memcpy(out, text + at, size);
            out += size;
        }
        at += size;
    }
    return out;
}

const char *cli_excerpt(const char *text, size_t len, char buffer[CLI_EXCERPT_SIZE]) {
    buffer[0] = '"';
    char *end = escape_controls(buffer + 1, text, len, EXCERPT_BYTES);
    snprintf(end, 5, "%s\"", len > EXCERPT_BYTES ? "..." : "");
    return buffer;
}

static void say(const char *prefix, const char *format, va_list values) {
    char text[MESSAGE_SIZE], line[4 * MESSAGE_SIZE + 32];
    vsnprintf(text, sizeof text, format, values);
    char *end = line + snprintf(line, sizeof line, "sortid: %s", prefix);
    end = escape_controls(end, text, strlen(text), sizeof text);
    *end++ = '\n';
    /* On a terminal, a message belongs after the output that led to it. */
    if (cli_system_is_terminal(CLI_STDOUT))
        cli_flush();
    cli_progress_clear();
    (void)cli_system_write(CLI_STDERR, line, (size_t)(end - line));
}

void cli_warn(const char *format, ...) {
    va_list values;
    va_start(values, format);
    say("warning: ", format, values);
    va_end(values);
}

int cli_fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    say("", format, values);
    va_end(values);
    return CLI_FAILED;
}

int cli_misuse(const char *format, ...) {
    va_list values;
    va_start(values, format);
    say("", format, values);
    va_end(values);
    return CLI_USAGE;
}

int cli_report(const sortid_error *why) {
    cli_fail("%s", why->message);
    return why->status == SORTID_ERR_SPEC ? CLI_USAGE : CLI_FAILED;
}
