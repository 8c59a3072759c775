#include "trim.h"

#include "../../report/utf8.h"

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
    /* A constructor's name: ISODate(, new Date( */
    while (kind == 0 && (cli_is_letter(text->start[at]) || cli_is_one_of(text->start[at], " .:")))
        at++;
    if (text->start[at] != opening[kind])
        return false;
    *text = (cli_text){text->start + at + 1, text->len - at - 2};
    return true;
}

cli_text cli_trim_pasted(cli_text text) {
    /* A spreadsheet's ="..." keeps a cell as text. */
    static const char *const leads[] = {"=\"", NULL};
    static const char *const separators[] = {",", ";", NULL};
    do
        text = cli_trim_spaces(text);
    while (drop_last(&text, separators) || drop_brackets(&text) || drop_first(&text, leads) ||
           drop_first(&text, quote_marks) || drop_last(&text, quote_marks));
    return text;
}
