#include "inspection.h"

static bool inspection_find_from(report_inspection *self, size_t from) {
    return sortid_find(self->scheme, self->text, self->len, from, self->now, SORTID_FIND_DAMAGED,
                       &self->found);
}

bool report_inspect_next(report_inspection *self) {
    if (self->count++)
        return self->has_several && inspection_find_from(self, self->found.end);
    sortid_error why;
    if (sortid_find_one(self->scheme, self->text, self->len, self->now, &self->found, &why) ==
        SORTID_OK)
        return true;
    size_t start = self->found.start, end = self->found.end;
    self->has_several = why.reason == SORTID_REASON_SEVERAL_IDS && inspection_find_from(self, 0);
    if (!self->has_several)
        self->found =
            (sortid_found){.start = start, .end = end, .prefix_start = start, .damage = why};
    return true;
}
