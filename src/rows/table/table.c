#include "rows/table/table.h"

static bool describes_rows(const ColumnProfile *column, const Design *design, bool *is_audited) {
    for (const Dimension *d = design->dimensions; d < design->dimensions + design->count; d++) {
        if (d->column != column->column)
            continue;
        if (d->role > LABEL || (d->role == LABEL && !d->cut.edge_count))
            return false;
        *is_audited |= d->role != STRATUM || d->cut.edge_count;
    }
    bool has_levels = eh_is_nominal(column) && !column->has_many;
    return column->distinct > 1 && (eh_is_quantity(column) || has_levels);
}

/* Whether a row's cell of the cube says what the row has in this column. */
static bool is_told_by_cell(const ColumnProfile *column, const Design *design) {
    if (column->distinct == 1 && column->summary.missing <= 0)
        return true;
    for (const Dimension *d = design->dimensions; d < design->dimensions + design->count; d++)
        if (d->column == column->column && !d->cut.sides.count && !d->pool.count)
            return true;
    return false;
}

/* Whether a quantity has several sorts of cell that are no number, which are all NaN in a table. */
static bool has_unlike_blanks(const ColumnProfile *column) {
    size_t sorts = column->codes.count + column->words.count + (column->summary.missing > 0);
    return eh_is_quantity(column) && sorts > 1;
}

Table *eh_table_plan(Arena *arena, const Profile *profile, const Design *design) {
    Table *table = EH_NEW(arena, Table, 1);
    table->rows = profile->rows;
    table->is_whole = true;
    for (const ColumnProfile *column = profile->columns; column < profile->columns + profile->count;
         column++) {
        Feature feature = {column, !eh_is_quantity(column), false, NULL};
        if (describes_rows(column, design, &feature.is_audited))
            EH_APPEND(arena, table->features, table->feature_count, feature);
        else if (column->distinct != 0 && !is_told_by_cell(column, design))
            table->is_whole = false;
        if (has_unlike_blanks(column))
            table->is_whole = false;
    }
    return table;
}

bool eh_is_kept(Dataset *dataset, Strings kept, const Feature *feature) {
    bool is_kept = false;
    for (size_t i = 0; i < kept.count; i++)
        is_kept |= eh_dataset_column(dataset, "keep", kept.items[i]) == feature->profile->column;
    return is_kept;
}

typedef struct Loader {
    Table *table;
    const Cube *cube;
    Arena *arena;
    Sorter sorter;
    double **levels; /* per feature, per code */
    size_t *known;
    uint64_t rows, *all_rows;
} Loader;

static void *start(void *context, Arena *arena, Column *columns) {
    Loader *loader = EH_NEW(arena, Loader, 1);
    *loader = *(Loader *)context;
    loader->arena = arena;
    loader->sorter = eh_sorter(arena, loader->cube, columns);
    loader->levels = EH_NEW(arena, double *, loader->table->feature_count);
    loader->known = EH_NEW(arena, size_t, loader->table->feature_count);
    return loader;
}

static void load_category(Loader *loader, size_t f, const Column *column, const Batch *batch) {
    const Feature *feature = &loader->table->features[f];
    double *levels = EH_RESERVE(loader->arena, loader->levels[f], column->spelling_count);
    for (size_t *code = &loader->known[f]; *code < column->spelling_count; ++*code) {
        uint32_t level = eh_level_of(feature->profile, column->spellings[*code]);
        if (level == EH_NONE)
            eh_fail_changed();
        levels[*code] = column->spellings[*code].missing ? NAN : (double)level;
    }
    for (size_t row = 0; row < batch->rows; row++)
        feature->values[batch->first_row + row] = levels[column->codes[row]];
}

static void load_numbers(const Feature *feature, const Column *column, const Batch *batch) {
    double *values = feature->values + batch->first_row;
    memcpy(values, column->numbers, batch->rows * sizeof(double));
    for (size_t row = 0; feature->profile->summary.texts > 0 && row < batch->rows; row++)
        if (isinf(values[row]))
            values[row] = NAN;
}

static void consume(void *state, Batch *batch) {
    Loader *loader = state;
    Table *table = loader->table;
    const Design *design = loader->cube->design;
    size_t first = batch->first_row;
    if (first + batch->rows > table->rows)
        eh_fail_changed();
    loader->rows += batch->rows;
    memcpy(table->cells + first, eh_sort_rows(&loader->sorter, batch->rows),
           batch->rows * sizeof(uint32_t));
    for (size_t row = 0; table->weights && row < batch->rows; row++) {
        table->weights[first + row] = 1;
        for (Role role = WEIGHT; role <= ADDED_WEIGHT; role++)
            if (eh_has_role(design, role))
                table->weights[first + row] *= batch->columns[design->at[role]].numbers[row];
    }
    for (size_t f = 0; f < table->feature_count; f++) {
        const Column *column = &batch->columns[design->count + f];
        if (table->features[f].is_category)
            load_category(loader, f, column, batch);
        else
            load_numbers(&table->features[f], column, batch);
    }
}

static void finish(void *state) {
    *((Loader *)state)->all_rows += ((Loader *)state)->rows;
}

void eh_table_load(Arena *arena, Table *table, Dataset *dataset, const Cube *cube) {
    const Design *design = cube->design;
    if (table->rows >= EH_NONE)
        eh_fail(EH_ERROR_INPUT, "this job holds rows in memory, and takes at most 4 billion");
    Want *wants = EH_NEW(arena, Want, design->count + table->feature_count);
    memcpy(wants, design->wants, design->count * sizeof *wants);
    table->cells = eh_reserve(arena, NULL, table->rows, sizeof(uint32_t));
    if (eh_has_role(design, WEIGHT) || eh_has_role(design, ADDED_WEIGHT))
        table->weights = eh_reserve(arena, NULL, table->rows, sizeof(double));
    for (size_t f = 0; f < table->feature_count; f++) {
        Feature *feature = &table->features[f];
        feature->values = eh_reserve(arena, NULL, table->rows, sizeof(double));
        wants[design->count + f] =
            (Want){feature->profile->column, !feature->is_category, .lenient = true};
    }
    uint64_t rows = 0;
    eh_dataset_read(dataset,
                    &(Consumer){wants, design->count + table->feature_count, .ordered = true,
                                .context = &(Loader){table, cube, .all_rows = &rows},
                                .start = start, .consume = consume, .finish = finish});
    if (rows != table->rows)
        eh_fail_changed();
}
