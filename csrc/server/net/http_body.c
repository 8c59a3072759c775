#include "net/http_body.h"

#include "net/http_syntax.h"

#define NO_BODY "a body may only be {}: put count and name in the URL, as in ?count=10"
#define TOO_LARGE NO_BODY "; with its white space and chunk framing it may take 8192 bytes"
#define BAD_CHUNK "the chunked body is malformed"

/* `braces` counts how much of "{}" has been seen. */
static bool read_content(span *rest, size_t len, size_t *braces, http_request *out) {
    if (len > HTTP_BODY_MAX)
        return refuse(out, 413, TOO_LARGE);
    for (; len && rest->len; len--, rest->data++, rest->len--) {
        char letter = *rest->data;
        if (*braces < 2 && letter == "{}"[*braces])
            ++*braces;
        else if (letter != ' ' && letter != '\t' && letter != '\r' && letter != '\n')
            return refuse(out, 413, NO_BODY);
    }
    return !len;
}

static bool end_content(size_t braces, http_request *out) {
    return braces != 1 || refuse(out, 413, NO_BODY);
}

bool http_read_sized_body(span *rest, size_t len, http_request *out) {
    size_t braces = 0;
    return read_content(rest, len, &braces, out) && end_content(braces, out);
}

/* Unlike in the head, a bare LF is refused: a proxy could see the body end elsewhere. */
static bool next_chunk_line(span *rest, span *line, http_request *out) {
    size_t before = rest->len;
    *line = span_split(rest, '\n');
    if (line->len == before)
        return false;
    if (!line->len || line->data[--line->len] != '\r' || has_control(*line))
        return refuse(out, 400, BAD_CHUNK);
    return true;
}

static bool read_chunk_size(span *rest, size_t *size, http_request *out) {
    span line;
    if (!next_chunk_line(rest, &line, out))
        return false;
    size_t digits = 0;
    for (*size = 0; digits < line.len && hex_digit(line.data[digits]) >= 0; digits++)
        if (*size <= HTTP_BODY_MAX)
            *size = *size * 16 + (size_t)hex_digit(line.data[digits]);
    span extensions = trim((span){line.data + digits, line.len - digits});
    return (digits && (!extensions.len || *extensions.data == ';')) || refuse(out, 400, BAD_CHUNK);
}

static bool read_chunks(span *rest, http_request *out) {
    size_t size, braces = 0;
    span line, name, value;
    for (;;) {
        if (!read_chunk_size(rest, &size, out))
            return false;
        if (!size)
            break;
        if (!read_content(rest, size, &braces, out) || !next_chunk_line(rest, &line, out))
            return false;
        if (line.len)
            return refuse(out, 400, BAD_CHUNK);
    }
    while (next_chunk_line(rest, &line, out)) {
        if (!line.len)
            return end_content(braces, out);
        if (!split_field(line, &name, &value))
            return refuse(out, 400, "a trailer is malformed");
    }
    return false;
}

bool http_read_chunked_body(span *rest, http_request *out) {
    bool fills_limit = rest->len >= HTTP_BODY_MAX;
    if (fills_limit)
        rest->len = HTTP_BODY_MAX;
    if (read_chunks(rest, out))
        return true;
    if (fills_limit && !out->refusal)
        refuse(out, 413, TOO_LARGE);
    return false;
}
