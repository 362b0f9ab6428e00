#include "rebalance/recipe.h"

#include "rebalance/sampler.h"

/* Lists the original rows that stay, and returns how many. */
static size_t list_originals(Arena *arena, const Plan *plan, const Table *table, int64_t *rows) {
    Sampler *sampler = plan->options->method == UNDERSAMPLE ? eh_sampler(arena, plan) : NULL;
    size_t count = 0;
    for (size_t row = 0; row < table->rows; row++)
        if (!sampler || eh_sample_keeps(sampler, eh_planned(plan, table->cells[row])))
            rows[count++] = (int64_t)row;
    return count;
}

static const double *list_weights(Arena *arena, const Plan *plan, const Table *table) {
    double *weights = EH_NEW(arena, double, table->rows);
    for (size_t row = 0; row < table->rows; row++)
        weights[row] = eh_row_weight(plan, eh_planned(plan, table->cells[row]));
    return weights;
}

/* 0 for an original row, and for an added one the row that it copies, counted from 1. */
static const int64_t *list_parents(Arena *arena, const eh_recipe *recipe) {
    size_t count = recipe->original_count + recipe->added_count;
    int64_t *parents = EH_NEW(arena, int64_t, count);
    for (size_t row = recipe->original_count; row < count; row++)
        parents[row] = recipe->rows[row] + 1;
    return parents;
}

static const eh_change *list_changes(Arena *arena, const Additions *additions) {
    eh_change *changes = EH_NEW(arena, eh_change, additions->change_count);
    for (size_t c = 0; c < additions->change_count; c++) {
        const Change *change = &additions->changes[c];
        changes[c] = (eh_change){.column = change->feature->profile->column,
                                 .numbers = change->numbers,
                                 .donors = change->donors};
    }
    return changes;
}

eh_recipe eh_make_recipe(Arena *arena, const Plan *plan, const Table *table,
                         const Additions *additions) {
    size_t added = additions ? additions->count : 0;
    int64_t *rows = EH_NEW(arena, int64_t, table->rows + added);
    eh_recipe recipe = {.rows = rows, .added_count = added};
    recipe.original_count = list_originals(arena, plan, table, rows);

    if (additions) {
        for (size_t i = 0; i < added; i++)
            rows[recipe.original_count + i] = additions->parents[i];
        recipe.changes = list_changes(arena, additions);
        recipe.change_count = additions->change_count;
    }

    if (plan->options->method == REWEIGH)
        recipe.weights = list_weights(arena, plan, table);
    if (eh_marks_parents(plan->options))
        recipe.parents = list_parents(arena, &recipe);
    return recipe;
}
