#include "rebalance/apply.h"

#include "rebalance/recipe.h"
#include "rebalance/writer.h"

/* Each row's cell, and for SMOTE and ROSE its features too. */
static const Table *load_table(Arena *arena, const Plan *plan, Dataset *dataset,
                               const Profile *profile) {
    Table *table;
    if (eh_synthesises(plan->options)) {
        table = eh_table_plan(arena, profile, plan->cube->design);
    } else {
        table = EH_NEW(arena, Table, 1);
        table->rows = profile->rows;
    }
    eh_table_load(arena, table, dataset, plan->cube);
    return table;
}

static eh_input build(Arena *arena, eh_recipe recipe, Dataset *dataset, const Profile *profile,
                      const Destination *destination) {
    if (dataset->layout) {
        recipe.text_columns = eh_text_columns(arena, dataset, profile);
        recipe.text_column_count = profile->count;
        recipe.text_row_count = profile->rows;
    }

    const eh_builder *builder = destination->builder;
    eh_input built = {0};
    eh_error error = {0};
    bool succeeded = builder->build(builder->context, &recipe, &built, &error);
    if (succeeded && destination->draft)
        succeeded = builder->write(builder->context, destination->draft->descriptor, &error);
    if (!succeeded)
        eh_fail(EH_ERROR_INPUT, "cannot build the rebalanced data: %s", error.message);
    return built;
}

Applied eh_apply_plan(Arena *arena, const Plan *plan, Dataset *dataset, const Profile *profile,
                      const Destination *destination) {
    bool synthesises = eh_synthesises(plan->options);
    bool bootstraps = plan->options->method == BOOTSTRAP;

    /* Only new values and a builder need the rows in memory. Otherwise the writer streams them. */
    const Table *table = NULL;
    const Additions *additions = NULL;
    if (synthesises || destination->builder) {
        table = load_table(arena, plan, dataset, profile);
        if (synthesises || bootstraps)
            additions = eh_add_rows(arena, plan, table, dataset);
    }

    Applied applied = {0};
    if (destination->builder) {
        eh_recipe recipe = eh_make_recipe(arena, plan, table, additions);
        applied.built = build(arena, recipe, dataset, profile, destination);
    } else {
        eh_write_rows(arena, plan, additions, dataset, destination->layout, destination->draft);
    }

    if (synthesises) {
        applied.copies = additions->copies;
        eh_add_remarks(arena, &applied.notes, additions->notes);
        eh_note_commas(arena, profile, &applied.notes);
    } else {
        applied.copies = (Copies){.were_counted = true, .rows = plan->added};
    }
    return applied;
}
