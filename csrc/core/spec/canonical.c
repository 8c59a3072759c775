#include "canonical.h"
#include "../codec/iso8601.h"
#include "../format/forms.h"
#include "../format/layout.h"
#include "options.h"

void append_option(builder *out, const char *key, const char *value) {
    if (*value && !strpbrk(value, " \t\n\r\"")) {
        append(out, " %s=%s", key, value);
        return;
    }
    append(out, " %s=\"", key);
    for (; *value; value++)
        append(out, "%s%c", *value == '"' || *value == '\\' ? "\\" : "", *value);
    append(out, "\"");
}

static bool has_own_layout(const sortid_scheme *scheme) {
    const piece *usual = scheme->format->pieces;
    EACH_PIECE (part, scheme) {
        if (part->bits != usual->bits || (part->name && !piece_is(usual, part->name)))
            return true;
        usual++;
    }
    return usual->bits != 0;
}

static void write_time_options(const sortid_scheme *scheme, builder *out) {
    const sortid_info *info = &scheme->info;
    if (info->epoch != scheme->format->epoch_ms * SORTID_MILLISECOND) {
        int shown = info->epoch % ONE_DAY == 0 ? 10 : info->epoch % SORTID_SECOND == 0 ? 19 : 23;
        append(out, " epoch=%.*s%s", shown, show_time(info->epoch).text, shown > 10 ? "Z" : "");
    }
    if (has_own_layout(scheme))
        EACH_PIECE (part, scheme)
            append(out, "%s%s:%d", part == scheme->pieces ? " layout=" : ",", part->name,
                   part->bits);
    if (info->tick != scheme->format->tick) {
        append(out, " tick=");
        append_duration(out, info->tick);
    }
}

static void write_fields(const sortid_scheme *scheme, const uint64_t *worker, builder *out) {
    EACH_PIECE (part, scheme) {
        if (part->role != SORTID_ROLE_NODE || part->setting == SORTID_UNSET)
            continue;
        uint64_t value = worker ? piece_take(part, wide_of(*worker)).low : part->value;
        if (part->setting == SORTID_LEASED && !worker)
            append(out, " %s=lease", part->name);
        else if (part->fallback == DRAWN_IF_UNSET)
            append(out, " %s=0x%012" PRIx64, part->name, value);
        else if (value != 0 || part->fallback != ZERO_IF_UNSET)
            append(out, " %s=%" PRIu64, part->name, value);
    }
}

static void write_namespace(const sortid_scheme *scheme, builder *out) {
    wide uuid = wide_load(scheme->name_space, 16);
    char text[UUID_WIDTH + 1];
    const char *name = text;
    codec_write(&uuid_codec, uuid, 0, text);
    for (size_t i = 0; i < LENGTH_OF(namespace_names); i++)
        if (namespace_names[i] && wide_equal(uuid, standard_namespace(i)))
            name = namespace_names[i];
    append_option(out, "namespace", name);
}

static void write_ticket_options(const sortid_scheme *scheme, builder *out) {
    if (scheme->info.offset != 1)
        append(out, " offset=%" PRIu64, scheme->info.offset);
    if (scheme->info.step != 1)
        append(out, " step=%" PRIu64, scheme->info.step);
    if (!same_text(scheme->ticket_name, DEFAULT_TICKET_NAME))
        append_option(out, "name", scheme->ticket_name);
}

void write_spec(const sortid_scheme *scheme, const uint64_t *worker, builder *out) {
    const format *row = scheme->format;
    append(out, "%s", row->name);
    write_time_options(scheme, out);
    write_fields(scheme, worker, out);
    if (scheme->info.form != row->form)
        append_option(out, "form", form_names[scheme->info.form]);
    if (scheme->options_given & OPTION_PREFIX)
        append_option(out, "prefix", scheme->prefix);
    if (scheme->options_given & OPTION_NAMESPACE)
        write_namespace(scheme, out);
    if (scheme->options_given & OPTION_LENGTH)
        append(out, " length=%u", scheme->length);
    if (row->alphabet && !same_text(scheme->alphabet, row->alphabet))
        append_option(out, "alphabet", scheme->alphabet);
    if (has_trait(scheme, SORTID_COUNTED))
        write_ticket_options(scheme, out);
    if (scheme->order != ORDER_GAPS)
        append_option(out, "order", order_names[scheme->order]);
    if (scheme->info.max_drift != DEFAULT_MAX_DRIFT) {
        append(out, " max_drift=");
        append_duration(out, scheme->info.max_drift);
    }
    if (scheme->state != STATE_DEFAULT && !worker)
        append_option(out, "state", scheme->state == STATE_NONE ? "none" : scheme->state_path);
    if (scheme->backfill)
        append_option(out, "backfill", "yes");
}
