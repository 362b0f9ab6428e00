/* Two models share their rows, so chance moves them together, and only the rows on which they
 * differ are evidence of a difference. The intervals are Wald's, by the delta method. */
#include "rivals/rivals.h"

#include "cube/favourable.h"
#include "stats/paired.h"

static const char NO_SHARED_ROWS[] = "too few rows have both predictions";

/* The shared rows, by the first model's result and the rival's. */
typedef struct Crossed {
    Pairs favoured, correct;
    Pairs *groups[EH_MOST_FACETS]; /* whether favoured: per column, per category */
} Crossed;

/* What each category of the rival's baseline means, as the first model's own cube reads it. */
static const Outcome *read_baseline(Arena *arena, const Cube *first, const Cube *rival) {
    size_t own = first->design->at[PREDICTION];
    size_t copy = rival->design->at[BASELINE];
    uint32_t missing = rival->variables[copy]->count;
    Outcome *outcomes = EH_NEW(arena, Outcome, missing + 1U);

    const Interner *spellings = &rival->layer->spellings[copy];
    for (uint32_t code = 0; code < spellings->count; code++) {
        uint32_t same =
            eh_interner_find(&first->layer->spellings[own], eh_interned(spellings, code));
        if (same != EH_NONE)
            outcomes[rival->of_spelling[copy][code]] =
                eh_category_outcome(first->variables[own], first->of_spelling[own][same]);
    }
    outcomes[missing] = UNRECORDED;
    return outcomes;
}

static Crossed cross(Arena *arena, const Cube *first, const Cube *cube) {
    const Outcome *baseline = read_baseline(arena, first, cube);
    size_t columns = cube->design->facet_count;
    Crossed crossed = {0};
    for (size_t d = 0; d < columns; d++)
        crossed.groups[d] = EH_NEW(arena, Pairs, cube->variables[d]->count + 1U);

    for (size_t cell = 0; cell < cube->cells.count; cell++) {
        Outcome label =
            eh_category_outcome(eh_variable_of(cube, LABEL), eh_category_of(cube, LABEL, cell));
        Outcome a = baseline[eh_category_of(cube, BASELINE, cell)];
        Outcome b = eh_category_outcome(eh_variable_of(cube, PREDICTION),
                                        eh_category_of(cube, PREDICTION, cell));
        if (cube->exclusions[cell] != USED || a == UNRECORDED || b == UNRECORDED)
            continue;

        Frequency rows = eh_cell_frequency(&cube->cells, cell);
        eh_frequency_add(&crossed.favoured.of[a][b], &rows);
        if (label != UNRECORDED)
            eh_frequency_add(&crossed.correct.of[a == label][b == label], &rows);
        for (size_t d = 0; d < columns; d++)
            eh_frequency_add(&crossed.groups[d][cube->cells.codes[d][cell]].of[a][b], &rows);
    }
    return crossed;
}

static Value difference(double value, double variance) {
    if (!isfinite(value) || !isfinite(variance))
        return eh_undefined(NO_SHARED_ROWS);

    double error = sqrt(variance);
    Value result = eh_value_within(
        value, (Interval){.low = value - EH_Z95 * error, .high = value + EH_Z95 * error});
    result.p = error > 0 ? erfc(fabs(value) / error / sqrt(2)) : 1;
    return result;
}

/* The two groups whose rates make a model's lowest impact ratio, as positions in their column. */
typedef struct Extremes {
    size_t worst, best;
    const char *reason; /* why there are none */
} Extremes;

static Extremes extremes_of(const Audit *audit, size_t column) {
    const Facet *facet = &audit->facets[column];
    Lowest lowest = eh_lowest_in(audit, facet);
    if (!lowest.group)
        return (Extremes){.reason = lowest.ratio.reason};
    return (Extremes){.worst = (size_t)(lowest.group - facet->groups),
                      .best = (size_t)(lowest.best - facet->groups)};
}

/* How fast a ratio of two groups' rates changes with one group's rate. */
static double slope_at(size_t group, Extremes extremes, double ratio, double best_rate) {
    return ((group == extremes.worst) - ratio * (group == extremes.best)) / best_rate;
}

static Value change_in_ratio(const Pairs *groups, size_t count, Extremes first, Extremes rival) {
    if (first.reason || rival.reason)
        return eh_undefined(rival.reason ? rival.reason : first.reason);

    double first_best = eh_first_rate(&groups[first.best]);
    double rival_best = eh_second_rate(&groups[rival.best]);
    double first_ratio = eh_first_rate(&groups[first.worst]) / first_best;
    double rival_ratio = eh_second_rate(&groups[rival.worst]) / rival_best;

    double variance = 0;
    for (size_t g = 0; g < count; g++) {
        double first_slope = slope_at(g, first, first_ratio, first_best);
        double rival_slope = slope_at(g, rival, rival_ratio, rival_best);
        if (first_slope != 0 || rival_slope != 0)
            variance += eh_paired_variance(&groups[g], -first_slope, rival_slope);
    }
    return difference(rival_ratio - first_ratio, variance);
}

const Pairing *eh_pairing(Arena *arena, const Assessment *first, const Assessment *rival) {
    if (!eh_has_role(rival->cube->design, BASELINE) || !eh_audit_has(rival->audit, NEEDS_POSITIVE))
        return NULL;

    Crossed crossed = cross(rival->scratch, first->cube, rival->cube);
    const Pairs *all = &crossed.favoured;
    double differing = all->of[0][1].rows + all->of[1][0].rows;
    Pairing *pairing = EH_NEW(arena, Pairing, 1);
    *pairing = (Pairing){.rows = differing + all->of[0][0].rows + all->of[1][1].rows,
                         .differing_rows = differing,
                         .accuracy = eh_value(NAN),
                         .lowest_ratios = EH_NEW(arena, Value, rival->column_count)};

    if (rival->audit->label)
        pairing->accuracy =
            difference(eh_second_rate(&crossed.correct) - eh_first_rate(&crossed.correct),
                       eh_paired_variance(&crossed.correct, -1, 1));
    for (size_t d = 0; d < rival->column_count; d++)
        pairing->lowest_ratios[d] =
            change_in_ratio(crossed.groups[d], rival->facets[d].group_count,
                            extremes_of(first->audit, d), extremes_of(rival->audit, d));
    return pairing;
}
