/* Time that does not go back. After a step back it runs on from where it was, at 7/8 of the
 * monotonic clock's speed, until the wall clock catches up. Standing still instead would crowd
 * every id into one tick. */

/* What a testing scheme has in place of the process's clock, entropy and id spaces. */
typedef struct sandbox {
    spin_lock lock;
    sortid_time now;
    random_stream random;
} sandbox;

typedef struct timeline {
    sortid_time highest; /* of the wall clock's readings */
    sortid_time wall;    /* its latest reading */
    bool riding;
    sortid_time ride_start, ride_start_monotonic;
} timeline;

HOT sortid_time system_clock(const sortid_scheme *scheme) {
    /* A custom tick of one second need not start on the second. */
    if (scheme->format->tick == SORTID_SECOND)
        return clock_wall_second();
    return clock_wall();
}

HOT sortid_time scheme_clock(const sortid_scheme *scheme) {
    return RARELY(scheme->sandbox) ? scheme->sandbox->now : system_clock(scheme);
}

static sortid_time scheme_monotonic(const sortid_scheme *scheme) {
    return scheme->sandbox ? 0 : clock_monotonic();
}

static void timeline_restart(timeline *line, sortid_time wall) {
    *line = (timeline){.highest = wall, .wall = wall};
}

static void timeline_ride_from(const sortid_scheme *scheme, timeline *line, sortid_time start) {
    line->riding = true;
    line->ride_start = start;
    line->ride_start_monotonic = scheme_monotonic(scheme);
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
    if (!line->riding)
        timeline_ride_from(scheme, line, line->highest);
    uint64_t elapsed = time_between(line->ride_start_monotonic, scheme_monotonic(scheme));
    sortid_time logical =
        line->ride_start +
        (sortid_time)least(elapsed - elapsed / 8, time_between(line->ride_start, INT64_MAX));
    line->riding = wall < logical;
    if (line->riding)
        *now = logical;
    return true;
}

/* False if the clock is back by more than max_drift; `now` is then the wall clock. */
HOT bool timeline_read(const sortid_scheme *scheme, timeline *line, sortid_time max_drift,
                       sortid_time *now) {
    *now = line->wall = scheme_clock(scheme);
    if (RARELY(line->riding || *now < line->highest || *now > scheme->last_instant))
        return timeline_after_step(scheme, line, max_drift, now);
    line->highest = *now;
    return true;
}
