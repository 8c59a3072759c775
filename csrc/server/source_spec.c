/* From NAME=SPEC to a source. */
#include <stdlib.h>
#include <string.h>

#include "lease/lease.h"
#include "report.h"
#include "source.h"

static const char name_letters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

static bool open_scheme(const char *spec, const char *folder, sortid_scheme **out,
                        sortid_error *why) {
    if (sortid_scheme_new(spec, strlen(spec), out, why) != SORTID_OK)
        return false;
    const sortid_info *info = sortid_scheme_info(*out);
    if (!folder || !(info->traits & (SORTID_SHARES_STATE | SORTID_COUNTED)) ||
        sortid_spec_get(*out, "state", strlen("state"), NULL, 0))
        return true;
    sortid_scheme_free(*out);
    *out = NULL;
    char whole[SORTID_SPEC_SIZE];
    return sortid_spec_add(spec, strlen(spec), "state", strlen("state"), folder, strlen(folder),
                           true, whole, sizeof whole, why) == SORTID_OK &&
           sortid_scheme_new(whole, strlen(whole), out, why) == SORTID_OK;
}

static bool attach_lease(source *self, source *list, const options *settings, sortid_error *why) {
    if (!lease_is_wanted(self->scheme))
        return true;
    if (!settings->lease)
        return fail(why, SORTID_ERR_SPEC, "a spec with a leased field needs --lease URL");
    for (source *other = list; other != self && !self->lease; other = other->next)
        if (!strcmp(other->info->spec, self->info->spec))
            self->lease = other->lease;
    if (!self->lease)
        self->lease = lease_new(self->name, self->scheme, settings, why);
    return self->lease != NULL;
}

source *source_find(source *list, const char *name, size_t len) {
    while (list && (strlen(list->name) != len || memcmp(list->name, name, len) != 0))
        list = list->next;
    return list;
}

bool source_add(source **list, const char *argument, const options *settings, sortid_error *why) {
    size_t len = strspn(argument, name_letters);
    if (!len || len >= sizeof(*list)->name || argument[len] != '=' ||
        (strstr(argument, "://") && strchr(argument, '@')))
        return fail(why, SORTID_ERR_SPEC,
                    "a scheme is given as one argument NAME=SPEC, such as 'ids=typeid "
                    "prefix=user'; NAME has up to 64 letters, digits, _ and -");
    if (source_find(*list, argument, len))
        return fail(why, SORTID_ERR_SPEC, "the name %.*s is given twice", (int)len, argument);

    source *self = calloc(1, sizeof *self);
    if (!self)
        return fail(why, SORTID_ERR_SYSTEM, "out of memory");
    source **end = list;
    while (*end)
        end = &(*end)->next;
    *end = self;
    memcpy(self->name, argument, len);
    TAILQ_INIT(&self->singles.draws);
    TAILQ_INIT(&self->batches.draws);

    if (open_scheme(argument + len + 1, settings->state, &self->scheme, why)) {
        self->info = sortid_scheme_info(self->scheme);
        self->backlog = backlog_for(self->scheme, settings->wait_ms);
        if (attach_lease(self, *list, settings, why))
            return true;
    }
    return fail(why, why->status, "%s: %s", self->name, why->message);
}
