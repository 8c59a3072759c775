#include "times.h"

#include <inttypes.h>
#include <stdio.h>

#include "../../report/inspect_json.h"
#include "trim.h"
#include "system.h"

enum { TIME_TEXT_MAX = 80, DATE_LENGTH = sizeof "2026-03-04" - 1 };

static bool refuse_time(sortid_error *why, const char *reason) {
    why->status = SORTID_ERR_INVALID;
    snprintf(why->message, sizeof why->message, "%s", reason);
    return false;
}

/* Reads "2h", "90 minutes" or "1h 30m", with any of the spaces that get pasted. */
static bool read_span(cli_text text, sortid_time *out) {
    char plain[TIME_TEXT_MAX];
    size_t len = 0;
    while (text.len) {
        plain[len++] = text.start[0];
        const char *next = text.start + 1;
        text = cli_trim_spaces(cli_after(text, 1));
        if (text.start != next)
            plain[len++] = ' ';
    }
    return sortid_parse_duration(plain, len, out, NULL) == SORTID_OK && *out <= 10000 * CLI_YEAR;
}

static bool is_day_and_month(cli_text text) {
    size_t first = cli_count_digits(text);
    return first >= 1 && first <= 2 && first + 1 < text.len &&
           cli_is_one_of(text.start[first], "/.-") && cli_is_digit(text.start[first + 1]) &&
           memchr(text.start + first + 1, text.start[first], text.len - first - 1);
}

static bool is_bare_number(cli_text text) {
    for (size_t i = 0; i < text.len; i++)
        if (!cli_is_digit(text.start[i]) && text.start[i] != '.' && (i || text.start[i] != '-'))
            return false;
    return text.len > 0;
}

/* Rewrites the way logs print an instant, "2026-03-04 09:30:00,5 +0100 CET", as ISO 8601. */
static size_t tidy_instant(cli_text text, char *out) {
    size_t len = 0, zone = 0;
    if (text.len <= DATE_LENGTH || cli_count_digits(text) != 4 || text.start[4] != '-') {
        memcpy(out, text.start, text.len);
        return text.len;
    }
    while (cli_is_letter(text.start[text.len - zone - 1]))
        zone++;
    cli_text name = cli_after(text, text.len - zone);
    cli_text rest = cli_trim_spaces((cli_text){text.start, text.len - zone});
    bool has_offset = false;
    for (size_t i = 0; i < rest.len; i++) {
        char c = rest.start[i];
        bool before_number = i + 1 < rest.len && cli_is_digit(rest.start[i + 1]);
        has_offset |= i > DATE_LENGTH && (c == '+' || c == '-');
        if (c != ' ' || i < DATE_LENGTH || before_number)
            out[len++] = (char)(c == ',' ? '.' : c);
    }
    bool is_utc = cli_is_word(name, "UTC") || cli_is_word(name, "GMT");
    if (is_utc || (has_offset && zone >= 3))
        return len;
    memcpy(out + len, name.start, zone);
    return len + zone;
}

bool cli_parse_time(cli_text text, sortid_time now, sortid_time *out, sortid_error *why) {
    if (text.len > TIME_TEXT_MAX)
        return refuse_time(why, "a time has at most 80 characters");
    text = cli_trim_pasted(text);
    if (cli_is_word(text, "now")) {
        *out = now;
        return true;
    }
    sortid_time span;
    if (text.len > 3 && cli_is_word(cli_after(text, text.len - 3), "ago")) {
        if (!read_span(cli_trim_spaces((cli_text){text.start, text.len - 3}), &span))
            return refuse_time(why, "write whole numbers of ms, s, m, h, d or w, up to 10000 "
                                    "years, as in '2h ago' or '1h 30m ago'");
        *out = now - span;
        return true;
    }
    if (is_bare_number(text))
        return refuse_time(why, "a bare number could be seconds or milliseconds; add its unit, as "
                                "in 1700000000s or 1700000000000ms, or write a date as 2026-03-04");
    if (is_day_and_month(text))
        return refuse_time(why, "day and month could be in either order; write the date as "
                                "YYYY-MM-DD");
    char tidy[TIME_TEXT_MAX];
    if (sortid_parse_time(tidy, tidy_instant(text, tidy), out, why) == SORTID_OK)
        return true;
    if (why->status == SORTID_ERR_INVALID && read_span(text, &span))
        return refuse_time(why, "that is a length of time; add \"ago\", as in '2h ago'");
    return false;
}

cli_phrase cli_utc_time(sortid_time time) {
    cli_phrase phrase;
    sortid_format_time(time, phrase.text, sizeof phrase.text);
    return phrase;
}

cli_phrase cli_local_time(sortid_time time, bool fraction) {
    const sortid_time far = 20000 * CLI_YEAR;
    cli_zone zone = {0, "UTC"};
    if (time > -far && time < far)
        zone = cli_system_zone(report_floor_divide(time, SORTID_SECOND));
    cli_phrase phrase = cli_utc_time(time + zone.offset * SORTID_SECOND);
    phrase.text[strcspn(phrase.text, "T")] = ' ';
    size_t len = strcspn(phrase.text, fraction ? "Z" : ".Z");
    int minutes = (int)(zone.offset < 0 ? -zone.offset : zone.offset) / 60;
    snprintf(phrase.text + len, sizeof phrase.text - len, " %c%02d%02d %s",
             zone.offset < 0 ? '-' : '+', minutes / 60, minutes % 60, zone.name);
    return phrase;
}

cli_phrase cli_age(sortid_time time, sortid_time now) {
    static const struct {
        int64_t seconds;
        int64_t least;
        const char *name;
    } steps[] = {{CLI_YEAR / SORTID_SECOND, 2, "year"},
                 {CLI_YEAR / SORTID_SECOND / 12, 3, "month"},
                 {86400, 1, "day"},
                 {3600, 1, "hour"},
                 {60, 1, "minute"},
                 {1, 1, "second"}};
    int64_t ahead = (time / SORTID_MILLISECOND - now / SORTID_MILLISECOND) / 1000;
    cli_phrase phrase = {"just now"};
    for (size_t i = 0; i < CLI_COUNT(steps); i++) {
        int64_t count = (ahead < 0 ? -ahead : ahead) / steps[i].seconds;
        if (count < steps[i].least)
            continue;
        snprintf(phrase.text, sizeof phrase.text, "%s%" PRId64 " %s%s%s", ahead > 0 ? "in " : "",
                 count, steps[i].name, count == 1 ? "" : "s", ahead > 0 ? "" : " ago");
        break;
    }
    return phrase;
}

cli_phrase cli_tick_length(sortid_time tick) {
    cli_phrase phrase;
    if (tick < SORTID_MILLISECOND)
        snprintf(phrase.text, sizeof phrase.text, "%" PRId64 " ns", tick * 100);
    else if (tick < SORTID_SECOND)
        snprintf(phrase.text, sizeof phrase.text, "%g ms", (double)tick / SORTID_MILLISECOND);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.4g s", (double)tick / SORTID_SECOND);
    return phrase;
}
