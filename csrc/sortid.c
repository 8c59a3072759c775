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

#include "base/base.h"
#include "base/wide.h"
#include "base/vector.h"
#include "base/error.c"

#include "platform/platform.h"
#if defined(__wasm__)
#include "platform/wasm.c"
#elif defined(_WIN32)
#include "platform/windows.c"
#include "platform/windows_files.c"
#else
#include "platform/posix.c"
#include "platform/posix_fork.c"
#include "platform/posix_errand.c"
#include "platform/posix_files.c"
#endif
#include "platform/lock.c"

#include "crypto/chacha20.c"
#include "crypto/md5_sha1.c"
#include "crypto/sha3.c"
#include "crypto/siphash.c"

#include "codec/codec.h"
#include "codec/radix.c"
#include "codec/hex.c"
#include "codec/base32.c"
#include "codec/base62.c"
#include "codec/base64.c"
#include "codec/iso8601.c"

#include "scheme/scheme.h"
#include "scheme/layout.c"
#include "scheme/time.c"
#include "scheme/canonical.c"

#include "generate/random.c"
#include "generate/timeline.c"
#include "generate/space.c"
#include "generate/fresh.c"
#include "generate/gaps.c"
#include "generate/given.c"
#include "generate/narrow.c"
#include "generate/counter.c"
#include "generate/shortcut.c"
#include "generate/cuid.c"
#include "generate/nanoid.c"
#include "generate/state_record.c"
#include "generate/state_folder.c"
#include "generate/state_file.c"
#include "generate/state_memory.c"
#include "generate/disk_job.c"
#include "generate/lease.c"
#include "generate/sequence.c"
#include "generate/wait.c"

#include "scheme/table.c"
#include "scheme/forms.c"
#include "scheme/tokens.c"
#include "scheme/options.c"
#include "scheme/create.c"
#include "scheme/spec_edit.c"
#include "scheme/column.c"
#include "scheme/instants.c"
#include "scheme/fields.c"
#include "scheme/relate.c"
#include "scheme/identify.c"

#include "generate/named.c"
#include "generate/generate.c"
#include "generate/state_admin.c"
#include "generate/testing.c"
