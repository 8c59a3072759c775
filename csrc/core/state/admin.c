/* Listing and resetting state files. */
#include "../base/error.h"
#include "../platform/platform.h"
#include "../format/scheme.h"
#include "../format/time.h"
#include "../spec/read.h"
#include "file.h"
#include "folder.h"
#include "record.h"

typedef struct listing {
    const char *folder;
    sortid_state *out;
    size_t cap, count;
} listing;

static sortid_time time_of_unit(const state_record *record, uint64_t unit) {
    if (record->tick <= 0)
        return 0;
    uint64_t room = time_between(record->epoch > 0 ? record->epoch : 0, INT64_MAX);
    return record->epoch + (sortid_time)least(unit, room / (uint64_t)record->tick) * record->tick;
}

static void describe_record(state_record *record, sortid_state *state) {
    uint64_t next = atomic_load(&record->next);
    state->kind = (sortid_state_kind)record->kind;
    state->has_issued = next != 0;
    state->last_ticket = state->kind == SORTID_STATE_TICKET ? next : 0;
    state->last_time = next ? time_of_unit(record, (next - 1) >> record->unit_bits) : 0;
    state->floor = time_of_unit(record, record_limit(&record->floor));
    state->ceiling = time_of_unit(record, record_limit(&record->ceiling));
    memcpy(state->spec, record->spec, sizeof record->spec);
}

static void describe_file(const char *path, sortid_state *state) {
    builder complaint = BUILDER(state->spec);
    os_file os;
    state_record record;
    int error = file_open(path, false, &os);
    if (!error) {
        error = state_read_record(&os, &record);
        state->in_use = file_lock(&os, LOCK_SOLE) == EAGAIN;
        file_unlock(&os);
        file_close(&os);
    }
    if (error) {
        state->in_use = -1;
        builder_append(&complaint, "cannot be read (%s)", strerror(error));
        return;
    }
    const char *fault = record_header_fault(&record, os.size);
    if (fault || (fault = record_limits_fault(&record)))
        builder_append(&complaint, "%s", fault);
    else
        describe_record(&record, state);
}

static void list_file(void *context, const char *name) {
    listing *list = context;
    size_t len = strlen(name), suffix = strlen(STATE_SUFFIX);
    if (len <= suffix || !same_text(name + len - suffix, STATE_SUFFIX) ||
        list->count++ >= list->cap)
        return;
    sortid_state *state = &list->out[list->count - 1];
    memset(state, 0, sizeof *state);
    path_text path;
    builder file = BUILDER(state->file), whole = BUILDER(path.text);
    builder_append(&file, "%s", name);
    builder_append(&whole, "%s/%s", list->folder, name);
    describe_file(path.text, state);
}

sortid_status sortid_state_list(const char *folder, sortid_state *out, size_t cap, size_t *count,
                                sortid_error *why) {
    listing list = {folder, out, cap, 0};
    int error = folder_visit(folder, list_file, &list);
    *count = list.count;
    if (error)
        return FAIL(why, STATE, "cannot list %s (%s)", error_quote_path(folder).text,
                    strerror(error));
    return SORTID_OK;
}

static sortid_status remove_if_unused(const char *path, sortid_error *why) {
    os_file os;
    int error = file_open(path, true, &os);
    if (!error) {
        error = file_lock(&os, LOCK_SOLE);
        if (!error)
            error = file_is_gone(&os, path) ? EAGAIN : file_remove(path);
        file_unlock(&os);
        file_close(&os);
    }
    if (error == EAGAIN)
        return FAIL(why, STATE, "the state file %s is in use; stop the processes that use it first",
                    error_quote_path(path).text);
    if (error)
        return FAIL(why, STATE, "cannot reset the state file %s (%s)", error_quote_path(path).text,
                    strerror(error));
    return SORTID_OK;
}

sortid_status sortid_state_reset(const sortid_scheme *scheme, sortid_error *why) {
    if (scheme_has_trait(scheme, SORTID_COUNTED))
        return FAIL(why, UNSUPPORTED,
                    "tickets follow no clock, and a reset would repeat them all; for a new series, "
                    "use another name=, with an offset= above every ticket issued");
    if (!scheme_has_trait(scheme, SORTID_SHARES_STATE))
        return FAIL(why, UNSUPPORTED, "this spec uses no state file");
    if (!scheme_has_trait(scheme, SORTID_GENERATES))
        return spec_refuse_missing_fields(scheme, why);
    if (scheme->lease_mask)
        return FAIL(why, SPEC, "give the worker's number in place of lease");
    state_folder folder;
    path_text path;
    TRY(folder_of(scheme, &folder, why));
    folder_path_of(&folder.path, scheme, scheme->base.low, &path);
    return remove_if_unused(path.text, why);
}
