/* sortid: makes and reads unique ids.
 *
 * A scheme is a kind of id plus its settings, named by a spec such as "ulid" or "typeid
 * prefix=user". Every function is thread-safe. Text goes in with its length and needs no NUL.
 *
 * Buffers belong to the caller, and no function keeps a pointer to one. A function that returns no
 * sortid_status cannot fail. One that does names its errors below, without their SORTID_ERR_; any
 * of them can also fail with SYSTEM. After a failure `out` has no meaning. `why` may be NULL, and
 * is written only when a call fails.
 */
#ifndef SORTID_H
#define SORTID_H

#include <stddef.h>
#include <stdint.h>

#define SORTID_VERSION "0.1.0"

#ifndef SORTID_API
#define SORTID_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef enum sortid_status {
    SORTID_OK = 0,
    SORTID_ERR_SPEC = 1,        /* a bad spec, or one that lacks a setting this call needs */
    SORTID_ERR_INVALID = 2,     /* not an id of this scheme, or not a time */
    SORTID_ERR_RANGE = 3,       /* a time, field or count that does not fit */
    SORTID_ERR_UNSUPPORTED = 4, /* the format has no such thing */
    SORTID_ERR_CLOCK = 5,       /* the clock went back further than max_drift */
    SORTID_ERR_STATE = 6,       /* a state file or lease cannot be used */
    SORTID_ERR_SYSTEM = 7,      /* no memory or no entropy */
    SORTID_BUSY = 8             /* only from sortid_try_generate */
} sortid_status;

/* What a program can act on, without reading the message. Later releases add reasons. */
enum sortid_reason {
    SORTID_REASON_OTHER = 0,
    SORTID_REASON_UNKNOWN_SCHEME = 1, /* `position` and `length` mark its name in the spec */
    SORTID_REASON_UNKNOWN_OPTION = 2, /* likewise; sortid_spec_options lists the known ones */
    SORTID_REASON_BAD_WORD = 3,       /* `position` is its index in sortid_unix_ms_many's column */
    SORTID_REASON_LEASE_DUE =
        4, /* let the process's leases take their next steps, then try again */
    SORTID_REASON_CLOCK_DUE = 5,   /* call sortid_testing_tell_time, then try again */
    SORTID_REASON_SEVERAL_IDS = 6, /* sortid_find gives each of them */
    SORTID_REASON_ROUNDED = 7,     /* a spreadsheet or a float has lost digits of the id */
    SORTID_REASON_COUNTER = 8      /* the id is sound, but older than its scheme, and has no time */
};

typedef struct sortid_error {
    sortid_status status;
    char message[500]; /* ASCII: what is wrong and what to do */
    uint16_t reason;   /* a sortid_reason */
    uint16_t length;   /* this and the next are 0 unless the reason gives them a meaning */
    uint32_t position;
} sortid_error;

/* "spec", "invalid", ...: the code that every language reports. Static text. */
SORTID_API const char *sortid_status_name(sortid_status status);
/* The SORTID_VERSION of the library that is running. Static text. */
SORTID_API const char *sortid_version(void);

/* ---- Time: steps of 100 ns since 1970-01-01 UTC ---- */

typedef int64_t sortid_time;
#define SORTID_MILLISECOND INT64_C(10000)
#define SORTID_SECOND INT64_C(10000000)
#define SORTID_NOW INT64_MIN
#define SORTID_TIME_SIZE 32

/* Reads ISO 8601 (UTC without an offset), "1700000000s" or "1700000000000ms". INVALID for other
 * text, and RANGE for a time that sortid_time cannot hold. */
SORTID_API sortid_status sortid_parse_time(const char *text, size_t len, sortid_time *out,
                                           sortid_error *why);
/* Writes "2012-02-04T08:00:00.000Z", with 7 decimals if needed. Sizes as in sortid_format. */
SORTID_API size_t sortid_format_time(sortid_time time, char *out, size_t cap);
/* Reads a length of time: whole numbers of ms, s, m, h, d or w, as in "500ms", "90 minutes" or
 * "1h 30m". INVALID for other text, and RANGE beyond 29,000 years. */
SORTID_API sortid_status sortid_parse_duration(const char *text, size_t len, sortid_time *out,
                                               sortid_error *why);

/* ---- Schemes ---- */

typedef struct sortid_scheme sortid_scheme;

typedef enum sortid_form {
    SORTID_FORM_INT = 0,
    SORTID_FORM_UUID = 1,
    SORTID_FORM_TEXT = 2,
    SORTID_FORM_BYTES = 3, /* spelled as hex in text */
    SORTID_FORM_BASE36 = 4,
    SORTID_FORM_SIGNED = 5,
    SORTID_FORM_SHIFTED = 6,
    SORTID_FORM_BASE57 = 7,
    SORTID_FORM_BASE58FLICKR = 8,
    SORTID_FORM_BASE62 = 9,
    SORTID_FORM_BASE64URL = 10,
    SORTID_FORM_GUID = 11, /* bytes in the order of .NET; spelled as hex in text */
    SORTID_FORM_SHORTCODE = 12
} sortid_form;

/* "int", "uuid", ...: the value of form= in a spec. Static text, or NULL past the last form. */
SORTID_API const char *sortid_form_name(sortid_form form);

/* How an id's bytes become its text, after any prefix. */
typedef enum sortid_notation {
    SORTID_NOTATION_OTHER = 0,  /* in a way that only this library knows */
    SORTID_NOTATION_NUMBER = 1, /* one unsigned number, highest digit first, filled to text_width */
    SORTID_NOTATION_UUID = 2    /* hex digits grouped as 8-4-4-4-12 */
} sortid_notation;

#define SORTID_NOT_A_DIGIT 255

enum sortid_trait {
    SORTID_TIMED = 1,          /* ids hold a time (uuid and typeid: some of them) */
    SORTID_SORTED = 2,         /* ids and their form sort by time, so a time has bounds */
    SORTID_NAMED = 4,          /* ids come from sortid_generate_named */
    SORTID_NUMBERED = 8,       /* a worker number and a sequence keep ids apart */
    SORTID_COUNTED = 16,       /* ids are tickets */
    SORTID_MIXED_CASE = 32,    /* canonical text sorts only under a binary collation */
    SORTID_ROUNDS = 64,        /* times round to the nearest tick; others truncate */
    SORTID_SHARES_STATE = 128, /* live ids go through a state file */
    SORTID_GENERATES = 256,    /* the spec has all that making ids needs */
    SORTID_PREFIXED = 512      /* an id's label is its prefix, which may be empty */
};

/* Owned by its scheme. Later releases only append members. */
typedef struct sortid_info {
    const char *name;     /* "snowflake" */
    const char *summary;  /* one line about the format */
    const char *spec;     /* canonical, without defaults */
    const char *identity; /* format and epoch: ids compare where this is equal */
    const char *space;    /* layout, epoch and tick in 16 hex digits: the key for leases */
    sortid_form form;
    uint32_t traits;
    uint32_t bits;       /* 63 for snowflake; 0 without a binary form */
    uint32_t byte_size;  /* 0 without a binary form */
    uint32_t text_size;  /* room for a new id as text in `form`, with its NUL */
    uint32_t text_width; /* the length of that text, or 0 where it varies */
    sortid_time epoch;   /* this and the next two are 0 without a time */
    sortid_time tick;
    sortid_time last_time; /* the start of the last tick */
    sortid_time max_drift;
    uint64_t offset; /* tickets: the first id */
    uint64_t step;   /* tickets: the distance between ids */
    /* With state=none, names the memory that keeps the ids apart. "lease" once the scheme has a
     * lease on its fixed worker. Otherwise "". */
    const char *origin;

    /* The text of `form`. */
    const char *alphabet;        /* the digits that are written, from 0 up */
    const uint8_t *digit_values; /* of all 256 bytes as they are read, or SORTID_NOT_A_DIGIT */
    sortid_notation notation;
    uint32_t padding_bits; /* zero bits that a number has below the id's own: 4 for xid */
    const char *prefix;    /* the spec's, without its underscore; "" if it has none */
    uint32_t prefix_width; /* how much of the text is that prefix and its underscore */
} sortid_info;

#define SORTID_SPEC_MAX 4096
#define SORTID_SPEC_SIZE (SORTID_SPEC_MAX + 1) /* holds any spec, with its NUL */
/* How many kinds of id one process can make: each epoch, layout, worker and ticket name counts. */
#define SORTID_SPACES_MAX 1000000

/* The name of each scheme in turn, as static text, then NULL. */
SORTID_API const char *sortid_scheme_name(size_t index);
/* Makes a scheme, which the caller frees with sortid_scheme_free. It opens no file. SPEC for a bad
 * spec; STATE for a relative folder under a lost working folder; RANGE if state=none would pass
 * SORTID_SPACES_MAX. On failure `*out` is NULL. */
SORTID_API sortid_status sortid_scheme_new(const char *spec, size_t len, sortid_scheme **out,
                                           sortid_error *why);
/* Like sortid_scheme_new, for a scheme that was stored as its `spec` and `origin`. Where this
 * process lacks that memory or lease, the scheme reads ids, and making one fails with STATE. */
SORTID_API sortid_status sortid_scheme_restore(const char *spec, size_t len, const char *origin,
                                               size_t origin_len, sortid_scheme **out,
                                               sortid_error *why);
/* Takes NULL too. No other call may be using the scheme. The process still remembers its ids. */
SORTID_API void sortid_scheme_free(sortid_scheme *scheme);
/* The result, and all that it points to, lives as long as the scheme. */
SORTID_API const sortid_info *sortid_scheme_info(const sortid_scheme *scheme);

/* ---- Specs ---- */

/* Writes `spec` and then name=value, quoted as needed; `out` may be `spec`. It also spells the
 * fields of sortid_build. With `is_path` the value names a folder, even if it is the word "none".
 * SPEC if the name is not a word, or the result is malformed or does not fit in `cap`.
 * Only sortid_scheme_new says whether the option is known, valid and not repeated. */
SORTID_API sortid_status sortid_spec_add(const char *spec, size_t len, const char *name,
                                         size_t name_len, const char *value, size_t value_len,
                                         int is_path, char *out, size_t cap, sortid_error *why);
/* Writes the scheme's canonical spec with name=value last, in place of any option of that name.
 * Fails as sortid_spec_add does. */
SORTID_API sortid_status sortid_spec_set(const sortid_scheme *scheme, const char *name,
                                         size_t name_len, const char *value, size_t value_len,
                                         char *out, size_t cap, sortid_error *why);
/* Returns 1 if the canonical spec has the option, and 0 if it is left at its default. Writes the
 * unquoted value if it fits in `cap`, and otherwise "". With a `cap` of 0, `out` may be NULL. */
SORTID_API int sortid_spec_get(const sortid_scheme *scheme, const char *name, size_t name_len,
                               char *out, size_t cap);
/* Writes the canonical spec with only the options that say what ids look like, so that it is the
 * same on every host: no worker, order or state. Never fails; sized as in sortid_format. */
SORTID_API size_t sortid_spec_portable(const sortid_scheme *scheme, char *out, size_t cap);

typedef struct sortid_option {
    char name[24];
} sortid_option;

#define SORTID_OPTIONS_MAX 32

/* Fills `out` (SORTID_OPTIONS_MAX entries) with the options that a spec may have, given its scheme
 * and layout, and returns how many. Its other options may be wrong. 0 if the spec is malformed, or
 * its scheme or layout is bad. */
SORTID_API size_t sortid_spec_options(const char *spec, size_t len, sortid_option *out);

/* ---- Database columns ---- */

typedef enum sortid_column_fault {
    SORTID_COLUMN_SOUND = 0,
    SORTID_COLUMN_CANNOT_HOLD = 1,     /* the format lacks the form, or is too wide for a BIGINT */
    SORTID_COLUMN_VARIES = 2,          /* numbers as text of varying width do not sort */
    SORTID_COLUMN_OVERFLOWED = 3,      /* overflow_time has passed */
    SORTID_COLUMN_OVERFLOWS_SOON = 4,  /* overflow_time is within ten years */
    SORTID_COLUMN_STARTS_TOO_HIGH = 5, /* the first ticket is 2^63 or more */
    SORTID_COLUMN_LOSES_PREFIX = 6,    /* the spec reads any prefix, and only text keeps one */
    SORTID_COLUMN_MAY_OVERFLOW = 7,    /* a field above the time can take ids to 2^63 on any day */
    SORTID_COLUMN_UNSORTED = 8         /* the ids sort by time, but not in this form */
} sortid_column_fault;

#define SORTID_NEVER INT64_MAX

/* The integer forms go in a signed BIGINT, `bytes` and `guid` in a binary column, and the others in
 * text. */
typedef struct sortid_column {
    sortid_column_fault fault;
    sortid_form better_form; /* one without that fault; the same form if there is no fault */
    uint32_t forms;          /* bit N is set if form N can hold these ids */
    uint32_t width;          /* characters or bytes to give a new column */
    uint32_t least_width;    /* enough for the ids that the scheme itself makes */
    int needs_binary_collation;
    sortid_time overflow_time; /* when `int` or `signed` ids reach 2^63, or SORTID_NEVER */
    sortid_time last_time;     /* the start of the last tick that the column holds in order */
} sortid_column;

/* Says how a column of `form` would suit the scheme's ids at `now`, which may be SORTID_NOW. Never
 * fails: a number that is no form gives SORTID_COLUMN_CANNOT_HOLD, with widths of 0. */
SORTID_API void sortid_column_advice(const sortid_scheme *scheme, sortid_form form, sortid_time now,
                                     sortid_column *out);

#define SORTID_CONSTANT_DIGITS_MAX 4

/* A character or byte of an id that can have only some values. */
typedef struct sortid_constant_digit {
    uint32_t followed_by; /* how many come after it, since a prefix may vary */
    uint32_t count;
    uint8_t values[128];
} sortid_constant_digit;

/* A table's older keys, such as UUID v4s, lie between any two bounds too. This fills `out`
 * (SORTID_CONSTANT_DIGITS_MAX entries) with the digits of the scheme's form that hold a version or
 * a variant, and returns how many. In a form such as base57 no digit does. It then returns -1 if
 * the spec has accept=any, and otherwise 0. */
SORTID_API int sortid_constant_digits(const sortid_scheme *scheme, sortid_constant_digit *out);

/* ---- Ids ---- */

#define SORTID_TEXT_SIZE 256 /* holds any id in any form, with its NUL */

/* A plain value. Only the first byte_size bytes and the label up to its NUL have meaning. */
typedef struct sortid_id {
    uint8_t bytes[24];            /* big-endian */
    char label[SORTID_TEXT_SIZE]; /* its prefix; the whole id without a binary form */
} sortid_id;

#define SORTID_COUNT_MAX 16777216 /* ids per call; more is refused before `out` is touched */

/* New ids for `at`, or live ones for SORTID_NOW. May wait, as sortid_wait does. SPEC if the spec
 * lacks a setting; UNSUPPORTED if the format makes no such ids; RANGE for a time or count that does
 * not fit; CLOCK or STATE where an id could repeat. */
SORTID_API sortid_status sortid_generate(const sortid_scheme *scheme, sortid_time at,
                                         sortid_id *out, size_t count, sortid_error *why);
/* The same as NUL-terminated text in the scheme's form, one id every text_size bytes. */
SORTID_API sortid_status sortid_generate_text(const sortid_scheme *scheme, sortid_time at,
                                              char *out, size_t count, sortid_error *why);
/* The id of a name. UNSUPPORTED except for uuid3 and uuid5, and SPEC without a namespace. */
SORTID_API sortid_status sortid_generate_named(const sortid_scheme *scheme, const char *name,
                                               size_t len, sortid_id *out, sortid_error *why);

typedef enum sortid_output {
    SORTID_OUTPUT_IDS = 0,   /* sortid_id */
    SORTID_OUTPUT_TEXT = 1,  /* as sortid_generate_text */
    SORTID_OUTPUT_BYTES = 2, /* byte_size bytes each */
    SORTID_OUTPUT_WORDS = 3  /* 64-bit ids: a uint64_t each, as sortid_word gives */
} sortid_output;

/* For interpreters and event loops: never sleeps or touches the disk. SORTID_BUSY means that only
 * `*made` ids are ready: call sortid_wait, then ask for the rest. Otherwise it fails as
 * sortid_generate does, and with UNSUPPORTED for an output that the format lacks. */
SORTID_API sortid_status sortid_try_generate(const sortid_scheme *scheme, sortid_time at,
                                             sortid_output output, void *out, size_t count,
                                             size_t *made, sortid_error *why);
/* Does the disk work that a busy call needs, or sleeps for at most 20 ms. It fails as
 * sortid_generate does: with STATE after 3 s on a locked state file or 10 s on a silent disk, and
 * with CLOCK after 1 s on a clock that stands still. */
SORTID_API sortid_status sortid_wait(const sortid_scheme *scheme, sortid_time at,
                                     sortid_error *why);
/* Draws all randomness afresh; call it after restoring a virtual machine. */
SORTID_API void sortid_reseed(void);

/* Reads text in the scheme's form. INVALID if it is not such an id. */
SORTID_API sortid_status sortid_parse(const sortid_scheme *scheme, const char *text, size_t len,
                                      sortid_id *out, sortid_error *why);
/* Reads big-endian bytes, whatever the form. INVALID if they are not such an id, and UNSUPPORTED
 * for a format that has only text. */
SORTID_API sortid_status sortid_from_bytes(const sortid_scheme *scheme, const uint8_t *bytes,
                                           size_t len, sortid_id *out, sortid_error *why);
/* Turns the big-endian bytes of `count` ids into those of the scheme's form, or back. Only
 * SORTID_FORM_GUID changes them. */
SORTID_API void sortid_swap_bytes(const sortid_scheme *scheme, uint8_t *bytes, size_t count);
/* Reads a 64-bit id from an integer in the scheme's form; is_signed: `word` is an int64_t. INVALID
 * if it does not fit, and UNSUPPORTED for a format of another size. */
SORTID_API sortid_status sortid_from_word(const sortid_scheme *scheme, uint64_t word, int is_signed,
                                          sortid_id *out, sortid_error *why);
/* Checks that an id read by `from` is also one of `scheme`, unchanged. INVALID if it is not. */
SORTID_API sortid_status sortid_accept(const sortid_scheme *scheme, const sortid_scheme *from,
                                       const sortid_id *id, sortid_error *why);

/* Writes the id in the scheme's form and returns its length. Text and NUL are written only if
 * both fit in `cap`. */
SORTID_API size_t sortid_format(const sortid_scheme *scheme, const sortid_id *id, char *out,
                                size_t cap);
/* The same in any form; 0 if the format lacks that form. */
SORTID_API size_t sortid_format_as(const sortid_scheme *scheme, const sortid_id *id,
                                   sortid_form form, char *out, size_t cap);
/* A 64-bit id as an integer; cast it to int64_t for the signed and shifted forms. */
SORTID_API uint64_t sortid_word(const sortid_scheme *scheme, const sortid_id *id);

/* When an id was made. UNSUPPORTED if it holds no time, and RANGE if sortid_time cannot. */
SORTID_API sortid_status sortid_time_of(const sortid_scheme *scheme, const sortid_id *id,
                                        sortid_time *out, sortid_error *why);
/* The Unix milliseconds of a column of words. Fails as sortid_from_word and sortid_time_of do; for
 * a bad word, the reason is SORTID_REASON_BAD_WORD. */
SORTID_API sortid_status sortid_unix_ms_many(const sortid_scheme *scheme, const uint64_t *words,
                                             int is_signed, int64_t *out, size_t count,
                                             sortid_error *why);

/* One id of a column, as text or as bytes. */
typedef struct sortid_cell {
    const void *data;
    size_t len;
} sortid_cell;

#define SORTID_NO_TIME INT64_MIN

/* The times of a column of text, or with `is_binary` of bytes, in whole `unit`s since 1970. The
 * unit must be positive, such as SORTID_MILLISECOND. A cell gets SORTID_NO_TIME where sortid_parse
 * or sortid_from_bytes, or then sortid_time_of, would fail; those say why. Returns how many did. */
SORTID_API size_t sortid_times_of_cells(const sortid_scheme *scheme, const sortid_cell *cells,
                                        int is_binary, sortid_time unit, int64_t *out,
                                        size_t count);

/* The lowest id of the tick that holds `time`, or with `highest` its highest. UNSUPPORTED unless
 * the scheme is SORTID_SORTED, and RANGE for a time outside the format. */
SORTID_API sortid_status sortid_bound(const sortid_scheme *scheme, sortid_time time, int highest,
                                      sortid_id *out, sortid_error *why);
/* The id after this one, or with a negative `direction` the one before; `out` may be `id`. RANGE
 * past either end, and UNSUPPORTED for a format that has only text. */
SORTID_API sortid_status sortid_step(const sortid_scheme *scheme, const sortid_id *id,
                                     int direction, sortid_id *out, sortid_error *why);
/* Sets `order` to -1, 0 or 1. UNSUPPORTED if the identities differ. */
SORTID_API sortid_status sortid_compare(const sortid_scheme *scheme, const sortid_id *id,
                                        const sortid_scheme *other_scheme, const sortid_id *other,
                                        int *order, sortid_error *why);
/* The same id under another scheme. If it would not be kept whole: UNSUPPORTED for another format
 * or layout, RANGE for its time, and INVALID for its version or prefix. A number, a UUID
 * and bytes have no room for a prefix, and leave it out. */
SORTID_API sortid_status sortid_convert(const sortid_scheme *from, const sortid_id *id,
                                        const sortid_scheme *to, sortid_id *out, sortid_error *why);

/* ---- Fields ---- */

typedef enum sortid_role {
    SORTID_ROLE_TIME = 0,
    SORTID_ROLE_RANDOM = 1,
    SORTID_ROLE_SEQUENCE = 2,
    SORTID_ROLE_NODE = 3,     /* says where an id was made: worker, shard, node, ... */
    SORTID_ROLE_CONSTANT = 4, /* a UUID's version */
    SORTID_ROLE_DATA = 5      /* a hash, a ticket, or bits of the application's choice */
} sortid_role;

typedef enum sortid_setting {
    SORTID_UNSET = 0,
    SORTID_FIXED = 1, /* by the spec or by default */
    SORTID_LEASED = 2
} sortid_setting;

typedef struct sortid_field {
    const char *name; /* lives as long as the scheme */
    sortid_role role;
    sortid_setting setting;
    uint32_t bits;
    uint32_t shift; /* the position of its lowest bit in the id */
    uint64_t high;  /* the value is high * 2^64 + low */
    uint64_t low;
    uint8_t mask[24]; /* its bits within sortid_id.bytes; a UUID's time lies in parts */
} sortid_field;

#define SORTID_FIELDS_MAX 12

/* Fills `out` (SORTID_FIELDS_MAX entries), highest field first, and returns how many. With a NULL
 * `id` it gives the layout and the spec's fixed values. */
SORTID_API size_t sortid_fields(const sortid_scheme *scheme, const sortid_id *id,
                                sortid_field *out);
/* An id from "timestamp=5 worker=7". A field left out has the spec's value, or else 0. SPEC for a
 * bad name or number, INVALID for a bad time, RANGE for a value that does not fit, and UNSUPPORTED
 * for a format without fields. */
SORTID_API sortid_status sortid_build(const sortid_scheme *scheme, const char *fields, size_t len,
                                      sortid_id *out, sortid_error *why);

/* ---- Identification ---- */

typedef struct sortid_match {
    const sortid_scheme *scheme; /* owned by the library, for good */
    int plausible;               /* its time, if it has one, lies where such ids are expected */
    int distinctive;             /* plausible, and shaped like little else: safe to mark in a log */
    sortid_id id;
} sortid_match;

#define SORTID_MATCHES_MAX 8

/* Fills `out` (SORTID_MATCHES_MAX entries) with what `text` could be, likeliest first, and
 * returns how many. `now` may be SORTID_NOW. */
SORTID_API size_t sortid_identify(const char *text, size_t len, sortid_time now, sortid_match *out);

/* ---- Finding ids in text ---- */

typedef struct sortid_found {
    size_t start,
        end; /* the bytes of the id; only a TypeID's or the scheme's own prefix is within */
    size_t prefix_start; /* where a prefix such as "order_" begins; without one, `start` */
    int certain;         /* its shape or its surroundings leave no real doubt */
    size_t count;        /* of readings; 0 for a damaged id */
    sortid_match readings[SORTID_MATCHES_MAX]; /* likeliest first */
    const char *remarks[SORTID_MATCHES_MAX]; /* static text, or NULL: "in MySQL's swapped order" */
    sortid_error damage;                     /* what is wrong; written only if `count` is 0 */
} sortid_found;

enum sortid_find_flag {
    /* Only ids whose time is safe to write into a log: the certain ones, or with a scheme all that
     * have a likely time. This is several times faster. */
    SORTID_FIND_DATED = 1,
    /* Also what was an id once: a number that a spreadsheet has rounded, a UUID that is one digit
     * short, or a tweet's number from before they held a time. */
    SORTID_FIND_DAMAGED = 2
};

/* Finds the first id that starts at or after `from`, and returns 1; or 0 if there is none. For the
 * next, pass its `end`. The text before `from` still counts as surroundings, and no id or
 * surroundings cross a line's end. Any bytes may be given; UTF-8 is understood. Finding all takes
 * time in proportion to `len`. With a `scheme` it finds only ids of that scheme, and that is their
 * one reading; otherwise pass NULL. `now` may be SORTID_NOW. */
SORTID_API int sortid_find(const sortid_scheme *scheme, const char *text, size_t len, size_t from,
                           sortid_time now, unsigned flags, sortid_found *out);
/* Reads a text that is meant to hold one id, such as an argument or a table's cell. It takes all
 * that sortid_find does and, under a scheme, any id of that scheme however unlikely, in either case
 * and within quotes or brackets. INVALID if the text holds no id, a damaged one, or several;
 * `start` and `end` then mark the text without its quotes. */
SORTID_API sortid_status sortid_find_one(const sortid_scheme *scheme, const char *text, size_t len,
                                         sortid_time now, sortid_found *out, sortid_error *why);

/* ---- State files ---- */

typedef enum sortid_state_kind {
    SORTID_STATE_DAMAGED = 0,
    SORTID_STATE_LIVE = 1,
    SORTID_STATE_BACKFILL = 2,
    SORTID_STATE_LEASE = 3,
    SORTID_STATE_TICKET = 4
} sortid_state_kind;

typedef struct sortid_state {
    sortid_state_kind kind;
    int in_use; /* -1 if the file could not be read: then it need not be damaged */
    int has_issued;
    uint64_t last_ticket;
    sortid_time last_time;
    sortid_time floor; /* ids may be issued from floor up to, not including, ceiling */
    sortid_time ceiling;
    char file[128];
    char spec[512]; /* of the scheme that made the file; if it is damaged, what is wrong */
} sortid_state;

/* Writes the folder used without state=DIR, sized as in sortid_format; 0 if there is none. */
SORTID_API size_t sortid_state_folder(char *out, size_t cap);
/* Describes up to `cap` state files of a folder; `*count` is how many it holds. STATE if the folder
 * cannot be listed; a bad file is only described as such. */
SORTID_API sortid_status sortid_state_list(const char *folder, sortid_state *out, size_t cap,
                                           size_t *count, sortid_error *why);
/* Removes the scheme's state file. Ids of a skipped period may repeat. STATE if it is in use or
 * absent; UNSUPPORTED for tickets and schemes without a file; SPEC unless the worker is a number.
 */
SORTID_API sortid_status sortid_state_reset(const sortid_scheme *scheme, sortid_error *why);
/* For lease holders: lets this host issue the ticks that start in [floor, ceiling) as `worker`,
 * which is an id with only its SORTID_ROLE_NODE fields filled in. Neither limit ever falls, and a
 * grant that starts at or below the last one's ceiling extends that one. A process never grants a
 * tick twice, even if the state file was lost meanwhile; one that starts anew needs a new lease.
 * Keep the scheme while you hold the lease: it keeps the file open, and so vouches for it. SPEC if
 * no field is leased, RANGE for a wrong worker or time, and STATE if the file cannot be used. */
SORTID_API sortid_status sortid_lease_grant(const sortid_scheme *scheme, uint64_t worker,
                                            sortid_time floor, sortid_time ceiling,
                                            sortid_error *why);
/* Changes nothing, and fails as a grant for `worker` would because of its state file. */
SORTID_API sortid_status sortid_lease_check(const sortid_scheme *scheme, uint64_t worker,
                                            sortid_error *why);

/* ---- Leases ----
 *
 * A lease takes a worker number from a store that all hosts share. The library decides and the
 * program talks to the store: it asks sortid_lease_next for a task, does it, and reports the
 * result. One thread at a time does that, while any other may make ids, look at the lease or close
 * it. */

typedef struct sortid_lease sortid_lease;

typedef enum sortid_store {
    SORTID_STORE_POSTGRESQL = 0,
    SORTID_STORE_MYSQL = 1, /* and MariaDB */
    SORTID_STORE_SQLITE = 2,
    SORTID_STORE_RECORDS = 3 /* any store that can compare and swap a text; tasks have no SQL */
} sortid_store;

enum sortid_lease_flag {
    /* Grant the lease to all processes on the scheme's state folder, as sortidd does. */
    SORTID_LEASE_TO_FOLDER = 1
};

/* Makes a lease, which the caller closes and frees. It claims nothing until an id or
 * sortid_lease_ready asks for it, in a forked child too. From now on `scheme` makes ids only under
 * this lease, and until it is closed so do all others of the same layout and node fields. The
 * lease keeps the scheme alive. A `lease_time` of 0 is 30 s. `schema` is PostgreSQL's; `label`
 * stands for the host and pid in the holder's name; both may be empty. SPEC if the scheme is not
 * worker-numbered or has a lease already, or for a bad setting. */
SORTID_API sortid_status sortid_lease_new(const sortid_scheme *scheme, sortid_store store,
                                          sortid_time lease_time, const char *schema,
                                          size_t schema_len, const char *label, size_t label_len,
                                          unsigned flags, sortid_lease **out, sortid_error *why);
/* Stops ids at once. The next tasks give the worker back, and end in SORTID_LEASE_END. */
SORTID_API void sortid_lease_close(sortid_lease *lease);
/* Takes NULL too. It closes the lease; a worker that was not given back is left to expire. */
SORTID_API void sortid_lease_free(sortid_lease *lease);

typedef enum sortid_lease_step {
    SORTID_LEASE_REST = 0,  /* disconnect; ask again after `time`, or sooner if ids are waiting */
    SORTID_LEASE_READ = 1,  /* run `text` in autocommit, within `time` */
    SORTID_LEASE_WRITE = 2, /* the same; in PostgreSQL, a warning makes it a failure */
    SORTID_LEASE_NOTE = 3,  /* `text` is worth logging; ask again at once */
    SORTID_LEASE_WARN = 4,  /* the same, for trouble */
    SORTID_LEASE_END = 5    /* disconnect; nothing is left to do */
} sortid_lease_step;

/* Owned by its lease, until the next call of sortid_lease_next. Later releases append members. */
typedef struct sortid_lease_task {
    sortid_lease_step step;
    sortid_time time;
    const char *text; /* for PostgreSQL several statements, to be sent as one simple query */

    /* SORTID_STORE_RECORDS keeps a text under each pair of sortid_info.space and worker. */
    int is_for_one_worker; /* otherwise, read all of the space */
    uint64_t worker;
    const char *expected; /* write `record` only if the present one is this, or for NULL absent */
    const char *record;
} sortid_lease_task;

SORTID_API const sortid_lease_task *sortid_lease_next(sortid_lease *lease);
/* Reports that a READ or WRITE is done. `text` is the first column of its last statement's rows,
 * a line each, without NULLs; `changed` is how many rows that statement changed. For
 * SORTID_STORE_RECORDS, a line is "WORKER RECORD", or "time EARLIEST LATEST" for the Unix
 * milliseconds between which the store's clock lay. */
SORTID_API void sortid_lease_answer(sortid_lease *lease, const char *text, size_t len, int changed);
/* Reports that it failed or took too long, with the cause, which must hold no password. Drop the
 * connection first. A write that seems to fail may have happened; that is safe. */
SORTID_API void sortid_lease_fail(sortid_lease *lease, const char *text, size_t len);

/* For a program that learns the kind of store only by connecting: corrects it, in place of an
 * answer to the present task. The round starts again. SPEC if the lease's `schema` does not suit
 * that kind, or if it has tried for a worker already. */
SORTID_API sortid_status sortid_lease_set_store(sortid_lease *lease, sortid_store store,
                                                sortid_error *why);

/* Whether ids can be made now. Otherwise it asks for a claim or a renewal, and fails as making an
 * id would: with STATE, or with CLOCK if this clock is beyond max_drift from the store's. Both have
 * SORTID_REASON_LEASE_DUE while waiting is worthwhile, which is for 10 s at most. */
SORTID_API sortid_status sortid_lease_ready(sortid_lease *lease, sortid_error *why);

typedef struct sortid_lease_status {
    int is_open;
    int has_had_good_clock; /* it has agreed with the store's at least once */
    uint64_t worker;
    sortid_time floor, ceiling; /* 0 while this process has had no worker */
    uint64_t grants, failures;  /* of its attempts to claim or renew */
    sortid_error error;         /* of the last attempt; its status is SORTID_OK if that went well */
} sortid_lease_status;

SORTID_API void sortid_lease_look(sortid_lease *lease, sortid_lease_status *out);
/* Fills `out` (SORTID_FIELDS_MAX entries) with the worker's node fields, and returns how many: 0
 * while this process has had no worker. */
SORTID_API size_t sortid_lease_fields(sortid_lease *lease, sortid_field *out);

/* ---- For users' tests ---- */

/* A scheme with private state, a clock that stands at `now`, and randomness from `seed`. The caller
 * frees it with sortid_scheme_free. SPEC for a bad spec, and RANGE for a bad time. */
SORTID_API sortid_status sortid_testing_new(const char *spec, size_t len, sortid_time now,
                                            uint64_t seed, sortid_scheme **out, sortid_error *why);
/* Moves such a scheme's clock. UNSUPPORTED for any other scheme, and RANGE for a bad time. */
SORTID_API sortid_status sortid_testing_set_clock(const sortid_scheme *scheme, sortid_time now,
                                                  sortid_error *why);

enum sortid_clock_flag {
    SORTID_CLOCK_SEEDED = 1, /* randomness comes from `seed`, not from the system */
    SORTID_CLOCK_ASKS = 2    /* `now` is unused: each call for live ids needs its own reading */
};

/* Until sortid_testing_end_clock, all other schemes of the process follow a clock that stands at
 * `now`. They have fresh private state and need no file or lease; a leased field is 0. With
 * SORTID_CLOCK_ASKS, sortid_wait fails with SORTID_REASON_CLOCK_DUE whenever it needs a reading. Of
 * several such clocks, the latest counts. RANGE for a bad time. */
SORTID_API sortid_status sortid_testing_use_clock(sortid_time now, uint64_t seed, unsigned flags,
                                                  uint64_t *token, sortid_error *why);
/* Gives the latest clock a reading, and does nothing if there is none. RANGE for a bad time. */
SORTID_API sortid_status sortid_testing_tell_time(sortid_time now, sortid_error *why);
/* Ends the clock that has this token, if it has not ended yet. */
SORTID_API void sortid_testing_end_clock(uint64_t token);

#ifdef __cplusplus
}
#endif

#endif
