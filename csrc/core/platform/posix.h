/* What the files for Linux, macOS and the BSDs share. */
#pragma once

#include "platform.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Zeroed memory, or NULL. */
INTERNAL void *map_anonymous(size_t size, int sharing);
/* False in a child of _Fork or a raw clone, where libc's locks may be held by threads that are
 * gone. */
INTERNAL bool fork_allows_threads(void);
