/* One id as people bring it: quoted, wrapped, in the other case, or somewhere in a longer text. */
#include "search.h"
#include "../base/error.h"
#include "../format/layout.h"

/* Each list is in UTF-8, then as single bytes of Windows-1252. */
static const char *const pasted_spaces[] = {
    " ",        "\t",           "\r",           "\n",           "\f",   "\v",
    "\xc2\xa0", "\xe2\x80\x8b", "\xe2\x80\xaf", "\xef\xbb\xbf", "\xa0", NULL};
static const char *const pasted_quotes[] = {"\\\"",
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
/* A spreadsheet's ="…" keeps a number as text; $oid is MongoDB's JSON. */
static const char *const pasted_leads[] = {"=\"", "$oid\":", "$oid\" :", "$oid':", NULL};
static const char *const pasted_ends[] = {",", ";", NULL};

static bool drop_first(const char *text, span *rest, const char *const *marks) {
    for (; *marks; marks++) {
        size_t len = strlen(*marks);
        if (span_length(*rest) >= len && memcmp(text + rest->start, *marks, len) == 0) {
            rest->start += len;
            return true;
        }
    }
    return false;
}

static bool drop_last(const char *text, span *rest, const char *const *marks) {
    for (; *marks; marks++) {
        size_t len = strlen(*marks);
        if (span_length(*rest) < len || memcmp(text + rest->end - len, *marks, len) != 0)
            continue;
        /* After another byte outside ASCII, a single one ends a character of UTF-8. */
        if (len > 1 || !(**marks & 0x80) || span_length(*rest) < 2 ||
            !(text[rest->end - 2] & 0x80)) {
            rest->end -= len;
            return true;
        }
    }
    return false;
}

static bool drop_brackets(const char *text, span *rest) {
    static const char opening[] = "({[<", closing[] = ")}]>";
    if (span_length(*rest) < 2 || !is_one_of(text[rest->end - 1], closing))
        return false;
    size_t kind = (size_t)(strchr(closing, text[rest->end - 1]) - closing), at = rest->start;
    /* A constructor's name: new ObjectId(, uuid.UUID(, BSON::ObjectId( */
    while (kind == 0 && at - rest->start < 64 &&
           (is_letter(text[at]) || is_one_of(text[at], " .:")))
        at++;
    if (text[at] != opening[kind])
        return false;
    *rest = (span){at + 1, rest->end - 1};
    return true;
}

static span without_wrapping(const char *text, size_t len) {
    span rest = {0, len};
    /* Trimming costs more than reading, and most ids come clean. */
    while (span_length(rest) &&
           !(is_alphanumeric(text[rest.start]) && is_alphanumeric(text[rest.end - 1])) &&
           (drop_first(text, &rest, pasted_spaces) || drop_last(text, &rest, pasted_spaces) ||
            drop_last(text, &rest, pasted_ends) || drop_brackets(text, &rest) ||
            drop_first(text, &rest, pasted_leads) || drop_first(text, &rest, pasted_quotes) ||
            drop_last(text, &rest, pasted_quotes)))
        continue;
    return rest;
}

/* False if it does not fit, or if that changes nothing. */
static bool copy_in_lower_case(const search *in, char out[SORTID_TEXT_SIZE]) {
    const char *text = in->text + in->meant.start;
    size_t len = span_length(in->meant);
    for (size_t i = 0; i < len && i < SORTID_TEXT_SIZE; i++)
        out[i] = to_lower(text[i]);
    return len < SORTID_TEXT_SIZE && memcmp(out, text, len) != 0;
}

/* So many letters in one case were likely changed, which makes it another id. */
static void remark_on_case(const search *in) {
    const sortid_scheme *scheme = in->out->readings->scheme;
    size_t len = in->out->end - in->out->start - scheme->info.prefix_width;
    if (!scheme_has_trait(scheme, SORTID_MIXED_CASE) || scheme->info.form != SORTID_FORM_TEXT ||
        len != scheme->width)
        return;
    const char *text = in->text + in->out->end - len;
    text_shape shape = shape_of(text, len);
    /* The first and last id of a tick end in a run of one character. */
    if (shape.lower + shape.upper >= 14 && !(shape.lower && shape.upper) &&
        memcmp(text + len - 5, text + len - 4, 4) != 0)
        in->out->remarks[0] =
            "it has only one letter case; if its case was changed, it is another id";
}

static bool take_as_written(search *in, const char *text, sortid_error *why) {
    const sortid_scheme *scheme = in->scheme;
    sortid_match *match = in->out->readings;
    if (sortid_parse(scheme, text, span_length(in->meant), &match->id, why) != SORTID_OK)
        return false;
    match->scheme = scheme;
    match->plausible = match->distinctive = true;
    if (link_is_early_tweet(scheme, id_load(scheme, &match->id))) {
        match->plausible = match->distinctive = false;
        in->out->remarks[0] = EARLY_TWEET;
    }
    in->out->count = 1;
    in->out->certain = true;
    return true;
}

/* A TypeID, xid or cuid in upper case. */
static bool take_from_upper_case(search *in) {
    char lower[SORTID_TEXT_SIZE];
    sortid_match readings[SORTID_MATCHES_MAX];
    size_t len = span_length(in->meant);
    if (!copy_in_lower_case(in, lower) || shape_of(in->text + in->meant.start, len).lower)
        return false;
    size_t count = sortid_identify(lower, len, in->now, readings);
    if (count == 0 || !match_is_dated(readings) ||
        scheme_has_trait(readings->scheme, SORTID_MIXED_CASE))
        return false;
    memcpy(in->out->readings, readings, count * sizeof *readings);
    memset((void *)in->out->remarks, 0, sizeof in->out->remarks);
    in->out->count = count;
    return search_take(in, in->meant, readings->distinctive) == FOUND;
}

static sortid_status pass_on_damage(const search *in, sortid_error *why) {
    if (why)
        *why = in->out->damage;
    return SORTID_ERR_INVALID;
}

static bool holds_another_id(const search *in) {
    sortid_found other;
    search rest = *in;
    rest.from = in->out->end;
    rest.out = &other;
    return rest.from < in->meant.end && search_run(&rest);
}

static sortid_status find_within(search *in, sortid_error *why) {
    const sortid_found *out = in->out;
    const char *text = in->text + in->meant.start;
    bool found = span_length(in->meant) && search_run(in);
    bool is_whole =
        found && out->count && out->start == in->meant.start && out->end == in->meant.end;
    if (!in->scheme && !(is_whole && out->readings->plausible) && take_from_upper_case(in))
        return SORTID_OK;
    if (found && holds_another_id(in))
        return error_with_reason(FAIL(why, INVALID, "%s holds more than one id",
                                      error_quote(text, span_length(in->meant)).text),
                                 SORTID_REASON_SEVERAL_IDS, 0, 0, why);
    if (found)
        return out->count ? SORTID_OK : pass_on_damage(in, why);
    if (in->scheme)
        return take_as_written(in, text, why) ? SORTID_OK : SORTID_ERR_INVALID;
    return FAIL(why, INVALID, "%s is not an id of any known scheme",
                error_quote(text, span_length(in->meant)).text);
}

static void mark_meant(const search *in) {
    in->out->start = in->out->prefix_start = in->meant.start;
    in->out->end = in->meant.end;
}

static sortid_status find_meant(search *in, sortid_error *why) {
    const sortid_scheme *scheme = in->scheme;
    /* Untrimmed first: a Nano ID's alphabet may hold quotes. */
    bool is_read = scheme && take_as_written(in, in->text, NULL);
    if (!is_read)
        in->meant = without_wrapping(in->text, in->len);
    const char *text = in->text + in->meant.start;
    mark_meant(in);
    if ((!is_read && damage_is_float(text, span_length(in->meant))) ||
        damage_is_rounded(in, in->meant)) {
        (void)damage_report_rounded(in, in->meant);
        return pass_on_damage(in, why);
    }
    char lower[SORTID_TEXT_SIZE];
    if (is_read ||
        (scheme && (take_as_written(in, text, NULL) ||
                    (!(scheme->codec && codec_has_both_cases(scheme->codec)) &&
                     copy_in_lower_case(in, lower) && take_as_written(in, lower, NULL)))))
        return SORTID_OK;
    return find_within(in, why);
}

sortid_status sortid_find_one(const sortid_scheme *scheme, const char *text, size_t len,
                              sortid_time now, sortid_found *out, sortid_error *why) {
    search in = {.scheme = scheme,
                 .text = len ? text : "",
                 .len = len,
                 .now = now,
                 .flags = SORTID_FIND_DAMAGED,
                 .meant = {0, len},
                 .out = out};
    memset((void *)out->remarks, 0, sizeof out->remarks);
    sortid_status status = find_meant(&in, why);
    if (status == SORTID_OK) {
        remark_on_case(&in);
    } else {
        mark_meant(&in);
        out->count = 0;
    }
    return status;
}
