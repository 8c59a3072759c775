/* For the packages' shims, which compile the core with SORTID_EXPRESS defined. Not installed. */
#pragma once

#include "sortid.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes one live id as sortid_generate_text does, if that is quickly done. After false, which is
 * no error, sortid_try_generate makes the id. */
typedef bool (*sortid_express)(const sortid_scheme *scheme, char *out);

/* Never NULL: for some schemes, such as those for tests, the function always gives false. */
sortid_express sortid_express_for(const sortid_scheme *scheme);

#ifdef __cplusplus
}
#endif
