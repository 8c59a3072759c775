#include "inspect_json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "utf8.h"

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

static void json_put_string(json_writer *writer, const char *text, size_t len) {
    size_t copied = 0;
    json_put(writer, "\"");
    for (size_t at = 0; at < len;) {
        utf8_character next = utf8_first(text + at, len - at);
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

size_t report_json_string(const char *text, size_t len, char *out, size_t cap) {
    json_writer writer = {out, cap, 0};
    json_put_string(&writer, text, len);
    return writer.len;
}

const char *report_field_decimal(const sortid_field *field, char buffer[REPORT_DECIMAL_SIZE]) {
    uint32_t limbs[4] = {(uint32_t)(field->high >> 32), (uint32_t)field->high,
                         (uint32_t)(field->low >> 32), (uint32_t)field->low};
    char *digit = buffer + REPORT_DECIMAL_SIZE - 1;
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

int64_t report_floor_divide(int64_t value, int64_t unit) {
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
    snprintf(text, sizeof text, "%" PRId64, report_floor_divide(time, SORTID_MILLISECOND));
    json_put(writer, ",\"unix_ms\":");
    json_put(writer, text);
}

static void json_put_fields(json_writer *writer, const sortid_match *match) {
    sortid_field fields[SORTID_FIELDS_MAX];
    size_t count = sortid_fields(match->scheme, &match->id, fields);
    json_put(writer, ",\"fields\":{");
    for (size_t i = 0; i < count; i++) {
        char buffer[REPORT_DECIMAL_SIZE];
        const char *quote = fields[i].bits > JSON_SAFE_BITS ? "\"" : "";
        json_put(writer, i ? "," : "");
        json_put_string(writer, fields[i].name, strlen(fields[i].name));
        json_put(writer, ":");
        json_put(writer, quote);
        json_put(writer, report_field_decimal(&fields[i], buffer));
        json_put(writer, quote);
    }
    json_put(writer, "}");
}

static void json_put_form(json_writer *writer, const sortid_match *match, sortid_form form) {
    char text[SORTID_TEXT_SIZE];
    size_t len = sortid_format_as(match->scheme, &match->id, form, text, sizeof text);
    json_put_string_or_null(writer, text, len);
}

/* A URN is one of a UUID's own spellings. */
static size_t json_input_start(const report_inspection *ids) {
    const sortid_found *found = &ids->found;
    const size_t urn = strlen("urn:uuid:");
    sortid_id id;
    bool is_urn = found->count && found->start >= urn && ids->text[found->start - 1] == ':' &&
                  sortid_parse(found->readings->scheme, ids->text + found->start - urn,
                               found->end - found->start + urn, &id, NULL) == SORTID_OK;
    return is_urn ? found->start - urn : found->prefix_start;
}

static void json_put_member(json_writer *writer, const char *lead, const char *text, size_t len) {
    json_put(writer, lead);
    json_put_string(writer, text, len);
}

size_t report_inspect_json(const report_inspection *ids, char *out, size_t cap) {
    const sortid_found *found = &ids->found;
    const sortid_match *matches = found->readings;
    size_t start = json_input_start(ids);
    json_writer writer = {out, cap, 0};
    json_put_member(&writer, "{\"input\":", ids->text + start, found->end - start);
    json_put(&writer, ",\"matches\":[");
    for (size_t i = 0; i < found->count; i++) {
        const char *name = sortid_scheme_info(matches[i].scheme)->name;
        json_put(&writer, i ? ",{\"scheme\":" : "{\"scheme\":");
        json_put_string(&writer, name, strlen(name));
        json_put(&writer, ",\"text\":");
        json_put_form(&writer, &matches[i], SORTID_FORM_TEXT);
        json_put(&writer, ",\"hex\":");
        json_put_form(&writer, &matches[i], SORTID_FORM_BYTES);
        json_put_time(&writer, &matches[i]);
        json_put_fields(&writer, &matches[i]);
        if (found->remarks[i])
            json_put_member(&writer, ",\"remark\":", found->remarks[i], strlen(found->remarks[i]));
        json_put(&writer, "}");
    }
    json_put(&writer,
             found->count && found->certain ? "],\"certain\":true" : "],\"certain\":false");
    if (found->prefix_start < found->start)
        json_put_member(&writer, ",\"prefix\":", ids->text + found->prefix_start,
                        found->start - found->prefix_start - 1);
    if (!found->count)
        json_put_member(&writer, ",\"problem\":", found->damage.message,
                        strlen(found->damage.message));
    json_put(&writer, "}");
    return writer.len;
}
