/* Finds ids among the words of a log. */
#include "../io/system.h"
#include "../io/times.h"
#include "annotate.h"

enum { UUID_LENGTH = 36, SHORTEST_WIDE_ID = 20 };

typedef enum word_kind { WORD_OTHER, WORD_UNTIMED_ID, WORD_TIMED_ID } word_kind;

void cli_marker_start(cli_marker *marker, const sortid_scheme *scheme) {
    const sortid_time year_2000 = INT64_C(946684800) * SORTID_SECOND;
    *marker = (cli_marker){.scheme = scheme, .now = cli_system_now(), .shortest = SHORTEST_WIDE_ID};
    for (int c = 0; c < 128; c++)
        marker->in_word[c] = cli_is_alphanumeric((char)c) || c == '-' || c == '_';
    marker->earliest = year_2000;
    marker->latest = marker->now + 10 * CLI_YEAR;
    if (!scheme)
        return;
    const sortid_info *info = marker->info = sortid_scheme_info(scheme);
    if (info->byte_size == sizeof(uint64_t)) {
        size_t digits = info->bits / (info->form == SORTID_FORM_BASE36 ? 8 : 5);
        marker->shortest = digits > 11 ? 11 : digits > 0 ? digits : 1;
    }
    /* Counts, sizes and Unix timestamps all read as ids from an epoch's first days. */
    sortid_time start = marker->now / 500 - info->epoch / 500;
    marker->earliest = info->epoch + (start < 0 ? 0 : start > 7 * CLI_DAY ? 7 * CLI_DAY : start);
    if (marker->earliest < year_2000)
        marker->earliest = year_2000;
}

bool cli_is_sure(const sortid_match *matches, size_t count) {
    if (count == 0 || !matches[0].distinctive)
        return false;
    for (size_t i = 1; i < count; i++) {
        sortid_time first, other;
        if (matches[i].distinctive &&
            sortid_time_of(matches[0].scheme, &matches[0].id, &first, NULL) == SORTID_OK &&
            sortid_time_of(matches[i].scheme, &matches[i].id, &other, NULL) == SORTID_OK &&
            first != other)
            return false;
    }
    return true;
}

static word_kind identify_word(const cli_marker *marker, cli_text word, sortid_time *time) {
    sortid_match matches[SORTID_MATCHES_MAX];
    size_t count = sortid_identify(word.start, word.len, marker->now, matches);
    if (cli_is_sure(matches, count))
        return sortid_time_of(matches->scheme, &matches->id, time, NULL) == SORTID_OK
                   ? WORD_TIMED_ID
                   : WORD_UNTIMED_ID;
    /* The random suffix of a TypeID must not go on to be read as a ULID. */
    bool has_prefix = count && sortid_scheme_info(matches->scheme)->bits && matches->id.label[0];
    return has_prefix ? WORD_UNTIMED_ID : WORD_OTHER;
}

/* Nothing else looks like a ULID, UUID, TypeID or ObjectId, but for 32 hex digits. */
static bool has_telling_shape(const sortid_info *info, cli_text word) {
    return (info->bits == 96 || info->bits == 128) && word.len >= 24 && word.len != 32 &&
           info->form != SORTID_FORM_INT;
}

static bool has_only_small_letters(cli_text word) {
    for (size_t i = 0; i < word.len; i++)
        if (word.start[i] < 'a')
            return false;
    return true;
}

static word_kind read_word(const cli_marker *marker, cli_text word, sortid_time *time) {
    if (word.len < marker->shortest || word.len >= SORTID_TEXT_SIZE)
        return WORD_OTHER;
    if (!marker->scheme)
        return identify_word(marker, word, time);
    sortid_id id;
    if (sortid_parse(marker->scheme, word.start, word.len, &id, NULL) != SORTID_OK)
        return WORD_OTHER;
    if (sortid_time_of(marker->scheme, &id, time, NULL) != SORTID_OK)
        return WORD_UNTIMED_ID;
    bool likely = *time >= marker->earliest && *time <= marker->latest &&
                  !(marker->info->form == SORTID_FORM_BASE36 && has_only_small_letters(word));
    return likely || has_telling_shape(marker->info, word) ? WORD_TIMED_ID : WORD_OTHER;
}

bool cli_marks_word(const cli_marker *marker, cli_text word, sortid_time *time) {
    return read_word(marker, word, time) == WORD_TIMED_ID;
}

void cli_print_time(const char *before, sortid_time time, const char *after) {
    char *start = cli_reserve(SORTID_TIME_SIZE + 16), *end = start;
    while (*before)
        *end++ = *before++;
    end += sortid_format_time(time, end, SORTID_TIME_SIZE);
    while (*after)
        *end++ = *after++;
    cli_commit((size_t)(end - start));
}

typedef struct text_copy {
    const cli_marker *marker;
    const char *start;
    const char *end;
    const char *copied; /* how far the output has come */
} text_copy;

/* Marks [start, end) if it is an id with a time. True if it is an id at all. */
static bool try_word(text_copy *copy, const char *start, const char *end) {
    sortid_time time = 0;
    word_kind kind = read_word(copy->marker, (cli_text){start, (size_t)(end - start)}, &time);
    if (kind == WORD_TIMED_ID) {
        cli_write(copy->copied, (size_t)(end - copy->copied));
        copy->copied = end;
        cli_print_time(" [", time, "]");
    }
    return kind != WORD_OTHER;
}

/* The length of the tail of an escape that runs into a word: \n, \u0022, %2F, or a colour's 32m. */
static size_t escape_tail(const text_copy *copy, cli_text word) {
    if (word.start == copy->start)
        return 0;
    size_t digits = cli_count_digits(word);
    switch (word.start[-1]) {
    case '\\':
        return word.start[0] == 'u' && word.len > 5 ? 5 : cli_is_one_of(word.start[0], "nrt");
    case '%':
        return word.len > 2 && cli_is_hex(word.start[0]) && cli_is_hex(word.start[1]) ? 2 : 0;
    case '[':
    case ';':
        return digits <= 3 && digits < word.len && word.start[digits] == 'm' ? digits + 1 : 0;
    default:
        return 0;
    }
}

static bool is_part_of_a_fraction(const text_copy *copy, const char *start, const char *end) {
    start += *start == '-';
    return ((start - copy->start >= 2 && start[-1] == '.' && cli_is_digit(start[-2])) ||
            (copy->end - end >= 2 && end[0] == '.' && cli_is_digit(end[1]))) &&
           copy->marker->info && copy->marker->info->byte_size == sizeof(uint64_t);
}

/* Looks between hyphens and underscores, as in req-ID or job_ID_retry. */
static void try_pieces(text_copy *copy, const char *word, const char *end) {
    for (const char *start = word, *stop; start < end; start = stop + (stop < end)) {
        for (stop = start; stop < end && *stop != '-' && *stop != '_';)
            stop++;
        bool whole = start == word;
        if (stop - start == 8 && end - start >= UUID_LENGTH && *stop == '-') {
            const char *last = start + UUID_LENGTH;
            if ((last == end ? !whole : !cli_is_alphanumeric(*last)) &&
                try_word(copy, start, last)) {
                stop = last;
                continue;
            }
        }
        if (stop < end && *stop == '_' && (whole || start[-1] == '-')) {
            const char *last = memchr(stop, '-', (size_t)(end - stop));
            if ((last || !whole) && try_word(copy, start, last ? last : end)) {
                stop = last ? last : end;
                continue;
            }
        }
        if (!(whole && stop == end))
            try_word(copy, start, stop);
    }
}

static void try_whole_and_pieces(text_copy *copy, const char *start, const char *end) {
    if (is_part_of_a_fraction(copy, start, end) || try_word(copy, start, end))
        return;
    cli_text word = {start, (size_t)(end - start)};
    size_t tail = escape_tail(copy, word);
    if (tail && try_word(copy, start + tail, end))
        return;
    /* Without its sign, a negative number would be another id. */
    word = cli_after(word, tail);
    if (word.len && word.start[0] == '-' && cli_count_digits(cli_after(word, 1)) == word.len - 1)
        return;
    try_pieces(copy, word.start, end);
}

void cli_mark_text(const cli_marker *marker, cli_text text) {
    text_copy copy = {marker, text.start, text.start + text.len, text.start};
    const unsigned char *bytes = (const unsigned char *)text.start;
    /* A long enough word must cover at + shortest - 1, so most bytes are never looked at. */
    for (size_t at = 0; at + marker->shortest <= text.len;) {
        size_t end = at + marker->shortest, start = end;
        while (start > at && marker->in_word[bytes[start - 1]])
            start--;
        if (start > at) {
            at = start;
            continue;
        }
        while (end < text.len && marker->in_word[bytes[end]])
            end++;
        try_whole_and_pieces(&copy, text.start + start, text.start + end);
        at = end + 1;
    }
    cli_write(copy.copied, (size_t)(copy.end - copy.copied));
}
