#include "tokens.h"
#include "../base/error.h"
#include "../base/scanner.h"

const char *pairs_value(const pair_list *list, const char *key) {
    for (size_t i = 0; i < list->count; i++)
        if (same_text(list->pairs[i].key, key))
            return list->pairs[i].value;
    return NULL;
}

/* Copies up to a blank or one of `stops`, and returns the start of the copy. */
static const char *take_word(scanner *in, const char *stops, char **store) {
    const char *word = *store;
    while (in->at < in->end && !is_blank(*in->at) && !strchr(stops, *in->at))
        *(*store)++ = *in->at++;
    *(*store)++ = '\0';
    return word;
}

static sortid_status take_quoted(scanner *in, const char *key, char **store, sortid_error *why) {
    while (!scanner_take(in, "\"")) {
        if (in->at == in->end)
            return FAIL(why, SPEC, "the value of %s lacks its closing quote",
                        error_quote_string(key).text);
        if (scanner_take(in, "\\") && (in->at == in->end || !strchr("\"\\", *in->at)))
            return FAIL(why, SPEC, "in the value of %s, a backslash may escape only \\\" and \\\\",
                        error_quote_string(key).text);
        *(*store)++ = *in->at++;
    }
    *(*store)++ = '\0';
    return SORTID_OK;
}

static sortid_status take_pair(scanner *in, size_t position, pair_list *list, char **store,
                               sortid_error *why) {
    const char *key = take_word(in, "=", store), *value = *store;
    if (!*key || !scanner_take(in, "="))
        return FAIL(why, SPEC, "expected name=value, without spaces, but found %s",
                    error_quote_string(*key ? key : "=").text);
    if (scanner_take(in, "\""))
        TRY(take_quoted(in, key, store, why));
    else
        take_word(in, "\"", store);
    if (in->at < in->end && !is_blank(*in->at))
        return FAIL(why, SPEC, "quotes must go around the whole value of %s",
                    error_quote_string(key).text);
    if (list->count == PAIRS_MAX)
        return FAIL(why, SPEC, "there are more than %d settings", PAIRS_MAX);
    list->pairs[list->count++] = (pair){key, value, position};
    return SORTID_OK;
}

sortid_status pairs_check_text(const char *text, size_t len, sortid_error *why) {
    if (len > SORTID_SPEC_MAX)
        return FAIL(why, SPEC, "the text is longer than the limit of %d bytes", SORTID_SPEC_MAX);
    for (size_t i = 0; i < len; i++)
        if (((uint8_t)text[i] < ' ' && !is_blank(text[i])) || text[i] == 0x7f)
            return FAIL(why, SPEC, "%s holds the control character %s", error_quote(text, len).text,
                        error_quote(text + i, 1).text);
    return SORTID_OK;
}

sortid_status pairs_split(const char *text, size_t len, bool named, pair_list *list,
                          sortid_error *why) {
    list->count = list->name_position = 0;
    list->name = "";
    TRY(pairs_check_text(text, len, why));
    if (len == 0)
        return SORTID_OK;
    scanner in = {text, text + len};
    char *store = list->storage;
    scanner_skip_blanks(&in);
    list->name_position = (size_t)(in.at - text);
    if (named)
        list->name = take_word(&in, "", &store);
    for (scanner_skip_blanks(&in); in.at < in.end; scanner_skip_blanks(&in))
        TRY(take_pair(&in, (size_t)(in.at - text), list, &store, why));
    return SORTID_OK;
}

bool pairs_is_repeat(const pair_list *list, const pair *entry) {
    return pairs_value(list, entry->key) != entry->value;
}
