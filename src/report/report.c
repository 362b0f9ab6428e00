#include "report/report.h"

Value eh_balance_of(const ScannedColumn *column, size_t measure) {
    if (!column->has_balance)
        return eh_value(NAN);
    double balance = column->balance[measure];
    return isnan(balance) ? eh_undefined(column->why_undefined) : eh_value(balance);
}

const char *eh_untested_name(Untested cause) {
    static const char *const NAMES[] = {[UNTESTED_ID] = "id",
                                        [UNTESTED_VARIED] = "too_many_values",
                                        [UNTESTED_AMOUNTS] = "numbers_as_text",
                                        [UNTESTED_TYPE] = "type",
                                        [UNTESTED_SURPLUS] = "too_many_sensitive"};
    return NAMES[cause];
}

const char *eh_shift_name(Shift shift) {
    static const char *const NAMES[] = {"changed", "chance", "untested", "removed", "added"};
    return NAMES[shift];
}

const char *eh_cell_name(Arena *arena, const Treatment *treatment, const PlannedCell *cell) {
    const char *group =
        eh_pattern_name(arena, treatment->columns.items, cell->names, treatment->columns.count);
    if (!cell->class_name || !treatment->columns.count)
        return cell->class_name ? cell->class_name : group;
    return eh_format(arena, "%s / %s", group, cell->class_name);
}
