#include "net/http_parser.h"

#include <strings.h>

#include "net/http_body.h"
#include "net/http_syntax.h"

typedef struct headers {
    bool has_host, has_length, says_close, says_keep_alive, expects_continue;
    bool has_codings, ends_chunked, has_other_coding;
    size_t body_len;
} headers;

static bool is_word(span text, const char *word) {
    return text.len == strlen(word) && !strncasecmp(text.data, word, text.len);
}

/* Takes the next member of a list with commas, which may have empty ones. */
static bool next_member(span *list, span *member) {
    while (list->len)
        if ((*member = trim(span_split(list, ','))).len)
            return true;
    return false;
}

static bool is_host(span text) {
    for (size_t i = 0; i < text.len; i++) {
        unsigned char letter = (unsigned char)text.data[i];
        if (!isalnum(letter) && letter != '.' && letter != ':' &&
            !(letter && strchr("-_[]%~!$&'()*+,;=", letter)))
            return false;
    }
    return true;
}

/* What follows the host in a whole URL, as clients send it to a proxy. */
static span without_origin(span target) {
    span rest = target, scheme = span_split(&rest, ':');
    if ((!is_word(scheme, "http") && !is_word(scheme, "https")) || !span_skip(&rest, "//"))
        return target;
    while (rest.len && rest.data[0] != '/' && rest.data[0] != '?')
        rest = (span){rest.data + 1, rest.len - 1};
    return rest;
}

/* False if the line's end has not arrived. */
static bool next_line(span *rest, span *line) {
    size_t before = rest->len;
    *line = span_split(rest, '\n');
    if (line->len == before)
        return false;
    if (line->len && line->data[line->len - 1] == '\r')
        line->len--;
    return true;
}

static bool read_request_line(span line, http_request *out) {
    bool is_text = !has_control(line);
    out->method = span_split(&line, ' ');
    span target = span_split(&line, ' ');
    if (!is_text || !is_token(out->method) || !target.len || !span_skip(&line, "HTTP/"))
        return refuse(out, 400, "the request line is malformed");
    if (line.len != 3 || line.data[0] != '1' || line.data[1] != '.' ||
        !isdigit((unsigned char)line.data[2]))
        return refuse(out, 505, "only HTTP/1.1 and HTTP/1.0 are spoken here");
    out->http_1_0 = line.data[2] == '0'; /* A later 1.x is read as 1.1. */

    if (target.data[0] != '/')
        target = without_origin(target);
    out->path = span_split(&target, '?');
    out->query = target;
    return true;
}

static bool read_length(span value, headers *seen, http_request *out) {
    if (seen->has_length || !value.len)
        return refuse(out, 400, "Content-Length is repeated or empty");
    seen->has_length = true;
    for (size_t i = 0; i < value.len; i++) {
        if (!isdigit((unsigned char)value.data[i]))
            return refuse(out, 400, "Content-Length is not a number");
        if (seen->body_len <= HTTP_BODY_MAX)
            seen->body_len = seen->body_len * 10 + (size_t)(value.data[i] - '0');
    }
    return true;
}

static bool read_codings(span value, headers *seen, http_request *out) {
    seen->has_codings = true;
    for (span coding; next_member(&value, &coding);) {
        if (seen->ends_chunked)
            return refuse(out, 400, "chunked must be the last transfer coding");
        seen->ends_chunked = is_word(coding, "chunked");
        seen->has_other_coding = seen->has_other_coding || !seen->ends_chunked;
    }
    return true;
}

static bool read_expectations(span value, headers *seen, http_request *out) {
    for (span expectation; next_member(&value, &expectation);) {
        if (!is_word(expectation, "100-continue"))
            return refuse(out, 417, "Expect may only be 100-continue");
        seen->expects_continue = true;
    }
    return true;
}

static bool read_header(span line, headers *seen, http_request *out) {
    span name, value;
    if (!split_field(line, &name, &value))
        return refuse(out, 400, "a header is malformed");
    if (is_word(name, "host")) {
        if (seen->has_host || !is_host(value))
            return refuse(out, 400, "Host is repeated or malformed");
        seen->has_host = true;
    } else if (is_word(name, "authorization")) {
        if (out->authorization.data)
            return refuse(out, 400, "Authorization is repeated");
        out->authorization = value;
    } else if (is_word(name, "content-length")) {
        return read_length(value, seen, out);
    } else if (is_word(name, "transfer-encoding")) {
        return read_codings(value, seen, out);
    } else if (is_word(name, "expect") && !out->http_1_0) {
        return read_expectations(value, seen, out);
    } else if (is_word(name, "connection")) {
        for (span option; next_member(&value, &option);) {
            seen->says_close = seen->says_close || is_word(option, "close");
            seen->says_keep_alive = seen->says_keep_alive || is_word(option, "keep-alive");
        }
    }
    return true;
}

/* True once the empty line is read; false with no refusal if it has not arrived. */
static bool read_head(span *rest, headers *seen, http_request *out) {
    span line;
    while (span_skip(rest, "\r\n") || span_skip(rest, "\n")) {
    }
    /* TLS and Thrift start with such bytes, and may never send a line's end. */
    if (rest->len && rest->data[0] != '\r' && !is_token((span){rest->data, 1}))
        return refuse(out, 400, "this port speaks plain HTTP");
    if (!next_line(rest, &line) || !read_request_line(line, out))
        return false;
    while (next_line(rest, &line)) {
        if (!line.len)
            return seen->has_host || out->http_1_0 || refuse(out, 400, "Host is missing");
        if (!read_header(line, seen, out))
            return false;
    }
    return false;
}

static bool read_body(span *rest, const headers *seen, http_request *out) {
    if (!seen->has_codings)
        return !seen->body_len || http_read_sized_body(rest, seen->body_len, out);
    /* Where a proxy could see the body end elsewhere, none of it is believed. */
    if (seen->has_length || out->http_1_0 || !seen->ends_chunked)
        return refuse(out, 400,
                      "Transfer-Encoding must end in chunked, on HTTP/1.1, without Content-Length");
    if (seen->has_other_coding)
        return refuse(out, 501, "the only transfer coding known here is chunked");
    return http_read_chunked_body(rest, out);
}

size_t http_parse(const char *input, size_t len, http_request *out) {
    *out = (http_request){0};
    headers seen = {0};
    span rest = {input, len < HTTP_HEAD_MAX ? len : HTTP_HEAD_MAX};
    if (!read_head(&rest, &seen, out)) {
        if (!out->refusal && len >= HTTP_HEAD_MAX)
            refuse(out, out->path.data ? 431 : 414,
                   "the request line and headers may take up to 8192 bytes");
        return out->refusal ? len : 0;
    }
    rest.len = len - (size_t)(rest.data - input);
    bool is_whole = read_body(&rest, &seen, out);
    out->awaits_continue = seen.expects_continue && !out->refusal;
    if (!is_whole)
        return out->refusal ? len : 0;
    out->keep_alive = !seen.says_close && (!out->http_1_0 || seen.says_keep_alive);
    return (size_t)(rest.data - input);
}

bool http_unescape(span text, bool is_query, char *out, span *result) {
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++) {
        char letter = text.data[i];
        if (letter == '%') {
            int high = i + 2 < text.len ? hex_digit(text.data[i + 1]) : -1;
            int low = high >= 0 ? hex_digit(text.data[i + 2]) : -1;
            if (low < 0)
                return false;
            letter = (char)(high * 16 + low);
            i += 2;
        } else if (letter == '+' && is_query) {
            letter = ' ';
        }
        out[len++] = letter;
    }
    *result = (span){out, len};
    return true;
}
