#include "command.h"

void cli_print_help(const cli_command *command) {
    const int help_column = 20;
    cli_printf("Usage: sortid %s%s%s\n\n%s.\n\n%s", command->name, *command->usage ? " " : "",
               command->usage, command->summary, command->details);
    if (command->options[0].name)
        cli_print("\nOptions:\n");
    for (const cli_option *option = command->options; option->name; option++)
        cli_printf("  %s %-*s%s\n", option->name, help_column - (int)strlen(option->name),
                   option->value ? option->value : "", option->help);
    cli_printf("\nExamples:\n%s", command->examples);
}

void cli_print_overview(void) {
    cli_print("Usage: sortid COMMAND [ARGUMENT...]\n"
              "       sortid SPEC [-n N]         short for: sortid gen SPEC\n"
              "\n"
              "Makes, identifies and converts unique ids.\n"
              "\n"
              "Commands:\n");
    for (size_t i = 0; cli_command_at(i); i++)
        cli_printf("  %-10s%s\n", cli_command_at(i)->name, cli_command_at(i)->summary);
    cli_print("\n"
              "A SPEC is a scheme and its settings in one argument: 'typeid prefix=user'.\n"
              "The status is 0 on success, 1 for a bad id or a failure, 2 for wrong usage.\n"
              "See sortid COMMAND --help for more, and sortid --version for the version.\n"
              "\n"
              "Examples:\n"
              "  sortid uuid7\n"
              "  sortid inspect 01ARZ3NDEKTSV4RRFFQ69G5FAV\n"
              "  sortid annotate app.log\n"
              "  sortid range ulid --from '2h ago' --to now --sql id\n");
}
