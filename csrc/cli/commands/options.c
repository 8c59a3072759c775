/* Reads the command line. */
#include <inttypes.h>
#include <stdlib.h>

#include "../io/times.h"
#include "command.h"

static int find_option(const cli_command *command, const char *name, size_t len) {
    for (int i = 0; command->options[i].name; i++)
        if (strlen(command->options[i].name) == len && !memcmp(command->options[i].name, name, len))
            return i;
    return -1;
}

const char *cli_value(const cli_arguments *arguments, const char *option) {
    int index = find_option(arguments->command, option, strlen(option));
    return index < 0 ? NULL : arguments->values[index];
}

bool cli_is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const char *guess_option(const cli_command *command, const char *word) {
    cli_guess guess = {word, strcspn(word, "="), NULL, 0};
    for (const cli_option *option = command->options; option->name; option++)
        cli_guess_offer(&guess, option->name);
    cli_guess_offer(&guess, "--help");
    return guess.best;
}

/* Push ids, negative numbers and some Nano IDs start with a hyphen. */
static bool is_hyphenated_id(const cli_command *command, const char *word) {
    const size_t push_id_length = 20;
    size_t len = strlen(word);
    if (command->operands != CLI_TAKES_IDS || strchr(word, '='))
        return false;
    return len >= push_id_length || cli_is_digit(word[1]) ||
           (len > 2 && word[1] != '-' && !guess_option(command, word));
}

static int refuse_option(const cli_command *command, const char *word) {
    const char *guess = guess_option(command, word);
    if (guess)
        return cli_misuse("%s has no option %s; did you mean %s?", command->name, word, guess);
    return cli_misuse("%s has no option %s; see: sortid %s --help", command->name, word,
                      command->name);
}

/* `attached` is the value in --at=VALUE or -nVALUE; `next` is used without one. */
static int set_option(cli_arguments *arguments, int index, const char *attached, const char *next) {
    const cli_option *option = &arguments->command->options[index];
    if (arguments->values[index])
        return cli_misuse("%s is given twice", option->name);
    if (!option->value && attached)
        return cli_misuse("%s takes no value", option->name);
    arguments->values[index] = !option->value ? "" : attached ? attached : next;
    if (!arguments->values[index])
        return cli_misuse("%s needs a value: %s %s", option->name, option->name, option->value);
    return CLI_OK;
}

static int check_operands(const cli_arguments *arguments) {
    const cli_command *command = arguments->command;
    size_t most = command->operands == CLI_TAKES_NOTHING ? 0 : 1;
    if (command->operands == CLI_TAKES_SPEC && arguments->count == 0)
        return cli_misuse("%s needs a spec, such as ulid; usage: sortid %s %s", command->name,
                          command->name, command->usage);
    if (command->operands == CLI_TAKES_IDS || arguments->count <= most)
        return CLI_OK;
    const char *extra = arguments->operands[most];
    if (strchr(extra, '='))
        return cli_misuse("unexpected \"%s\"; a spec is one argument, so put it in quotes, as in "
                          "'typeid prefix=user'",
                          extra);
    return cli_misuse("unexpected \"%s\"; usage: sortid %s %s", extra, command->name,
                      command->usage);
}

static int read_and_run(cli_arguments *arguments, char **words, size_t count) {
    const cli_command *command = arguments->command;
    bool options_ended = false;
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i];
        if (options_ended || word[0] != '-' || !word[1]) {
            arguments->operands[arguments->count++] = words[i];
            continue;
        }
        if (strcmp(word, "--") == 0) {
            options_ended = true;
            continue;
        }
        if (cli_is_help(word)) {
            cli_print_help(command);
            return CLI_OK;
        }
        size_t len = word[1] != '-' && cli_is_digit(word[2]) ? 2 : strcspn(word, "=");
        int index = find_option(command, word, len);
        if (index < 0) {
            if (!is_hyphenated_id(command, word))
                return refuse_option(command, word);
            arguments->operands[arguments->count++] = words[i];
            continue;
        }
        const char *attached = word[len] ? word + len + (word[len] == '=') : NULL;
        int status = set_option(arguments, index, attached, i + 1 < count ? words[i + 1] : NULL);
        if (status != CLI_OK)
            return status;
        i += command->options[index].value && !attached;
    }
    int status = check_operands(arguments);
    if (status != CLI_OK)
        return status;
    if (command->run)
        return command->run(arguments);
    const char *spec = command->operands == CLI_TAKES_SPEC ? arguments->operands[0]
                                                           : cli_value(arguments, "--scheme");
    return cli_with_scheme(spec, command->run_on_scheme, arguments);
}

int cli_run(const cli_command *command, char **words, size_t count) {
    if (command->operands == CLI_TAKES_RAW && !(count && strcmp(words[0], "--help") == 0))
        return command->run(&(cli_arguments){command, {NULL}, words, count});
    char **operands = calloc(count + 1, sizeof *operands);
    if (!operands)
        return cli_fail("out of memory");
    int status = read_and_run(&(cli_arguments){command, {NULL}, operands, 0}, words, count);
    free(operands);
    return status;
}

static bool append_digit(uint64_t *value, unsigned digit) {
    if (*value > (UINT64_MAX - digit) / 10)
        return false;
    *value = *value * 10 + digit;
    return true;
}

static bool read_count(const char *text, uint64_t *out) {
    *out = 0;
    if (!cli_is_digit(*text))
        return false;
    for (; cli_is_digit(*text) || (*text == '_' && cli_is_digit(text[1])); text++)
        if (*text != '_' && !append_digit(out, (unsigned)(*text - '0')))
            return false;
    if (cli_lower(*text) != 'e')
        return !*text;
    size_t digits = cli_count_digits(cli_text_of(++text));
    if (digits == 0 || digits > 2 || text[digits])
        return false;
    for (long zeros = strtol(text, NULL, 10); zeros > 0; zeros--)
        if (!append_digit(out, 0))
            return false;
    return true;
}

int cli_count_option(const cli_arguments *arguments, const char *option, uint64_t least,
                     uint64_t *out) {
    const char *text = cli_value(arguments, option);
    if (!text || (read_count(text, out) && *out >= least))
        return CLI_OK;
    return cli_misuse("%s takes a whole number from %" PRIu64 " to 2^64-1, such as 1000 or 1e6, "
                      "not \"%s\"",
                      option, least, text);
}

int cli_time_option(const cli_arguments *arguments, const char *option, sortid_time now,
                    sortid_time *out) {
    const char *text = cli_value(arguments, option);
    sortid_error why;
    if (!text || cli_parse_time(cli_text_of(text), now, out, &why))
        return CLI_OK;
    return cli_misuse("%s %s: %s", option, cli_excerpt(cli_text_of(text)).text, why.message);
}
