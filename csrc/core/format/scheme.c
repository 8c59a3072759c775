/* From a row of the table to a scheme that can read and write ids. */
#include "scheme.h"
#include "../base/builder.h"
#include "../base/error.h"
#include "../crypto/crypto.h"
#include "forms.h"
#include "layout.h"
#include "table.h"
#include "time.h"

void scheme_take_defaults(sortid_scheme *scheme, const format *row) {
    sortid_info *info = &scheme->info;
    scheme->format = row;
    scheme->quirks = row->quirks;
    info->name = row->name;
    info->summary = row->summary;
    info->origin = scheme->origin_name;
    info->prefix = scheme->prefix;
    info->form = row->form;
    info->traits = row->traits;
    info->epoch = row->epoch_ms * SORTID_MILLISECOND;
    info->tick = row->tick;
    info->max_drift = DEFAULT_MAX_DRIFT;
    info->offset = info->step = scheme_has_trait(scheme, SORTID_COUNTED);
    memcpy(scheme->ticket_name, DEFAULT_TICKET_NAME, sizeof DEFAULT_TICKET_NAME);
    scheme->length = row->usual_length;
    if (row->alphabet)
        text_deliver(row->alphabet, strlen(row->alphabet), scheme->alphabet,
                     sizeof scheme->alphabet);
    for (; row->segments[scheme->segment_count].bits; scheme->segment_count++)
        scheme->segments[scheme->segment_count] = row->segments[scheme->segment_count];
}

/* Byte order is time order if the id starts with the highest bits of its time. */
static bool sorts_by_time(const sortid_scheme *scheme) {
    const segment *first = scheme->segments;
    return first->role == SORTID_ROLE_TIME && first->offset + first->bits == scheme->time.bits;
}

static sortid_status choose_codec(sortid_scheme *scheme, sortid_error *why) {
    sortid_info *info = &scheme->info;
    if (!form_applies(scheme, info->form)) {
        char valid[sizeof FORM_LIST];
        builder list = BUILDER(valid);
        for (size_t form = 0; form < FORM_COUNT; form++)
            if (form_applies(scheme, (sortid_form)form))
                builder_append_item(&list, form_names[form]);
        return FAIL(why, SPEC, "form=%s does not apply to %s; its forms are %s",
                    form_names[info->form], info->name, valid);
    }
    scheme->outputs = 1 << SORTID_OUTPUT_IDS | 1 << SORTID_OUTPUT_TEXT |
                      (info->byte_size ? 1 << SORTID_OUTPUT_BYTES : 0) |
                      (info->byte_size == 8 ? 1 << SORTID_OUTPUT_WORDS : 0);
    const codec *which = scheme->codec = form_codec(scheme, info->form);
    info->alphabet = which ? which->alphabet : scheme->alphabet;
    info->digit_values = scheme->digits;
    codec_digits(which ? which : &(codec){.alphabet = scheme->alphabet}, scheme->digits);
    info->prefix_width = form_prefix_width(scheme, info->form);
    if (scheme->prefix_len && info->byte_size)
        info->traits |= SORTID_PREFIXED;
    if (!which) {
        info->text_width = info->prefix_width + scheme->length;
        info->text_size = info->text_width + 1;
        if (info->text_size > SORTID_TEXT_SIZE)
            return FAIL(why, SPEC, "with its prefix, an id can have at most %d characters",
                        SORTID_TEXT_SIZE - 1);
        return SORTID_OK;
    }
    if (which->is_unsorted)
        info->traits &= ~(uint32_t)SORTID_SORTED;
    info->notation = which->notation;
    info->padding_bits = which->padding_bits;
    scheme->encode = codec_encoder(which, vector_best_level());
    scheme->decode = codec_decoder(which, vector_best_level());
    scheme->width = form_width(scheme, which);
    unsigned longest = info->prefix_width + form_longest(scheme, which);
    info->text_width = scheme->width ? longest : 0;
    info->text_size = longest + 1;
    return SORTID_OK;
}

/* The key names state files and leases, so this text may never change. It leaves out the width of
 * a time that comes first: a wider one makes the same ids. */
static void name_space_of(sortid_scheme *scheme) {
    const sortid_info *info = &scheme->info;
    static const char *const method_names[METHOD_COUNT] = {
        [METHOD_NONE] = "none",         [METHOD_RANDOM] = "random",
        [METHOD_GAPS] = "gaps",         [METHOD_NARROW] = "narrow",
        [METHOD_SHUFFLED] = "shuffled", [METHOD_COUNTER] = "counter",
        [METHOD_CUID] = "cuid",         [METHOD_CUID2] = "cuid2",
        [METHOD_SYMBOLS] = "symbols",   [METHOD_NUMBERED] = "numbered",
        [METHOD_TICKET] = "ticket",     [METHOD_CLOCKED] = "clocked"};
    char text[256];
    builder key = BUILDER(text);
    builder_append(&key, "%s", method_names[scheme->format->method]);
    if (scheme_has_trait(scheme, SORTID_COUNTED))
        builder_append(&key, " %s", scheme->ticket_name);
    else
        builder_append(&key,
                       " epoch=%" PRId64 " tick=%" PRId64 " time=%d:%d free=%" PRIx64 ":%" PRIx64
                       " fixed=%" PRIx64,
                       info->epoch, info->tick, scheme->time.shift,
                       scheme->bytes_sort ? 0 : scheme->time.bits, scheme->free_mask.middle,
                       scheme->free_mask.low, scheme->base.middle);
    scheme->layout_key = digest_short(text, key.len);
    codec_write(&hex_codec, u192_of(scheme->layout_key), 16, scheme->space_name);
    scheme->info.space = scheme->space_name;
}

static void name_identity(sortid_scheme *scheme) {
    sortid_info *info = &scheme->info;
    builder identity = BUILDER(scheme->identity);
    builder_append(&identity, "%s", scheme->format->codec == &uuid_codec ? "uuid" : info->name);
    if (scheme->format->options & OPTION_EPOCH)
        builder_append(&identity, " %" PRId64 " %" PRId64 " %d:%d", info->epoch, info->tick,
                       scheme->time.shift, scheme->time.bits);
    if (scheme->format->options & OPTION_LAYOUT)
        builder_append(&identity, " %d:%d", scheme->sequence.shift, scheme->sequence.bits);
    info->identity = scheme->identity;
}

sortid_status scheme_settle(sortid_scheme *scheme, sortid_error *why) {
    layout_settle(scheme);
    if (scheme->time.bits) {
        scheme->bytes_sort = sorts_by_time(scheme);
        scheme->info.traits |= SORTID_TIMED | (scheme->bytes_sort ? SORTID_SORTED : 0);
        time_settle(scheme);
    }
    name_identity(scheme);
    name_space_of(scheme);
    return choose_codec(scheme, why);
}

const char *scheme_name_for_uuid(uint64_t version) {
    static const char *const names[UUID_VERSIONS] = {"uuid",  "uuid1", "uuid2", "uuid3", "uuid4",
                                                     "uuid5", "uuid6", "uuid7", "uuid8"};
    return names[version < UUID_VERSIONS ? version : 0];
}

const sortid_scheme *scheme_for_uuid(uint64_t version) {
    static sortid_scheme *_Atomic slots[UUID_VERSIONS];
    sortid_scheme *_Atomic *slot = &slots[version < UUID_VERSIONS ? version : 0];
    sortid_scheme *kept = atomic_load_explicit(slot, memory_order_acquire), *fresh;
    if (kept || !(fresh = calloc(1, sizeof *fresh)))
        return kept;
    scheme_take_defaults(fresh, format_named(scheme_name_for_uuid(version)));
    (void)scheme_settle(fresh, NULL);
    if (atomic_compare_exchange_strong(slot, &kept, fresh))
        return fresh;
    free(fresh);
    return kept;
}

const sortid_info *sortid_scheme_info(const sortid_scheme *scheme) {
    return &scheme->info;
}
