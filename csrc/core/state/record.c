/* The content of a state file; docs/state-files.md describes it.
 *
 * Ids are counted in positions: tick and sequence together, or a ticket less one. Floor and
 * ceiling are counted in units, which are positions without their lowest bits: ticks, or blocks
 * of tickets. Every change is one atomic store, so no crash leaves a lock held or a value torn. */
#include <stddef.h>

#define STATE_MAGIC "SORTID\r\n"
#define STATE_VERSION 1
#define STATE_SUFFIX ".sortid"
#define TICKET_BLOCK_BITS 17
#define CHECK_BITS 16
#define UNIT_MAX ((UINT64_C(1) << (64 - CHECK_BITS)) - 1)

typedef _Atomic uint64_t shared_word;

typedef struct state_record {
    char magic[8];
    uint32_t version, kind;
    uint64_t layout_key, worker;
    int64_t epoch, tick;
    uint32_t unit_bits, reserved;
    char spec[384];
    uint64_t checksum;
    shared_word ceiling, floor; /* each with a checksum of its own in its lowest bits */
    shared_word boot;           /* which start of the system, and which file, `next` belongs to */
    shared_word next;           /* the first position not yet handed out */
    shared_word seal;           /* the complement of `next`, stored just after it */
    shared_word pace;           /* druuid: the tick, and how many ids it has had */
    shared_word syncs;          /* changed before each sync; nothing reads it */
    shared_word memory_kind;    /* 0 in a file; in memory, what its first user made it serve */
} state_record;

/* One disk sector, which a power cut leaves wholly old or wholly new. */
_Static_assert(sizeof(state_record) == 512, "a state file has 512 bytes");

static sortid_state_kind state_kind_of(const sortid_scheme *scheme) {
    if (has_trait(scheme, SORTID_COUNTED))
        return SORTID_STATE_TICKET;
    if (scheme->lease_mask)
        return SORTID_STATE_LEASE;
    return scheme->backfill ? SORTID_STATE_BACKFILL : SORTID_STATE_LIVE;
}

HOT unsigned unit_bits_of(const sortid_scheme *scheme) {
    if (has_trait(scheme, SORTID_NUMBERED))
        return scheme->sequence.bits;
    return has_trait(scheme, SORTID_COUNTED) ? TICKET_BLOCK_BITS : scheme->free_bits - 1;
}

static uint64_t short_digest(const void *data, size_t size) {
    digest hash = digest_start(DIGEST_SHA1);
    uint8_t result[20];
    digest_add(&hash, data, size);
    digest_finish(&hash, result);
    return load_be64(result);
}

static uint64_t header_checksum(const state_record *record) {
    return short_digest(record, offsetof(state_record, checksum));
}

/* The unit and its CRC-16. Starting from the header's checksum ties the two together. */
static uint64_t checked_limit(const state_record *record, uint64_t unit) {
    uint32_t crc = (uint32_t)(record->checksum | 1) & 0xffff;
    for (int bit = 63 - CHECK_BITS; bit >= 0; bit--)
        crc = (crc << 1 ^ ((crc >> 15 ^ unit >> bit) & 1 ? 0x1021 : 0)) & 0xffff;
    return unit << CHECK_BITS | crc;
}

HOT uint64_t limit_of(const shared_word *limit) {
    return atomic_load((shared_word *)limit) >> CHECK_BITS;
}

static void raise_limit(state_record *record, shared_word *limit, uint64_t unit) {
    uint64_t seen = atomic_load(limit), wanted = checked_limit(record, least(unit, UNIT_MAX));
    while (seen < wanted && !atomic_compare_exchange_weak(limit, &seen, wanted)) {
    }
}

static void record_start(state_record *record, const sortid_scheme *scheme, uint64_t worker) {
    memset(record, 0, sizeof *record);
    memcpy(record->magic, STATE_MAGIC, sizeof record->magic);
    record->version = STATE_VERSION;
    record->kind = state_kind_of(scheme);
    record->layout_key = scheme->layout_key;
    record->worker = worker;
    record->epoch = scheme->info.epoch;
    record->tick = scheme->info.tick;
    record->unit_bits = unit_bits_of(scheme);
    builder spec = BUILDER(record->spec);
    write_spec(scheme, &worker, &spec);
    record->checksum = header_checksum(record);
    atomic_store(&record->ceiling, checked_limit(record, 0));
    atomic_store(&record->floor, checked_limit(record, 0));
    atomic_store(&record->seal, UINT64_MAX);
}

static const char record_too_new[] =
    "has a newer version than this release reads, or another byte order";

/* What is wrong with the fixed part of a file of `size` bytes, or NULL. */
static const char *header_fault(const state_record *record, uint64_t size) {
    if (memcmp(record->magic, STATE_MAGIC, (size_t)least(size, sizeof record->magic)) != 0)
        return "is not a sortid state file";
    if (size >= offsetof(state_record, kind) && record->version > STATE_VERSION)
        return record_too_new;
    if (size != sizeof *record)
        return size < sizeof *record ? "is cut short" : "is too long";
    bool sound = record->version == STATE_VERSION && record->checksum == header_checksum(record) &&
                 record->kind >= SORTID_STATE_LIVE && record->kind <= SORTID_STATE_TICKET &&
                 record->unit_bits < 64 && record->spec[sizeof record->spec - 1] == '\0';
    return sound ? NULL : "is damaged";
}

static const char *limits_fault(state_record *record) {
    /* The ceiling is read last: others may be at work, and it is always raised first. */
    uint64_t next = atomic_load(&record->next), floor = atomic_load(&record->floor);
    uint64_t ceiling = atomic_load(&record->ceiling);
    bool sound = floor == checked_limit(record, floor >> CHECK_BITS) &&
                 ceiling == checked_limit(record, ceiling >> CHECK_BITS) &&
                 (next == 0 || (next - 1) >> record->unit_bits < ceiling >> CHECK_BITS);
    return sound ? NULL : "is damaged";
}

/* `next` is never synced. Where it may be stale, all below the ceiling counts as handed out. */
static void record_recover(state_record *record) {
    raise_limit(record, &record->floor, limit_of(&record->ceiling));
    atomic_store(&record->seal, ~atomic_load(&record->next));
}

HOT bool record_advance(state_record *record, uint64_t seen, uint64_t next) {
    if (!atomic_compare_exchange_strong(&record->next, &seen, next))
        return false;
    atomic_store_explicit(&record->seal, ~next, memory_order_relaxed);
    return true;
}
