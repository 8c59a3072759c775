/* Aware datetimes and Unix milliseconds, to and from the core's time. */
#include <datetime.h>

#define MICROSECOND INT64_C(10)
#define DAY (86400 * SORTID_SECOND)

/* The calendar repeats every 400 years. Counting from March puts each leap day last. */
enum {
    DAYS_PER_ERA = 146097,
    MARCH_OF_YEAR_0 = -719468, /* these are days since 1970 */
    FIRST_DATETIME_DAY = -719162,
    LAST_DATETIME_DAY = 2932896
};

static int load_datetime(void) {
    PyDateTime_CAPI *api = PyCapsule_Import(PyDateTime_CAPSULE_NAME, 0);
    if (!api)
        return -1;
    PyDateTimeAPI = api;
    return 0;
}

static int need_datetime(void) {
    static atomic_bool loaded;
    return load_on_first_use(&loaded, load_datetime);
}

static int64_t floor_divide(int64_t value, int64_t unit) {
    return value / unit - (value % unit < 0);
}

static PyObject *unix_ms_from_time(sortid_time time) {
    return PyLong_FromLongLong(floor_divide(time, SORTID_MILLISECOND));
}

#define BEYOND_DATETIME                                                                            \
    "this id's time lies outside the years 1 to 9999 that a datetime can hold; use unix_ms"

static int fits_datetime(sortid_time time) {
    return time >= FIRST_DATETIME_DAY * DAY && time < (LAST_DATETIME_DAY + 1) * DAY;
}

static PyObject *datetime_from_time(sortid_time time) {
    if (need_datetime() < 0)
        return NULL;
    if (!fits_datetime(time))
        return PyErr_Format(error_class(SORTID_ERR_RANGE), BEYOND_DATETIME);
    int64_t days = floor_divide(time, DAY);
    int64_t within_day = time - days * DAY;
    int seconds = (int)(within_day / SORTID_SECOND);
    int microseconds = (int)(within_day % SORTID_SECOND / MICROSECOND);

    int since_march = (int)days - MARCH_OF_YEAR_0;
    int of_era = since_march % DAYS_PER_ERA;
    int year = (of_era - of_era / 1460 + of_era / 36524 - of_era / 146096) / 365;
    int of_year = of_era - (365 * year + year / 4 - year / 100);
    int month = (5 * of_year + 2) / 153;
    int day = of_year - (153 * month + 2) / 5 + 1;
    year += since_march / DAYS_PER_ERA * 400 + (month >= 10);
    return PyDateTimeAPI->DateTime_FromDateAndTime(
        year, (month + 2) % 12 + 1, day, seconds / 3600, seconds / 60 % 60, seconds % 60,
        microseconds, PyDateTime_TimeZone_UTC, PyDateTimeAPI->DateTimeType);
}

static sortid_time wall_time_of(PyObject *moment) {
    int month = (PyDateTime_GET_MONTH(moment) + 9) % 12;
    int year = PyDateTime_GET_YEAR(moment) - (month >= 10);
    int days = MARCH_OF_YEAR_0 + 365 * year + year / 4 - year / 100 + year / 400 +
               (153 * month + 2) / 5 + PyDateTime_GET_DAY(moment) - 1;
    int seconds = PyDateTime_DATE_GET_HOUR(moment) * 3600 +
                  PyDateTime_DATE_GET_MINUTE(moment) * 60 + PyDateTime_DATE_GET_SECOND(moment);
    return days * DAY + seconds * SORTID_SECOND +
           PyDateTime_DATE_GET_MICROSECOND(moment) * MICROSECOND;
}

static int utc_offset_of(PyObject *moment, sortid_time *out) {
    PyObject *zone = PyDateTime_DATE_GET_TZINFO(moment);
    *out = 0;
    if (zone == PyDateTime_TimeZone_UTC)
        return 0;
    /* datetime's own method, since it checks that the offset is less than a day. */
    PyObject *offset =
        PyObject_CallMethod((PyObject *)PyDateTimeAPI->DateTimeType, "utcoffset", "O", moment);
    if (!offset)
        return -1;
    int aware = PyDelta_Check(offset);
    if (aware)
        *out = PyDateTime_DELTA_GET_DAYS(offset) * DAY +
               PyDateTime_DELTA_GET_SECONDS(offset) * SORTID_SECOND +
               PyDateTime_DELTA_GET_MICROSECONDS(offset) * MICROSECOND;
    else
        PyErr_SetString(PyExc_TypeError, "a naive datetime has no time zone; give it one, as in "
                                         "datetime.now(timezone.utc)");
    Py_DECREF(offset);
    return aware ? 0 : -1;
}

/* A pandas Timestamp is finer than a datetime, and so is the clock of UUID v1 and v6. */
static int finer_part_of(PyObject *moment, sortid_time *out) {
    *out = 0;
    if (PyDateTime_CheckExact(moment) || !PyObject_HasAttrString(moment, "nanosecond"))
        return 0;
    PyObject *nanosecond = PyObject_GetAttrString(moment, "nanosecond");
    if (!nanosecond)
        return -1;
    int failed = clamped_integer(nanosecond, "nanosecond", INT64_MAX, out);
    Py_DECREF(nanosecond);
    *out = *out % 1000 / 100;
    return failed;
}

static int time_from_datetime(PyObject *moment, sortid_time *out) {
    if (need_datetime() < 0)
        return -1;
    if (!PyDateTime_Check(moment)) {
        PyErr_Format(PyExc_TypeError, "a time must be an aware datetime, not %.100s%s",
                     Py_TYPE(moment)->tp_name,
                     PyNumber_Check(moment) ? "; a number needs its unit: pass unix_ms=" : "");
        return -1;
    }
    sortid_time offset, finer;
    if (utc_offset_of(moment, &offset) < 0 || finer_part_of(moment, &finer) < 0)
        return -1;
    *out = wall_time_of(moment) - offset + finer;
    return 0;
}

static int is_given(PyObject *argument) {
    return argument && argument != Py_None;
}

/* The time of a call that takes a datetime or unix_ms=, and needs exactly one of them. */
static int time_argument(PyObject *moment, PyObject *unix_ms, sortid_time *out) {
    if (is_given(moment) == is_given(unix_ms)) {
        PyErr_SetString(PyExc_TypeError, is_given(moment)
                                             ? "give an aware datetime or unix_ms=, not both"
                                             : "a time is needed: an aware datetime or unix_ms=");
        return -1;
    }
    if (is_given(moment))
        return time_from_datetime(moment, out);
    const int64_t limit = INT64_MAX / SORTID_MILLISECOND;
    int64_t milliseconds;
    if (clamped_integer(unix_ms, "unix_ms", limit, &milliseconds) < 0)
        return -1;
    *out = milliseconds * SORTID_MILLISECOND;
    return 0;
}

static PyObject *native_time(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *moment, *unix_ms = NULL;
    sortid_time time;
    if (!PyArg_UnpackTuple(args, "core_time", 1, 2, &moment, &unix_ms) ||
        time_argument(moment, unix_ms, &time) < 0)
        return NULL;
    return PyLong_FromLongLong(time);
}
