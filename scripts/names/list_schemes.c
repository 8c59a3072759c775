/* Prints a line for each scheme: name, kind of value, options that making ids needs, summary. */
#include <stdio.h>
#include <string.h>

#include "sortid.h"

static const char *kind_of(sortid_form form) {
    switch (form) {
    case SORTID_FORM_INT:
    case SORTID_FORM_SIGNED:
    case SORTID_FORM_SHIFTED:
        return "int";
    case SORTID_FORM_UUID:
        return "uuid";
    case SORTID_FORM_BYTES:
    case SORTID_FORM_GUID:
        return "bytes";
    default:
        return "text";
    }
}

static void print_needed_options(const sortid_scheme *scheme) {
    uint32_t traits = sortid_scheme_info(scheme)->traits;
    sortid_field fields[SORTID_FIELDS_MAX];
    size_t count = traits & SORTID_NUMBERED ? sortid_fields(scheme, NULL, fields) : 0;
    for (size_t i = 0; i < count; i++)
        if (fields[i].role == SORTID_ROLE_NODE && fields[i].setting == SORTID_UNSET)
            printf(" %s", fields[i].name);
    if (traits & SORTID_NAMED)
        printf(" namespace");
    if (traits & SORTID_COUNTED)
        printf(" state");
}

int main(void) {
    const char *name;
    for (size_t i = 0; (name = sortid_scheme_name(i)); i++) {
        sortid_scheme *scheme;
        sortid_error why;
        if (sortid_scheme_new(name, strlen(name), &scheme, &why) != SORTID_OK) {
            fprintf(stderr, "%s: %s\n", name, why.message);
            return 1;
        }
        const sortid_info *info = sortid_scheme_info(scheme);
        printf("%s\t%s\t", name, kind_of(info->form));
        print_needed_options(scheme);
        printf("\t%s\n", info->summary);
        sortid_scheme_free(scheme);
    }
    return 0;
}
