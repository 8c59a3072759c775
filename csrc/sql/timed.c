/* The script for ids that begin with a time: their readers and, where it is safe, a generator. */
#include <inttypes.h>

#include "script.h"

/* Parentheses keep a minus sign from starting a comment. */
static void sql_set_micros(sql_script *script, const char *key, sortid_time time) {
    sql_set(script, key, time < 0 ? "(%" PRId64 ")" : "%" PRId64, time / SQL_MICROSECOND);
}

/* The bounds of the first tick show which bits are the same in every id. */
static void sql_find_constants(sql_layout *layout) {
    const uint8_t *lowest = layout->lowest.bytes, *highest = layout->highest.bytes;
    for (size_t i = 0; i < layout->info->byte_size; i++) {
        layout->constant_mask[i] =
            (uint8_t) ~((lowest[i] ^ highest[i]) | layout->fields[0].mask[i]);
        layout->has_constants |= layout->constant_mask[i] != 0;
    }
    layout->is_uuid7 = layout->info->byte_size == 16 && layout->fields[0].bits == 48 &&
                       !layout->info->epoch && layout->info->tick == SORTID_MILLISECOND &&
                       lowest[6] == 0x70 && lowest[8] == 0x80;
}

static void sql_describe_bits(sql_script *script, const sql_layout *layout) {
    size_t size = layout->info->byte_size;
    const uint8_t nil[sizeof layout->lowest.bytes] = {0};
    sortid_id id;
    bool holds_any_uuid =
        layout->is_uuid7 && sortid_from_bytes(layout->scheme, nil, size, &id, NULL) == SORTID_OK;
    sql_set(script, "bits", "%zu", size * 8);
    sql_set_hex(script, "lowest", layout->lowest.bytes, size);
    sql_set_hex(script, "highest", layout->highest.bytes, size);
    sql_set_hex(script, "constant_mask", layout->constant_mask, size);
    sql_flag(script, "versioned", layout->is_uuid7);
    sql_flag(script, "holds_any_uuid", holds_any_uuid);
    sql_flag(script, "checks_constants", layout->has_constants && !holds_any_uuid);
}

static void sql_describe_time(sql_script *script, const sql_layout *layout) {
    const sortid_info *info = layout->info;
    bool sign_is_zero = sql_form_is_unsigned(&layout->form);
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

static bool sql_word_has_time(const sql_layout *layout, uint64_t word) {
    sortid_id id = layout->lowest;
    sortid_time time;
    for (size_t i = 0; i < 8; i++)
        id.bytes[i] = (uint8_t)(word >> (56 - 8 * i));
    return sortid_time_of(layout->scheme, &id, &time, NULL) != SORTID_ERR_UNSUPPORTED;
}

/* Whether the lowest ids are plain counters, as Mastodon's early ones are. Finds where they end. */
static bool sql_describe_counters(sql_script *script, const sql_layout *layout) {
    if (layout->info->byte_size != 8 || sql_word_has_time(layout, 0))
        return false;
    uint64_t last = 0;
    for (uint64_t bit = UINT64_C(1) << 62; bit; bit >>= 1)
        if (!sql_word_has_time(layout, last | bit))
            last |= bit;
    sql_set(script, "last_counter", "%016" PRIx64, last);
    return true;
}

/* The next two are stored in the database and compared by every later run: their wording is fixed.
 */
static void sql_describe_spelling(sql_script *script, const sql_layout *layout) {
    const sql_form *form = &layout->form;
    /* Without its text, a TypeID is a UUID v7, and may share a column's functions with one. */
    bool is_uuid7 = layout->is_uuid7 && !(form->has_digits && form->info->form == SORTID_FORM_TEXT);
    sql_set(script, "spelling", "%s form=%s%s%s", is_uuid7 ? "uuid7" : layout->info->name,
            sortid_form_name(layout->info->form), form->prefixed ? " prefixed" : "",
            form->reads_any_prefix ? " freely" : "");
}

static void sql_describe_format(sql_script *script, const sql_layout *layout) {
    const sortid_info *info = layout->info;
    sql_set(script, "format",
            "v%d %s epoch=%" PRId64 "us tick=%" PRId64 "us layout=", SQL_TIMED_VERSION,
            sql_get(script, "spelling"), info->epoch / SQL_MICROSECOND,
            info->tick / SQL_MICROSECOND);
    for (size_t i = 0; i < layout->count; i++)
        sql_append(script, "format", "%s%s:%u", i ? "," : "", layout->fields[i].name,
                   layout->fields[i].bits);
}

/* The templates need the time in one piece at the top, and fields that use all their values. */
static bool sql_read_layout(const sortid_scheme *scheme, sql_layout *layout) {
    const sortid_info *info = sortid_scheme_info(scheme);
    const sortid_field *time = layout->fields;
    *layout = (sql_layout){.scheme = scheme, .info = info};
    layout->count = sortid_fields(scheme, NULL, layout->fields);
    if (!info->byte_size || info->tick < SORTID_MILLISECOND || time->role != SORTID_ROLE_TIME ||
        time->shift + time->bits != info->bits ||
        !sql_find_bounds(scheme, info->epoch, &layout->lowest, &layout->highest))
        return false;
    for (const sortid_field *field = time + 1; field < time + layout->count; field++)
        for (size_t i = 0; i < info->byte_size && field->role != SORTID_ROLE_CONSTANT; i++)
            if (field->mask[i] & ~layout->highest.bytes[i])
                return false;
    sql_find_constants(layout);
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
        if ((sql_read_layout(other, &layout) && sql_read_form(other, &layout.form)) ||
            sortid_scheme_info(other)->traits & SORTID_COUNTED) {
            sql_refuse(job, "%s %s", separator, name);
            separator = ",";
        }
        sortid_scheme_free(other);
    }
    return false;
}

static bool sql_read_scheme(sql_job *job, const sortid_scheme *scheme, sql_layout *layout) {
    const sortid_info *info = sortid_scheme_info(scheme);
    if (!sql_read_layout(scheme, layout))
        return sql_refuse_scheme(job, scheme);
    if (!sql_read_form(scheme, &layout->form))
        return sql_refuse(job, "there is no SQL for %s with form=%s; there is with form=bytes",
                          info->name, sortid_form_name(info->form));
    if (info->epoch % SQL_MICROSECOND || info->tick % SQL_MICROSECOND)
        return sql_refuse(job,
                          "PostgreSQL counts whole microseconds, so the epoch and tick must too");
    return true;
}

/* The column's form, or the one that id_encode shows, with the values that describe it. */
typedef struct sql_side {
    sql_script script;
    sql_layout layout;
    const char *const *form_template;
} sql_side;

static void sql_describe_side(sql_side *side, const sql_form *other) {
    sql_script *script = &side->script;
    const sql_layout *layout = &side->layout;
    const sql_form *form = &layout->form;
    side->form_template = sql_describe_form(script, form);
    sql_describe_bits(script, layout);
    sql_describe_spelling(script, layout);
    sql_flag(script, "reads_bare_uuid", layout->is_uuid7 && sql_get(script, "listed_prefix"));
    sql_set(script, "other_type", "%s", sql_type_name(other));
    sql_flag(script, "other_prefixed", other->prefixed);
    sql_flag(script, "other_unsigned", sql_form_is_unsigned(other));
    sql_flag(script, "has_prefixes", form->prefixed || other->prefixed);
}

/* What the forms' templates call. Two sides that need one of these need the same. */
static void sql_print_helpers(const sql_side *column, const sql_side *shown) {
    bool uses_numbers = false, parses_uuids = false;
    const sql_side *sides[] = {column, shown};
    for (size_t i = 0; i < 2; i++) {
        const sql_form *form = &sides[i]->layout.form;
        uses_numbers |=
            form->type == SQL_NUMERIC || (form->has_digits && !sides[i]->script.digits.bits);
        parses_uuids |= (form->type == SQL_TEXT && !form->has_digits) ||
                        sql_get(&sides[i]->script, "reads_bare_uuid");
    }
    if (column->layout.is_uuid7)
        sql_render(&column->script, sql_postgresql_versions);
    if (uses_numbers)
        sql_render(&column->script, sql_postgresql_numbers);
    if (parses_uuids)
        sql_render(&column->script, sql_postgresql_parse_uuid);
    const sql_side *prefixed = shown->layout.form.prefixed ? shown : column;
    if (prefixed->layout.form.prefixed)
        sql_render(&prefixed->script, sql_postgresql_prefixes);
}

static void sql_print_sides(sql_side *column, const sql_side *shown, bool converts) {
    sql_script *script = &column->script;
    const sql_layout *layout = &column->layout;
    sql_describe_time(script, layout);
    if (!sql_describe_counters(script, layout) && !layout->has_constants)
        sql_describe_time_digits(script, layout->fields[0].bits);
    sql_describe_format(script, layout);
    const char *const *generator = sql_describe_generator(script, layout);
    const char *const *backdating = sql_describe_backdating(script, layout);
    sql_flag(script, "timed", true);
    sql_flag(script, "generates", generator);
    sql_flag(script, "backdates", backdating);
    sql_flag(script, "converts", converts);
    sql_flag(script, "accepts_any", sql_has_option(shown->layout.scheme, "accept"));

    sql_render(script, sql_postgresql_begin);
    if (converts)
        sql_render(&shown->script, sql_postgresql_shown);
    sql_print_helpers(column, shown);
    sql_render(script, column->form_template);
    sql_render(script, sql_postgresql_reject);
    sql_render(script, sql_postgresql_times);
    if (backdating)
        sql_render(script, backdating);
    if (generator == sql_postgresql_next_counted)
        sql_render(script, sql_postgresql_sequences);
    if (generator)
        sql_render(script, generator);
    if (layout->form.prefixed)
        sql_render(script, sql_postgresql_prefixed_writers);
    if (converts) {
        sql_render(&shown->script, shown->form_template);
        sql_render(&shown->script, sql_postgresql_reject);
        sql_render(script, sql_postgresql_convert);
        sql_render(&shown->script, sql_postgresql_convert);
    }
    sql_render(script, sql_postgresql_end);
}

bool sql_print_timed(const sql_script *script, const sortid_scheme *scheme,
                     const sortid_scheme *column_scheme) {
    sql_job *job = script->job;
    sql_side column = {.script = *script}, shown = {.script = *script};
    if (!sql_read_scheme(job, scheme, &shown.layout) ||
        !sql_read_scheme(job, column_scheme ? column_scheme : scheme, &column.layout))
        return false;
    if (!(column.layout.info->traits & SORTID_SORTED))
        return sql_refuse(job, "form=%s does not sort by time; store the ids with --column-form %s",
                          sortid_form_name(column.layout.info->form),
                          column.layout.info->byte_size == 16  ? "uuid"
                          : column.layout.info->byte_size == 8 ? "shifted"
                                                               : "bytes");
    if (shown.layout.form.reads_any_prefix && !column.layout.form.prefixed)
        return sql_refuse(job, "that column would lose the ids' prefixes; give the spec a prefix=");
    shown.script.is_shown = true;
    sql_describe_side(&column, &shown.layout.form);
    sql_describe_side(&shown, &column.layout.form);
    sql_print_sides(&column, &shown, column_scheme);
    return true;
}
