/* From a spec to a scheme. */
#pragma once

#include "../format/scheme.h"
#include "tokens.h"

INTERNAL sortid_status spec_find_format(const pair_list *options, const format **out,
                                        sortid_error *why);
INTERNAL_COLD sortid_status spec_refuse_missing_fields(const sortid_scheme *scheme,
                                                       sortid_error *why);
INTERNAL_COLD sortid_status spec_refuse_relative_folder(const char *path, sortid_error *why);
/* Fills in a zeroed scheme, except for how it makes ids. The caller frees it, also on failure. */
INTERNAL sortid_status spec_read(const char *spec, size_t len, sortid_scheme *scheme,
                                 sortid_error *why);
