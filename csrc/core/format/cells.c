/* The times of a whole column of text or bytes. A plain, valid id goes from its codec straight to
 * its time. Whatever else comes is left to the parser. */
#include "scheme.h"

#define CELLS_AT_ONCE 64

/* No format has these bits. */
static const u192 cell_unread = {0, 0, UINT64_MAX};

NOT_INLINED int64_t cell_time_by_parsing(const sortid_scheme *scheme, sortid_cell cell,
                                         bool is_binary, sortid_time unit) {
    sortid_id id;
    sortid_time time = 0;
    if (!cell.len)
        return SORTID_NO_TIME;
    sortid_status status = is_binary ? sortid_from_bytes(scheme, cell.data, cell.len, &id, NULL)
                                     : sortid_parse(scheme, cell.data, cell.len, &id, NULL);
    if (status != SORTID_OK || sortid_time_of(scheme, &id, &time, NULL) != SORTID_OK)
        return SORTID_NO_TIME;
    return floor_divide(time, unit);
}

#ifdef HAS_AVX2
/* Reads 26 digits of base 32 by the scheme's own table, which stays in registers throughout. */
AVX2 static void cells_decode_26_avx2(const uint8_t *digits, const sortid_cell *cells, u192 *out,
                                      size_t count) {
    enum { FIRST_ROW = '0' / 16, ROWS = 'z' / 16 + 1 - FIRST_ROW };
    const __m256i one = _mm256_set1_epi8(1);
    __m256i rows[ROWS]; /* each value plus one, so that 0 is no digit */
    for (size_t row = 0; row < ROWS; row++)
        rows[row] = _mm256_add_epi8(
            _mm256_broadcastsi128_si256((__m128i)load_128(digits + 16 * (FIRST_ROW + row))), one);
    for (size_t i = 0; i < count; i++) {
        if (RARELY(cells[i].len != ULID_WIDTH)) {
            out[i] = cell_unread;
            continue;
        }
        /* The first 16 digits and the last 16. */
        const char *text = cells[i].data;
        __m256i both = _mm256_inserti128_si256(_mm256_castsi128_si256((__m128i)load_128(text)),
                                               (__m128i)load_128(text + 10), 1);
        __m256i found = _mm256_setzero_si256();
        __m256i within = _mm256_sub_epi8(both, _mm256_set1_epi8(16 * FIRST_ROW));
        UNROLLED
        for (size_t row = 0; row < ROWS; row++) {
            /* A character of another row gets its top bit set, and so looks up 0. */
            __m256i place = _mm256_adds_epu8(within, _mm256_set1_epi8(0x70));
            found = _mm256_or_si256(found, _mm256_shuffle_epi8(rows[row], place));
            within = _mm256_sub_epi8(within, _mm256_set1_epi8(16));
        }
        __m256i values = _mm256_sub_epi8(found, one);
        __m256i tens = _mm256_maddubs_epi16(values, _mm256_set1_epi16(32 | 1 << 8));
        __m256i twenties = _mm256_madd_epi16(tens, _mm256_set1_epi32(1024 | 1 << 16));
        __m256i forties = _mm256_or_si256(_mm256_mul_epu32(twenties, _mm256_set1_epi64x(1 << 20)),
                                          _mm256_srli_epi64(twenties, 32));
        u64x2 first = (u64x2)_mm256_castsi256_si128(forties);
        u64x2 last = (u64x2)_mm256_extracti128_si256(forties, 1);
        out[i].low = last[0] << 40 | last[1];
        out[i].middle = first[0] << 26 | first[1] >> 14;
        out[i].top = first[0] >> 38 | (uint32_t)_mm256_movemask_epi8(values);
    }
}
#endif

static void cells_decode(const sortid_scheme *scheme, const sortid_cell *cells, bool is_binary,
                         u192 *out, size_t count) {
    size_t size = scheme->info.byte_size;
    if (is_binary) {
        for (size_t i = 0; i < count; i++)
            out[i] = cells[i].len == size ? u192_load(cells[i].data, size) : cell_unread;
#ifdef HAS_AVX2
    } else if ((scheme->codec == &ulid_codec || scheme->codec == &typeid_codec) && size == 16 &&
               vector_best_level() >= LEVEL_AVX2) {
        cells_decode_26_avx2(scheme->digits, cells, out, count);
#endif
    } else {
        for (size_t i = 0; i < count; i++)
            if (!cells[i].len || !scheme->decode(scheme->digits, cells[i].data, cells[i].len,
                                                 scheme->width, &out[i]))
                out[i] = cell_unread;
    }
}

static bool cells_can_be_plain(const sortid_scheme *scheme, bool is_binary, sortid_time unit) {
    return scheme->info.byte_size && scheme->time.bits && !scheme->time_is_split &&
           !scheme_has_quirk(scheme, BEGAN_AS_COUNTER) &&
           (is_binary || !scheme->info.prefix_width) && scheme->info.tick % unit == 0 &&
           scheme->info.epoch % unit == 0;
}

size_t sortid_times_of_cells(const sortid_scheme *scheme, const sortid_cell *cells, int is_binary,
                             sortid_time unit, int64_t *out, size_t count) {
    size_t timeless = 0;
    if (!cells_can_be_plain(scheme, is_binary, unit)) {
        for (size_t i = 0; i < count; i++) {
            out[i] = cell_time_by_parsing(scheme, cells[i], is_binary, unit);
            timeless += out[i] == SORTID_NO_TIME;
        }
        return timeless;
    }
    const u192 fixed = u192_or(u192_without(u192_ones(192), scheme->all), scheme->constant_mask);
    const u192 fixed_bits = scheme->constant_bits;
    const bit_run time = scheme->time;
    const uint64_t time_mask = low_ones(time.bits), last_tick = scheme->last_tick;
    const int64_t epoch = scheme->info.epoch / unit, tick_length = scheme->info.tick / unit;
    const bool is_in_middle = time.shift >= 64 && time.shift + time.bits <= 128;
    for (size_t done = 0; done < count; done += CELLS_AT_ONCE) {
        u192 bits[CELLS_AT_ONCE];
        size_t size = (size_t)least(CELLS_AT_ONCE, count - done);
        cells_decode(scheme, cells + done, is_binary, bits, size);
        for (size_t i = 0; i < size; i++) {
            uint64_t tick = is_in_middle ? bits[i].middle >> time.shift % 64 & time_mask
                                         : u192_right(bits[i], time.shift).low & time_mask;
            if (RARELY(!u192_equal(u192_and(bits[i], fixed), fixed_bits) || tick > last_tick)) {
                out[done + i] = cell_time_by_parsing(scheme, cells[done + i], is_binary, unit);
                timeless += out[done + i] == SORTID_NO_TIME;
            } else {
                out[done + i] = epoch + (int64_t)tick * tick_length;
            }
        }
    }
    return timeless;
}
