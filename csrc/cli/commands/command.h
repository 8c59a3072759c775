/* What every subcommand works with: its arguments, standard output and messages. */
#ifndef SORTID_CLI_COMMAND_H
#define SORTID_CLI_COMMAND_H

#include <stdbool.h>
#include <stdio.h>

#include "sortid.h"

#if defined(__MINGW_PRINTF_FORMAT)
#define CLI_PRINTF(at) __attribute__((format(__MINGW_PRINTF_FORMAT, at, (at) + 1)))
#elif defined(__GNUC__)
#define CLI_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define CLI_PRINTF(at)
#endif

#define CLI_COUNT(array) (sizeof(array) / sizeof(array)[0])

/* Exit statuses. */
enum { CLI_OK = 0, CLI_FAILED = 1, CLI_USAGE = 2 };

/* ---- Commands (commands.c) and their arguments (options.c) ---- */

enum { CLI_OPTIONS_MAX = 6 };

typedef struct cli_option {
    const char *name;  /* "--at" */
    const char *value; /* "TIME", or NULL for a switch */
    const char *help;
} cli_option;

typedef enum cli_operands {
    CLI_TAKES_NOTHING,
    CLI_TAKES_SPEC, /* exactly one */
    CLI_TAKES_PATH, /* at most one */
    CLI_TAKES_IDS,  /* any number, which may start with a hyphen */
    CLI_TAKES_RAW   /* the command reads its own options */
} cli_operands;

typedef struct cli_arguments cli_arguments;

typedef struct cli_command {
    const char *name;
    const char *usage;
    const char *summary;
    const char *details;
    const char *examples;
    cli_operands operands;
    cli_option options[CLI_OPTIONS_MAX + 1];
    int (*run)(const cli_arguments *arguments);
} cli_command;

struct cli_arguments {
    const cli_command *command;
    const char *values[CLI_OPTIONS_MAX];
    char **operands;
    size_t count;
};

/* The value given for `option`, "" for a switch, or NULL if it is absent. */
const char *cli_value(const cli_arguments *arguments, const char *option);
/* Returns an exit status, having reported any failure. The caller frees the scheme. */
int cli_open_scheme(const char *spec, sortid_scheme **out);
/* Runs `work` with the scheme of `spec`, or with NULL for a NULL spec. */
int cli_with_scheme(const char *spec, int (*work)(const sortid_scheme *, const cli_arguments *),
                    const cli_arguments *arguments);

int cli_run_annotate(const cli_arguments *arguments);
int cli_run_convert(const cli_arguments *arguments);
int cli_run_gen(const cli_arguments *arguments);
int cli_run_inspect(const cli_arguments *arguments);
int cli_run_ksuid(const cli_arguments *arguments);
int cli_run_plan(const cli_arguments *arguments);
int cli_run_range(const cli_arguments *arguments);
int cli_run_schemes(const cli_arguments *arguments);
int cli_run_sql(const cli_arguments *arguments);
int cli_run_state(const cli_arguments *arguments);

/* The heart of gen: one id a line. Returns the exit status. */
int cli_print_new_ids(const sortid_scheme *scheme, sortid_time at, uint64_t count);

/* ---- Standard output (output.c): buffered; a failed write is reported on the way out ---- */

void cli_write(const void *bytes, size_t len);
void cli_print(const char *text);
void cli_printf(const char *format, ...) CLI_PRINTF(1);
void cli_flush(void);
/* False once a write has failed or the reader has gone: time to stop. */
bool cli_output_open(void);

/* ---- A user's text, made safe to print (messages.c) ---- */

enum { CLI_ESCAPED_MAX = 4096 };

typedef struct cli_escaped {
    char text[4 * CLI_ESCAPED_MAX + 1];
} cli_escaped;

/* The first CLI_ESCAPED_MAX bytes, with control characters and stray bytes as \xNN. */
cli_escaped cli_escape(const char *text, size_t len);
cli_escaped cli_escape_string(const char *text);

/* ---- Messages (messages.c): one line on standard error, with control characters escaped ---- */

void cli_warn(const char *format, ...) CLI_PRINTF(1);
/* These return the exit status that fits. */
int cli_fail(const char *format, ...) CLI_PRINTF(1);
int cli_misuse(const char *format, ...) CLI_PRINTF(1);
int cli_report(const sortid_error *why);

#endif
