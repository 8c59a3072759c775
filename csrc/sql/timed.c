/* The script for ids that begin with a time: their readers and, where it is safe, a generator. */
#include <inttypes.h>

#include "script.h"

enum {
    SQL_MICROSECOND = 10,
    SQL_RANDOM_COUNT_BITS = 12, /* of a 64-bit random id; the bits below are fresh for each id */
    SQL_STORED_TICK_BITS = 47   /* 4,459 years of milliseconds, and room for a count */
};

typedef struct sql_layout {
    const sortid_scheme *scheme;
    const sortid_info *info;
    sortid_field fields[SORTID_FIELDS_MAX]; /* the first is the time */
    size_t count;
    sortid_id lowest, highest; /* of the first tick */
} sql_layout;

static const sortid_field *sql_field_with(const sql_layout *layout, sortid_role role) {
    for (size_t i = 0; i < layout->count; i++)
        if (layout->fields[i].role == role)
            return &layout->fields[i];
    return NULL;
}

static void sql_set_hex(sql_script *script, const char *key, const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++)
        sql_append(script, key, "%02x", bytes[i]);
}

/* Parentheses keep a minus sign from starting a comment. */
static void sql_set_micros(sql_script *script, const char *key, sortid_time time) {
    sql_set(script, key, time < 0 ? "(%" PRId64 ")" : "%" PRId64, time / SQL_MICROSECOND);
}

/* The bounds of the first tick show which bits are the same in every id. */
static void sql_describe_bits(sql_script *script, const sql_layout *layout, bool sign_is_zero) {
    const sortid_info *info = layout->info;
    sortid_id lowest = layout->lowest, highest = layout->highest;
    uint8_t constant[sizeof lowest.bytes] = {0};
    for (size_t i = 0; i < info->byte_size; i++)
        constant[i] = (uint8_t) ~((lowest.bytes[i] ^ highest.bytes[i]) | layout->fields[0].mask[i]);
    if (sign_is_zero)
        constant[0] |= 0x80;
    sql_set_hex(script, "lowest", lowest.bytes, info->byte_size);
    sql_set_hex(script, "highest", highest.bytes, info->byte_size);
    sql_set_hex(script, "constant_mask", constant, info->byte_size);
}

static void sql_describe_time(sql_script *script, const sql_layout *layout, bool sign_is_zero) {
    const sortid_info *info = layout->info;
    const sortid_field *time = &layout->fields[0];
    uint64_t last_tick = ((uint64_t)info->last_time - (uint64_t)info->epoch) / (uint64_t)info->tick;
    uint64_t sign_tick = UINT64_C(1) << (time->bits - 1);
    bool reaches_sign = info->bits == 64 && sign_tick <= last_tick;
    if (reaches_sign && sign_is_zero)
        last_tick = sign_tick - 1;

    char first[SORTID_TIME_SIZE], last[SORTID_TIME_SIZE];
    sortid_format_time(info->epoch, first, sizeof first);
    sortid_format_time((sortid_time)((uint64_t)info->epoch + last_tick * (uint64_t)info->tick),
                       last, sizeof last);
    sql_set(script, "range_hint", "They run from %s to %s.%s", first, last,
            reaches_sign && sign_is_zero ? " Later ones fit a bigint with form=shifted." : "");
    if (reaches_sign && info->form == SORTID_FORM_SIGNED) {
        sortid_format_time((sortid_time)((uint64_t)info->epoch + sign_tick * (uint64_t)info->tick),
                           last, sizeof last);
        sql_set(script, "sign_change", "%s", last);
        sql_flag(script, "wraps", true);
    }

    sql_set(script, "last_tick", "%" PRIu64, last_tick);
    sql_set(script, "time_place", "%u", info->byte_size * 8 - time->shift - time->bits + 1);
    sql_set(script, "time_bits", "%u", time->bits);
    sql_set(script, "time_shift", "%u", time->shift);
    sql_set_micros(script, "tick", info->tick);
    sql_set_micros(script, "epoch", info->epoch);
    sql_set_micros(script, "tick_origin",
                   info->epoch - (info->traits & SORTID_ROUNDS ? info->tick / 2 : 0));
}

/* Stored in the database and compared by every later run: its wording is fixed. */
static void sql_describe_format(sql_script *script, const sql_layout *layout) {
    const sortid_info *info = layout->info;
    sql_set(script, "format",
            "v%d %s form=%s epoch=%" PRId64 "us tick=%" PRId64 "us layout=", SQL_OBJECTS_VERSION,
            info->name, sortid_form_name(info->form), info->epoch / SQL_MICROSECOND,
            info->tick / SQL_MICROSECOND);
    for (size_t i = 0; i < layout->count; i++)
        sql_append(script, "format", "%s%s:%u", i ? "," : "", layout->fields[i].name,
                   layout->fields[i].bits);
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
    if (sortid_spec_get(layout->scheme, "backfill", strlen("backfill"), NULL, 0))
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

/* Returns the template of next_id(), or NULL with a warning if there is none. */
static const char *const *sql_describe_generator(sql_script *script, const sql_layout *layout) {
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
        return sql_postgresql_next_random;
    /* So few random bits would collide within one large INSERT. */
    sql_flag(script, "random", true);
    sql_describe_counter(script, layout, SQL_RANDOM_COUNT_BITS,
                         layout->fields[0].shift - SQL_RANDOM_COUNT_BITS);
    return sql_postgresql_next_counted;
}

/* The templates need the time in one piece at the top, and fields that use all their values. */
static bool sql_read_layout(const sortid_scheme *scheme, sql_layout *layout) {
    const sortid_info *info = layout->info = sortid_scheme_info(scheme);
    const sortid_field *time = layout->fields;
    layout->scheme = scheme;
    layout->count = sortid_fields(scheme, NULL, layout->fields);
    if (!info->byte_size || info->tick < SORTID_MILLISECOND || time->role != SORTID_ROLE_TIME ||
        time->shift + time->bits != info->bits || !sql_knows_form(info) ||
        sortid_bound(scheme, info->epoch, 0, &layout->lowest, NULL) != SORTID_OK ||
        sortid_bound(scheme, info->epoch, 1, &layout->highest, NULL) != SORTID_OK)
        return false;
    for (const sortid_field *field = time + 1; field < time + layout->count; field++)
        for (size_t i = 0; i < info->byte_size && field->role != SORTID_ROLE_CONSTANT; i++)
            if (field->mask[i] & ~layout->highest.bytes[i])
                return false;
    return true;
}

static bool sql_refuse_scheme(sql_job *job, const sortid_scheme *scheme) {
    const char *name, *separator = "";
    if (sortid_spec_get(scheme, "layout", strlen("layout"), NULL, 0))
        return sql_refuse(job, "there is no SQL for a layout that does not start with timestamp");
    sql_refuse(job, "there is no SQL for %s; there is for", sortid_scheme_info(scheme)->name);
    for (size_t i = 0; (name = sortid_scheme_name(i)); i++) {
        sortid_scheme *other;
        sql_layout layout;
        if (sortid_scheme_new(name, strlen(name), &other, NULL) != SORTID_OK)
            continue;
        if (sql_read_layout(other, &layout) || sortid_scheme_info(other)->traits & SORTID_COUNTED) {
            sql_refuse(job, "%s %s", separator, name);
            separator = ",";
        }
        sortid_scheme_free(other);
    }
    return false;
}

bool sql_print_timed(sql_script *script, const sortid_scheme *scheme) {
    sql_layout layout;
    if (!strcmp(sortid_scheme_info(scheme)->name, "typeid"))
        return sql_refuse(script->job,
                          "store TypeIDs in a uuid column, and use `sortid sql uuid7`");
    if (!(sortid_scheme_info(scheme)->traits & SORTID_NUMBERED) &&
        sortid_spec_get(scheme, "accept", strlen("accept"), NULL, 0))
        return sql_refuse(script->job, "the SQL reads only version 7, so leave out accept=any");
    if (!sql_read_layout(scheme, &layout))
        return sql_refuse_scheme(script->job, scheme);
    if (layout.info->epoch % SQL_MICROSECOND || layout.info->tick % SQL_MICROSECOND)
        return sql_refuse(script->job,
                          "PostgreSQL counts whole microseconds, so the epoch and tick must too");

    sql_type type;
    const char *const *form = sql_describe_form(script, layout.info, &type);
    bool sign_is_zero = type == SQL_BIGINT && layout.info->form == SORTID_FORM_INT;
    sql_describe_bits(script, &layout, sign_is_zero);
    sql_describe_time(script, &layout, sign_is_zero);
    sql_describe_format(script, &layout);
    const char *const *generator = sql_describe_generator(script, &layout);
    sql_set(script, "scheme", "%s", layout.info->name);
    sql_flag(script, "timed", true);
    sql_flag(script, "generates", generator);

    sql_render(script, sql_postgresql_begin);
    sql_render(script, form);
    sql_render(script, sql_postgresql_times);
    if (generator == sql_postgresql_next_counted)
        sql_render(script, sql_postgresql_sequences);
    if (generator)
        sql_render(script, generator);
    sql_render(script, sql_postgresql_end);
    return true;
}
