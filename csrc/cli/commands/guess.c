#include "command.h"

enum { GUESS_MAX = 32 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits from `a` to `b`, where swapping neighbours is one edit and letter case is none. */
static size_t edit_distance(cli_text a, cli_text b) {
    size_t cost[GUESS_MAX + 1][GUESS_MAX + 1];
    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            char last = cli_lower(a.start[i - 1]);
            size_t best = cost[i - 1][j - 1] + (last != b.start[j - 1]);
            best = smaller(best, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && last == b.start[j - 2] &&
                cli_lower(a.start[i - 2]) == b.start[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a.len][b.len];
}

static cli_text without_hyphens(cli_text text) {
    while (text.len && text.start[0] == '-')
        text = cli_after(text, 1);
    return text;
}

void cli_guess_offer(cli_guess *guess, const char *name) {
    cli_text word = without_hyphens((cli_text){guess->word, guess->len});
    cli_text known = without_hyphens(cli_text_of(name));
    if (word.len == 0 || word.len > GUESS_MAX || known.len > GUESS_MAX)
        return;
    size_t distance = edit_distance(word, known), shared = smaller(word.len, known.len);
    bool same_start = shared >= 3 && memcmp(word.start, known.start, shared) == 0;
    bool near = same_start || distance <= (known.len < 2 ? 0u : known.len < 6 ? 1u : 2u);
    if (near && (!guess->best || distance < guess->distance)) {
        guess->best = name;
        guess->distance = distance;
    }
}

void cli_guess_offer_schemes(cli_guess *guess) {
    for (size_t i = 0; sortid_scheme_name(i); i++)
        cli_guess_offer(guess, sortid_scheme_name(i));
}
