/* What the text around a piece says of it. */
#include "search.h"
#include "../format/forms.h"

#define LONGEST_GAP 8 /* between a label and its value */
#define MOST_CODES 3  /* for colours, in that gap */
#define LONGEST_LABEL (sizeof(label){0}.name - 1)
#define LONGEST_INDENT 120 /* before or after an id that stands alone */
#define BASE64_REACH 64

/* Each word has a space on both sides. */
#define ID_WORDS                                                                                   \
    " id ids oid uuid guid ulid ksuid xid tid tsid cuid nanoid objectid typeid pk rkey "
#define TIME_WORDS                                                                                 \
    " ts time timestamp date datetime epoch mtime ctime atime uptime duration elapsed expires "    \
    "expiry deadline ticks timestamps starttime endtime createdat updatedat "
#define UNIT_WORDS " ns nano nanos nanoseconds us micros ms millis "
#define HASH_WORDS                                                                                 \
    " sha hash etag checksum digest integrity fingerprint signature revision changeset traceid "   \
    "traceparent spanid hmac nonce salt secret "
#define AMOUNT_WORDS                                                                               \
    " limit max min size bytes count total amount offset seed card pan iban phone tracking "

static bool is_listed(const char *list, const char *word, size_t len) {
    char spaced[sizeof(label){0}.name + 2] = " ";
    memcpy(spaced + 1, word, len);
    spaced[len + 1] = ' ';
    return strstr(list, spaced) != NULL;
}

HOT bool is_word(const char *word, size_t len, const char *known) {
    return len == strlen(known) && memcmp(word, known, len) == 0;
}

static bool has_hashes_for_ids(const char *word, size_t len) {
    return is_word(word, len, "trace") || is_word(word, len, "span") ||
           is_word(word, len, "commit");
}

/* A name is made of words, as in created_at, spanId and SHA256. The last says most. */
static label_kind kind_of_name(const char *text, const char *lower, size_t len) {
    label_kind kind = LABEL_OTHER;
    for (size_t end = len, words = 0; end > 0;) {
        if (!is_letter(text[end - 1])) {
            end--;
            continue;
        }
        /* A word is any capitals, and then any small letters. */
        size_t start = end;
        while (start > 0 && is_lower(text[start - 1]))
            start--;
        while (start > 0 && is_upper(text[start - 1]))
            start--;
        const char *word = lower + start;
        size_t size = end - start;
        bool is_last = words++ == 0;
        if (is_last && (is_word(word, size, "id") || is_listed(ID_WORDS, word, size)))
            kind = LABEL_ID;
        else if (has_hashes_for_ids(word, size) ||
                 (kind != LABEL_ID &&
                  (is_listed(HASH_WORDS, word, size) || strncmp(word, "md5", 3) == 0)))
            return LABEL_HASH;
        else if (kind == LABEL_ID)
            return kind;
        else if (is_listed(TIME_WORDS, word, size) ||
                 (is_last && (is_listed(UNIT_WORDS, word, size) ||
                              (start > 0 && is_listed(" at ", word, size)))))
            return LABEL_TIME;
        else if (is_listed(AMOUNT_WORDS, word, size))
            return LABEL_AMOUNT;
        end = start;
    }
    return kind;
}

/* The word before a value, without an escape that runs into it. Colour codes are passed over. */
HOT span word_before(const search *in, size_t end) {
    for (size_t codes = 0;; codes++) {
        size_t value = end;
        while (value - end < LONGEST_GAP && byte_is(byte_at(in, end - 1), BYTE_PARTS_LABEL))
            end--;
        span word = {end - word_length_before(in, end, LONGEST_LABEL), end};
        if (word.start == end || !is_one_of(byte_at(in, word.start - 1), "[;\\%"))
            return word;
        size_t name = word.start + escape_tail(in, word.start);
        if (name < end || codes == MOST_CODES || byte_at(in, word.start - 2) != '\x1b')
            return (span){(size_t)least(name, end), end};
        end = word.start - 2;
    }
}

static label label_of(const search *in, span word) {
    label found = {LABEL_OTHER, ""};
    size_t len = span_length(word);
    /* What starts with a digit is an earlier value, such as 5ms. */
    if (len == 0 || is_digit(in->text[word.start]))
        return found;
    const char *name = in->text + word.start;
    size_t copied = 0;
#ifdef HAS_BYTE_MASKS
    if (in->len - word.start >= 16) {
        u8x16 c = load_128(name);
        store_128(found.name, c | (lanes_between(c, 'A', 'Z') & 0x20));
        copied = 16;
    }
#endif
    for (; copied < len; copied++)
        found.name[copied] = to_lower(name[copied]);
    found.name[len] = '\0';
    found.kind = kind_of_name(name, found.name, len);
    return found;
}

/* A wrapper such as Long(…) or {"$numberLong": …} is of the kind that its own label says. */
label label_before(const search *in, size_t start) {
    span word = word_before(in, start);
    char before = byte_at(in, word.start - 1);
    /* The mark of a weak ETag, or the subtype in MongoDB's BinData(4, …). */
    if (word.start == word.end && ((before == '/' && byte_at(in, word.start - 2) == 'W') ||
                                   (before == ',' && byte_at(in, word.start - 2) == '4' &&
                                    byte_at(in, word.start - 3) == '(')))
        return label_of(in, word_before(in, word.start - 2));
    label found = label_of(in, word);
    if (found.kind == LABEL_OTHER && (before == '$' || byte_at(in, word.end) == '('))
        found.kind = label_of(in, word_before(in, word.start - (before == '$'))).kind;
    return found;
}

static int hex_pair(const search *in, size_t at) {
    int value = 0;
    for (size_t i = at; i < at + 2; i++) {
        char c = byte_at(in, i);
        if (!is_hex(c))
            return -1;
        value = value * 16 + (is_digit(c) ? c - '0' : to_lower(c) - 'a' + 10);
    }
    return value;
}

/* Nobody escapes a letter or a digit, so the percent sign of LIKE '%01…' starts no escape. */
static size_t percent_tail(const search *in, size_t at) {
    size_t tail = 0;
    while (tail < 4 && hex_pair(in, at + tail) == '%' && hex_pair(in, at + tail + 2) >= 0 &&
           !is_alphanumeric(hex_pair(in, at + tail + 2)))
        tail += 2;
    int value = hex_pair(in, at + tail);
    bool is_escaped = value >= 0x80 ? byte_at(in, at - 4) == '%'
                      : value < ' ' ? value == '\t' || value == '\n' || value == '\r'
                                    : !is_alphanumeric(value);
    return is_escaped ? tail + 2 : 0;
}

size_t escape_tail(const search *in, size_t at) {
    char before = byte_at(in, at - 1), first = in->text[at];
    switch (before) {
    case '%':
        return percent_tail(in, at);
    case '\\':
        if (first == 'u' || first == 'x') {
            size_t tail = first == 'u' ? 5 : 3;
            /* Longer hex after \x is PostgreSQL's way to print bytes. */
            size_t hex = run_end(in, at + 1, 41, is_hex) - at - 1;
            return hex + 1 >= tail && (first == 'u' || hex % 8 != 0 ||
                                       is_alphanumeric(byte_at(in, at + 1 + hex)))
                       ? tail
                       : 0;
        }
        return is_one_of(first, "nrtbf")                                ? 1
               : first == '0' && run_end(in, at, 3, is_digit) == at + 3 ? 3
                                                                        : 0;
    case '[':
    case ';': {
        /* The end of a terminal's code. Those for colours are known even without their ESC. */
        size_t letter = run_end(in, at, 3, is_digit);
        char last = byte_at(in, letter);
        return is_one_of(last, "mK") || (is_letter(last) && byte_at(in, at - 2) == '\x1b')
                   ? letter + 1 - at
                   : 0;
    }
    case '#':
        /* Syslog's line break and tab. */
        return first == '0' && byte_at(in, at + 1) == '1' && is_one_of(byte_at(in, at + 2), "125")
                   ? 3
                   : 0;
    default:
        return 0;
    }
}

size_t prefix_before(const search *in, size_t start) {
    if (start < in->word + 2 || in->text[start - 1] != '_')
        return start;
    size_t best = start;
    for (size_t at = start - 1; at-- > in->word && start - at <= PREFIX_MAX + 1;) {
        if (!is_lower(in->text[at]) && (in->text[at] != '_' || at == start - 2))
            break;
        if (in->text[at] != '_' && (at == in->word || !is_alphanumeric(in->text[at - 1])))
            best = at;
    }
    return best;
}

/* `step` is 1, or SIZE_MAX to go back. */
static bool line_is_bare_from(const search *in, size_t at, size_t step) {
    for (size_t i = 0; i < LONGEST_INDENT; i++, at += step) {
        if (at >= in->len || in->text[at] == '\n' || in->text[at] == '\r')
            return true;
        if (is_alphanumeric(in->text[at]))
            return false;
    }
    return false;
}

bool stands_alone(const search *in, span where) {
    return (where.start == in->meant.start && where.end == in->meant.end) ||
           (line_is_bare_from(in, where.start - 1, SIZE_MAX) &&
            line_is_bare_from(in, where.end, 1));
}

/* Counts the bytes beside an id that look random, and moves `*at` past all that base 64 could hold.
 * Another KSUID does not count. */
static size_t noise_beside(const search *in, size_t *at, size_t step, size_t id_len) {
    size_t noise = 0;
    for (size_t seen = 0; seen < BASE64_REACH && is_one_of(byte_at(in, *at), "+/-_");) {
        bool after_plus = in->text[*at] == '+';
        size_t len = 0;
        for (*at += step; len < BASE64_REACH && is_alphanumeric(byte_at(in, *at)); *at += step)
            len++;
        seen += len + 1;
        const char *piece = in->text + (step == 1 ? *at - len : *at + 1);
        if (len == id_len && piece[0] <= '3')
            continue;
        text_shape shape = shape_of(piece, len);
        if ((shape.lower && shape.upper && shape.changes * 4 >= len &&
             !shape_is_wordy(piece, len)) ||
            (after_plus && shape.lower != len))
            noise += len + 1;
    }
    return noise;
}

company company_of(const search *in, span where) {
    size_t before = where.start - 1, after = where.end, len = span_length(where);
    size_t noise = noise_beside(in, &before, SIZE_MAX, len) + noise_beside(in, &after, 1, len);
    /* Padding, unlike the sign in key=value, has nothing after it. */
    if (noise >= 10 || (byte_at(in, after) == '=' && !is_word_part(byte_at(in, after + 1))) ||
        (after - before - 1 > len && label_before(in, before + 1).kind == LABEL_HASH))
        return COMPANY_BASE64;
    return noise >= 4 ? COMPANY_DOUBTFUL : COMPANY_PLAIN;
}
