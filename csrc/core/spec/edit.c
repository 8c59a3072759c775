/* Reading and changing a spec's options, so that no client has to quote or split one. */
#include "../base/error.h"
#include "../format/scheme.h"
#include "canonical.h"
#include "options.h"
#include "read.h"
#include "tokens.h"

#define OPTION_NAME_MAX 64

/* The options that say what ids look like. The others say who makes them, and differ by host. */
#define PORTABLE_OPTIONS                                                                           \
    (OPTION_FORM | OPTION_EPOCH | OPTION_LAYOUT | OPTION_TICK | OPTION_PREFIX | OPTION_ACCEPT |    \
     OPTION_NAMESPACE | OPTION_LENGTH | OPTION_ALPHABET)

static bool is_plain_word(const char *name, size_t len) {
    if (len == 0 || len > OPTION_NAME_MAX)
        return false;
    for (size_t i = 0; i < len; i++)
        if (!is_lower(name[i]) && !is_upper(name[i]) && !is_digit(name[i]) && name[i] != '_')
            return false;
    return true;
}

static bool pair_is(const pair *option, const char *name, size_t len) {
    return strlen(option->key) == len && memcmp(option->key, name, len) == 0;
}

/* The scheme wrote this spec itself, so it always splits. */
static void split_canonical(const sortid_scheme *scheme, pair_list *options) {
    (void)pairs_split(scheme->spec, strlen(scheme->spec), true, options, NULL);
}

sortid_status sortid_spec_add(const char *spec, size_t len, const char *name, size_t name_len,
                              const char *value, size_t value_len, int is_path, char *out,
                              size_t cap, sortid_error *why) {
    if (!is_plain_word(name, name_len))
        return FAIL(why, SPEC,
                    "%s is not a name: options and fields are named by plain words of letters, "
                    "digits and underscores",
                    error_quote(name, name_len).text);
    TRY(pairs_check_text(spec, len, why));
    TRY(pairs_check_text(value, value_len, why));
    char key[OPTION_NAME_MAX + 1], plain[SORTID_SPEC_SIZE], text[SORTID_SPEC_SIZE + 1];
    text_deliver(name, name_len, key, sizeof key);
    text_deliver(value_len ? value : "", value_len, plain, sizeof plain);
    builder whole = BUILDER(text);
    builder_append(&whole, "%.*s", (int)len, len ? spec : "");
    spec_append_option(&whole, key, is_path && same_text(plain, "none") ? "./none" : plain);
    /* An open quote in `spec` must not swallow the new option. */
    pair_list options;
    TRY(pairs_split(spec, len, true, &options, why));
    TRY(pairs_check_text(text, whole.len, why));
    if (whole.len >= cap)
        return FAIL(why, SPEC, "the spec needs a buffer of %u bytes", (unsigned)whole.len + 1);
    text_deliver(text, whole.len, out, cap);
    return SORTID_OK;
}

sortid_status sortid_spec_set(const sortid_scheme *scheme, const char *name, size_t name_len,
                              const char *value, size_t value_len, char *out, size_t cap,
                              sortid_error *why) {
    pair_list options;
    split_canonical(scheme, &options);
    char text[SORTID_SPEC_SIZE];
    builder rest = BUILDER(text);
    builder_append(&rest, "%s", options.name);
    for (const pair *option = options.pairs; option < options.pairs + options.count; option++)
        if (!pair_is(option, name, name_len))
            spec_append_option(&rest, option->key, option->value);
    return sortid_spec_add(text, rest.len, name, name_len, value, value_len, 0, out, cap, why);
}

int sortid_spec_get(const sortid_scheme *scheme, const char *name, size_t name_len, char *out,
                    size_t cap) {
    pair_list options;
    split_canonical(scheme, &options);
    for (const pair *option = options.pairs; option < options.pairs + options.count; option++) {
        if (pair_is(option, name, name_len)) {
            text_deliver(option->value, strlen(option->value), out, cap);
            return 1;
        }
    }
    text_deliver("", 0, out, cap);
    return 0;
}

size_t sortid_spec_portable(const sortid_scheme *scheme, char *out, size_t cap) {
    pair_list options;
    split_canonical(scheme, &options);
    char text[SORTID_SPEC_SIZE];
    builder kept = BUILDER(text);
    builder_append(&kept, "%s", options.name);
    for (const pair *option = options.pairs; option < options.pairs + options.count; option++) {
        if (option_flag_of(option->key) & scheme->options_given & PORTABLE_OPTIONS)
            spec_append_option(&kept, option->key, option->value);
    }
    return text_deliver(text, kept.len, out, cap);
}

size_t sortid_spec_options(const char *spec, size_t len, sortid_option *out) {
    pair_list options;
    const format *row = NULL;
    if (pairs_split(spec, len, true, &options, NULL) != SORTID_OK ||
        spec_find_format(&options, &row, NULL) != SORTID_OK)
        return 0;
    sortid_scheme draft = {0};
    scheme_take_defaults(&draft, row);
    pair layout = {.key = "layout", .value = pairs_value(&options, "layout")};
    if (layout.value && option_apply(&draft, &layout, NULL) != SORTID_OK)
        return 0;
    const char *names[SORTID_OPTIONS_MAX];
    size_t count = options_list(&draft, names);
    for (size_t i = 0; i < count; i++)
        text_deliver(names[i], strlen(names[i]), out[i].name, sizeof out[i].name);
    return count;
}
