#include "options.h"
#include "../base/error.h"
#include "../base/scanner.h"
#include "../codec/iso8601.h"
#include "../format/forms.h"
#include "../format/layout.h"

#define LONGEST_TICK ONE_HOUR
#define LONGEST_DRIFT (INT64_C(36500) * ONE_DAY)

typedef const char *(*option_reader)(sortid_scheme *scheme, const char *value);

INTERNAL_DATA const char *const order_names[ORDER_NONE + 1] = {"gaps", "plus1", "none"};
INTERNAL_DATA const char *const namespace_names[NAMESPACE_COUNT] = {"dns", "url", "oid", NULL,
                                                                    "x500"};

u192 option_standard_namespace(size_t index) {
    return (u192){UINT64_C(0x80b400c04fd430c8),
                  UINT64_C(0x6ba7b8109dad11d1) + ((uint64_t)index << 32), 0};
}

static int index_of(const char *value, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (names[i] && same_text(value, names[i]))
            return (int)i;
    return -1;
}

bool option_read_within(const char *value, uint64_t lowest, uint64_t highest, uint64_t *out) {
    return radix_read_word(value, strlen(value), out) && *out >= lowest && *out <= highest;
}

static const char *read_epoch(sortid_scheme *scheme, const char *value) {
    sortid_time epoch;
    if (sortid_parse_time(value, strlen(value), &epoch, NULL) != SORTID_OK)
        return "a date such as 2024-01-01, an ISO 8601 instant, or a number with its unit, as in "
               "1325376000s or 1420070400000ms";
    int64_t year = iso8601_date_of_day(floor_divide(epoch, ONE_DAY)).year;
    if (year < 1 || year > 9999)
        return "a time in the years 1 to 9999; is the unit right?";
    if (epoch % SORTID_MILLISECOND != 0)
        return "a whole number of milliseconds";
    sortid_time tick = scheme->info.tick;
    scheme->info.epoch =
        scheme_has_quirk(scheme, EPOCH_ON_TICK) ? floor_divide(epoch, tick) * tick : epoch;
    return NULL;
}

static const char *read_layout_field(sortid_scheme *scheme, scanner *in) {
    char *name = scheme->field_names[scheme->segment_count];
    size_t len = 0;
    while (in->at < in->end && len < FIELD_NAME_SIZE - 1 &&
           (is_lower(*in->at) || (len > 0 && (is_digit(*in->at) || *in->at == '_'))))
        name[len++] = *in->at++;
    uint64_t bits;
    size_t digits = len && scanner_take(in, ":") ? strcspn(in->at, ",") : 0;
    if (!radix_read_word(in->at, digits, &bits) || bits < 1 || bits > 63)
        return "lower-case names with widths, as in timestamp:41,worker:10,sequence:12";
    in->at += digits;
    EACH_SEGMENT (part, scheme)
        if (segment_is(part, name))
            return "each field only once";
    /* Layouts had fields named accept before there was such an option. */
    if (option_flag_of(name) & ~(uint32_t)OPTION_ACCEPT)
        return "field names that are not also the names of options";
    scheme->segments[scheme->segment_count++] = (segment){
        .name = name,
        .bits = (uint8_t)bits,
        .role = same_text(name, "timestamp")  ? SORTID_ROLE_TIME
                : same_text(name, "sequence") ? SORTID_ROLE_SEQUENCE
                                              : SORTID_ROLE_NODE,
        .fallback = same_text(name, "datacenter") ? ZERO_IF_UNSET : MUST_BE_SET,
    };
    return NULL;
}

static const char *read_layout(sortid_scheme *scheme, const char *value) {
    scanner in = {value, value + strlen(value)};
    scheme->segment_count = 0;
    do {
        const char *expected = scheme->segment_count == SORTID_FIELDS_MAX
                                   ? "at most 12 fields"
                                   : read_layout_field(scheme, &in);
        if (expected)
            return expected;
    } while (scanner_take(&in, ","));
    unsigned bits = 0, required = 0;
    EACH_SEGMENT (part, scheme) {
        bits += part->bits;
        required += part->role != SORTID_ROLE_NODE;
    }
    if (required != 2)
        return "both a timestamp and a sequence among its fields";
    return bits > 64 ? "widths that add up to 64 bits at most" : NULL;
}

static const char *read_tick(sortid_scheme *scheme, const char *value) {
    sortid_time *tick = &scheme->info.tick;
    return duration_read(value, strlen(value), tick) && *tick > 0 && *tick <= LONGEST_TICK
               ? NULL
               : "a duration from 1ms to 1h, with its unit, as in 10ms";
}

static const char *read_form(sortid_scheme *scheme, const char *value) {
    int form = index_of(value, form_names, FORM_COUNT);
    if (form < 0)
        return FORM_LIST;
    scheme->info.form = (sortid_form)form;
    return NULL;
}

static const char *read_prefix(sortid_scheme *scheme, const char *value) {
    if (*value && !prefix_is_valid(value, strlen(value)))
        return "up to 63 of a-z and _, starting and ending with a letter";
    scheme->prefix_len =
        (unsigned)text_deliver(value, strlen(value), scheme->prefix, sizeof scheme->prefix);
    return NULL;
}

static const char *read_accept(sortid_scheme *scheme, const char *value) {
    scheme->quirks |= HOLDS_ANY_UUID;
    return same_text(value, "any") ? NULL : "any";
}

static const char *read_namespace(sortid_scheme *scheme, const char *value) {
    int known = index_of(value, namespace_names, LENGTH_OF(namespace_names));
    u192 uuid;
    if (known >= 0)
        uuid = option_standard_namespace((size_t)known);
    else if (!codec_read(&uuid_codec, value, strlen(value), UUID_WIDTH, &uuid))
        return "dns, url, oid, x500 or a UUID";
    u192_store(uuid, scheme->name_space, sizeof scheme->name_space);
    return NULL;
}

static const char *read_length(sortid_scheme *scheme, const char *value) {
    uint64_t length;
    if (!option_read_within(value, scheme->format->shortest, scheme->format->longest, &length))
        return scheme->format->longest == CUID2_LONGEST ? "a number from 2 to 32"
                                                        : "a number from 1 to 255";
    scheme->length = (unsigned)length;
    return NULL;
}

static const char *read_alphabet(sortid_scheme *scheme, const char *value) {
    bool valid = strlen(value) >= 2;
    for (const char *c = value; valid && *c; c++)
        valid = *c > ' ' && *c <= '~' && !strchr(c + 1, *c);
    if (!valid)
        return "two or more different ASCII characters, without spaces";
    text_deliver(value, strlen(value), scheme->alphabet, sizeof scheme->alphabet);
    return NULL;
}

static const char *read_offset(sortid_scheme *scheme, const char *value) {
    return option_read_within(value, 1, UINT64_MAX, &scheme->info.offset)
               ? NULL
               : "a number from 1 to 2^64-1";
}

static const char *read_step(sortid_scheme *scheme, const char *value) {
    return option_read_within(value, 1, UINT64_MAX, &scheme->info.step)
               ? NULL
               : "a number from 1 to 2^64-1";
}

static const char *read_name(sortid_scheme *scheme, const char *value) {
    size_t len =
        text_deliver(value, strlen(value), scheme->ticket_name, sizeof scheme->ticket_name);
    return len >= 1 && len <= TICKET_NAME_MAX ? NULL : "1 to 64 bytes";
}

static const char *read_order(sortid_scheme *scheme, const char *value) {
    bool allows_plus1 = scheme->format->method == METHOD_GAPS;
    int order = index_of(value, order_names, LENGTH_OF(order_names));
    if (allows_plus1 && order < 0)
        return "gaps, plus1 or none";
    if (!allows_plus1 && (order < 0 || order == ORDER_PLUS1))
        return "gaps or none; with so few random bits, plus1 would make processes collide";
    scheme->order = (order_rule)order;
    return NULL;
}

static const char *read_max_drift(sortid_scheme *scheme, const char *value) {
    sortid_time *drift = &scheme->info.max_drift;
    return duration_read(value, strlen(value), drift) && *drift <= LONGEST_DRIFT
               ? NULL
               : "a duration with its unit, as in 500ms, 10s, 5m or 1h";
}

static const char *read_state(sortid_scheme *scheme, const char *value) {
    scheme->state = same_text(value, "none") ? STATE_NONE : STATE_FOLDER;
    if (*value == '~')
        return "a full path, since only a shell knows what ~ stands for";
    if (same_text(value, "None") || same_text(value, "NONE"))
        return "none in lower case, or ./ before a folder of that name";
    return *value ? NULL : "a folder, or none";
}

static const char *read_backfill(sortid_scheme *scheme, const char *value) {
    scheme->backfill = same_text(value, "yes");
    return scheme->backfill || same_text(value, "no") ? NULL : "yes or no";
}

static const struct option_rule {
    const char *name;
    uint32_t flag;
    option_reader read;
} option_rules[] = {
    {"epoch", OPTION_EPOCH, read_epoch},
    {"layout", OPTION_LAYOUT, read_layout},
    {"tick", OPTION_TICK, read_tick},
    {"form", OPTION_FORM, read_form},
    {"prefix", OPTION_PREFIX, read_prefix},
    {"accept", OPTION_ACCEPT, read_accept},
    {"namespace", OPTION_NAMESPACE, read_namespace},
    {"length", OPTION_LENGTH, read_length},
    {"alphabet", OPTION_ALPHABET, read_alphabet},
    {"offset", OPTION_OFFSET, read_offset},
    {"step", OPTION_STEP, read_step},
    {"name", OPTION_NAME, read_name},
    {"order", OPTION_ORDER, read_order},
    {"max_drift", OPTION_MAX_DRIFT, read_max_drift},
    {"state", OPTION_STATE, read_state},
    {"backfill", OPTION_BACKFILL, read_backfill},
};

static const struct option_rule *rule_named(const char *name) {
    for (size_t i = 0; i < LENGTH_OF(option_rules); i++)
        if (same_text(name, option_rules[i].name))
            return &option_rules[i];
    return NULL;
}

uint32_t option_flag_of(const char *name) {
    const struct option_rule *rule = rule_named(name);
    return rule ? rule->flag : 0;
}

static bool rule_applies(const sortid_scheme *scheme, const struct option_rule *rule) {
    uint32_t common = OPTION_FORM | (format_takes_prefix(scheme->format) ? OPTION_PREFIX : 0);
    return (rule->flag & (scheme->format->options | common)) != 0;
}

_Static_assert(SORTID_FIELDS_MAX + 1 + LENGTH_OF(option_rules) <= SORTID_OPTIONS_MAX,
               "every option can be listed");

size_t options_list(const sortid_scheme *scheme, const char *names[SORTID_OPTIONS_MAX]) {
    size_t count = 0;
    EACH_SEGMENT (part, scheme)
        if (part->role == SORTID_ROLE_NODE)
            names[count++] = part->name;
    if (scheme->format->with_node)
        names[count++] = "node";
    for (size_t i = 0; i < LENGTH_OF(option_rules); i++)
        if (rule_applies(scheme, &option_rules[i]))
            names[count++] = option_rules[i].name;
    return count;
}

COLD sortid_status refuse_option(const sortid_scheme *scheme, const char *key, const char *fault,
                                 sortid_error *why) {
    char valid[400];
    builder list = BUILDER(valid);
    const char *names[SORTID_OPTIONS_MAX];
    for (size_t i = 0, count = options_list(scheme, names); i < count; i++)
        builder_append_item(&list, names[i]);
    return FAIL(why, SPEC, "the option %s %s %s; its options are %s", error_quote_string(key).text,
                fault, scheme->info.name, valid);
}

/* A UUID's node may also be 0x9f6bdeced846, 9f:6b:de:ce:d8:46, or 12 bare hex digits. */
static bool read_mac_address(const char *value, uint64_t *out) {
    char hex[13] = {0};
    size_t len = strlen(value);
    if (len == 17) {
        for (size_t i = 0; i < 6; i++) {
            if (i > 0 && value[3 * i - 1] != ':')
                return false;
            memcpy(hex + 2 * i, value + 3 * i, 2);
        }
        value = hex;
    }
    bool marked = value[0] == '0' && value[1] == 'x';
    value += marked ? 2 : 0;
    len = strlen(value);
    u192 number;
    if (len < (marked ? 1 : 12) || len > 12 ||
        !codec_read(&hex_codec, value, len, (unsigned)len, &number))
        return false;
    *out = number.low;
    return true;
}

static sortid_status set_field(sortid_scheme *scheme, segment *part, const char *value,
                               sortid_error *why) {
    bool numbered = scheme_has_trait(scheme, SORTID_NUMBERED),
         address = part->fallback == DRAWN_IF_UNSET;
    part->setting = numbered && same_text(value, "lease") ? SORTID_LEASED : SORTID_FIXED;
    if (address && strlen(value) == 12 && strspn(value, DECIMAL) == 12)
        return FAIL(why, SPEC, "node=%s could be decimal or hex; write it in hex, after 0x", value);
    if (part->setting == SORTID_LEASED ||
        option_read_within(value, 0, low_ones(part->bits), &part->value) ||
        (address && read_mac_address(value, &part->value)))
        return SORTID_OK;
    return FAIL(why, SPEC, "%s=%s is not valid; expected a number from 0 to %" PRIu64 "%s",
                part->name, error_quote_string(value).text, low_ones(part->bits),
                numbered  ? ", or lease"
                : address ? ", or an address such as 9f:6b:de:ce:d8:46"
                          : "");
}

sortid_status option_apply(sortid_scheme *scheme, const pair *option, sortid_error *why) {
    const struct option_rule *rule = rule_named(option->key);
    if (rule && rule_applies(scheme, rule)) {
        const char *expected = rule->read(scheme, option->value);
        scheme->options_given |= rule->flag;
        return expected ? FAIL(why, SPEC, "%s=%s is not valid; expected %s", rule->name,
                               error_quote_string(option->value).text, expected)
                        : SORTID_OK;
    }
    for (size_t i = 0; i < scheme->segment_count; i++)
        if (scheme->segments[i].role == SORTID_ROLE_NODE &&
            segment_is(&scheme->segments[i], option->key))
            return set_field(scheme, &scheme->segments[i], option->value, why);
    if (rule)
        return refuse_option(scheme, option->key, "does not apply to", why);
    return error_with_reason(refuse_option(scheme, option->key, "is unknown to", why),
                             SORTID_REASON_UNKNOWN_OPTION, option->position, strlen(option->key),
                             why);
}

sortid_status options_apply(sortid_scheme *scheme, const pair_list *options, sortid_error *why) {
    /* The layout says which fields the other options may set. */
    pair layout = {.key = "layout", .value = pairs_value(options, "layout")};
    if (layout.value)
        TRY(option_apply(scheme, &layout, why));
    for (const pair *option = options->pairs; option < options->pairs + options->count; option++) {
        if (pairs_is_repeat(options, option))
            return refuse_option(scheme, option->key, "is repeated for", why);
        if (option->value != layout.value)
            TRY(option_apply(scheme, option, why));
    }
    if (!(scheme->options_given & OPTION_FORM))
        scheme->info.form = form_by_default(scheme);
    for (size_t i = 0; i < scheme->segment_count; i++)
        if (scheme->segments[i].fallback == ZERO_IF_UNSET &&
            scheme->segments[i].setting == SORTID_UNSET)
            scheme->segments[i].setting = SORTID_FIXED;
    return SORTID_OK;
}
