#include "libc_features.h"

#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32

#include <io.h>
#include <windows.h>

static int stream_modes[2];
static UINT host_code_page;

void cli_system_enter(void) {
    for (int fd = CLI_STDIN; fd <= CLI_STDOUT; fd++)
        stream_modes[fd] = _setmode(fd, _O_BINARY);
    host_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    _tzset();
}

void cli_system_leave(void) {
    for (int fd = CLI_STDIN; fd <= CLI_STDOUT; fd++)
        if (stream_modes[fd] != -1)
            _setmode(fd, stream_modes[fd]);
    SetConsoleOutputCP(host_code_page);
}

/* After a failed read or write: the error to report, or 0 to try again. */
static int settle_error(int fd, bool writing) {
    (void)fd;
    return writing && _doserrno == ERROR_NO_DATA ? EPIPE : errno;
}

bool cli_system_has_input(int fd, int wait_ms) {
    (void)fd;
    (void)wait_ms;
    return true;
}

bool cli_system_is_terminal(int fd) {
    DWORD mode;
    return GetConsoleMode((HANDLE)_get_osfhandle(fd), &mode);
}

bool cli_system_takes_escapes(int fd) {
    HANDLE console = (HANDLE)_get_osfhandle(fd);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

sortid_time cli_system_now(void) {
    const int64_t from_1601_to_1970 = INT64_C(116444736000000000);
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return ((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) - from_1601_to_1970;
}

static bool split_time(time_t instant, struct tm *local, struct tm *utc) {
    return localtime_s(local, &instant) == 0 && gmtime_s(utc, &instant) == 0;
}

int cli_system_open(const char *path, int *fd) {
    wchar_t wide[4096];
    *fd = -1;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, sizeof wide / sizeof wide[0]))
        return ENAMETOOLONG;
    *fd = _wopen(wide, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
    return *fd < 0 ? errno : 0;
}

/* False unless `fd` is a regular file. The C library's fstat gives no file numbers here. */
static bool describe_file(int fd, BY_HANDLE_FILE_INFORMATION *file) {
    HANDLE handle = (HANDLE)_get_osfhandle(fd);
    return GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, file);
}

uint64_t cli_system_file_size(int fd) {
    BY_HANDLE_FILE_INFORMATION file;
    return describe_file(fd, &file) ? (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow : 0;
}

bool cli_system_is_output(int fd) {
    BY_HANDLE_FILE_INFORMATION source, sink;
    return fd != CLI_STDOUT && describe_file(fd, &source) && describe_file(CLI_STDOUT, &sink) &&
           (source.nFileIndexHigh || source.nFileIndexLow) &&
           source.nFileIndexHigh == sink.nFileIndexHigh &&
           source.nFileIndexLow == sink.nFileIndexLow &&
           source.dwVolumeSerialNumber == sink.dwVolumeSerialNumber;
}

#else

#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* An interpreter's handlers only set flags, which nothing here would look at. A closed pipe and a
 * file size limit are to come back from write as errors. */
static const struct {
    int number;
    bool ignore;
} signal_plan[] = {{SIGINT, false},  {SIGTERM, false}, {SIGHUP, false},
                   {SIGQUIT, false}, {SIGPIPE, true},  {SIGXFSZ, true}};

enum { SIGNAL_COUNT = sizeof signal_plan / sizeof signal_plan[0] };

static struct sigaction host_signals[SIGNAL_COUNT];

void cli_system_enter(void) {
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(signal_plan[i].number, NULL, &host_signals[i]);
        if (host_signals[i].sa_handler != SIG_IGN)
            signal(signal_plan[i].number, signal_plan[i].ignore ? SIG_IGN : SIG_DFL);
    }
    tzset();
}

void cli_system_leave(void) {
    for (size_t i = 0; i < SIGNAL_COUNT; i++)
        sigaction(signal_plan[i].number, &host_signals[i], NULL);
}

/* After a failed read or write: the error to report, or 0 to try again. */
static int settle_error(int fd, bool writing) {
    if (errno == EAGAIN || errno == EWOULDBLOCK) {
        struct pollfd wanted = {.fd = fd, .events = writing ? POLLOUT : POLLIN};
        if (poll(&wanted, 1, -1) >= 0)
            return 0;
    }
    /* Node joins processes with sockets, which report a reader's exit this way too. */
    if (writing && errno == ECONNRESET)
        return EPIPE;
    return errno == EINTR ? 0 : errno;
}

bool cli_system_has_input(int fd, int wait_ms) {
    struct pollfd wanted = {.fd = fd, .events = POLLIN};
    return poll(&wanted, 1, wait_ms) != 0;
}

bool cli_system_is_terminal(int fd) {
    return isatty(fd);
}

bool cli_system_takes_escapes(int fd) {
    const char *kind = getenv("TERM");
    return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

sortid_time cli_system_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * SORTID_SECOND + now.tv_nsec / 100;
}

static bool split_time(time_t instant, struct tm *local, struct tm *utc) {
    return localtime_r(&instant, local) && gmtime_r(&instant, utc);
}

int cli_system_open(const char *path, int *fd) {
    *fd = open(path, O_RDONLY | O_CLOEXEC);
    return *fd < 0 ? errno : 0;
}

uint64_t cli_system_file_size(int fd) {
    struct stat file;
    return fstat(fd, &file) == 0 && S_ISREG(file.st_mode) ? (uint64_t)file.st_size : 0;
}

bool cli_system_is_output(int fd) {
    struct stat source, sink;
    return fd != CLI_STDOUT && fstat(fd, &source) == 0 && fstat(CLI_STDOUT, &sink) == 0 &&
           S_ISREG(source.st_mode) && source.st_ino != 0 && source.st_ino == sink.st_ino &&
           source.st_dev == sink.st_dev;
}

#endif

int cli_system_read(int fd, void *bytes, size_t cap, size_t *len) {
    for (;;) {
        int64_t count = read(fd, bytes, (unsigned)cap);
        *len = count > 0 ? (size_t)count : 0;
        int error = count < 0 ? settle_error(fd, false) : 0;
        if (count >= 0 || error)
            return error;
    }
}

int cli_system_write(int fd, const void *bytes, size_t len) {
    for (size_t done = 0; done < len;) {
        int64_t count = write(fd, (const char *)bytes + done, (unsigned)(len - done));
        int error = count < 0 ? settle_error(fd, true) : 0;
        if (error)
            return error;
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

void cli_system_close(int fd) {
    close(fd);
}

cli_zone cli_system_zone(int64_t unix_seconds) {
    cli_zone zone = {0, "UTC"};
    time_t instant = (time_t)unix_seconds;
    struct tm local, utc;
    if (instant != unix_seconds || !split_time(instant, &local, &utc))
        return zone;
    int days =
        local.tm_year != utc.tm_year ? local.tm_year - utc.tm_year : local.tm_yday - utc.tm_yday;
    int minutes = (days * 24 + local.tm_hour - utc.tm_hour) * 60 + local.tm_min - utc.tm_min;
    zone.offset = minutes * 60 + local.tm_sec - utc.tm_sec;
    if (strftime(zone.name, sizeof zone.name, "%Z", &local) == 0)
        zone.name[0] = '\0';
    return zone;
}
