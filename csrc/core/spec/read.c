/* From a spec to a scheme. */

static sortid_status find_format(const pair_list *options, const format **out, sortid_error *why) {
    char known[320];
    builder list = BUILDER(known);
    for (const format *row = formats; row < formats + LENGTH_OF(formats); row++) {
        if (same_text(row->name, options->name)) {
            *out = row->with_node && value_of(options, "node") ? row->with_node : row;
            return SORTID_OK;
        }
    }
    for (size_t i = 0; i < LENGTH_OF(formats); i++)
        append_item(&list, formats[i].name);
    sortid_status status = FAIL(why, SPEC, "%s is not a scheme; a spec starts with one of %s",
                                quote_string(options->name).text, known);
    return with_reason(status, SORTID_REASON_UNKNOWN_SCHEME, options->name_position,
                       strlen(options->name), why);
}

static void take_defaults(sortid_scheme *scheme, const format *row) {
    sortid_info *info = &scheme->info;
    scheme->format = row;
    scheme->binding = &scheme->own_binding;
    info->name = row->name;
    info->summary = row->summary;
    info->origin = scheme->origin_name;
    info->form = row->form;
    info->traits = row->traits;
    info->epoch = row->epoch_ms * SORTID_MILLISECOND;
    info->tick = row->tick;
    info->max_drift = DEFAULT_MAX_DRIFT;
    info->offset = info->step = has_trait(scheme, SORTID_COUNTED);
    memcpy(scheme->ticket_name, DEFAULT_TICKET_NAME, sizeof DEFAULT_TICKET_NAME);
    scheme->length = row->usual_length;
    if (row->alphabet)
        deliver(row->alphabet, strlen(row->alphabet), scheme->alphabet, sizeof scheme->alphabet);
    for (; row->pieces[scheme->piece_count].bits; scheme->piece_count++)
        scheme->pieces[scheme->piece_count] = row->pieces[scheme->piece_count];
}

/* Byte order is time order if the id starts with the highest bits of its time. */
static bool sorts_by_time(const sortid_scheme *scheme) {
    const piece *first = scheme->pieces;
    return first->role == SORTID_ROLE_TIME && first->offset + first->bits == scheme->time.bits;
}

static sortid_status choose_codec(sortid_scheme *scheme, sortid_error *why) {
    sortid_info *info = &scheme->info;
    if (!has_form(scheme, info->form)) {
        char valid[64];
        builder list = BUILDER(valid);
        for (size_t form = 0; form < LENGTH_OF(form_names); form++)
            if (has_form(scheme, (sortid_form)form))
                append_item(&list, form_names[form]);
        return FAIL(why, SPEC, "form=%s does not apply to %s; its forms are %s",
                    form_names[info->form], info->name, valid);
    }
    scheme->outputs = 1 << SORTID_OUTPUT_IDS | 1 << SORTID_OUTPUT_TEXT |
                      (info->byte_size ? 1 << SORTID_OUTPUT_BYTES : 0) |
                      (info->byte_size == 8 ? 1 << SORTID_OUTPUT_WORDS : 0);
    const codec *which = scheme->codec = codec_for(scheme, info->form);
    info->alphabet = which ? which->alphabet : scheme->alphabet;
    info->digit_values = scheme->digits;
    codec_digits(which ? which : &(codec){.alphabet = scheme->alphabet}, scheme->digits);
    if (!which) {
        info->text_width = scheme->length;
        info->text_size = scheme->length + 1;
        return SORTID_OK;
    }
    info->notation = which->notation;
    info->padding_bits = which->padding_bits;
    scheme->encode = codec_encoder(which, best_level());
    scheme->decode = codec_decoder(which, best_level());
    scheme->width = width_in(scheme, which);
    unsigned longest = prefix_width_in(scheme, which) + longest_in(scheme, which);
    info->text_width = scheme->width ? longest : 0;
    info->text_size = longest + 1;
    return SORTID_OK;
}

static bool has_all_settings(const sortid_scheme *scheme) {
    if (has_trait(scheme, SORTID_NAMED))
        return (scheme->options_given & OPTION_NAMESPACE) != 0;
    EACH_PIECE (part, scheme)
        if (part->role == SORTID_ROLE_NODE && part->fallback == MUST_BE_SET &&
            part->setting == SORTID_UNSET)
            return false;
    return scheme->format->generator != NULL;
}

static sortid_status choose_makers(sortid_scheme *scheme, sortid_error *why) {
    const generator *way = scheme->format->generator;
    bool on_request = way && way->live_on_state && scheme->state == STATE_FOLDER;
    if (scheme->lease_mask && (scheme->backfill || scheme->state == STATE_NONE))
        return FAIL(why, SPEC,
                    "a lease serves live ids through a state folder, so it cannot go with %s",
                    scheme->backfill ? "backfill=yes" : "state=none");
    if (on_request && scheme->order == ORDER_NONE)
        return FAIL(why, SPEC, "order=none keeps no state, so it cannot go with state=DIR");
    scheme->draws_positions = on_request || has_trait(scheme, SORTID_NUMBERED | SORTID_COUNTED);
    if (scheme->draws_positions && scheme->state != STATE_NONE)
        scheme->info.traits |= SORTID_SHARES_STATE;
    if (!has_all_settings(scheme))
        return SORTID_OK;
    scheme->info.traits |= SORTID_GENERATES;
    if (scheme->order == ORDER_NONE) {
        scheme->live = scheme->given = fresh_ids;
    } else if (way) {
        scheme->live = scheme->backfill ? NULL : on_request ? way->live_on_state : way->live;
        scheme->given = has_trait(scheme, SORTID_NUMBERED) && !scheme->backfill ? NULL : way->given;
    }
    return SORTID_OK;
}

/* The key names state files and leases, so this text may never change. It leaves out the width of
 * a time that comes first: a wider one makes the same ids. */
static void name_space_of(sortid_scheme *scheme) {
    const sortid_info *info = &scheme->info;
    const generator *way = scheme->format->generator;
    char text[256];
    builder key = BUILDER(text);
    append(&key, "%s", way ? way->name : "none");
    if (has_trait(scheme, SORTID_COUNTED))
        append(&key, " %s", scheme->ticket_name);
    else
        append(&key,
               " epoch=%" PRId64 " tick=%" PRId64 " time=%d:%d free=%" PRIx64 ":%" PRIx64
               " fixed=%" PRIx64,
               info->epoch, info->tick, scheme->time.shift,
               has_trait(scheme, SORTID_SORTED) ? 0 : scheme->time.bits, scheme->free_mask.middle,
               scheme->free_mask.low, scheme->base.middle);
    scheme->layout_key = short_digest(text, key.len);
    hex_encode(&(wide){scheme->layout_key, 0, 0}, 1, scheme->space_name, 0, 16);
    scheme->info.space = scheme->space_name;
}

static sortid_status name_scheme(sortid_scheme *scheme, sortid_error *why) {
    sortid_info *info = &scheme->info;
    builder identity = BUILDER(scheme->identity);
    append(&identity, "%s", scheme->format->codec == &uuid_codec ? "uuid" : info->name);
    if (scheme->format->options & OPTION_EPOCH)
        append(&identity, " %" PRId64 " %" PRId64 " %d:%d", info->epoch, info->tick,
               scheme->time.shift, scheme->time.bits);
    if (scheme->format->options & OPTION_LAYOUT)
        append(&identity, " %d:%d", scheme->sequence.shift, scheme->sequence.bits);
    info->identity = scheme->identity;
    name_space_of(scheme);
    /* Quoting at most doubles a value. */
    char text[2 * SORTID_SPEC_MAX + 128];
    builder spec = BUILDER(text);
    write_spec(scheme, NULL, &spec);
    if (spec.len > SORTID_SPEC_MAX)
        return FAIL(why, SPEC, "the spec is longer than the limit of %d bytes", SORTID_SPEC_MAX);
    info->spec = scheme->spec = copy_of(text);
    return scheme->spec ? SORTID_OK : OUT_OF_MEMORY(why);
}

/* The path is made absolute now, so that neither a change of directory nor a copy of the
 * canonical spec in another process moves the state. */
static sortid_status keep_folder(sortid_scheme *scheme, const char *folder, sortid_error *why) {
    path_text path;
    builder absolute = BUILDER(path.text);
    if (!absolute_path(folder, &absolute))
        return folder_refuse_relative(folder, why);
    scheme->state_path = copy_of(path.text);
    return scheme->state_path ? SORTID_OK : OUT_OF_MEMORY(why);
}

static sortid_status configure(sortid_scheme *scheme, const pair_list *options, sortid_error *why) {
    TRY(apply_options(scheme, options, why));
    if (scheme->state == STATE_FOLDER)
        TRY(keep_folder(scheme, value_of(options, "state"), why));
    lay_out(scheme);
    if (scheme->time.bits) {
        scheme->info.traits |= SORTID_TIMED | (sorts_by_time(scheme) ? SORTID_SORTED : 0);
        measure_time(scheme);
    }
    TRY(choose_codec(scheme, why));
    TRY(choose_makers(scheme, why));
    scheme->shortcut = shortcut_for(scheme);
    return name_scheme(scheme, why);
}

void sortid_scheme_free(sortid_scheme *scheme) {
    if (!scheme || atomic_fetch_sub(&scheme->binding->borrowers, 1) > 0)
        return;
    space *here = atomic_load(&scheme->binding->space);
    state_release(scheme->binding->file);
    state_release(scheme->binding->granted);
    if (here && atomic_fetch_sub(&here->schemes, 1) == 1)
        given_shrink(here);
    if (here && scheme->sandbox) {
        free(here->given);
        free(here->memory);
        free(here);
    }
    free(atomic_load(&scheme->binding->folder));
    free(scheme->sandbox);
    free(scheme->spec);
    free(scheme->state_path);
    free(scheme);
}

static sortid_status keep_or_free(sortid_scheme **scheme, sortid_status status) {
    if (status != SORTID_OK) {
        sortid_scheme_free(*scheme);
        *scheme = NULL;
    }
    return status;
}

static sortid_status scheme_create(const char *spec, size_t len, sortid_scheme **out,
                                   sortid_error *why) {
    pair_list options;
    const format *row = NULL;
    *out = NULL;
    TRY(split_pairs(spec, len, true, &options, why));
    TRY(find_format(&options, &row, why));
    if (!(*out = calloc(1, sizeof **out)))
        return OUT_OF_MEMORY(why);
    take_defaults(*out, row);
    return keep_or_free(out, configure(*out, &options, why));
}

sortid_status sortid_scheme_restore(const char *spec, size_t len, const char *origin,
                                    size_t origin_len, sortid_scheme **out, sortid_error *why) {
    TRY(scheme_create(spec, len, out, why));
    sortid_scheme *scheme = *out;
    if (!scheme->draws_positions || !has_trait(scheme, SORTID_GENERATES))
        return SORTID_OK;
    if (scheme->state == STATE_DEFAULT)
        folder_pin_chosen();
    if (scheme->state != STATE_NONE)
        return SORTID_OK;
    return keep_or_free(out, origin_len ? memory_rejoin(scheme, origin, origin_len, why)
                                        : memory_join(scheme, why));
}

sortid_status sortid_scheme_new(const char *spec, size_t len, sortid_scheme **out,
                                sortid_error *why) {
    return sortid_scheme_restore(spec, len, "", 0, out, why);
}

const sortid_info *sortid_scheme_info(const sortid_scheme *scheme) {
    return &scheme->info;
}

/* A scheme that the library keeps for itself, made on first use. NULL without memory. */
static const sortid_scheme *kept_scheme(sortid_scheme *_Atomic *slot, const char *spec) {
    sortid_scheme *kept = atomic_load_explicit(slot, memory_order_acquire), *fresh;
    if (kept || scheme_create(spec, strlen(spec), &fresh, NULL) != SORTID_OK)
        return kept;
    if (atomic_compare_exchange_strong(slot, &kept, fresh))
        return fresh;
    sortid_scheme_free(fresh);
    return kept;
}

/* The scheme for a UUID's version, or `uuid` for a number that is none. */
static const sortid_scheme *uuid_scheme(uint64_t version) {
    static const char *const names[] = {"uuid",  "uuid1", "uuid2", "uuid3", "uuid4",
                                        "uuid5", "uuid6", "uuid7", "uuid8"};
    static sortid_scheme *_Atomic slots[LENGTH_OF(names)];
    size_t index = version < LENGTH_OF(names) ? (size_t)version : 0;
    return kept_scheme(&slots[index], names[index]);
}
