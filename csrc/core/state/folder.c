#include "folder.h"
#include "../base/error.h"
#include "../spec/read.h"
#include "record.h"
#include "space.h"

/* A relative $SORTID_STATE_DIR, and what it meant when the process first met it. */
typedef struct folder_pin {
    struct folder_pin *next;
    path_text value, absolute;
} folder_pin;

static folder_pin *_Atomic folder_pins;

/* What a value of $SORTID_STATE_DIR means from here, and what it means for this process. */
static sortid_status folder_resolve(const path_text *value, path_text *from_here,
                                    const path_text **pinned, sortid_error *why) {
    builder absolute = BUILDER(from_here->text);
    bool is_known = path_make_absolute(value->text, &absolute);
    *pinned = from_here;
    if (same_text(value->text, absolute.text))
        return SORTID_OK;
    folder_pin *head = atomic_load(&folder_pins), *fresh = NULL;
    do {
        for (const folder_pin *pin = head; pin; pin = pin->next) {
            if (same_text(pin->value.text, value->text)) {
                free(fresh);
                *pinned = &pin->absolute;
                return SORTID_OK;
            }
        }
        if (!is_known)
            return spec_refuse_relative_folder(value->text, why);
        if (!fresh && !(fresh = malloc(sizeof *fresh)))
            return OUT_OF_MEMORY(why);
        *fresh = (folder_pin){head, *value, *from_here};
    } while (!atomic_compare_exchange_strong(&folder_pins, &head, fresh));
    return SORTID_OK;
}

void folder_pin_chosen(void) {
    path_text value, from_here;
    const path_text *pinned;
    builder chosen = BUILDER(value.text);
    if (HAS_FILES && folder_chosen(&chosen))
        (void)folder_resolve(&value, &from_here, &pinned, NULL);
}

void folder_path_of(const path_text *folder, const sortid_scheme *scheme, uint64_t worker,
                    path_text *path) {
    builder out = BUILDER(path->text);
    builder_append(&out, "%s/%s-%016" PRIx64 STATE_SUFFIX, folder->text, scheme->space_name,
                   worker);
}

static bool folder_holds_state(const path_text *folder, const sortid_scheme *scheme,
                               file_identity *out) {
    path_text path;
    os_file file;
    folder_path_of(folder, scheme, scheme->base.low, &path);
    if (file_open(path.text, false, &file) != 0)
        return false;
    *out = file.identity;
    file_close(&file);
    return true;
}

static sortid_status folder_from_variable(const sortid_scheme *scheme, const path_text *value,
                                          builder *out, sortid_error *why) {
    path_text from_here;
    const path_text *pinned;
    TRY(folder_resolve(value, &from_here, &pinned, why));
    builder_append(out, "%s", pinned->text);
    /* Another run may have read the variable from here. Passing its state by would repeat ids. */
    file_identity other, own;
    if (same_text(pinned->text, from_here.text) || !scheme ||
        !folder_holds_state(&from_here, scheme, &other) ||
        (folder_holds_state(pinned, scheme, &own) && memcmp(&own, &other, sizeof own) == 0))
        return SORTID_OK;
    return FAIL(why, STATE,
                "SORTID_STATE_DIR is relative and this process has changed its folder, so it could "
                "also mean %s, which holds state for these ids; set it to the full path of the "
                "folder whose last id is the highest, as `sortid state` shows",
                error_quote_path(from_here.text).text);
}

sortid_status folder_of(const sortid_scheme *scheme, state_folder *folder, sortid_error *why) {
    path_text value;
    builder out = BUILDER(folder->path.text), chosen = BUILDER(value.text);
    space *here = atomic_load(&scheme->binding->space);
    const char *own =
        scheme->state_path ? scheme->state_path : atomic_load(&scheme->binding->folder);
    const char *users = here ? atomic_load(&here->user_folder) : NULL;
    bool counted = scheme_has_trait(scheme, SORTID_COUNTED);
    folder->is_users = !own && !folder_chosen(&chosen);
    if (own)
        builder_append(&out, "%s", own);
    else if (!folder->is_users)
        TRY(folder_from_variable(scheme, &value, &out, why));
    else if (users)
        builder_append(&out, "%s", users);
    else if (counted || !folder_of_user(&out))
        return FAIL(why, STATE, "%s; set state=DIR or SORTID_STATE_DIR to a folder that lasts",
                    counted ? "tickets would start over without their state file"
                            : "there is no home folder for the state file");
    if (strstr(out.text, "/~/") || (out.len > 1 && same_text(out.text + out.len - 2, "/~")))
        return FAIL(why, STATE,
                    "the state folder %s holds a ~ that no shell expanded; give a full path",
                    error_quote_path(out.text).text);
    if (out.len > PATH_SIZE - 64)
        return FAIL(why, STATE, "the state folder's path is too long");
    return SORTID_OK;
}

static bool folder_keep_in(char *_Atomic *place, const state_folder *folder) {
    if (atomic_load(place))
        return true;
    char *none = NULL, *copy = text_copy(folder->path.text);
    if (copy && !atomic_compare_exchange_strong(place, &none, copy))
        free(copy);
    return atomic_load(place) != NULL;
}

sortid_status folder_keep(const sortid_scheme *scheme, const state_folder *folder,
                          sortid_error *why) {
    bool kept = scheme->state_path || folder_keep_in(&scheme->binding->folder, folder);
    if (kept && folder->is_users)
        kept = folder_keep_in(&space_of(scheme)->user_folder, folder);
    return kept ? SORTID_OK : OUT_OF_MEMORY(why);
}

size_t sortid_state_folder(char *out, size_t cap) {
    path_text value, folder;
    builder chosen = BUILDER(value.text), text = BUILDER(folder.text);
    if (folder_chosen(&chosen))
        (void)folder_from_variable(NULL, &value, &text, NULL);
    else
        (void)folder_of_user(&text);
    return text_deliver(text.text, text.len, out, cap);
}
