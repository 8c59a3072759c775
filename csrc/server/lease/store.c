#include "lease/store.h"

#include <stdlib.h>
#include <string.h>

#include "report.h"

static const struct {
    const char *prefix;
    store *(*open)(const store_settings *settings, sortid_error *why);
} kinds[] = {
    {"postgresql://", store_open_postgresql},
    {"postgres://", store_open_postgresql},
    {"etcd://", store_open_etcd},
    {"etcds://", store_open_etcd},
};

store *store_open(const store_settings *settings, sortid_error *why) {
    const char *url = settings->url;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        size_t len = strlen(kinds[i].prefix);
        if (strncmp(url, kinds[i].prefix, len) != 0)
            continue;
        /* Part of such a password would be taken for a host, and so appear in errors. */
        const char *last_at = strrchr(url, '@');
        if (last_at && last_at != url + len + strcspn(url + len, "@/?")) {
            describe(why, SORTID_ERR_SPEC,
                     "the lease URL is ambiguous: within its parts write @ as %%40, / as %%2F "
                     "and ? as %%3F");
            return NULL;
        }
        return kinds[i].open(settings, why);
    }
    describe(why, SORTID_ERR_SPEC,
             "the lease URL must start with postgresql://, etcd:// or etcds://");
    return NULL;
}

bool store_rows_add(store_rows *self, const char *worker, const char *record, sortid_error *why) {
    if (!*worker || worker[strspn(worker, "0123456789")])
        return fail(why, SORTID_ERR_STATE, "it holds a lease whose worker is not a number");
    /* The array doubles whenever its size reaches a power of two. */
    if (!(self->count & (self->count - 1))) {
        store_row *rows = realloc(self->rows, (self->count ? 2 * self->count : 1) * sizeof *rows);
        if (!rows)
            return fail(why, SORTID_ERR_SYSTEM, "out of memory");
        self->rows = rows;
    }
    char *copy = strdup(record);
    if (!copy)
        return fail(why, SORTID_ERR_SYSTEM, "out of memory");
    self->rows[self->count++] = (store_row){strtoull(worker, NULL, 10), copy};
    return true;
}

void store_rows_free(store_rows *self) {
    for (size_t i = 0; i < self->count; i++)
        free(self->rows[i].record);
    free(self->rows);
    *self = (store_rows){0};
}
