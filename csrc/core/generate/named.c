/* UUIDs v3 and v5: a hash of the namespace and the name. */
#include "generators.h"
#include "../base/error.h"
#include "../format/layout.h"

sortid_status sortid_generate_named(const sortid_scheme *scheme, const char *name, size_t len,
                                    sortid_id *out, sortid_error *why) {
    if (!scheme_has_trait(scheme, SORTID_NAMED))
        return FAIL(why, UNSUPPORTED, "%s ids are not made from a name; uuid3 and uuid5 are",
                    scheme->info.name);
    if (!scheme_has_trait(scheme, SORTID_GENERATES))
        return FAIL(why, SPEC, "to make %s ids, set namespace= to dns, url, oid, x500 or a UUID",
                    scheme->info.name);
    digest hash = digest_start(scheme_has_quirk(scheme, HASHED_BY_MD5) ? DIGEST_MD5 : DIGEST_SHA1);
    uint8_t result[20];
    digest_add(&hash, scheme->name_space, sizeof scheme->name_space);
    digest_add(&hash, name, len);
    digest_finish(&hash, result);
    id_store(scheme, u192_or(scheme->base, u192_and(u192_load(result, 16), scheme->free_mask)),
             out);
    return SORTID_OK;
}
