/* Which folder holds a scheme's state. Whatever decides that can change while a process runs: the
 * working folder, the user, the environment. So each answer is kept once it has been relied on. */
#pragma once

#include "../platform/platform.h"
#include "../format/scheme.h"

typedef struct state_folder {
    path_text path;
    bool is_users; /* the default, from the user's home */
} state_folder;

/* Called as a scheme is made, since the program may fork and move before its first id. */
INTERNAL void folder_pin_chosen(void);
INTERNAL void folder_path_of(const path_text *folder, const sortid_scheme *scheme, uint64_t worker,
                             path_text *path);
INTERNAL sortid_status folder_of(const sortid_scheme *scheme, state_folder *folder,
                                 sortid_error *why);
/* Call once the folder has served. One that has failed is not kept, so that it can be mended. */
INTERNAL sortid_status folder_keep(const sortid_scheme *scheme, const state_folder *folder,
                                   sortid_error *why);
