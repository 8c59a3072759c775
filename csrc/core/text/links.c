/* Links and mentions, which name the scheme of an id that is otherwise only a number or a word. */
#include "search.h"
#include "../format/layout.h"

#define LONGEST_LINK 256
/* Shorter numbers in a link are pages and versions. */
#define SHORTEST_LINKED 15
#define SHORTCODE_SPEC "instagram form=shortcode"

/* In a pattern, * is any text and ? is any text without a slash. A domain is the last two labels of
 * a host. The first row that fits decides. */
static const struct link_rule {
    const char *domains[5], *paths, *spec;
    const char *mark; /* for any host: a part of the paths that is quick to look for */
} link_rules[] = {
    {{"twitter.com", "x.com", "fxtwitter.com", "vxtwitter.com", "fixupx.com"},
     "*/status/ */statuses/ */statuses/?/ */tweets/ */article/ /i/communities/",
     "snowflake",
     NULL},
    /* A file's own name, another site's link behind the proxy for images, and help pages. */
    {{"discord.com", "discordapp.com", "discordapp.net"},
     "*attachments/?/?/ /external/* /hc/*",
     NULL,
     NULL},
    {{"discord.com", "discordapp.com", "discordapp.net"}, "*/", "discord", NULL},
    {{"instagram.com"}, "/share/*", NULL, NULL}, /* codes of another kind */
    {{"instagram.com", "instagr.am"}, "*/p/ */reel/ */reels/ */tv/", SHORTCODE_SPEC, NULL},
    {{"bsky.app"}, "/profile/?/?/", "tid", NULL},
    {{NULL}, "*at://?/?/", "tid", "t://"},
    {{NULL}, "*app.bsky.?/", "tid", "ky."},
    {{NULL}, "*/@?/", "mastodon", "@"},
    {{NULL}, "*/users/?/statuses/ */web/statuses/ */api/v1/statuses/", "mastodon", "uses/"},
};

#define MENTIONS "*<@ *<@! *<@& *<# *<:?: *<a:?: *</?:"

/* `pattern` ends at a space. Each has few wildcards, and `text` is short. */
static bool fits_pattern(const char *pattern, const char *text) {
    for (; *pattern && *pattern != ' '; pattern++, text++) {
        if (*pattern == '*' || *pattern == '?') {
            for (; !fits_pattern(pattern + 1, text); text++)
                if (!*text || (*pattern == '?' && *text == '/'))
                    return false;
            return true;
        }
        if (*pattern != *text)
            return false;
    }
    return !*text;
}

static const char *next_listed(const char *list) {
    list = strchr(list, ' ');
    return list ? list + 1 : NULL;
}

static bool fits_any(const char *patterns, const char *text) {
    for (; patterns; patterns = next_listed(patterns))
        if (fits_pattern(patterns, text))
            return true;
    return false;
}

/* strstr takes longer to get ready than so short a search takes. */
static const char *find_part(const char *text, const char *part) {
    while ((text = strchr(text, part[0])) && strncmp(text, part, strlen(part)) != 0)
        text++;
    return text;
}

/* The slash that ends the host of the last link in a text, or NULL. */
static const char *path_of(const char *text) {
    for (const char *later; (later = find_part(text, "://"));)
        text = later + 3;
    return strchr(text, '/');
}

static const char *domain_of(const char *text, const char *path) {
    for (size_t points = 0; path > text; path--)
        if (path[-1] == '.' ? ++points == 2 : !is_word_part(path[-1]))
            break;
    return path;
}

static bool has_domain(const struct link_rule *rule, const char *domain, size_t len) {
    for (size_t i = 0; i < LENGTH_OF(rule->domains) && rule->domains[i]; i++)
        if (rule->domains[i][0] == domain[0] && strncmp(rule->domains[i], domain, len) == 0 &&
            !rule->domains[i][len])
            return true;
    return false;
}

static const char *spec_of_address(const char *link) {
    const char *path = path_of(link), *domain = path ? domain_of(link, path) : NULL;
    for (size_t i = 0; path && i < LENGTH_OF(link_rules); i++) {
        const struct link_rule *rule = &link_rules[i];
        if (rule->mark
                ? find_part(link, rule->mark) && fits_any(rule->paths, link)
                : has_domain(rule, domain, (size_t)(path - domain)) && fits_any(rule->paths, path))
            return rule->spec;
    }
    return NULL;
}

/* Takes one character from `*at`, undoing the escapes of URLs, JSON and HTML. */
HOT char unescape(const search *in, size_t *at, size_t end) {
    static const char *const entities[] = {"<&lt;",  ">&gt;", "&&amp;", "/&#x2F;", "/\\/",
                                           "/\\\\/", " \\n",  " \\r",   " \\t"};
    const char *text = in->text + *at;
    size_t left = end - *at, digits = text[0] == '%' ? 1 : 0;
    if (text[0] != '%' && text[0] != '&' && text[0] != '\\')
        return in->text[(*at)++];
    for (size_t i = 0; i < LENGTH_OF(entities); i++) {
        size_t len = strlen(entities[i] + 1);
        if (len <= left && memcmp(text, entities[i] + 1, len) == 0) {
            *at += len;
            return entities[i][0];
        }
    }
    if (left >= 6 && memcmp(text, "\\u00", 4) == 0)
        digits = 4;
    else if (left >= 5 && memcmp(text, "%25", 3) == 0)
        digits = 3;
    int value = digits && left >= digits + 2 ? hex_pair(in, *at + digits) : -1;
    if (value <= 0)
        return in->text[(*at)++];
    *at += digits + 2;
    return (char)value;
}

/* These two take a quick look for a slash before it and a > after it, which may be escaped. */
static bool may_follow_slash(const search *in, span piece) {
    char before = byte_at(in, piece.start - 1);
    return before == '/' || before == ';' || to_lower(before) == 'f';
}

static bool may_end_mention(const search *in, span piece) {
    char after = byte_at(in, piece.end);
    return after == '>' || after == '&' || after == '%' || after == '\\';
}

/* The spec that the text before a piece names, or NULL. */
static const char *spec_of_link(const search *in, span piece) {
    size_t at = piece.end;
    bool ends_mention = at < in->len && unescape(in, &at, in->len) == '>';
    if (!ends_mention && !may_follow_slash(in, piece))
        return NULL;
    at = piece.start;
    while (at > 0 && piece.start - at < LONGEST_LINK && (uint8_t)in->text[at - 1] > ' ' &&
           in->text[at - 1] != '"' && in->text[at - 1] != ',')
        at--;
    char lead[LONGEST_LINK + 1];
    size_t len = 0;
    while (at < piece.start)
        lead[len++] = to_lower(unescape(in, &at, piece.start));
    lead[len] = '\0';
    if (len == 0 || lead[len - 1] != '/')
        return ends_mention && fits_any(MENTIONS, lead) ? "discord" : NULL;
    /* An earlier link, or one that has this in its query, says nothing about it. */
    while (len > 0 && (is_word_part(lead[len - 1]) || is_one_of(lead[len - 1], "/.:@~%+#!")))
        len--;
    return spec_of_address(lead + len);
}

bool link_is_early_tweet(const sortid_scheme *scheme, u192 bits) {
    const sortid_scheme *twitter = scheme->info.byte_size == 8 && bits.low < COUNTERS_END
                                       ? identify_scheme("snowflake")
                                       : NULL;
    return twitter && same_text(scheme->identity, twitter->identity);
}

verdict link_find(search *in, span piece) {
    if (piece.start != in->word || span_length(piece) > 20 ||
        !(may_follow_slash(in, piece) || may_end_mention(in, piece)))
        return UNDECIDED;
    span word = {piece.start,
                 run_end(in, piece.end, 12 - least(span_length(piece), 12), is_word_part)};
    bool is_number = span_length(piece) && word_digits_end(in, piece.start, 20) == piece.end;
    if (!is_number && span_length(piece) != 13 && (span_length(word) < 9 || span_length(word) > 11))
        return UNDECIDED;
    /* A short number can only be an early tweet, after status/ or statuses/. */
    if (is_number && span_length(word) < 9 && byte_at(in, piece.start - 2) != 's')
        return UNDECIDED;
    const char *spec = spec_of_link(in, piece);
    const sortid_scheme *named = spec ? identify_scheme(spec) : NULL;
    if (!named)
        return UNDECIDED;
    span where = named->codec == &shortcode_codec ? word : piece;
    sortid_match *match = in->out->readings;
    u192 bits;
    if (!named->decode(named->digits, in->text + where.start, span_length(where), named->width,
                       &bits))
        return UNDECIDED;
    if (link_is_early_tweet(named, bits))
        return damage_report_counter(in, where);
    if ((is_number && span_length(piece) < SHORTEST_LINKED && !same_text(spec, "snowflake")) ||
        !identify_bits(spec, bits, in->now, match) || !match_is_dated(match))
        return UNDECIDED;
    if (in->scheme && !same_text(in->scheme->identity, named->identity))
        return NOT_AN_ID;
    search_keep_one(in, in->scheme ? in->scheme : named, bits);
    return search_take(in, where, true);
}
