/* Standard output and standard error. */
#pragma once

#include "../../report/printf_like.h"
#include "ascii.h"
#include "sortid.h"

/* Exit statuses. */
enum { CLI_OK = 0, CLI_FAILED = 1, CLI_USAGE = 2 };

/* ---- Standard output (output.c): buffered; a failed write is reported on the way out ---- */

void cli_write(const void *bytes, size_t len);
void cli_print(const char *text);
void cli_printf(const char *format, ...) PRINTF_LIKE(1);
void cli_flush(void);
/* False once a write has failed or the reader has gone: time to stop. */
bool cli_output_open(void);

typedef enum cli_encoding { CLI_BYTES, CLI_UTF16_LE, CLI_UTF16_BE } cli_encoding;

void cli_output_start(void);
/* Flushes, and returns `status` unless a write has failed. */
int cli_output_finish(int status);
/* From here on, what is written is turned from UTF-8 into `encoding`. */
void cli_output_encoding(cli_encoding encoding);

enum { CLI_RESERVE_MAX = 32768 };

/* Room to write in place; cli_commit then says how much of it was used. */
char *cli_reserve(size_t len);
void cli_commit(size_t len);

void cli_print_json(const char *text, size_t len);

/* The escape sequence for an SGR code such as "1;32", or nothing where colour is unwanted. */
void cli_style(const char *code);

/* ---- A user's text, made safe to print (messages.c) ---- */

enum { CLI_ESCAPED_MAX = 4096 };

typedef struct cli_escaped {
    char text[4 * CLI_ESCAPED_MAX + 1];
} cli_escaped;

/* The first CLI_ESCAPED_MAX bytes, with control characters and stray bytes as \xNN. */
cli_escaped cli_escape(const char *text, size_t len);
cli_escaped cli_escape_string(const char *text);

typedef struct cli_quotation {
    char text[400];
} cli_quotation;

/* The same in quotes, and short enough for a message. */
cli_quotation cli_excerpt(cli_text text);

/* ---- Messages (messages.c): one line on standard error, with control characters escaped ---- */

void cli_warn(const char *format, ...) PRINTF_LIKE(1);
/* These return the exit status that fits. */
int cli_fail(const char *format, ...) PRINTF_LIKE(1);
int cli_misuse(const char *format, ...) PRINTF_LIKE(1);
int cli_report(const sortid_error *why);

/* Progress appears on a terminal after a second. A `total` of 0 is unknown. */
void cli_progress_start(uint64_t total, const char *unit);
void cli_progress(uint64_t done);
void cli_progress_clear(void);
