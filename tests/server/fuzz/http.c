#undef NDEBUG
#include <assert.h>
#include <stdint.h>

#include "net/http_parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    const char *input = (const char *)data;
    http_request request, again;
    size_t size = http_parse(input, len, &request);
    assert(size <= len);
    if (!size) {
        assert(len < HTTP_HEAD_MAX + HTTP_BODY_MAX); /* or a client could fill the memory */
        assert(!request.awaits_continue || !request.http_1_0);
    } else if (request.refusal) {
        assert(request.reason && !request.keep_alive);
    } else {
        /* However the bytes arrive, the request ends at the same place. */
        assert(http_parse(input, size - 1, &again) == 0);
        assert(http_parse(input, size / 2, &again) == 0);
        assert(http_parse(input, size, &again) == size && !again.refusal);
        assert(size <= HTTP_HEAD_MAX + HTTP_BODY_MAX);
        char bytes[HTTP_HEAD_MAX];
        span plain;
        if (http_unescape(request.query, true, bytes, &plain))
            assert(plain.len <= request.query.len);
    }
    return 0;
}
