/* The finer controls of standard output and standard error. */
#ifndef SORTID_CLI_OUTPUT_H
#define SORTID_CLI_OUTPUT_H

#include "../commands/command.h"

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

enum { CLI_EXCERPT_SIZE = 400 };

/* Returns user text in quotes, shortened and safe for a terminal, in `buffer`. */
const char *cli_excerpt(const char *text, size_t len, char buffer[CLI_EXCERPT_SIZE]);

/* Progress appears on a terminal after a second. A `total` of 0 is unknown. */
void cli_progress_start(uint64_t total, const char *unit);
void cli_progress(uint64_t done);
void cli_progress_clear(void);

#endif
