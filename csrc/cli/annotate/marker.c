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

void cli_print_time(const char *before, sortid_time time, const char *after) {
    char *start = cli_reserve(SORTID_TIME_SIZE + 16), *end = start;
    while (*before)
        *end++ = *before++;
    end += sortid_format_time(time, end, SORTID_TIME_SIZE);
    while (*after)
        *end++ = *after++;
    cli_commit((size_t)(end - start));
}

/* True if [start, end) is an id at all. Fills `id` if it has a time. */
static bool try_word(const cli_id_search *search, const char *start, const char *end,
                     cli_dated_id *id) {
    word_kind kind = read_word(search->marker, cli_between(start, end), &id->time);
    if (kind == WORD_TIMED_ID) {
        id->start = start;
        id->end = end;
    }
    return kind != WORD_OTHER;
}

/* The length of the tail of an escape that runs into a word: \n, \u0022, %2F, or a colour's 32m. */
static size_t escape_tail(const cli_id_search *search, cli_text word) {
    if (word.start == search->text.start)
        return 0;
    size_t digits = cli_count_digits(word);
    switch (word.start[-1]) {
    case '\\':
        return word.start[0] == 'u' && word.len > 5 ? 5 : cli_is_one_of(word.start[0], "bfnrt");
    case '%':
        return word.len > 2 && cli_is_hex(word.start[0]) && cli_is_hex(word.start[1]) ? 2 : 0;
    case '[':
    case ';':
        return digits <= 3 && digits < word.len && word.start[digits] == 'm' ? digits + 1 : 0;
    default:
        return 0;
    }
}

static bool is_part_of_a_fraction(const cli_id_search *search, const char *start, const char *end) {
    start += *start == '-';
    return ((start - search->text.start >= 2 && start[-1] == '.' && cli_is_digit(start[-2])) ||
            (cli_end(search->text) - end >= 2 && end[0] == '.' && cli_is_digit(end[1]))) &&
           search->marker->info && search->marker->info->byte_size == sizeof(uint64_t);
}

/* Looks between hyphens and underscores, as in req-ID or job_ID_retry. Returns where it stopped. */
static const char *try_piece(const cli_id_search *search, cli_dated_id *id) {
    const char *start = search->word.start + search->piece, *end = cli_end(search->word);
    const char *stop = start;
    while (stop < end && *stop != '-' && *stop != '_')
        stop++;
    bool whole = search->piece == 0;
    if (stop - start == 8 && end - start >= UUID_LENGTH && *stop == '-') {
        const char *last = start + UUID_LENGTH;
        if ((last == end ? !whole : !cli_is_alphanumeric(*last)) &&
            try_word(search, start, last, id))
            return last;
    }
    if (stop < end && *stop == '_' && (whole || start[-1] == '-')) {
        const char *last = memchr(stop, '-', (size_t)(end - stop));
        if ((last || !whole) && try_word(search, start, last ? last : end, id))
            return last ? last : end;
    }
    if (!(whole && stop == end))
        try_word(search, start, stop, id);
    return stop;
}

/* Leaves a word that is no id to be tried in pieces. */
static void try_whole(cli_id_search *search, const char *start, const char *end, cli_dated_id *id) {
    if (is_part_of_a_fraction(search, start, end))
        return;
    cli_text word = cli_between(start, end);
    size_t tail = escape_tail(search, word);
    if (try_word(search, start, end, id) || (tail && try_word(search, start + tail, end, id)))
        return;
    /* Without its sign, a negative number would be another id. */
    word = cli_after(word, tail);
    if (word.len && word.start[0] == '-' && cli_count_digits(cli_after(word, 1)) == word.len - 1)
        return;
    search->word = word;
    search->piece = 0;
}

static bool try_next_word(cli_id_search *search, cli_dated_id *id) {
    const cli_marker *marker = search->marker;
    cli_text text = search->text;
    const unsigned char *bytes = (const unsigned char *)text.start;
    /* A long enough word must cover at + shortest - 1, so most bytes are never looked at. */
    for (size_t at = search->at; at + marker->shortest <= text.len;) {
        size_t end = at + marker->shortest, start = end;
        while (start > at && marker->in_word[bytes[start - 1]])
            start--;
        if (start > at) {
            at = start;
            continue;
        }
        while (end < text.len && marker->in_word[bytes[end]])
            end++;
        search->at = end + 1;
        try_whole(search, text.start + start, text.start + end, id);
        return true;
    }
    return false;
}

bool cli_next_id(cli_id_search *search, cli_dated_id *id) {
    for (id->start = NULL; !id->start;) {
        if (search->piece + search->marker->shortest <= search->word.len)
            search->piece = (size_t)(try_piece(search, id) - search->word.start) + 1;
        else if (!try_next_word(search, id))
            return false;
    }
    return true;
}

bool cli_marks_word(const cli_marker *marker, cli_text word, sortid_time *time) {
    cli_id_search search = {.marker = marker, .text = word};
    cli_dated_id id;
    if (!cli_next_id(&search, &id) || id.start != word.start || id.end != cli_end(word))
        return false;
    *time = id.time;
    return true;
}
