/* One live id, with the core compiled for just that case. */
#pragma once

#include "sortid.h"

#ifdef __cplusplus
extern "C" {
#endif

sortid_status try_live_text(const sortid_scheme *scheme, char *out, sortid_error *why);
sortid_status try_live_word(const sortid_scheme *scheme, uint64_t *out, sortid_error *why);

#ifdef __cplusplus
}
#endif
