/* Clocks, entropy and memory on Windows 8 and later, which has no fork. */
#include "platform.h"

#if defined(_WIN32)
#include "win32.h"

#include <bcrypt.h>
#ifdef _MSC_VER
#pragma comment(lib, "bcrypt")
#endif

#define FROM_1601_TO_1970 INT64_C(116444736000000000)

static sortid_time since_1970(FILETIME time) {
    return (sortid_time)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) -
           FROM_1601_TO_1970;
}

sortid_time clock_wall(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return since_1970(now);
}

sortid_time clock_wall_second(void) {
    return floor_divide(clock_wall(), SORTID_SECOND) * SORTID_SECOND;
}

sortid_time clock_heartbeat(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return since_1970(now) / SORTID_SECOND * SORTID_SECOND;
}

sortid_time clock_monotonic(void) {
    LARGE_INTEGER count, per_second;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&per_second);
    return count.QuadPart / per_second.QuadPart * SORTID_SECOND +
           count.QuadPart % per_second.QuadPart * SORTID_SECOND / per_second.QuadPart;
}

void thread_sleep(sortid_time duration) {
    /* Sleep(1) can take 16 ms, so the rest of a millisecond is only yielded. */
    Sleep((DWORD)(duration / SORTID_MILLISECOND));
}

void thread_yield(void) {
    SwitchToThread();
}

sortid_time thread_back_off(sortid_time waited) {
    (void)waited;
    Sleep(15);
    return 15 * SORTID_MILLISECOND;
}

static DWORD WINAPI errand_thread(void *argument) {
    errand *work = argument;
    work->run(work);
    if (atomic_exchange(&work->one_has_left, true))
        work->discard(work);
    return 0;
}

bool errand_run(errand *work, sortid_time patience) {
    atomic_store(&work->one_has_left, false);
    HANDLE thread = CreateThread(NULL, 0, errand_thread, work, 0, NULL);
    if (!thread) {
        work->run(work);
        return true;
    }
    WaitForSingleObject(thread, (DWORD)(patience / SORTID_MILLISECOND));
    CloseHandle(thread);
    return atomic_exchange(&work->one_has_left, true);
}

void process_describe(builder *out) {
    char host[MAX_COMPUTERNAME_LENGTH + 1] = "";
    DWORD size = sizeof host;
    GetComputerNameA(host, &size);
    builder_append(out, "%s/%lu", host, GetCurrentProcessId());
}

int entropy_fill(uint8_t *out, size_t size) {
    return BCryptGenRandom(NULL, out, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) >= 0 ? 0 : EIO;
}

static _Atomic uint64_t stamp_of_process = UINT64_C(1) << RESEED_BITS;

uint64_t fork_stamp_now(void) {
    return atomic_load_explicit(&stamp_of_process, memory_order_relaxed);
}

void fork_stamp_renew(void) {
    atomic_fetch_add(&stamp_of_process, 1);
}

void *map_shared(size_t size) {
    return calloc(1, size);
}
#endif
