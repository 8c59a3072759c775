/* The whole command in one translation unit, without the core and without main. */
#if !defined(_WIN32) && !defined(__APPLE__) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#if defined(__MINGW32__) && !defined(__USE_MINGW_ANSI_STDIO)
#define __USE_MINGW_ANSI_STDIO 1
#endif

#include "commands/annotate.c"
#include "annotate/annotate_csv.c"
#include "annotate/annotate_json.c"
#include "annotate/annotate_ruined.c"
#include "commands/table.c"
#include "commands/convert.c"
#include "annotate/csv.c"
#include "annotate/csv_header.c"
#include "annotate/csv_names.c"
#include "dispatch.c"
#include "commands/gen.c"
#include "commands/go_flags.c"
#include "commands/guess.c"
#include "commands/help.c"
#include "commands/id_source.c"
#include "io/input.c"
#include "commands/inspect.c"
#include "commands/inspect_block.c"
#include "../report/inspect_json.c"
#include "commands/ksuid.c"
#include "annotate/marker.c"
#include "io/messages.c"
#include "commands/odds.c"
#include "commands/open_scheme.c"
#include "commands/options.c"
#include "io/output.c"
#include "io/pasted.c"
#include "commands/plan.c"
#include "commands/plan_collisions.c"
#include "commands/plan_limits.c"
#include "io/progress.c"
#include "commands/range.c"
#include "commands/schemes.c"
#include "commands/sql.c"
#include "commands/state.c"
#include "io/tally.c"
#include "io/times.c"
#include "io/utf16.c"

/* Last, so that the system's headers and their macros reach nothing else. */
#include "io/system.c"
