#include "input.h"

#include <inttypes.h>
#include <stdlib.h>

#include "system.h"
#include "utf16.h"

enum { SIGNATURE_SIZE = 4, DECODED_CHUNK = CLI_CHUNK / 2 * 3 };

bool cli_input_refuse(cli_input *input, uint64_t line, const char *reason) {
    input->failed = true;
    if (line)
        cli_fail("%s, line %" PRIu64 ": %s", input->name, line, reason);
    else
        cli_fail("%s: %s", input->name, reason);
    return false;
}

static bool read_some(cli_input *input, char *bytes, size_t cap, size_t *len) {
    size_t count;
    int error = cli_system_read(input->fd, bytes + *len, cap - *len, &count);
    if (error)
        return cli_input_refuse(input, 0, strerror(error));
    *len += count;
    input->ended = count == 0;
    input->bytes_read += count;
    cli_progress(input->bytes_read / CLI_MEBIBYTE);
    return true;
}

static bool has_signature(const cli_input *input, const char *bytes, size_t len) {
    return input->raw_len >= len && memcmp(input->raw, bytes, len) == 0;
}

static void drop_raw(cli_input *input, size_t len) {
    input->raw_len -= len;
    memmove(input->raw, input->raw + len, input->raw_len);
}

static bool detect_encoding(cli_input *input) {
    const char *raw = input->raw;
    bool whole = input->raw_len >= SIGNATURE_SIZE;
    size_t bom = 0;
    if (has_signature(input, "\x1f\x8b", 2))
        return cli_input_refuse(input, 0, "this is compressed with gzip; pipe it through zcat");
    if (has_signature(input, "PK\3\4", 4) || has_signature(input, "\xd0\xcf\x11\xe0", 4))
        return cli_input_refuse(input, 0, "this is a workbook or an archive; save it as CSV");
    if (has_signature(input, "\xff\xfe\0\0", 4) || has_signature(input, "\0\0\xfe\xff", 4))
        return cli_input_refuse(input, 0, "this is UTF-32; save it as UTF-8");
    if (has_signature(input, CLI_BOM, 3)) {
        bom = 3;
    } else if (has_signature(input, "\xff\xfe", 2) || has_signature(input, "\xfe\xff", 2)) {
        input->encoding = raw[0] == '\xff' ? CLI_UTF16_LE : CLI_UTF16_BE;
        bom = 2;
    } else if (whole && !raw[0] != !raw[1] && !raw[0] == !raw[2] && !raw[1] == !raw[3]) {
        input->encoding = raw[0] ? CLI_UTF16_LE : CLI_UTF16_BE;
    }
    input->has_bom = bom > 0;
    drop_raw(input, bom);
    return true;
}

/* Moves what it can from `raw` to the end of the window. */
static void decode_raw(cli_input *input) {
    char *end = input->buffer + input->window.len;
    size_t used = input->raw_len;
    if (input->encoding == CLI_BYTES) {
        memcpy(end, input->raw, used);
        input->window.len += used;
    } else {
        input->window.len += cli_utf16_decode(
            input->raw, input->raw_len, input->encoding == CLI_UTF16_BE, input->ended, end, &used);
    }
    drop_raw(input, used);
}

bool cli_input_open(cli_input *input, const char *path) {
    bool standard = !path || strcmp(path, "-") == 0;
    *input = (cli_input){.name = standard ? "standard input" : path, .line = 1, .fd = CLI_STDIN};
    int error = standard ? 0 : cli_system_open(path, &input->fd);
    if (error)
        return cli_input_refuse(input, 0, strerror(error));
    if (cli_system_is_output(input->fd))
        return cli_input_refuse(input, 0, "this is also the output; write to another file");
    input->cap = (size_t)2 * DECODED_CHUNK;
    input->buffer = malloc(input->cap);
    input->raw = malloc(CLI_CHUNK);
    if (!input->buffer || !input->raw)
        return cli_input_refuse(input, 0, "out of memory");
    input->window.start = input->buffer;
    cli_progress_start(cli_system_file_size(input->fd) / CLI_MEBIBYTE, "MiB");
    if (cli_system_is_terminal(input->fd))
        return true;
    while (input->raw_len < SIGNATURE_SIZE && !input->ended)
        if (!read_some(input, input->raw, CLI_CHUNK, &input->raw_len))
            return false;
    if (!detect_encoding(input))
        return false;
    decode_raw(input);
    return true;
}

void cli_input_close(cli_input *input) {
    if (input->fd > CLI_STDIN)
        cli_system_close(input->fd);
    free(input->buffer);
    free(input->raw);
}

static bool make_room(cli_input *input) {
    if (input->window.start != input->buffer)
        memmove(input->buffer, input->window.start, input->window.len);
    if (input->cap - input->window.len < DECODED_CHUNK) {
        char *larger = realloc(input->buffer, 2 * input->cap);
        if (!larger)
            return cli_input_refuse(input, 0, "out of memory");
        input->buffer = larger;
        input->cap *= 2;
    }
    input->window.start = input->buffer;
    return true;
}

bool cli_input_more(cli_input *input) {
    size_t before = input->window.len;
    while (input->window.len == before && !input->ended && !input->failed) {
        cli_flush();
        if (!cli_output_open() || !make_room(input))
            return false;
        if (input->encoding == CLI_BYTES)
            read_some(input, input->buffer, before + CLI_CHUNK, &input->window.len);
        else if (read_some(input, input->raw, CLI_CHUNK, &input->raw_len))
            decode_raw(input);
    }
    return input->window.len > before;
}

/* The offset of the first CR or LF, or the window's length. */
static size_t find_line_end(cli_input *input) {
    size_t lf = cli_input_find(input, &input->without_lf, '\n');
    size_t cr = cli_input_find(input, &input->without_cr, '\r');
    return cr < lf ? cr : lf;
}

static bool stays_idle(const cli_input *input, int patience_ms) {
    cli_flush();
    return !input->ended && !cli_system_has_input(input->fd, patience_ms);
}

cli_peek cli_input_peek(cli_input *input, int patience_ms, cli_text *line, size_t *ending) {
    const cli_text *window = &input->window;
    size_t len = 0;
    if (input->failed)
        return CLI_PEEK_END;
    for (;;) {
        len = find_line_end(input);
        if (len > CLI_LINE_MAX) {
            *line = (cli_text){window->start, CLI_LINE_MAX};
            *ending = 0;
            return CLI_PEEK_LONG;
        }
        /* A last CR may be the first half of CRLF. */
        if (len + 1 < window->len || (len < window->len && window->start[len] == '\n'))
            break;
        if (patience_ms && stays_idle(input, patience_ms))
            return CLI_PEEK_IDLE;
        if (cli_input_more(input))
            continue;
        if (!input->ended || window->len == 0)
            return CLI_PEEK_END;
        break;
    }
    *line = (cli_text){window->start, len};
    *ending = cli_ending_length(cli_after(*window, len));
    return CLI_PEEK_LINE;
}

void cli_input_take(cli_input *input, size_t len) {
    input->window = cli_after(input->window, len);
    cli_input_pass(&input->without_lf, len);
    cli_input_pass(&input->without_cr, len);
}

bool cli_input_refuse_long_line(cli_input *input) {
    return cli_input_refuse(input, input->line, "longer than the limit of 16 MiB a line");
}

bool cli_input_line(cli_input *input, cli_text *line, size_t *ending) {
    cli_peek found = cli_input_peek(input, 0, line, ending);
    if (found != CLI_PEEK_LINE)
        return found == CLI_PEEK_LONG && cli_input_refuse_long_line(input);
    cli_input_take(input, line->len + *ending);
    input->line++;
    return true;
}
