#include "table.h"

// clang-format off
#define FIELD(label, width, what) {.name = (label), .bits = (width), .role = SORTID_ROLE_##what}
#define PART(label, width, what, from) \
    {.name = (label), .bits = (width), .role = SORTID_ROLE_##what, .offset = (from)}
#define BELOW(label, width, what, most) \
    {.name = (label), .bits = (width), .role = SORTID_ROLE_##what, .limit = (most)}
#define OPTIONAL_NODE(label, width, unset) \
    {.name = (label), .bits = (width), .role = SORTID_ROLE_NODE, .fallback = (unset)}
#define TIME(width) FIELD("timestamp", width, TIME)
#define VERSION(number) {.name = "version", .bits = 4, .role = SORTID_ROLE_CONSTANT, .value = (number)}
#define VARIANT {.bits = 2, .role = SORTID_ROLE_CONSTANT, .value = 2}
#define UUID_OF(label, what, number) \
    {PART(label, 48, what, 74), VERSION(number), PART(label, 12, what, 62), VARIANT, FIELD(label, 62, what)}
#define UUID7_SEGMENTS \
    {TIME(48), VERSION(7), FIELD("rand_a", 12, RANDOM), VARIANT, FIELD("rand_b", 62, RANDOM)}

#define AS_UUID .family = "uuid", .codec = &uuid_codec, .form = SORTID_FORM_UUID
#define AS_INTEGER .codec = &decimal_codec, .form = SORTID_FORM_INT
#define AS_TEXT(which) .codec = &(which), .form = SORTID_FORM_TEXT
#define ORDERED (OPTION_ORDER | OPTION_MAX_DRIFT)
#define BY_WORKER(extra_options) .method = METHOD_NUMBERED, .traits = SORTID_NUMBERED, \
    .options = OPTION_EPOCH | OPTION_MAX_DRIFT | OPTION_STATE | OPTION_BACKFILL | (extra_options)
#define GREGORIAN_EPOCH_MS INT64_C(-12219292800000)
#define TSID_EPOCH_MS INT64_C(1577836800000)

static const format tsid_with_node = {
    .name = "tsid", .summary = "64 bits as 13 characters: time, node and counter",
    .segments = {TIME(42), FIELD("node", 10, NODE), FIELD("counter", 12, SEQUENCE)},
    .epoch_ms = TSID_EPOCH_MS, .tick = SORTID_MILLISECOND,
    AS_TEXT(tsid_codec), BY_WORKER(0),
};

static const format formats[] = {
    {
        .name = "druuid", .summary = "Recurly's 64-bit id: time and 23 random bits",
        .segments = {TIME(41), FIELD("random", 23, RANDOM)},
        .tick = SORTID_MILLISECOND, .traits = SORTID_ROUNDS,
        AS_INTEGER, .method = METHOD_NARROW, .options = OPTION_EPOCH | ORDERED | OPTION_STATE,
    },
    {
        .name = "snowflake", .summary = "Twitter's 63-bit id: time, worker and sequence",
        .segments = {TIME(41), OPTIONAL_NODE("datacenter", 5, ZERO_IF_UNSET), FIELD("worker", 5, NODE),
                   FIELD("sequence", 12, SEQUENCE)},
        .epoch_ms = INT64_C(1288834974657), .tick = SORTID_MILLISECOND,
        AS_INTEGER, BY_WORKER(OPTION_LAYOUT | OPTION_TICK),
    },
    {
        .name = "instagram", .summary = "Instagram's 64-bit id: time, shard and sequence",
        .segments = {TIME(41), FIELD("shard", 13, NODE), FIELD("sequence", 10, SEQUENCE)},
        .epoch_ms = INT64_C(1314220021721), .tick = SORTID_MILLISECOND,
        AS_INTEGER, BY_WORKER(0),
    },
    {
        .name = "discord", .summary = "Discord's 64-bit snowflake",
        .segments = {TIME(42), FIELD("worker", 5, NODE), FIELD("process", 5, NODE),
                   FIELD("increment", 12, SEQUENCE)},
        .epoch_ms = INT64_C(1420070400000), .tick = SORTID_MILLISECOND,
        AS_INTEGER, BY_WORKER(0),
    },
    {
        .name = "sonyflake", .summary = "Sony's 63-bit id: 10 ms ticks, 65,536 machines",
        .segments = {TIME(39), FIELD("sequence", 8, SEQUENCE), FIELD("machine", 16, NODE)},
        .epoch_ms = INT64_C(1409529600000), .tick = 10 * SORTID_MILLISECOND, .quirks = EPOCH_ON_TICK,
        AS_INTEGER, BY_WORKER(0),
    },
    {
        .name = "tsid", .summary = "64 bits as 13 characters: time and 22 random bits",
        .segments = {TIME(42), FIELD("random", 22, RANDOM)},
        .epoch_ms = TSID_EPOCH_MS, .tick = SORTID_MILLISECOND,
        AS_TEXT(tsid_codec), .method = METHOD_NARROW, .options = OPTION_EPOCH | ORDERED,
        .with_node = &tsid_with_node,
    },
    {
        .name = "ticket", .summary = "Flickr's ticket: a durable counter",
        .segments = {FIELD("value", 64, DATA)}, .traits = SORTID_COUNTED,
        AS_INTEGER, .method = METHOD_TICKET,
        .options = OPTION_OFFSET | OPTION_STEP | OPTION_NAME | OPTION_STATE,
    },
    {
        .name = "ulid", .summary = "128 bits as 26 characters: time and 80 random bits",
        .family = "uuid", .segments = {TIME(48), FIELD("random", 80, RANDOM)},
        .tick = SORTID_MILLISECOND,
        AS_TEXT(ulid_codec), .method = METHOD_GAPS, .options = ORDERED,
    },
    {
        .name = "ksuid", .summary = "Segment's 160 bits: seconds and 128 random bits",
        .segments = {TIME(32), FIELD("payload", 128, RANDOM)},
        .epoch_ms = INT64_C(1400000000000), .tick = SORTID_SECOND,
        .traits = SORTID_MIXED_CASE, .quirks = STEPS_WRAP,
        AS_TEXT(ksuid_codec), .method = METHOD_GAPS, .options = ORDERED,
    },
    {
        .name = "objectid", .summary = "MongoDB's 96 bits: seconds, process and counter",
        .family = "objectid",
        .segments = {TIME(32), FIELD("random", 40, RANDOM), FIELD("counter", 24, SEQUENCE)},
        .tick = SORTID_SECOND,
        AS_TEXT(hex_codec), .method = METHOD_COUNTER, .options = OPTION_MAX_DRIFT,
    },
    {
        .name = "xid", .summary = "An ObjectId's 96 bits as 20 characters",
        .family = "objectid",
        .segments = {TIME(32), FIELD("machine", 24, RANDOM), FIELD("pid", 16, RANDOM),
                   FIELD("counter", 24, SEQUENCE)},
        .tick = SORTID_SECOND,
        AS_TEXT(xid_codec), .method = METHOD_COUNTER, .options = OPTION_MAX_DRIFT,
    },
    {
        .name = "pushid", .summary = "Firebase's push id: time and 72 random bits",
        .segments = {TIME(48), FIELD("random", 72, RANDOM)},
        .tick = SORTID_MILLISECOND, .traits = SORTID_MIXED_CASE,
        AS_TEXT(pushid_codec), .method = METHOD_GAPS, .options = ORDERED,
    },
    {
        .name = "cuid", .summary = "The first cuid: time, counter, fingerprint and random",
        .segments = {BELOW("timestamp", 47, TIME, 36 * CUID_BLOCK * CUID_BLOCK),
                   BELOW("counter", 21, SEQUENCE, CUID_BLOCK),
                   BELOW("fingerprint", 21, RANDOM, CUID_BLOCK),
                   BELOW("random", 42, RANDOM, CUID_BLOCK * CUID_BLOCK)},
        .tick = SORTID_MILLISECOND,
        AS_TEXT(cuid_codec), .method = METHOD_CUID, .options = OPTION_MAX_DRIFT,
    },
    {
        .name = "cuid2", .summary = "A hashed random id that starts with a letter",
        .alphabet = BASE36, .shortest = 2, .usual_length = 24, .longest = CUID2_LONGEST,
        .quirks = STARTS_WITH_LETTER,
        .form = SORTID_FORM_TEXT, .method = METHOD_CUID2, .options = OPTION_LENGTH,
    },
    {
        .name = "nanoid", .summary = "Random characters, safe in a URL",
        .alphabet = PUSH64, .shortest = 1, .usual_length = 21, .longest = SORTID_TEXT_SIZE - 1,
        .form = SORTID_FORM_TEXT, .method = METHOD_SYMBOLS,
        .options = OPTION_LENGTH | OPTION_ALPHABET,
    },
    {
        .name = "typeid", .summary = "A type prefix and a UUID v7 in base 32",
        .family = "uuid", .segments = UUID7_SEGMENTS,
        .tick = SORTID_MILLISECOND, .traits = SORTID_PREFIXED, .quirks = HOLDS_ANY_UUID,
        AS_TEXT(typeid_codec), .method = METHOD_GAPS, .options = OPTION_ACCEPT | ORDERED,
    },
    {
        .name = "uuid1", .summary = "UUID of time and node; does not sort",
        .segments = {PART("timestamp", 32, TIME, 0), PART("timestamp", 16, TIME, 32), VERSION(1),
                   PART("timestamp", 12, TIME, 48), VARIANT, FIELD("clock_seq", 14, RANDOM),
                   OPTIONAL_NODE("node", 48, DRAWN_IF_UNSET)},
        .epoch_ms = GREGORIAN_EPOCH_MS, .tick = 1,
        AS_UUID, .method = METHOD_NARROW, .options = OPTION_MAX_DRIFT,
    },
    {
        .name = "uuid2", .summary = "UUID of DCE Security: local id, coarse time and node",
        .segments = {OPTIONAL_NODE("local_id", 32, ZERO_IF_UNSET), PART("timestamp", 16, TIME, 0),
                   VERSION(2), PART("timestamp", 12, TIME, 16), VARIANT,
                   FIELD("clock_seq", 6, RANDOM), OPTIONAL_NODE("domain", 8, ZERO_IF_UNSET),
                   OPTIONAL_NODE("node", 48, DRAWN_IF_UNSET)},
        .epoch_ms = GREGORIAN_EPOCH_MS, .tick = INT64_C(1) << 32, .quirks = TIME_IN_100NS,
        AS_UUID, .method = METHOD_SHUFFLED,
    },
    {
        .name = "uuid3", .summary = "UUID from a name, by MD5",
        .segments = UUID_OF("hash", DATA, 3), .traits = SORTID_NAMED, .quirks = HASHED_BY_MD5,
        AS_UUID, .options = OPTION_NAMESPACE,
    },
    {
        .name = "uuid4", .summary = "UUID of 122 random bits",
        .segments = UUID_OF("random", RANDOM, 4),
        AS_UUID, .method = METHOD_RANDOM,
    },
    {
        .name = "uuid5", .summary = "UUID from a name, by SHA-1",
        .segments = UUID_OF("hash", DATA, 5), .traits = SORTID_NAMED,
        AS_UUID, .options = OPTION_NAMESPACE,
    },
    {
        .name = "uuid6", .summary = "UUID v1's fields, in an order that sorts",
        .segments = {PART("timestamp", 48, TIME, 12), VERSION(6), PART("timestamp", 12, TIME, 0),
                   VARIANT, FIELD("clock_seq", 14, RANDOM), OPTIONAL_NODE("node", 48, DRAWN_IF_UNSET)},
        .epoch_ms = GREGORIAN_EPOCH_MS, .tick = 1,
        AS_UUID, .method = METHOD_NARROW, .options = ORDERED,
    },
    {
        .name = "uuid7", .summary = "UUID of Unix time and 74 random bits",
        .segments = UUID7_SEGMENTS, .tick = SORTID_MILLISECOND,
        AS_UUID, .method = METHOD_GAPS, .options = OPTION_ACCEPT | ORDERED,
    },
    {
        .name = "uuid8", .summary = "UUID of 122 bits of your choice",
        .segments = {FIELD("custom_a", 48, DATA), VERSION(8), FIELD("custom_b", 12, DATA), VARIANT,
                   FIELD("custom_c", 62, DATA)},
        AS_UUID,
    },
    {
        .name = "uuid", .summary = "Reads a UUID of any version",
        .segments = {FIELD("value", 128, DATA)}, .traits = SORTID_TIMED, .quirks = HOLDS_ANY_UUID,
        AS_UUID,
    },
    {
        .name = "mastodon", .summary = "Reads Mastodon's 64-bit id: time and sequence",
        .segments = {TIME(48), FIELD("sequence", 16, SEQUENCE)},
        .tick = SORTID_MILLISECOND, .quirks = BEGAN_AS_COUNTER,
        AS_INTEGER,
    },
    {
        .name = "tid", .summary = "Bluesky's record key: microseconds and a clock id",
        .segments = {TIME(53), FIELD("clock_id", 10, RANDOM)},
        .tick = SORTID_MILLISECOND / 1000,
        AS_TEXT(tid_codec), .method = METHOD_CLOCKED, .options = OPTION_MAX_DRIFT,
    },
    {
        .name = "xray", .summary = "AWS X-Ray's trace id: seconds and 96 random bits",
        .segments = {TIME(32), FIELD("random", 96, RANDOM)},
        .tick = SORTID_SECOND,
        AS_TEXT(xray_codec), .method = METHOD_GAPS, .options = ORDERED,
    },
};

/* These names are too plain to leave to a program that includes this file. */
#undef FIELD
#undef PART
#undef BELOW
#undef TIME
#undef VERSION
#undef VARIANT
#undef ORDERED
// clang-format on

const format *format_named(const char *name) {
    for (const format *row = formats; row < formats + LENGTH_OF(formats); row++)
        if (same_text(row->name, name))
            return row;
    return NULL;
}

const char *sortid_scheme_name(size_t index) {
    return index < LENGTH_OF(formats) ? formats[index].name : NULL;
}
