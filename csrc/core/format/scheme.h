/* A format is a row of data; a scheme is that row with a spec's settings worked out. */
#pragma once

#include "../codec/codec.h"

/* What a SORTID_ROLE_NODE field holds when the spec does not set it. */
typedef enum fallback { MUST_BE_SET, ZERO_IF_UNSET, DRAWN_IF_UNSET } fallback;

/* A segment is a run of bits. Those of one name make up a field; a nameless one is constant. */
typedef struct segment {
    const char *name;
    uint8_t bits;
    uint8_t role;
    uint8_t offset; /* of its lowest bit within its field */
    uint8_t fallback;
    uint64_t value; /* of a constant, or as set by the spec */
    uint64_t limit; /* values lie below this; 0 if every pattern of bits is one */
    uint8_t shift;  /* of its lowest bit within the id */
    uint8_t setting;
} segment;

enum option_flag {
    OPTION_EPOCH = 1 << 0,
    OPTION_LAYOUT = 1 << 1,
    OPTION_TICK = 1 << 2,
    OPTION_FORM = 1 << 3,
    OPTION_PREFIX = 1 << 4,
    OPTION_NAMESPACE = 1 << 5,
    OPTION_LENGTH = 1 << 6,
    OPTION_ALPHABET = 1 << 7,
    OPTION_OFFSET = 1 << 8,
    OPTION_STEP = 1 << 9,
    OPTION_NAME = 1 << 10,
    OPTION_ORDER = 1 << 11,
    OPTION_MAX_DRIFT = 1 << 12,
    OPTION_STATE = 1 << 13,
    OPTION_BACKFILL = 1 << 14,
    OPTION_ACCEPT = 1 << 15
};

enum quirk {
    HOLDS_ANY_UUID = 1 << 0, /* reads any 128 bits; the version says what the fields are */
    STEPS_WRAP = 1 << 1,     /* the id after the highest is the lowest */
    EPOCH_ON_TICK = 1 << 2,  /* a custom epoch is cut down to a whole tick */
    TIME_IN_100NS = 1 << 3,  /* the timestamp field counts 100 ns, though the tick is longer */
    STARTS_WITH_LETTER = 1 << 4,
    HASHED_BY_MD5 = 1 << 5,
    BEGAN_AS_COUNTER = 1 << 6 /* ids below COUNTERS_END are plain counters, and hold no time */
};

typedef enum order_rule { ORDER_GAPS, ORDER_PLUS1, ORDER_NONE } order_rule;
typedef enum state_choice { STATE_DEFAULT, STATE_NONE, STATE_FOLDER } state_choice;

typedef enum shortcut {
    SHORTCUT_NONE,
    SHORTCUT_FRESH,
    SHORTCUT_GAPS,
    SHORTCUT_NARROW,
    SHORTCUT_COUNTER
} shortcut;

typedef struct request request;
/* Fills the request's ids, or some of them. */
typedef sortid_status (*maker)(request *);
/* Writes one id of a format that has no bits, with its NUL. */
typedef sortid_status (*speller)(request *, char *out);

/* How a format's ids are made. generate/scheme.c has the code for each. */
typedef enum method {
    METHOD_NONE, /* only from a name, or from fields */
    METHOD_RANDOM,
    METHOD_GAPS,
    METHOD_NARROW,
    METHOD_SHUFFLED,
    METHOD_COUNTER,
    METHOD_CUID,
    METHOD_CUID2,
    METHOD_SYMBOLS,
    METHOD_NUMBERED,
    METHOD_TICKET,
    METHOD_CLOCKED,
    METHOD_COUNT
} method;

typedef struct format {
    const char *name, *summary;
    const char *family;  /* formats of one family hold the same bits, and convert */
    segment segments[9]; /* from the highest bit down, ending with one of no bits */
    int64_t epoch_ms;
    sortid_time tick;
    const codec *codec; /* of the canonical text; without one, the text is all there is */
    method method;
    sortid_form form;
    uint32_t options, traits, quirks;
    const char *alphabet; /* this and the lengths: formats without a codec */
    unsigned shortest, usual_length, longest;
    const struct format *with_node; /* stands in for this row when the spec sets `node` */
} format;

#define FIELD_NAME_SIZE 24
#define PREFIX_MAX 63
#define COUNTERS_END (UINT64_C(1) << 36)
#define UUID_VERSIONS 9 /* 1 to 8, and 0 for none */
#define CUID2_LONGEST 32
#define TICKET_NAME_MAX 64
#define DEFAULT_MAX_DRIFT (10 * SORTID_SECOND)
#define DEFAULT_TICKET_NAME "default"

/* What a scheme attaches to on its first id. It is all that changes in a scheme. */
typedef struct binding {
    struct space *_Atomic space;
    struct state_file *file;    /* under the space's lock */
    struct state_file *granted; /* the same; the file of its last sortid_lease_grant */
    struct holding *holding;    /* the same; of the lease that was made from this scheme */
    uint64_t closings_before;   /* how many leases this process had closed when it was made */
    char *_Atomic folder;       /* where it first found its state, if the spec does not say */
    _Atomic unsigned borrowers; /* leases and disk work that the scheme must outlive */
} binding;

typedef struct bit_run {
    uint8_t shift, bits;
} bit_run;

struct sortid_scheme {
    sortid_info info;
    const format *format;

    /* Left empty here, for the layers that make ids. */
    maker live, given;
    speller spell;
    shortcut shortcut;
    binding *binding;
    struct sandbox *sandbox; /* testing schemes only */

    /* The text of the scheme's form. */
    const codec *codec;
    encoder encode;
    decoder decode;
    unsigned width;
    unsigned prefix_len;
    uint32_t quirks;
    uint32_t outputs; /* a bit for each sortid_output that suits the format */

    u192 all;                          /* every bit of the format */
    u192 constant_mask, constant_bits; /* version and variant */
    u192 base;                         /* constants and fixed fields: in every new id */
    u192 free_mask;                    /* what is left besides the time */
    bit_run free_runs[3];              /* the part of it within the lowest 64 bits */
    unsigned free_bits;                /* how many of those */
    uint64_t lease_mask;
    bit_run time, sequence;
    bool time_is_split;
    bool bytes_sort;          /* by time, whether or not the form does */
    sortid_time origin;       /* the first instant of tick 0 */
    sortid_time last_instant; /* of the last tick */
    uint64_t last_tick;
    uint64_t layout_key;

    order_rule order;
    state_choice state;
    bool backfill;
    bool is_stranded;     /* restored in a process that lacks its memory or its lease */
    bool draws_positions; /* from a state file, or from its stand-in in memory */
    uint32_t options_given;
    unsigned length;
    size_t segment_count;
    segment segments[SORTID_FIELDS_MAX];

    uint8_t digits[256];
    uint8_t name_space[16];
    char prefix[PREFIX_MAX + 1];
    char alphabet[96];
    char ticket_name[TICKET_NAME_MAX + 1];
    char field_names[SORTID_FIELDS_MAX][FIELD_NAME_SIZE];
    char identity[80], space_name[17], origin_name[17];
    char *spec, *state_path;
    binding own_binding; /* stays last: a copy of a scheme ends here */
};

// NOLINTBEGIN(bugprone-macro-parentheses): `part` is a name to declare
#define EACH_SEGMENT(part, scheme)                                                                 \
    for (const segment *part = (scheme)->segments;                                                 \
         (part) < (scheme)->segments + (scheme)->segment_count; (part)++)
// NOLINTEND(bugprone-macro-parentheses)

HOT bool scheme_has_trait(const sortid_scheme *scheme, uint32_t trait) {
    return (scheme->info.traits & trait) != 0;
}

/* From now on it only reads ids. */
static inline void scheme_strand(sortid_scheme *scheme) {
    scheme->is_stranded = true;
    scheme->live = scheme->given = NULL;
    scheme->info.traits &= ~(uint32_t)SORTID_GENERATES;
}

HOT bool scheme_has_quirk(const sortid_scheme *scheme, uint32_t quirk) {
    return (scheme->quirks & quirk) != 0;
}

/* Gives a zeroed scheme the defaults of a row, for a spec's options to change. */
INTERNAL void scheme_take_defaults(sortid_scheme *scheme, const format *row);
/* Works out all that follows from the settings: shifts, masks, times, the codec and the names. */
INTERNAL sortid_status scheme_settle(sortid_scheme *scheme, sortid_error *why);
/* The row for a UUID's version, or `uuid` for a number that is none. */
INTERNAL const char *scheme_name_for_uuid(uint64_t version);
/* That row's layout, made on first use. It has no spec and makes no ids. NULL without memory. */
INTERNAL const sortid_scheme *scheme_for_uuid(uint64_t version);
