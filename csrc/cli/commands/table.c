/* The subcommands, with their options and help. */
#include "command.h"

#define TIME_HELP                                                                                  \
    "A TIME is ISO 8601 (2026-03-04, '2026-03-04 09:30', 2026-03-04T09:30:00+01:00;\n"             \
    "UTC without an offset), now, '2h ago', 1700000000s or 1700000000000ms.\n"

static const cli_command command_table[] = {
    {
        .name = "gen",
        .usage = "SPEC [-n N] [--at TIME] [--name NAME]",
        .summary = "Make new ids, one a line",
        .details = "A SPEC is a scheme and its settings in one argument; see: sortid schemes.\n"
                   "sortid SPEC is short for sortid gen SPEC.\n" TIME_HELP,
        .examples = "  sortid gen ulid -n 5\n"
                    "  sortid gen 'snowflake worker=7'    # this number is for one host only\n"
                    "  sortid gen uuid7 --at '2026-03-04 09:30'\n"
                    "  sortid gen 'uuid5 namespace=dns' --name www.example.com\n",
        .operands = CLI_TAKES_SPEC,
        .options = {{"-n", "N", "how many (default 1)"},
                    {"--at", "TIME", "make them for this time"},
                    {"--name", "NAME", "the name to hash, for uuid3 and uuid5"}},
        .run_on_scheme = cli_run_gen,
    },
    {
        .name = "inspect",
        .usage = "[ID...] [--scheme SPEC] [--json]",
        .summary = "Say what an id is, when it was made and what it holds",
        .details = "An ID may be any text that holds ids, such as a URL or a line of a log.\n"
                   "Without any it reads the lines of standard input. An id with several\n"
                   "readings gets each of them, likeliest first. A bare number does not reveal\n"
                   "its scheme or epoch, so name them with --scheme if you know them.\n",
        .examples = "  sortid inspect 01ARZ3NDEKTSV4RRFFQ69G5FAV\n"
                    "  sortid inspect 'ObjectId(\"507f1f77bcf86cd799439011\")'\n"
                    "  sortid inspect https://x.com/someone/status/1212161512325304321\n"
                    "  sortid inspect 175928847299117063 --scheme discord\n"
                    "  sortid gen uuid7 -n 3 | sortid inspect --json\n",
        .operands = CLI_TAKES_IDS,
        .options = {{"--scheme", "SPEC", "read the ids as this scheme"},
                    {"--json", NULL, "print a line of JSON for each id"}},
        .run_on_scheme = cli_run_inspect,
    },
    {
        .name = "annotate",
        .usage = "[FILE] [--scheme SPEC] [--column NAME]",
        .summary = "Copy a log or a CSV file, adding each id's time",
        .details = "In a log, the time follows the id in brackets. In any JSON, a member\n"
                   "that holds an id is followed by a new one, NAME_time. With --column the\n"
                   "input is CSV and gains a last column, NAME_time. No other byte changes.\n"
                   "Without --scheme only certain ids are marked, so bare numbers need one.\n"
                   "A line of text or a CSV row may hold 16 MiB, and a cell 1 MiB.\n",
        .examples = "  sortid annotate app.log\n"
                    "  tail app.log | sortid annotate --scheme discord\n"
                    "  sortid annotate orders.csv --column id --scheme druuid > dated.csv\n",
        .operands = CLI_TAKES_PATH,
        .options = {{"--scheme", "SPEC", "mark the ids of this scheme"},
                    {"--column", "NAME", "read CSV, with the ids in this column"}},
        .run_on_scheme = cli_run_annotate,
    },
    {
        .name = "range",
        .usage = "SPEC --from TIME --to TIME [--sql COLUMN] [--json]",
        .summary = "Print the ids that bound a period",
        .details = "The first bound is inclusive and the second exclusive, so the ranges of\n"
                   "periods that touch neither overlap nor leave a gap.\n" TIME_HELP,
        .examples = "  sortid range ulid --from 2026-03-04 --to 2026-03-05\n"
                    "  sortid range uuid7 --from '2h ago' --to now --sql orders.id\n"
                    "  sortid range discord --from 1700000000s --to now --json\n",
        .operands = CLI_TAKES_SPEC,
        .options = {{"--from", "TIME", "the start, inclusive"},
                    {"--to", "TIME", "the end, exclusive"},
                    {"--sql", "COLUMN", "print a condition on this column"},
                    {"--dialect", "NAME", "for --sql: postgresql (default) or mysql"},
                    {"--json", NULL, "print a JSON object"}},
        .run_on_scheme = cli_run_range,
    },
    {
        .name = "convert",
        .usage = "[--from SPEC] --to SPEC [ID...]",
        .summary = "Write the same ids as another scheme, form or epoch",
        .details = "Without ids it reads standard input, one id a line. An id that cannot be\n"
                   "converted whole is reported and leaves an empty line, so lines still match.\n"
                   "An id that is certain, such as a ULID or a tweet's URL, needs no --from.\n",
        .examples = "  sortid convert --to uuid 01ARZ3NDEKTSV4RRFFQ69G5FAV\n"
                    "  sortid convert --from druuid --to 'druuid form=shifted' "
                    "11142943683383068069\n"
                    "  sortid gen uuid1 -n 3 | sortid convert --from uuid1 --to uuid6\n",
        .operands = CLI_TAKES_IDS,
        .options = {{"--from", "SPEC", "what the ids are, if they are not certain"},
                    {"--to", "SPEC", "what they are to be"}},
        .run = cli_run_convert,
    },
    {
        .name = "plan",
        .usage = "SPEC [--rate N] [--processes P]",
        .summary = "Show a scheme's lifetime, top rate and odds of a collision",
        .details = "It also says when the ids overflow a signed BIGINT, and which spec avoids\n"
                   "each of these limits.\n",
        .examples = "  sortid plan druuid --rate 10000\n"
                    "  sortid plan 'druuid epoch=2025-01-01' --rate 10000 --processes 4\n"
                    "  sortid plan 'nanoid length=10' --rate 50\n",
        .operands = CLI_TAKES_SPEC,
        .options = {{"--rate", "N", "ids a second, in all (default 1000)"},
                    {"--processes", "P", "how many processes share that rate"}},
        .run_on_scheme = cli_run_plan,
    },
    {
        .name = "sql",
        .usage = "SPEC [--column-form FORM] [--schema NAME] [--dialect NAME]",
        .summary = "Print SQL that makes and reads these ids inside a database",
        .details =
            "It defines next_id(), id_at(t), id_time(id), min_for_time(t) and max_for_time(t)\n"
            "for the spec's form. With --column-form they work on that form, and id_encode\n"
            "and id_decode convert. It needs no extension or superuser, and can be run twice.\n"
            "A worker number or ticket offset given here is for one database alone.\n",
        .examples = "  sortid sql uuid7 > uuid7.sql\n"
                    "  sortid sql 'typeid prefix=order' --column-form uuid\n"
                    "  sortid sql 'instagram shard=5' --schema shard5\n"
                    "  sortid sql 'ticket offset=1 step=2' --dialect mysql\n",
        .operands = CLI_TAKES_SPEC,
        .options = {{"--column-form", "FORM", "how the column holds the ids, such as uuid"},
                    {"--dialect", "NAME", "postgresql (default), or mysql for tickets"},
                    {"--schema", "NAME", "default: public; for MySQL, the current database"}},
        .run_on_scheme = cli_run_sql,
    },
    {
        .name = "state",
        .usage = "[DIR] [--reset SPEC]",
        .summary = "List state files and leases, or reset one",
        .details = "DIR defaults to $SORTID_STATE_DIR, or else your own state folder.\n"
                   "--reset recovers from a clock that ran far ahead. It refuses a file in use.\n"
                   "Ids of the skipped period may be made again when the clock gets there.\n",
        .examples = "  sortid state\n"
                    "  sortid state --reset 'snowflake worker=7'\n",
        .operands = CLI_TAKES_PATH,
        .options = {{"--reset", "SPEC", "remove this scheme's state file"}},
        .run = cli_run_state,
    },
    {
        .name = "schemes",
        .usage = "",
        .summary = "List the schemes",
        .details = "Each line gives a scheme's width, its unit of time, whether its ids sort by\n"
                   "time, and what it is.\n",
        .examples = "  sortid schemes\n",
        .operands = CLI_TAKES_NOTHING,
        .run = cli_run_schemes,
    },
    {
        .name = "ksuid",
        .usage = "[-n N] [-f FORMAT] [-t TEMPLATE] [-v] [ID...]",
        .summary = "Stand in for Segment's ksuid command",
        .details = "Options go before the ids. A link named ksuid to this program does the same.\n"
                   "A FORMAT is string, inspect, time, timestamp, payload, raw or template.\n"
                   "A TEMPLATE is text with {{.String}}, {{.Raw}}, {{.Time}}, {{.Timestamp}} and\n"
                   "{{.Payload}} in it.\n",
        .examples = "  sortid ksuid -n 3\n"
                    "  sortid ksuid -f inspect 0ujtsYcgvSTl8PAuAdqWYSMnLOv\n"
                    "  sortid ksuid -f template -t '{{.Time}}: {{.Payload}}'\n",
        .operands = CLI_TAKES_RAW,
        .options = {{"-n", "N", "how many to make, without ids (default 1)"},
                    {"-f", "FORMAT", "what to print (default string)"},
                    {"-t", "TEMPLATE", "the template for -f template"},
                    {"-v", NULL, "put the id before each output"}},
        .run = cli_run_ksuid,
    },
};

const cli_command *cli_command_at(size_t index) {
    return index < CLI_COUNT(command_table) ? &command_table[index] : NULL;
}
