#include "lease/store.h"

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
