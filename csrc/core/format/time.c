#include "time.h"
#include "../base/error.h"
#include "../codec/iso8601.h"

void time_settle(sortid_scheme *scheme) {
    sortid_info *info = &scheme->info;
    scheme->origin = info->epoch - (scheme_has_trait(scheme, SORTID_ROUNDS) ? info->tick / 2 : 0);
    /* A custom layout can outlast sortid_time; it then ends where that does. */
    sortid_time room = INT64_MAX - (info->epoch > 0 ? info->epoch : 0);
    scheme->last_tick = least(scheme->last_tick, (uint64_t)(room / info->tick) - 2);
    info->last_time = info->epoch + (sortid_time)scheme->last_tick * info->tick;
    scheme->last_instant = scheme->origin + (sortid_time)(scheme->last_tick + 1) * info->tick - 1;
}

COLD sortid_status refuse_time(const sortid_scheme *scheme, sortid_time time, sortid_error *why) {
    return FAIL(why, RANGE, "%s is %s: %s ids hold times from %s to %s",
                time == INT64_MAX || time <= INT64_MIN + 1 ? "that time" : iso8601_show(time).text,
                time < scheme->origin ? "too early" : "too late", scheme->info.name,
                iso8601_show(scheme->info.epoch).text, iso8601_show(scheme->info.last_time).text);
}

sortid_status tick_refuse_last(const sortid_scheme *scheme, sortid_error *why) {
    return FAIL(why, RANGE, "no %s ids are left: the format ends at %s", scheme->info.name,
                iso8601_show(scheme->info.last_time).text);
}

sortid_status tick_at(const sortid_scheme *scheme, sortid_time time, uint64_t *tick,
                      sortid_error *why) {
    *tick = 0;
    if (RARELY(time < scheme->origin || time > scheme->last_instant))
        return refuse_time(scheme, time, why);
    uint64_t elapsed = (uint64_t)time - (uint64_t)scheme->origin;
    /* Dividing by a constant is several times cheaper. */
    if (scheme->info.tick == SORTID_MILLISECOND)
        *tick = elapsed / SORTID_MILLISECOND;
    else if (scheme->info.tick == SORTID_SECOND)
        *tick = elapsed / SORTID_SECOND;
    else
        *tick = elapsed / (uint64_t)scheme->info.tick;
    return SORTID_OK;
}

sortid_time tick_start(const sortid_scheme *scheme, uint64_t tick) {
    return scheme->origin + (sortid_time)least(tick, scheme->last_tick + 1) * scheme->info.tick;
}

uint64_t time_between(sortid_time earlier, sortid_time later) {
    return later > earlier ? (uint64_t)later - (uint64_t)earlier : 0;
}

sortid_status time_refuse_untimed(const sortid_scheme *scheme, sortid_error *why) {
    return FAIL(why, UNSUPPORTED, "%s ids hold no time; uuid7 and ulid do", scheme->info.name);
}

uint64_t tick_from(const sortid_scheme *scheme, sortid_time time) {
    uint64_t elapsed = time_between(scheme->origin, time), tick = (uint64_t)scheme->info.tick;
    return least(elapsed / tick + (elapsed % tick != 0), scheme->last_tick + 1);
}
