#include "report/treatment.h"

const char *eh_cell_name(Arena *arena, const Treatment *treatment, const PlannedCell *cell) {
    const char *group =
        eh_pattern_name(arena, treatment->columns.items, cell->names, treatment->columns.count);
    if (!cell->class_name || !treatment->columns.count)
        return cell->class_name ? cell->class_name : group;
    return eh_format(arena, "%s / %s", group, cell->class_name);
}
