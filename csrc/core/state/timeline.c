#include "timeline.h"
#include "../platform/platform.h"
#include "../format/time.h"

sortid_time timeline_system_clock(const sortid_scheme *scheme) {
    /* A custom tick of one second need not start on the second. */
    if (scheme->format->tick == SORTID_SECOND)
        return clock_wall_second();
    return clock_wall();
}

sortid_time timeline_clock(const sortid_scheme *scheme) {
    return RARELY(scheme->sandbox) ? scheme->sandbox->now : timeline_system_clock(scheme);
}

static sortid_time scheme_monotonic(const sortid_scheme *scheme) {
    return scheme->sandbox ? 0 : clock_monotonic();
}

void timeline_restart(timeline *line, sortid_time wall) {
    *line = (timeline){.highest = wall, .wall = wall};
}

void timeline_catch_up_from(const sortid_scheme *scheme, timeline *line, sortid_time start) {
    line->catching_up = true;
    line->catch_up_start = start;
    line->catch_up_start_monotonic = scheme_monotonic(scheme);
}

COLD bool timeline_after_step(const sortid_scheme *scheme, timeline *line, sortid_time max_drift,
                              sortid_time *now) {
    sortid_time wall = line->wall;
    /* A reading that no id can hold is refused later, and must not be remembered. */
    if (wall > scheme->last_instant)
        return true;
    if (wall > line->highest)
        line->highest = wall;
    if (time_between(wall, line->highest) > (uint64_t)max_drift)
        return false;
    if (!line->catching_up)
        timeline_catch_up_from(scheme, line, line->highest);
    uint64_t elapsed = time_between(line->catch_up_start_monotonic, scheme_monotonic(scheme));
    sortid_time logical =
        line->catch_up_start +
        (sortid_time)least(elapsed - elapsed / 8, time_between(line->catch_up_start, INT64_MAX));
    line->catching_up = wall < logical;
    if (line->catching_up)
        *now = logical;
    return true;
}

bool timeline_read(const sortid_scheme *scheme, timeline *line, sortid_time max_drift,
                   sortid_time *now) {
    *now = line->wall = timeline_clock(scheme);
    if (RARELY(line->catching_up || *now < line->highest || *now > scheme->last_instant))
        return timeline_after_step(scheme, line, max_drift, now);
    line->highest = *now;
    return true;
}
