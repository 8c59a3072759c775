#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sortid.h"

typedef struct options {
    const char *listen;
    const char *thrift;
    const char *state;
    const char *lease;
    const char *lease_schema;
    const char *token_file;
    bool allow_unauthenticated;
    int64_t lease_ms;
    int64_t idle_ms;
    int64_t wait_ms;
    int64_t max_connections;
    char **schemes; /* NAME=SPEC */
    size_t scheme_count;
} options;

/* Exits after --help and --version. No error repeats an argument that could hold a password. */
bool options_parse(options *self, int argc, char **argv, sortid_error *why);
