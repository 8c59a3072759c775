#include "pasted.h"

#include "../../report/utf8.h"
#include "output.h"

/* Each in UTF-8, then as its one byte in Windows-1252. */
static const char *const wide_spaces[] = {"\xc2\xa0",     "\xe2\x80\x8b", "\xe2\x80\xaf",
                                          "\xef\xbb\xbf", "\xa0",         NULL};
static const char *const quote_marks[] = {"\\\"",
                                          "\"",
                                          "'",
                                          "`",
                                          "\xe2\x80\x98",
                                          "\xe2\x80\x99",
                                          "\xe2\x80\x9c",
                                          "\xe2\x80\x9d",
                                          "\x91",
                                          "\x92",
                                          "\x93",
                                          "\x94",
                                          NULL};

static bool drop_first(cli_text *text, const char *const *marks) {
    for (; *marks; marks++) {
        if (cli_starts_with(*text, *marks)) {
            *text = cli_after(*text, strlen(*marks));
            return true;
        }
    }
    return false;
}

/* Whether the last byte belongs to a UTF-8 character, and so is no mark of Windows-1252. */
static bool ends_in_utf8(cli_text text) {
    for (size_t size = 2; size <= 4 && size <= text.len; size++)
        if (utf8_length(text.start + text.len - size, size) == size)
            return true;
    return false;
}

static bool drop_last(cli_text *text, const char *const *marks) {
    for (; *marks; marks++) {
        size_t len = strlen(*marks);
        if (text->len >= len && memcmp(text->start + text->len - len, *marks, len) == 0 &&
            (len > 1 || !ends_in_utf8(*text))) {
            text->len -= len;
            return true;
        }
    }
    return false;
}

cli_text cli_trim_spaces(cli_text text) {
    while (text.len) {
        char first = text.start[0], last = text.start[text.len - 1];
        if (cli_is_space(first))
            text = cli_after(text, 1);
        else if (cli_is_space(last))
            text.len--;
        else if (!((first | last) & 0x80) ||
                 !(drop_first(&text, wide_spaces) || drop_last(&text, wide_spaces)))
            break;
    }
    return text;
}

static bool drop_brackets(cli_text *text) {
    static const char opening[] = "({[<", closing[] = ")}]>";
    if (text->len < 2 || !cli_is_one_of(text->start[text->len - 1], closing))
        return false;
    size_t kind = (size_t)(strchr(closing, text->start[text->len - 1]) - closing), at = 0;
    /* A constructor's name: new ObjectId(, uuid.UUID(, BSON::ObjectId( */
    while (kind == 0 && (cli_is_letter(text->start[at]) || cli_is_one_of(text->start[at], " .:")))
        at++;
    if (text->start[at] != opening[kind])
        return false;
    *text = (cli_text){text->start + at + 1, text->len - at - 2};
    return true;
}

cli_text cli_trim_pasted(cli_text text) {
    /* A spreadsheet's ="..." keeps a number as text; $oid is MongoDB's JSON. */
    static const char *const leads[] = {"=\"", "$oid\":", "$oid\" :", "$oid':", NULL};
    static const char *const separators[] = {",", ";", NULL};
    do
        text = cli_trim_spaces(text);
    while (drop_last(&text, separators) || drop_brackets(&text) || drop_first(&text, leads) ||
           drop_first(&text, quote_marks) || drop_last(&text, quote_marks));
    return text;
}

static bool is_scientific(cli_text rest, bool has_fraction) {
    if (rest.len < 2 || cli_lower(rest.start[0]) != 'e')
        return false;
    bool has_sign = rest.start[1] == '+';
    rest = cli_after(rest, 1 + has_sign);
    return (has_sign || has_fraction) && rest.len && cli_count_digits(rest) == rest.len;
}

static bool report_ruined(cli_text text, sortid_error *why) {
    why->status = SORTID_ERR_INVALID;
    snprintf(why->message, sizeof why->message,
             "%.100s was ruined by a spreadsheet or a float, which keeps only about 15 digits; "
             "export the ids again, as text",
             cli_excerpt(text).text);
    return true;
}

bool cli_is_ruined(cli_text text, sortid_error *why) {
    const size_t exact_digits = 15;
    cli_text rest = cli_after(text, text.len && text.start[0] == '-');
    size_t digits = 0, marks = 0;
    for (size_t run; (run = cli_count_digits(rest));) {
        digits += run;
        rest = cli_after(rest, run);
        if (rest.len > 1 && cli_is_one_of(rest.start[0], ".,") && cli_is_digit(rest.start[1])) {
            rest = cli_after(rest, 1);
            marks++;
        }
    }
    if (!(digits && is_scientific(rest, marks)) && !(!rest.len && marks && digits > exact_digits))
        return false;
    return report_ruined(text, why);
}

static size_t count_between(cli_text text, char lowest, char highest) {
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += text.start[i] >= lowest && text.start[i] <= highest;
    return count;
}

/* 1.11429E+19 saved as a number. Fewer than one real id in 40 million ends in so many zeros. */
static bool is_rounded(const sortid_scheme *scheme, cli_text text, sortid_error *why) {
    static const char zeros[] = "00000000000";
    const size_t run = sizeof zeros - 1, sign = text.len && text.start[0] == '-';
    if (text.len < 17 || text.len > 20 || memcmp(text.start + text.len - run, zeros, run) != 0 ||
        text.start[sign] == '0' || cli_count_digits(cli_after(text, sign)) != text.len - sign)
        return false;
    /* A power of ten is somebody's test of a boundary. */
    if (text.start[0] == '1' && count_between(text, '0', '0') == text.len - 1)
        return false;
    const sortid_info *info = scheme ? sortid_scheme_info(scheme) : NULL;
    if (info && !(info->byte_size == sizeof(uint64_t) && (info->traits & SORTID_TIMED)))
        return false;
    return report_ruined(text, why);
}

/* False if that changes nothing. */
static bool lower_case(cli_text text, char out[SORTID_TEXT_SIZE]) {
    if (text.len >= SORTID_TEXT_SIZE)
        return false;
    for (size_t i = 0; i < text.len; i++)
        out[i] = cli_lower(text.start[i]);
    return memcmp(out, text.start, text.len) != 0;
}

bool cli_has_lost_case(const sortid_scheme *scheme, cli_text text) {
    const sortid_info *info = sortid_scheme_info(scheme);
    if (!(info->traits & SORTID_MIXED_CASE) || info->form != SORTID_FORM_TEXT ||
        !(info->traits & SORTID_TIMED) || text.len < 20)
        return false;
    /* The first and last id of a tick end in a run of one character. */
    if (memcmp(text.start + text.len - 5, text.start + text.len - 4, 4) == 0)
        return false;
    size_t small = count_between(text, 'a', 'z'), capital = count_between(text, 'A', 'Z');
    return small + capital >= 14 && (small == 0 || capital == 0);
}

static bool parse_in_either_case(const sortid_scheme *scheme, cli_text text, sortid_id *out,
                                 sortid_error *why) {
    const sortid_info *info = sortid_scheme_info(scheme);
    char lower[SORTID_TEXT_SIZE];
    if (sortid_parse(scheme, text.start, text.len, out, why) == SORTID_OK)
        return true;
    return !(info->traits & SORTID_MIXED_CASE) && lower_case(text, lower) &&
           sortid_parse(scheme, lower, text.len, out, NULL) == SORTID_OK;
}

static int confidence(const sortid_match *matches, size_t count) {
    return count ? 1 + !!matches[0].plausible + !!matches[0].distinctive : 0;
}

static size_t identify_in_either_case(cli_text text, sortid_time now, sortid_match *out) {
    size_t count = sortid_identify(text.start, text.len, now, out);
    char lower[SORTID_TEXT_SIZE];
    if ((count && out[0].distinctive) || !lower_case(text, lower))
        return count;
    sortid_match others[SORTID_MATCHES_MAX];
    size_t other_count = sortid_identify(lower, text.len, now, others);
    if (confidence(others, other_count) <= confidence(out, count) ||
        sortid_scheme_info(others[0].scheme)->traits & SORTID_MIXED_CASE ||
        (count_between(text, 'a', 'z') && !others[0].distinctive))
        return count;
    memcpy(out, others, other_count * sizeof *others);
    return other_count;
}

size_t cli_read_pasted(const sortid_scheme *scheme, cli_text *text, sortid_time now,
                       sortid_match *out, sortid_error *why) {
    if (scheme) {
        out->scheme = scheme;
        out->plausible = out->distinctive = 1;
        /* Untrimmed first: a Nano ID's alphabet may hold quotes. */
        if (sortid_parse(scheme, text->start, text->len, &out->id, NULL) == SORTID_OK)
            return !is_rounded(scheme, *text, why);
    }
    /* Trimming costs more than reading, and most ids come clean. */
    if (text->len &&
        !(cli_is_alphanumeric(text->start[0]) && cli_is_alphanumeric(text->start[text->len - 1])))
        *text = cli_trim_pasted(*text);
    if (cli_is_ruined(*text, why) || is_rounded(scheme, *text, why))
        return 0;
    if (scheme)
        return parse_in_either_case(scheme, *text, &out->id, why);
    size_t count = identify_in_either_case(*text, now, out);
    if (count == 0) {
        why->status = SORTID_ERR_INVALID;
        snprintf(why->message, sizeof why->message,
                 "%s is not an id of any known scheme; --scheme SPEC gives the reason for one",
                 cli_excerpt(*text).text);
    }
    return count;
}
