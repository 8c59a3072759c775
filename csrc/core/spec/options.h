/* What each option of a spec means. An option's reader gives NULL, or what was expected. */
#pragma once

#include "../format/scheme.h"
#include "tokens.h"

#define NAMESPACE_COUNT 5

INTERNAL const char *const order_names[ORDER_NONE + 1];
/* In the order of the digit that tells their UUIDs apart; 3 is not assigned. */
INTERNAL const char *const namespace_names[NAMESPACE_COUNT];
INTERNAL u192 option_standard_namespace(size_t index);
INTERNAL bool option_read_within(const char *value, uint64_t lowest, uint64_t highest,
                                 uint64_t *out);
/* 0 if no option has this name. */
INTERNAL uint32_t option_flag_of(const char *name);
INTERNAL size_t options_list(const sortid_scheme *scheme, const char *names[SORTID_OPTIONS_MAX]);
INTERNAL sortid_status option_apply(sortid_scheme *scheme, const pair *option, sortid_error *why);
INTERNAL sortid_status options_apply(sortid_scheme *scheme, const pair_list *options,
                                     sortid_error *why);
