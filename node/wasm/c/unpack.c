/* A small module that unpacks core.wasm in pages, with the LZMA SDK's decoder. As LZMA in base 64
 * the core gzips a quarter smaller than in hex, and browsers have no decompressor that answers at
 * once. In JavaScript this would take over 100 ms at each import. */
#include <lzma/LzmaDec.c> // NOLINT(bugprone-suspicious-include): Debian ships only its source

/* As scripts/build-wasm writes the stream. */
enum { CONTEXT_BITS = 3, DICTIONARY = 1 << 20 };

__attribute__((export_name("unpack"))) void unpack(const Byte *in, SizeT in_size, Byte *out,
                                                   SizeT size) {
    static CLzmaProb odds[LZMA_BASE_SIZE + (LZMA_LIT_SIZE << CONTEXT_BITS)];
    CLzmaDec decoder = {.prop = {.lc = CONTEXT_BITS, .dicSize = DICTIONARY},
                        .probs = odds,
                        .dic = out,
                        .dicBufSize = size};
    LzmaDec_Init(&decoder);
    LzmaDec_InitRc(&decoder, in);
    LzmaDec_InitStateReal(&decoder);
    decoder.buf = in + RC_INIT_SIZE;
    /* The stream is our own and whole, so it needs none of the checks for one that comes in parts.
     */
    (void)LzmaDec_DecodeReal(&decoder, size, in + in_size);
}
