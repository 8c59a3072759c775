/* A file or standard input as a window of bytes. UTF-16 arrives as UTF-8; all else as it is. */
#pragma once

#include "ascii.h"
#include "output.h"

enum { CLI_MEBIBYTE = 1 << 20, CLI_LINE_MAX = 16 * CLI_MEBIBYTE, CLI_CHUNK = 1 << 16 };

#define CLI_BOM "\xef\xbb\xbf"

typedef struct cli_input {
    const char *name;
    cli_text window;       /* read but not yet consumed; cli_input_more may move it */
    uint64_t line;         /* the number of the line at the window's start */
    cli_encoding encoding; /* of the file */
    bool has_bom;          /* which is not in the window */
    bool ended;
    bool failed; /* and reported */

    int fd;
    char *buffer;
    size_t cap;
    uint64_t bytes_read;
    char *raw; /* what is not yet decoded */
    size_t raw_len;
    size_t without_lf, without_cr; /* as for cli_input_find */
} cli_input;

/* Opens `path`, or standard input for NULL or "-". Close it even if this fails. */
bool cli_input_open(cli_input *input, const char *path);
void cli_input_close(cli_input *input);
/* Widens the window, first flushing the output so that a live log flows. False if nothing more
 * is to come: at the end, on a failure, or when nobody reads the output. */
bool cli_input_more(cli_input *input);

/* Takes the next line, which ends in LF, CRLF, CR or the end of input. Its ending of `*ending`
 * bytes lies just after it, and its number is input->line - 1. */
bool cli_input_line(cli_input *input, cli_text *line, size_t *ending);

typedef enum cli_peek { CLI_PEEK_LINE, CLI_PEEK_LONG, CLI_PEEK_IDLE, CLI_PEEK_END } cli_peek;

/* The same without taking the line, or of a line that is too long its first CLI_LINE_MAX bytes.
 * With a `patience_ms` other than 0, it waits no longer than that for more input. */
cli_peek cli_input_peek(cli_input *input, int patience_ms, cli_text *line, size_t *ending);
void cli_input_take(cli_input *input, size_t len);
bool cli_input_refuse_long_line(cli_input *input);

/* Reports a failure that ends the reading, and returns false. */
bool cli_input_refuse(cli_input *input, uint64_t line, const char *reason);

/* The offset of the window's next such byte, or its length. `*from` is where to look from, and
 * keeps the result, so that no byte is looked at twice. */
static inline size_t cli_input_find(const cli_input *input, size_t *from, char byte) {
    const char *start = input->window.start;
    if (*from < input->window.len && start[*from] != byte)
        *from = (size_t)(cli_find_byte(start + *from, cli_end(input->window), byte) - start);
    return *from;
}

/* Keeps such an offset right when `len` bytes are taken. */
static inline void cli_input_pass(size_t *offset, size_t len) {
    *offset = *offset > len ? *offset - len : 0;
}
