/* state=none: a record in memory, which children forked after it was made share. */
#pragma once

#include "file.h"

/* Makes `record` the space's memory, and gives that. NULL without memory. */
INTERNAL state_file *memory_start(const sortid_scheme *scheme, space *here, state_record *record);
INTERNAL sortid_status memory_join(sortid_scheme *scheme, sortid_error *why);
/* A copy of a scheme makes ids only from the memory that the original had. */
INTERNAL sortid_status memory_rejoin(sortid_scheme *scheme, const char *origin, size_t len,
                                     sortid_error *why);
/* Memory has no header to say what it serves, so its first user decides. */
INTERNAL sortid_status memory_claim(const sortid_scheme *scheme, state_record *record,
                                    sortid_error *why);
