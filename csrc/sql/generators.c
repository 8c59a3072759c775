/* Chooses how next_id() and id_at() make ids, where it is safe that they do. */
#include <inttypes.h>

#include "script.h"

enum {
    SQL_RANDOM_COUNT_BITS = 12,   /* of a 64-bit random id; the bits below are fresh for each id */
    SQL_STORED_TICK_BITS = 47,    /* 4,459 years of milliseconds, and room for a count */
    SQL_LEAST_FRACTION_BITS = 12, /* as in RFC 9562, section 6.2, method 3 */
    SQL_NOISE_BITS = 104          /* that at_random.sql takes from one random UUID */
};

#define SQL_PERIOD (128 * SORTID_MILLISECOND)

static const sortid_field *sql_field_with(const sql_layout *layout, sortid_role role) {
    for (size_t i = 0; i < layout->count; i++)
        if (layout->fields[i].role == role)
            return &layout->fields[i];
    return NULL;
}

static void sql_describe_counter(sql_script *script, const sql_layout *layout, unsigned bits,
                                 unsigned shift) {
    const sortid_info *info = layout->info;
    unsigned tick_bits = layout->fields[0].bits;
    unsigned count_bits =
        63 - (tick_bits < SQL_STORED_TICK_BITS ? tick_bits : SQL_STORED_TICK_BITS);
    /* At least three quarters of the counts are slack. */
    uint64_t limit = UINT64_C(1) << (bits < count_bits - 2 ? bits : count_bits - 2);
    sql_set(script, "count_bits", "%u", count_bits);
    sql_set(script, "count_mask", "%" PRIu64, (UINT64_C(1) << count_bits) - 1);
    sql_set(script, "count_limit", "%" PRIu64, limit);
    sql_set(script, "sequence_shift", "%u", shift);
    sql_set(script, "drift_ticks", "%" PRId64,
            info->max_drift / info->tick + (info->max_drift % info->tick != 0));
    /* Not from max_drift, which a later run may change: a crash would then skip too little. */
    unsigned period_bits = 0;
    while (info->tick <= SQL_PERIOD >> (period_bits + 1))
        period_bits++;
    sql_set(script, "period_bits", "%u", period_bits);
    sql_set(script, "period_shift", "%u", count_bits + period_bits);
    /* The lock's holder may sleep for two ticks. lock_timeout takes 32 bits of milliseconds. */
    int64_t lock_wait = 10000 + 2 * (info->tick / SORTID_MILLISECOND);
    sql_set(script, "lock_wait", "%" PRId64, lock_wait < INT32_MAX ? lock_wait : INT32_MAX);
    sql_set(script, "start", "%" PRIu64, limit); /* the first tick, full */
    sql_set(script, "step", "1");
}

static const char *const *sql_omit_next_id(sql_script *script, const char *before, const char *name,
                                           const char *after) {
    snprintf(script->job->warning, sizeof script->job->warning, "there is no next_id()%s%s%s",
             before, name, after);
    return NULL;
}

static const char *const *sql_describe_worker(sql_script *script, const sql_layout *layout,
                                              const sortid_field *sequence) {
    if (sql_has_option(layout->scheme, "backfill"))
        return sql_omit_next_id(script, ", since ", "backfill=yes", " makes no live ids");
    for (const sortid_field *field = layout->fields; field < layout->fields + layout->count;
         field++)
        if (field->role == SORTID_ROLE_NODE && field->setting != SORTID_FIXED)
            return sql_omit_next_id(script, "; for one, set ", field->name,
                                    "= to a number that only this database uses");

    uint64_t node_bits = 0;
    sql_flag(script, "owns_number", true);
    sql_set(script, "own_number", "This worker number");
    sql_set(script, "generator", " next_id");
    for (size_t i = 0; i < layout->count; i++) {
        const sortid_field *field = &layout->fields[i];
        if (field->role != SORTID_ROLE_NODE)
            continue;
        node_bits |= field->low << field->shift;
        sql_append(script, "generator", " %s=%" PRIu64, field->name, field->low);
    }
    sql_set(script, "node_bits", "%" PRIu64, node_bits);
    sql_describe_counter(script, layout, sequence->bits, sequence->shift);
    return sql_postgresql_next_counted;
}

/* Whether next_id() would fill in the field as the library does. */
static bool sql_can_fill(const sortid_info *info, const sortid_field *field) {
    if (info->traits & SORTID_NUMBERED)
        return info->byte_size == 8 &&
               (field->role == SORTID_ROLE_NODE || field->role == SORTID_ROLE_SEQUENCE);
    if (info->byte_size > 8)
        return field->role == SORTID_ROLE_RANDOM || field->role == SORTID_ROLE_CONSTANT;
    /* One field, which holds the count and then no more bits than a positive integer has. */
    return field->role == SORTID_ROLE_RANDOM && field->shift == 0 &&
           field->bits >= SQL_RANDOM_COUNT_BITS && field->bits <= SQL_RANDOM_COUNT_BITS + 30;
}

/* The microsecond within a tick goes at the top of the first random field. */
static const char *const *sql_describe_order(sql_script *script, const sql_layout *layout) {
    const sortid_info *info = layout->info;
    const sortid_field *random = sql_field_with(layout, SORTID_ROLE_RANDOM);
    char order[16];
    sortid_spec_get(layout->scheme, "order", strlen("order"), order, sizeof order);
    unsigned bits = SQL_LEAST_FRACTION_BITS;
    while (INT64_C(1) << bits < info->tick / SQL_MICROSECOND)
        bits++;
    if (!random)
        return sql_omit_next_id(script, ", since ", info->name, " ids have no random bits");
    if (!strcmp(order, "none") || random->bits < bits || bits > 30)
        return sql_postgresql_next_random;
    /* A clock that gives one microsecond twice has not stepped back. */
    int64_t drift = (info->max_drift + SORTID_MILLISECOND) / SQL_MICROSECOND;
    sql_set(script, "drift", "%" PRId64, drift);
    sql_set(script, "order_key", "%" PRIx64 "_%" PRIx64, (uint64_t)info->epoch, (uint64_t)drift);
    sql_set(script, "fraction_bits", "%u", bits);
    sql_set(script, "fraction_place", "%u", info->byte_size * 8 - random->shift - random->bits + 1);
    bool is_plain = layout->is_uuid7 && layout->form.type == SQL_UUID;
    sql_flag(script, "plain_uuid7", is_plain);
    /* uuidv7() never starts afresh, however far the clock steps back. */
    sql_flag(script, "may_be_builtin", is_plain && !sql_has_option(layout->scheme, "max_drift"));
    return sql_postgresql_next_ordered;
}

const char *const *sql_describe_backdating(sql_script *script, const sql_layout *layout) {
    const sortid_info *info = layout->info;
    unsigned free_bits = layout->fields[0].shift;
    if (!sql_field_with(layout, SORTID_ROLE_RANDOM) || sql_field_with(layout, SORTID_ROLE_NODE) ||
        sql_field_with(layout, SORTID_ROLE_DATA))
        return NULL;
    if (info->byte_size <= 8) {
        if (!sql_can_fill(info, &layout->fields[1]))
            return NULL;
        sql_set(script, "given_last", "%" PRIu64, (UINT64_C(1) << free_bits) - 1);
        return sql_postgresql_at_counted;
    }
    unsigned noise_bits = free_bits > SQL_NOISE_BITS ? 2 * SQL_NOISE_BITS : SQL_NOISE_BITS;
    int padding = (int)info->byte_size * 8 - (int)noise_bits;
    sql_flag(script, "double_noise", noise_bits > SQL_NOISE_BITS);
    sql_set(script, "noise_padding", "%.*d", padding > 0 ? padding / 4 : 0, 0);
    return sql_postgresql_at_random;
}

const char *const *sql_describe_generator(sql_script *script, const sql_layout *layout) {
    const sortid_field *sequence = sql_field_with(layout, SORTID_ROLE_SEQUENCE);
    bool numbered = layout->info->traits & SORTID_NUMBERED;
    sql_set(script, "generator", "%s", "");
    if (sequence && !numbered)
        return sql_omit_next_id(script, ", since ", layout->info->name,
                                " ids hold a process's own counter");
    for (size_t i = 1; i < layout->count; i++)
        if (!sql_can_fill(layout->info, &layout->fields[i]))
            return sql_omit_next_id(script, ", since SQL cannot fill in ", layout->fields[i].name,
                                    "");
    if (numbered)
        return sequence ? sql_describe_worker(script, layout, sequence)
                        : sql_omit_next_id(script, ", since ", layout->info->name,
                                           " ids have no sequence");
    sql_set(script, "generator", " next_id");
    if (layout->info->byte_size > 8)
        return sql_describe_order(script, layout);
    /* So few random bits would collide within one large INSERT. */
    sql_flag(script, "random", true);
    sql_describe_counter(script, layout, SQL_RANDOM_COUNT_BITS,
                         layout->fields[0].shift - SQL_RANDOM_COUNT_BITS);
    return sql_postgresql_next_counted;
}
