/* The addon's copy of the core. Sharing its translation unit lets the compiler drop what a single
 * live id does not need. */
#define SORTID_EXPRESS
#include "../../csrc/sortid.c"

#include "core.h"

#ifdef __GNUC__
#define INLINE_CALLEES __attribute__((flatten))
#else
#define INLINE_CALLEES
#endif

INLINE_CALLEES sortid_status try_live_text(const sortid_scheme *scheme, char *out,
                                           sortid_error *why) {
    size_t made;
    return sortid_try_generate(scheme, SORTID_NOW, SORTID_OUTPUT_TEXT, out, 1, &made, why);
}

INLINE_CALLEES sortid_status try_live_word(const sortid_scheme *scheme, uint64_t *out,
                                           sortid_error *why) {
    size_t made;
    return sortid_try_generate(scheme, SORTID_NOW, SORTID_OUTPUT_WORDS, out, 1, &made, why);
}
