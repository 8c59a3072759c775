/* Splitting a spec, or the fields for sortid_build, into key=value pairs. */
#pragma once

#include "../base/base.h"

#define PAIRS_MAX 32

typedef struct pair {
    const char *key, *value;
    size_t position; /* of the key in the text */
} pair;

typedef struct pair_list {
    pair pairs[PAIRS_MAX];
    size_t count;
    const char *name; /* a spec's first word */
    size_t name_position;
    char storage[SORTID_SPEC_MAX + 2];
} pair_list;

INTERNAL const char *pairs_value(const pair_list *list, const char *key);
INTERNAL sortid_status pairs_check_text(const char *text, size_t len, sortid_error *why);
INTERNAL sortid_status pairs_split(const char *text, size_t len, bool named, pair_list *list,
                                   sortid_error *why);
INTERNAL bool pairs_is_repeat(const pair_list *list, const pair *entry);
