/* Records lie at PREFIX/SPACE/WORKER. The gateway spells keys and values in base 64. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "buffer.h"
#include "lease/etcd_client.h"
#include "lease/store.h"
#include "report.h"

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

typedef struct etcd {
    store base;
    etcd_client *client;
    const char *space;
} etcd;

static json_t *encode(const char *bytes, size_t len) {
    buffer text = {0};
    for (size_t i = 0; i < len; i += 3) {
        uint32_t group = 0;
        for (size_t k = i; k < i + 3; k++)
            group = group << 8 | (k < len ? (unsigned char)bytes[k] : 0);
        for (size_t k = 0; k < 4; k++)
            buffer_add(&text, i + k <= len ? &base64[group >> (18 - 6 * k) & 63] : "=", 1);
    }
    json_t *string = text.failed ? NULL : json_stringn(len ? text.data : "", text.len);
    buffer_free(&text);
    return string;
}

/* The gateway leaves empty values out, so a missing string is an empty one. */
static char *decode(const json_t *string) {
    char *bytes = calloc(json_string_length(string) + 1, 1), *end = bytes;
    uint32_t group = 0, bits = 0;
    const char *digit;
    for (const char *at = json_string_value(string); bytes && at && *at; at++) {
        if (!(digit = strchr(base64, *at)))
            continue;
        group = (group & 0xff) << 6 | (uint32_t)(digit - base64);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            *end++ = (char)(group >> bits & 0xff);
        }
    }
    return bytes;
}

/* Without a worker the key ends in `last`: '/' starts the space's keys, and '0' follows them. */
static json_t *key_of(const etcd *self, char last, const uint64_t *worker) {
    buffer key = {0};
    buffer_printf(&key, "%s/%s%c", etcd_client_prefix(self->client), self->space, last);
    if (worker)
        buffer_printf(&key, "%" PRIu64, *worker);
    json_t *string = key.failed ? NULL : encode(key.data, key.len);
    buffer_free(&key);
    return string;
}

static bool add_pair(buffer *lines, const json_t *pair, sortid_error *why) {
    char *key = decode(json_object_get(pair, "key"));
    char *record = decode(json_object_get(pair, "value"));
    const char *slash = key ? strrchr(key, '/') : NULL;
    bool is_read = slash && record && !strpbrk(slash, " \n");
    for (char *end; is_read && (end = strchr(record, '\n'));)
        *end = '?';
    if (is_read)
        buffer_printf(lines, "%s %s\n", slash + 1, record);
    free(key);
    free(record);
    return is_read || fail(why, SORTID_ERR_STATE, "etcd's answer cannot be read");
}

static bool read_keys(etcd *self, const uint64_t *worker, buffer *lines, sortid_error *why) {
    json_t *key = key_of(self, '/', worker);
    json_t *request = worker
                          ? json_pack("{so}", "key", key)
                          : json_pack("{soso}", "key", key, "range_end", key_of(self, '0', NULL));
    json_t *answer = etcd_client_call(self->client, "/v3/kv/range", request, why);
    int64_t date = etcd_client_date(self->client);
    if (date >= 0)
        buffer_printf(lines, "time %" PRId64 " %" PRId64 "\n", date * 1000, date * 1000 + 1000);

    bool is_read = answer != NULL;
    const json_t *pairs = json_object_get(answer, "kvs");
    for (size_t i = 0; is_read && i < json_array_size(pairs); i++)
        is_read = add_pair(lines, json_array_get(pairs, i), why);
    json_decref(answer);
    return is_read;
}

static bool swap_key(etcd *self, const sortid_lease_task *task, int *changed, sortid_error *why) {
    const char *expected = task->expected, *record = task->record;
    json_t *key = key_of(self, '/', &task->worker);
    json_t *compare = expected ? json_pack("{sOssssso}", "key", key, "result", "EQUAL", "target",
                                           "VALUE", "value", encode(expected, strlen(expected)))
                               : json_pack("{sOssssss}", "key", key, "result", "EQUAL", "target",
                                           "CREATE", "create_revision", "0");
    json_t *request = json_pack("{s[o]s[{s{soso}}]}", "compare", compare, "success", "request_put",
                                "key", key, "value", encode(record, strlen(record)));
    json_t *answer = etcd_client_call(self->client, "/v3/kv/txn", request, why);
    *changed = json_is_true(json_object_get(answer, "succeeded"));
    json_decref(answer);
    return answer != NULL;
}

static bool run_task(store *base, const sortid_lease_task *task, buffer *answer, int *changed,
                     sortid_error *why) {
    etcd_client_limit(((etcd *)base)->client, task->time);
    if (task->step == SORTID_LEASE_WRITE)
        return swap_key((etcd *)base, task, changed, why);
    return read_keys((etcd *)base, task->is_for_one_worker ? &task->worker : NULL, answer, why);
}

static void close_store(store *base) {
    etcd_client_free(((etcd *)base)->client);
    free(base);
}

store *store_open_etcd(const store_settings *settings, sortid_error *why) {
    etcd_client *client = etcd_client_new(settings->url, why);
    if (!client)
        return NULL;
    etcd *self = malloc(sizeof *self);
    if (!self) {
        etcd_client_free(client);
        describe(why, SORTID_ERR_SYSTEM, "out of memory");
        return NULL;
    }
    *self = (etcd){{SORTID_STORE_RECORDS, run_task, close_store}, client, settings->space};
    return &self->base;
}
