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
    "traceparent spanid hmac nonce salt secret token password apikey "
#define AMOUNT_WORDS                                                                               \
    " limit max min size bytes count total amount offset seed card pan iban phone tracking "
/* The rest of those that kind_of_name knows. */
#define OTHER_WORDS " trace span commit md api at "

static bool is_listed(const char *list, const char *word, size_t len) {
    char spaced[sizeof(label){0}.name + 2] = " ";
    memcpy(spaced + 1, word, len);
    spaced[len + 1] = ' ';
    return strstr(list, spaced) != NULL;
}

HOT uint64_t marks_of_word(const char *word, size_t len) {
    return UINT64_C(1) << ((uint8_t)word[len / 2] + len) % 32 |
           UINT64_C(1) << (32 + (uint8_t)word[len - 1] % 32);
}

/* Searching the lists is slow. So each initial gathers the marks of its words on first use. */
static bool may_be_known(const char *word, size_t len) {
    static const char every[] = ID_WORDS TIME_WORDS UNIT_WORDS HASH_WORDS AMOUNT_WORDS OTHER_WORDS;
    static _Atomic uint64_t by_initial[26];
    _Atomic uint64_t *slot = &by_initial[word[0] - 'a'];
    uint64_t marks = atomic_load_explicit(slot, memory_order_relaxed);
    if (RARELY(!marks)) {
        marks = UINT64_C(1) << 32; /* no letter has this one */
        for (const char *at = every; (at = strchr(at + 1, word[0]));)
            marks |= at[-1] == ' ' ? marks_of_word(at, strcspn(at, " ")) : 0;
        atomic_store_explicit(slot, marks, memory_order_relaxed);
    }
    return !(marks_of_word(word, len) & ~marks);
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
        if (TAKES_SHORTCUTS && !may_be_known(word, size)) {
            if (kind == LABEL_ID)
                return kind;
        } else if (is_last && (is_word(word, size, "id") || is_listed(ID_WORDS, word, size)))
            kind = LABEL_ID;
        else if (has_hashes_for_ids(word, size) ||
                 (kind != LABEL_ID &&
                  (is_listed(HASH_WORDS, word, size) || strncmp(word, "md5", 3) == 0 ||
                   strncmp(word, "api_key", 7) == 0)))
            return LABEL_HASH;
        else if (kind == LABEL_ID)
            return kind;
        else if (is_listed(TIME_WORDS, word, size) ||
                 (is_last &&
                  (is_listed(UNIT_WORDS, word, size) || (start > 0 && is_word(word, size, "at")))))
            return LABEL_TIME;
        else if (is_listed(AMOUNT_WORDS, word, size))
            return LABEL_AMOUNT;
        end = start;
    }
    return kind;
}

HOT size_t gap_before(const search *in, size_t value) {
    size_t start = value;
    while (value - start < LONGEST_GAP && byte_is(byte_at(in, start - 1), BYTE_PARTS_LABEL))
        start--;
    return start;
}

HOT span word_before(const search *in, size_t value) {
    size_t end = gap_before(in, value);
    return (span){end - word_length_before(in, end, LONGEST_LABEL), end};
}

/* Drops the end of an escape from a word. If it was all a colour code, takes the word before. */
COLD span without_escapes(const search *in, span word) {
    for (size_t codes = 0; span_length(word); codes++) {
        size_t name = word.start + escape_tail(in, word.start);
        if (name < word.end || codes == MOST_CODES || byte_at(in, word.start - 2) != '\x1b')
            return (span){(size_t)least(name, word.end), word.end};
        word = word_before(in, word.start - 2);
    }
    return word;
}

/* Gives where the label lies. */
static span read_label(const search *in, size_t value, label *out) {
    span word = word_before(in, value);
    if (byte_is(byte_at(in, word.start - 1), BYTE_LEADS_ESCAPE))
        word = without_escapes(in, word);
    const char *name = in->text + word.start;
    size_t len = span_length(word), copied = 0;
    *out = (label){LABEL_OTHER, ""};
    /* What starts with a digit is an earlier value, such as 5ms. */
    if (len == 0 || is_digit(name[0]))
        return word;
#ifdef HAS_BYTE_MASKS
    if (in->len - word.start >= 16) {
        u8x16 c = load_128(name);
        store_128(out->name, c | (lanes_between(c, 'A', 'Z') & 0x20));
        copied = 16;
    }
#endif
    for (; copied < len; copied++)
        out->name[copied] = to_lower(name[copied]);
    out->name[len] = '\0';
    out->kind = kind_of_name(name, out->name, len);
    return word;
}

static bool follows_text(const search *in, size_t at, const char *text) {
    size_t len = strlen(text);
    return at >= len && memcmp(in->text + at - len, text, len) == 0;
}

label_kind label_before(const search *in, size_t start, label *out) {
    span word = read_label(in, start, out);
    if (out->kind != LABEL_OTHER)
        return out->kind;
    bool has_dollar = follows_text(in, word.start, "$");
    if (span_length(word) == 0) {
        /* The mark of a weak ETag, or the subtype in MongoDB's BinData(4, …). */
        if (follows_text(in, word.end, "W/") || follows_text(in, word.end, "(4,"))
            read_label(in, word.end - 2, out);
    } else if (has_dollar || byte_at(in, word.end) == '(') {
        /* A wrapper, such as Long(…) or {"$numberLong": …}, has a label of its own. */
        label outer;
        read_label(in, word.start - has_dollar, &outer);
        out->kind = outer.kind;
    }
    return out->kind;
}

char label_glance(const search *in, size_t start, size_t back) {
    return to_lower(byte_at(in, gap_before(in, start) - back));
}

bool label_ends_in(const label *key, const char *end) {
    size_t len = strlen(key->name), end_len = strlen(end);
    return len >= end_len && same_text(key->name + len - end_len, end);
}

int hex_pair(const search *in, size_t at) {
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
HOT size_t noise_beside(const search *in, size_t *at, size_t step, size_t id_len) {
    size_t noise = 0;
    for (size_t seen = 0; seen < BASE64_REACH && byte_is(byte_at(in, *at), BYTE_JOINS_BASE64);) {
        bool after_plus = in->text[*at] == '+';
        bool has_upper = false;
        size_t len = 0;
        for (*at += step; len < BASE64_REACH && is_alphanumeric(byte_at(in, *at)); *at += step) {
            has_upper |= is_upper(in->text[*at]);
            len++;
        }
        seen += len + 1;
        const char *piece = in->text + (step == 1 ? *at - len : *at + 1);
        if (!(has_upper || after_plus) || (len == id_len && piece[0] <= '3'))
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
        (after - before - 1 > len && label_before(in, before + 1, &(label){0}) == LABEL_HASH))
        return COMPANY_BASE64;
    return noise >= 4 ? COMPANY_DOUBTFUL : COMPANY_PLAIN;
}
