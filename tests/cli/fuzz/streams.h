/* Runs the command with its standard streams in memory. Link with --wrap for read, write and poll.
 */
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../../csrc/cli/cli.h"

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition);              \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

typedef struct outcome {
    int status;
    size_t messages;
    size_t len;
    uint8_t bytes[1 << 20];
} outcome;

static struct {
    const uint8_t *input;
    size_t left;
    size_t piece;
    bool stalls;     /* whether each wait for input runs out */
    outcome *result; /* NULL while the command is not running */
} streams;

ssize_t __real_read(int fd, void *bytes, size_t cap);
ssize_t __real_write(int fd, const void *bytes, size_t len);
int __real_poll(struct pollfd *wanted, nfds_t count, int wait_ms);

int __wrap_poll(struct pollfd *wanted, nfds_t count, int wait_ms) {
    return streams.result ? !streams.stalls : __real_poll(wanted, count, wait_ms);
}

ssize_t __wrap_read(int fd, void *bytes, size_t cap) {
    if (!streams.result || fd != STDIN_FILENO)
        return __real_read(fd, bytes, cap);
    size_t len = streams.left < streams.piece ? streams.left : streams.piece;
    len = len < cap ? len : cap;
    memcpy(bytes, streams.input, len);
    streams.input += len;
    streams.left -= len;
    return (ssize_t)len;
}

ssize_t __wrap_write(int fd, const void *bytes, size_t len) {
    outcome *result = streams.result;
    if (!result || fd > STDERR_FILENO)
        return __real_write(fd, bytes, len);
    if (fd == STDERR_FILENO) {
        result->messages++;
    } else {
        REQUIRE(len <= sizeof result->bytes - result->len);
        memcpy(result->bytes + result->len, bytes, len);
        result->len += len;
    }
    return (ssize_t)len;
}

/* Each read gets at most `piece` bytes of the input. */
static void run_command(char **argv, const uint8_t *input, size_t len, size_t piece,
                        outcome *result) {
    int argc = 0;
    while (argv[argc])
        argc++;
    result->len = result->messages = 0;
    streams.input = input;
    streams.left = len;
    streams.piece = piece;
    streams.result = result;
    result->status = sortid_cli_main(argc, argv);
    streams.result = NULL;
    REQUIRE(result->status == 0 || result->messages > 0);
}
