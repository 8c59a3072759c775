/* What a subcommand is, and what it works with. */
#pragma once

#include "../../report/inspection.h"
#include "../io/output.h"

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

/* These return the exit status, having reported any failure. */
typedef int cli_work(const cli_arguments *arguments);
typedef int cli_scheme_work(const sortid_scheme *scheme, const cli_arguments *arguments);

typedef struct cli_command {
    const char *name;
    const char *usage;
    const char *summary;
    const char *details;
    const char *examples;
    cli_operands operands;
    cli_option options[CLI_OPTIONS_MAX + 1];
    cli_work *run;
    cli_scheme_work *run_on_scheme; /* in its place: gets the SPEC, or --scheme, or NULL */
} cli_command;

struct cli_arguments {
    const cli_command *command;
    const char *values[CLI_OPTIONS_MAX];
    char **operands;
    size_t count;
};

/* ---- The commands: a file each, and a row in table.c ---- */

cli_work cli_run_convert, cli_run_ksuid, cli_run_schemes, cli_run_state;
cli_scheme_work cli_run_annotate, cli_run_gen, cli_run_inspect, cli_run_plan, cli_run_range,
    cli_run_sql;

/* Each command in turn, then NULL. */
const cli_command *cli_command_at(size_t index);
/* The heart of gen: one id a line. Returns the exit status. */
int cli_print_new_ids(const sortid_scheme *scheme, sortid_time at, uint64_t count);
/* The heart of inspect: the last find, with its likeliest reading in full. */
void cli_print_block(const report_inspection *ids);

/* ---- options.c ---- */

/* Reads `words` and runs the command, or shows its help. Returns the exit status. */
int cli_run(const cli_command *command, char **words, size_t count);
bool cli_is_help(const char *word);
/* The value given for `option`, "" for a switch, or NULL if it is absent. */
const char *cli_value(const cli_arguments *arguments, const char *option);
/* These return an exit status, having reported any failure, and leave `*out` alone if the option
 * is absent. A count is a whole number such as 1000000, 1_000_000 or 1e6. */
int cli_count_option(const cli_arguments *arguments, const char *option, uint64_t least,
                     uint64_t *out);
int cli_time_option(const cli_arguments *arguments, const char *option, sortid_time now,
                    sortid_time *out);

/* ---- open_scheme.c ---- */

bool cli_is_scheme(const char *name, size_t len);
/* Returns an exit status, having reported any failure. The caller frees the scheme. */
int cli_open_scheme(const char *spec, sortid_scheme **out);
/* Runs `work` with the scheme of `spec`, or with NULL for a NULL spec. */
int cli_with_scheme(const char *spec, cli_scheme_work *work, const cli_arguments *arguments);

/* ---- guess.c ---- */

/* The name that `word` is most likely a slip for: start with {word, len} and offer each name. */
typedef struct cli_guess {
    const char *word;
    size_t len;
    const char *best;
    size_t distance;
} cli_guess;

void cli_guess_offer(cli_guess *guess, const char *name);
void cli_guess_offer_schemes(cli_guess *guess);

/* ---- help.c ---- */

void cli_print_help(const cli_command *command);
void cli_print_overview(void);
