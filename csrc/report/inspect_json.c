#include "inspect_json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { JSON_SAFE_BITS = 53 };

/* Counts on past the end of `out`, so that the caller learns the size. */
typedef struct json_writer {
    char *out;
    size_t cap;
    size_t len;
} json_writer;

static void json_put_bytes(json_writer *writer, const char *text, size_t len) {
    if (writer->len + len < writer->cap) {
        memcpy(writer->out + writer->len, text, len);
        writer->out[writer->len + len] = '\0';
    }
    writer->len += len;
}

static void json_put(json_writer *writer, const char *text) {
    json_put_bytes(writer, text, strlen(text));
}

size_t cli_utf8_length(const char *text, size_t len) {
    const unsigned char *bytes = (const unsigned char *)text;
    unsigned lead = bytes[0];
    if (lead < 0x80)
        return 1;
    size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || size > len)
        return 0;
    /* These limits shut out overlong forms, surrogates and what lies past U+10FFFF. */
    unsigned lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (size_t i = 2; i < size; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return size;
}

/* C0, DEL, C1, the line and paragraph separators, and Unicode's Bidi_Control. */
static bool is_control_code(unsigned code) {
    return code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e ||
           code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

cli_character cli_first_character(const char *text, size_t len) {
    size_t size = cli_utf8_length(text, len);
    unsigned code = (unsigned char)text[0] & (size > 1 ? 0x7fu >> size : 0xffu);
    for (size_t i = 1; i < size; i++)
        code = code << 6 | ((unsigned char)text[i] & 0x3fu);
    return (cli_character){size ? size : 1, code, size == 0, is_control_code(code)};
}

static void json_put_string(json_writer *writer, const char *text, size_t len) {
    size_t copied = 0;
    json_put(writer, "\"");
    for (size_t at = 0; at < len;) {
        cli_character next = cli_first_character(text + at, len - at);
        bool coded = next.stray || next.control;
        if (coded || next.code == '"' || next.code == '\\') {
            char escape[12] = {'\\', text[at]};
            if (coded)
                snprintf(escape, sizeof escape, "\\u%04x", next.stray ? 0xfffdu : next.code);
            json_put_bytes(writer, text + copied, at - copied);
            json_put(writer, escape);
            copied = at + next.size;
        }
        at += next.size;
    }
    json_put_bytes(writer, text + copied, len - copied);
    json_put(writer, "\"");
}

static void json_put_string_or_null(json_writer *writer, const char *text, size_t len) {
    if (len)
        json_put_string(writer, text, len);
    else
        json_put(writer, "null");
}

size_t cli_json_string(const char *text, size_t len, char *out, size_t cap) {
    json_writer writer = {out, cap, 0};
    json_put_string(&writer, text, len);
    return writer.len;
}

const char *cli_field_decimal(const sortid_field *field, char buffer[CLI_DECIMAL_SIZE]) {
    uint32_t limbs[4] = {(uint32_t)(field->high >> 32), (uint32_t)field->high,
                         (uint32_t)(field->low >> 32), (uint32_t)field->low};
    char *digit = buffer + CLI_DECIMAL_SIZE - 1;
    *digit = '\0';
    do {
        uint64_t rest = 0;
        for (size_t i = 0; i < 4; i++) {
            rest = rest << 32 | limbs[i];
            limbs[i] = (uint32_t)(rest / 10);
            rest %= 10;
        }
        *--digit = (char)('0' + rest);
    } while (limbs[0] | limbs[1] | limbs[2] | limbs[3]);
    return digit;
}

int64_t cli_floor_divide(int64_t value, int64_t unit) {
    return value / unit - (value % unit < 0);
}

static void json_put_time(json_writer *writer, const sortid_match *match) {
    sortid_time time;
    if (sortid_time_of(match->scheme, &match->id, &time, NULL) != SORTID_OK) {
        json_put(writer, ",\"time\":null,\"unix_ms\":null");
        return;
    }
    char text[SORTID_TIME_SIZE];
    json_put(writer, ",\"time\":");
    json_put_string(writer, text, sortid_format_time(time, text, sizeof text));
    snprintf(text, sizeof text, "%" PRId64, cli_floor_divide(time, SORTID_MILLISECOND));
    json_put(writer, ",\"unix_ms\":");
    json_put(writer, text);
}

static void json_put_fields(json_writer *writer, const sortid_match *match) {
    sortid_field fields[SORTID_FIELDS_MAX];
    size_t count = sortid_fields(match->scheme, &match->id, fields);
    json_put(writer, ",\"fields\":{");
    for (size_t i = 0; i < count; i++) {
        char buffer[CLI_DECIMAL_SIZE];
        const char *quote = fields[i].bits > JSON_SAFE_BITS ? "\"" : "";
        json_put(writer, i ? "," : "");
        json_put_string(writer, fields[i].name, strlen(fields[i].name));
        json_put(writer, ":");
        json_put(writer, quote);
        json_put(writer, cli_field_decimal(&fields[i], buffer));
        json_put(writer, quote);
    }
    json_put(writer, "}");
}

static void json_put_form(json_writer *writer, const sortid_match *match, sortid_form form) {
    char text[SORTID_TEXT_SIZE];
    size_t len = sortid_format_as(match->scheme, &match->id, form, text, sizeof text);
    json_put_string_or_null(writer, text, len);
}

size_t cli_inspect_json(const char *input, size_t len, const sortid_match *matches, size_t count,
                        char *out, size_t cap) {
    json_writer writer = {out, cap, 0};
    json_put(&writer, "{\"input\":");
    json_put_string(&writer, input, len);
    json_put(&writer, ",\"matches\":[");
    for (size_t i = 0; i < count; i++) {
        const char *name = sortid_scheme_info(matches[i].scheme)->name;
        json_put(&writer, i ? ",{\"scheme\":" : "{\"scheme\":");
        json_put_string(&writer, name, strlen(name));
        json_put(&writer, ",\"text\":");
        json_put_form(&writer, &matches[i], SORTID_FORM_TEXT);
        json_put(&writer, ",\"hex\":");
        json_put_form(&writer, &matches[i], SORTID_FORM_BYTES);
        json_put_time(&writer, &matches[i]);
        json_put_fields(&writer, &matches[i]);
        json_put(&writer, "}");
    }
    json_put(&writer, "]}");
    return writer.len;
}
