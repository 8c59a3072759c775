#include "output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "../../report/inspect_json.h"
#include "system.h"
#include "utf16.h"

enum { OUTPUT_SIZE = 2 * CLI_RESERVE_MAX };

static struct {
    char bytes[OUTPUT_SIZE];
    size_t len;
    int error;
    bool coloured;
    cli_encoding encoding;
    cli_utf16_encoder encoder;
} output;

void cli_output_start(void) {
    const char *no_colour = getenv("NO_COLOR");
    output.len = 0;
    output.error = 0;
    output.coloured = !(no_colour && *no_colour) && cli_system_takes_escapes(CLI_STDOUT);
    output.encoding = CLI_BYTES;
}

void cli_flush(void) {
    static char wide[2 * OUTPUT_SIZE + 4];
    const char *bytes = output.bytes;
    size_t len = output.len;
    output.len = 0;
    if (output.encoding != CLI_BYTES) {
        len = cli_utf16_encode(&output.encoder, bytes, len, wide);
        bytes = wide;
    }
    if (!output.error)
        output.error = cli_system_write(CLI_STDOUT, bytes, len);
}

void cli_output_encoding(cli_encoding encoding) {
    cli_flush();
    output.encoding = encoding;
    output.encoder = (cli_utf16_encoder){.big_endian = encoding == CLI_UTF16_BE};
}

bool cli_output_open(void) {
    return output.error == 0;
}

int cli_output_finish(int status) {
    cli_flush();
    cli_progress_clear();
    if (output.error && output.error != EPIPE)
        return cli_fail("cannot write the output: %s", strerror(output.error));
    return status;
}

char *cli_reserve(size_t len) {
    if (len > OUTPUT_SIZE - output.len)
        cli_flush();
    return output.bytes + output.len;
}

void cli_commit(size_t len) {
    output.len += len;
}

void cli_write(const void *bytes, size_t len) {
    const char *rest = bytes;
    while (len > OUTPUT_SIZE - output.len) {
        size_t room = OUTPUT_SIZE - output.len;
        memcpy(output.bytes + output.len, rest, room);
        output.len = OUTPUT_SIZE;
        cli_flush();
        rest += room;
        len -= room;
    }
    memcpy(output.bytes + output.len, rest, len);
    output.len += len;
}

void cli_print(const char *text) {
    cli_write(text, strlen(text));
}

void cli_printf(const char *format, ...) {
    va_list values;
    va_start(values, format);
    int len = vsnprintf(cli_reserve(CLI_RESERVE_MAX), CLI_RESERVE_MAX, format, values);
    va_end(values);
    if (len >= 0 && len < CLI_RESERVE_MAX) {
        cli_commit((size_t)len);
        return;
    }
    char *text = len < 0 ? NULL : malloc((size_t)len + 1);
    if (!text) {
        output.error = ENOMEM;
        return;
    }
    va_start(values, format);
    vsnprintf(text, (size_t)len + 1, format, values);
    va_end(values);
    cli_write(text, (size_t)len);
    free(text);
}

void cli_print_json(const char *text, size_t len) {
    size_t cap = report_json_string(text, len, NULL, 0) + 1;
    char *quoted = malloc(cap);
    if (quoted)
        cli_write(quoted, report_json_string(text, len, quoted, cap));
    else
        output.error = ENOMEM;
    free(quoted);
}

void cli_style(const char *code) {
    if (output.coloured)
        cli_printf("\033[%sm", code);
}
