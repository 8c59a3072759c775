/* WebAssembly: one thread, no forks and no files. The host supplies clocks and entropy. */
#include "platform.h"

#if defined(__wasm__)
#define FROM_HOST(name) __attribute__((import_module("host"), import_name(name)))

FROM_HOST("wallMs") double host_wall_ms(void);
FROM_HOST("monotonicMs") double host_monotonic_ms(void);
/* Only notes the wish. The host waits once the core has returned, where it can also give up. */
FROM_HOST("sleepMs") void host_sleep_ms(double duration);
FROM_HOST("fillRandom") bool host_fill_random(uint8_t *out, size_t size);

sortid_time clock_wall(void) {
    return (sortid_time)host_wall_ms() * SORTID_MILLISECOND;
}

sortid_time clock_wall_second(void) {
    return floor_divide(clock_wall(), SORTID_SECOND) * SORTID_SECOND;
}

sortid_time clock_heartbeat(void) {
    return clock_wall_second();
}

sortid_time clock_monotonic(void) {
    return (sortid_time)(host_monotonic_ms() * SORTID_MILLISECOND);
}

void thread_sleep(sortid_time duration) {
    host_sleep_ms((double)duration / SORTID_MILLISECOND);
}

/* Only a wait for a lock yields, and one thread takes none. */
void thread_yield(void) {
    __builtin_trap();
}

void process_describe(builder *out) {
    (void)out;
}

int entropy_fill(uint8_t *out, size_t size) {
    return host_fill_random(out, size) ? 0 : ENOSYS;
}

static uint64_t stamp_of_instance = UINT64_C(1) << RESEED_BITS;

uint64_t fork_stamp_now(void) {
    return stamp_of_instance;
}

void fork_stamp_renew(void) {
    stamp_of_instance++;
}

void *map_shared(size_t size) {
    return calloc(1, size);
}

/* ---- Files: HAS_FILES keeps generation from ever asking for one ---- */

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"

bool errand_run(errand *work, sortid_time patience) {
    work->run(work);
    return true;
}

sortid_time thread_back_off(sortid_time waited) {
    __builtin_trap();
}

bool folder_chosen(builder *out) {
    return false;
}

bool folder_of_user(builder *out) {
    return false;
}

bool path_make_absolute(const char *path, builder *out) {
    builder_append(out, "%s", path);
    return true;
}

uint64_t boot_number(void) {
    return 0;
}

int folder_make(const char *path) {
    return ENOSYS;
}

int folder_sync(const char *path) {
    return ENOSYS;
}

int folder_visit(const char *path, name_visitor visit, void *context) {
    return ENOSYS;
}

int file_publish(const char *path, const void *content, size_t size) {
    return ENOSYS;
}

int file_open(const char *path, bool writable, os_file *out) {
    return ENOSYS;
}

void file_close(os_file *file) {}

int file_read(const os_file *file, void *out, size_t size) {
    return ENOSYS;
}

int file_remove(const char *path) {
    return ENOSYS;
}

bool file_is_gone(const os_file *file, const char *path) {
    return true;
}

void file_unlock(const os_file *file) {}

void file_mark(const os_file *file) {}

bool file_is_marked(const os_file *file, bool guess) {
    return guess;
}

int file_lock(const os_file *file, lock_kind kind) {
    return ENOSYS;
}

int file_map(const os_file *file, size_t size, void **out) {
    return ENOSYS;
}

void file_unmap(void *mapping, size_t size) {}

int file_sync(const os_file *file, void *mapping, size_t size) {
    return ENOSYS;
}

#pragma clang diagnostic pop
#endif
