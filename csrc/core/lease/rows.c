#include "rows.h"
#include "../base/builder.h"
#include "../base/error.h"
#include "../codec/codec.h"

#define LEASE_RECORD_VERSION 1

static bool text_is(scanner text, const char *word) {
    return (size_t)(text.end - text.at) == strlen(word) && memcmp(text.at, word, strlen(word)) == 0;
}

static bool take_milliseconds(scanner *in, int64_t *out) {
    const char *start = in->at;
    while (in->at < in->end && is_digit(*in->at))
        in->at++;
    uint64_t number = 0;
    bool is_read = radix_read_word(start, (size_t)(in->at - start), &number) &&
                   number <= INT64_MAX / SORTID_MILLISECOND;
    *out = (int64_t)number;
    return is_read;
}

static bool take_json_mark(scanner *in, const char *mark) {
    scanner_skip_blanks(in);
    bool is_there = scanner_take(in, mark);
    scanner_skip_blanks(in);
    return is_there;
}

/* Escapes stay as they are: a holder's name is only compared and shown. */
static bool take_json_string(scanner *in, scanner *out) {
    if (!scanner_take(in, "\""))
        return false;
    out->at = in->at;
    while (in->at < in->end && *in->at != '"')
        in->at += *in->at == '\\' && in->at + 1 < in->end ? 2 : 1;
    out->end = in->at;
    return scanner_take(in, "\"");
}

bool lease_record_read(scanner text, lease_record *out) {
    static const char *const names[] = {"version", "floor", "ceiling", "holder"};
    int64_t numbers[3] = {0};
    scanner name, holder = text, ignored;
    unsigned seen = 0;
    if (text.end - text.at >= LEASE_RECORD_SIZE ||
        memchr(text.at, 0, (size_t)(text.end - text.at)) || !take_json_mark(&text, "{"))
        return false;
    do {
        if (!take_json_string(&text, &name) || !take_json_mark(&text, ":"))
            return false;
        size_t member = 0;
        while (member < LENGTH_OF(names) && !text_is(name, names[member]))
            member++;
        if (member == LENGTH_OF(names)) {
            if (!take_json_string(&text, &ignored))
                while (text.at < text.end && !strchr(",{}[\"", *text.at))
                    text.at++;
        } else if (seen >> member & 1 ||
                   !(member < LENGTH_OF(numbers) ? take_milliseconds(&text, &numbers[member])
                                                 : take_json_string(&text, &holder))) {
            return false;
        } else {
            seen |= 1U << member;
        }
    } while (take_json_mark(&text, ","));
    size_t len = (size_t)(holder.end - holder.at);
    out->floor = numbers[1];
    out->ceiling = numbers[2];
    return take_json_mark(&text, "}") && text.at == text.end &&
           seen == low_ones(LENGTH_OF(names)) && numbers[0] == LEASE_RECORD_VERSION &&
           out->floor <= out->ceiling &&
           text_deliver(holder.at, len, out->holder, LEASE_HOLDER_SIZE) < LEASE_HOLDER_SIZE;
}

void lease_record_write(const lease_record *record, char out[LEASE_RECORD_SIZE]) {
    (void)snprintf(out, LEASE_RECORD_SIZE,
                   "{\"version\":%d,\"holder\":\"%s\",\"floor\":%" PRId64 ",\"ceiling\":%" PRId64
                   "}",
                   LEASE_RECORD_VERSION, record->holder, record->floor, record->ceiling);
}

bool lease_take_line(scanner *answer, scanner *line) {
    while (scanner_take(answer, "\n"))
        continue;
    if (answer->at == answer->end)
        return false;
    const char *end = memchr(answer->at, '\n', (size_t)(answer->end - answer->at));
    *line = (scanner){answer->at, end ? end : answer->end};
    answer->at = line->end;
    return true;
}

static int by_worker(const void *one, const void *other) {
    uint64_t a = ((const lease_row *)one)->worker, b = ((const lease_row *)other)->worker;
    return (a > b) - (a < b);
}

sortid_status lease_rows_read(scanner answer, lease_rows *out, sortid_error *why) {
    size_t lines = 1;
    scanner line;
    for (scanner rest = answer; lease_take_line(&rest, &line);)
        lines++;
    *out = (lease_rows){.rows = malloc(lines * sizeof *out->rows)};
    if (!out->rows)
        return OUT_OF_MEMORY(why);
    while (lease_take_line(&answer, &line)) {
        const char *gap = memchr(line.at, ' ', (size_t)(line.end - line.at));
        scanner key = {line.at, gap ? gap : line.end}, rest = {gap ? gap + 1 : line.end, line.end};
        if (text_is(key, "time") && take_milliseconds(&rest, &out->earliest)) {
            out->tells_time = true;
            if (!scanner_take(&rest, " ") || !take_milliseconds(&rest, &out->latest))
                out->latest = out->earliest + 1;
            continue;
        }
        lease_row *row = &out->rows[out->count++];
        row->text = rest;
        if (!radix_read_word(key.at, (size_t)(key.end - key.at), &row->worker))
            return FAIL(
                why, STATE,
                "the lease store cannot be read: it holds a lease whose worker is not a number");
    }
    qsort(out->rows, out->count, sizeof *out->rows, by_worker);
    return SORTID_OK;
}
