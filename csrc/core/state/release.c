/* Freeing a scheme, and letting go of the state that it is attached to. */
#include "../format/scheme.h"
#include "file.h"
#include "given_table.h"
#include "space.h"

void sortid_scheme_free(sortid_scheme *scheme) {
    if (!scheme || atomic_fetch_sub(&scheme->binding->borrowers, 1) > 0)
        return;
    space *here = atomic_load(&scheme->binding->space);
    state_release(scheme->binding->file);
    state_release(scheme->binding->granted);
    if (here && atomic_fetch_sub(&here->schemes, 1) == 1)
        given_shrink(here);
    if (here && scheme->sandbox) {
        free(here->given);
        free(here->memory);
        free(here);
    }
    free(atomic_load(&scheme->binding->folder));
    free(scheme->binding->holding);
    free(scheme->sandbox);
    free(scheme->spec);
    free(scheme->state_path);
    free(scheme);
}
