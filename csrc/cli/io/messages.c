#include <stdarg.h>
#include <string.h>

#include "../../report/utf8.h"
#include "output.h"
#include "system.h"

enum { MESSAGE_SIZE = 2048, EXCERPT_BYTES = 96 };

/* Copies whole characters up to `limit` bytes. `out` needs 4 bytes for each. */
static char *escape_controls(char *out, const char *text, size_t len, size_t limit) {
    for (size_t at = 0; at < len;) {
        utf8_character next = utf8_first(text + at, len - at);
        if (at + next.size > limit)
            break;
        for (size_t end = at + next.size; at < end; at++) {
            if (next.stray || next.control)
                out += snprintf(out, 5, "\\x%02x", (unsigned char)text[at]);
            else
                *out++ = text[at];
        }
    }
    return out;
}

cli_escaped cli_escape(const char *text, size_t len) {
    cli_escaped escaped;
    *escape_controls(escaped.text, text, len, CLI_ESCAPED_MAX) = '\0';
    return escaped;
}

cli_escaped cli_escape_string(const char *text) {
    return cli_escape(text, strlen(text));
}

cli_quotation cli_excerpt(cli_text text) {
    cli_quotation quotation = {"\""};
    char *end = escape_controls(quotation.text + 1, text.start, text.len, EXCERPT_BYTES);
    snprintf(end, 5, "%s\"", text.len > EXCERPT_BYTES ? "..." : "");
    return quotation;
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
