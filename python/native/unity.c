/* The shim as one unit, so that its hot calls are inlined across files. */
#include "shim.h"

#include "arguments.c"
#include "imports.c"
#include "errors.c"
#include "objects.c"
#include "times.c"
#include "uuids.c"
#include "values.c"
#include "lease.c"

#include "generate.c"
#include "id.c"
#include "reading.c"
#include "columns.c"
#include "arrow.c"
#include "arrow_times.c"
#include "arrays.c"
#include "scheme.c"

#include "results.c"
#include "module.c"
