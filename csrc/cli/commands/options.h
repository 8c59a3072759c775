/* Reading the command line. */
#ifndef SORTID_CLI_OPTIONS_H
#define SORTID_CLI_OPTIONS_H

#include "command.h"

/* Reads `words` and runs the command, or shows its help. Returns the exit status. */
int cli_run(const cli_command *command, char **words, size_t count);

/* Reads a whole number such as 1000000, 1_000_000 or 1e6. Returns an exit status, having reported
 * any failure; `*out` stays as it is if the option is absent. */
int cli_count_option(const cli_arguments *arguments, const char *option, uint64_t least,
                     uint64_t *out);

/* The name that `word` is most likely a slip for: start with {word, len} and offer each name. */
typedef struct cli_guess {
    const char *word;
    size_t len;
    const char *best;
    size_t distance;
} cli_guess;

void cli_guess_offer(cli_guess *guess, const char *name);
void cli_guess_offer_schemes(cli_guess *guess);

bool cli_is_help(const char *word);
bool cli_is_scheme(const char *name, size_t len);

/* Each command in turn, then NULL. */
const cli_command *cli_command_at(size_t index);
void cli_print_help(const cli_command *command);
void cli_print_overview(void);

#endif
