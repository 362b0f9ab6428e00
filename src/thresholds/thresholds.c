#include "thresholds/thresholds.h"

const struct Thresholds *eh_find_cuts(Arena *arena, const Assessment *assessment, Policy policy) {
    (void)arena;
    (void)assessment;
    (void)policy;
    return NULL;
}
