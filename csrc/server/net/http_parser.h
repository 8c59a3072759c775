/* Reads HTTP/1.0 and 1.1 requests. It keeps no state: an incomplete one is read again later. */
#pragma once

#include "net/span.h"

enum { HTTP_HEAD_MAX = 8192, HTTP_BODY_MAX = 8192 };

typedef struct http_request {
    span method, path, query, authorization;
    bool http_1_0, keep_alive;
    bool awaits_continue; /* its head is whole, and asks for 100 Continue */
    /* If the request is malformed or too large: the status and the reason. Otherwise 0. */
    int refusal;
    const char *reason;
} http_request;

/* Returns the size of the request at the start of `input`, or 0 if more must be read. A refused
 * request takes all of the input. */
size_t http_parse(const char *input, size_t len, http_request *out);
/* Decodes %XX, and in a query + too, into `out`, which has room for text.len bytes. */
bool http_unescape(span text, bool is_query, char *out, span *result);
