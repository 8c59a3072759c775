/* Gets the ids of a log, and their times, from the core's finder. */
#include "annotate.h"

void cli_print_time(const char *before, sortid_time time, const char *after) {
    char *start = cli_reserve(SORTID_TIME_SIZE + 16), *end = start;
    while (*before)
        *end++ = *before++;
    end += sortid_format_time(time, end, SORTID_TIME_SIZE);
    while (*after)
        *end++ = *after++;
    cli_commit((size_t)(end - start));
}

bool cli_next_id(cli_id_search *search, cli_dated_id *id) {
    const cli_marker *marker = search->marker;
    cli_text text = search->text;
    unsigned flags = SORTID_FIND_DATED | (marker->reads_numbers ? SORTID_FIND_DAMAGED : 0);
    sortid_found found;
    while (
        sortid_find(marker->scheme, text.start, text.len, search->at, marker->now, flags, &found)) {
        search->at = found.end;
        id->start = text.start + found.start;
        id->is_ruined = found.count == 0;
        if (id->is_ruined) {
            if (!search->ruined || found.damage.reason != SORTID_REASON_ROUNDED)
                continue;
            if (!search->ruined->status)
                *search->ruined = found.damage;
            return true;
        }
        if (!sortid_time_of(found.readings->scheme, &found.readings->id, &id->time, NULL)) {
            /* The time goes after a suffix, such as the L of a 64-bit literal. */
            while (search->at < text.len && cli_is_alphanumeric(text.start[search->at]))
                search->at++;
            id->end = text.start + search->at;
            return true;
        }
    }
    return false;
}

bool cli_marks_word(const cli_marker *marker, cli_text word, sortid_time *time) {
    cli_id_search search = {.marker = marker, .text = word};
    cli_dated_id id;
    if (!cli_next_id(&search, &id) || id.start != word.start || id.end != cli_end(word))
        return false;
    *time = id.time;
    return true;
}
