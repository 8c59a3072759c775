#include "canonical.h"
#include "../codec/iso8601.h"
#include "../format/forms.h"
#include "../format/layout.h"
#include "options.h"

void spec_append_option(builder *out, const char *key, const char *value) {
    if (*value && !strpbrk(value, " \t\n\r\"")) {
        builder_append(out, " %s=%s", key, value);
        return;
    }
    builder_append(out, " %s=\"", key);
    for (; *value; value++)
        builder_append(out, "%s%c", *value == '"' || *value == '\\' ? "\\" : "", *value);
    builder_append(out, "\"");
}

static bool has_own_layout(const sortid_scheme *scheme) {
    const segment *usual = scheme->format->segments;
    EACH_SEGMENT (part, scheme) {
        if (part->bits != usual->bits || (part->name && !segment_is(usual, part->name)))
            return true;
        usual++;
    }
    return usual->bits != 0;
}

static void write_time_options(const sortid_scheme *scheme, builder *out) {
    const sortid_info *info = &scheme->info;
    if (info->epoch != scheme->format->epoch_ms * SORTID_MILLISECOND) {
        int shown = info->epoch % ONE_DAY == 0 ? 10 : info->epoch % SORTID_SECOND == 0 ? 19 : 23;
        builder_append(out, " epoch=%.*s%s", shown, iso8601_show(info->epoch).text,
                       shown > 10 ? "Z" : "");
    }
    if (has_own_layout(scheme))
        EACH_SEGMENT (part, scheme)
            builder_append(out, "%s%s:%d", part == scheme->segments ? " layout=" : ",", part->name,
                           part->bits);
    if (info->tick != scheme->format->tick) {
        builder_append(out, " tick=");
        duration_append(out, info->tick);
    }
}

static void write_fields(const sortid_scheme *scheme, const uint64_t *worker, builder *out) {
    EACH_SEGMENT (part, scheme) {
        if (part->role != SORTID_ROLE_NODE || part->setting == SORTID_UNSET)
            continue;
        uint64_t value = worker ? segment_take(part, u192_of(*worker)).low : part->value;
        if (part->setting == SORTID_LEASED && !worker)
            builder_append(out, " %s=lease", part->name);
        else if (part->fallback == DRAWN_IF_UNSET)
            builder_append(out, " %s=0x%012" PRIx64, part->name, value);
        else if (value != 0 || part->fallback != ZERO_IF_UNSET)
            builder_append(out, " %s=%" PRIu64, part->name, value);
    }
}

static void write_namespace(const sortid_scheme *scheme, builder *out) {
    u192 uuid = u192_load(scheme->name_space, 16);
    char text[UUID_WIDTH + 1];
    const char *name = text;
    codec_write(&uuid_codec, uuid, 0, text);
    for (size_t i = 0; i < LENGTH_OF(namespace_names); i++)
        if (namespace_names[i] && u192_equal(uuid, option_standard_namespace(i)))
            name = namespace_names[i];
    spec_append_option(out, "namespace", name);
}

static void write_ticket_options(const sortid_scheme *scheme, builder *out) {
    if (scheme->info.offset != 1)
        builder_append(out, " offset=%" PRIu64, scheme->info.offset);
    if (scheme->info.step != 1)
        builder_append(out, " step=%" PRIu64, scheme->info.step);
    if (!same_text(scheme->ticket_name, DEFAULT_TICKET_NAME))
        spec_append_option(out, "name", scheme->ticket_name);
}

void spec_write(const sortid_scheme *scheme, const uint64_t *worker, builder *out) {
    const format *row = scheme->format;
    builder_append(out, "%s", row->name);
    write_time_options(scheme, out);
    write_fields(scheme, worker, out);
    if (scheme->info.form != form_by_default(scheme))
        spec_append_option(out, "form", form_names[scheme->info.form]);
    if (scheme->options_given & OPTION_PREFIX)
        spec_append_option(out, "prefix", scheme->prefix);
    if (scheme->options_given & OPTION_ACCEPT)
        spec_append_option(out, "accept", "any");
    if (scheme->options_given & OPTION_NAMESPACE)
        write_namespace(scheme, out);
    if (scheme->options_given & OPTION_LENGTH)
        builder_append(out, " length=%u", scheme->length);
    if (row->alphabet && !same_text(scheme->alphabet, row->alphabet))
        spec_append_option(out, "alphabet", scheme->alphabet);
    if (scheme_has_trait(scheme, SORTID_COUNTED))
        write_ticket_options(scheme, out);
    if (scheme->order != ORDER_GAPS)
        spec_append_option(out, "order", order_names[scheme->order]);
    if (scheme->info.max_drift != DEFAULT_MAX_DRIFT) {
        builder_append(out, " max_drift=");
        duration_append(out, scheme->info.max_drift);
    }
    if (scheme->state != STATE_DEFAULT && !worker)
        spec_append_option(out, "state", scheme->state == STATE_NONE ? "none" : scheme->state_path);
    if (scheme->backfill)
        spec_append_option(out, "backfill", "yes");
}
