/* The whole core as one translation unit, so that every build system names a single file and
 * nothing but sortid_* has external linkage. Each file uses only those above it. */
#if !defined(_GNU_SOURCE) && !defined(_WIN32)
#define _GNU_SOURCE 1
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#if defined(SORTID_BUILD_SHARED) && defined(_WIN32)
#define SORTID_API __declspec(dllexport)
#elif defined(SORTID_BUILD_SHARED)
#define SORTID_API __attribute__((visibility("default")))
#endif

#include "sortid.h"

#include "core/base/base.h"
#include "core/base/u192.h"
#include "core/base/vector.h"
#include "core/base/error.c"

#include "core/platform/platform.h"
#if defined(__wasm__)
#include "core/platform/wasm.c"
#elif defined(_WIN32)
#include "core/platform/windows.c"
#include "core/platform/windows_files.c"
#else
#include "core/platform/posix.c"
#include "core/platform/posix_fork.c"
#include "core/platform/posix_errand.c"
#include "core/platform/posix_files.c"
#endif
#include "core/platform/lock.c"

#include "core/crypto/chacha20.c"
#include "core/crypto/md5_sha1.c"
#include "core/crypto/sha3.c"
#include "core/crypto/siphash.c"

#include "core/codec/codec.h"
#include "core/codec/radix.c"
#include "core/codec/hex.c"
#include "core/codec/base32.c"
#include "core/codec/base62.c"
#include "core/codec/base64.c"
#include "core/codec/iso8601.c"

#include "core/format/scheme.h"
#include "core/format/layout.c"
#include "core/format/time.c"
#include "core/spec/canonical.c"

#include "core/crypto/random.c"
#include "core/state/timeline.c"
#include "core/state/space.c"
#include "core/generate/fresh.c"
#include "core/generate/gaps.c"
#include "core/generate/given.c"
#include "core/generate/narrow.c"
#include "core/generate/counter.c"
#include "core/generate/shortcut.c"
#include "core/generate/cuid.c"
#include "core/generate/nanoid.c"
#include "core/state/record.c"
#include "core/state/folder.c"
#include "core/state/file.c"
#include "core/state/memory.c"
#include "core/state/disk_job.c"
#include "core/lease/host.c"
#include "core/generate/sequence.c"
#include "core/generate/wait.c"

#include "core/format/table.c"
#include "core/format/forms.c"
#include "core/spec/tokens.c"
#include "core/spec/options.c"
#include "core/spec/read.c"
#include "core/spec/edit.c"
#include "core/format/column.c"
#include "core/format/instants.c"
#include "core/format/fields.c"
#include "core/format/relate.c"
#include "core/text/identify.c"

#include "core/generate/named.c"
#include "core/generate/generate.c"
#include "core/state/admin.c"
#include "core/generate/testing.c"
