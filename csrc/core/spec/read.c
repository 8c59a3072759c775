#include "read.h"
#include "../base/error.h"
#include "../platform/platform.h"
#include "../format/table.h"
#include "canonical.h"
#include "options.h"

sortid_status spec_find_format(const pair_list *options, const format **out, sortid_error *why) {
    const format *row = format_named(options->name);
    if (row) {
        *out = row->with_node && pairs_value(options, "node") ? row->with_node : row;
        return SORTID_OK;
    }
    char known[360];
    builder list = BUILDER(known);
    for (size_t i = 0; sortid_scheme_name(i); i++)
        builder_append_item(&list, sortid_scheme_name(i));
    sortid_status status = FAIL(why, SPEC, "%s is not a scheme; a spec starts with one of %s",
                                error_quote_string(options->name).text, known);
    return error_with_reason(status, SORTID_REASON_UNKNOWN_SCHEME, options->name_position,
                             strlen(options->name), why);
}

static bool has_all_settings(const sortid_scheme *scheme) {
    if (scheme_has_trait(scheme, SORTID_NAMED))
        return (scheme->options_given & OPTION_NAMESPACE) != 0;
    EACH_SEGMENT (part, scheme)
        if (part->role == SORTID_ROLE_NODE && part->fallback == MUST_BE_SET &&
            part->setting == SORTID_UNSET)
            return false;
    return scheme->format->method != METHOD_NONE;
}

sortid_status spec_refuse_missing_fields(const sortid_scheme *scheme, sortid_error *why) {
    char missing[FIELD_NAME_SIZE * SORTID_FIELDS_MAX + 64];
    builder list = BUILDER(missing);
    EACH_SEGMENT (part, scheme)
        if (part->role == SORTID_ROLE_NODE && part->setting == SORTID_UNSET)
            builder_append(&list, " %s=N", part->name);
    return FAIL(why, SPEC, "to make %s ids, set%s in the spec, to a number that no other host uses",
                scheme->info.name, missing);
}

static sortid_status choose_state(sortid_scheme *scheme, sortid_error *why) {
    bool on_request = scheme->format->method == METHOD_NARROW && scheme->state == STATE_FOLDER;
    if (scheme->lease_mask && (scheme->backfill || scheme->state == STATE_NONE))
        return FAIL(why, SPEC,
                    "a lease serves live ids and keeps their state, so it cannot go with %s",
                    scheme->backfill ? "backfill=yes" : "state=none");
    if (on_request && scheme->order == ORDER_NONE)
        return FAIL(why, SPEC, "order=none keeps no state, so it cannot go with state=DIR");
    scheme->draws_positions =
        on_request || scheme_has_trait(scheme, SORTID_NUMBERED | SORTID_COUNTED);
    if (scheme->draws_positions && scheme->state != STATE_NONE)
        scheme->info.traits |= SORTID_SHARES_STATE;
    if (has_all_settings(scheme))
        scheme->info.traits |= SORTID_GENERATES;
    return SORTID_OK;
}

static sortid_status keep_canonical(sortid_scheme *scheme, sortid_error *why) {
    /* Quoting at most doubles a value. */
    char text[2 * SORTID_SPEC_MAX + 128];
    builder spec = BUILDER(text);
    spec_write(scheme, NULL, &spec);
    if (spec.len > SORTID_SPEC_MAX)
        return FAIL(why, SPEC, "the spec is longer than the limit of %d bytes", SORTID_SPEC_MAX);
    scheme->info.spec = scheme->spec = text_copy(text);
    return scheme->spec ? SORTID_OK : OUT_OF_MEMORY(why);
}

sortid_status spec_refuse_relative_folder(const char *path, sortid_error *why) {
    return FAIL(why, STATE,
                "the state folder %s is relative, and the working folder cannot be told; give a "
                "full path",
                error_quote_path(path).text);
}

/* The path is made absolute now, so that neither a change of directory nor a copy of the
 * canonical spec in another process moves the state. */
static sortid_status keep_folder(sortid_scheme *scheme, const char *folder, sortid_error *why) {
    path_text path;
    builder absolute = BUILDER(path.text);
    if (!path_make_absolute(folder, &absolute))
        return spec_refuse_relative_folder(folder, why);
    scheme->state_path = text_copy(path.text);
    return scheme->state_path ? SORTID_OK : OUT_OF_MEMORY(why);
}

sortid_status spec_read(const char *spec, size_t len, sortid_scheme *scheme, sortid_error *why) {
    pair_list options;
    const format *row = NULL;
    TRY(pairs_split(spec, len, true, &options, why));
    TRY(spec_find_format(&options, &row, why));
    scheme_take_defaults(scheme, row);
    TRY(options_apply(scheme, &options, why));
    if (scheme_has_trait(scheme, SORTID_PREFIXED) &&
        (scheme->options_given & (OPTION_ACCEPT | OPTION_PREFIX)) == OPTION_ACCEPT)
        return FAIL(why, SPEC, "accept=any needs prefix=, to give a plain UUID its prefix");
    if (scheme->state == STATE_FOLDER)
        TRY(keep_folder(scheme, pairs_value(&options, "state"), why));
    TRY(scheme_settle(scheme, why));
    TRY(choose_state(scheme, why));
    return keep_canonical(scheme, why);
}
