/* Input: a digit for the kind of store, and then that store's answers, each after a zero byte. One
 * that starts with ! is a failure, and with = a changed row. In an answer, \1 stands for the
 * present time and \2 for the last record that the lease has sent. */
#define _GNU_SOURCE
#include <time.h>

#include "fuzz.h"

static char answer[1 << 16], sent[1024];

static size_t take_answer(input_part *rest) {
    size_t length = 0;
    for (; rest->length && length < sizeof answer - sizeof sent; rest->length--, rest->text++) {
        if (*rest->text == '\1')
            length += (size_t)sprintf(answer + length, "%lld000", (long long)time(NULL));
        else if (*rest->text == '\2')
            length += (size_t)sprintf(answer + length, "%s", sent);
        else if (*rest->text)
            answer[length++] = *rest->text;
        else
            break;
    }
    if (rest->length)
        *rest = (input_part){rest->text + 1, rest->length - 1};
    answer[length] = '\0';
    return length;
}

static long long number_after(const char *record, const char *key) {
    const char *at = strstr(record, key);
    REQUIRE(at);
    return strtoll(at + strlen(key), NULL, 10);
}

/* A swap replaces only what the store has just shown, and SQL is never cut short. */
static void check_swap(const sortid_lease_task *task, sortid_store store) {
    REQUIRE(number_after(task->record, "\"floor\":") <= number_after(task->record, "\"ceiling\":"));
    REQUIRE(!task->expected || strstr(answer, task->expected));
    REQUIRE(store == SORTID_STORE_RECORDS || strstr(task->text, task->record));
    REQUIRE(strlen(task->text) < 4095);
    snprintf(sent, sizeof sent, "%s", task->record);
}

/* Returns whether the lease has been told that a swap went through. */
static bool converse(sortid_lease *lease, sortid_store store, input_part *rest) {
    bool has_swapped = false;
    while (rest->length) {
        const sortid_lease_task *task = sortid_lease_next(lease);
        if (task->step == SORTID_LEASE_REST || task->step == SORTID_LEASE_END)
            break;
        if (task->step == SORTID_LEASE_NOTE || task->step == SORTID_LEASE_WARN) {
            for (const char *c = task->text; *c; c++)
                REQUIRE(*c >= ' ' && *c <= '~');
            continue;
        }
        if (task->record)
            check_swap(task, store);
        size_t length = take_answer(rest);
        has_swapped |= task->record && *answer == '=';
        /* Without a terminator, so that reading past the end is noticed. */
        char *exact = memcpy(malloc(length ? length : 1), answer, length);
        if (*answer == '!')
            sortid_lease_fail(lease, exact, length);
        else
            sortid_lease_answer(lease, exact, length, *answer == '=');
        free(exact);
    }
    return has_swapped;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char spec[] = "snowflake layout=timestamp:41,worker:2,sequence:12 worker=lease";
    input_part rest = {(const char *)data, size};
    take_answer(&rest);
    sortid_store store = (sortid_store)(*answer & 3);
    const char *schema = store == SORTID_STORE_POSTGRESQL && *answer & 4 ? "public" : "";
    sortid_scheme *scheme;
    sortid_lease *lease;
    *sent = '\0';
    REQUIRE(!sortid_scheme_new(spec, strlen(spec), &scheme, NULL));
    REQUIRE(!sortid_lease_new(scheme, store, 0, schema, strlen(schema), "a", 1, 0, &lease, NULL));
    REQUIRE(!succeeded(sortid_lease_ready(lease, &why)));

    bool has_swapped = converse(lease, store, &rest);
    sortid_lease_status status;
    sortid_lease_look(lease, &status);
    REQUIRE(status.grants == has_swapped);
    REQUIRE(!succeeded(sortid_lease_ready(lease, &why)) || has_swapped);
    if (has_swapped)
        REQUIRE(status.ceiling == number_after(sent, "\"ceiling\":") * SORTID_MILLISECOND);

    sortid_lease_close(lease);
    converse(lease, store, &rest);
    REQUIRE(!succeeded(sortid_lease_ready(lease, &why)));
    sortid_lease_free(lease);
    sortid_scheme_free(scheme);
    return 0;
}
