#include "record.h"
#include "../crypto/crypto.h"
#include "../spec/canonical.h"

#define STATE_MAGIC "SORTID\r\n"
#define STATE_VERSION 1

/* One disk sector, which a power cut leaves wholly old or wholly new. */
_Static_assert(sizeof(state_record) == 512, "a state file has 512 bytes");

sortid_state_kind record_kind_for(const sortid_scheme *scheme) {
    if (scheme_has_trait(scheme, SORTID_COUNTED))
        return SORTID_STATE_TICKET;
    if (scheme->lease_mask)
        return SORTID_STATE_LEASE;
    return scheme->backfill ? SORTID_STATE_BACKFILL : SORTID_STATE_LIVE;
}

unsigned record_unit_bits(const sortid_scheme *scheme) {
    if (scheme_has_trait(scheme, SORTID_NUMBERED))
        return scheme->sequence.bits;
    return scheme_has_trait(scheme, SORTID_COUNTED) ? TICKET_BLOCK_BITS : scheme->free_bits - 1;
}

static uint64_t header_checksum(const state_record *record) {
    return digest_short(record, offsetof(state_record, checksum));
}

/* The unit and its CRC-16. Starting from the header's checksum ties the two together. */
static uint64_t checked_limit(const state_record *record, uint64_t unit) {
    uint32_t crc = (uint32_t)(record->checksum | 1) & 0xffff;
    for (int bit = 63 - CHECK_BITS; bit >= 0; bit--)
        crc = (crc << 1 ^ ((crc >> 15 ^ unit >> bit) & 1 ? 0x1021 : 0)) & 0xffff;
    return unit << CHECK_BITS | crc;
}

uint64_t record_limit(const shared_word *limit) {
    return atomic_load((shared_word *)limit) >> CHECK_BITS;
}

void record_raise_limit(state_record *record, shared_word *limit, uint64_t unit) {
    uint64_t seen = atomic_load(limit), wanted = checked_limit(record, least(unit, UNIT_MAX));
    while (seen < wanted && !atomic_compare_exchange_weak(limit, &seen, wanted)) {
    }
}

void record_start(state_record *record, const sortid_scheme *scheme, uint64_t worker) {
    memset(record, 0, sizeof *record);
    memcpy(record->magic, STATE_MAGIC, sizeof record->magic);
    record->version = STATE_VERSION;
    record->kind = record_kind_for(scheme);
    record->layout_key = scheme->layout_key;
    record->worker = worker;
    record->epoch = scheme->info.epoch;
    record->tick = scheme->info.tick;
    record->unit_bits = record_unit_bits(scheme);
    builder spec = BUILDER(record->spec);
    spec_write(scheme, &worker, &spec);
    record->checksum = header_checksum(record);
    atomic_store(&record->ceiling, checked_limit(record, 0));
    atomic_store(&record->floor, checked_limit(record, 0));
    atomic_store(&record->seal, UINT64_MAX);
}

INTERNAL_DATA const char *const record_too_new =
    "has a newer version than this release reads, or another byte order";

const char *record_header_fault(const state_record *record, uint64_t size) {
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

const char *record_limits_fault(state_record *record) {
    /* The ceiling is read last: others may be at work, and it is always raised first. */
    uint64_t next = atomic_load(&record->next), floor = atomic_load(&record->floor);
    uint64_t ceiling = atomic_load(&record->ceiling);
    bool sound = floor == checked_limit(record, floor >> CHECK_BITS) &&
                 ceiling == checked_limit(record, ceiling >> CHECK_BITS) &&
                 (next == 0 || (next - 1) >> record->unit_bits < ceiling >> CHECK_BITS);
    return sound ? NULL : "is damaged";
}

void record_recover(state_record *record) {
    record_raise_limit(record, &record->floor, record_limit(&record->ceiling));
    atomic_store(&record->seal, ~atomic_load(&record->next));
}

bool record_advance(state_record *record, uint64_t seen, uint64_t next) {
    if (!atomic_compare_exchange_strong(&record->next, &seen, next))
        return false;
    atomic_store_explicit(&record->seal, ~next, memory_order_relaxed);
    return true;
}
