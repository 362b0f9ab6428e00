#include "rebalance/drift.h"

#include "base/unicode.h"

static const double NOTABLE_DISTANCE = 0.03; /* the share of rows that changed category */
static const double NOTABLE_SHIFT = 0.1;     /* in standard deviations */
static const double ROUNDING_ERROR = 1e-12;

/* A statistic before and after rebalancing. */
typedef struct Move {
    double before;
    double after;
} Move;

/* One column in the two profiles. */
typedef struct Versions {
    const ColumnProfile *before;
    const ColumnProfile *after;
    Move weight; /* of all rows */
} Versions;

static double length_of(Move move) {
    return fabs(move.after - move.before);
}

static double deviation(const Summary *summary) {
    return sqrt(summary->scatter / summary->numbers);
}

/* `value` is the category that moved, or NULL. */
static void add_drift(Arena *arena, Drifts *drifts, const char *column, double size,
                      const char *kind, Move move, const char *value) {
    Remark what = {.kind = kind,
                   .facts = {EH_NUMBER("before", move.before), EH_NUMBER("after", move.after)}};
    if (value)
        what.facts[2] = EH_TEXT("value", eh_printable(arena, value));

    Drift drift = {
        .column = eh_copy(arena, column), .size = size, .what = eh_copy_remark(arena, &what)};
    EH_APPEND(arena, drifts->items, drifts->count, drift);
}

/* Both the mean and the spread are measured in the earlier standard deviation. */
static void check_quantity(Arena *arena, Drifts *drifts, Versions column) {
    const Summary *before = &column.before->summary;
    const Summary *after = &column.after->summary;
    Move mean = {.before = before->mean, .after = after->mean};
    Move spread = {.before = deviation(before), .after = deviation(after)};

    double shift = length_of(mean) / spread.before;
    double stretch = fabs(spread.after / spread.before - 1);
    if (shift >= NOTABLE_SHIFT)
        add_drift(arena, drifts, column.before->name, shift, "mean_moved", mean, NULL);
    else if (stretch >= NOTABLE_SHIFT)
        add_drift(arena, drifts, column.before->name, stretch, "deviation_moved", spread, NULL);
}

static Move share_of_level(Versions column, const Level *level) {
    Move share = {.before = level->weight / column.weight.before};
    Spelling spelling = {.text = level->name, .number = level->number};
    uint32_t later = eh_level_of(column.after, spelling);
    if (later != EH_NONE)
        share.after = column.after->levels[later].weight / column.weight.after;
    return share;
}

/* The size is the total variation distance: half the sum of the changes in the shares, with missing
 * cells as one more category. The remark is about the share that changed most. */
static void check_categories(Arena *arena, Drifts *drifts, Versions column) {
    Move largest = {.before = column.before->summary.missing / column.weight.before,
                    .after = column.after->summary.missing / column.weight.after};
    const char *value = NULL;
    double distance = length_of(largest) / 2;

    size_t levels = column.after->levels ? column.before->level_count : 0;
    for (size_t i = 0; i < levels; i++) {
        const Level *level = &column.before->levels[i];
        Move share = share_of_level(column, level);
        distance += length_of(share) / 2;
        if (length_of(share) > length_of(largest) + ROUNDING_ERROR) {
            largest = share;
            value = level->name;
        }
    }

    const char *kind = value ? "share_moved" : "missing_moved";
    if (distance >= NOTABLE_DISTANCE)
        add_drift(arena, drifts, column.before->name, distance, kind, largest, value);
}

static bool is_planned_by(const Design *design, size_t column) {
    for (size_t d = 0; d < design->count; d++) {
        Role role = design->dimensions[d].role;
        bool shapes_plan = role == FACET || role == LABEL || role == WEIGHT;
        if (shapes_plan && design->dimensions[d].column == column)
            return true;
    }
    return false;
}

Drifts eh_find_drift(Arena *arena, const Plan *plan, const Profile *before, const Profile *after) {
    Drifts drifts = {0};
    if (plan->study->count)
        return drifts;

    for (size_t c = 0; c < EH_MIN(before->count, after->count); c++) {
        Versions column = {.before = &before->columns[c],
                           .after = &after->columns[c],
                           .weight = {.before = before->weight, .after = after->weight}};
        if (is_planned_by(plan->cube->design, column.before->column))
            continue;

        if (eh_is_quantity(column.before))
            check_quantity(arena, &drifts, column);
        else if (eh_is_nominal(column.before) && !column.before->has_many)
            check_categories(arena, &drifts, column);
    }
    return drifts;
}
