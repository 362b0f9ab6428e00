/* Rebalancing by some columns drags the others along. */
#include "rebalance/rebalance.h"

#include "base/unicode.h"
#include "base/words.h"

static const double NOTABLE_DISTANCE = 0.03; /* share of rows that changed category */
static const double NOTABLE_SHIFT = 0.1;     /* standard deviations */

static double deviation(const Summary *summary) {
    return sqrt(summary->scatter / summary->numbers);
}

static Drift numeric_drift(Arena *arena, const Summary *before, const Summary *after) {
    double spread = deviation(before), shift = fabs(after->mean - before->mean) / spread;
    double stretch = fabs(deviation(after) / spread - 1);
    if (!(fmax(shift, stretch) >= NOTABLE_SHIFT))
        return (Drift){0};
    bool moved = shift >= NOTABLE_SHIFT;
    return (Drift){NULL,
                   eh_format(arena, "its %s went from %s to %s",
                             moved ? "mean" : "standard deviation",
                             eh_say_number(arena, moved ? before->mean : spread),
                             eh_say_number(arena, moved ? after->mean : deviation(after))),
                   moved ? shift : stretch};
}

static Drift category_drift(Arena *arena, const ColumnProfile *before, double all_before,
                            const ColumnProfile *after, double all_after) {
    double was = before->summary.missing / all_before, is = after->summary.missing / all_after,
           distance = fabs(is - was) / 2;
    const char *name = "missing cells";
    for (const Level *level = before->levels;
         after->levels && level < before->levels + before->level_count; level++) {
        uint32_t match = eh_level_of(after, (Spelling){level->name, level->number, false});
        double earlier = level->weight / all_before,
               later = match == EH_NONE ? 0 : after->levels[match].weight / all_after;
        distance += fabs(later - earlier) / 2;
        if (fabs(later - earlier) > fabs(is - was) + 1e-12)
            was = earlier, is = later, name = eh_say_value(arena, level->name);
    }
    if (!(distance >= NOTABLE_DISTANCE))
        return (Drift){0};
    return (Drift){NULL,
                   eh_format(arena, "%s went from %s to %s of the rows", name,
                             eh_say_percent(arena, was), eh_say_percent(arena, is)),
                   distance};
}

static bool is_planned_by(const Design *design, size_t column) {
    for (const Dimension *d = design->dimensions; d < design->dimensions + design->count; d++)
        if (d->column == column && (d->role == FACET || d->role == LABEL || d->role >= COUNT))
            return true;
    return false;
}

void eh_find_drift(Arena *arena, const Plan *plan, const Profile *before, const Profile *after) {
    for (size_t c = 0;
         c < EH_MIN(before->count, after->count) && !plan->cube->design->options->count; c++) {
        const ColumnProfile *was = &before->columns[c], *is = &after->columns[c];
        if (!(eh_is_nominal(was) || eh_is_quantity(was)) ||
            is_planned_by(plan->cube->design, was->column))
            continue;
        Drift drift = eh_is_quantity(was) ? numeric_drift(arena, &was->summary, &is->summary)
                      : was->has_many
                          ? (Drift){0}
                          : category_drift(arena, was, before->weight, is, after->weight);
        drift.column = was->name;
        if (drift.description)
            EH_APPEND(arena, plan->treatment->drifts, plan->treatment->drift_count, drift);
    }
}
