/* A scheme's canonical spec: its name, then each option that differs from the default. */
#pragma once

#include "../base/builder.h"
#include "../format/scheme.h"

INTERNAL void spec_append_option(builder *out, const char *key, const char *value);
/* With `worker`, the spec for that worker's state file: leases filled in, the folder left out. */
INTERNAL void spec_write(const sortid_scheme *scheme, const uint64_t *worker, builder *out);
