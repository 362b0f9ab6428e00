#include "report/treatment.h"

#include "report/audit.h"

const char *eh_cell_name(Arena *arena, Strings columns, const PlannedCell *cell) {
    if (cell->class_name && !columns.count)
        return cell->class_name;

    const char *group = eh_pattern_name(arena, columns.items, cell->names, columns.count);
    if (!cell->class_name)
        return group;
    return eh_format(arena, "%s / %s", group, cell->class_name);
}

const char *eh_shortfall_name(Shortfall shortfall) {
    static const char *const NAMES[SHORTFALL_COUNT] = {
        [SHORTFALL_EMPTY] = "empty",
        [SHORTFALL_CAPPED] = "capped",
    };
    return NAMES[shortfall];
}
