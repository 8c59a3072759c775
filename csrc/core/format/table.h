/* Every format. Adding one takes a row here, vectors, and a line in docs/schemes.md. */
#pragma once

#include "scheme.h"

/* NULL if there is no such row. */
INTERNAL const format *format_named(const char *name);
