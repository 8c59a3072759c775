/* The command line of Segment's ksuid, read as Go's flag package reads it. */
#pragma once

#include "command.h"

typedef struct cli_go_flags {
    int64_t count;
    const char *format;
    const char *template;
    bool verbose;
    char **ids;
    size_t id_count;
} cli_go_flags;

/* False if the command is to end here, with `*status`. */
bool cli_go_read_flags(const cli_arguments *arguments, cli_go_flags *flags, int *status);
/* Lists the flags on standard error. */
void cli_go_list_flags(void);
/* Writes `text` as Go's %q does. */
void cli_go_quote(const char *text, void (*put)(const void *bytes, size_t len));
