#include "iso8601.h"
#include "../base/error.h"
#include "../base/scanner.h"
#include "codec.h"

#define DAYS_FROM_YEAR_0_TO_1970 719528

static int days_in_month(int64_t year, int month) {
    static const uint8_t days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month - 1] + (month == 2 && leap);
}

static int64_t days_since_1970(calendar_date date) {
    int64_t leap_days = floor_divide(date.year + 3, 4) - floor_divide(date.year + 99, 100) +
                        floor_divide(date.year + 399, 400);
    int64_t days = date.year * 365 + leap_days - DAYS_FROM_YEAR_0_TO_1970 + date.day - 1;
    for (int month = 1; month < date.month; month++)
        days += days_in_month(date.year, month);
    return days;
}

/* Years are counted from March, which puts the leap day last, and from before any sortid_time. */
calendar_date iso8601_date_of_day(int64_t days) {
    enum {
        CYCLES = 80,
        DAYS_IN_400_YEARS = 146097,
        DAYS_IN_4_YEARS = 1461,
        DAYS_BEFORE_MARCH = 60
    };
    uint32_t since_march =
        (uint32_t)days + DAYS_FROM_YEAR_0_TO_1970 - DAYS_BEFORE_MARCH + CYCLES * DAYS_IN_400_YEARS;
    uint32_t quarters = 4 * since_march + 3, in_century = quarters % DAYS_IN_400_YEARS | 3;
    int year = (int)(quarters / DAYS_IN_400_YEARS * 100 + in_century / DAYS_IN_4_YEARS);
    /* From March on, every five months have 153 days. */
    uint32_t fifths = in_century % DAYS_IN_4_YEARS / 4 * 5 + 2;
    int months = (int)(fifths / 153), is_next_year = months >= 10;
    return (calendar_date){year + is_next_year - CYCLES * 400, months + 3 - 12 * is_next_year,
                           (int)(fifths % 153 / 5) + 1};
}

HOT char *put_digits(char *out, uint32_t value, int width, char after) {
    for (int i = width; --i > 0; value /= 10)
        out[i] = (char)('0' + value % 10);
    out[0] = (char)('0' + value);
    out[width] = after;
    return out + width + 1;
}

size_t sortid_format_time(sortid_time time, char *out, size_t cap) {
    char spare[SORTID_TIME_SIZE], *text = cap < sizeof spare ? spare : out, *at = text;
    int64_t days = floor_divide(time, ONE_DAY);
    calendar_date date = iso8601_date_of_day(days);
    uint64_t within_day = (uint64_t)time - (uint64_t)days * ONE_DAY;
    uint32_t seconds = (uint32_t)(within_day / SORTID_SECOND),
             fraction = (uint32_t)(within_day % SORTID_SECOND);
    /* Years beyond four digits take a sign and six, as in JavaScript. */
    if (date.year < 0 || date.year > 9999) {
        *at++ = date.year < 0 ? '-' : '+';
        at = put_digits(at, (uint32_t)(date.year < 0 ? -date.year : date.year), 6, '-');
    } else {
        at = put_digits(at, (uint32_t)date.year, 4, '-');
    }
    at = put_digits(at, (uint32_t)date.month, 2, '-');
    at = put_digits(at, (uint32_t)date.day, 2, 'T');
    at = put_digits(at, seconds / 3600, 2, ':');
    at = put_digits(at, seconds / 60 % 60, 2, ':');
    at = put_digits(at, seconds % 60, 2, '.');
    at = fraction % SORTID_MILLISECOND ? put_digits(at, fraction, 7, 'Z')
                                       : put_digits(at, fraction / SORTID_MILLISECOND, 3, 'Z');
    *at = '\0';
    size_t len = (size_t)(at - text);
    return text == out ? len : text_deliver(text, len, out, cap);
}

time_text iso8601_show(sortid_time time) {
    time_text shown;
    sortid_format_time(time, shown.text, sizeof shown.text);
    return shown;
}

static bool scan_digits(scanner *in, int width, int most, int *out) {
    for (*out = 0; width > 0; width--) {
        if (in->at == in->end || !is_digit(*in->at))
            return false;
        *out = *out * 10 + (*in->at++ - '0');
    }
    return *out <= most;
}

static bool scan_date(scanner *in, int64_t *days) {
    bool negative = scanner_take(in, "-"), expanded = negative || scanner_take(in, "+");
    int year, month, day;
    if (!scan_digits(in, expanded ? 6 : 4, 27000, &year) || !scanner_take(in, "-") ||
        !scan_digits(in, 2, 12, &month) || month == 0 || !scanner_take(in, "-") ||
        !scan_digits(in, 2, days_in_month(year, month), &day) || day == 0)
        return false;
    *days = days_since_1970((calendar_date){negative ? -year : year, month, day});
    return true;
}

static bool scan_time_of_day(scanner *in, sortid_time *out) {
    int hour, minute, second = 0, digit;
    if (!scan_digits(in, 2, 23, &hour) || !scanner_take(in, ":") ||
        !scan_digits(in, 2, 59, &minute))
        return false;
    *out = hour * ONE_HOUR + minute * ONE_MINUTE;
    if (!scanner_take(in, ":"))
        return true;
    if (!scan_digits(in, 2, 59, &second))
        return false;
    *out += second * SORTID_SECOND;
    if (!scanner_take(in, ".,"))
        return true;
    const char *first = in->at;
    for (sortid_time worth = SORTID_SECOND / 10; scan_digits(in, 1, 9, &digit); worth /= 10)
        *out += digit * worth;
    return in->at > first;
}

static bool scan_offset(scanner *in, sortid_time *out) {
    int hours, minutes = 0;
    *out = 0;
    if (in->at == in->end)
        return true;
    scanner_take(in, " ");
    if (scanner_take(in, "Zz"))
        return true;
    bool west = scanner_take(in, "-");
    if ((!west && !scanner_take(in, "+")) || !scan_digits(in, 2, 23, &hours))
        return false;
    if ((scanner_take(in, ":") || in->at < in->end) && !scan_digits(in, 2, 59, &minutes))
        return false;
    *out = (hours * ONE_HOUR + minutes * ONE_MINUTE) * (west ? -1 : 1);
    return true;
}

static bool read_iso8601(const char *text, size_t len, sortid_time *out) {
    scanner in = {text, text + len};
    int64_t days;
    sortid_time within_day = 0, offset = 0;
    if (!scan_date(&in, &days))
        return false;
    if (scanner_take(&in, "Tt ") &&
        (!scan_time_of_day(&in, &within_day) || !scan_offset(&in, &offset)))
        return false;
    *out = days * ONE_DAY + within_day - offset;
    return in.at == in.end;
}

static const struct time_unit {
    const char *name;
    sortid_time length;
    const char *short_word, *word;
} time_units[] = {
    {"ms", SORTID_MILLISECOND, "msec", "millisecond"},
    {"s", SORTID_SECOND, "sec", "second"},
    {"m", ONE_MINUTE, "min", "minute"},
    {"h", ONE_HOUR, "hr", "hour"},
    {"d", ONE_DAY, "day", "day"},
    {"w", 7 * ONE_DAY, "wk", "week"},
};
#define SPEC_UNIT_COUNT 4 /* a spec's durations go up to hours */

/* A whole number and one of the first `unit_count` units. */
static sortid_status read_amount(const char *text, size_t len, size_t unit_count,
                                 sortid_time *out) {
    size_t digits = 0;
    while (digits < len && is_digit(text[digits]))
        digits++;
    for (const struct time_unit *unit = time_units; unit < time_units + unit_count; unit++) {
        u192 amount;
        if (strlen(unit->name) != len - digits ||
            memcmp(unit->name, text + digits, len - digits) != 0 ||
            !radix_read_decimal(text, digits, &amount))
            continue;
        if (u192_less(u192_of((uint64_t)(INT64_MAX / unit->length)), amount))
            return SORTID_ERR_RANGE;
        *out = (sortid_time)amount.low * unit->length;
        return SORTID_OK;
    }
    return SORTID_ERR_INVALID;
}

bool duration_read(const char *text, size_t len, sortid_time *out) {
    return read_amount(text, len, SPEC_UNIT_COUNT, out) == SORTID_OK;
}

/* Takes a unit in any case, also as a word or its plural, and gives its length, or 0. */
static sortid_time scan_unit(scanner *in) {
    char word[sizeof "milliseconds" + 1] = {0};
    size_t len = 0;
    while (len < sizeof word - 1 && in->at < in->end && is_lower(*in->at | 0x20))
        word[len++] = (char)(*in->at++ | 0x20);
    if (len > 2 && word[len - 1] == 's')
        word[len - 1] = '\0';
    for (const struct time_unit *unit = time_units; unit < time_units + LENGTH_OF(time_units);
         unit++)
        if (same_text(word, unit->name) || same_text(word, unit->short_word) ||
            same_text(word, unit->word))
            return unit->length;
    return 0;
}

sortid_status sortid_parse_duration(const char *text, size_t len, sortid_time *out,
                                    sortid_error *why) {
    if (len == 0)
        return FAIL(why, INVALID, "the duration is empty");
    scanner in = {text, text + len};
    sortid_time total = 0;
    while (in.at < in.end) {
        const char *digits = in.at;
        int64_t count = 0; /* it stops growing once it is too large for any unit */
        for (; in.at < in.end && is_digit(*in.at); in.at++)
            count = count > INT64_MAX / 100 ? count : count * 10 + (*in.at - '0');
        bool has_count = in.at > digits;
        scanner_skip_blanks(&in);
        sortid_time unit = scan_unit(&in);
        if (!has_count || !unit)
            return FAIL(
                why, INVALID,
                "%s is not a duration; write whole numbers of ms, s, m, h, d or w, as in 30s",
                error_quote(text, len).text);
        if (count > (INT64_MAX - total) / unit)
            return FAIL(why, RANGE, "%s is more than 29,000 years", error_quote(text, len).text);
        total += count * unit;
        scanner_skip_blanks(&in);
    }
    *out = total;
    return SORTID_OK;
}

void duration_append(builder *out, sortid_time duration) {
    const struct time_unit *unit = &time_units[duration % SORTID_SECOND == 0];
    builder_append(out, "%" PRId64 "%s", duration / unit->length, unit->name);
}

sortid_status sortid_parse_time(const char *text, size_t len, sortid_time *out, sortid_error *why) {
    if (len == 0)
        return FAIL(why, INVALID, "the time is empty");
    size_t negative = text[0] == '-';
    u192 number;
    if (radix_read_decimal(text + negative, len - negative, &number))
        return FAIL(why, INVALID, "%s is a bare number; add its unit, as in %.*ss or %.*sms",
                    error_quote(text, len).text, (int)len, text, (int)len, text);
    if (read_iso8601(text, len, out))
        return SORTID_OK;
    sortid_status status = read_amount(text + negative, len - negative, 2, out);
    if (status == SORTID_ERR_RANGE)
        return FAIL(why, RANGE, "%s is more than 29,000 years from 1970; is the unit right?",
                    error_quote(text, len).text);
    if (status != SORTID_OK)
        return FAIL(why, INVALID,
                    "%s is not a time; write it as 2024-01-31, 2024-01-31T12:00:00Z, 1700000000s "
                    "or 1700000000000ms",
                    error_quote(text, len).text);
    *out = negative ? -*out : *out;
    return SORTID_OK;
}
