#include "rows/table/table.h"

/* Whether a column in this role says something about the row itself. A label does if it is a number
 * that the audit cuts in two, since rows of one class then differ in it. */
static bool may_be_feature(const Dimension *dimension) {
    if (dimension->role == LABEL)
        return dimension->cut.edge_count > 0;
    return dimension->role == FACET || dimension->role == STRATUM;
}

static bool describes_rows(const ColumnProfile *column, const Design *design) {
    for (size_t d = 0; d < design->count; d++) {
        const Dimension *dimension = &design->dimensions[d];
        if (dimension->column == column->column && !may_be_feature(dimension))
            return false;
    }

    bool has_levels = eh_is_nominal(column) && !column->has_many;
    return column->distinct > 1 && (eh_is_quantity(column) || has_levels);
}

static bool is_audited(const ColumnProfile *column, const Design *design) {
    for (size_t d = 0; d < design->count; d++) {
        const Dimension *dimension = &design->dimensions[d];
        bool is_plain_stratum = dimension->role == STRATUM && !dimension->cut.edge_count;
        if (dimension->column == column->column && !is_plain_stratum)
            return true;
    }
    return false;
}

/* Whether a row's cell of the cube says what the row has in this column. */
static bool is_told_by_cell(const ColumnProfile *column, const Design *design) {
    bool is_constant = column->distinct == 1 && column->summary.missing <= 0;
    if (is_constant)
        return true;

    for (size_t d = 0; d < design->count; d++) {
        const Dimension *dimension = &design->dimensions[d];
        bool merges_values = dimension->cut.sides.count || dimension->pool.count;
        if (dimension->column == column->column && !merges_values)
            return true;
    }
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

    for (size_t c = 0; c < profile->count; c++) {
        const ColumnProfile *column = &profile->columns[c];
        if (describes_rows(column, design)) {
            Feature feature = {.profile = column,
                               .is_category = !eh_is_quantity(column),
                               .is_audited = is_audited(column, design)};
            EH_APPEND(arena, table->features, table->feature_count, feature);
        } else if (column->distinct != 0 && !is_told_by_cell(column, design)) {
            table->is_whole = false;
        }

        if (has_unlike_blanks(column))
            table->is_whole = false;
    }
    return table;
}

bool eh_is_kept(Dataset *dataset, Strings kept, const Feature *feature) {
    bool is_kept = false;
    for (size_t i = 0; i < kept.count; i++)
        if (eh_dataset_column(dataset, "keep", kept.items[i]) == feature->profile->column)
            is_kept = true;
    return is_kept;
}

/* ---- Loading the rows ---- */

/* What the threads of the pass share. Each fills the rows of its own batches. */
typedef struct Filling {
    Table *table;
    const Cube *cube;
    uint64_t rows; /* each thread adds its own when it finishes */
} Filling;

/* The level that each of one thread's codes for a category stands for, or NaN if it is missing. */
typedef struct CodeLevels {
    double *items;
    size_t count;
} CodeLevels;

/* One thread's state. */
typedef struct Filler {
    Filling *filling;
    Arena *arena;
    Sorter sorter;
    CodeLevels *levels; /* per feature */
    uint64_t rows;
} Filler;

static void *start(void *context, Arena *arena, Column *columns) {
    Filling *filling = context;
    Filler *filler = EH_NEW(arena, Filler, 1);
    *filler = (Filler){.filling = filling,
                       .arena = arena,
                       .sorter = eh_sorter(arena, filling->cube, columns),
                       .levels = EH_NEW(arena, CodeLevels, filling->table->feature_count)};
    return filler;
}

static void learn_new_codes(Arena *arena, CodeLevels *levels, const Feature *feature,
                            const Column *column) {
    EH_RESERVE(arena, levels->items, column->spelling_count);
    while (levels->count < column->spelling_count) {
        Spelling spelling = column->spellings[levels->count];
        uint32_t level = eh_level_of(feature->profile, spelling);
        if (level == EH_NONE)
            eh_fail_changed();
        levels->items[levels->count++] = spelling.missing ? NAN : (double)level;
    }
}

static void load_category(Filler *filler, size_t f, const Column *column, const Batch *batch) {
    const Feature *feature = &filler->filling->table->features[f];
    learn_new_codes(filler->arena, &filler->levels[f], feature, column);

    const double *levels = filler->levels[f].items;
    double *values = feature->values + batch->first_row;
    for (size_t row = 0; row < batch->rows; row++)
        values[row] = levels[column->codes[row]];
}

static void load_numbers(const Feature *feature, const Column *column, const Batch *batch) {
    double *values = feature->values + batch->first_row;
    memcpy(values, column->numbers, batch->rows * sizeof(double));

    /* The profile counts an infinity as text, so only a column with some text can have one. */
    if (feature->profile->summary.texts <= 0)
        return;
    for (size_t row = 0; row < batch->rows; row++)
        if (isinf(values[row]))
            values[row] = NAN;
}

/* The numbers of the column with this role, or NULL if there is none. */
static const double *numbers_of(const Design *design, const Batch *batch, Role role) {
    return eh_has_role(design, role) ? batch->columns[design->at[role]].numbers : NULL;
}

/* A row's weight is its own, times any that an earlier reweighing gave it. */
static void load_weights(Table *table, const Design *design, const Batch *batch) {
    const double *own = numbers_of(design, batch, WEIGHT);
    const double *added = numbers_of(design, batch, ADDED_WEIGHT);
    double *weights = table->weights + batch->first_row;
    for (size_t row = 0; row < batch->rows; row++) {
        weights[row] = own ? own[row] : 1;
        if (added)
            weights[row] *= added[row];
    }
}

static void consume(void *state, Batch *batch) {
    Filler *filler = state;
    Table *table = filler->filling->table;
    const Design *design = filler->filling->cube->design;
    if (batch->first_row + batch->rows > table->rows)
        eh_fail_changed();
    filler->rows += batch->rows;

    const uint32_t *cells = eh_sort_rows(&filler->sorter, batch->rows);
    memcpy(table->cells + batch->first_row, cells, batch->rows * sizeof *cells);
    if (table->weights)
        load_weights(table, design, batch);

    for (size_t f = 0; f < table->feature_count; f++) {
        const Column *column = &batch->columns[design->count + f];
        if (table->features[f].is_category)
            load_category(filler, f, column, batch);
        else
            load_numbers(&table->features[f], column, batch);
    }
}

static void finish(void *state) {
    const Filler *filler = state;
    filler->filling->rows += filler->rows;
}

/* The design's columns, which find a row's cell, and then one for each feature. */
static const Want *list_wants(Arena *arena, const Table *table, const Design *design) {
    Want *wants = EH_NEW(arena, Want, design->count + table->feature_count);
    memcpy(wants, design->wants, design->count * sizeof *wants);
    for (size_t f = 0; f < table->feature_count; f++) {
        const Feature *feature = &table->features[f];
        wants[design->count + f] = (Want){
            .column = feature->profile->column, .numeric = !feature->is_category, .lenient = true};
    }
    return wants;
}

void eh_table_load(Arena *arena, Table *table, Dataset *dataset, const Cube *cube) {
    const Design *design = cube->design;
    if (table->rows >= EH_NONE)
        eh_fail(EH_ERROR_INPUT, "this job holds rows in memory, and takes at most 4 billion");

    table->cells = eh_reserve(arena, NULL, table->rows, sizeof(uint32_t));
    if (eh_has_role(design, WEIGHT) || eh_has_role(design, ADDED_WEIGHT))
        table->weights = eh_reserve(arena, NULL, table->rows, sizeof(double));
    for (size_t f = 0; f < table->feature_count; f++)
        table->features[f].values = eh_reserve(arena, NULL, table->rows, sizeof(double));

    Filling filling = {.table = table, .cube = cube};
    eh_dataset_read(dataset, &(Consumer){.wants = list_wants(arena, table, design),
                                         .want_count = design->count + table->feature_count,
                                         .ordered = true,
                                         .context = &filling,
                                         .start = start,
                                         .consume = consume,
                                         .finish = finish});
    if (filling.rows != table->rows)
        eh_fail_changed();
}
