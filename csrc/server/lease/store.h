/* A store does the tasks that the core's lease hands out. Calls block, and give up in time. */
#ifndef SORTIDD_STORE_H
#define SORTIDD_STORE_H

#include <stdbool.h>

#include "buffer.h"
#include "sortid.h"

/* The texts must outlive the store. */
typedef struct store_settings {
    const char *url;
    const char *space;
} store_settings;

typedef struct store store;
struct store {
    sortid_store kind;
    /* Gives what sortid_lease_answer takes. */
    bool (*run)(store *self, const sortid_lease_task *task, buffer *answer, int *changed,
                sortid_error *why);
    void (*close)(store *self);
};

/* Checks the URL; connects only when first used. No error repeats any of the URL. */
store *store_open(const store_settings *settings, sortid_error *why);
store *store_open_postgresql(const store_settings *settings, sortid_error *why);
store *store_open_etcd(const store_settings *settings, sortid_error *why);

#endif
