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
static json_t *key_of(const etcd *self, const char *space, char last, const uint64_t *worker) {
    buffer key = {0};
    buffer_printf(&key, "%s/%s%c", etcd_client_prefix(self->client), space, last);
    if (worker)
        buffer_printf(&key, "%" PRIu64, *worker);
    json_t *string = key.failed ? NULL : encode(key.data, key.len);
    buffer_free(&key);
    return string;
}

static bool add_pair(store_rows *out, const json_t *pair, sortid_error *why) {
    char *key = decode(json_object_get(pair, "key"));
    char *record = decode(json_object_get(pair, "value"));
    const char *slash = key ? strrchr(key, '/') : NULL;
    bool is_added = slash && record ? store_rows_add(out, slash + 1, record, why)
                                    : fail(why, SORTID_ERR_STATE, "etcd's answer cannot be read");
    free(key);
    free(record);
    return is_added;
}

static bool read_keys(store *base, const char *space, const uint64_t *worker, store_rows *out,
                      sortid_error *why) {
    etcd *self = (etcd *)base;
    json_t *key = key_of(self, space, '/', worker);
    json_t *request =
        worker ? json_pack("{so}", "key", key)
               : json_pack("{soso}", "key", key, "range_end", key_of(self, space, '0', NULL));
    json_t *answer = etcd_client_call(self->client, "/v3/kv/range", request, why);
    int64_t date = etcd_client_date(self->client);
    out->tells_time = date >= 0;
    out->earliest = date * 1000;
    out->latest = out->earliest + 1000;

    bool is_read = answer != NULL;
    const json_t *pairs = json_object_get(answer, "kvs");
    for (size_t i = 0; is_read && i < json_array_size(pairs); i++)
        is_read = add_pair(out, json_array_get(pairs, i), why);
    json_decref(answer);
    return is_read;
}

static store_result swap_key(store *base, const store_swap *change, sortid_error *why) {
    etcd *self = (etcd *)base;
    const char *expected = change->expected, *record = change->record;
    json_t *key = key_of(self, change->space, '/', &change->worker);
    json_t *compare = expected ? json_pack("{sOssssso}", "key", key, "result", "EQUAL", "target",
                                           "VALUE", "value", encode(expected, strlen(expected)))
                               : json_pack("{sOssssss}", "key", key, "result", "EQUAL", "target",
                                           "CREATE", "create_revision", "0");
    json_t *request = json_pack("{s[o]s[{s{soso}}]}", "compare", compare, "success", "request_put",
                                "key", key, "value", encode(record, strlen(record)));
    json_t *answer = etcd_client_call(self->client, "/v3/kv/txn", request, why);
    if (!answer)
        return STORE_FAILED;
    bool is_swapped = json_is_true(json_object_get(answer, "succeeded"));
    json_decref(answer);
    return is_swapped ? STORE_SWAPPED : STORE_CONFLICT;
}

static void close_store(store *base) {
    etcd_client_free(((etcd *)base)->client);
    free(base);
}

store *store_open_etcd(const store_settings *settings, sortid_error *why) {
    if (settings->schema) {
        describe(why, SORTID_ERR_SPEC,
                 "--lease-schema is for PostgreSQL; with etcd, the URL's path says where keys lie");
        return NULL;
    }
    etcd_client *client = etcd_client_new(settings->url, settings->timeout_ms, why);
    if (!client)
        return NULL;
    etcd *self = malloc(sizeof *self);
    if (!self) {
        etcd_client_free(client);
        describe(why, SORTID_ERR_SYSTEM, "out of memory");
        return NULL;
    }
    *self = (etcd){{read_keys, swap_key, close_store}, client};
    return &self->base;
}
