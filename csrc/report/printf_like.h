/* Has the compiler check the arguments that follow the format at position `at`. */
#ifndef PRINTF_LIKE
#include <stdio.h>

#if defined(__MINGW_PRINTF_FORMAT)
#define PRINTF_LIKE(at) __attribute__((format(__MINGW_PRINTF_FORMAT, at, (at) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define PRINTF_LIKE(at)
#endif
#endif
