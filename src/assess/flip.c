/* The flip test: what do the most similar rows outside a group get predicted? */
#include "assess/analysis.h"

#include "base/words.h"
#include "rows/neighbours/neighbours.h"
#include "rows/table/table.h"

enum { NEIGHBOURS = 5, FEW_ROWS = 10, MOST_GROUPS = 1000 };

typedef struct FlipTest {
    const Analysis *analysis;
    const Cube *cube;
    const Table *table;
    bool as_clarify;
    Axis *axes;
    size_t axis_count;
} FlipTest;

static bool is_favoured(const FlipTest *test, uint32_t row) {
    return eh_outcome_of(test->analysis, BY_MODEL, test->table->cells[row]) == FAVOURABLE;
}

/* The weight of the group's rows whose neighbours are mostly favoured and they not, less the
 * reverse. NaN if there is nothing to compare. */
static double count_flips(const FlipTest *test, Arena *scratch, Rows own, Rows rest) {
    if (!own.count || !rest.count || !test->axis_count)
        return NAN;

    bool are_few = test->as_clarify ? rest.count <= FEW_ROWS : rest.count < FEW_ROWS;
    size_t k = are_few ? 1 : NEIGHBOURS;
    const uint32_t *nearest = eh_nearest(scratch, test->cube->design->reading->machine, test->axes,
                                         test->axis_count, rest, own, k);

    double flips = 0;
    for (size_t i = 0; i < own.count; i++) {
        size_t favoured = 0;
        for (size_t j = 0; j < k; j++)
            favoured += is_favoured(test, nearest[i * k + j]);

        int flip = (2 * favoured > k) - is_favoured(test, own.items[i]);
        flips += flip * (test->table->weights ? test->table->weights[own.items[i]] : 1);
    }
    return flips;
}

/* The rows that have a prediction, and a value in dimension `d`. */
static Rows rows_of_facet(const FlipTest *test, Arena *arena, size_t d) {
    Rows rows = {.items = EH_NEW(arena, uint32_t, test->table->rows)};
    for (uint32_t row = 0; row < test->table->rows; row++) {
        uint32_t cell = test->table->cells[row];
        if (cell != EH_NONE && eh_outcome_of(test->analysis, BY_MODEL, cell) != UNRECORDED &&
            test->cube->cells.codes[d][cell] < test->cube->variables[d]->count)
            rows.items[rows.count++] = row;
    }
    return rows;
}

static void choose_axes(FlipTest *test, Dataset *dataset, size_t facet_column, Rows rows) {
    const Design *design = test->cube->design;
    test->axis_count = 0;
    for (size_t f = 0; f < test->table->feature_count; f++) {
        const Feature *feature = &test->table->features[f];
        size_t column = feature->profile->column;
        bool is_label =
            eh_has_role(design, LABEL) && column == design->dimensions[design->at[LABEL]].column;
        if (column == facet_column || is_label ||
            eh_is_kept(dataset, design->options->keep, feature))
            continue;
        Axis *axis = &test->axes[test->axis_count++];
        *axis = (Axis){.values = feature->values, .is_category = feature->is_category};
        eh_axis_fit(axis, rows);
        if (test->as_clarify)
            axis->deviation = 1;
    }
}

static void test_facet(FlipTest *test, Arena *arena, Dataset *dataset, FacetSums *facet) {
    size_t d = facet->dimensions[0];
    const Variable *variable = test->cube->variables[d];
    if (variable->count > MOST_GROUPS)
        eh_fail(EH_ERROR_USAGE,
                "--flip-test takes facets of up to 1,000 groups, and %s has more; use --bands or "
                "--pool",
                eh_say_value(arena, variable->dimension->name));

    Rows all = rows_of_facet(test, arena, d);
    choose_axes(test, dataset, variable->dimension->column, all);
    for (uint32_t category = 0; category < facet->group_count; category++) { /* each has a group */
        Arena *scratch = eh_arena(arena);
        Rows own = {.items = EH_NEW(scratch, uint32_t, all.count)};
        Rows rest = {.items = EH_NEW(scratch, uint32_t, all.count)};
        for (size_t i = 0; i < all.count && category != variable->reference; i++) {
            uint32_t found = test->cube->cells.codes[d][test->table->cells[all.items[i]]];
            if (found == category)
                own.items[own.count++] = all.items[i];
            else if (variable->reference == EH_NONE || found == variable->reference)
                rest.items[rest.count++] = all.items[i];
        }

        GroupSums *group = &facet->groups[category];
        if (test->as_clarify)
            group->clarify_flips = count_flips(test, scratch, own, rest);
        else
            group->flips = count_flips(test, scratch, own, rest);
        eh_free(scratch);
    }
}

static void run(const Analysis *analysis, Dataset *dataset, Profile *profile, Arena *arena,
                bool as_clarify) {
    const Design *design = analysis->cube->design;
    for (size_t c = 0; as_clarify && c < profile->count;
         c++) /* it takes every number at face value */
        if (eh_is_all_numbers(&profile->columns[c]))
            profile->columns[c].kind = KIND_DECIMAL;

    Table *table = eh_table_plan(arena, profile, design);
    eh_table_load(arena, table, dataset, analysis->cube);
    FlipTest test = {.analysis = analysis,
                     .cube = analysis->cube,
                     .table = table,
                     .as_clarify = as_clarify,
                     .axes = EH_NEW(arena, Axis, table->feature_count)};
    for (size_t f = 0; f < design->facet_count; f++)
        test_facet(&test, arena, dataset, &analysis->assessment->facets[f]);
}

void eh_run_flip_test(const Analysis *analysis, Dataset *dataset) {
    Arena *arena = eh_arena(analysis->arena);
    Profile *profile = eh_profile(arena, dataset, false);
    if (eh_audit_has(analysis->audit, NEEDS_FLIP_TEST))
        run(analysis, dataset, profile, arena, false);
    if (eh_audit_has(analysis->audit, NEEDS_CLARIFY_FLIP_TEST))
        run(analysis, dataset, profile, arena, true);
    eh_free(arena);
}
