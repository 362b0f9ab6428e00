/* The rebalanced dataset as row numbers and changes, for callers that hold it in columns. */
#include "rebalance/rebalance.h"

static void list_changes(Arena *arena, eh_recipe *recipe, const Additions *additions) {
    eh_change *changes = EH_NEW(arena, eh_change, additions->change_count);
    for (size_t c = 0; c < additions->change_count; c++) {
        const Change *change = &additions->changes[c];
        changes[c] = (eh_change){change->feature->profile->column, change->numbers, change->donors};
    }
    recipe->changes = changes;
    recipe->change_count = additions->change_count;
}

eh_recipe *eh_make_recipe(Arena *arena, const Plan *plan, const Table *table,
                          const Additions *additions) {
    const RebalanceOptions *options = plan->options;
    eh_recipe *recipe = EH_NEW(arena, eh_recipe, 1);
    recipe->added_count = additions ? additions->count : 0;
    size_t most = table->rows + recipe->added_count;
    int64_t *rows = EH_NEW(arena, int64_t, most);
    int64_t *parents =
        options->method == REWEIGH || options->no_provenance ? NULL : EH_NEW(arena, int64_t, most);
    double *weights = options->method == REWEIGH ? EH_NEW(arena, double, most) : NULL;
    Sampler *sampler = options->method == UNDERSAMPLE ? eh_sampler(arena, plan) : NULL;
    for (size_t row = 0; row < table->rows; row++) {
        uint32_t cell = eh_planned(plan, table->cells[row]);
        if (weights)
            weights[row] = eh_row_weight(plan, cell);
        if (!sampler || eh_sample_keeps(sampler, cell))
            rows[recipe->original_count++] = (int64_t)row;
    }
    for (size_t i = 0; additions && i < additions->count; i++) {
        rows[recipe->original_count + i] = additions->parents[i];
        if (parents)
            parents[recipe->original_count + i] = additions->parents[i] + 1LL;
    }
    if (additions)
        list_changes(arena, recipe, additions);
    recipe->rows = rows;
    recipe->parents = parents;
    recipe->weights = weights;
    return recipe;
}
