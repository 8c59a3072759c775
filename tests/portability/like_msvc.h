/* Included before each source, this makes clang over MinGW's headers look like MSVC to it. Those
 * headers need GNU C, so they are read first; then what MSVC lacks is taken away. */
#define WIN32_LEAN_AND_MEAN
#define PY_SSIZE_T_CLEAN
#if __has_include(<Python.h>)
#include <Python.h>

#include <datetime.h>
#include <structmember.h>
#endif

#include <windows.h>

#include <assert.h>
#include <bcrypt.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <shellapi.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#undef __GNUC__
#undef __clang__
#undef __MINGW32__
#undef __MINGW64__
#undef __MINGW_PRINTF_FORMAT
#undef __BYTE_ORDER__
#undef __SIZEOF_INT128__
#undef __SSE2__
#undef __x86_64__
#undef PATH_MAX
#undef S_ISDIR
#undef S_ISREG
#undef STDIN_FILENO
#undef STDOUT_FILENO
#undef strcasecmp
#undef strncasecmp
#define _MSC_VER 1935

/* The command reads windows.h last, and so may use these words. */
#undef near
#undef far

/* Poisons unistd.h, by its guard, and these names. */
#pragma GCC poison _UNISTD_H __attribute__ __asm__ __int128 __typeof__ max_align_t
#pragma GCC poison __builtin_expect __builtin_clzll __builtin_ctzll __builtin_bswap64
#pragma GCC poison strcasecmp strncasecmp strtok_r ssize_t pid_t mode_t
