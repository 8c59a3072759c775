/* Every format. docs/contributing.md says how to add one. */
#pragma once

#include "scheme.h"

/* NULL if there is no such row. */
INTERNAL const format *format_named(const char *name);
