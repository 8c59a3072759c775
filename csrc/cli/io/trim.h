/* What comes along with a pasted time or name. The core trims ids itself. */
#pragma once

#include "ascii.h"

/* Trims white space, also the no-break and zero-width kinds. */
cli_text cli_trim_spaces(cli_text text);
/* Trims that, quotes, a trailing comma, brackets and wrappers such as ISODate(...). */
cli_text cli_trim_pasted(cli_text text);
