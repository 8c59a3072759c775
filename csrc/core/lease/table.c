#include "table.h"
#include "../base/error.h"

#define TABLE_SOUND '+'
#define TABLE_HIDES_ROWS 'h' /* by row security; the key still stops a second claim */
#define TABLE_UNLOGGED 'u'

#define NAME_THE_SCHEMA                                                                            \
    "; give all servers whose ids must differ the same %s, once no other table is in use for "     \
    "those ids"

bool lease_table_take(scanner *found, lease_table *out) {
    scanner line;
    if (!lease_take_line(found, &line))
        return false;
    out->fault = *line.at++;
    text_deliver(line.at, (size_t)(line.end - line.at), out->schema, sizeof out->schema);
    return true;
}

bool lease_table_is_readable(const lease_table *table) {
    return table->fault == TABLE_SOUND || table->fault == TABLE_UNLOGGED;
}

static sortid_status lease_table_check(const lease_table *table, sortid_error *why) {
    const char *fault;
    switch (table->fault) {
    case TABLE_SOUND:
    case TABLE_HIDES_ROWS:
        return SORTID_OK;
    case 'p':
        return FAIL(why, STATE,
                    "the lease store cannot be read: permission denied for the database's lease "
                    "table, %s.sortid_leases; grant this "
                    "role USAGE on that schema, and SELECT, INSERT and UPDATE on the table",
                    table->schema);
    case TABLE_UNLOGGED:
        fault = "is unlogged, so a crash would empty it; use ALTER TABLE to SET LOGGED";
        break;
    case 'e':
        fault = "would not survive a crash; use ALTER TABLE to set ENGINE = InnoDB";
        break;
    case 'k':
        fault = "lacks the primary key (space, worker), which keeps two claims apart";
        break;
    case 'r':
        fault = "is on a read-only server; lease from the primary";
        break;
    default:
        fault = "is a view or a foreign table; leases need a plain table";
    }
    return FAIL(why, STATE, "%s.sortid_leases %s", table->schema, fault);
}

sortid_status lease_table_choose(scanner found, const char *named, const char *option,
                                 lease_table *out, sortid_error *why) {
    lease_table table;
    size_t count = 0;
    for (scanner rest = found; lease_table_take(&rest, &table);)
        if (count++ == 0 || same_text(table.schema, named))
            *out = table;
    if (*named && !same_text(out->schema, named))
        return FAIL(why, STATE,
                    "%s names %s, but the database's lease table is in %s, and sortid never "
                    "creates a second one",
                    option, named, out->schema);
    while (!*named && count > 1 && lease_table_take(&found, &table))
        if (!lease_table_is_readable(&table))
            return FAIL(why, STATE,
                        "the database has %zu of sortid_leases, and this role cannot tell whether "
                        "the one in %s is in use" NAME_THE_SCHEMA,
                        count, table.schema, option);
    return lease_table_check(out, why);
}

bool lease_table_row_runs(const lease_rows *rows, size_t index, int64_t now) {
    lease_record held;
    return !lease_record_read(rows->rows[index].text, &held) || held.ceiling > now ||
           held.ceiling > rows->earliest;
}

sortid_status lease_table_refuse_rival(const char *other, const char *chosen, const char *option,
                                       sortid_error *why) {
    return FAIL(why, STATE,
                "%s.sortid_leases has a running lease of these ids, but the oldest lease table is "
                "in %s" NAME_THE_SCHEMA,
                other, chosen, option);
}
