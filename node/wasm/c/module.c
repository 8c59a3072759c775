/* The WebAssembly module: the core, which scripts/build-wasm links with wasi-libc. */
#define FIND_FLAGS SORTID_FIND_DAMAGED
#include "../../../csrc/sortid.c"

/* printf links stderr, to refuse a float. Its three calls would be imports from WASI. */
#define WITHOUT_WASI(name, ...)                                                                    \
    int __imported_wasi_snapshot_preview1_##name(__VA_ARGS__) {                                    \
        __builtin_trap();                                                                          \
    }
#pragma clang diagnostic ignored "-Wunused-parameter"
WITHOUT_WASI(fd_close, int file)
WITHOUT_WASI(fd_seek, int file, int64_t offset, int whence, int result)
WITHOUT_WASI(fd_write, int file, int buffers, int count, int result)

/* Without files, the only error of the system is a lack of entropy. */
char *strerror(int error) {
    (void)error;
    return "crypto.getRandomValues failed";
}

/* Pages download the module, and libc's own three take 3 KB. The core seeks only short words. */
char *strstr(const char *text, const char *word) {
    for (size_t length = strlen(word); strncmp(text, word, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

/* Each of these becomes one instruction. */
void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    return __builtin_memmove(to, from, size);
}

void *memset(void *to, int byte, size_t size) {
    __builtin_memset(to, byte, size);
    return to;
}

/* ../backend.js and ../leases.js read the structs of sortid.h by these numbers. */
#define SIZE_IS(type, size) _Static_assert(sizeof(type) == (size), #type " changed its size")
#define LIES_AT(type, member, offset)                                                              \
    _Static_assert(offsetof(type, member) == (offset), #type "." #member " has moved")

SIZE_IS(sortid_error, 512);
LIES_AT(sortid_error, status, 0);
LIES_AT(sortid_error, message, 4);
LIES_AT(sortid_error, reason, 504);
LIES_AT(sortid_error, position, 508);

SIZE_IS(sortid_id, 280);
LIES_AT(sortid_id, label, 24);

LIES_AT(sortid_info, name, 0);
LIES_AT(sortid_info, spec, 8);
LIES_AT(sortid_info, identity, 12);
LIES_AT(sortid_info, form, 20);
LIES_AT(sortid_info, traits, 24);
LIES_AT(sortid_info, byte_size, 32);
LIES_AT(sortid_info, text_size, 36);
LIES_AT(sortid_info, prefix, 116);

SIZE_IS(sortid_field, 64);
LIES_AT(sortid_field, name, 0);
LIES_AT(sortid_field, bits, 12);
LIES_AT(sortid_field, high, 24);
LIES_AT(sortid_field, low, 32);

SIZE_IS(sortid_match, 292);
LIES_AT(sortid_match, scheme, 0);
LIES_AT(sortid_match, id, 12);

LIES_AT(sortid_found, start, 0);
LIES_AT(sortid_found, end, 4);
LIES_AT(sortid_found, certain, 12);
LIES_AT(sortid_found, count, 16);
LIES_AT(sortid_found, readings, 20);
LIES_AT(sortid_found, remarks, 2356);
LIES_AT(sortid_found, damage, 2388);

LIES_AT(sortid_lease_task, step, 0);
LIES_AT(sortid_lease_task, time, 8);
LIES_AT(sortid_lease_task, text, 16);

LIES_AT(sortid_lease_status, ceiling, 24);
LIES_AT(sortid_lease_status, error, 48);

/* Their scratch space holds any of these. */
_Static_assert(SORTID_SPEC_MAX == 4096 && SORTID_COUNT_MAX == 1 << 24, "a limit has changed");
_Static_assert(sizeof(sortid_found) <= 16384, "too many matches");
_Static_assert(SORTID_FIELDS_MAX * sizeof(sortid_field) <= 16384, "too many fields");
