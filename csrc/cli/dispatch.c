/* From the command line to a subcommand. */
#include "cli.h"
#include "commands/command.h"
#include "io/system.h"

static const cli_command *find_command(const char *name) {
    const cli_command *command;
    for (size_t i = 0; (command = cli_command_at(i)); i++)
        if (strcmp(command->name, name) == 0)
            break;
    return command;
}

static bool is_started_as_ksuid(const char *path) {
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return strcmp(name, "ksuid") == 0 || cli_is_word(cli_text_of(name), "ksuid.exe");
}

static int refuse_command(const char *word) {
    cli_guess guess = {word, strcspn(word, " \t"), NULL, 0};
    for (size_t i = 0; cli_command_at(i); i++)
        cli_guess_offer(&guess, cli_command_at(i)->name);
    cli_guess_offer_schemes(&guess);
    cli_guess_offer(&guess, "--help");
    cli_guess_offer(&guess, "--version");
    sortid_match matches[SORTID_MATCHES_MAX];
    if (guess.best)
        return cli_misuse("\"%.*s\" is not a command or a scheme; did you mean %s?", (int)guess.len,
                          word, guess.best);
    if (sortid_identify(word, strlen(word), SORTID_NOW, matches) && matches[0].plausible)
        return cli_misuse("that is not a command or a scheme; did you mean: sortid inspect %s",
                          word);
    return cli_misuse("\"%s\" is not a command or a scheme; see: sortid --help", word);
}

static int show_help(const char *topic) {
    if (!topic)
        cli_print_overview();
    else if (find_command(topic))
        cli_print_help(find_command(topic));
    else if (cli_is_scheme(topic, strlen(topic)))
        cli_print_help(find_command("gen"));
    else
        return refuse_command(topic);
    return CLI_OK;
}

/* ksuid is a command and a scheme; only gen knows --at. */
static bool is_ksuid_at_a_time(char **words, size_t count) {
    for (size_t i = 2; i < count && strcmp(words[1], "ksuid") == 0; i++)
        if (strcmp(words[i], "--at") == 0 || strncmp(words[i], "--at=", 5) == 0)
            return true;
    return false;
}

static int dispatch(char **words, size_t count) {
    if (count > 0 && is_started_as_ksuid(words[0]))
        return cli_run_ksuid(&(cli_arguments){.operands = words + 1, .count = count - 1});
    if (count < 2)
        return cli_misuse("a command is needed, as in: sortid gen ulid, sortid inspect ID; "
                          "see: sortid --help");
    const char *first = words[1];
    if (cli_is_help(first) || strcmp(first, "help") == 0)
        return show_help(count > 2 ? words[2] : NULL);
    if (strcmp(first, "--version") == 0) {
        cli_printf("sortid %s\n", sortid_version());
        return CLI_OK;
    }
    if (find_command(first) && !is_ksuid_at_a_time(words, count))
        return cli_run(find_command(first), words + 2, count - 2);
    const char *name = first + strspn(first, " \t");
    if (cli_is_scheme(name, strcspn(name, " \t")))
        return cli_run(find_command("gen"), words + 1, count - 1);
    return refuse_command(first);
}

int sortid_cli_main(int argc, char **argv) {
    cli_system_enter();
    cli_output_start();
    int status = cli_output_finish(dispatch(argv, argc > 0 ? (size_t)argc : 0));
    cli_system_leave();
    return status;
}
