/* The command's only calls to the operating system. */
#pragma once

#include <stdbool.h>

#include "sortid.h"

enum { CLI_STDIN = 0, CLI_STDOUT = 1, CLI_STDERR = 2 };

/* Sets signals and streams as a command needs them, whatever program embeds it, and back. */
void cli_system_enter(void);
void cli_system_leave(void);

/* These return 0 or an errno value, and wait on a descriptor that does not block. */
int cli_system_open(const char *path, int *fd);
int cli_system_read(int fd, void *bytes, size_t cap, size_t *len);
int cli_system_write(int fd, const void *bytes, size_t len);
void cli_system_close(int fd);

/* Waits up to `wait_ms` until a read would not block. True where the system cannot tell. */
bool cli_system_has_input(int fd, int wait_ms);
bool cli_system_is_terminal(int fd);
/* Whether `fd` is a terminal that understands escape sequences. */
bool cli_system_takes_escapes(int fd);
/* 0 unless `fd` is a regular file. */
uint64_t cli_system_file_size(int fd);
/* Whether standard output goes to the regular file that `fd` reads. */
bool cli_system_is_output(int fd);

sortid_time cli_system_now(void);

typedef struct cli_zone {
    int32_t offset; /* seconds east of UTC */
    char name[64];
} cli_zone;

/* The local zone at an instant; UTC where the system cannot tell. */
cli_zone cli_system_zone(int64_t unix_seconds);
