/* sortid: makes and reads unique ids.
 *
 * A scheme is a kind of id plus its settings, named by a spec such as
 * "ulid" or "snowflake worker=7". Every function is thread-safe. Buffers
 * belong to the caller. Text goes in with its length and needs no NUL.
 * `why` may be NULL; it is written only when a call fails.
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

typedef struct sortid_error {
    sortid_status status;
    char message[508]; /* ASCII: what is wrong and what to do */
} sortid_error;

/* "spec", "invalid", ...: the code that every language reports. */
SORTID_API const char *sortid_status_name(sortid_status status);
SORTID_API const char *sortid_version(void);

/* ---- Time: steps of 100 ns since 1970-01-01 UTC ---- */

typedef int64_t sortid_time;
#define SORTID_MILLISECOND INT64_C(10000)
#define SORTID_SECOND INT64_C(10000000)
#define SORTID_NOW INT64_MIN
#define SORTID_TIME_SIZE 32

/* Reads ISO 8601 (UTC without an offset), "1700000000s" or "1700000000000ms". */
SORTID_API sortid_status sortid_parse_time(const char *text, size_t len, sortid_time *out,
                                           sortid_error *why);
/* Writes "2012-02-04T08:00:00.000Z", with 7 decimals if needed. Sizes as in sortid_format. */
SORTID_API size_t sortid_format_time(sortid_time time, char *out, size_t cap);

/* ---- Schemes ---- */

typedef struct sortid_scheme sortid_scheme;

typedef enum sortid_form {
    SORTID_FORM_INT = 0,
    SORTID_FORM_UUID = 1,
    SORTID_FORM_TEXT = 2,
    SORTID_FORM_BYTES = 3, /* spelled as hex in text */
    SORTID_FORM_BASE36 = 4,
    SORTID_FORM_SIGNED = 5,
    SORTID_FORM_SHIFTED = 6
} sortid_form;

enum sortid_trait {
    SORTID_TIMED = 1,          /* ids hold a time (uuid and typeid: some of them) */
    SORTID_SORTED = 2,         /* byte order is time order, so a time has bounds */
    SORTID_NAMED = 4,          /* ids come from sortid_generate_named */
    SORTID_NUMBERED = 8,       /* a worker number and a sequence keep ids apart */
    SORTID_COUNTED = 16,       /* ids are tickets */
    SORTID_MIXED_CASE = 32,    /* canonical text sorts only under a binary collation */
    SORTID_ROUNDS = 64,        /* times round to the nearest tick; others truncate */
    SORTID_SHARES_STATE = 128, /* live ids go through a state file */
    SORTID_GENERATES = 256     /* the spec has all that making ids needs */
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
} sortid_info;

#define SORTID_SPEC_MAX 4096

/* The name of each scheme in turn, then NULL. */
SORTID_API const char *sortid_scheme_name(size_t index);
SORTID_API sortid_status sortid_scheme_new(const char *spec, size_t len, sortid_scheme **out,
                                           sortid_error *why);
SORTID_API void sortid_scheme_free(sortid_scheme *scheme);
SORTID_API const sortid_info *sortid_scheme_info(const sortid_scheme *scheme);

/* ---- Ids ---- */

#define SORTID_TEXT_SIZE 256 /* holds any id in any form, with its NUL */

/* A plain value. Only the first byte_size bytes and the label up to its NUL have meaning. */
typedef struct sortid_id {
    uint8_t bytes[24];            /* big-endian */
    char label[SORTID_TEXT_SIZE]; /* a TypeID's prefix; the whole id without a binary form */
} sortid_id;

#define SORTID_COUNT_MAX 16777216 /* ids per call; more is refused before `out` is touched */

/* New ids for `at`, or live ones for SORTID_NOW. May wait for the clock or the disk. */
SORTID_API sortid_status sortid_generate(const sortid_scheme *scheme, sortid_time at,
                                         sortid_id *out, size_t count, sortid_error *why);
/* The same as NUL-terminated text in the scheme's form, one id every text_size bytes. */
SORTID_API sortid_status sortid_generate_text(const sortid_scheme *scheme, sortid_time at,
                                              char *out, size_t count, sortid_error *why);
SORTID_API sortid_status sortid_generate_named(const sortid_scheme *scheme, const char *name,
                                               size_t len, sortid_id *out, sortid_error *why);

typedef enum sortid_output {
    SORTID_OUTPUT_IDS = 0,   /* sortid_id */
    SORTID_OUTPUT_TEXT = 1,  /* as sortid_generate_text */
    SORTID_OUTPUT_BYTES = 2, /* byte_size bytes each */
    SORTID_OUTPUT_WORDS = 3  /* 64-bit ids: a uint64_t each, as sortid_word gives */
} sortid_output;

/* For interpreters and event loops: never sleeps or touches the disk. SORTID_BUSY means that
 * only `*made` ids are ready: call sortid_wait, then ask for the rest. */
SORTID_API sortid_status sortid_try_generate(const sortid_scheme *scheme, sortid_time at,
                                             sortid_output output, void *out, size_t count,
                                             size_t *made, sortid_error *why);
/* Does the disk work that a busy call needs, or sleeps for at most 20 ms. */
SORTID_API sortid_status sortid_wait(const sortid_scheme *scheme, sortid_time at,
                                     sortid_error *why);
/* Draws all randomness afresh; call it after restoring a virtual machine. */
SORTID_API void sortid_reseed(void);

/* Reads text in the scheme's form. */
SORTID_API sortid_status sortid_parse(const sortid_scheme *scheme, const char *text, size_t len,
                                      sortid_id *out, sortid_error *why);
/* Reads big-endian bytes, whatever the form. */
SORTID_API sortid_status sortid_from_bytes(const sortid_scheme *scheme, const uint8_t *bytes,
                                           size_t len, sortid_id *out, sortid_error *why);
/* Reads a 64-bit id from an integer in the scheme's form; is_signed: `word` is an int64_t. */
SORTID_API sortid_status sortid_from_word(const sortid_scheme *scheme, uint64_t word, int is_signed,
                                          sortid_id *out, sortid_error *why);
/* Checks that an id read by `from` is also one of `scheme`, unchanged. */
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

/* SORTID_ERR_UNSUPPORTED if the id holds no time. */
SORTID_API sortid_status sortid_time_of(const sortid_scheme *scheme, const sortid_id *id,
                                        sortid_time *out, sortid_error *why);
/* The Unix milliseconds of a column of words. An error's message gives the index. */
SORTID_API sortid_status sortid_unix_ms_many(const sortid_scheme *scheme, const uint64_t *words,
                                             int is_signed, int64_t *out, size_t count,
                                             sortid_error *why);
/* The lowest id of the tick that holds `time`, or with `highest` its highest. */
SORTID_API sortid_status sortid_bound(const sortid_scheme *scheme, sortid_time time, int highest,
                                      sortid_id *out, sortid_error *why);
/* The id after this one, or with a negative `direction` the one before. */
SORTID_API sortid_status sortid_step(const sortid_scheme *scheme, const sortid_id *id,
                                     int direction, sortid_id *out, sortid_error *why);
/* Sets `order` to -1, 0 or 1. SORTID_ERR_UNSUPPORTED if the identities differ. */
SORTID_API sortid_status sortid_compare(const sortid_scheme *scheme, const sortid_id *id,
                                        const sortid_scheme *other_scheme, const sortid_id *other,
                                        int *order, sortid_error *why);
/* The same id under another scheme, or an error if it would not be kept whole. */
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
    uint8_t mask[24]; /* its bits within sortid_id.bytes; a UUID's time lies in pieces */
} sortid_field;

#define SORTID_FIELDS_MAX 12

/* Fills `out` (SORTID_FIELDS_MAX entries), highest field first, and returns how many. With a NULL
 * `id` it gives the layout and the spec's fixed values. */
SORTID_API size_t sortid_fields(const sortid_scheme *scheme, const sortid_id *id,
                                sortid_field *out);
/* An id from "timestamp=5 worker=7". A field left out has the spec's value, or else 0. */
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

/* ---- State files and leases ---- */

typedef enum sortid_state_kind {
    SORTID_STATE_DAMAGED = 0,
    SORTID_STATE_LIVE = 1,
    SORTID_STATE_BACKFILL = 2,
    SORTID_STATE_LEASE = 3,
    SORTID_STATE_TICKET = 4
} sortid_state_kind;

typedef struct sortid_state {
    sortid_state_kind kind;
    int in_use;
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
/* Describes up to `cap` state files of a folder; `*count` is how many it holds. */
SORTID_API sortid_status sortid_state_list(const char *folder, sortid_state *out, size_t cap,
                                           size_t *count, sortid_error *why);
/* Removes the scheme's state file unless it is in use. Ids of a skipped period may repeat. */
SORTID_API sortid_status sortid_state_reset(const sortid_scheme *scheme, sortid_error *why);
/* For lease holders: lets this host issue the ticks that start in [floor, ceiling) as `worker`,
 * which is an id with only its SORTID_ROLE_NODE fields filled in. Neither limit ever falls, and
 * a grant that starts at or below the last one's ceiling extends that one. */
SORTID_API sortid_status sortid_lease_grant(const sortid_scheme *scheme, uint64_t worker,
                                            sortid_time floor, sortid_time ceiling,
                                            sortid_error *why);

/* ---- For users' tests ---- */

/* A scheme with private state, a clock that stands at `now`, and randomness from `seed`. */
SORTID_API sortid_status sortid_testing_new(const char *spec, size_t len, sortid_time now,
                                            uint64_t seed, sortid_scheme **out, sortid_error *why);
SORTID_API sortid_status sortid_testing_set_clock(const sortid_scheme *scheme, sortid_time now,
                                                  sortid_error *why);

#ifdef __cplusplus
}
#endif

#endif
