/* The tests that need threads, fork and the real clock. Check gives each its own process. */
#define _GNU_SOURCE
#include <dirent.h>
#include <unistd.h>

#include "support.h"

static char state_folder[] = "/tmp/sortid-test-XXXXXX";

static void make_state_folder(void) {
    EXPECT(mkdtemp(state_folder) && setenv("SORTID_STATE_DIR", state_folder, 1) == 0, "no folder");
}

static void remove_state_folder(void) {
    DIR *folder = opendir(state_folder);
    EXPECT(folder, "the state folder is gone");
    for (struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(state_folder);
    strcpy(state_folder + sizeof state_folder - sizeof "XXXXXX", "XXXXXX");
}

TCase *add_case_with_state(Suite *suite, const char *name) {
    TCase *tests = add_case(suite, name);
    tcase_add_checked_fixture(tests, make_state_folder, remove_state_folder);
    return tests;
}

void add_tests(Suite *suite) {
    add_thread_tests(suite);
    add_fork_tests(suite);
    add_restoring_tests(suite);
}
