/* What the files for Linux, macOS and the BSDs share. */
#pragma once

#include "platform.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Zeroed memory, or NULL. */
INTERNAL void *map_anonymous(size_t size, int sharing);
