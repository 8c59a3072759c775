/* No route takes a body, but many clients cannot POST without one. So a body may hold white space
 * and one empty JSON object; anything else would be a parameter that is silently ignored. */
#pragma once

#include "net/http_parser.h"

/* Each takes a body from the start of `rest`. False with no refusal if more must be read. */
bool http_read_sized_body(span *rest, size_t len, http_request *out);
bool http_read_chunked_body(span *rest, http_request *out);
