/* The calls that make ids: choose the maker, run it in batches, and write what it made. */
#include "generators.h"
#include "../base/error.h"
#include "../format/forms.h"
#include "../format/layout.h"
#include "../format/time.h"
#include "../spec/read.h"
#include "request.h"

/* Ids per lock and clock reading. */
#define BATCH 128

COLD sortid_status refuse_to_make(const sortid_scheme *scheme, sortid_time at, sortid_error *why) {
    const char *name = scheme->info.name;
    if (at != SORTID_NOW && !scheme_has_trait(scheme, SORTID_TIMED))
        return time_refuse_untimed(scheme, why);
    if (scheme->is_stranded && scheme->state != STATE_NONE)
        return FAIL(
            why, STATE,
            "this scheme was copied from a lease on its fixed worker, which this process "
            "does not hold; it can read ids, but only a lease's own scheme makes them here");
    if (scheme->is_stranded)
        return FAIL(why, STATE,
                    "this scheme has state=none and was copied from another process, whose ids it "
                    "would repeat; it can read ids here, but making them needs state=DIR");
    if (scheme_has_trait(scheme, SORTID_NAMED))
        return FAIL(why, SPEC, "a %s id is made from a name%s", name,
                    scheme_has_trait(scheme, SORTID_GENERATES)
                        ? "; pass one"
                        : " and a namespace; set namespace=");
    if (scheme->format->method == METHOD_NONE)
        return FAIL(why, UNSUPPORTED,
                    "%s makes ids only through build; for new ones use uuid7 or uuid4", name);
    if (!scheme_has_trait(scheme, SORTID_GENERATES))
        return spec_refuse_missing_fields(scheme, why);
    if (scheme->backfill)
        return FAIL(why, UNSUPPORTED, "with backfill=yes, %s makes ids only for given times", name);
    return FAIL(why, UNSUPPORTED,
                "a %s id for a given time could repeat a live one; set backfill=yes, with a worker "
                "number kept for that",
                name);
}

/* Gives the place where the id goes on. */
static char *write_prefixes(const sortid_scheme *scheme, char *text, size_t count) {
    for (size_t i = 0, stride = scheme->info.text_size; i < count; i++) {
        memcpy(text + i * stride, scheme->prefix, scheme->prefix_len);
        text[i * stride + scheme->prefix_len] = '_';
    }
    return text + scheme->info.prefix_width;
}

HOT void write_ids(const sortid_scheme *scheme, const u192 *ids, size_t count, sortid_output output,
                   void *out, size_t skip) {
    if (output == SORTID_OUTPUT_TEXT) {
        size_t stride = scheme->info.text_size;
        char *text = (char *)out + skip * stride;
        if (RARELY(scheme->info.prefix_width))
            text = write_prefixes(scheme, text, count);
        scheme->encode(ids, count, text, stride, scheme->width);
    } else if (output == SORTID_OUTPUT_WORDS) {
        for (size_t i = 0; i < count; i++)
            ((uint64_t *)out)[skip + i] = ids[i].low ^ form_word_offset(scheme);
    } else if (output == SORTID_OUTPUT_BYTES) {
        size_t size = scheme->info.byte_size;
        for (size_t i = 0; i < count; i++)
            u192_store(ids[i], (uint8_t *)out + (skip + i) * size, size);
    } else {
        for (size_t i = 0; i < count; i++)
            id_store(scheme, ids[i], (sortid_id *)out + skip + i);
    }
}

static sortid_status spell_ids(request *call, sortid_output output, void *out, size_t count,
                               size_t *made) {
    const sortid_scheme *scheme = call->scheme;
    for (; *made < count; ++*made) {
        char *text = output == SORTID_OUTPUT_TEXT ? (char *)out + *made * scheme->info.text_size
                                                  : ((sortid_id *)out)[*made].label;
        TRY(scheme->spell(call, write_prefixes(scheme, text, scheme->info.prefix_width > 0)));
    }
    return SORTID_OK;
}

HOT maker maker_for(const sortid_scheme *scheme, sortid_time at) {
    return at == SORTID_NOW ? scheme->live : scheme->given;
}

HOT sortid_status make_ids(request *call, sortid_output output, void *out, size_t count,
                           size_t *made) {
    const sortid_scheme *scheme = call->scheme;
    maker make = maker_for(scheme, call->at);
    if (RARELY(!make)) {
        return scheme->spell && call->at == SORTID_NOW
                   ? spell_ids(call, output, out, count, made)
                   : refuse_to_make(scheme, call->at, call->why);
    }
    for (size_t done = 0; done < count;) {
        call->count = (size_t)least(count - done, BATCH);
        TRY(make(call));
        write_ids(scheme, call->ids, call->count, output, out, done);
        *made = done += call->count;
    }
    return SORTID_OK;
}

COLD sortid_status make_ids_in_sandbox(request *call, sortid_output output, void *out, size_t count,
                                       size_t *made) {
    sandbox *box = call->scheme->sandbox;
    call->random = &box->random;
    lock_take(&box->lock, call->fork_stamp);
    sortid_status status = make_ids(call, output, out, count, made);
    lock_release(&box->lock);
    return status;
}

/* Busy also if the clock has just ended; the caller then asks again. */
COLD sortid_status make_ids_steered(request *call, sortid_output output, void *out, size_t count,
                                    size_t *made) {
    sortid_scheme copy;
    steering *clock = steering_lock();
    sortid_status status = clock ? steered_start(clock, call, &copy) : SORTID_BUSY;
    if (status == SORTID_OK)
        status = make_ids(call, output, out, count, made);
    steering_unlock();
    call->scheme = NULL;
    return status;
}

HOT bool can_output(const sortid_scheme *scheme, sortid_output output) {
    return (unsigned)output <= SORTID_OUTPUT_WORDS && (scheme->outputs >> output & 1);
}

HOT sortid_status check_output(const sortid_scheme *scheme, sortid_output output, size_t count,
                               sortid_error *why) {
    if (RARELY(count > SORTID_COUNT_MAX))
        return FAIL(why, RANGE, "the count must be from 0 to %d; ask for more in several calls",
                    SORTID_COUNT_MAX);
    if (RARELY(!can_output(scheme, output)))
        return FAIL(why, UNSUPPORTED, "%s ids cannot be written in that way", scheme->info.name);
    return SORTID_OK;
}

HOT void request_start(request *call, const sortid_scheme *scheme, sortid_time at, u192 *ids,
                       sortid_error *why) {
    call->scheme = scheme;
    call->random = random_of_thread();
    call->fork_stamp = fork_stamp_now();
    call->at = at;
    call->ids = ids;
    call->count = 0;
    call->why = why;
}

NOT_INLINED sortid_status make_any(const sortid_scheme *scheme, sortid_time at,
                                   sortid_output output, void *out, size_t count, size_t *made,
                                   sortid_error *why) {
    u192 ids[BATCH];
    request call;
    *made = 0;
    TRY(check_output(scheme, output, count, why));
    request_start(&call, scheme, at, ids, why);
    sortid_status status;
    if (RARELY(scheme->sandbox)) {
        status = make_ids_in_sandbox(&call, output, out, count, made);
    } else if (RARELY(steering_is_on())) {
        status = make_ids_steered(&call, output, out, count, made);
    } else {
        TRY(random_prepare(call.random, call.fork_stamp, why));
        status = make_ids(&call, output, out, count, made);
    }
    if (RARELY(status != SORTID_OK && status != SORTID_BUSY))
        *made = 0;
    return status;
}

HOT sortid_status try_generate(const sortid_scheme *scheme, sortid_time at, sortid_output output,
                               void *out, size_t count, size_t *made, sortid_error *why) {
    u192 id;
    if (RARELY(count != 1 || at != SORTID_NOW || !scheme->shortcut || !can_output(scheme, output) ||
               steering_is_on() || !shortcut_id(scheme, &id)))
        return make_any(scheme, at, output, out, count, made, why);
    *made = 1;
    write_ids(scheme, &id, 1, output, out, 0);
    return SORTID_OK;
}

sortid_status sortid_try_generate(const sortid_scheme *scheme, sortid_time at, sortid_output output,
                                  void *out, size_t count, size_t *made, sortid_error *why) {
    return try_generate(scheme, at, output, out, count, made, why);
}

/* In a sandbox, a wait moves the clock on by one tick. */
static sortid_status wait_in_sandbox(request *call, maker make) {
    sandbox *box = call->scheme->sandbox;
    call->random = &box->random;
    lock_take(&box->lock, call->fork_stamp);
    sortid_status status = make(call);
    if (status == SORTID_BUSY && call->need == NEED_TIME) {
        box->now += call->scheme->info.tick;
        status = SORTID_OK;
    } else if (status == SORTID_BUSY) {
        status = FAIL(call->why, STATE, "a testing scheme has no lease; give it a worker number");
    }
    lock_release(&box->lock);
    return status;
}

static sortid_status wait_steered(const sortid_scheme *scheme, sortid_time at, sortid_error *why) {
    const steering *clock = steering_lock();
    bool is_due = clock && steered_needs_reading(clock, scheme, at);
    steering_unlock();
    if (!is_due)
        return SORTID_OK;
    return error_with_reason(
        FAIL(why, CLOCK, "a test's clock is in use, and has not told the time"),
        SORTID_REASON_CLOCK_DUE, 0, 0, why);
}

sortid_status sortid_wait(const sortid_scheme *scheme, sortid_time at, sortid_error *why) {
    if (steering_is_on() && !scheme->sandbox)
        return wait_steered(scheme, at, why);
    maker make = maker_for(scheme, at);
    if (!make || !(scheme->draws_positions || make == clocked_live) || make == narrow_given)
        return SORTID_OK;
    /* Asked for no ids, a maker only says what stands in its way. */
    request call;
    request_start(&call, scheme, at, NULL, why);
    if (scheme->sandbox)
        return wait_in_sandbox(&call, make);
    TRY(random_prepare(call.random, call.fork_stamp, why));
    sortid_status status = make(&call);
    return status == SORTID_BUSY ? wait_for_need(&call) : status;
}

COLD sortid_status finish_waiting(const sortid_scheme *scheme, sortid_time at, sortid_output output,
                                  char *out, size_t count, size_t made, sortid_error *why) {
    size_t stride = output == SORTID_OUTPUT_TEXT ? scheme->info.text_size : sizeof(sortid_id);
    sortid_status status = SORTID_BUSY;
    while (status == SORTID_BUSY) {
        out += made * stride;
        count -= made;
        TRY(sortid_wait(scheme, at, why));
        status = sortid_try_generate(scheme, at, output, out, count, &made, why);
    }
    return status;
}

HOT sortid_status generate(const sortid_scheme *scheme, sortid_time at, sortid_output output,
                           void *out, size_t count, sortid_error *why) {
    size_t made;
    sortid_status status = try_generate(scheme, at, output, out, count, &made, why);
    return RARELY(status == SORTID_BUSY) ? finish_waiting(scheme, at, output, out, count, made, why)
                                         : status;
}

sortid_status sortid_generate(const sortid_scheme *scheme, sortid_time at, sortid_id *out,
                              size_t count, sortid_error *why) {
    return generate(scheme, at, SORTID_OUTPUT_IDS, out, count, why);
}

sortid_status sortid_generate_text(const sortid_scheme *scheme, sortid_time at, char *out,
                                   size_t count, sortid_error *why) {
    return generate(scheme, at, SORTID_OUTPUT_TEXT, out, count, why);
}
